from tests.support.engine import HIDDEN, MINE

OPERATIONS = (
    *("offload", "fetch", "references", "task_diagram", "write_diary", "read_diary"),
    *("constrain", "constraints", "check_constraints", "tool_events", "evidence", "anchor_timeline"),
)


def attempts(engine, ids):
    hidden = engine.call("offload", text="zanzibar log", task="login", scope=HIDDEN)["id"]
    engine.call("offload", text="my log", task="login", scope=MINE, follows=[hidden])
    engine.agent("other").call("write_diary", text="zanzibar, to myself")
    for scope in (HIDDEN, "global"):
        engine.call("constrain", text="zanzibar is off limits", command="sail", scope=scope)
    engine.remember("zanzibar is done", anchor="T-1", scope=HIDDEN)
    sail = {"hook_event_name": "PreToolUse", "session_id": "c", "tool_name": "Bash"}
    engine.agent("codex").call("hook", client="codex", event=sail | {"tool_input": {"command": "sail zanzibar"}})
    assert engine.call("check_constraints")["total"] == 1
    return {
        "offload": [{"text": "x", "scope": HIDDEN}, {"text": "x", "follows": [hidden]}],
        "fetch": [{"id": hidden}],
        "references": [{}, {"scope": HIDDEN}],
        "task_diagram": [{"task": "login"}, {"task": "login", "scope": HIDDEN}],
        "write_diary": [{"text": "x", "agent": "other"}],
        "read_diary": [{}, {"agent": "other"}, {"query": "zanzibar"}],
        "constrain": [{"text": "x", "tool": "Bash", "scope": HIDDEN}],
        "constraints": [{}, {"scope": HIDDEN}],
        "check_constraints": [{}, {"command": "sail"}, {"scope": HIDDEN}, {"command": "sail", "scope": HIDDEN}],
        "tool_events": [{}, {"scope": "global"}, {"conversation": "c"}],
        "evidence": [{"query": "shared zanzibar"}, {"query": "shared", "scope": HIDDEN}],
        "anchor_timeline": [{"anchor": "T-1"}, {"anchor": "T-1", "scope": HIDDEN}],
    }
