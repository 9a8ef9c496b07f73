"""Memories as VecRecall shows them. A wing is a scope, and a summary a title."""

from typing import Annotated

from pydantic import StringConstraints

from remory.errors import NotFound
from remory.features.transfer.systems.detect import VECRECALL
from remory.features.transfer.systems.values import imported_id
from remory.features.transfer.systems.vecrecall import session_tag
from remory.operations.memories import Memory
from remory.operations.recall import Hit
from remory.server.dialects.dialect import GENERAL, Caller, Json

Wing = Annotated[str, StringConstraints(strip_whitespace=True, max_length=150)]

_DEFAULT_WING = "default"
_PREVIEW, _HIT_PREVIEW = 200, 300


def scope_of(wing: str | None) -> str | None:
    if wing in (_DEFAULT_WING, "global"):
        return "global"
    return (wing if wing.startswith(("agent:", "project:")) else f"project:{wing}") if wing else None


def wing_of(scope: str) -> str:
    if scope == "global":
        return _DEFAULT_WING
    short = scope.removeprefix("project:")
    return short if scope_of(short) == scope else scope


def scope_to_write(caller: Caller, wing: str | None) -> str | None:
    return scope_of(wing) or caller.own.scope


def id_here(caller: Caller, given: str) -> str:
    """A script may still hold the id that an imported memory had in VecRecall."""
    return next(iter(caller.whole([imported_id(VECRECALL, given)])), given)


def current(memory: Memory) -> Memory:
    """To VecRecall's clients, what was deleted is gone."""
    if memory.status == "archived":
        raise NotFound(f"The memory {memory.id} has been deleted.", "The owner can bring it back.")
    return memory


def shown(memory: Memory, *, full: bool = False) -> Json:
    fields = {
        "id": memory.id,
        "wing": wing_of(memory.scope),
        "topic": memory.topic or GENERAL,
        "importance": memory.importance,
        "timestamp": memory.time.timestamp(),
        "ui_summary": memory.title or "",
        "content_preview": memory.text[:_PREVIEW],
    }
    if not full:
        return fields
    known = {"occurrences": memory.occurrences, "role": memory.role, "superseded_by": memory.superseded_by}
    metadata = {name: value for name, value in known.items() if value}
    return fields | {"content": memory.text, "session_id": session_of(memory), "metadata": metadata}


def session_of(memory: Memory) -> str:
    prefix = session_tag("")
    return memory.conversation or next((tag.removeprefix(prefix) for tag in memory.tags if tag.startswith(prefix)), "")


def shown_hit(hit: Hit, memory: Memory, layer: str) -> Json:
    """Of a long text, the preview is the passage that matched."""
    return shown(memory) | {"score": hit.score, "layer": layer, "content_preview": hit.text[:_HIT_PREVIEW]}
