"""Drafting a boot memory from what the vault knows. The chat model may choose and reword, but not add."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from remory.errors import ModelError
from remory.features.chat import Chat
from remory.language.grounding import Source
from remory.store.records import MemoryRecord
from remory.text.words import excerpt

_NOTE_CHARACTERS = 300
_MOST_STATEMENTS = 10
_FROM_THE_NOTE = 0.6

_SCHEMA: dict[str, Any] = {
    "type": "object",
    "properties": {
        "statements": {
            "type": "array",
            "maxItems": _MOST_STATEMENTS,
            "items": {
                "type": "object",
                "properties": {name: {"type": "string", "maxLength": 400} for name in ("quote", "text")},
                "required": ["quote", "text"],
                "additionalProperties": False,
            },
        }
    },
    "required": ["statements"],
    "additionalProperties": False,
}


class Subject(NamedTuple):
    purpose: str
    kinds: tuple[str, ...]
    """The memories that a draft draws on, the most telling kind first."""


SUBJECTS = {
    "boot/agent": Subject("How every agent should work: rules and habits", ("procedure", "preference", "decision")),
    "boot/soul": Subject("How agents should speak and behave: tone and manner", ("preference",)),
    "boot/user": Subject("Who the user is, and what they prefer", ("profile", "preference", "fact")),
}


def subject_of(path: str) -> Subject:
    own = Subject(f"What only the agent {path.rpartition('/')[2]} needs to know", SUBJECTS["boot/agent"].kinds)
    return SUBJECTS.get(path, own)


class Draft(NamedTuple):
    statements: dict[str, MemoryRecord | None]
    """Each with its source, which is None for the caller's own notes."""
    model: str | None = None
    notice: str | None = None


def draft(chat: Chat, subject: Subject, own_notes: str, memories: Sequence[MemoryRecord]) -> Draft:
    notes: dict[str, MemoryRecord | None] = {
        excerpt(line, _NOTE_CHARACTERS): None for line in own_notes.splitlines() if line.strip()
    }
    notes |= {excerpt(memory.text, _NOTE_CHARACTERS): memory for memory in memories}
    try:
        material = {"subject": subject.purpose, "notes": "\n".join(notes)}
        answer = chat.ask("boot_draft", material, _SCHEMA, max_tokens=900)
    except ModelError as error:
        cause = error.message
    else:
        if kept := _borne_out(answer["statements"], notes):
            return Draft(kept, chat.name)
        cause = "The chat model wrote nothing that the memories bear out."
    listed = dict(list(notes.items())[:_MOST_STATEMENTS])
    return Draft(listed, notice=f"{cause} So this draft only lists what is known.")


def _borne_out(
    statements: Sequence[dict[str, str]], notes: dict[str, MemoryRecord | None]
) -> dict[str, MemoryRecord | None]:
    kept = {}
    for statement in statements:
        text = " ".join(statement["text"].split())
        for note, memory in notes.items():
            source = Source(note)
            if (quote := source.quoted(statement["quote"].strip())) and source.bears_out(text, quote, _FROM_THE_NOTE):
                kept[text] = memory
                break
    return kept
