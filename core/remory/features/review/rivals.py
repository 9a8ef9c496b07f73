"""Finding the memories that conflict with one, or repeat it, without comparing all pairs."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from remory.base.clock import DAY
from remory.errors import ModelError
from remory.language.statements.clauses import ParsedText
from remory.language.statements.lexicon.entries import EXCLUDED, FORMS, IMPLIED, KIND_OF, LIGHT_VERBS
from remory.language.statements.reader_verdict import Case, judge
from remory.language.statements.verdict import Verdict, compare_parsed
from remory.language.statements.words import Word
from remory.models.base import Embedder, unit_length
from remory.search.matches import inverse_frequency
from remory.search.vector_table import Floats, Slots
from remory.store import extracted_facts, keywords
from remory.store.database import Connection, column
from remory.store.origins import EXTRACTION, is_own_output
from remory.store.records import MemoryRecord, memories_by_number
from remory.store.vectors import SPAN_BYTES
from remory.text.chunks import Vector
from remory.text.front_matter import date_in_name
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
        vector = _stored_vector(connection, memory.n)
    holders = np.flatnonzero(eligible & (scores > 0))
    # Of two that share as much, the shorter has less that differs.
    shortlist = _best(holders, scores[holders] / (1 + lengths[holders]) ** 0.2, _SHORTLIST)
    nearest = [] if vector is None else _nearest(vault, vector, eligible, shortlist)
    return list(dict.fromkeys([*shortlist[: _BY_WORDS + _BY_VECTOR - len(nearest)].tolist(), *nearest]))


def closest(vault: Vault, memory: MemoryRecord, others: Sequence[MemoryRecord], count: int) -> dict[int, float]:
    """Those that are worth the reader's time, each with its likeness in meaning, raised by shared rare words."""
    slots = np.array([other.n for other in others], np.intp)
    with vault.index.current() as connection:
        table, space = vault.index.vectors, vault.index.space
        vector = _stored_vector(connection, memory.n)
        is_embedded = vector is not None and table.fits(vector)
        cosines = table.cosines(vector, slots) if vector is not None and is_embedded else np.zeros(len(slots))
    own, *theirs = (content_terms(each.text[:_COMPARED_CHARACTERS]) for each in (memory, *others))
    holders = Counter(term for terms in theirs for term in terms & own)
    shared = np.array([sum(1 / holders[term] for term in terms & own) for terms in theirs])
    scores = np.maximum([space.likeness(cosine) for cosine in cosines], 0)
    scores += np.minimum(shared, 2) * (_SHARED_WEIGHT if is_embedded else 0.5)  # with no vectors, words are all
    return {int(slots[i]): float(scores[i]) for i in np.argsort(-scores)[:count] if scores[i] >= _CLOSE}


def _best(slots: Slots, scores: NDArray[np.floating], count: int) -> Slots:
    """Best first, and the newer of equals."""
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
            scores = table.centred_similarities(vector, vault.index.size)[slots]
        else:
            slots, scores = shortlist, table.cosines(vector, shortlist)
    return [int(n) for n in _best(slots, scores, _BY_VECTOR)]


def _stored_vector(connection: Connection, n: int) -> Vector | None:
    row = connection.execute("SELECT length(spans), data FROM vector WHERE memory = ?", (n,)).fetchone()
    if row is None:
        return None
    return unit_length(np.frombuffer(row[1], np.int8).reshape(row[0] // SPAN_BYTES, -1)[0].astype(np.float32))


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
    """A rival may share no word: "I am single" and "I got married"."""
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


_MOST_EMBEDDINGS, _MOST_FOR_READER = 4, 3
_MOST_CHARACTERS_READ = 12_000
_MOST_OF_ITS_ANCHOR = 16
_MOST_KNOWN_VECTORS = 2000
# The same values come up again and again. They are kept by hash, so that no word outlives its memory.
_KNOWN_VECTORS: WeakKeyDictionary[Embedder, dict[int, Vector]] = WeakKeyDictionary()


def is_statement(memory: MemoryRecord) -> bool:
    """Messages, logs and a journal's entries record what was said or done, which no later statement makes wrong."""
    is_journal = memory.conversation and any(date_in_name(name or "") for name in (memory.topic, memory.title))
    return memory.kind in KINDS and not is_own_output(memory) and not is_journal


def have_one_subject(memories: Iterable[MemoryRecord]) -> bool:
    """Two tickets may be in the same state, or in opposite ones."""
    return len({memory.anchor for memory in memories if memory.anchor}) <= 1


def rivals(
    vault: Vault, memory: MemoryRecord, read: Callable[[str], ParsedText] = ParsedText
) -> list[tuple[MemoryRecord, Verdict]]:
    """The live statements of its scope that oppose or repeat it, best first. Not for use in a transaction."""
    if not is_statement(memory):
        return []
    numbers = candidates(vault, memory, read(memory.text))
    with vault.database.read() as connection:
        numbers = list(dict.fromkeys([*_of_its_anchor(connection, memory), *numbers]))
        records = memories_by_number(connection, numbers)
        said = extracted_facts.last_said(connection, [memory, *records.values()])
    others = [
        other for other in filter(None, map(records.get, numbers)) if _are_comparable(memory, other, vault.clock())
    ]
    embed = _Embedder(vault)
    pairs: dict[int, tuple[ParsedText, ParsedText, Verdict]] = {}
    budget = _MOST_CHARACTERS_READ
    for other in others:
        if budget <= 0 and len(other.text) > ParsedText.SENTENCE:
            continue
        vault.yield_to_reads()
        budget -= min(len(other.text), ParsedText.MOST_CHARACTERS)
        are_notes = memory.origin == other.origin == EXTRACTION
        ordered = sorted((memory, other), key=lambda each: (said[each.n] if are_notes else each.time, each.n))
        old, new = (
            read(each.text) if memory.speaker == other.speaker else ParsedText(each.text, each.speaker)
            for each in ordered
        )
        pairs[other.n] = old, new, embed.judge(old, new)
    verdicts = {n: verdict for n, (_, _, verdict) in pairs.items()} | _by_reader(vault, memory, records, pairs)
    found = [(records[n], verdict) for n, verdict in verdicts.items() if _may_hold(verdict, memory, records[n])]
    with vault.database.read() as connection:
        found = [(other, verdict) for other, verdict in found if not _were_both_kept(connection, memory, other)]
    return sorted(found, key=lambda rival: (-rival[1].confidence, -rival[0].time, -rival[0].n))


def _by_reader(
    vault: Vault,
    memory: MemoryRecord,
    records: dict[int, MemoryRecord],
    pairs: dict[int, tuple[ParsedText, ParsedText, Verdict]],
) -> dict[int, Verdict]:
    """It checks what the rules found, and looks at the closest. Without it the rules' verdicts stand."""
    if not (reader := vault.models.reader) or not pairs:
        return {}
    pairs = {n: pair for n, pair in pairs.items() if records[n].speaker == memory.speaker}
    suspects = [n for n, (_, _, verdict) in pairs.items() if verdict.relation != "compatible"]
    # A document's sections are many, and lean on their surroundings.
    stated = [records[n] for n in pairs if not (memory.conversation or records[n].conversation)]
    close = dict.fromkeys(suspects, 0.0) | (closest(vault, memory, stated, _MOST_FOR_READER) if stated else {})
    try:
        return dict(zip(close, judge(reader, [Case(*pairs[n], close[n]) for n in close]), strict=True))
    except ModelError:
        vault.checkpoint()  # if the vault is closing, the work is left for next time
        return {}


def _may_hold(verdict: Verdict, memory: MemoryRecord, other: MemoryRecord) -> bool:
    """What an assistant once found, and what one turn says, outdate nothing."""
    if verdict.relation != "conflict":
        return verdict.relation != "compatible" and extracted_facts.is_assistants(
            memory
        ) == extracted_facts.is_assistants(other)
    are_one_turn = memory.origin == other.origin == EXTRACTION and memory.time == other.time
    return not (are_one_turn or extracted_facts.is_assistants(memory) or extracted_facts.is_assistants(other))


def _were_both_kept(connection: Connection, *pair: MemoryRecord) -> bool:
    """To undo a revision is to answer that both stand."""
    return max(extracted_facts.put_back_at(connection, each) for each in pair) >= max(each.created for each in pair)


def _of_its_anchor(connection: Connection, memory: MemoryRecord) -> list[int]:
    """Among the candidates, the like words of other anchors may have crowded these out."""
    if not memory.anchor:
        return []
    sql = (
        "SELECT n FROM memory WHERE anchor = ? AND +scope = ? AND +status = 'active' AND n != ? ORDER BY n DESC LIMIT ?"
    )
    return column(connection, sql, memory.anchor, memory.scope, memory.n, _MOST_OF_ITS_ANCHOR)


def _are_comparable(memory: MemoryRecord, other: MemoryRecord, now: int) -> bool:
    if not is_statement(other) or not other.is_live(now) or not have_one_subject((memory, other)):
        return False
    return not (memory.kind == other.kind == "event" and abs(memory.time - other.time) >= DAY // 24)


class _Embedder:
    """Rations the model's time. The rules do without it when it is spent, absent or failing."""

    def __init__(self, vault: Vault) -> None:
        self._embedder = vault.models.embedder if vault.embedding.can_run else None
        self._calls_left = _MOST_EMBEDDINGS
        self._index = vault.index

    def judge(self, old: ParsedText, new: ParsedText) -> Verdict:
        if self._embedder and self._calls_left > 0:
            try:
                return compare_parsed(old, new, self._likeness)
            except ModelError:
                self._calls_left = 0
        return compare_parsed(old, new)

    def _likeness(self, first: str, second: str) -> float:
        ours, theirs = self._embed((first, second))
        return self._index.space.likeness(float(ours @ theirs))

    def _embed(self, texts: Sequence[str]) -> list[Vector]:
        assert self._embedder
        self._calls_left -= 1
        known = _KNOWN_VECTORS.setdefault(self._embedder, {})
        found = {text: known.get(hash(text)) for text in texts}
        if missing := [text for text, vector in found.items() if vector is None]:
            if len(known) > _MOST_KNOWN_VECTORS:
                known.clear()
            for text, chunks in zip(missing, self._embedder.embed_texts(missing), strict=True):
                found[text] = known[hash(text)] = chunks[0].vector
        return [vector for text in texts if (vector := found[text]) is not None]
