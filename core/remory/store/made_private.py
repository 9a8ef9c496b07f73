"""Taking words that have been made private out of all that was stored while they were not.

A journal entry is sealed, so a memory's history is destroyed and written again without the words, as an import would
write it. What Remory made from them is erased.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from typing import Any
from weakref import WeakKeyDictionary

from remory.masking.findings import marker
from remory.operations.fields import PRIVATE
from remory.store import effects
from remory.store.database import Connection, column
from remory.store.editing import blank
from remory.store.erase import erase_memories
from remory.store.journal import MAKER, WITH_MAKERS, Batch
from remory.store.origins import EXTRACTION, is_own_output
from remory.store.reads import LoggedQueries
from remory.store.records import (
    MemoryRecord,
    as_json,
    from_state,
    memories_by_number,
    pack,
    state_of,
    unpack,
    with_text,
)
from remory.store.table import ERASED, Table
from remory.text.sentences import sentence_spans, sentences_of
from remory.text.words import content_terms

MADE_PRIVATE = marker("private")
"""Stands for the words in earlier versions."""

_ACTOR = "privacy"
_LABELS = ("title", "topic", "cue", "anchor", "path")
_LISTS = ("tags", "keywords")
_PREDECESSORS = f"SELECT n FROM memory WHERE successor IN {ERASED}"

_noted: WeakKeyDictionary[Batch, dict[int, Sequence[str]]] = WeakKeyDictionary()


def note_hidden(batch: Batch, memory: int, hidden: Sequence[str]) -> None:
    """Notes that a write to this memory left these texts out, for `follow` to look for in its past."""
    if hidden:
        _noted.setdefault(batch, {})[memory] = hidden


def follow(written: Batch, tables: Sequence[Table]) -> bool:
    """Takes out what a finished batch made private, in a batch that cannot be undone. Returns whether there was any."""
    rewriting = None
    for n, hidden in _noted.pop(written, {}).items():
        connection = written.connection
        line = _reached(connection, [n], _PREDECESSORS)
        histories = {each.n: _versions(connection, each) for each in memories_by_number(connection, line).values()}
        if n not in histories or (len(line) == len(histories[n]) == 1 and histories[n][0].status == "active"):
            continue
        words = _HiddenWords(hidden, histories[n][-1], [each for versions in histories.values() for each in versions])
        if words.texts:
            rewriting = rewriting or _Rewriting(connection, _ACTOR, "erase", written.now)
            rewriting.take_out(words, n, histories, tables, written.actor)
    if rewriting:
        effects.at_end_of_batch(rewriting)
        written.tables |= rewriting.tables
    return bool(rewriting)


def rewritten_histories(connection: Connection) -> dict[str, list[MemoryRecord]]:
    """Returns, by id, the versions of each memory that words were taken out of."""
    sql = "SELECT subject FROM journal WHERE +entity = 'memory' AND batch IN (SELECT n FROM batch WHERE actor = ?)"
    memories = memories_by_number(connection, column(connection, sql, _ACTOR)).values()
    return {memory.id: _versions(connection, memory) for memory in memories}


def hide_again(batch: Batch, memory: MemoryRecord, rewritten: Sequence[MemoryRecord]) -> bool:
    """Has `follow` take out of a backup's memory what its `rewritten` history lacks. Returns whether there is any."""
    pairs = zip(_versions(batch.connection, memory), rewritten, strict=False)
    shared = list(takewhile(lambda pair: pair[0].updated == pair[1].updated, pairs))
    hidden = [each for old, new in shared for each in _taken_out(old, new)]
    for old, new in shared[-1:]:
        if old == memory and _written(old) != _written(new):
            labels = {name: getattr(new, name) for name in (*_LABELS, *_LISTS)}
            batch.edit(memory, with_text(memory, new.text)._replace(**labels))
    note_hidden(batch, memory.n, hidden)
    return bool(hidden)


def _taken_out(old: MemoryRecord, new: MemoryRecord) -> list[str]:
    left = _written(new)
    return [each for line in _written(old).splitlines() for each in sentences_of(line) if each not in left]


class _HiddenWords:
    """The hidden sentences that some earlier version says, exactly or nearly, and that the memory says no more."""

    def __init__(self, hidden: Sequence[str], current: MemoryRecord, versions: Sequence[MemoryRecord]) -> None:
        public = _written(current) if current.status == "active" else ""
        public_terms = _terms(public)
        earlier = {_written(each) for each in versions} - {public}
        earlier_terms = [_terms(each) for each in earlier]
        self.texts: list[str] = []
        self.terms: set[str] = set()
        for sentence in dict.fromkeys(each for text in hidden for each in (text, *sentences_of(text))):
            if not (terms := _terms(sentence)):
                continue
            if terms := terms - public_terms:
                is_said = any(2 * len(terms & each) >= len(terms) for each in earlier_terms)
            else:
                is_said = sentence not in public and any(sentence in each for each in earlier)
            if is_said:
                self.texts.append(sentence)
                self.terms |= terms

    def are_in(self, text: str) -> bool:
        return not self.terms.isdisjoint(_terms(text)) or any(each in text for each in self.texts)

    def removed_from(self, memory: MemoryRecord) -> MemoryRecord:
        text = memory.text
        for each in self.texts:
            text = text.replace(each, MADE_PRIVATE)
        for start, end in reversed(list(sentence_spans(text))):
            if self.are_in(text[start:end]):
                text = text[:start] + MADE_PRIVATE + text[end:]
        fields: dict[str, Any] = {name: None for name in _LABELS if self.are_in(getattr(memory, name) or "")}
        for name in _LISTS:
            if self.are_in(getattr(memory, name) or ""):
                fields[name] = pack(word for word in unpack(getattr(memory, name)) if not self.are_in(word))
        return (memory if text == memory.text else with_text(memory, text))._replace(**fields)


class _Rewriting(Batch):
    def take_out(
        self,
        words: _HiddenWords,
        root: int,
        histories: dict[int, list[MemoryRecord]],
        tables: Sequence[Table],
        actor: str,
    ) -> None:
        connection, queries = self.connection, LoggedQueries()
        made_from = " UNION ".join(table.made_from_erased for table in tables if table.made_from_erased)
        derived = memories_by_number(connection, _reached(connection, histories, made_from) - histories.keys())
        to_erase, rewritten, earlier = {}, [], []
        for n, versions in (histories | {n: _versions(connection, each) for n, each in derived.items()}).items():
            current, cleaned = versions[-1], [words.removed_from(each) for each in versions]
            if n == root and current.status == "active":
                cleaned[-1] = current
            holding = [old for old, new in zip(versions, cleaned, strict=True) if old != new]
            if holding and n in derived and (is_own_output(current) or current.origin == EXTRACTION):
                to_erase[n] = current
            # The root's too, or undoing a merge would archive it and bring back no part.
            elif holding or n == root:
                self._write_again(current, cleaned)
                rewritten.append(n)
                earlier += holding
                quotes = connection.execute("SELECT fact, quote FROM lifted WHERE message = ?", (n,)).fetchall()
                unsaid = {fact for fact, quote in quotes if not any(quote in each.text for each in cleaned)}
                to_erase |= memories_by_number(connection, unsaid)
        for sql in (sql for table in tables if table.quotes_memories for sql in table.before_erasing):
            connection.execute(sql, (as_json(rewritten),))
        # The message behind a note still has the words, so agents lose it, as when a note is erased.
        sources = column(connection, f"SELECT message FROM lifted WHERE fact IN {ERASED}", as_json(histories))
        saying = as_json(n for n, each in memories_by_number(connection, sources).items() if words.are_in(each.text))
        connection.execute("INSERT OR IGNORE INTO spent_message SELECT value FROM json_each(?)", (saying,))
        spent = as_json(column(connection, "SELECT message FROM spent_message"))
        erased = memories_by_number(connection, _reached(connection, to_erase, made_from) - {root})
        erase_memories(self, tables, list(erased.values()), queries)
        # Notes may be taken again from what is still public.
        connection.execute(f"DELETE FROM spent_message WHERE message NOT IN {ERASED}", (spent,))
        queries.erase_mentions(connection, earlier)
        queries.erase_vanished_words(connection, earlier)
        # An agent may hide another's words, but only the owner may destroy them.
        if actor.startswith("agent:"):
            for text in dict.fromkeys(each.text for each in earlier if each.origin != actor):
                self.insert(blank(self.actor, self.now, PRIVATE, text))

    def _write_again(self, stored: MemoryRecord, versions: Sequence[MemoryRecord]) -> None:
        """Replaces a memory's history with these versions, which keep their times and authors."""
        connection, kept = self.connection, "entity = 'memory' AND subject = ? AND salt NOT NULL"
        sql = f"SELECT {MAKER} FROM {WITH_MAKERS} WHERE {kept} ORDER BY journal.n"
        makers = connection.execute(sql, (stored.n,)).fetchall()
        connection.execute(
            f"DELETE FROM imported_change WHERE entry IN (SELECT n FROM journal WHERE {kept})", (stored.n,)
        )
        self.destroy_history(MemoryRecord, [stored.n])
        self._replace_row(stored, versions[-1])
        self._append("memory", [(stored.n, *pair) for pair in pairwise((None, *map(state_of, versions)))])
        entries = column(connection, f"SELECT n FROM journal WHERE {kept} ORDER BY n", stored.n)
        rows = [(entry, *maker) for entry, maker in zip(entries, makers, strict=False)]
        connection.executemany("INSERT INTO imported_change VALUES (?, ?, ?, ?)", rows)


def _versions(connection: Connection, memory: MemoryRecord) -> list[MemoryRecord]:
    sql = "SELECT before FROM journal WHERE entity = 'memory' AND subject = ? AND before NOT NULL ORDER BY n"
    return [*(from_state(MemoryRecord, state) for state in column(connection, sql, memory.n)), memory]


def _reached(connection: Connection, start: Iterable[int], step: str) -> set[int]:
    reached = frontier = set(start)
    while frontier := set(column(connection, step, as_json(frontier))) - reached:
        reached = reached | frontier
    return reached


def _written(memory: MemoryRecord) -> str:
    return "\n".join(filter(None, (getattr(memory, name) for name in ("text", *_LABELS, *_LISTS))))


def _terms(text: str) -> frozenset[str]:
    text = text.replace(MADE_PRIVATE, " ")
    return content_terms(text, len(text))
