"""Links between sections: the wikilinks that they hold, and a few each by shared tags and by shared rare words.

A section is marked when its links may be out of date, and linked afterwards, when its neighbours are there too. Each
one is compared with a bounded number of others.
"""

import functools
import os
from collections import Counter
from collections.abc import Callable
from pathlib import PurePath

from remory.features.notes.parser import Note, Reference, Section, name_key
from remory.features.notes.similar import SimilarSections
from remory.store.database import Connection, column, scalar
from remory.store.journal import Batch
from remory.store.records import LinkRecord, MemoryRecord, as_json, memories_by_number, select

WIKILINK, SHARED_TAGS, SIMILAR = "wikilink", "shares_tags", "similar_to"

_LINKED, _WIKILINKS_ONLY, _ALL_LINKS = range(3)
_FILE_NAME, _OTHER_NAME, _FORMER_NAME = range(3)
_SECTIONS_AT_ONCE = 300
_AUTOMATIC_LINKS = 3
_NEIGHBOURS = 10
_MOST_TAGS = 10
_AMONG = "IN (SELECT value FROM json_each(?))"
_ACTIVE_IN_SCOPE = "CROSS JOIN memory ON memory.n = memory WHERE status = 'active' AND scope = ?"


def index_section(connection: Connection, file: int, memory: int, section: Section) -> None:
    """Stores a section's wikilinks and tags, and marks it for linking."""
    for table in ("note_reference", "note_tag"):
        connection.execute(f"DELETE FROM {table} WHERE memory = ?", (memory,))
    references = [(memory, *reference) for reference in section.references]
    connection.executemany("INSERT INTO note_reference VALUES (?, ?, ?, ?)", references)
    tags = [(tag.casefold(), file, memory) for tag in section.tags]
    connection.executemany("INSERT INTO note_tag VALUES (?, ?, ?)", tags)
    connection.execute("UPDATE note_section SET unlinked = ? WHERE memory = ?", (_ALL_LINKS, memory))


def index_file_names(connection: Connection, file: int, note: Note, *, has_changed: bool) -> None:
    """Stores the names that wikilinks find a file by. Its former names still work, until another file takes one."""
    before = dict(connection.execute("SELECT name, rank FROM note_name WHERE file = ?", (file,)).fetchall())
    names = {name: _FORMER_NAME for name, rank in before.items() if rank != _OTHER_NAME}
    names |= {name_key(name): _OTHER_NAME for name in (note.title, *note.aliases)} | {name_key(note.stem): _FILE_NAME}
    if names != before:
        relink_referrers(connection, file)
        connection.execute("DELETE FROM note_name WHERE file = ?", (file,))
        connection.executemany("INSERT INTO note_name VALUES (?, ?, ?)", [(name, file, names[name]) for name in names])
    if has_changed or names != before:
        relink_referrers(connection, file)


def relink_referrers(connection: Connection, file: int) -> None:
    """Marks the sections whose wikilinks may lead to `file`."""
    connection.execute(
        "UPDATE note_section SET unlinked = ?2 WHERE NOT unlinked AND memory IN ("
        "SELECT memory FROM note_name CROSS JOIN note_reference USING (name) WHERE file = ?1 UNION ALL "
        "SELECT memory FROM note_section CROSS JOIN note_reference USING (memory) WHERE file = ?1 AND name = '')",
        (file, _WIKILINKS_ONLY),
    )


def any_unlinked(connection: Connection) -> bool:
    return bool(scalar(connection, "SELECT 1 FROM note_section WHERE unlinked LIMIT 1"))


def link_next_sections(batch: Batch, similar: SimilarSections) -> int:
    """Links some of the marked sections, and returns the number of new links."""
    connection = batch.connection
    sql = "SELECT memory, file, unlinked FROM note_section WHERE unlinked ORDER BY memory LIMIT ?"
    marked = connection.execute(sql, (_SECTIONS_AT_ONCE,)).fetchall()
    memories = memories_by_number(connection, [n for n, _, _ in marked])
    connection.execute(f"UPDATE note_section SET unlinked = {_LINKED} WHERE memory {_AMONG}", (as_json(memories),))
    active = [(memories[n], file, extent) for n, file, extent in marked if memories[n].status == "active"]
    alike = similar.find(connection, [(memory, file) for memory, file, extent in active if extent == _ALL_LINKS])
    near = functools.cache(functools.partial(_near_with_tag, connection))
    wanted: dict[tuple[int, str], dict[int, float]] = {}
    for memory, file, extent in active:
        wanted[memory.n, WIKILINK] = _wikilink_targets(connection, memory, file)
        if extent == _ALL_LINKS:
            wanted[memory.n, SHARED_TAGS] = _sharing_tags(connection, memory, file, near)
            wanted[memory.n, SIMILAR] = dict(Counter(alike[memory.n]).most_common(_AUTOMATIC_LINKS))
    return _set_links(batch, wanted)


def _set_links(batch: Batch, wanted: dict[tuple[int, str], dict[int, float]]) -> int:
    """Makes these weights the links of each source and relation, and returns how many are new."""
    sources = as_json({source for source, _ in wanted})
    standing: set[tuple[int, int, str]] = set()
    for link in select(batch.connection, LinkRecord, f"source {_AMONG} OR target {_AMONG}", sources, sources):
        if (weights := wanted.get((link.source, link.relation))) is None or link.target in weights:
            standing.add((link.source, link.target, link.relation))
        else:
            batch.delete(link)
    first, new = batch.next_number(LinkRecord), list[LinkRecord]()
    for (source, relation), weights in wanted.items():
        for target, weight in weights.items():
            has_opposite = relation != WIKILINK and (target, source, relation) in standing
            if not has_opposite and (source, target, relation) not in standing:
                standing.add((source, target, relation))
                new.append(LinkRecord(first + len(new), source, target, relation, round(weight, 2)))
    batch.insert_numbered(new)
    return len(new)


def _wikilink_targets(connection: Connection, memory: MemoryRecord, file: int) -> dict[int, float]:
    rows = connection.execute("SELECT name, folder, heading FROM note_reference WHERE memory = ?", (memory.n,))
    targets = [resolve(connection, Reference(*row), memory.scope, file) for row in rows.fetchall()]
    return {target: 1.0 for target in targets if target and target != memory.n}


def resolve(connection: Connection, reference: Reference, scope: str, own_file: int) -> int | None:
    """Returns the section that a wikilink leads to."""
    sql = "SELECT memory, title FROM note_section CROSS JOIN memory ON memory.n = memory "
    sql += "WHERE file = ? AND status = 'active' ORDER BY position LIMIT ?"
    for file in _files_named(connection, reference, scope, own_file) if reference.name else [own_file]:
        if sections := connection.execute(sql, (file, -1 if reference.heading else 1)).fetchall():
            return int(next((n for n, title in sections if name_key(title or "") == reference.heading), sections[0][0]))
    return None


def _files_named(connection: Connection, reference: Reference, scope: str, own_file: int) -> list[int]:
    """Returns the files that a wikilink may mean, best first: by its folder, by file name, then by nearness."""
    here = scalar(connection, "SELECT location FROM note_file WHERE n = ?", own_file) or ""
    found = connection.execute(
        "SELECT n, rank, location FROM note_name CROSS JOIN note_file ON n = file "
        "WHERE name = ? AND scope IN (?, 'global') AND signature IS NOT NULL LIMIT 1000",
        (reference.name, scope),
    ).fetchall()

    def distance(row: tuple[int, int, str]) -> tuple[bool, int, int, int]:
        _, rank, location = row
        in_named_folder = name_key(PurePath(location).parent.as_posix()).endswith(reference.folder)
        shared_folders = os.path.commonprefix([here, location]).replace("\\", "/").count("/")  # noqa: RUF071
        return not in_named_folder, rank, -shared_folders, len(location)

    return [n for n, _, _ in sorted(found, key=distance)]


def _sharing_tags(
    connection: Connection, memory: MemoryRecord, file: int, near_with_tag: Callable[[str, int, str], list[int]]
) -> dict[int, float]:
    """Returns link weights for sections of other files, stored near this one, that share its tags.

    Rare tags weigh more.
    """
    tags = column(connection, "SELECT tag FROM note_tag WHERE memory = ? LIMIT ?", memory.n, _MOST_TAGS)
    scores: dict[int, float] = {}
    for tag in tags:
        near = near_with_tag(tag, file, memory.scope)
        for n in near:
            scores[n] = scores.get(n, 0) + 1 + 1 / len(near)
    best = sorted(scores, key=lambda n: (-scores[n], abs(n - memory.n)))[:_AUTOMATIC_LINKS]
    return {n: min(0.2 + 0.15 * scores[n], 0.8) for n in best}


def _near_with_tag(connection: Connection, tag: str, file: int, scope: str) -> list[int]:
    sql = " UNION ALL ".join(
        f"SELECT * FROM (SELECT memory FROM note_tag WHERE tag = ?1 AND {side} LIMIT {_NEIGHBOURS})"
        for side in ("file < ?2 ORDER BY file DESC, memory DESC", "file > ?2 ORDER BY file, memory")
    )
    return column(connection, f"SELECT memory FROM ({sql}) {_ACTIVE_IN_SCOPE}", tag, file, scope)
