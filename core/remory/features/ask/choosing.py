"""Chooses the sentences that answer a question. The figures are in docs/benchmarks.md.

A search ranks whole memories, and leans on shared words. A person asks in other words and wants one sentence, so the
leading results are weighed again, sentence by sentence, by meaning.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

import numpy as np

from remory.features.ask.sentences import (
    code_wanted_for,
    in_words_of,
    is_old_order,
    is_way_in,
    names_another,
    opened_by,
    question_behind,
    sentences_in,
)
from remory.search.searcher import Found, Outcome, Searcher
from remory.search.vector_table import NO_VECTOR
from remory.store import extracted_facts
from remory.store.records import MemoryRecord
from remory.text.words import content_terms

_MEMORIES_READ, _SENTENCES_READ, _MOST_ANSWERS = 5, 40, 3
_SENTENCE, _CHUNK, _SCORE, _RANK = 0.7, 0.3, 0.1, 0.05
# The search also knows a turn's speaker, date and neighbours. Small talk is a little like any question.
_RANK_OF_A_TURN, _SMALL_TALK = 0.35, 0.08
_MOST_DRIFT, _DRIFT_IF_DOUBTFUL = 0.1, 2.5
_RESTATED = 0.02
_SAME_THING, _RELATED_THING = 0.6, 0.45
_PLAUSIBLE, _SURE, _SURE_IF_DOUBTFUL, _NEAR_THE_BEST = 0.44, 0.55, 0.8, 0.07


@dataclass(frozen=True)
class Candidate:
    memory: MemoryRecord
    sentence: str
    fit: float
    is_doubtful: bool

    @property
    def is_sure(self) -> bool:
        return self.fit >= (_SURE_IF_DOUBTFUL if self.is_doubtful else _SURE)


def candidates(search: Searcher, question: str, outcome: Outcome) -> list[Candidate]:
    """Returns the best sentence of each leading result, the best first."""
    results, asked = outcome.found, search.start_embedding(question).result().vector
    with search.index.current() as connection:
        noted = extracted_facts.facts_of(connection, (found.memory.n for found in results))
        if asked is None or not search.index.vectors.fits(asked):
            return _in_order(_by_words(question, outcome), noted)
        cosines = search.index.vectors.cosines(asked, np.array([found.memory.n for found in results], np.intp))
    # One that is too new to have a vector gets the benefit of the doubt.
    chunks = [_above_floor(search, each) if each > NO_VECTOR else _SURE for each in cosines.tolist()]
    priors = [
        _CHUNK * chunk + _standing(found, rank) for rank, (found, chunk) in enumerate(zip(results, chunks, strict=True))
    ]
    weighed, room = list[Candidate](), _SENTENCES_READ
    for at in sorted(range(len(results)), key=lambda at: -priors[at] - _SENTENCE * chunks[at]):
        if len(weighed) < _MEMORIES_READ and (sentences := sentences_in(results[at], outcome)[:room]):
            room -= len(sentences)
            weighed.append(_weigh(search, question, results[at].memory, sentences, priors[at]))
    return _in_order(weighed, noted)


def _in_order(weighed: list[Candidate], noted: Container[int]) -> list[Candidate]:
    """Sorts them, the best first. An old order of which no note was taken is barely plausible."""
    capped = (
        replace(each, fit=min(each.fit, _PLAUSIBLE), is_doubtful=True)
        if each.memory.n not in noted and is_old_order(each.memory, each.sentence)
        else each
        for each in weighed
    )
    return sorted(capped, key=lambda each: -each.fit)


def answers_among(weighed: list[Candidate]) -> list[Candidate]:
    """Returns the best if it is plausible. Beside a sure one, it returns those that are about as good."""
    if not weighed or (best := weighed[0]).fit < _PLAUSIBLE:
        return []
    distinct = {best.sentence: best}
    for each in weighed:
        if best.is_sure and each.is_sure and each.fit >= best.fit - _NEAR_THE_BEST:
            distinct.setdefault(each.sentence, each)
    return list(distinct.values())[:_MOST_ANSWERS]


def _standing(found: Found, rank: int) -> float:
    """Returns what the search's own verdict adds to a fit."""
    if found.memory.kind == "message":
        return found.score * (_SCORE + _RANK_OF_A_TURN / (1 + rank)) - _SMALL_TALK
    return found.score * _SCORE + _RANK / (1 + rank)


def _weigh(search: Searcher, question: str, memory: MemoryRecord, sentences: list[str], prior: float) -> Candidate:
    likeness, sentence = max(zip(_likenesses(search, question, sentences), sentences, strict=True))
    fit, is_doubtful = _SENTENCE * likeness + prior, names_another(question, sentence)
    whole = " ".join(filter(None, (sentence, memory.title, memory.topic, memory.speaker, memory.scope, memory.tags)))
    if fit >= _PLAUSIBLE and (shared := in_words_of(question, whole)):
        # If the question is closer to it without its other words, those are about something else.
        drift = max(_likenesses(search, shared, [sentence])[0] - likeness, 0)
        fit -= drift * _DRIFT_IF_DOUBTFUL if is_doubtful else min(drift, _MOST_DRIFT)
    if fit < _SURE and (restated := question_behind(sentence)):
        likeness = _likenesses(search, question, [restated])[0] - _RESTATED
        fit, is_doubtful = max(fit, min(likeness, _SURE)), True
    if fit < _PLAUSIBLE and (heading := _heading_asked_about(question, memory)):
        headed = _likenesses(search, question, [f"{heading}: {each}" for each in sentences])
        likeness, sentence = max(zip(headed, sentences, strict=True))
        fit, is_doubtful = min(_SENTENCE * likeness + prior, _SURE), True
    wanted, opened = code_wanted_for(question), opened_by(sentence)
    if fit >= _PLAUSIBLE and wanted and opened and content_terms(wanted).isdisjoint(content_terms(opened)):
        # Any two passwords are alike, so only what they are for can tell.
        likeness = _likenesses(search, wanted, [opened])[0]
        if likeness < _RELATED_THING and not (is_way_in(wanted) and is_way_in(opened)):
            fit = 0
        is_doubtful |= likeness < _SAME_THING
    return Candidate(memory, sentence, fit, is_doubtful)


def _heading_asked_about(question: str, memory: MemoryRecord) -> str | None:
    """Returns a section's heading if the question has a word of it. The sentences under it seldom repeat it."""
    heading = (memory.title or "").rpartition(": ")[2] if memory.kind != "message" else ""
    return heading if content_terms(heading) & content_terms(question) else None


def _likenesses(search: Searcher, text: str, others: Sequence[str]) -> list[float]:
    """Returns how like the text each other is, or 0 if the embedder fails."""
    jobs = [search.start_embedding(each) for each in (text, *others)]
    own, *vectors = (job.result().vector for job in jobs)
    return [0 if own is None or each is None else _above_floor(search, float(own @ each)) for each in vectors]


def _above_floor(search: Searcher, cosine: float) -> float:
    """Scales a cosine so that unrelated texts have 0."""
    floor = search.index.space.floor
    return (cosine - floor) / (1 - floor)


def _by_words(question: str, outcome: Outcome) -> list[Candidate]:
    """Without an embedder, a result's score is its fit, and its sentence is the one with most of the words."""
    asked, weighed = content_terms(question), []
    for found in outcome.found[:_MEMORIES_READ]:
        if sentence := max(sentences_in(found, outcome), key=lambda each: len(asked & content_terms(each)), default=""):
            weighed.append(Candidate(found.memory, sentence, found.score, names_another(question, sentence)))
    return weighed
