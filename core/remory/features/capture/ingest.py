"""The one way in for the turns of conversations: add_messages, live capture and imports all end here.

A turn is identified by source, conversation and id, never by its text.
"""

import dataclasses
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from remory.base.limits import MAX_TEXT_BYTES
from remory.errors import Conflict, Forbidden
from remory.masking import mask, part_private, screened
from remory.masking.private_spans import REASONS
from remory.operations.fields import PRIVATE
from remory.store import projects
from remory.store.database import Connection, column, scalar
from remory.store.editing import check_path_and_pin
from remory.store.effects import ROLLED_BACK, derived_from, take_back
from remory.store.erase import erasure_digests, mark_spent
from remory.store.journal import Batch, entries
from remory.store.made_private import MADE_PRIVATE, note_hidden
from remory.store.records import LIVE, ORDINARY_PRIORITY, MemoryRecord, as_json, from_state, new_ids, select
from remory.text.tagged_spans import TaggedSpans

CAPTURE = "capture"
"""The actor of live capture."""


ALREADY_STORED = "already stored"
REMOVED_BY_OWNER = "forgotten, expired or erased"
NOTHING_TO_KEEP = "private or recalled text only"

_PART = "#part"
_PART_CHARACTERS = MAX_TEXT_BYTES // 4
_RECALLED = TaggedSpans("remory-context")
_ESCAPED_TAG, _ESCAPED_END = re.compile(r"&lt;(/?remory-context)&gt;"), "&lt;/remory-context&gt;"  # by Gemini CLI
_AMONG_IDENTITIES = (
    "n IN (SELECT memory.n FROM json_each(?) AS sent CROSS JOIN memory "
    "ON conversation = sent.value ->> 0 AND source = ? AND source_id = sent.value ->> 1)"
)


class Turn(NamedTuple):
    conversation: str
    id: str
    role: str
    text: str
    time: int | None = None  # microseconds; without one, a new turn gets the time of its batch
    speaker: str | None = None
    hidden: tuple[str, ...] = ()
    """What `prepared` left out as private, which an earlier version of the turn may hold."""
    title: str | None = None
    """The conversation's, on its first turn."""


@dataclass
class Tally:
    """Counts of what storing some turns or sections did."""

    added: int = 0
    updated: int = 0
    rolled_back: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    """By reason."""
    private: Counter[str] = field(default_factory=Counter)
    """The texts that had private spans, by the kind of span."""

    def left_out(self) -> Counter[str]:
        """Returns by reason what was skipped, wholly or in part."""
        return self.skipped + Counter({REASONS[kind]: count for kind, count in self.private.items()})


def store(batch: Batch, source: str, scope: str, turns: Iterable[Turn], tally: Tally) -> None:
    """Mask and store turns, in their order. Of two with one identity, the later text takes the earlier place."""
    store_prepared(batch, source, scope, list(prepared(turns, tally)), tally)


def prepared(turns: Iterable[Turn], tally: Tally, *, keeps_spans: bool = False) -> Iterator[Turn]:
    """Yields turns as they may be stored: masked, without private or recalled spans, and in parts if over 1 MB."""
    for turn in turns:
        text = _without_recalled(turn.text)
        if not keeps_spans and "<" in text:
            text, hidden, kinds = part_private(text)
            turn = turn._replace(hidden=hidden)
            tally.private.update(kinds)
        if turn.speaker and "<" in turn.speaker:
            turn = turn._replace(speaker=screened(turn.speaker))
        text = mask(text)
        if not text or text.isspace():
            tally.skipped[NOTHING_TO_KEEP] += 1
            if turn.hidden:
                yield turn._replace(text="")
        elif len(text) > _PART_CHARACTERS and (len(text) > MAX_TEXT_BYTES or len(text.encode()) > MAX_TEXT_BYTES):
            for number, part in enumerate(_parts(text), 1):
                yield turn._replace(id=turn.id if number == 1 else f"{turn.id}{_PART}{number}", text=part)
        else:
            yield turn if text is turn.text else turn._replace(text=text)


def sanitised(text: str) -> str:
    """Returns text as it may be stored: without recalled or private spans, and with its secrets masked."""
    return screened(_without_recalled(text))


def _without_recalled(text: str) -> str:
    return _RECALLED.remove(_ESCAPED_TAG.sub(r"<\1>", text) if _ESCAPED_END in text else text)


def _parts(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = start + _PART_CHARACTERS
        if end < len(text):
            end = max(text.rfind(gap, end - 1000, end) for gap in "\n 。") + 1 or end
        if not (part := text[start:end]).isspace():
            yield part
        start = end


def store_prepared(
    batch: Batch,
    source: str,
    scope: str,
    turns: Sequence[Turn],
    tally: Tally,
    may_see: Callable[[str], bool] = lambda scope: True,
) -> None:
    """Stores turns that have been through `prepared`, which callers run before they take the write lock."""
    latest = {(turn.conversation, turn.id): turn for turn in turns}
    if len(latest) < len(turns):
        tally.skipped[ALREADY_STORED] += len(turns) - len(latest)
    stored = stored_turns(batch, source, latest)
    any_erased = scalar(batch.connection, "SELECT 1 FROM erased_message LIMIT 1")
    first, ids, now = batch.next_number(MemoryRecord), new_ids(len(latest)), batch.now
    new: list[MemoryRecord] = []
    scopes = {each: PRIVATE if _is_private(batch, source, each) else scope for each in {name for name, _ in latest}}
    for identity, turn in latest.items():
        if before := stored.get(identity):
            if not may_see(before.scope):
                raise Forbidden("The message {id} is stored in another scope.", "Give another `source`.", id=turn.id)
            note_hidden(batch, before.n, turn.hidden)
            if turn.text:
                _store_again(batch, before, turn, scopes[turn.conversation], tally)
            elif before.status == "active":
                take_back(batch, before, before.retire(ROLLED_BACK, batch.now))
        elif not turn.text:
            continue
        elif any_erased and was_erased(batch.connection, batch.key, source, turn.conversation, turn.id):
            tally.skipped[REMOVED_BY_OWNER] += 1
        else:
            time, place = now if turn.time is None else turn.time, scopes[turn.conversation]
            new.append(
                MemoryRecord(
                    *(first + len(new), ids[len(new)], "message", place, batch.actor, time, now, now, turn.text),
                    source=source,
                    conversation=turn.conversation,
                    source_id=turn.id,
                    role=turn.role,
                    speaker=turn.speaker or None,
                    title=turn.title,
                )
            )
    batch.insert_numbered(new)
    mark_spent(batch, new)
    tally.added += len(new)


def _is_private(batch: Batch, source: str, conversation: str) -> bool:
    """Whether the owner has made a whole conversation private, so that what is said in it later is private too."""
    shared = (
        "SELECT 1 FROM memory INDEXED BY memory_by_turn "
        f"WHERE kind = 'message' AND conversation = ? AND source = ? AND scope != ? AND {LIVE}"
    )
    is_shared = scalar(batch.connection, shared, conversation, source, PRIVATE, batch.now)
    private = "SELECT 1 FROM memory WHERE conversation = ? AND source = ? AND +scope = ? AND reason IS NOT 'undone'"
    return not is_shared and bool(scalar(batch.connection, private, conversation, source, PRIVATE))


def is_from_private(batch: Batch, source: str, ids: Iterable[str]) -> bool:
    """Whether a fork copied these turns from a private conversation."""
    sql = (
        "SELECT DISTINCT conversation FROM json_each(?) CROSS JOIN memory ON source_id = value "
        "WHERE kind = 'message' AND origin IN ('capture', 'import') AND source = ?"
    )
    return any(_is_private(batch, source, each) for each in column(batch.connection, sql, as_json(ids), source))


def roll_back(batch: Batch, source: str, conversation: str, ids: Iterable[str], tally: Tally) -> None:
    """Archive turns that their source took back, and what was derived from them. Storing them again reverses it."""
    where = (
        "n IN (SELECT memory.n FROM json_each(?1) AS sent CROSS JOIN memory ON conversation = ?2 AND source = ?3 "
        "AND source_id BETWEEN sent.value AND sent.value || '$' "  # its parts and its asides have a # and more
        "AND (source_id = sent.value OR source_id > sent.value || '#'))"
    )
    for memory in select(batch.connection, MemoryRecord, where, as_json(ids), conversation, source):
        if memory.status == "active" and not earlier_states(batch, memory, "bring_back"):
            take_back(batch, memory, memory.retire(ROLLED_BACK, batch.now))
            tally.rolled_back += 1


def stored_times(batch: Batch, source: str, turns: Iterable[Turn]) -> dict[tuple[str, str], int]:
    """Returns the times of those turns that are stored, by conversation and id."""
    sql = f"SELECT conversation, source_id, time FROM memory WHERE {_AMONG_IDENTITIES}"
    rows = batch.connection.execute(sql, (as_json(turn[:2] for turn in turns), source))
    return {(conversation, id): time for conversation, id, time in rows}


def stored_turns(batch: Batch, source: str, identities: Iterable[object]) -> dict[tuple[object, object], MemoryRecord]:
    """Returns those that are stored, by conversation and id."""
    found = select(batch.connection, MemoryRecord, _AMONG_IDENTITIES, as_json(identities), source)
    return {(memory.conversation, memory.source_id): memory for memory in found}


def _store_again(batch: Batch, before: MemoryRecord, turn: Turn, scope: str, tally: Tally) -> None:
    """Updates, revives or skips a turn that is already stored."""
    # Running an import again is a request to have it back. Capture reads files again unasked.
    if before.reason == "undone" and batch.actor != CAPTURE:
        revive(batch, before, _revised(before, turn)._replace(scope=scope))
        tally.added += 1
    elif before.reason == ROLLED_BACK:
        unchanged = before._replace(role=turn.role)
        revive(batch, before, _revised(before, turn) if _is_new_text(batch, before, turn.text) else unchanged)
        if (turn.text, turn.role) == (before.text, before.role):
            revive_derived(batch, before)
        tally.added += 1
    elif before.status != "active":
        tally.skipped[REMOVED_BY_OWNER] += 1
    elif _is_new_text(batch, before, turn.text):
        if turn.text.startswith(before.text) and turn.role == before.role:
            batch.edit(before, _revised(before, turn))
        else:
            take_back(batch, before, _revised(before, turn))
        if len(turn.text) < _PART_CHARACTERS // 2 < len(before.text):
            _archive_later_parts(batch, before)
        tally.updated += 1
    elif not correct_role(batch, before, turn, tally):
        tally.skipped[ALREADY_STORED] += 1


def correct_role(batch: Batch, stored: MemoryRecord, turn: Turn, tally: Tally) -> bool:
    """Gives an active turn the role that its source now shows, if that differs, and archives what was drawn from it."""
    if stored.role == turn.role or stored.status != "active":
        return False
    take_back(batch, stored, stored._replace(role=turn.role, speaker=turn.speaker or None))
    tally.updated += 1
    return True


def _archive_later_parts(batch: Batch, shortened: MemoryRecord) -> None:
    """Archives the parts after `shortened`, which are left over from a longer version of its turn."""
    whole, _, number = str(shortened.source_id).partition(_PART)
    where = "conversation = ? AND source = ? AND source_id BETWEEN ? AND ? AND +status = 'active'"
    identity = (shortened.conversation, shortened.source, f"{whole}{_PART}0", f"{whole}{_PART}:")
    for part in select(batch.connection, MemoryRecord, where, *identity):
        later = str(part.source_id).partition(_PART)[2]
        if (len(later), later) > (len(number), number):
            take_back(batch, part, part.retire(ROLLED_BACK, batch.now))


def _is_new_text(batch: Batch, stored: MemoryRecord, text: str) -> bool:
    """Whether the source's text has changed.

    Reading it again unchanged must not revert a correction made with update.
    """
    if text == stored.text:
        return False
    return not any(_was(state.text, text) for state in earlier_states(batch, stored, "update"))


def _was(earlier: str, text: str) -> bool:
    """Whether an earlier version is this text, but for what has been made private since."""
    first, *others = earlier.split(MADE_PRIVATE)
    return text.startswith(first) and all(part in text for part in others) if others else text == earlier


def earlier_states(batch: Batch, memory: MemoryRecord, operation: str) -> list[MemoryRecord]:
    """Returns the states that a memory had before each change made by `operation`."""
    changes = entries(
        batch.connection,
        "entity = 'memory' AND subject = ? AND before IS NOT NULL "
        "AND coalesce((SELECT operation FROM imported_change WHERE entry = journal.n), "
        "(SELECT operation FROM batch WHERE batch.n = journal.batch)) = ?",
        memory.n,
        operation,
    )
    return [from_state(MemoryRecord, entry.before or "") for entry in changes]


def _revised(memory: MemoryRecord, turn: Turn) -> MemoryRecord:
    time = memory.time if turn.time is None else turn.time
    return memory._replace(text=turn.text, role=turn.role, speaker=turn.speaker or None, time=time)


def revive(batch: Batch, before: MemoryRecord, after: MemoryRecord) -> None:
    """Makes a retired memory active again, without its path and pin if another memory has taken them."""
    after = after.revive()
    try:
        check_path_and_pin(batch, after)
    except Conflict:  # its path or its pin has gone to another memory since
        after = after._replace(path=None, priority=max(after.priority, ORDINARY_PRIORITY))
    batch.edit(before, after)


def revive_derived(batch: Batch, memory: MemoryRecord) -> None:
    """Revives what was rolled back with a memory, unless another of its sources is still rolled back."""
    reasons = "SELECT reason FROM provenance JOIN memory ON n = provenance.source WHERE derived = ?"
    for derived in derived_from(batch, memory):
        if derived.reason == ROLLED_BACK and ROLLED_BACK not in column(batch.connection, reasons, derived.n):
            revive(batch, derived, derived)


def was_removed(batch: Batch, source: str, conversation: str, id: str) -> bool:
    """Whether this turn was forgotten or erased, or has expired."""
    if stored := stored_turns(batch, source, [(conversation, id)]).get((conversation, id)):
        return stored.status != "active" and stored.reason not in (ROLLED_BACK, "undone")
    return was_erased(batch.connection, batch.key, source, conversation, id)


def was_erased(connection: Connection, key: bytes, source: str | None, conversation: str, id: str | None) -> bool:
    """Whether the owner has erased this turn, here or in a fork of its conversation."""
    digests = erasure_digests(key, source, conversation, id)
    return any(scalar(connection, "SELECT 1 FROM erased_message WHERE digest = ?", each) for each in digests)


def place_of(folder: str | None) -> projects.Place | None:
    """Returns a folder's place, or None. OpenClaw's workspace is a repository, but no project, so it has none."""
    if folder is None or ".openclaw" in Path(folder).parts:
        return None
    try:
        return projects.place_of(Path(folder))
    except (OSError, ValueError):
        return None


def scope_of(connection: Connection, folder: str | None, remote: str | None = None) -> str:
    """Returns the scope of a working directory, and registers its project if that is new.

    A folder that is gone still belongs to the project that knew it, a folder above it, or its remote.
    """
    if (place := place_of(folder)) is None:
        return "global"
    if remote and not place.is_repository:
        place = dataclasses.replace(
            place, aliases=(remote, place.aliases[0]), is_repository=True, remote=remote, is_past=True
        )
    return projects.register_project(connection, place)
