"""What a dream finds in conversations and in the log of tool events."""

import json
from datetime import timedelta

import pytest

from remory.errors import Forbidden
from tests.bench.dreaming import START, live_month, night, sessions_of
from tests.features.dream.dreaming import dream, kinds, set_to, written
from tests.support.engine import InProcess

REFUSED = "ssh: connect to host 10.0.0.{} port 22: Connection timed out"
PROCEDURE = f"Before `fab release`, run `wg-quick up office`. Otherwise it fails with “{REFUSED.format(3)}”."


def session(day, project, *events):
    """A text is the owner's turn, or the assistant's if it starts with ">"."""
    turns = [
        each if isinstance(each, dict) else {"assistant": each[1:]} if each[0] == ">" else {"user": each}
        for each in events
    ]
    return {"day": day, "project": project, "events": turns}


def release(day, *between, said=("release it",)):
    failure = {"failed": "fab release", "error": REFUSED.format(day)}
    return session(day, "atlas", *said, failure, *between, {"ran": "fab release"})


def live(engine, folder, *sessions):
    set_to(engine, enabled=False)
    list(live_month(engine, folder, sessions, live=True))


def brief(engine, project):
    return engine.call("brief", scope=f"project:{project}")["text"]


def test_an_imported_month_gives_each_finding_once_and_the_brief_holds_what_was_approved(with_models, tmp_path):
    sessions = [
        session(
            1,
            "atlas",
            "add the export",
            ">I mocked the database.",
            "never mock the database in tests, use the real one",
        ),
        session(
            2, "atlas", "release it", ">The release failed: the host timed out.", "oh, you need wireguard up first"
        ),
        session(3, "atlas", "Tomorrow add pagination to the invoice list.", ">Okay.", "commit", ">Committed."),
        session(4, "beacon", "Always sign your commits with GPG.", ">Will do.", "run the tests", ">They pass."),
        session(5, "atlas", "test it", ">I added a database mock.", "a mock again?? I told you", ">Sorry, removed."),
        session(6, "atlas", "release", ">It failed, as the connection to the host timed out.", "wireguard again"),
        session(7, "atlas", "the list is too long", ">The invoice list now has pagination, 50 to a page."),
        session(8, "cairn", "Commits must always be signed with GPG.", ">Noted.", "run the tests", ">They pass."),
    ]
    with InProcess(serving=True) as engine:
        set_to(engine, enabled=False)
        list(live_month(engine, tmp_path, sessions, live=False))
        assert "pagination" in brief(engine, "atlas") and "GPG" not in brief(engine, "atlas")
        diary = dream(engine)
        assert kinds(diary)[:3] == ["rule", "procedure", "preference"]
        engine.call("answer_dream", option="approve")
        pinned, _, rest = brief(engine, "atlas").partition("## Pinned\n")[2].partition("\n")
        assert "never mock the database" in pinned and "GPG" in rest
        assert "Before “release it”: you need wireguard up first. Otherwise: “The release failed" in rest
        assert not engine.listed(kind="task")
        engine.remember("Something new")
        assert kinds(dream(engine)) == []
        engine.call("undo", batch=diary["batch"])
        assert "## Pinned" not in brief(engine, "atlas") and "GPG" not in brief(engine, "atlas")
        assert engine.call("verify")["problems"] == []


@pytest.mark.parametrize("said", [("release it",), ()], ids=["with turns", "hooks alone"])
def test_a_failure_with_the_same_remedy_is_a_procedure_that_only_the_owner_approves(engine, tmp_path, said):
    set_to(engine, auto_approve_changes=True)
    tunnel = {"ran": "wg-quick up office"}
    live(engine, tmp_path, release(2, {"ran": "ping gate"}, tunnel, said=said), release(3, tunnel, said=said))
    diary = dream(engine)
    assert (written(diary), engine.listed(kind="procedure")) == ([PROCEDURE], [])
    question = diary["proposals"][0]["question"]
    assert PROCEDURE in question["question"] and question["tool_calls"][-1] in question["question"]
    assert question["tool_calls"][-1].endswith("timed out” failed; ran “wg-quick up office”; “fab release” worked.")
    assert isinstance(engine.agent().refusal("answer", id=question["id"], option="approve"), Forbidden)
    engine.call("answer_dream", option="approve")
    engine.pass_days(90)
    assert kinds(dream(engine)) == [] and PROCEDURE in brief(engine, "atlas")
    assert engine.call("verify")["problems"] == []


def imported_failures(engine, folder):
    """Imports a failure whose error and spelling vary, and returns the import's id."""
    tunnel, again = {"ran": "wg-quick up office"}, {"ran": "cd /srv/atlas && fab release 2>&1 | tail -5"}
    sessions = [
        session(day, "atlas", "release it", {"failed": "fab release", "error": error}, *steps, again, "now the docs")
        for day, error, steps in (
            (20, "No route to host", ({"ran": "git pull"}, tunnel)),
            (24, "Could not resolve gate", (tunnel, {"ran": "docker compose ps"})),
        )
    ]
    set_to(engine, enabled=False)
    list(live_month(engine, folder, sessions, live=False))
    return engine.call("imports")["imports"][0]["id"]


def test_imported_tool_calls_give_a_procedure_that_cites_no_other_work(engine, tmp_path):
    imported_failures(engine, tmp_path)
    events = engine.call("tool_events")["events"]
    engine.call("import", path=str(tmp_path / "transcripts"))
    assert engine.call("tool_events")["events"] == events
    diary = dream(engine)
    assert written(diary) == [PROCEDURE.replace(REFUSED.format(3), "Could not resolve gate")]
    assert [each["text"] for each in diary["proposals"][0]["sources"]] == ["release it"] * 2


def test_imported_tool_calls_go_with_their_import_or_an_erased_turn_and_stay_out(engine, tmp_path):
    engine.call("undo_import", id=imported_failures(engine, tmp_path))
    assert "wg-quick" not in engine.everything_stored()
    engine.call("import", path=str(tmp_path / "transcripts"))
    assert "wg-quick" in engine.everything_stored()
    for turn in engine.call("list", kind="message")["memories"]:
        if turn["text"] == "now the docs":
            engine.call("erase", id=turn["id"])
    engine.call("import", path=str(tmp_path / "transcripts"))
    assert "wg-quick" not in engine.everything_stored()


def test_a_correction_counts_in_any_tone_unless_the_rule_was_reversed(with_models, tmp_path):
    sessions = [
        session(1, "atlas", "add it", ">I mocked the database.", "never mock the database in tests, use the real one"),
        session(2, "atlas", "tidy up", ">Done.", "always indent the makefiles' helper scripts with tabs"),
        session(3, "beacon", "log it", ">I used print.", "never use print for logging, always use the logger"),
        session(5, "atlas", "test it", ">Added.", "why did you mock the database again??", ">Sorry, my mistake."),
        session(6, "atlas", "go on", ">The scripts have spaces.", "helper scripts must always be indented with tabs"),
        session(7, "beacon", "trace it", ">I added print calls.", "logging must go through the logger, not print"),
        session(8, "atlas", "hi", ">Hello.", "Thanks. We switched the helper scripts from tabs to spaces."),
    ]
    with InProcess(serving=True) as engine:
        set_to(engine, enabled=False)
        list(live_month(engine, tmp_path, sessions, live=False))
        pinned = sorted(("mock" in text, "logger" in text) for kind, text in night(engine) if kind == "rule")
        assert pinned == [(False, True), (True, False)]


def test_a_wordy_repeat_counts_though_it_has_its_own_note_or_tells_what_went_wrong(with_models, tmp_path):
    sessions = [each for each in sessions_of("museum") if each["day"] in (1, 6, 7, 13)]
    with InProcess(serving=True) as engine:
        set_to(engine, enabled=False)
        list(live_month(engine, tmp_path, sessions, live=False))
        pinned = sorted(("登记号" in text, "translation" in text) for kind, text in night(engine) if kind == "rule")
        assert pinned == [(False, True), (True, False)]


def test_a_failure_that_was_mended_in_different_ways_or_by_an_edit_is_none(engine, tmp_path):
    lint = ({"edit": "fabfile.py"}, {"ran": "ruff check"})
    others = [release(4, {"ran": "wg-quick up office"}), release(5, {"ran": "ssh-add"})]
    live(engine, tmp_path, release(2, *lint), release(3, *lint), *others)
    assert kinds(dream(engine)) == []


def test_a_rejected_procedure_stays_so_after_the_log_has_forgotten_its_failures(engine, tmp_path):
    set_to(engine, enabled=False)
    sessions = [release(day, {"ran": "wg-quick up office"}) for day in (1, 2, 60, 61)]
    assert [len(night(engine)) for _ in live_month(engine, tmp_path, sessions, live=True)] == [0, 1, 0, 0, 0]


def test_erasing_a_turn_takes_the_procedure_that_was_proposed_from_its_events(engine, tmp_path):
    live(engine, tmp_path, *(release(day, {"ran": "wg-quick up office"}) for day in (2, 3)))
    (proposal,) = dream(engine)["proposals"]
    for source in proposal["sources"]:
        engine.call("erase", id=source["id"])
    assert kinds(dream(engine)) == [] and "wg-quick" not in engine.everything_stored()


def test_scattered_notes_become_one_and_an_agent_is_told_each_thing_once(with_models, engine, tmp_path):
    (folder := tmp_path / "atlas").joinpath(".git").mkdir(parents=True)
    agent = engine.agent("claude-code", folder)
    for day, rest in enumerate(
        ("runs on two servers", "runs its queue in Redis", "runs a backup of its queue nightly")
    ):
        agent.remember(f"The Gardener service {rest}.", scope="project", time=f"2026-03-0{day + 1}T12:00:00")
    engine.settle()
    assert kinds(dream(engine)) == ["distillation"]
    engine.call("answer_dream", option="approve")
    engine.settle()
    prompt = {"hook_event_name": "UserPromptSubmit", "prompt": "where does the Gardener service run its queue?"}
    for session_id, events in (("a", [{"hook_event_name": "SessionStart"}, prompt]), ("b", [prompt])):
        answers = (agent.call("hook", client="claude-code", event=each | {"session_id": session_id}) for each in events)
        given = [each["output"]["hookSpecificOutput"] for each in answers if each.get("output")]
        assert str(given).count("in Redis") == 1


def test_a_codex_rollout_gives_its_failures_and_what_mended_them(engine, tmp_path):
    engine.set_time(START.isoformat())
    records = [("session_meta", {"id": "a"}), ("event_msg", {"type": "user_message", "message": "release it"})]
    for command, code in (("fab release", 1), ("wg-quick up office", 0), ("fab release", 0)):
        call = {"name": "exec_command", "arguments": json.dumps({"cmd": command})}
        output = {"output": f"Process exited with code {code}\nOutput:\n{'Error: no route' * code}"}
        records += [("response_item", each | {"call_id": "c"}) for each in (call, output)]
    lines = ({"timestamp": START.isoformat(), "type": kind, "payload": payload} for kind, payload in records)
    (path := tmp_path / "rollout.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    engine.call("import", path=str(path))
    assert [(each["kind"], each.get("detail")) for each in reversed(engine.call("tool_events")["events"])] == [
        ("failure", "Error: no route"),
        ("step", None),
        ("recovery", None),
    ]


def test_only_a_projects_preference_widens(with_models, engine):
    for scope in ("agent:codex", "agent:cursor", "private", "project:atlas"):
        engine.remember("Always sign commits with GPG.", kind="preference", scope=scope)
    engine.settle()
    assert kinds(dream(engine)) == []
    engine.remember("Always sign commits with GPG.", kind="preference", scope="project:beacon")
    (proposal,) = dream(engine)["proposals"]
    assert {each["scope"] for each in proposal["sources"]} == {"project:atlas", "project:beacon"}


def test_a_task_is_stale_once_work_has_gone_on_without_it(engine):
    set_to(engine, enabled=False)
    engine.set_time(START.isoformat())
    task = engine.remember("Port the importer", kind="task", scope="project:atlas")
    engine.remember("Paint the shed", kind="task", scope="project:idle")
    for day in (3, 6, 9):
        message = {"id": "0", "conversation": str(day), "role": "user", "text": "make the header blue"}
        time = (START + timedelta(days=day)).isoformat()
        engine.call("add_messages", messages=[message | {"time": time}], scope="project:atlas")
    engine.pass_days(10)
    assert kinds(dream(engine)) == []
    engine.pass_days(5)
    assert kinds(dream(engine)) == ["task"]
    engine.call("answer_dream", option="approve")
    assert (engine.call("get", id=task)["reason"], engine.listed(kind="task")) == ("dropped", ["Paint the shed"])


def test_an_unsure_note_is_confirmed_if_searches_use_it_and_fades_if_none_does(reader, tmp_path):
    notes = ["the kiln cools overnight", "glaze comes from Leeds", "invoices go out in May", "shelves hold nine pots"]
    reader.marks = dict.fromkeys(notes, ("fact", 0.5))
    with InProcess(serving=True) as engine:
        live(engine, tmp_path, session(1, "pottery", *notes))
        assert "kiln" not in brief(engine, "pottery")
        for _ in range(2):
            assert kinds(dream(engine)) == []
            engine.agent().hits("kiln cools overnight")
            engine.pass_days(1)
        assert kinds(dream(engine)) == ["useful"]
        engine.call("answer_dream", option="approve")
        engine.pass_days(50)
        assert kinds(dream(engine)) == ["unused"]
        engine.call("answer_dream", option="approve")
        assert engine.listed(kind="fact") == notes[:1] and "kiln" in brief(engine, "pottery")
        assert engine.agent().texts("glaze Leeds")[:1] == [notes[1]]  # its turn
