"""The reader's second opinion on two statements, joined with the rules' verdict."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple
from weakref import WeakKeyDictionary

from remory.language import spans
from remory.language.relations.attributes import WITH_THE_JOB
from remory.language.relations.rules import read_text
from remory.language.statements.clauses import ParsedText
from remory.language.statements.verdict import COMPATIBLE, Verdict
from remory.models.base import Relation, Turn
from remory.models.local import LocalReader
from remory.models.reader_format import NOTE_LABELS
from remory.text.sentences import Span
from remory.text.tokens import estimate_tokens
from remory.text.words import content_terms

# Probabilities. The reader needs less where the rules agree, or where the newer text announces a change.
_OUTDATES, _SAME = 0.96, 0.9
_OUTDATES_AS_ANNOUNCED, _SURELY_AS_ANNOUNCED, _ANNOUNCES = 0.3, 0.75, 0.25
_OVERRULED, _CONFIRMED = 0.003, 0.5
_REPEATS_LIKENESS = 0.8

_ONE_STATEMENT = 44  # tokens
_MOST_STATEMENTS, _FEWEST_SHARED_TERMS = 3, 2
_MOST_KNOWN = 4000
_HOME, _JOB = {"home"}, {"employer", *WITH_THE_JOB}
# Both sides of a pair are examined, and again when a vector changes. Kept by hash, so that no word outlives its memory.
_RELATIONS: WeakKeyDictionary[LocalReader, dict[int, Relation]] = WeakKeyDictionary()
_STATEMENTS: WeakKeyDictionary[LocalReader, dict[int, list[Span]]] = WeakKeyDictionary()


class Case(NamedTuple):
    """Two texts to judge, with the rules' verdict and the similarity of their vectors."""

    old: ParsedText
    new: ParsedText
    by_rules: Verdict
    likeness: float


def judge(reader: LocalReader, cases: Sequence[Case]) -> list[Verdict]:
    """Return the final verdict on each case."""
    parts = _statements(reader, {reading.text for case in cases for reading in (case.old, case.new)})
    crossed = [_crossed(case.old.text, case.new.text, parts) for case in cases]
    relations = _relations(reader, {texts for each in crossed for texts in each.values()})
    return [
        _joined(reader, case, {places: relations[texts] for places, texts in each.items()})
        for case, each in zip(cases, crossed, strict=True)
    ]


def _crossed(older: str, newer: str, parts: dict[str, list[Span]]) -> dict[tuple[Span, Span], tuple[str, str]]:
    """Return the pairs of statements to compare. Where there are several, only those with a subject in common."""
    pairs = {(a, b): (older[slice(*a)], newer[slice(*b)]) for a, b in product(parts[older], parts[newer])}
    return {
        places: (first, second)
        for places, (first, second) in pairs.items()
        if len(pairs) == 1 or len(content_terms(first) & content_terms(second)) >= _FEWEST_SHARED_TERMS
    }


def _joined(reader: LocalReader, case: Case, relations: dict[tuple[Span, Span], Relation]) -> Verdict:
    old, new, by_rules, likeness = case
    if by_rules.confidence == 1 or not relations:
        return by_rules._replace(is_sure=by_rules.confidence == 1)
    disputed, (_, outdates, same) = max(relations.items(), key=lambda each: each[1].outdates)
    is_whole = disputed == ((0, len(old.text)), (0, len(new.text)))
    if by_rules.relation == "duplicate":
        return by_rules._replace(is_sure=same >= _CONFIRMED)
    if by_rules.relation == "conflict" and not (is_whole and outdates < _OVERRULED):
        return by_rules._replace(is_sure=outdates >= _CONFIRMED)
    if outdates >= (_OUTDATES_AS_ANNOUNCED if len(relations) == 1 else _OUTDATES):  # the best of several flatters
        older, newer = old.text[slice(*disputed[0])], new.text[slice(*disputed[1])]
        if _leaves_standing(newer, older, outdates):
            return COMPATIBLE
        is_announced = _announces_change(reader, newer)
        if is_announced or outdates >= _OUTDATES:
            is_sure = is_announced and outdates >= _SURELY_AS_ANNOUNCED
            return Verdict("conflict", round(0.9 * outdates, 2), "changed", None if is_whole else disputed, is_sure)
    is_repeat = is_whole and same >= _SAME and likeness >= _REPEATS_LIKENESS
    # "We moved from A to B" has all the words of "We use A".
    if is_repeat and _announces_change(reader, old.text) == _announces_change(reader, new.text):
        return Verdict("repeat", round(0.9 * same, 2), "same statement in other words", is_sure=True)
    return COMPATIBLE


def _leaves_standing(newer: str, older: str, outdates: float) -> bool:
    """Whether one is only about a home and the other only about a job. A new job changes no home.

    "Moved to X" is taken for a home, though X may be a firm, so there a confident reader is believed.
    """
    new, old = ({claim.attribute for claim in read_text(text, 0).claims} for text in (newer, older))
    if new == _HOME:
        return bool(old) and old <= _JOB and outdates < _SURELY_AS_ANNOUNCED
    return old == _HOME and bool(new) and new <= _JOB


def _announces_change(reader: LocalReader, text: str) -> bool:
    return bool(reader.label([Turn(text)])[0].turn.probability("change", "yes").mean() >= _ANNOUNCES)


def _by_numbers(relation: Relation, older: str, newer: str) -> Relation:
    """Count the same statement with another number as a change, since the reader has a poor eye for digits."""
    first, second = (
        {word.key for word in ParsedText(text).words if any(map(str.isdigit, word.key))} for text in (older, newer)
    )
    if first <= second or second <= first:
        return relation
    return Relation(relation.stands, relation.outdates + relation.same, 0)


def _statements(reader: LocalReader, texts: set[str]) -> dict[str, list[Span]]:
    """Return each text's statements: a short text whole, or the sentences that the reader finds most worth a note."""
    known = _STATEMENTS.setdefault(reader, {})
    short = {text: [(0, len(text))] for text in texts if estimate_tokens(text) <= _ONE_STATEMENT}
    found = {text: spots for text in texts if (spots := known.get(hash(text))) is not None} | short
    unread = list(texts - found.keys())
    if len(known) > _MOST_KNOWN:
        known.clear()
    for text, labelled in zip(unread, reader.label([Turn(text) for text in unread]), strict=True):
        found[text] = known[hash(text)] = spans.likeliest_sentences(text, labelled.turn, NOTE_LABELS)[:_MOST_STATEMENTS]
    return found


def _relations(reader: LocalReader, pairs: set[tuple[str, str]]) -> dict[tuple[str, str], Relation]:
    known = _RELATIONS.setdefault(reader, {})
    found = {pair: relation for pair in pairs if (relation := known.get(hash(pair)))}
    unread = list(pairs - found.keys())
    if len(known) > _MOST_KNOWN:
        known.clear()
    for pair, relation in zip(unread, reader.compare(unread), strict=True):
        found[pair] = known[hash(pair)] = _by_numbers(relation, *pair)
    return found
