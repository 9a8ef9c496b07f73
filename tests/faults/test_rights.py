"""Rights, judged by their effects. tests/vault/test_permissions.py looks for hidden words in chosen attacks."""

import json
import re
import shutil

import pytest

from remory.base.clock import system_clock
from remory.features.review import upkeep
from remory.operations import OPERATIONS, TOOL_SETS
from remory.operations.base import Access
from tests.faults.asking import calls, outcome
from tests.features.backup.support import elsewhere
from tests.support.engine import HIDDEN, MINE, InProcess
from tests.support.models import EmbeddingServer

_ID = re.compile(r"\b[0-9a-f]{16}\b|(?<=[#\[])[0-9a-f]{4,8}\b|(?<=question )[0-9a-f]{8}\b")
READS = [name for name in TOOL_SETS["all"] if OPERATIONS[name].access is Access.READ]
WRITES = [name for name in TOOL_SETS["all"] if OPERATIONS[name].access is Access.WRITE]


def furnish(engine, scope, place, speaker):
    """Both scopes get the same people, paths, topics and conversation, and disagree about them."""
    labels = {"scope": scope, "topic": "ferries", "tags": ["boats"], "anchor": "ferries"}
    ids = [
        engine.remember(f"Ann lives in {place}. Ann reports to Bob.", **labels),
        engine.remember(f"The ferry to {place} leaves at 8.", path="travel/ferry", priority=0, **labels),
        engine.remember(f"The ferry to {place} leaves at 9.", importance=0.9, **labels),
        engine.remember(f"Bob says that the {place} ferry sells tickets on board.", **labels),
        engine.remember("The mascot is Marmalade.", scope=scope),
    ]
    engine.call("link", from_id=ids[0], to_id=ids[1])
    turns = [f"Which ferry goes to {place}? Carol asked about harbours.", "I prefer the early ferry with the tickets."]
    messages = [
        {"id": f"{place}{n}", "conversation": "trip", "role": "user", "speaker": speaker, "text": text}
        for n, text in enumerate(turns)
    ]
    engine.call("add_messages", messages=messages, scope=scope, source="chat")
    ids.append(engine.call("offload", text=f"A log of {place}", task="booking", scope=scope)["id"])
    engine.settle()
    return ids


def samples(ids):
    message = {"id": "1", "conversation": "trip", "role": "user", "text": "Another ferry"}
    events = [
        {"hook_event_name": name, "session_id": "s", "prompt": "Which ferry does Ann take?", "tool_name": "Edit"}
        | {"tool_input": {"file_path": "/ferry.py"}, "tool_response": {}}
        for name in ("SessionStart", "UserPromptSubmit", "PostToolUse", "PreCompact", "Stop", "SessionEnd")
    ]
    return {
        # Shared words, a guess at a hidden one, near misses of one, and a hidden speaker.
        "query": ["ferry tickets", "ferry zanzibar", "harbourz", "ferry zanzibat", "zanz", "What did Carol ask?"],
        "anchor": ["ferries"],
        "name": ["Ann", "Bob", "Zanzibar"],
        "id": [ids[0], ids[2], ids[-1]],
        "ids": [ids[3:5]],
        "from_id": ids[:1],
        "to_id": ids[1:2],
        "text": ["The mascot is Marmalade.", "Ann lives in Zanzibar. Ann reports to Bob."],
        "messages": [[message]],
        "scope": [MINE, HIDDEN, "private"],
        "path": ["travel", "boot/user"],
        "to": ["journeys"],
        "topic": ["ferries"],
        "tag": ["boats"],
        "task": ["booking"],
        "conversation": ["trip"],
        "source": ["chat"],
        "client": ["claude-code"],
        "event": events,
        "batch": ["0000"],
        "depth": [3],
        "status": ["any"],
        "below_strength": [1.0],
    }


def stop_clock(engine, now):
    engine.engine._vault.clock = lambda: now


def transcript(engine, ids):
    """Every answer that the agent gets, without the ids that are drawn at random."""
    answers = []
    for operation in (*READS, *WRITES):
        for arguments in calls(operation, samples(ids)):
            answer = json.dumps(outcome(engine.agent(), operation, arguments))
            if operation == "context":  # its estimate of tokens varies with the ids in its text
                answer = re.sub(r', "tokens": \d+', "", answer)
            answers.append((operation, arguments, _ID.sub(lambda id: id[0] if id[0] in ids else "ID", answer)))
            if operation in (*WRITES, "hook"):  # a hook leaves a handoff to be embedded
                engine.settle()
    return answers


@pytest.fixture
def embedder():
    with EmbeddingServer() as server:
        yield {"embedding.base_url": server.url, "embedding.model": server.model}


@pytest.mark.parametrize(("scopes", "hidden"), [([MINE], HIDDEN), ([], "private")], ids=["limited", "private"])
def test_an_agent_cannot_tell_whether_a_scope_out_of_its_reach_exists(home, embedder, monkeypatch, scopes, hidden):
    monkeypatch.setattr("remory.vault.upkeep._DELAY_SECONDS", 600)  # or it would count recalls at a moment of its own
    now, twin = system_clock(), elsewhere(home)
    with InProcess() as engine:
        stop_clock(engine, now)
        engine.call("change_settings", patch=embedder)
        engine.call("issue_token", name="helper", scopes=scopes)
        ids = furnish(engine, MINE, "Leeds", "Dave")
    shutil.copytree(home.folder, twin.folder)
    with InProcess() as alone, InProcess(twin) as shared:
        stop_clock(alone, now + 1)
        stop_clock(shared, now + 1)
        furnish(shared, hidden, "Zanzibar", "Carol")
        shared.remember("Harbourz tickets, tickets and more tickets for the ferry.", scope=hidden)
        shared.settle()
        alone.settle()
        expected, got = transcript(alone, ids), transcript(shared, ids)
    assert sum('"error"' not in answer for *_, answer in expected) > len(expected) / 2
    differences = [(*one, other[2]) for one, other in zip(expected, got, strict=True) if one != other]
    assert not differences, "\n\n".join("\n".join(map(str, each)) for each in differences)


def test_a_read_only_agent_changes_nothing_but_the_logs_of_its_reading(engine):
    engine.call("issue_token", name="helper", read_only=True)
    ids = furnish(engine, "global", "Leeds", "Dave")

    def tables():
        engine.call("entities")  # the graph is read on demand
        engine.settle()
        names = engine.sql("SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'keyword'")
        found = {name: engine.sql(f"SELECT * FROM {name}") for (name,) in names}
        split = {(table, key): value for table in ("meta", "sqlite_sequence") for key, value in found.pop(table)}
        return found | split

    before = tables()
    for operation in TOOL_SETS["all"]:
        answers = [outcome(engine.agent(), operation, arguments) for arguments in calls(operation, samples(ids))]
        refusals = {answer.get("error", {}).get("code") for answer in answers}
        assert refusals <= {"forbidden", "invalid"} if operation in WRITES else None in refusals, (operation, answers)
    changed = {name for name, rows in tables().items() if rows != before.get(name)}
    assert changed <= {"read", "read_result", "use", ("sqlite_sequence", "read"), ("meta", upkeep._LAST_SWEEP)}
