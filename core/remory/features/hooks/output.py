"""What a hook prints, in each client's form."""

from collections.abc import Sequence
from typing import Any

from remory.features.hooks.cleaning import cleaned
from remory.features.recall.context_block import CLOSING, OPENING, Block, entry_label, inert
from remory.store.records import MemoryRecord
from remory.text.words import one_line

LONGEST_CONTEXT_BYTES = 9500
"""Claude Code and Cursor take 10,000 characters, and Codex 2,500 tokens of 4 bytes."""

_LINE_CHARACTERS = 150
_MOST_WARNINGS, _WARNING_CHARACTERS = 5, 400


def answer(client: str, event_name: str, step: str, block: Block) -> dict[str, Any]:
    if client == "cursor":  # it shows a hook's message only when the hook blocks
        return {"additional_context": block.text} | ({"continue": True} if step == "prompt" else {})
    output: dict[str, Any] = {"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": block.text}}
    return output | ({"systemMessage": line} if (line := _recalled(block)) else {})


def _recalled(block: Block) -> str:
    """One line for the person."""
    if related := [found.memory for found in block.related]:
        named = related[:3]
        starts = (one_line(inert(each.title or each.text[:1000]), _LINE_CHARACTERS // len(named)) for each in named)
        return f"Remory recalled {_memories(len(related))}: {' | '.join(starts)}"
    handoff = any(memory.kind == "handoff" for memory in block.key)
    others = len(block.key) - handoff
    parts = [*([_memories(others, "key ")] if others else []), *(["the last handoff"] if handoff else [])]
    return f"Remory recalled {' and '.join(parts)}." if parts else ""


def _memories(count: int, adjective: str = "") -> str:
    return f"{count} {adjective}{'memory' if count == 1 else 'memories'}"


def warning(client: str, event_name: str, step: str, constraints: Sequence[MemoryRecord]) -> dict[str, Any]:
    """It holds no decision, so the client neither blocks the call nor skips asking the person."""
    shown = constraints[:_MOST_WARNINGS]
    lines = [one_line(inert(cleaned(each.text, 1000)), _WARNING_CHARACTERS) for each in shown]
    entries = "".join(f"{entry_label(each)}{line}\n" for each, line in zip(shown, lines, strict=True))
    text = f"{OPENING}## Constraints that this tool call goes against\n{entries}{CLOSING}"
    if client == "cursor":
        return {"additional_context": text}
    for_agent = {"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": text}}
    for_person = {"systemMessage": f"Remory warns: {one_line(' | '.join(lines), 2 * _LINE_CHARACTERS)}"}
    if client == "gemini":  # it takes context only after a tool has run
        return for_person if step == "before" else for_agent
    return for_agent | for_person
