"""The handlers of write_diary, read_diary and erase_diary, and searching a diary."""

import math
import time
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from remory.base.clock import to_datetime
from remory.errors import Forbidden, InvalidInput, ModelError, NotFound
from remory.models.base import Embedder
from remory.operations.working import Destroyed, DiaryEntry, DiaryPage, DiaryWritten, EraseDiary, ReadDiary, WriteDiary
from remory.phrase import Phrase
from remory.store import vectors
from remory.store.erase import drop_remnants, erase_record_by_id, erase_records
from remory.store.kept_secrets import masked_arguments
from remory.store.records import DiaryRecord, as_json, new_id, select
from remory.text.chunks import Vector
from remory.text.terms import analyse
from remory.text.words import content_terms
from remory.vault.call import Call, id_prefix
from remory.vault.feature import handles
from remory.vault.vault import Vault
from remory.vault.workers import Service

_MIN_SIMILARITY = 0.25  # of the way from unrelated texts to equal ones
_EMBEDDED_CHARACTERS = 2000
_BATCH_SIZE = 8
_EMBEDDING_SECONDS = 2

_HINT = "read_diary lists the entries."


@handles(WriteDiary)
def write_diary(call: Call, request: WriteDiary) -> DiaryWritten:
    if not (agent := _diary_owner(call, request.agent)):
        raise InvalidInput("A diary belongs to an agent.", "Name it as `agent`.")
    request, masked = masked_arguments(request)
    with call.change() as batch:
        entry = batch.insert(DiaryRecord(0, new_id(), agent, batch.actor, batch.now, request.topic, request.text))
    return DiaryWritten(batch=batch.id, id=entry.id, agent=agent, masked=masked)


@handles(ReadDiary)
def read_diary(call: Call, request: ReadDiary) -> DiaryPage:
    given = {"agent = ?": _diary_owner(call, request.agent), "topic = ? COLLATE NOCASE": request.topic}
    wanted = {sql: value for sql, value in given.items() if value}
    among = f"diary_entry WHERE {' AND '.join(wanted) or '1'} ORDER BY time DESC, n DESC"
    with call.read() as connection:
        texts = "coalesce(topic, ''), text" if request.query else "'', ''"
        rows = connection.execute(f"SELECT n, {texts} FROM {among}", tuple(wanted.values()))
        written = {n: Entry(topic, text) for n, topic, text in rows}
    numbers, notice = list(written), None
    if request.query:
        numbers, notice = call.vault.service(DiarySearch).search(request.query, written)
    page = numbers[request.offset : request.offset + request.limit]
    with call.read() as connection:
        found = select(connection, DiaryRecord, "n IN (SELECT value FROM json_each(?))", as_json(page))
    found.sort(key=lambda entry: page.index(entry.n))
    entries = [DiaryEntry.model_validate(each._asdict() | {"time": to_datetime(each.time)}) for each in found]
    return DiaryPage(entries=entries, total=len(numbers), notice=notice)


@handles(EraseDiary)
def erase_diary(call: Call, request: EraseDiary) -> Destroyed:
    if bool(request.id) == bool(request.agent):
        raise InvalidInput("It is not clear what to erase.", "Give either `id` or `agent`.")
    with call.change() as batch:
        if request.id:
            erased = erase_record_by_id(batch, DiaryRecord, id_prefix(request.id, "diary entry", _HINT))
        else:
            erased = erase_records(batch, DiaryRecord, "agent", "agent = ?", request.agent)
        if not erased:
            raise NotFound("There is no such diary entry.", _HINT)
    call.vault.service(DiarySearch).drop_vectors()
    drop_remnants(call.vault.database)
    return Destroyed(batch=batch.id, erased=erased)


class Entry(NamedTuple):
    topic: str
    text: str


class DiarySearch(Service):
    """Searches diary entries by keywords and meaning. Entries are embedded on first search, and kept in RAM."""

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        self._embedded: tuple[Embedder | None, dict[int, Vector]] = None, {}

    def drop_vectors(self) -> None:
        self._embedded = None, {}

    def search(self, query: str, entries: Mapping[int, Entry]) -> tuple[list[int], str | None]:
        """The entries that hold a word of the query or are near it in meaning, best first, and a notice."""
        scores = _by_words(query, entries)
        try:
            likeness, notice = self._by_meaning(query, entries)
        except ModelError as error:
            likeness, notice = {}, Phrase("Searched by keywords alone. {error}", error=error)
        found = [n for n in entries if n in scores or likeness.get(n, 0) >= _MIN_SIMILARITY]
        return sorted(found, key=lambda n: -scores.get(n, 0) - likeness.get(n, 0)), notice

    def _by_meaning(self, query: str, entries: Mapping[int, Entry]) -> tuple[dict[int, float], str | None]:
        if self.vault.models.embedder is None:
            self.vault.refresh_models()
        if (embedder := self.vault.models.embedder) is None or not entries:
            return {}, None
        asked = embedder.embed_query(query)
        known = self._embed(embedder, entries, len(asked))
        with self.vault.database.read() as connection:
            space = vectors.space(connection)
        likeness = {n: max(space.likeness(float((known[n] @ asked).max())), 0) for n in entries if n in known}
        left = len(entries) - len(likeness)
        return likeness, f"Older entries ({left:,}) were searched by keywords alone, so far." if left else None

    def _embed(self, embedder: Embedder, entries: Mapping[int, Entry], dimension: int) -> dict[int, Vector]:
        """Embeds missing entries in order until time runs out, and returns all the vectors so far."""
        made_by, known = self._embedded
        # An endpoint can come to serve another model under the same name.
        if made_by is not embedder or any(known[n].shape[1] != dimension for n in entries if n in known):
            self._embedded = _, known = embedder, {}
        missing = [n for n in entries if n not in known]
        deadline = time.monotonic() + _EMBEDDING_SECONDS
        for start in range(0, len(missing), _BATCH_SIZE):
            some = missing[start : start + _BATCH_SIZE]
            texts = [entries[n].text.strip()[:_EMBEDDED_CHARACTERS] for n in some]
            for n, chunks in zip(some, embedder.embed_texts(texts), strict=True):
                known[n] = np.stack([chunk.vector for chunk in chunks])
            if time.monotonic() >= deadline:
                break
        return known


def _by_words(query: str, entries: Mapping[int, Entry]) -> dict[int, float]:
    """The share of the query that an entry holds, in which rare words count for more."""
    asked = set(content_terms(query)) or set(analyse(query).terms.split())
    held = {n: asked.intersection(analyse(" ".join(entry)).terms.split()) for n, entry in entries.items()}
    frequencies = Counter(term for terms in held.values() for term in terms)
    weights = {term: math.log(1 + len(held) / max(frequencies[term], 1)) for term in asked}
    whole = math.fsum(weights.values())
    return {n: math.fsum(weights[term] for term in terms) / whole for n, terms in held.items() if terms}


def _diary_owner(call: Call, named: str | None) -> str | None:
    """Returns the agent whose diary is meant, or None if the owner names none. No agent reaches another's."""
    if call.caller.is_owner:
        return named
    if named not in (None, call.caller.agent):
        raise Forbidden(
            "The agent {agent} can reach only its own diary.", "Leave out `agent`.", agent=call.caller.agent
        )
    return call.caller.agent
