"""Memories as atoms. An atom's id, which clients predict from its title, is the memory's path."""

import hashlib
import re
from typing import get_args

from remory.errors import InvalidInput, NotFound
from remory.operations.fields import Kind, is_id_prefix
from remory.operations.memories import Memory
from remory.server.dialects.dialect import GENERAL, Caller, Json, topic_to_store

FULL_WEIGHT = 2
_ID_CHARACTERS, _SUFFIX_CHARACTERS = 60, 8
_KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)} | {"session_msg": "message"}


def kind_of(atom_type: str) -> tuple[Kind, str | None]:
    """A type that is no kind is kept as a tag, as an import keeps it."""
    if atom_type in _KINDS:
        return _KINDS[atom_type], None
    return "log" if atom_type == "session_digest" else "note", atom_type


def type_name(kind: str) -> str:
    return "session_msg" if kind == "message" else kind


def home_scope(caller: Caller) -> str:
    """Memory Engine has no projects, so its ids need one scope to be unique in."""
    limits = caller.own.scopes
    return limits[0] if limits and "global" not in limits else "global"


def id_of(caller: Caller, memory: Memory) -> str:
    """A path that may since have gone to another memory, or that is in another scope, would name the wrong one."""
    is_named = memory.status == "active" and memory.scope == home_scope(caller)
    return memory.path if is_named and memory.path else memory.id


def place_for(caller: Caller, title: str, domain: str) -> str:
    """The id of the atom with this title. For a new one, the predictable id, unless that is taken."""
    slug = re.sub(r"[\s_]+", "_", re.sub(r"[^a-z0-9_\s]", "", title.lower()).strip())[:_ID_CHARACTERS]
    digest = hashlib.sha256(f"{title.casefold()}\0{domain.casefold()}".encode()).hexdigest()[:_SUFFIX_CHARACTERS]
    suffixed = f"{slug[: _ID_CHARACTERS - _SUFFIX_CHARACTERS - 1] or 'atom'}_{digest}"
    if _at(caller, suffixed):
        return suffixed
    holder, topic = _at(caller, slug) if slug else None, (topic_to_store(domain) or "").casefold()
    is_elsewhere = topic and holder and holder.topic and holder.topic.casefold() != topic
    if holder and (holder.title or "").casefold() == title.casefold() and not is_elsewhere:
        return slug
    # An imported atom can have any id: Memory Engine gives a Chinese title a random one.
    for namesake in caller.list(scope=home_scope(caller), title=title, max_characters=1).memories:
        if namesake.path and "/" not in namesake.path and (namesake.topic or "").casefold() == topic:
            return namesake.path
    return slug if slug and holder is None else suffixed


def find(caller: Caller, atom_id: str) -> Memory:
    if active := _at(caller, atom_id):
        return active
    # Words such as "cafe" and "decade" look like the start of an id, so only a whole one counts.
    if is_id_prefix(atom_id) and (by_id := caller.whole([atom_id]).get(atom_id)):
        return by_id
    if retired := _at(caller, atom_id, any_status=True):
        return retired
    raise NotFound(f"Atom '{atom_id}' not found.", "recall and list_atoms give the ids of atoms.")


def _at(caller: Caller, path: str, *, any_status: bool = False) -> Memory | None:
    below = caller.list(scope=home_scope(caller), path=path, status="any" if any_status else "active", limit=1000)
    return next((memory for memory in below.memories if memory.path == path), None)


def status_name(memory: Memory) -> str:
    return "merged" if memory.status == "superseded" else memory.status


def heading(caller: Caller, memory: Memory) -> Json:
    domain = f"session/{memory.conversation}" if memory.kind == "message" and memory.conversation else GENERAL
    own_type = next((tag for tag in ("project", "session_digest") if kind_of(tag) in _marks(memory)), None)
    return {
        "id": id_of(caller, memory),
        "title": memory.title or memory.text.strip().partition("\n")[0][:80],
        "domain": memory.topic or domain,
        "type": own_type or type_name(memory.kind),
        "confidence": memory.confidence,
        "weight": memory.importance * FULL_WEIGHT,
    }


def _marks(memory: Memory) -> set[tuple[Kind, str | None]]:
    return {(memory.kind, tag) for tag in memory.tags}


def body_of(memory: Memory) -> str:
    return "" if memory.text == memory.title else memory.text


def require_active(memory: Memory, atom_id: str) -> Memory:
    if memory.status != "active":
        raise InvalidInput(f"Atom '{atom_id}' is {status_name(memory)}.", "list_atoms gives the active ones.")
    return memory
