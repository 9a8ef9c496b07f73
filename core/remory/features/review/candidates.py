"""Shortlisting, by shared words and by vector, the memories that may conflict with one or repeat it."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from remory.language.statements.clauses import ParsedText
from remory.language.statements.lexicon.entries import EXCLUDED, FORMS, IMPLIED, KIND_OF, LIGHT_VERBS
from remory.language.statements.words import Word
from remory.search.matches import inverse_frequency
from remory.search.vector_table import Floats, Slots
from remory.store import keywords
from remory.store.database import Connection
from remory.store.records import MemoryRecord
from remory.store.vectors import first_vector
from remory.text.chunks import Vector
from remory.text.terms import pieces
from remory.text.words import content_terms
from remory.vault.vault import Vault

KINDS = ("fact", "decision", "preference", "event", "procedure", "note", "profile")


_BY_WORDS, _BY_VECTOR, _SHORTLIST = 16, 12, 150
_MOST_CONCEPTS = 48
_MOST_POSTINGS = 30_000
# Beyond this a scan of every vector would keep a recall waiting, so only the shortlist is scored.
_MOST_TO_SCAN = 30_000
_SUBJECT_WEIGHT, _ALTERNATIVE_WEIGHT, _WORDING_WEIGHT, _VALUE_WEIGHT = 1.8, 0.7, 0.5, 0.3
_CLOSE, _SHARED_WEIGHT, _COMPARED_CHARACTERS = 0.45, 0.15, 1000
_SELF = {"~i": ("i", "my", "i'm", "i've", "我"), "~we": ("we", "our", "我们")}
_MEMBERS = {kind: [key for key in KIND_OF if KIND_OF[key] == kind] for kind in IMPLIED}


def candidates(vault: Vault, memory: MemoryRecord, reading: ParsedText) -> list[int]:
    """Returns the live statements of the memory's scope that are nearest to it in words or in meaning."""
    with vault.index.current():
        index = vault.index
        eligible = index.among("scope", [memory.scope]) & index.live(vault.clock()) & index.among("kind", KINDS)
        if memory.conversation:  # sections of documents are not held against each other
            eligible &= index.columns.conversation == 0
        lengths, count = index.columns.length.copy(), index.count
    eligible[memory.n : memory.n + 1] = False
    if np.count_nonzero(eligible) <= _BY_WORDS + _BY_VECTOR:
        return [int(n) for n in np.flatnonzero(eligible)]
    with vault.database.read() as connection:
        scores = _shared_concepts(connection, reading, len(eligible), count)
        vector = first_vector(connection, memory.n)
    holders = np.flatnonzero(eligible & (scores > 0))
    # Of two that share as much, the shorter has less that differs.
    shortlist = _best(holders, scores[holders] / (1 + lengths[holders]) ** 0.2, _SHORTLIST)
    nearest = [] if vector is None else _nearest(vault, vector, eligible, shortlist)
    return list(dict.fromkeys([*shortlist[: _BY_WORDS + _BY_VECTOR - len(nearest)].tolist(), *nearest]))


def closest(vault: Vault, memory: MemoryRecord, others: Sequence[MemoryRecord], count: int) -> dict[int, float]:
    """Returns those of `others` that are worth the reader's time, each with its similarity, raised by shared rare
    words.
    """
    slots = np.array([other.n for other in others], np.intp)
    with vault.index.current() as connection:
        table, space = vault.index.vectors, vault.index.space
        vector = first_vector(connection, memory.n)
        is_embedded = vector is not None and table.fits(vector)
        cosines = table.cosines(vector, slots) if vector is not None and is_embedded else np.zeros(len(slots))
    own, *theirs = (content_terms(each.text[:_COMPARED_CHARACTERS]) for each in (memory, *others))
    holders = Counter(term for terms in theirs for term in terms & own)
    shared = np.array([sum(1 / holders[term] for term in terms & own) for terms in theirs])
    scores = np.maximum([space.likeness(cosine) for cosine in cosines], 0)
    scores += np.minimum(shared, 2) * (_SHARED_WEIGHT if is_embedded else 0.5)  # with no vectors, words are all
    return {int(slots[i]): float(scores[i]) for i in np.argsort(-scores)[:count] if scores[i] >= _CLOSE}


def _best(slots: Slots, scores: NDArray[np.floating], count: int) -> Slots:
    """Returns the `count` best slots, best first, and the newer of equals."""
    if len(slots) > count:
        kept = scores >= np.partition(scores, -count)[-count]
        slots, scores = slots[kept], scores[kept]
    return slots[np.lexsort((-slots, -scores))[:count]]


def _nearest(vault: Vault, vector: Vector, eligible: NDArray[np.bool_], shortlist: Slots) -> list[int]:
    with vault.index.current():
        table = vault.index.vectors
        if not table.fits(vector):
            return []
        if vault.index.size <= _MOST_TO_SCAN:
            slots = np.flatnonzero(eligible)
            scores = table.centred_similarities(vector, np.pad(eligible, (0, vault.index.size - len(eligible))))[slots]
        else:
            slots, scores = shortlist, table.cosines(vector, shortlist)
    return [int(n) for n in _best(slots, scores, _BY_VECTOR)]


def _shared_concepts(connection: Connection, reading: ParsedText, size: int, count: int) -> Floats:
    """By slot, the rarity of each concept that the memory holds in any wording."""
    groups = _term_groups(reading)
    frequency = keywords.frequencies(connection, {term for terms in groups for term in terms})
    scores = np.zeros(size, np.float32)
    budget = _MOST_POSTINGS
    for holders, terms in sorted((sum(frequency.get(term, 0) for term in terms), terms) for terms in groups):
        if (budget := budget - holders) < 0:
            break
        if held := [keywords.postings(connection, term)[0] for term in terms if term in frequency]:
            slots = np.concatenate(held)
            scores[slots[slots < size]] += groups[terms] * inverse_frequency(holders, count)
    return scores


def _term_groups(reading: ParsedText) -> dict[tuple[str, ...], float]:
    groups = {_terms([word.text]): _WORDING_WEIGHT * _SUBJECT_WEIGHT for word in reading.words if word.key in _SELF}
    for frame in reading.frames:
        groups |= {terms: _SUBJECT_WEIGHT for sign, terms in _SELF.items() if sign in frame.signs}
        for word in frame.words + frame.former:
            if len(groups) >= _MOST_CONCEPTS:
                return groups
            if word.key not in LIGHT_VERBS:
                # A rival keeps the subject, and often its very words, but has another value.
                weight = _SUBJECT_WEIGHT if word.role == "subject" else _VALUE_WEIGHT if word.kind else 1
                groups[_terms([word.text])] = _WORDING_WEIGHT * weight
                groups[_terms([word.text, *FORMS.get(word.key, ())])] = weight
            if alternatives := _alternatives(word):
                groups.setdefault(_terms(alternatives), _ALTERNATIVE_WEIGHT)
    return groups


def _alternatives(word: Word) -> list[str]:
    """Returns the words that would rule this one out, as a rival may share none: "I am single" and "I got married"."""
    keys = [*_MEMBERS.get(word.kind, ()), *EXCLUDED.get(word.key, ())]
    keys += [state for state, ruled_out in EXCLUDED.items() if word.key in ruled_out or word.kind in ruled_out]
    return [form for key in keys for form in FORMS.get(key, ())]


def _terms(forms: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({term for form in forms if (term := _KNOWN_TERMS.get(form) or _term_of(form))}))


def _term_of(form: str) -> str:
    """The one term of the keyword index that best stands for a form."""
    terms = [term for piece in pieces(form) for term in (piece.joined[:1] if piece.unspaced else ()) or piece.parts]
    return max(terms, key=len, default="")


_KNOWN_TERMS = {form: _term_of(form) for forms in FORMS.values() for form in forms}
