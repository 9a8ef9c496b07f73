"""What an agent's dream may rest on: whose words a memory holds, which of them count, and a turn's commands."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from remory.language.own_words import speakers_words
from remory.store import extracted_facts
from remory.store.database import Connection
from remory.store.origins import EXTRACTION, is_own_output, is_owners_words
from remory.store.pins import AGENT
from remory.store.records import MemoryRecord, as_json
from remory.store.withheld import HIDDEN
from remory.vault.access import OWNER

Author = Literal["user", "assistant", "agent", "document", "other", "remory"]
CITABLE: tuple[Author, ...] = ("user", "assistant", "agent", "document")

_READ_CHARACTERS = 2000
_NO_LONGER_TRUE = ("replaced", "done", "dropped")
_COMMANDS = {"failure": "failed", "step": "ran", "recovery": "worked", "commit": "committed"}
_MOST_COMMANDS = 12


class Command(NamedTuple):
    time: int
    outcome: str
    text: str


def author_of(memory: MemoryRecord) -> Author:
    """Returns whose words it holds. What an agent stored is the agent's, whoever it says was speaking."""
    if is_own_output(memory):
        return "remory"
    if not is_owners_words(memory):
        return "assistant" if extracted_facts.is_assistants(memory) else "other"
    if memory.origin.startswith(AGENT):
        return "agent"
    is_typed = memory.kind == "message" or (memory.origin in (OWNER, EXTRACTION) and not memory.conversation)
    return "user" if is_typed else "document"


def own_words(memory: MemoryRecord) -> str:
    """Returns the start of its text. Of a turn, that is what its speaker wrote."""
    return (speakers_words(memory, 4 * _READ_CHARACTERS) if memory.kind == "message" else memory.text)[
        :_READ_CHARACTERS
    ]


def citable_words(connection: Connection, memory: MemoryRecord) -> str:
    """Returns its own words, less what has since been replaced or done."""
    words = own_words(memory)
    for note, quote in extracted_facts.drawn_from(connection, memory):
        if note.reason in _NO_LONGER_TRUE:
            words = words.replace(quote, "\n")
    return words


def commands_beside(connection: Connection, turns: Iterable[MemoryRecord]) -> dict[str, list[Command]]:
    """Returns the latest failures, remedies and commits of the turns' conversations.

    A conversation with a hidden turn has none, since a command may quote it.
    """
    rows = connection.execute(
        "SELECT conversation, time, kind, subject, detail FROM json_each(?) CROSS JOIN tool_event "
        "ON conversation = value ->> 0 AND scope = value ->> 1 WHERE kind IN (SELECT value FROM json_each(?)) "
        "AND NOT EXISTS (SELECT 1 FROM memory WHERE memory.conversation = tool_event.conversation "
        f"AND {HIDDEN}) ORDER BY n",
        (as_json({(turn.conversation, turn.scope) for turn in turns if turn.conversation}), as_json(_COMMANDS)),
    ).fetchall()
    found: dict[str, list[Command]] = {}
    for conversation, time, kind, subject, detail in rows:
        text = f"{subject} → {detail}" if kind == "failure" and detail else subject
        found.setdefault(conversation, []).append(Command(time, _COMMANDS[kind], text))
    return {conversation: each[-_MOST_COMMANDS:] for conversation, each in found.items()}
