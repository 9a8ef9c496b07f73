"""Every operation that an agent may call needs a row in `attempts`; a new one fails here until it has.

A module in `attempts_on` adds an area: `OPERATIONS`, and `attempts(engine, ids)`, which sets its scene and gives rows.
"""

import importlib
from pathlib import Path

import pytest

from remory.errors import Forbidden, RemoryError, Unauthorized
from remory.operations import OPERATIONS, TOOL_SETS
from remory.operations.base import Access
from remory.vault.access import Credentials, token_digest
from tests.support.engine import HIDDEN, MINE, Caller

AREAS = {
    path.stem: importlib.import_module(f"tests.vault.attempts_on.{path.stem}")
    for path in sorted((Path(__file__).parent / "attempts_on").glob("*.py"))
}


@pytest.fixture
def vault(engine):
    """A hidden scope whose every text and label says zanzibar, tied to the agent's scope in every possible way."""
    agent = engine.agent()
    ids = {"batch": agent.call("remember", text="zanzibar, from before the limit", scope=HIDDEN)["batch"]}
    labels = {"topic": "zanzibar", "tags": ["zanzibar"], "path": "zanzibar", "priority": 0}
    ids["hidden"] = engine.remember("shared zanzibar", scope=HIDDEN, **labels)
    engine.remember("global zanzibar", priority=0)
    ids["mine"] = engine.remember("moved zanzibar", scope=HIDDEN)
    engine.call("update", id=ids["mine"], text="shared notes", scope=MINE)
    ids["far"] = engine.remember("behind the hidden one", scope=MINE)
    engine.call("link", from_id=ids["mine"], to_id=ids["hidden"], note="zanzibar")
    engine.call("link", from_id=ids["hidden"], to_id=ids["far"], note="zanzibar")
    ids["old"] = engine.remember("shared, outdated", scope=MINE)
    ids["heir"] = engine.remember("zanzibar heir", scope=HIDDEN, replaces=ids["old"])
    message = {"id": "1", "conversation": "c", "role": "user", "text": "shared zanzibar?"}
    engine.call("add_messages", messages=[message], scope=HIDDEN, source="s")
    return ids


def attempts(ids):
    hidden, mine = ids["hidden"], ids["mine"]
    message = {"id": "1", "conversation": "c", "role": "user", "text": "overwritten"}
    return {
        "remember": [{"text": "x", "scope": HIDDEN}, {"text": "x", "replaces": hidden}],
        "add_messages": [{"messages": [message], "source": "s"}, {"messages": [message], "scope": HIDDEN}],
        "get": [{"id": hidden}, {"id": ids["old"]}],
        "list": [{"status": "any"}, {"scope": HIDDEN}, {"tag": "zanzibar"}, {"conversation": "c"}],
        "update": [{"id": hidden, "text": "x"}, {"id": mine, "scope": HIDDEN}],
        "forget": [{"id": hidden}],
        "merge": [{"ids": [mine, hidden]}],
        "history": [{"id": hidden}, {"id": mine}],
        "changes": [{}],
        "undo": [{"batch": ids["batch"]}],
        "link": [{"from_id": ids["far"], "to_id": hidden}],
        "unlink": [{"from_id": mine, "to_id": hidden}],
        "graph": [{"id": hidden}, {"id": mine, "depth": 6}],
        "recall": [
            {"query": "shared zanzibar", **more}
            for more in ({}, {"archived": True}, {"as_of": "now"}, {"scope": HIDDEN}, {"deep": True, "explain": True})
        ],
        "context": [{"query": "shared zanzibar", "deep": True}, {"scope": HIDDEN}],
        "hook": [
            {"client": "codex", "event": {"hook_event_name": name, "session_id": "s", "prompt": "shared zanzibar"}}
            for name in ("SessionStart", "UserPromptSubmit")
        ],
        "list_conversations": [{}, {"scope": HIDDEN}],
        "read_conversation": [{"conversation": "c"}],
        "summarise_conversation": [{"conversation": "c"}],
        "status": [{}],
        "stats": [{}],
        "projects": [{}],
    }


def test_every_operation_of_agents_is_attempted(vault):
    assert {*attempts(vault), *(name for area in AREAS.values() for name in area.OPERATIONS)} == set(TOOL_SETS["all"])


@pytest.mark.parametrize("area", ["memories", *AREAS])
def test_a_limited_agent_learns_and_changes_nothing_elsewhere(with_models, engine, vault, area):
    rows = AREAS[area].attempts(engine, vault) if area in AREAS else attempts(vault)
    assert area not in AREAS or rows.keys() == set(AREAS[area].OPERATIONS)
    engine.call("limit_agent", name="helper", scopes=[MINE])
    engine.settle()

    def elsewhere():
        listed = [each for each in engine.call("list", status="any", limit=1000)["memories"] if each["scope"] != MINE]
        return listed, [engine.call("graph", id=each["id"])["edges"] for each in listed if each["status"] == "active"]

    before = elsewhere()
    secrets = ["zanzibar", *(memory["id"] for memory in before[0])]
    for operation, variants in rows.items():
        for arguments in variants:
            try:
                answer = str(engine.agent().call(operation, **arguments))
            except RemoryError as refusal:
                answer = str(refusal)
                for given in arguments.values():  # a refusal may repeat what it was asked
                    for word in given if isinstance(given, list) else [given]:
                        answer = answer.replace(word, "") if isinstance(word, str) else answer
            assert not [secret for secret in secrets if secret in answer.lower()], (operation, arguments, answer)
    assert elsewhere() == before

    engine.call("limit_agent", name="helper", read_only=True)
    for operation, (arguments, *_) in rows.items():
        if OPERATIONS[operation].access is Access.WRITE:
            assert "read-only" in engine.agent().refusal(operation, **arguments).message


def test_a_limited_agent_counts_and_writes_in_its_own_scope(engine, vault):
    engine.call("limit_agent", name="helper", scopes=[MINE])
    assert engine.agent().call("status")["memories"] == 2
    assert len(engine.agent().call("graph", id=vault["mine"], depth=6)["nodes"]) == 1
    assert engine.agent().call("remember", text="mine", kind="preference")["scope"] == MINE


def test_a_read_only_agent_reads(engine, vault):
    engine.call("limit_agent", name="helper", read_only=True)
    for operation, (arguments, *_) in attempts(vault).items():
        if OPERATIONS[operation].access is Access.READ:
            assert engine.agent().call(operation, **arguments)


def test_the_owners_operations_refuse_every_agent(engine):
    owners = [operation for operation in OPERATIONS.values() if operation.access is Access.OWNER]
    assert {"erase", "change_settings", "issue_token", "recovery_key", "unlock"} <= {each.operation for each in owners}
    for operation in owners:
        with pytest.raises(Forbidden):
            engine.engine.run(operation.model_construct(), Credentials(agent="helper"))


def test_a_token_is_stored_only_as_a_digest_and_can_be_replaced_and_revoked(engine):
    def holder(token):
        return Caller(engine.engine, Credentials(token_digest=token_digest(token)))

    first = engine.call("issue_token", name="bot", scopes=[MINE])["token"]
    assert first.lower() not in engine.everything_stored()
    assert engine.call("get", id=holder(first).remember("x"))["origin"] == "agent:bot"
    second = engine.call("issue_token", name="bot")
    assert second["agent"]["scopes"] == [MINE]
    assert isinstance(holder(first).refusal("status"), Unauthorized)
    engine.call("revoke_agent", name="bot")
    assert isinstance(holder(second["token"]).refusal("status"), Unauthorized)
    assert isinstance(engine.agent("bot").refusal("status"), Unauthorized)
