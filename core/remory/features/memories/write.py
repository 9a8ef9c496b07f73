"""The handlers of remember, update, forget, bring_back and merge, and their warnings about cues."""

import re
from collections.abc import Sequence
from typing import Any, Literal, TypeVar

from remory.base.clock import to_micros
from remory.errors import Forbidden, InvalidInput
from remory.features.memories.settings import CUE_WARNING
from remory.features.memories.views import status_of
from remory.operations.base import Arguments
from remory.operations.fields import PRIVATE
from remory.operations.memories import (
    Attributes,
    BringBack,
    Changed,
    Forget,
    Merge,
    Merged,
    Remember,
    Remembered,
    Update,
)
from remory.store import editing, effects
from remory.store.boot import BOOT_SCOPE, is_boot, is_boot_path, pinned_if_boot
from remory.store.constraints import in_force
from remory.store.database import scalar
from remory.store.editing import (
    PIN_LIMITS,
    at_path,
    blank,
    check_path_and_pin,
    copy_links,
    pinned,
    require_current,
    save,
)
from remory.store.journal import Batch
from remory.store.kept_secrets import hidden_in, holds_secret, masked_arguments
from remory.store.made_private import note_hidden
from remory.store.records import LIVE, MemoryRecord, pack, select, unpack, with_text
from remory.store.settings import PRIORITY_BUDGET
from remory.text.letter_case import corrects_case
from remory.text.words import language_of
from remory.vault.call import Call
from remory.vault.feature import handles

_QUOTED = re.compile(r"`[^`]*`|\"[^\"]*\"|“[^”]*”|「[^」]*」")
# These hold a joining word, and still name one thing.
_SET_PHRASES = re.compile(
    r"\b(?:whether\b[^,;]*?\bor|or (?:not|more|less|fewer|so|later|earlier|newer|older|above|below|higher|lower)"
    r"|(?:logical|bitwise|exclusive) or)\b|或许|或多或少|不可或缺|异或|或以[上下]|或更",
    re.IGNORECASE,
)
_JOINING = re.compile(
    r"(?<![\w-])(?:or|as well as|and (?:also|when|whenever|before|after|if|while|during))(?![\w-])|;(?=\s*\w)"
    r"|或者|或是|或|以及|；(?=\s*\w)|(?<=时)[，、和]+(?=[^，]*时(?:候)?[。]?$)",
    re.IGNORECASE,
)
_MISSING = {
    "en": "It has a path but no cue. Add one that says when to recall it, such as: before a release.",
    "zh": "这条记忆有路径，但没有触发条件。请用 cue 说明何时该想起它，例如：发布之前。",
}
_COMPOUND = {
    "en": "Its cue joins several situations with “{}”. Name one, or make it a memory for each.",
    "zh": "触发条件用“{}”连接了多个情境。请只写一个，或为每个情境各存一条记忆。",
}

_LAST_ACTOR = (
    "SELECT actor FROM journal JOIN batch ON batch.n = journal.batch "
    "WHERE entity = 'memory' AND subject = ? ORDER BY journal.n DESC LIMIT 1"
)

_Outcome = Literal["created", "duplicate", "updated"]
_Write = TypeVar("_Write", bound=Arguments)


@handles(Remember)
def remember(call: Call, request: Remember) -> Remembered:
    hidden = hidden_in(request)
    request, masked, is_secret = screened(call, request)
    with call.change() as batch:
        old = call.memory(batch.connection, request.replaces) if request.replaces else None
        if old and old.status == "superseded":
            require_current(old)
        usual = old.scope if old else BOOT_SCOPE if is_boot_path(request.path) else None
        scope = call.scope_to_write(batch.connection, request.scope or usual, request.kind, request.text)
        constrained = {each.memory.n for each in in_force(batch.connection, batch.now)} if old else set()
        given = _given_columns(request)
        draft = blank(batch.actor, batch.now, scope, request.text)._replace(**(_inherited(old, scope) | given))
        if made_private := is_secret and scope != PRIVATE:
            if draft.path and (holder := at_path(batch, scope, draft.path)) and not (old and old.n == holder.n):
                editing.make_private(batch, holder)  # it is the one to be updated
            draft = editing.as_private(draft)
            given |= {"path": draft.path} if draft.path else {}
        draft = pinned_if_boot(draft)
        existing, outcome = _find_existing(batch, draft, request, old)
        if old and existing and existing.n == old.n:
            old = None
        if old and old.status == "active":
            successor = existing.n if existing else batch.next_number(MemoryRecord)
            batch.edit(old, old.retire("replaced", given.get("time", batch.now), successor))
        if existing is None:
            check_path_and_pin(batch, draft)
            memory = batch.insert(draft)
        else:
            if outcome == "duplicate":
                after = _repeated(existing, given)
                if corrects_case(existing.text, request.text):
                    after, outcome = with_text(after, request.text), "updated"
            else:
                afresh = existing._replace(time=batch.now, occurrences=1, expires=None)
                after = with_text(afresh, request.text)._replace(**given)
            memory = save(batch, existing, pinned_if_boot(after))
        superseded = None
        if old and old.status == "active":
            superseded = old.id
            copy_links(batch, {old.n}, memory.n, call.caller.may_see)
        note_hidden(batch, memory.n, hidden)
        warnings = _warnings(call, batch, memory, request)
        if old and superseded and old.n in constrained:
            warnings.append(f"{old.id} was a constraint, and no longer warns. Use `constrain` to set the new one.")
    return Remembered(
        batch=batch.id,
        id=memory.id,
        status=outcome,
        scope=memory.scope,
        made_private=made_private,
        superseded=superseded,
        masked=masked,
        warnings=warnings,
        expired=memory.has_expired(batch.now),
    )


@handles(Update)
def update(call: Call, request: Update) -> Changed:
    if not (_given_columns(request) or request.text or request.scope or request.keep_secrets):
        raise InvalidInput("There is nothing to update.", "Give `text`, or another field to change.")
    hidden = hidden_in(request)
    request, masked, is_secret = screened(call, request, [request.id])
    given = _given_columns(request)
    with call.change() as batch:
        before = call.memory(batch.connection, request.id)
        require_current(before)
        if request.scope:
            given["scope"] = call.scope_to_write(batch.connection, request.scope, None)
        after = pinned_if_boot(with_text(before, request.text or before.text)._replace(**given))
        made_private = is_secret and after.scope != PRIVATE
        saved = editing.make_private(batch, before, after) if made_private else save(batch, before, after)
        note_hidden(batch, saved.n, hidden)
        if saved.scope != before.scope:
            effects.after_moving(batch, saved)
        changed = _changed(batch, saved, masked, _warnings(call, batch, saved, request))
        return changed.model_copy(update={"made_private": made_private})


@handles(Forget)
def forget(call: Call, request: Forget) -> Changed:
    with call.change() as batch:
        memory = call.memory(batch.connection, request.id)
        if memory.reason != "forgotten":
            (memory,) = effects.forget(batch, memory)
        elif (scalar(batch.connection, _LAST_ACTOR, memory.n) or "").startswith("agent:"):
            # It is now the owner's forgetting, which that agent's undo cannot take back.
            batch.update(memory, memory._replace(updated=max(batch.now, memory.updated + 1)))
        return _changed(batch, memory)


@handles(BringBack)
def bring_back(call: Call, request: BringBack) -> Changed:
    with call.change() as batch:
        return _changed(batch, revive(batch, call.memory(batch.connection, request.id)))


def revive(batch: Batch, memory: MemoryRecord) -> MemoryRecord:
    expires = None if memory.has_expired(batch.now) else memory.expires
    return save(batch, memory, memory.revive()._replace(expires=expires))


@handles(Merge)
def merge(call: Call, request: Merge) -> Merged:
    hidden = hidden_in(request)
    request, masked, is_secret = screened(call, request, request.ids)
    with call.change() as batch:
        parts = list(
            {memory.n: memory for memory in (call.memory(batch.connection, id) for id in request.ids)}.values()
        )
        if len(parts) < 2:
            raise InvalidInput("A memory cannot be merged with itself.", "Give two or more different ids.")
        if request.keep_secrets:  # or an agent would still find them among the superseded
            parts = [editing.make_private(batch, part) for part in parts]
        merged = editing.merge(batch, parts, request.text, call.caller.may_see)
        note_hidden(batch, merged.n, hidden)
        if made_private := is_secret and merged.scope != PRIVATE:
            editing.make_private(batch, merged)
    ids = [part.id for part in parts]
    return Merged(batch=batch.id, id=merged.id, merged=ids, masked=masked, made_private=made_private)


def cue_warning(cue: str | None, text: str, *, needs_one: bool) -> str | None:
    """Returns a warning, in the writer's language, if a cue is missing or joins several situations."""
    if not cue:
        return _MISSING[language_of(text[:1000])] if needs_one else None
    joining = _JOINING.search(_SET_PHRASES.sub("_", _QUOTED.sub("_", cue)))
    return _COMPOUND[language_of(cue)].format(joining[0]) if joining else None


def screened(call: Call, request: _Write, edited_ids: Sequence[str] = ()) -> tuple[_Write, list[str], bool]:
    """Returns the request to store, the kinds of secret masked in it, and whether it belongs in `private`.

    An agent's secrets are masked, and the owner's are kept. Call it before the transaction: it is slow.
    """
    on_purpose = getattr(request, "keep_secrets", False)
    if call.caller.is_owner and (on_purpose or holds_secret(request)):
        return request, [], True
    if on_purpose:
        raise Forbidden(
            "Only the owner may store a secret on purpose.",
            "Leave out `keep_secrets`, and say where the secret is kept instead.",
        )
    if not edited_ids:
        return *masked_arguments(request), False
    with call.read() as connection:
        edited = [call.memory(connection, id) for id in edited_ids]
    return *masked_arguments(request, edited), False


def _given_columns(attributes: Attributes) -> dict[str, Any]:
    """The attributes that the caller gave, as column values, but for the scope. What was given empty is None."""
    values: dict[str, Any] = {}
    for name in Attributes.model_fields.keys() - {"scope"}:
        if (value := getattr(attributes, name)) is None:
            continue
        if value == "":
            values[name] = None
        elif name in ("time", "expires"):
            values[name] = to_micros(value)
        else:
            values[name] = pack(value) if isinstance(value, list) else value
    return values


def _changed(batch: Batch, memory: MemoryRecord, masked: Sequence[str] = (), warnings: Sequence[str] = ()) -> Changed:
    return Changed(
        batch=batch.id,
        id=memory.id,
        status=status_of(memory, batch.now),
        unchanged=not batch.tables,
        masked=list(masked),
        warnings=list(warnings),
    )


def _warnings(call: Call, batch: Batch, memory: MemoryRecord, request: Attributes) -> list[str]:
    """Returns warnings about what this request set, and nothing else, so that none comes with every edit."""
    settings, warnings = call.vault.settings, []
    if settings[CUE_WARNING] and (request.path or request.cue is not None):
        needs_one = bool(memory.path) and memory.priority not in PIN_LIMITS  # what is pinned needs no prompting
        warnings.append(cue_warning(memory.cue, memory.text, needs_one=needs_one))
    if settings[PRIORITY_BUDGET] and request.priority in PIN_LIMITS and not is_boot(memory):
        limit = PIN_LIMITS[memory.priority]
        if len(pinned(batch.connection, memory.scope, memory.priority, batch.now)) >= limit:
            warnings.append(f"All {limit} places of priority {memory.priority} in {memory.scope} are now taken.")
    return list(filter(None, warnings))


def _inherited(old: MemoryRecord | None, scope: str) -> dict[str, Any]:
    """Returns the fields that a replacement takes from the memory that it replaces."""
    if old is None or old.status != "active" or old.conversation is not None:
        return {}
    names = (
        "kind",
        "topic",
        "tags",
        "cue",
        "anchor",
        "importance",
        *(("path", "priority") if old.scope == scope else ()),
    )
    return {name: getattr(old, name) for name in names}


def _find_existing(
    batch: Batch, draft: MemoryRecord, request: Remember, old: MemoryRecord | None
) -> tuple[MemoryRecord | None, _Outcome]:
    """The stored memory that this one repeats or updates."""
    if draft.path and (holder := at_path(batch, draft.scope, draft.path)):
        if request.dedup and holder.is_live(batch.now) and holder.text == draft.text and _same_occasion(holder, draft):
            return holder, "duplicate"
        if old is None or holder.n != old.n:
            return holder, "updated"
    if request.dedup:
        where = f"wording = ? AND +scope = ? AND {LIVE.replace('status', '+status')} ORDER BY n"
        for same in select(batch.connection, MemoryRecord, where, draft.wording, draft.scope, batch.now):
            # Replacing a text with another spelling of itself is a correction.
            corrects = old is not None and same.n == old.n
            # In a secret, case matters.
            if same.text != draft.text and (corrects or draft.scope == PRIVATE):
                continue
            # "It is done" says something else of each ticket.
            if draft.anchor and same.anchor not in (None, draft.anchor):
                continue
            if _same_occasion(same, draft) and (not draft.path or same.path in (None, draft.path)):
                return same, "duplicate"
    return None, "created"


def _same_occasion(stored: MemoryRecord, draft: MemoryRecord) -> bool:
    if draft.kind != "event":
        return True
    # An event with no time of its own happened "now"; saying it again within a minute is a retry.
    undated = draft.time == draft.created and stored.time == stored.created
    return stored.time == draft.time or (undated and abs(draft.time - stored.time) < 60_000_000)


def _repeated(memory: MemoryRecord, given: dict[str, Any]) -> MemoryRecord:
    """Returns the memory with another occurrence added. It never loses a tag, its first date or any of its life."""
    added = {name: value for name, value in given.items() if value is not None and name != "time"}
    for name in ("tags", "keywords"):
        added[name] = pack(unpack(getattr(memory, name)) + unpack(added.get(name)))
    added["expires"] = max(memory.expires, added["expires"]) if memory.expires and "expires" in added else None
    return memory._replace(occurrences=memory.occurrences + 1, **added)
