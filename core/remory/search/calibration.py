"""The score: how likely a memory is to bear on the query, from evidence that means the same in every vault.

A rank cannot say that, since something always comes first. The method is in docs/benchmarks.md.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from remory.language.speech_acts import asks_something
from remory.search.index import Index
from remory.search.matches import Matches
from remory.search.query import Query
from remory.search.ranking import QueryVector, Ranked
from remory.search.vector_table import NO_VECTOR

# Logistic coefficients: with a vector for both query and memory, and without.
_COEFFICIENTS = {
    "bias": (-4.1, -4.8),
    "cosine_squared": (14, 0),
    "lead": (4, 0),
    "rare_words": (1.2, 2),
    "long_words": (0.5, 1.8),
    "coverage": (0, 3),
    "all_words": (3, 1),
    "exact": (4, 4),
    "speaker": (4, 4),
    "date": (2, 2),
    "only_date": (5, 4),
    "chatter": (-20, -20),
    "theory": (-4, -4),
    "personal": (0.5, 1.2),
    "particular": (2, 0),
    "turn": (-1, 0),
    "length": (-4, -1),
}
_PRIOR_MEMORIES = 50  # so that a word can be rare in a vault of three
_LONG_QUERY_WORDS = 8
_SHORT_TEXT_TERMS = 4
_PLAUSIBLE = 0.15
LEADERS, COMPARED = 3, 8


def likelihoods(
    index: Index, query: Query, query_vector: QueryVector | None, matches: Matches, ranked: Ranked
) -> list[float]:
    """Returns each ranked memory's probability of being relevant, by a logistic model."""
    slots = ranked.slots
    cosines = index.vectors.cosines(query_vector.vector, slots) if query_vector else np.full(len(slots), NO_VECTOR)
    floor = query_vector.floor if query_vector else 0
    evidence = _evidence(index, query, matches, ranked, (cosines - floor) / (1 - floor))
    evidence["particular"] = query_vector.particular if query_vector else 0
    logits = sum(np.where(cosines > NO_VECTOR, *_COEFFICIENTS[name]) * value for name, value in evidence.items())
    return list((1 / (1 + np.exp(-logits))).tolist())


def _evidence(index: Index, query: Query, matches: Matches, ranked: Ranked, likeness: NDArray[Any]) -> dict[str, Any]:
    """Returns each kind of evidence: a number for the query, or one for each ranked memory."""
    slots = ranked.slots
    memories = matches.corpus.count + _PRIOR_MEMORIES
    rarities = np.log(memories / (np.array(matches.holders) + 0.5)) / math.log(memories / 1.5)
    weights = np.array([term.share for term in query.terms]) * rarities.clip(0, 1)
    held = np.minimum(matches.table(slots), 1)
    matched = weights @ held
    # A word can be rare in a vault by chance. A long one tends to be rare in the language too.
    lengths = np.array([(len(term.word) - 3) / 6 if term.word.isascii() else 0.5 for term in query.terms]).clip(0, 1)
    # A text of a word or two is close to any other that short.
    substance = np.minimum(index.columns.length[slots] / _SHORT_TEXT_TERMS, 1)
    # A task shares fewer words with what it needs than a question does, so standing out by meaning counts for it.
    lead = (ranked.closeness - np.median(ranked.closeness[:COMPARED])).clip(0)
    return {
        "bias": 1,
        "cosine_squared": likeness.clip(0) ** 2 * substance,
        "lead": lead * substance * (not asks_something(query.text)),
        "rare_words": np.minimum(matched, 2),
        "long_words": np.minimum((weights * lengths) @ held, 2),
        "coverage": matched / max(weights.sum(), 1e-9),
        "all_words": matches.all_words[slots] * min(weights.sum(), 1),
        "only_date": (ranked.date == 1) * query.is_only_dated,
        "chatter": query.is_chatter and bool(query.phrase) and not matches.exact,
        "exact": np.array([matches.exact.get(slot, 0) for slot in slots.tolist()]),
        "speaker": ranked.speaker * ((index.columns.speaker[slots] != 0) | (ranked.speaker == 1)),
        # The day in "ship it on Friday" says nothing of what else was stored on a Friday.
        "date": ranked.date * (index.columns.mentions_time[slots] | (not query.seeks_help)),
        "theory": query.asks_theory and not query.is_personal,
        "personal": query.is_personal,
        "turn": index.columns.conversation[slots] != 0,
        "length": math.log(max(1, weights.sum() / _LONG_QUERY_WORDS)),
    }


def monotonic_scores(likelihoods: list[float]) -> list[float]:
    """Returns scores that never rise down the list, and do not depend on how long it is.

    A plausible leader that ranks above a likely one takes its score; otherwise a score is capped by the one before.
    """
    raised = [
        max(likelihoods[place:LEADERS], default=own) if own >= _PLAUSIBLE else own
        for place, own in enumerate(likelihoods)
    ]
    return [round(float(score), 3) for score in np.minimum.accumulate(raised)]
