"""Ranking: a weighted sum of signals. Cheap ones are computed for every memory, dear ones for a shortlist."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from remory.base.clock import DAY
from remory.base.settings import Settings
from remory.language.speech_acts import asks_something, gives_instruction
from remory.search import expansion
from remory.search.dates import TOLD_LATER, date_signal, date_windows, mentioned_date_signal
from remory.search.index import ACTIVE, Index
from remory.search.matches import Matches
from remory.search.note_keys import NoteKeys
from remory.search.query import Query
from remory.search.selection import Mask
from remory.search.settings import HALF_LIFE_DAYS, WEIGHTS
from remory.search.strength import strengths
from remory.search.vector_table import Floats, Slots
from remory.store import descriptions, extracted_facts
from remory.store.database import Connection
from remory.store.records import DEFAULT_IMPORTANCE, ORDINARY_PRIORITY, as_json
from remory.text.chunks import Vector

_SHORTLIST = 60
_RELATED = 40
_TURNS_BACK, _TURNS_AHEAD = 4, 2
_LEADING_MESSAGES = 10
_MOST_SPEAKERS = 50
_LONGEST_INSTRUCTION = 60  # in index terms
_INSTRUCTION = 0.5  # of what an assistant's turn loses, a standing instruction gains this
_HANDED_OVER = 2.4  # between people, a turn that ends in a question tells less than the one that answers it
_LONGEST_LEAD = 6  # beyond this a top hit leads by an exact match, which related memories have no part in

_Scores = NDArray[np.floating]


@dataclass(frozen=True)
class QueryVector:
    """The query's vector, and the cosine that its space gives to unrelated texts."""

    vector: Vector
    floor: float
    particular: float
    """See `search/particular.py`."""


@dataclass
class Ranked:
    """The shortlisted memories, best first, with each signal's weighted part in their rank."""

    slots: Slots
    parts: dict[str, _Scores]
    speaker: Floats
    date: Floats
    closeness: Floats
    """How much nearer to the query each one is than the vault's average, by meaning."""


class Ranking:
    """The ranking of one query."""

    def __init__(
        self,
        index: Index,
        connection: Connection,
        query: Query,
        query_vector: QueryVector | None,
        matches: Matches,
        searchable: Mask,
        settings: Settings,
    ) -> None:
        self._index, self._columns, self._connection = index, index.columns, connection
        self._query, self._query_vector, self._matches = query, query_vector, matches
        self._searchable = searchable
        self._weights = {name: settings[setting] for name, setting in WEIGHTS.items()}
        self._half_life_days = settings[HALF_LIFE_DAYS]
        self._windows = date_windows(query.periods, index, searchable)
        self._signals = self._signals_of_all()

    def rank(self, count: int, now: int, *, expand: bool) -> Ranked:
        """Returns the best `count`: shortlists by cheap signals, adds neighbours, then rescores.

        With `expand`, memories that share the top hits' rare words are added too.
        """
        first = np.zeros(self._index.size, np.float32)
        for name, signal in self._signals.items():
            first += signal * np.float32(self._weight(name))
        findable = self._searchable if self._query_vector else self._searchable & self._found_without_vectors()
        first[~findable] = -np.inf
        best = _top_places(first, max(_SHORTLIST, count))
        if not len(best):
            return Ranked(best, {}, first[best], first[best], first[best])
        keys = NoteKeys(self._connection, best, self._searchable, lambda own: _total(self._own_parts(own)))
        best = np.concatenate((best, keys.messages))
        slots = np.unique(np.concatenate((best, self._columns.previous[best], self._columns.next[best])))
        slots = slots[self._searchable[slots]]
        if self._windows:
            date = self._signals["date"]
            may_gain = slots[date[slots] < max(worth for _, _, worth in self._windows)]
            mentioned = mentioned_date_signal(self._windows, self._index, self._connection, may_gain)
            date[may_gain] = np.maximum(date[may_gain], mentioned)

        if expand:
            scores = _total(self._parts(slots)) + keys.gains(slots)
            scores[slots.searchsorted(keys.notes)] = -np.inf
            leaders = np.argsort(-scores, kind="stable")[: min(expansion.SEEDS, len(slots) - len(keys.notes))]
            seeds, seed_scores = slots[leaders], scores[leaders]
            speakers = tuple(islice(self._matches.corpus.speakers(), _MOST_SPEAKERS))
            shared = expansion.SharedTerms(self._matches.corpus, seeds, self._query, speakers)
            related = shared.closest(_RELATED)
            slots = np.union1d(slots, keys.without_others(related[findable[related]])).astype(np.intp)

        parts = self._parts(slots)
        self._even_out_plain_memories(slots, parts)
        parts["notes"] = keys.gains(slots)
        if self._query.seeks_help:
            parts["role"] = parts.get("role", 0) + self._weights["role"] * _INSTRUCTION * self._instructions(slots)
        if expand:
            parts |= self._second_pass_parts(slots, _total(parts), seeds, seed_scores, shared.of(slots))
        for name, signal in _priors(self._index, self._connection, slots, now, self._half_life_days).items():
            parts[name] = self._weights[name] * signal
        parts["importance"] = parts["importance"] + self._weights["importance"] * self._derived_importance(slots)
        self._keep_full_matches_ahead(slots, parts)
        parts["notes"] -= keys.losses(slots, _total(parts))
        order = np.lexsort((-slots, -self._columns.time[slots], -_total(parts)))[:count]
        slots = slots[order]
        parts = {name: part[order] for name, part in parts.items()}
        return Ranked(slots, parts, *(self._signal(name, slots) for name in ("speaker", "date", "vector")))

    def _derived_importance(self, slots: Slots) -> _Scores:
        """Returns how far the derived importance lies from the default, for memories that still have that."""
        unrated = slots[self._columns.importance[slots] == DEFAULT_IMPORTANCE]
        derived = descriptions.importances(self._connection, unrated.tolist())
        return np.array([derived.get(slot, DEFAULT_IMPORTANCE) - DEFAULT_IMPORTANCE for slot in slots.tolist()])

    def _weight(self, name: str) -> float:
        return -self._weights[name] if name == "role" else self._weights[name]

    def _signal(self, name: str, slots: Slots) -> Floats:
        values = self._signals[name][slots] if name in self._signals else np.zeros(len(slots))
        return values.astype(np.float32)

    def _signals_of_all(self) -> dict[str, Floats | Mask]:
        query, matches, index = self._query, self._matches, self._index
        signals: dict[str, Floats | Mask] = {"keyword": matches.bm25 / np.float32(matches.best)}
        signals["all_words"] = np.divide(matches.all_words, np.count_nonzero(matches.all_words) or 1, dtype=np.float32)
        if self._query_vector:
            similarities = index.vectors.centred_similarities(
                self._query_vector.vector, self._searchable, matches.corpus.centre_sample, self._query_vector.floor
            )
            similarities /= 1 - self._query_vector.floor
            signals["vector"] = similarities
        if matches.exact:
            signals["exact"] = np.zeros(index.size, np.float32)
            signals["exact"][list(matches.exact)] = list(matches.exact.values())
        if query.speakers:
            signals["speaker"] = self._speaker_signal()
        if self._windows:
            signals["date"] = date_signal(self._windows, index)
        if query.asks_when:
            signals["when"] = self._columns.mentions_time
        if not query.asks_assistant:
            signals["role"] = self._columns.by_assistant
        return signals

    def _speaker_signal(self) -> Floats:
        """Returns 1 for the first speaker named and a half for others.

        A memory with no speaker gets a half too, or 1 if it names the person.
        """
        first, *others = self._query.speakers
        whole = self._index.among("speaker", [first]) | (self._matches.named & (self._columns.speaker == 0))
        half = self._index.among("speaker", [None, *others])
        signal: Floats = np.multiply(np.maximum(whole * np.uint8(2), half), 0.5, dtype=np.float32)
        return signal

    def _found_without_vectors(self) -> Mask:
        found: Mask = (self._matches.bm25 > 0) | self._matches.all_words
        found[list(self._matches.exact)] = True
        if self._windows:
            found |= self._signals["date"] > TOLD_LATER
        return found

    def _own_parts(self, slots: Slots) -> dict[str, _Scores]:
        return {name: self._weight(name) * self._signal(name, slots) for name in self._signals}

    def _own_match(self, slots: Slots) -> _Scores:
        own = sum(self._weights[name] * self._signal(name, slots) for name in ("keyword", "vector"))
        return np.where(self._searchable[slots], own, 0)

    def _parts(self, slots: Slots) -> dict[str, _Scores]:
        """Returns each signal's weighted part for these memories, with those that come from nearby turns."""
        parts = self._own_parts(slots)
        around = [slots]
        for link, steps in ((self._columns.previous, _TURNS_BACK), (self._columns.next, _TURNS_AHEAD)):
            turns = slots
            for _ in range(steps):
                around.append(turns := link[turns].astype(np.intp))
        held = self._matches.table(np.concatenate(around)).reshape(-1, len(around), len(slots))
        wide = self._matches.weights @ held.max(axis=1)
        self._widest = max(float(wide.max()), self._matches.best)
        parts["neighbours"] = self._weights["neighbours"] * wide / self._widest
        question = around[1]
        lead = (self._own_match(question) - self._own_match(slots)).clip(0)
        answers = self._columns.asks[question] & ~self._columns.by_assistant[slots]
        columns = self._columns
        with_assistant = columns.by_assistant[slots] | columns.by_assistant[columns.next[slots]]
        hands_over = columns.asks[slots] & ~with_assistant & (columns.next[slots] != 0)
        parts["answer"] = self._weights["answer"] * (lead * answers - _HANDED_OVER * hands_over)
        return parts

    def _instructions(self, slots: Slots) -> Mask:
        """Which of the person's turns give a short standing instruction or, for a task, a note that holds."""
        columns = self._columns
        is_short = (columns.conversation[slots] != 0) & (columns.length[slots] <= _LONGEST_INSTRUCTION)
        sql = "SELECT n, text FROM json_each(?) CROSS JOIN memory ON n = value"
        turns = self._connection.execute(sql, (as_json(slots[is_short & columns.by_owner[slots]].tolist()),))
        found = [slot for slot, text in turns.fetchall() if gives_instruction(text)]
        if not asks_something(self._query.text):
            noted = extracted_facts.facts_of(self._connection, slots[columns.by_owner[slots]].tolist())
            found += [
                turn for turn, own in noted.items() if any(self._searchable[own] & (columns.status[own] == ACTIVE))
            ]
        return np.isin(slots, found)

    def _even_out_plain_memories(self, slots: Slots, parts: dict[str, _Scores]) -> None:
        """Gives memories outside any conversation, which have no neighbours, half of the best turns' gain."""
        is_turn = self._columns.conversation[slots] != 0
        if is_turn.any() and not is_turn.all():
            alone = self._weights["neighbours"] * self._matches.bm25[slots] / self._widest
            gains = (parts["neighbours"] + parts["answer"] - alone)[is_turn]
            leading = np.argsort(-_total(parts)[is_turn], kind="stable")[:_LEADING_MESSAGES]
            parts["neighbours"] = parts["neighbours"] + ~is_turn * gains[leading].mean() / 2

    def _second_pass_parts(
        self, slots: Slots, scores: _Scores, seeds: Slots, seed_scores: _Scores, shared: Floats
    ) -> dict[str, _Scores]:
        """Returns the `bridge` and `likeness` parts, for rare terms shared with the top hits."""
        matches = self._matches
        trust = np.exp((seed_scores - seed_scores[0]) / 2)[:, None]
        what_seeds_lack = (matches.weights * (matches.table(seeds) == 0).T) @ matches.table(slots) / matches.best
        leads = (seed_scores[:, None] - scores).clip(0, _LONGEST_LEAD)
        return {
            "bridge": self._weights["bridge"] * (trust * shared * np.sqrt(what_seeds_lack)).max(axis=0),
            "likeness": min(self._weights["likeness"], 1) * (trust * shared**2 * leads).max(axis=0),
        }

    def _keep_full_matches_ahead(self, slots: Slots, parts: dict[str, _Scores]) -> None:
        """Raises each turn that has all the query's words above the nearby turns that lack one."""
        scores, full = _total(parts), self._matches.all_words[slots]
        partial = dict(zip(slots[~full].tolist(), scores[~full].tolist(), strict=True))
        before, after = self._columns.previous, self._columns.next
        for place in np.flatnonzero(full):
            slot = slots[place]
            near = (before[slot], after[slot], before[before[slot]], after[after[slot]])
            rival = max(partial.get(int(turn), -np.inf) for turn in near)
            parts["all_words"][place] += max(0, rival + 0.001 - scores[place])


def _priors(index: Index, connection: Connection, slots: Slots, now: int, half_life_days: int) -> dict[str, Floats]:
    """Returns the signals that do not depend on the query, each from 0 to 1."""
    columns = index.columns
    signals = {
        "importance": columns.importance[slots],
        "confidence": columns.confidence[slots],
        "priority": np.interp(columns.priority[slots], (0, ORDINARY_PRIORITY, 9), (1, 0.2, 0)),
        "recency": 0.5 ** (np.abs(now - columns.time[slots]) / DAY / half_life_days),
        "strength": strengths(connection, columns, slots, now),
    }
    return {name: np.asarray(signal, np.float32) for name, signal in signals.items()}


def _total(parts: Mapping[str, _Scores]) -> _Scores:
    total: _Scores = np.sum(list(parts.values()), axis=0, dtype=np.float64)
    return total


def _top_places(scores: _Scores, count: int) -> Slots:
    """The places of the highest finite scores, in no order."""
    # The best of a sample is a bar that `count` scores are sure to reach, and that few others do.
    places = _reaching(scores, scores[:: max(1, len(scores) // 20_000)], count)
    places = places[_reaching(scores[places], scores[places], count)]
    return places[np.argsort(scores[places], kind="stable")[-count:]]


def _reaching(scores: _Scores, sample: _Scores, count: int) -> Slots:
    bar = np.partition(sample, -count)[-count] if len(sample) > count else -np.inf
    return np.flatnonzero(scores >= max(bar, np.finfo(np.float32).min))
