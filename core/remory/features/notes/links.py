"""Links between sections: the wikilinks that they hold, and a few each by shared tags and by shared rare words.

A section is marked when its links may be out of date, and linked afterwards, when its neighbours are there too. Each
one is compared with a bounded number of others.
"""

import math
import os
from collections import Counter
from pathlib import PurePath

from remory.features.notes.parser import Note, Reference, Section, name_key
from remory.store import keywords
from remory.store.database import Connection, column, scalar
from remory.store.journal import Batch
from remory.store.records import LinkRecord, MemoryRecord, as_json, memories_by_number, select
from remory.text.terms import analyse
from remory.text.words import STOP_TERMS

WIKILINK, SHARED_TAGS, SIMILAR = "wikilink", "shares_tags", "similar_to"

_LINKED, _WIKILINKS_ONLY, _ALL_LINKS = range(3)
_FILE_NAME, _OTHER_NAME, _FORMER_NAME = range(3)
_SECTIONS_AT_ONCE = 40
_AUTOMATIC_LINKS = 3
_NEIGHBOURS = 10
_MOST_TAGS = 10
_RARE_WORDS = 12
_RARE_IN_AT_MOST = 50
_COMPARED = 6
_COMPARED_CHARACTERS = 4000
_MIN_SIMILARITY = 0.3
_LEAST_SHARED_WORDS = 3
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


def link_next_sections(batch: Batch) -> int:
    """Links a few of the marked sections, and returns the number of new links."""
    connection, made = batch.connection, 0
    sql = "SELECT memory, file, unlinked FROM note_section WHERE unlinked ORDER BY memory LIMIT ?"
    marked = connection.execute(sql, (_SECTIONS_AT_ONCE,)).fetchall()
    memories = memories_by_number(connection, [n for n, _, _ in marked])
    for n, file, extent in marked:
        connection.execute("UPDATE note_section SET unlinked = ? WHERE memory = ?", (_LINKED, n))
        if (memory := memories[n]).status != "active":
            continue
        made += _set_links(batch, n, WIKILINK, _wikilink_targets(connection, memory, file))
        if extent == _ALL_LINKS:
            made += _set_links(batch, n, SHARED_TAGS, _sharing_tags(connection, memory, file))
            made += _set_links(batch, n, SIMILAR, _sharing_words(connection, memory, file))
    return made


def _set_links(batch: Batch, source: int, relation: str, weights: dict[int, float]) -> int:
    """Makes `weights` the links of one relation from `source`, and returns how many are new."""
    for link in select(batch.connection, LinkRecord, "source = ? AND relation = ?", source, relation):
        if weights.pop(link.target, None) is None:
            batch.delete(link)
    made = 0
    for target, weight in weights.items():
        opposite = "SELECT 1 FROM link WHERE source = ? AND target = ? AND relation = ?"
        if relation == WIKILINK or not scalar(batch.connection, opposite, target, source, relation):
            batch.insert(LinkRecord(0, source, target, relation, round(weight, 2)))
            made += 1
    return made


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


def _sharing_tags(connection: Connection, memory: MemoryRecord, file: int) -> dict[int, float]:
    """Returns link weights for sections of other files, stored near this one, that share its tags.

    Rare tags weigh more.
    """
    tags = column(connection, "SELECT tag FROM note_tag WHERE memory = ? LIMIT ?", memory.n, _MOST_TAGS)
    scores: dict[int, float] = {}
    for tag in tags:
        near = [
            n
            for side in ("file < ? ORDER BY file DESC, memory DESC", "file > ? ORDER BY file, memory")
            for n in column(
                connection,
                f"SELECT memory FROM (SELECT memory FROM note_tag WHERE tag = ? AND {side} LIMIT ?) {_ACTIVE_IN_SCOPE}",
                *(tag, file, _NEIGHBOURS, memory.scope),
            )
        ]
        for n in near:
            scores[n] = scores.get(n, 0) + 1 + 1 / len(near)
    best = sorted(scores, key=lambda n: (-scores[n], abs(n - memory.n)))[:_AUTOMATIC_LINKS]
    return {n: min(0.2 + 0.15 * scores[n], 0.8) for n in best}


def _sharing_words(connection: Connection, memory: MemoryRecord, file: int) -> dict[int, float]:
    """Returns link weights for similar sections. Only the few that share this one's rarest words are compared."""
    own = _terms(memory)
    counts = keywords.frequencies(connection, own)
    rare = sorted((count, term) for term, count in counts.items() if 2 <= count <= _RARE_IN_AT_MOST)[:_RARE_WORDS]
    votes = Counter(n for _, term in rare for n in set(column(connection, keywords.POSTINGS, term)))
    likely = column(
        connection,
        f"SELECT memory FROM json_each(?) CROSS JOIN note_section ON memory = value {_ACTIVE_IN_SCOPE} AND file != ? "
        "ORDER BY key LIMIT ?",
        *(as_json(n for n, shared in votes.most_common() if shared > 1), memory.scope, file, _COMPARED),
    )
    others = {n: _terms(other) for n, other in memories_by_number(connection, likely).items()}
    counts |= keywords.frequencies(connection, set().union(*others.values()) - own)
    # Counted as in a vault of some size, or in a small one the words that two notes share would seem common.
    size = max(scalar(connection, "SELECT max(n) FROM memory"), 1000)
    weights = {term: math.log(1 + size / count) ** 2 for term, count in counts.items()}

    def weight(terms: set[str]) -> float:
        return sum(weights.get(term, 0) for term in terms)

    similarity = {
        n: weight(own & terms) / math.sqrt(weight(own) * weight(terms) or 1)
        for n, terms in others.items()
        if len(own & terms) >= _LEAST_SHARED_WORDS
    }
    best = sorted(similarity, key=lambda n: -similarity[n])[:_AUTOMATIC_LINKS]
    return {n: similarity[n] for n in best if similarity[n] >= _MIN_SIMILARITY}


def _terms(memory: MemoryRecord) -> set[str]:
    return set(analyse(memory.text[:_COMPARED_CHARACTERS]).terms.split()) - STOP_TERMS
