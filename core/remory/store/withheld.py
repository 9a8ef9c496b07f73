"""The memories outside `private` that no agent is given: what is forgotten, and what would give a hidden memory away.

A row of `withheld` names such a memory and its cause: one that was forgotten, undone or moved into `private`, or a
message whose note was erased. The rows follow from the memories alone, so undoing the cause lifts them.
"""

from collections.abc import Iterable
from itertools import takewhile

from remory.operations.fields import PRIVATE
from remory.store.database import Connection, column, scalar
from remory.store.origins import is_own_output
from remory.store.queue import EMBEDDING
from remory.store.reach import AGENTS
from remory.store.records import MemoryRecord, as_json, memories_by_number, select
from remory.text.sentences import unbulleted_sentences
from remory.text.words import content_terms

_AMONG = "IN (SELECT value FROM json_each(?1))"
_LONGEST_EXCHANGE = 200
_READ_CHARACTERS = 100_000
HIDDEN = f"NOT ({AGENTS.memory_sql()[0]})"
"""SQL for the rows of `memory` that no agent sees, and whose text never leaves the machine."""

_OF_A_HIDDEN_TASK = f"""(tool_event.kind IN ('todo', 'task') AND EXISTS (
    SELECT 1 FROM episode CROSS JOIN provenance ON provenance.source = handoff CROSS JOIN memory ON memory.n = derived
    WHERE (episode.conversation, episode.scope) = (tool_event.conversation, tool_event.scope)
    AND memory.kind = 'task' AND memory.n IN (SELECT n FROM memory WHERE n = derived AND {HIDDEN})
    AND (memory.text = tool_event.subject OR tool_event.subject IN (
        SELECT before ->> 'text' FROM journal WHERE entity = 'memory' AND journal.subject = memory.n
    ))
))"""
_OF_ITS_TURNS = "FROM memory INDEXED BY memory_by_turn WHERE kind = 'message' AND status = 'active' AND conversation"
HIDDEN_EVENT = f"""({_OF_A_HIDDEN_TASK} OR (
    NOT EXISTS (SELECT 1 {_OF_ITS_TURNS} = tool_event.conversation AND scope != '{PRIVATE}')
    AND EXISTS (SELECT 1 {_OF_ITS_TURNS} = tool_event.conversation)
))"""
"""SQL for the rows of `tool_event` from which a hidden task was made, or of a wholly private conversation."""

_IS_CAUSE = f"""(reason IS 'forgotten' OR n IN (SELECT message FROM spent_message) OR scope = '{PRIVATE}' AND (
    EXISTS (SELECT 1 FROM memory AS old WHERE old.successor = memory.n) OR EXISTS (
        SELECT 1 FROM journal WHERE entity = 'memory' AND subject = memory.n AND before ->> 'scope' != '{PRIVATE}'
    )
))"""
# A new memory matters if it is derived from a withheld one, or may be the assistant's reply to one.
_AFFECTED = f"""
    SELECT cause FROM withheld WHERE memory {_AMONG}
    UNION SELECT cause FROM provenance CROSS JOIN withheld ON memory = source WHERE derived {_AMONG}
    UNION SELECT source FROM provenance WHERE derived {_AMONG}
    UNION SELECT successor FROM memory WHERE n {_AMONG} AND successor NOT NULL
    UNION SELECT cause FROM withheld WHERE memory IN (
        SELECT (
            SELECT n FROM memory AS said INDEXED BY memory_by_turn WHERE said.conversation = reply.conversation
            AND said.source = reply.source AND said.time <= reply.time AND said.kind = 'message' AND said.role = 'user'
            AND said.status = 'active' ORDER BY said.time DESC, said.n DESC LIMIT 1
        ) FROM memory AS reply WHERE reply.n {_AMONG} AND reply.role = 'assistant' AND reply.conversation NOT NULL
        AND EXISTS (SELECT 1 FROM withheld)
    )"""


def hidden_among(connection: Connection, numbers: Iterable[int]) -> set[int]:
    return set(column(connection, f"SELECT n FROM memory WHERE n {_AMONG} AND {HIDDEN}", as_json(numbers)))


def cites_hidden(connection: Connection, memory: MemoryRecord) -> bool:
    """Whether it was made from a hidden memory or listed a hidden task, which its earlier versions may still quote."""
    sources = column(connection, "SELECT source FROM provenance WHERE derived = ?", memory.n)
    if memory.kind == "handoff":
        sources += column(connection, "SELECT derived FROM provenance WHERE source = ?", memory.n)
    return bool(hidden_among(connection, sources))


def follow_batch(connection: Connection, batch: int) -> None:
    """Brings the rows up to date with a batch, and with those that were made inside it."""
    sql = "SELECT subject, after_digest IS NULL FROM journal WHERE batch >= ? AND +entity = 'memory'"
    if not (entries := connection.execute(sql, (batch,)).fetchall()):
        return
    changed = {n for n, _ in entries}
    if any(is_erased for _, is_erased in entries):
        changed.update(column(connection, "SELECT message FROM spent_message EXCEPT SELECT cause FROM withheld"))
    _refresh(connection, changed.union(column(connection, _AFFECTED, as_json(changed))))


def rebuild(connection: Connection) -> None:
    """Makes the rows afresh, for when sources have been stored without the journal."""
    causes = f"SELECT n FROM memory WHERE reason IS 'undone' OR {_IS_CAUSE} UNION SELECT cause FROM withheld"
    _refresh(connection, column(connection, causes))


def _refresh(connection: Connection, candidates: Iterable[int]) -> None:
    numbers = as_json(candidates)
    lifted = column(connection, f"DELETE FROM withheld WHERE cause {_AMONG} RETURNING memory", numbers)
    connection.execute(
        f"INSERT INTO withheld SELECT n, n FROM memory WHERE n {_AMONG} AND reason = 'undone'", (numbers,)
    )
    for cause in select(connection, MemoryRecord, f"n {_AMONG} AND {_IS_CAUSE}", numbers):
        found = as_json(each.n for each in _giving_away(connection, cause) if each.scope != PRIVATE)
        connection.execute("INSERT OR IGNORE INTO withheld SELECT value, ?2 FROM json_each(?1)", (found, cause.n))
        # The handoff is written again without them.
        connection.execute(
            f"UPDATE episode SET pending = 1 WHERE handoff {_AMONG} AND handoff != ?2 AND pending = 0", (found, cause.n)
        )
    # A remote embedder was not given these while they were hidden.
    unembedded = (
        f"FROM memory WHERE (n {_AMONG} OR n IN (SELECT value FROM json_each(?2))) AND NOT {HIDDEN} "
        "AND NOT EXISTS (SELECT 1 FROM job WHERE job.memory = memory.n) AND n NOT IN (SELECT memory FROM vector)"
    )
    EMBEDDING.add_from(connection, unembedded, numbers, as_json(lifted))


def _giving_away(connection: Connection, cause: MemoryRecord) -> list[MemoryRecord]:
    """Returns the cause, the memories whose place it took, the turns that say them, and what was made from those."""
    line = "SELECT ? UNION SELECT n FROM memory JOIN line ON successor = earlier"
    own = select(
        connection, MemoryRecord, f"n IN (WITH RECURSIVE line (earlier) AS ({line}) SELECT * FROM line)", cause.n
    )
    numbers = {each.n for each in own}
    terms = frozenset().union(*(_terms(each.text) for each in own))
    quoted = select(
        connection, MemoryRecord, f"n IN (SELECT message FROM lifted WHERE fact {_AMONG})", as_json(numbers)
    )
    turns = [each for each in (*own, *quoted) if each.kind == "message"]
    echoes = [reply for turn in turns for reply in _replies(connection, turn) if terms & _terms(reply.text)]
    found = {each.n: each for each in (*own, *quoted, *echoes)}
    echoed = {each.n for each in echoes}
    sql = f"SELECT derived, source FROM provenance WHERE source {_AMONG}"
    cited = connection.execute(sql, (as_json(found),)).fetchall()
    derived = memories_by_number(connection, {n for n, _ in cited} - found.keys())
    for n, source in cited:
        if not (made := derived.get(n)) or n in found:
            continue
        if made.kind == "handoff":
            gives_away = _repeats(made.text, found[source].text)
        elif is_own_output(made):  # a summary is trimmed, and a procedure outlasts its parts
            is_restating = made.kind not in ("procedure", "note") and _repeats(made.text, cause.text)
            gives_away = made.kind == "insight" or made.status != "active" or is_restating
        elif scalar(connection, "SELECT 1 FROM lifted WHERE fact = ?", n):  # a turn's other notes stand
            is_withdrawn = source in numbers and made.status != "active"
            gives_away = is_withdrawn or (source in echoed and bool(terms & _terms(made.text)))
        else:
            gives_away = source in numbers and is_merge(connection, n)
        if gives_away:
            found[n] = made
    # A task from an agent's list is made from the handoff that lists it.
    listing = f"n IN (SELECT source FROM provenance WHERE derived {_AMONG}) AND +kind = 'handoff'"
    for handoff in select(connection, MemoryRecord, listing, as_json(numbers)):
        sql = f"SELECT before ->> 'text' FROM journal WHERE entity = 'memory' AND subject {_AMONG}"
        wordings = [each.text for each in own] + column(connection, sql, as_json(numbers))
        if any(each and each in handoff.text for each in wordings):
            found[handoff.n] = handoff
    return list(found.values())


def is_merge(connection: Connection, memory: int) -> bool:
    sql = (
        "SELECT 1 FROM provenance CROSS JOIN memory ON n = provenance.source "
        "WHERE derived = ?1 AND reason = 'merged' AND successor = ?1"
    )
    return bool(scalar(connection, sql, memory))


def _replies(connection: Connection, turn: MemoryRecord) -> list[MemoryRecord]:
    """Returns the assistant's turns from this one to the next of somebody else's."""
    later = "SELECT n, lower(role) IS 'assistant', time FROM memory INDEXED BY {} WHERE conversation = ?1 "
    later += "AND source = ?2 AND kind = 'message' AND status {} 'active' AND (time, n) > (?3, ?4)"
    sql = f"{later.format('memory_by_turn', '=')} UNION ALL {later.format('memory_by_retired_turn', '!=')}"
    given = (turn.conversation, turn.source, turn.time, turn.n, _LONGEST_EXCHANGE)
    following = connection.execute(f"{sql} ORDER BY time, n LIMIT ?5", given).fetchall()
    replies = (n for n, *_ in takewhile(lambda row: row[1], following))
    return list(memories_by_number(connection, replies).values())


def _terms(text: str) -> frozenset[str]:
    return content_terms(text, _READ_CHARACTERS)


def _repeats(summary: str, text: str) -> bool:
    """Whether a sentence of the one has most of the words of a sentence of the other."""
    said = [_terms(sentence) for sentence in unbulleted_sentences(text[:_READ_CHARACTERS])]
    lines = map(_terms, unbulleted_sentences(summary))
    return any(2 * len(line & each) > min(len(line), len(each)) for line in lines for each in said)
