"""One search, from the query's words to ranked and scored memories."""

import re
import statistics
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

from remory.base.settings import Settings
from remory.errors import ModelError, RemoryError
from remory.models.base import Embedder, Reranker
from remory.phrase import Phrase
from remory.search import calibration, particular
from remory.search.answers import answers_to, repeated_orders
from remory.search.collapse import collapse, valid_in_period
from remory.search.corpus import Corpus, LimitedCorpus
from remory.search.index import Index
from remory.search.matches import Matches
from remory.search.passages import fits, passage
from remory.search.query import Query, read_query, without_pasted_lines
from remory.search.ranking import QueryVector, Ranked, Ranking
from remory.search.selection import Filter, Selection, select_memories
from remory.search.settings import WEIGHTS
from remory.store import extracted_facts, vectors
from remory.store.database import Connection, scalar
from remory.store.reach import EVERYTHING
from remory.store.records import MemoryRecord, memories_by_number
from remory.text.chunks import Vector
from remory.text.stop_words import STOP_WORDS

_RERANK_DEPTH = 30
_SCORED_NOTES = 12

_SPARE = 10  # superseded memories fold into their heir, and facts into their message
_SPARE_FOR_REPEATS = 300
_RERANKED_TOKENS = 100
_RERANKED_LEAD_IN = 200
_QUERY_THREADS = ThreadPoolExecutor(32, "query")


class _Embedded(NamedTuple):
    vector: Vector | None = None
    space: str | None = None
    notice: str | None = None


@dataclass
class Found:
    """One result: the memory, its score, and each signal's part in its rank."""

    memory: MemoryRecord
    score: float
    parts: dict[str, float]
    closest_span: tuple[int, int] | None = None
    lead_in: str = ""
    """The end of the turn before it, for the reranker."""
    stale: extracted_facts.Staleness | None = None
    question: MemoryRecord | None = None
    """The turn that it answers, if that is how it was found."""


@dataclass
class Outcome:
    """The results of a search, best first, with a notice if a model could not take part."""

    found: list[Found]
    term_weights: dict[str, float] = field(default_factory=dict)
    notice: str | None = None

    def passage(self, found: Found, tokens: int) -> str:
        return passage(found.memory.text, tokens, self.term_weights, found.closest_span)


class SearchModels(Protocol):
    """The models that a search asks, which may change between searches."""

    embedder: Embedder | None
    reranker: Reranker | None
    error: RemoryError | None


@dataclass(frozen=True)
class Searcher:
    index: Index
    models: SearchModels
    settings: Settings
    now: int
    unasked: bool = False
    """Only results that score well will be used. So top hits are not followed up, and notes are ordered by score."""
    _embedded: dict[str, Future[_Embedded]] = field(default_factory=dict)

    def search(self, text: str, wanted: Filter, limit: int, *, deep: bool = False) -> Outcome:
        """Returns the best `limit` memories that pass the filter. With `deep`, the reranker orders the first ones."""
        text = without_pasted_lines(text)
        reranks = deep and self.models.reranker is not None and _reads_as_english(text)
        by_score = self.unasked and wanted.without_messages
        count = max(limit, _RERANK_DEPTH if reranks else _SCORED_NOTES if by_score else calibration.LEADERS)
        embedded = self.start_embedding(text)
        outcome = self._rank(text, embedded, wanted, count, reranks)
        outcome.notice = notice = embedded.result().notice
        if reranks:
            self._rerank(text, outcome)
        elif deep and self.models.reranker is None:
            outcome.notice = notice or "`deep` needs the reranker: run `remory models install --reranker`."
        if by_score:
            outcome.found.sort(key=lambda found: -found.score)
        scores = calibration.monotonic_scores([found.score for found in outcome.found])
        scored = [replace(found, score=score) for found, score in zip(outcome.found, scores, strict=True)]
        outcome.found = scored[:limit]
        return outcome

    def start_embedding(self, text: str) -> Future[_Embedded]:
        """Has the model work on a query, once however often it is searched."""
        if text not in self._embedded:
            self._embedded[text] = _QUERY_THREADS.submit(self._embed, text)
        return self._embedded[text]

    def _embed(self, text: str) -> _Embedded:
        if (embedder := self.models.embedder) is None:
            cause = self.models.error or Phrase("No embedder is installed; run `remory models install`.")
            return _Embedded(notice=Phrase("Searched by keywords alone. {cause}", cause=cause))
        try:
            return _Embedded(embedder.embed_query(text), embedder.fingerprint)
        except ModelError as error:
            return _Embedded(notice=Phrase("Searched by keywords alone. {error}", error=error))

    def _rank(self, text: str, embedded: Future[_Embedded], wanted: Filter, count: int, reranks: bool) -> Outcome:
        """Looks up the keywords while the model works on the query, and leaves the index to others until it is done."""
        index = self.index
        with index.current() as connection:
            columns, (selection, query, matches) = index.columns, self._match(connection, text, wanted)
        vector, space, _ = embedded.result()
        with index.current() as connection:
            if index.columns is not columns:
                selection, query, matches = self._match(connection, text, wanted)
            matches.corpus.connection = connection
            query_vector = None
            if vector is not None and space == index.space.fingerprint and index.vectors.fits(vector):
                query_vector = QueryVector(vector, index.space.floor, particular.degree(index.space, vector))
            return self._results(connection, selection, query, matches, query_vector, count, reranks)

    def _match(self, connection: Connection, text: str, wanted: Filter) -> tuple[Selection, Query, Matches]:
        index = self.index
        selection = select_memories(index, connection, wanted, self.now)
        sees_all = wanted.reach == EVERYTHING
        corpus = Corpus(index, connection) if sees_all else LimitedCorpus(index, connection, selection.visible)
        query = read_query(corpus, text, self.now)
        return selection, query, Matches(corpus, query, selection.searchable)

    def _results(
        self,
        connection: Connection,
        selection: Selection,
        query: Query,
        matches: Matches,
        query_vector: QueryVector | None,
        count: int,
        reranks: bool,
    ) -> Outcome:
        index = self.index
        ranking = Ranking(index, connection, query, query_vector, matches, selection.searchable, self.settings)
        has_facts = scalar(connection, "SELECT 1 FROM lifted LIMIT 1")
        needed = (
            max(count, calibration.COMPARED)
            + (_SPARE if len(selection.superseded) else 0)
            + (count if has_facts else 0)
        )
        ranked = ranking.rank(needed, self.now, expand=not self.unasked)
        if repeats := repeated_orders(index, connection, ranked.slots.tolist()):
            ranked = ranking.rank(needed + _SPARE_FOR_REPEATS, self.now, expand=not self.unasked)
            repeats = repeated_orders(index, connection, ranked.slots.tolist())
        if not len(ranked.slots):
            return Outcome([])
        likelihoods = calibration.likelihoods(index, query, query_vector, matches, ranked)
        places = {slot: place for slot, place in _places(ranked, selection).items() if slot not in repeats}
        places = dict(list(places.items())[:needed])
        earlier = valid_in_period(index, connection, query.periods, selection)
        places = collapse(connection, places, selection, earlier) if has_facts or earlier else places
        answers = answers_to(index, connection, query.text, list(places), selection)
        with_answers: dict[int, int] = {}
        for slot, place in places.items():
            with_answers.setdefault(answers.get(slot, slot), place)
            with_answers.setdefault(slot, place)
        places = dict(list(with_answers.items())[:count])
        stale = extracted_facts.stale_messages(connection, places, selection.moment)
        memories = memories_by_number(connection, [*places, *answers])
        questions = {answer: memories[question] for question, answer in answers.items()}
        results = []
        for slot, place in places.items():
            parts = {name: float(part[place]) for name, part in ranked.parts.items()}
            found = Found(
                memories[slot], likelihoods[place], parts, stale=stale.get(slot), question=questions.get(slot)
            )
            if query_vector and not (fits(found.memory.text, _RERANKED_TOKENS) or vectors.is_outlined(found.memory)):
                found.closest_span = vectors.closest_span(connection, slot, query_vector.vector)
            if reranks and selection.searchable[previous := int(index.columns.previous[slot])]:
                sql = "SELECT substr(coalesce(speaker || ': ', '') || text, ?) FROM memory WHERE n = ?"
                found.lead_in = scalar(connection, sql, -_RERANKED_LEAD_IN, previous)
            results.append(found)
        return Outcome(results, dict(zip((term.text for term in query.terms), matches.weights.tolist(), strict=True)))

    def _rerank(self, text: str, outcome: Outcome) -> None:
        leaders, reranker = outcome.found[:_RERANK_DEPTH], self.models.reranker
        passages = []
        for found in leaders:
            speaker = f"{found.memory.speaker}: " if found.memory.speaker else ""
            passages.append(f"{found.lead_in} {speaker}{outcome.passage(found, _RERANKED_TOKENS)}".strip())
        try:
            gains = _reranker_gains(reranker, text, passages) if reranker else []
        except ModelError as error:
            outcome.notice = Phrase("Not reranked. {error}", error=error)
            return
        for found, gain in zip(leaders, gains, strict=False):
            found.parts["reranker"] = self.settings[WEIGHTS["reranker"]] * gain
        outcome.found[:_RERANK_DEPTH] = sorted(leaders, key=lambda found: -sum(found.parts.values()))


def _places(ranked: Ranked, selection: Selection) -> dict[int, int]:
    """Maps each memory to return, in order, to its place in `ranked`. A successor takes its predecessor's place."""
    places: dict[int, int] = {}
    for place, slot in enumerate(ranked.slots.tolist()):
        for memory in (selection.successor_of(slot), slot):
            if selection.returnable[memory]:
                places.setdefault(memory, place)
    return places


def _reads_as_english(text: str) -> bool:
    """Whether the text is English, the reranker's only language. A sentence needs an English stop word."""
    letters = [letter for letter in text if letter.isalpha()]
    words = re.findall(r"[a-z']+", text.lower())
    mostly_ascii = sum(map(str.isascii, letters)) >= 0.9 * len(letters)
    return mostly_ascii and (len(words) < 8 or not STOP_WORDS.isdisjoint(words))


def _reranker_gains(reranker: Reranker, query: str, passages: Sequence[str]) -> list[float]:
    """Returns each passage's logit above the lowest. One that the reranker cannot read gets the median."""
    readable = [passage for passage in passages if _reads_as_english(passage)]
    if not readable:
        return [0.0] * len(passages)
    logits = dict(zip(readable, reranker.score(query, readable), strict=True))
    lowest, middle = min(logits.values()), statistics.median(logits.values())
    return [logits.get(passage, middle) - lowest for passage in passages]
