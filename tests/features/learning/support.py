"""Conversations as an agent's transcript holds them, and what came of them."""

from datetime import datetime
from pathlib import Path

from tests.support.transcripts import claude_code_transcript


def transcript(session, *turns, day="2026-01-05", directory=None):
    """Each turn is what the user typed, or a role and its content."""
    turns = [("user", turn) if isinstance(turn, str) else turn for turn in turns]
    return claude_code_transcript(Path.cwd(), session, turns, datetime.fromisoformat(f"{day}T12:00Z"), directory)


def talk(engine, session, *turns, day="2026-01-05", directory=None, **arguments):
    report = engine.call("import", path=str(transcript(session, *turns, day=day, directory=directory)), **arguments)
    engine.settle()
    return report


def facts(engine, **filters):
    memories = engine.call("list", limit=1000, order="oldest", **filters)["memories"]
    return [memory for memory in memories if memory["origin"] == "extraction"]


def fact_texts(engine, **filters):
    return [fact["text"] for fact in facts(engine, **filters)]


def message_ids(engine):
    return [memory["id"] for memory in engine.call("list", kind="message", order="oldest")["memories"]]
