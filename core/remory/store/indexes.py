"""Keeps what is derived from a memory in step with it, in the same transaction: terms, traits, vectors and jobs."""

from collections.abc import Mapping, Sequence
from contextlib import closing

from remory.store import descriptions, keywords, vectors
from remory.store.database import Connection, Database, get_meta, set_meta
from remory.store.descriptions import NO_DESCRIPTION, Description
from remory.store.queue import EMBEDDING, EMBEDDING_FIRST, EMBEDDING_LAST
from remory.store.records import MemoryRecord
from remory.text import terms

_BUILT_WITH = "index_fingerprint"
_REBUILT_UP_TO = "index_rebuilt_up_to"
_NEXT = "next_"
"""Starts the names of the index that is being built beside the one in use. Changes reach both."""
_REBUILD_STEP = 500
_REBUILD_CHARACTERS = 200_000


def add(connection: Connection, memories: Sequence[MemoryRecord]) -> None:
    _index(connection, memories, {})
    for queue, are_replies in ((EMBEDDING_FIRST, False), (EMBEDDING_LAST, True)):
        queue.add(connection, [memory.n for memory in memories if vectors.is_outlined(memory) == are_replies])


def change(connection: Connection, before: MemoryRecord, after: MemoryRecord) -> None:
    if _indexed_fields(before) != _indexed_fields(after):
        description = descriptions.load_one(connection, before.n)
        _unindex(connection, before, description)
        if before.text != after.text:
            descriptions.save(connection, after.n, description := NO_DESCRIPTION)
        _index(connection, [after], {after.n: description})
    if vectors.passages(before) != vectors.passages(after):
        vectors.drop(connection, before.n)
        EMBEDDING.add(connection, [after.n])


def describe(connection: Connection, memory: MemoryRecord, description: Description) -> None:
    """Stores a description and indexes it. The old vector serves until the one with the new views is ready."""
    earlier = descriptions.load_one(connection, memory.n)
    descriptions.save(connection, memory.n, description)
    if (earlier.views, earlier.topic) != (description.views, description.topic):
        _unindex(connection, memory, earlier)
        _index(connection, [memory], {memory.n: description})
    if earlier.views != description.views:
        EMBEDDING.add(connection, [memory.n])


def remove(connection: Connection, memory: MemoryRecord) -> None:
    """Takes it out of the keyword index, for which its description must still be stored."""
    _unindex(connection, memory, descriptions.load_one(connection, memory.n))


def _indexed_fields(memory: MemoryRecord) -> tuple[object, ...]:
    return memory.text, memory.title, memory.topic, memory.cue, memory.path, memory.tags, memory.keywords


def analysis_of(memory: MemoryRecord, description: Description | None) -> terms.Analysis:
    """What the keyword index holds of a memory."""
    analysis = keywords.analyse_memory(memory)
    return (
        keywords.with_description(analysis, memory, description) if description and description.findings else analysis
    )


def traits_of(memory: MemoryRecord, analysis: terms.Analysis) -> tuple[int, int, int]:
    return analysis.length, int(analysis.mentions_time), _ends_in_question(memory.text)


def _index(connection: Connection, memories: Sequence[MemoryRecord], described: Mapping[int, Description]) -> None:
    _add_to(connection, "", memories, described)
    if up_to := rebuilt_up_to(connection):
        _add_to(connection, _NEXT, [memory for memory in memories if memory.n <= up_to], described)


def _add_to(
    connection: Connection, prefix: str, memories: Sequence[MemoryRecord], described: Mapping[int, Description]
) -> None:
    rows: list[tuple[int, str]] = []
    traits: list[tuple[int, ...]] = []

    def analysed(memory: MemoryRecord) -> terms.Analysis:
        analysis = analysis_of(memory, described.get(memory.n))
        rows.append((memory.n, analysis.terms))
        traits.append((memory.n, *traits_of(memory, analysis)))
        return analysis

    words = terms.count_words(map(analysed, memories))  # holds the tokens of one memory at a time
    keywords.add(connection, rows, words, prefix)
    connection.executemany(f"INSERT OR REPLACE INTO {prefix}trait VALUES (?, ?, ?, ?)", traits)


def _unindex(connection: Connection, memory: MemoryRecord, description: Description) -> None:
    analysis = analysis_of(memory, description)
    for prefix in ("", _NEXT) if memory.n <= (rebuilt_up_to(connection) or 0) else ("",):
        keywords.remove(connection, memory.n, analysis, prefix)
        connection.execute(f"DELETE FROM {prefix}trait WHERE memory = ?", (memory.n,))


def _ends_in_question(text: str) -> int:
    mark = max(text.rfind("?"), text.rfind("？"))
    return int(mark >= 0 and mark > max(text.rfind("."), text.rfind("!"), text.rfind("。")))


def is_current(connection: Connection) -> bool:
    """Whether today's rules built the index. If not, it is built again when the vault opens."""
    return bool(get_meta(connection, _BUILT_WITH) == terms.FINGERPRINT)


def rebuild_if_outdated(database: Database) -> None:
    """Rebuilds an index that other rules built: removing a memory needs the very terms it went in with."""
    with database.write() as connection:
        if not is_current(connection):
            begin_rebuilding(connection)
            while rebuild_some(connection):
                pass


def rebuilt_up_to(connection: Connection) -> int | None:
    """The number of the last memory in the index that is being built, or None if none is."""
    up_to: int | None = get_meta(connection, _REBUILT_UP_TO)
    return up_to


def begin_rebuilding(connection: Connection) -> None:
    keywords.create(connection, _NEXT)
    connection.execute(f"DROP TABLE IF EXISTS {_NEXT}trait")
    connection.execute(f"CREATE TABLE {_NEXT}trait (memory INTEGER PRIMARY KEY, length, mentions_time, asks)")
    set_meta(connection, _REBUILT_UP_TO, 0)


def rebuild_some(connection: Connection) -> list[int]:
    """Adds some memories to the new index and returns them. When none is left, it replaces the old index."""
    memories: list[MemoryRecord] = []
    characters = 0
    sql = f"SELECT {', '.join(MemoryRecord._fields)} FROM memory WHERE n > ? ORDER BY n LIMIT {_REBUILD_STEP}"
    with closing(connection.execute(sql, (rebuilt_up_to(connection),))) as rows:
        for memory in map(MemoryRecord._make, rows):
            memories.append(memory)
            if (characters := characters + len(memory.text)) > _REBUILD_CHARACTERS:
                break
    if numbers := [memory.n for memory in memories]:
        _add_to(connection, _NEXT, memories, descriptions.load(connection, numbers))
    else:
        keywords.activate(connection, _NEXT)
        connection.execute("DROP TABLE IF EXISTS trait")
        connection.execute(f"ALTER TABLE {_NEXT}trait RENAME TO trait")
        set_meta(connection, _BUILT_WITH, terms.FINGERPRINT)
    set_meta(connection, _REBUILT_UP_TO, numbers[-1] if numbers else None)
    return numbers
