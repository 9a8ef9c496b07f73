"""The keyword index: FTS5 holds the postings of terms that Remory makes itself, and no text."""

import hashlib
import json
import string
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from remory.store.database import Connection, scalar
from remory.store.descriptions import Description
from remory.store.records import MemoryRecord, as_json, unpack
from remory.text.terms import Analysis, analyse, count_words, phrase_of

POSTINGS = "SELECT doc FROM keyword_instance WHERE term = ?"

# No ordinary term starts with one of these.
_LABEL, _PHRASE = "#", "="
_PHRASE_WORDS = 12
_DERIVED_TOPIC = "derived topic"


def create(connection: Connection, prefix: str) -> None:
    """Creates an empty index under prefixed names, for `activate` to put in the place of the one in use."""
    for table in ("keyword", "vocabulary"):
        connection.execute(f"DROP TABLE IF EXISTS {prefix}{table}")
    kept = "".join(mark for mark in string.punctuation if mark not in "'\"")
    tokenizer = f"ascii tokenchars '{kept}'''"
    connection.execute(
        f"CREATE VIRTUAL TABLE {prefix}keyword USING fts5(terms, content='', columnsize=0, tokenize=\"{tokenizer}\")"
    )
    # Otherwise a deleted memory's terms would stay in the index until its next merge.
    connection.execute(f"INSERT INTO {prefix}keyword ({prefix}keyword, rank) VALUES ('secure-delete', 1)")
    connection.execute(
        f"CREATE TABLE {prefix}vocabulary (word TEXT PRIMARY KEY, memories INTEGER NOT NULL) WITHOUT ROWID"
    )


def activate(connection: Connection, prefix: str) -> None:
    connection.execute("DROP TABLE IF EXISTS keyword_instance")
    for table in ("keyword", "vocabulary"):
        connection.execute(f"DROP TABLE IF EXISTS {table}")
        connection.execute(f"ALTER TABLE {prefix}{table} RENAME TO {table}")
    connection.execute("CREATE VIRTUAL TABLE keyword_instance USING fts5vocab(keyword, instance)")


def label_term(field: str, value: str) -> str:
    """The term that filters by a tag or topic, whatever its case."""
    return _LABEL + hashlib.sha256(f"{field} {value.casefold()}".encode()).hexdigest()[:20]


def analyse_memory(memory: MemoryRecord) -> Analysis:
    """Returns the terms of a memory's text and labels, and markers for its tags, topic, path and keywords."""
    described = (memory.title, memory.topic, memory.cue, memory.path, memory.tags, memory.keywords)
    if not any(described):
        return analyse(memory.text)
    tags, keywords = unpack(memory.tags), unpack(memory.keywords)
    analysis = analyse("\n".join(filter(None, (memory.text, *described[:4], *tags, *keywords))))
    markers = [label_term("tag", tag) for tag in tags] + ([label_term("topic", memory.topic)] if memory.topic else [])
    phrases = (phrase_of(phrase)[:_PHRASE_WORDS] for phrase in (memory.path, *keywords) if phrase)
    markers += [_PHRASE + "".join(f"{term}|" for term in phrase) for phrase in phrases if phrase]
    return analysis._replace(terms=" ".join((analysis.terms, *markers)))


def with_description(analysis: Analysis, memory: MemoryRecord, description: Description) -> Analysis:
    """Adds the terms that only its views have, once each. The memory counts as no longer for them."""
    views = analyse("\n".join(description.views))
    terms = sorted(set(views.terms.split()) - set(analysis.terms.split()))
    if description.topic and not memory.topic:
        terms.append(derived_topic_term(description.topic))
    return analysis._replace(terms=" ".join((analysis.terms, *terms)), tokens=analysis.tokens | views.tokens)


def derived_topic_term(topic: str) -> str:
    """Returns the term for a guessed topic. It differs from a given one's, so no edit by topic acts on a guess."""
    return label_term(_DERIVED_TOPIC, topic)


def add(connection: Connection, terms: Iterable[tuple[int, str]], words: dict[str, int], prefix: str = "") -> None:
    """Indexes the terms of some memories, by their numbers. `words` is what `count_words` gives for them."""
    connection.executemany(f"INSERT INTO {prefix}keyword (rowid, terms) VALUES (?, ?)", terms)
    connection.execute(
        f"INSERT INTO {prefix}vocabulary SELECT key, value FROM json_each(?) WHERE true "
        "ON CONFLICT DO UPDATE SET memories = memories + excluded.memories",
        (json.dumps(words, ensure_ascii=False),),
    )


def remove(connection: Connection, n: int, analysis: Analysis, prefix: str = "") -> None:
    sql = f"INSERT INTO {prefix}keyword ({prefix}keyword, rowid, terms) VALUES ('delete', ?, ?)"
    connection.execute(sql, (n, analysis.terms))
    words = list(count_words([analysis]).items())
    connection.executemany(f"UPDATE {prefix}vocabulary SET memories = memories - ?2 WHERE word = ?1", words)
    connection.executemany(
        f"DELETE FROM {prefix}vocabulary WHERE word = ? AND memories <= 0", [(word,) for word, _ in words]
    )


def postings(connection: Connection, term: str) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """The memories that hold a term, ascending, and how often each does."""
    # One string crosses into Python far faster than a row for each.
    listed = scalar(connection, f"SELECT group_concat(doc) FROM ({POSTINGS})", term)
    instances = np.fromstring(listed or "", dtype=np.intp, sep=",")
    is_edge = np.ones(len(instances) + 1, bool)
    is_edge[1:-1] = instances[1:] != instances[:-1]
    edges = np.flatnonzero(is_edge)
    return instances[edges[:-1]], (edges[1:] - edges[:-1]).astype(np.float32)


def holders(connection: Connection, terms: Iterable[str]) -> dict[str, NDArray[np.intp]]:
    """The memories that hold each of many terms, ascending."""
    sql = """SELECT value, (SELECT group_concat(rowid) FROM keyword(format('"%w"', value))) FROM json_each(?)"""
    rows = connection.execute(sql, (as_json(terms),)).fetchall()
    return {term: np.fromstring(listed or "", np.intp, sep=",") for term, listed in rows}


def frequencies(connection: Connection, words: Iterable[str]) -> dict[str, int]:
    """About how many memories hold each term or spelling, without reading its postings."""
    sql = "SELECT word, memories FROM json_each(?) CROSS JOIN vocabulary ON word = value"
    return dict(connection.execute(sql, (as_json(words),)).fetchall())


def words_starting(connection: Connection, prefix: str, shortest: int, longest: int) -> dict[str, int]:
    sql = "SELECT word, memories FROM vocabulary WHERE word >= ? AND word < ? AND length(word) BETWEEN ? AND ?"
    return dict(connection.execute(sql, (prefix, prefix + "\U0010ffff", shortest, longest)).fetchall())


def phrases_starting(connection: Connection, terms: Iterable[str]) -> list[tuple[list[str], int]]:
    """Each keyword or path that starts with one of these terms, as its own terms and its memory."""
    # "}" is the character after "|".
    sql = "SELECT term, doc FROM json_each(?) CROSS JOIN keyword_instance "
    sql += "ON term >= value || '|' AND term < value || '}'"
    found = connection.execute(sql, (as_json(_PHRASE + term for term in terms),)).fetchall()
    return [(marker[1:-1].split("|"), n) for marker, n in found]
