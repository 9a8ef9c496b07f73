"""Conversations that span files: a fork repeats turns, and a rewind withdraws those of an earlier file.

The files may be read in any order, and again.
"""

import re
from collections.abc import Iterable, Sequence

from remory.features.capture import ingest
from remory.features.capture.formats.base import Copy, Rewind
from remory.features.capture.ingest import Tally, Turn
from remory.store.database import column, scalar
from remory.store.effects import ROLLED_BACK
from remory.store.journal import Batch
from remory.store.records import MemoryRecord, as_json, select

UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_STAND_IN = "copy-"
"""Starts the id of a turn that is known only from a fork, until its own transcript is read."""
_IS_STAND_IN = f"source_id BETWEEN '{_STAND_IN}0' AND '{_STAND_IN}:'"
_IN_CONVERSATION = "conversation = ? AND source = ?"


def withdraw_rewound(
    batch: Batch, source: str, placed: Sequence[tuple[Turn, int]], rewinds: Sequence[Rewind], tally: Tally
) -> set[tuple[str, str]]:
    """Records ordinals and rewinds, and archives what those withdraw. Returns each such turn's conversation and id."""
    connection = batch.connection
    places = [(turn.conversation, turn.id, ordinal, turn.time or 0) for turn, ordinal in placed]
    connection.executemany("INSERT OR REPLACE INTO turn_ordinal VALUES (?, ?, ?, ?)", places)
    connection.executemany("INSERT OR IGNORE INTO rewind VALUES (?, ?, ?)", rewinds)
    sql = (
        "SELECT DISTINCT source_id FROM rewind CROSS JOIN turn_ordinal AS turn USING (conversation) "
        "WHERE conversation = ? AND turn.ordinal >= rewind.ordinal AND turn.time < rewind.time"
    )
    withdrawn: set[tuple[str, str]] = set()
    for conversation in {turn.conversation for turn, _ in placed} | {each.conversation for each in rewinds}:
        if ids := column(connection, sql, conversation):
            ingest.roll_back(batch, source, conversation, ids, tally)
            withdrawn.update((conversation, id) for id in ids)
    return withdrawn


def stored_in_other_forks(batch: Batch, source: str, turns: Sequence[Turn]) -> set[tuple[str, str]]:
    """Returns the turns that another conversation has under the same id, and for a short id the same time and text."""
    sql = (
        "SELECT source_id, conversation, time, text FROM memory INDEXED BY memory_by_source_id "
        "WHERE source_id IN (SELECT value FROM json_each(?)) AND kind = 'message' AND origin IN ('capture', 'import') "
        f"AND source = ? AND coalesce(reason, '') NOT IN ('{ROLLED_BACK}', 'undone')"
    )
    found: dict[str, list[tuple[str, int, str]]] = {}
    for id, *twin in batch.connection.execute(sql, (as_json(turn.id for turn in turns), source)).fetchall():
        found.setdefault(id, []).append(tuple(twin))
    return {
        turn[:2]
        for turn in turns
        for conversation, time, text in found.get(turn.id, ())
        if conversation != turn.conversation
        and (UUID.fullmatch(turn.id.partition("#")[0]) or (time, text) == (turn.time, turn.text))
    }


def place_copy(batch: Batch, source: str, turn: Turn, copy: Copy, tally: Tally) -> Turn | None:
    """Returns the turn to store for a fork's copy: none if its parent has been read, or else a stand-in there."""
    parent = (copy.parent, source)
    if copy.number is None:
        sql = f"SELECT 1 FROM memory WHERE {_IN_CONVERSATION} AND text = ?"
        if not scalar(batch.connection, sql, *parent, turn.text):
            return turn
        ingest.roll_back(batch, source, turn.conversation, [turn.id], tally)
        return None
    stand_in = f"{_STAND_IN}{copy.number}"
    was_removed = ingest.was_removed(batch, source, turn.conversation, turn.id)
    ingest.roll_back(batch, source, turn.conversation, [turn.id, stand_in], tally)
    sql = f"SELECT 1 FROM memory WHERE {_IN_CONVERSATION} AND NOT {_IS_STAND_IN} AND reason IS NOT 'undone'"
    if was_removed or scalar(batch.connection, sql, *parent):
        return None
    return turn._replace(conversation=copy.parent, id=stand_in + turn.id.removeprefix(copy.turn.id))


def replace_stand_ins(batch: Batch, source: str, turns: Iterable[Turn]) -> None:
    """Gives each stand-in the id and the time of its original, which is among these turns that are not yet stored."""
    waiting: dict[str, dict[str, list[MemoryRecord]]] = {}
    for turn in turns:
        if turn.conversation not in waiting:
            where = f"{_IN_CONVERSATION} AND {_IS_STAND_IN} ORDER BY n DESC"
            waiting[turn.conversation] = {}
            for each in select(batch.connection, MemoryRecord, where, turn.conversation, source):
                waiting[turn.conversation].setdefault(each.text, []).append(each)
        if same := waiting[turn.conversation].get(turn.text):
            stand_in = same.pop()
            batch.edit(stand_in, stand_in._replace(source_id=turn.id, time=turn.time or stand_in.time))
