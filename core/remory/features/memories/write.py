"""The handlers of remember, update, forget, bring_back and merge, and their warnings about cues."""

import re
from collections.abc import Sequence
from typing import Any, Literal, TypeVar

from remory.base.clock import to_micros
from remory.errors import Forbidden, InvalidInput
from remory.features.memories.settings import CUE_WARNING
from remory.features.memories.views import status_of
from remory.masking import mask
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
from remory.store.editing import (
    PIN_LIMITS,
    at_path,
    blank,
    check_path_and_pin,
    copy_links,
    pinned,
    require_current,
    save,
    tagged,
)
from remory.store.journal import Batch
from remory.store.kept_secrets import hidden_in, keeps_secret, masked_arguments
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

_Outcome = Literal["created", "duplicate", "updated"]
_Write = TypeVar("_Write", Remember, Update, Merge)


@handles(Remember)
def remember(call: Call, request: Remember) -> Remembered:
    hidden = hidden_in(request)
    request, masked = _mask_secrets(call, request)
    with call.change() as batch:
        old = call.memory(batch.connection, request.replaces) if request.replaces else None
        if old and old.status == "superseded":
            require_current(old)
        usual = old.scope if old else BOOT_SCOPE if is_boot_path(request.path) else None
        scope = call.scope_to_write(batch.connection, request.scope or usual, request.kind, request.text)
        constrained = {each.memory.n for each in in_force(batch.connection, batch.now)} if old else set()
        given = _given_columns(request)
        draft = blank(batch.actor, batch.now, scope, request.text)._replace(**(_inherited(old, scope) | given))
        draft = tagged(pinned_if_boot(draft), on_purpose=request.keep_secrets)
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
            memory = save(batch, existing, tagged(pinned_if_boot(after), existing, draft))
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
        scope=scope,
        superseded=superseded,
        masked=masked,
        warnings=warnings,
        expired=memory.has_expired(batch.now),
    )


@handles(Update)
def update(call: Call, request: Update) -> Changed:
    if not (_given_columns(request) or request.text or request.scope):
        raise InvalidInput("There is nothing to update.", "Give `text`, or another field to change.")
    hidden = hidden_in(request)
    request, masked = _mask_secrets(call, request, [request.id])
    given = _given_columns(request)
    with call.change() as batch:
        before = call.memory(batch.connection, request.id)
        require_current(before)
        if request.scope:
            given["scope"] = call.scope_to_write(batch.connection, request.scope, None)
        after = pinned_if_boot(with_text(before, request.text or before.text)._replace(**given))
        saved = save(batch, before, tagged(after, before, on_purpose=request.keep_secrets))
        note_hidden(batch, saved.n, hidden)
        if saved.scope != before.scope:
            effects.after_moving(batch, saved)
        return _changed(batch, saved, masked, _warnings(call, batch, saved, request))


@handles(Forget)
def forget(call: Call, request: Forget) -> Changed:
    with call.change() as batch:
        memory = call.memory(batch.connection, request.id)
        if memory.reason != "forgotten":
            (memory,) = effects.forget(batch, memory)
        return _changed(batch, memory)


@handles(BringBack)
def bring_back(call: Call, request: BringBack) -> Changed:
    with call.change() as batch:
        memory = call.memory(batch.connection, request.id)
        revived = memory.revive()._replace(expires=None if memory.has_expired(batch.now) else memory.expires)
        return _changed(batch, save(batch, memory, revived))


@handles(Merge)
def merge(call: Call, request: Merge) -> Merged:
    hidden = hidden_in(request)
    request, masked = _mask_secrets(call, request, request.ids)
    with call.change() as batch:
        parts = list(
            {memory.n: memory for memory in (call.memory(batch.connection, id) for id in request.ids)}.values()
        )
        if len(parts) < 2:
            raise InvalidInput("A memory cannot be merged with itself.", "Give two or more different ids.")
        merged = editing.merge(batch, parts, request.text, call.caller.may_see)
        note_hidden(batch, merged.n, hidden)
    return Merged(batch=batch.id, id=merged.id, merged=[part.id for part in parts], masked=masked)


def cue_warning(cue: str | None, text: str, *, needs_one: bool) -> str | None:
    """Returns a warning, in the writer's language, if a cue is missing or joins several situations."""
    if not cue:
        return _MISSING[language_of(text[:1000])] if needs_one else None
    joining = _JOINING.search(_SET_PHRASES.sub("_", _QUOTED.sub("_", cue)))
    return _COMPOUND[language_of(cue)].format(joining[0]) if joining else None


def _mask_secrets(call: Call, request: _Write, edited_ids: Sequence[str] = ()) -> tuple[_Write, list[str]]:
    """Returns the request with secrets masked, and what was masked. Call it before the transaction: it is slow."""
    if not isinstance(request, Merge) and request.keep_secrets:
        if not call.caller.is_owner:
            raise Forbidden(
                "Only the owner may store a secret on purpose.",
                "Leave out `keep_secrets`, and say where the secret is kept instead.",
            )
        mask(request.text or "")  # the rules take seconds to compile at their first use
        return request, []
    if not edited_ids:
        return masked_arguments(request)
    with call.read() as connection:
        edited = [call.memory(connection, id) for id in edited_ids]
    return masked_arguments(request, edited)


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
    status = status_of(memory, batch.now)
    return Changed(batch=batch.id, id=memory.id, status=status, masked=list(masked), warnings=list(warnings))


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
            if same.text != draft.text and (corrects or keeps_secret(draft)):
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
