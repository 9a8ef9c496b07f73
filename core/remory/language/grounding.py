"""The one check on a model's text: it cites its sources, adds no name, number or command, and follows from them.

`refusal` is the check. `vault/grounding.py` runs it on stored memories, with the vault's reader.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import combinations
from typing import NamedTuple

from remory.base.clock import DAY, to_datetime
from remory.language.polarity import Clause, clauses_of
from remory.language.prose import any_of, is_asserted, sentences
from remory.language.relations.name_tags import tags_in
from remory.language.statements.quantities import CALENDAR, Quantity, in_digits, same_clock, scan
from remory.language.statements.verdict import compare
from remory.masking import drop_private, mask
from remory.models.base import Turn
from remory.models.local import LocalReader
from remory.phrase import Phrase
from remory.text.patterns import regex
from remory.text.periods import find_periods
from remory.text.sentences import sentences_of, unbulleted_sentences
from remory.text.stop_words import STOP_CHARACTERS
from remory.text.terms import UNSPACED, phrase_of, pieces
from remory.text.words import content_stems, content_terms, has_han, is_chatter, is_negated, one_line

LONGEST_TEXT = 2000

_IDENTIFIER = regex(r"\b\w+(?:[./@:_\\]+\w+)+|(?<![\w-])--?[A-Za-z][\w-]*|\b[A-Za-z]+\d\w*", re.ASCII)
_CAPITALISED = regex(r"(?<=[^.?!:] )[A-Z][A-Za-z]+\b|\b[A-Z][a-z]*[A-Z]\w*", re.ASCII)
_QUOTED_CODE = regex(r"`+([^`]+)`+")
_SHELL_SYNTAX = regex(r"[<>|$&{}\[\]]")
_NOT_AN_IDENTIFIER = regex(r"[\d.:/]+(?:[ap]m)?|e\.g|i\.e|and/or|[ap]\.m|v\d+", re.IGNORECASE)
_PASSIVE = regex(r"\b(?:by|(?:is|are|was|were|be|been|gets?) \w+(?:ed|en|t))\b|[被由把]", re.IGNORECASE)
_ONE_WAY = frozenset(phrase_of("before after than to over into 比 再 给 到 成"))
# What it takes to report or conclude something, which no source need hold.
_FRAMING = frozenset(
    phrase_of(
        "user person owner assistant agent project repo tend usually often always repeatedly regularly consistently "
        "keep prefer like want seem likely appear habit pattern cause lead follow depend make get happen recur come "
        "back whenever across every several rather instead use need must require say ask decide first still "
        "用户助手项目通常经常往往总是倾向于喜欢偏好习惯反复多次每导致因为所以似乎可能会容易之后以前时而使要需必须先应该一律已有"
    )
)
_NEAREST = 3
# Shares of a clause's words that its sources hold.
_BORNE_OUT, _REWORDED, _RESTATED = 0.5, 0.3, 0.6
_MOST_OWN_WORDS = 3
# The reader's probabilities.
_SAME, _OUTDATES, _MAY_OUTDATE, _IS_NAME = 0.7, 0.8, 0.3, 0.8


class Cited(NamedTuple):
    """A text that a model cites. With the `time` that it was said, "tomorrow" in it may become a date."""

    text: str
    time: int | None = None


class _Sentence(NamedTuple):
    text: str
    time: int
    clauses: list[Clause]
    keys: set[str]


def refusal(text: str, sources: Sequence[Cited], reader: LocalReader, *, names: Sequence[str] = ()) -> Phrase | None:
    """Return why a text cannot be drawn from these sources, or None if it passes.

    Each of its sentences may rest on any of them. `names` need no source: the project's, and the speakers'.
    """
    if not sources:
        return Phrase("It cites no source.")
    if len(text) > LONGEST_TEXT:
        return Phrase("It is longer than {most} characters.", most=LONGEST_TEXT)
    if mask(drop_private(text)) != text or not text.replace("\n", " ").isprintable():
        return Phrase("It holds a secret, a private span or an invisible character.")
    claims = [claim for each in unbulleted_sentences(text) if (claim := _sentence(each, 0)).keys]
    if not claims:
        return Phrase("It says nothing.")
    together = "\n".join([*(source.text for source in sources), *names])
    if value := _added_number(claims, sources, together) or _added_name(claims, together, reader):
        return Phrase("It adds “{value}”, which none of its sources has.", value=one_line(value, 80))
    said = [_sentence(each, source.time or 0) for source in sources for each in sentences_of(source.text)]
    given = _FRAMING.union(*(clause.keys for name in names for clause in clauses_of(name)))
    return next(filter(None, (_objection(claim, said, given, reader) for claim in claims)), None)


def _sentence(text: str, time: int) -> _Sentence:
    clauses = clauses_of(text)
    return _Sentence(text, time, clauses, {key for clause in clauses for key in clause.keys})


def _quantities(text: str) -> set[Quantity]:
    return {each for each in scan(in_digits(text)) if isinstance(each, Quantity)}


def _added_number(claims: Sequence[_Sentence], sources: Sequence[Cited], together: str) -> str | None:
    """Return the first clause's number, amount or date that the sources hold in no spelling."""
    held = _quantities(together) | {Quantity("number", each) for each in _NUMBER.findall(in_digits(together))}
    held |= {Quantity("number", str(count)) for count in range(1, len(sources) + 1) if len(sources) > 1}
    days = [_quantities(f"{day} {day:%A}") for source in sources for day in _days_meant(source)]
    for clause in (clause for claim in claims for clause in claim.clauses):
        added = {each for each in _quantities(clause.text) if not _is_among(each, held)}
        dates = {each for each in _quantities(clause.text) if each.kind in CALENDAR}
        if any(dates - held <= day and len(dates & day) >= min(len(dates), 2) for day in days):
            added -= dates
        if added := {each for each in added if each.kind not in ("when", "frequency", "daypart") or not held}:
            written = _NUMBER.findall(clause.text)
            return next((each for each in written if not find_spelling(together, each)), clause.text)
    return None


def _is_among(quantity: Quantity, held: set[Quantity]) -> bool:
    if quantity.kind == "clock":
        return any(each.kind == "clock" and same_clock(each.value, quantity.value) for each in held)
    return quantity in held


def _days_meant(source: Cited) -> Iterator[date]:
    """Yield the day that a source was said on, and the ends of each period that it names. "On Friday" may lie ahead."""
    if source.time is None:
        return
    yield to_datetime(source.time).date()
    for period in find_periods(source.text, source.time):
        yield from (period.first, period.last)
    for ahead in range(7):
        day = to_datetime(source.time + ahead * DAY).date()
        if _quantities(f"{day:%A}") <= _quantities(source.text):
            yield from (day, day - timedelta(7))


def _added_name(claims: Sequence[_Sentence], together: str, reader: LocalReader) -> str | None:
    """Return the first name, address, option or command that the sources lack."""
    stems = set(phrase_of(together)) | _FRAMING
    for claim, labelled in zip(claims, reader.label([Turn(claim.text) for claim in claims]), strict=True):
        exact = [*_QUOTED_CODE.findall(claim.text), *_IDENTIFIER.findall(claim.text)]
        for value in exact:
            if not _NOT_AN_IDENTIFIER.fullmatch(value) and not find_spelling(together, value):
                return str(value)
        if symbol := next((each for each in _SHELL_SYNTAX.findall(claim.text) if each not in together), None):
            return str(symbol)
        named = (_LATIN_WORD if has_han(claim.text) else _CAPITALISED).findall(claim.text)
        named += [tag.name for tag in tags_in(claim.text, labelled.turn) if tag.probability >= _IS_NAME]
        for name in named:
            is_held = name in together if has_han(name) else content_stems(name) <= stems
            if not is_held and not _quantities(name):
                return str(name)
    return None


def _objection(
    claim: _Sentence, said: Sequence[_Sentence], given: frozenset[str], reader: LocalReader
) -> Phrase | None:
    """Return why one sentence does not follow from the sources' sentences."""
    own = claim.keys - given or claim.keys
    ranked = sorted(said, key=lambda each: (len(own & each.keys), each.time), reverse=True)
    near = [each for each in ranked[:_NEAREST] if own & each.keys]
    quoted = one_line(claim.text, 80)
    if not near:
        return Phrase("Its sources do not say “{claim}”.", claim=quoted)
    relations = reader.compare([(each.text, claim.text) for each in near])
    is_same = any(each.same >= _SAME for each in relations)
    held = given.union(*(each.keys for each in said))
    for clause in claim.clauses:
        words = {key for key in clause.keys - given if "=" not in key}
        lacking, most = len(words - held), _MOST_OWN_WORDS * (2 if has_han(clause.text) else 1)
        if lacking > min(most, (1 - (_REWORDED if is_same else _BORNE_OUT)) * len(words)) and (lacking > 1):
            return Phrase("Its sources do not say “{claim}”.", claim=one_line(clause.text, 80))
    support = near[0]
    is_doubted = relations[0].outdates >= _MAY_OUTDATE
    for clause in claim.clauses:
        is_close = is_doubted or len(clause.keys & support.keys) >= _RESTATED * len(clause.keys)
        if (is_close and _turns_a_denial(clause, said, given)) or _swaps(clause, said):
            return Phrase("Its sources say otherwise than “{claim}”.", claim=one_line(clause.text, 80))
    is_whole = own <= support.keys
    if relations[0].outdates >= _OUTDATES and not is_whole and not own <= held:
        return Phrase("Its sources say otherwise than “{claim}”.", claim=quoted)
    later = [each for each in ranked[: 2 * _NEAREST] if each.time > support.time and own & each.keys]
    for each, relation in zip(later, reader.compare([(claim.text, each.text) for each in later]), strict=True):
        if relation.outdates >= _OUTDATES and not (each.keys - support.keys) & own:
            return Phrase("A later source outdates “{claim}”.", claim=quoted)
    return None


def _turns_a_denial(clause: Clause, said: Sequence[_Sentence], given: frozenset[str]) -> bool:
    """Whether the clause denies what the sources only affirm, or affirms what they only deny."""
    theirs = [each for sentence in said for each in sentence.clauses]
    denied = {key for each in theirs for run in each.denials for key in run}
    denied |= {key for sentence in said if not is_asserted(sentence.text) for key in sentence.keys}
    affirmed = {key for each in theirs for key in each.affirmed}
    if any(set(run) & affirmed and not (set(run) - given or set(run)) & denied for run in clause.denials):
        return True
    ours = {key for run in clause.denials for key in run}
    runs = (set(run) - given or set(run) for each in theirs for run in each.denials)
    return any(
        2 * len(run & clause.affirmed) > len(run) and not run & ours and (run & clause.affirmed) - affirmed
        for run in runs
    )


def _swaps(clause: Clause, said: Sequence[_Sentence]) -> bool:
    """Whether two words have changed sides of a third, as in "Ann reviews Bob", and no source has them so."""
    ours = _triples(clause)
    theirs = {
        triple
        for sentence in said
        for each in sentence.clauses
        if bool(_PASSIVE.search(each.text)) == bool(_PASSIVE.search(clause.text))
        for triple in _triples(each)
    }
    return any(triple[::-1] in theirs and triple not in theirs for triple in ours)


def _triples(clause: Clause) -> set[tuple[str, ...]]:
    keys = [word.key for word in clause.words if word.is_content or word.key in _ONE_WAY][:24]
    return {each for each in combinations(keys, 3) if not _ONE_WAY & {each[0], each[2]}}


# What follows gives way to `refusal`.
_LONGEST_QUOTE = 400
# A wrong one does harm however well the rest is borne out: numbers, names within a sentence, addresses and options.
_VALUES = (
    regex(r"(?<![A-Za-z\d])[A-Za-z]*\d[A-Za-z\d]*(?:[.,:-]\d[A-Za-z\d]*)*"),
    regex(r"(?<=[^.?!] )(?<!\n- )[A-Z][A-Za-z]+\b", re.ASCII),
    regex(r"\b\w+(?:[./@:_\\]+\w+)+|(?<![\w-])--?[A-Za-z][\w-]*", re.ASCII),
)
_LATIN_WORD = regex(r"\b[A-Za-z]{2,}\b", re.ASCII)
_NUMBER = regex(r"\d+(?:[.:,-]\d+)*")
_FIRST_PERSON = any_of(r"\b(?:I|me|my|we|our|user)\b", "我|用户")
_MARKUP = regex(r"[\x00-\x1f<>`]")


FEWEST_SOURCES = 2
_SHORTEST_QUOTE_TERMS = 2
_FROM_SOURCES = 0.7
_OWN_WORDS = 2
# What it takes to draw a conclusion, which no source need hold.
_CONCLUDING = (
    "user person tend usually often always repeatedly regularly consistently keep prefer like seem likely appear "
    "habit pattern cause lead follow depend make get happen recur come back whenever across every several "
    "rather instead"
)
_CONCLUDING_TERMS = content_terms(_CONCLUDING)
_CONCLUDING_CHARACTERS = STOP_CHARACTERS | set(
    "用户通常经常往往总是倾向于喜欢偏好习惯反复多次每次导致因为所以似乎可能会容易之后以前时而"
)
_SHELL_SYMBOLS = frozenset("<>|`$&{}[]")
_AVOIDING = regex(r"\b(?:stop|avoid)\b", re.IGNORECASE)
_CHARACTER = regex(f"[{UNSPACED}]")


class Source:
    """A text that a chat model read, against which its answer is checked."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._sentences = sentences(text)

    def quoted(self, quote: str) -> str | None:
        """Return the text's own spelling of a quote. None if the text lacks it, or it is only small talk."""
        if not 0 < len(quote) <= _LONGEST_QUOTE or is_chatter(quote):
            return None
        return find_spelling(self.text, quote)

    def around(self, quote: str) -> str:
        """Return a quote's whole sentence, since a quote can leave out a "not" or an "if"."""
        return next((sentence for sentence in self._sentences if quote in sentence), quote)

    def affirms(self, quote: str) -> bool:
        """Whether the quote's sentence is a statement without a negation."""
        sentence = self.around(quote)
        return is_asserted(sentence) and not is_negated(sentence)

    def bears_out(self, wording: str, quote: str, share: float) -> bool:
        """Whether a wording's values are in the quote, `share` of its words are in the text, and no negation
        differs.
        """
        terms = _content_words(wording)
        return (
            bool(terms)
            and _is_plain_and_from(wording, quote)
            and len(terms & _content_words(self.text)) >= share * len(terms)
            and is_negated(wording) == is_negated(self.around(quote))
        )

    def is_asked_by(self, question: str, quote: str) -> bool:
        """Whether a question is about the quote, and adds no value to it."""
        same_subject = _content_words(question) & _content_words(quote) or (
            speaks_of_self(question) and speaks_of_self(quote)
        )
        return question.endswith(("?", "？")) and bool(same_subject) and _is_plain_and_from(question, quote)


def says_the_same(wording: str, joined: Sequence[str]) -> bool:
    """Whether a wording can stand for these sentences: no new word, and no number or negation lost or gained."""
    together = " ".join(joined)
    words, theirs = content_stems(wording), content_stems(together)
    return (
        words <= theirs
        and 2 * len(words) > len(theirs)
        and _adds_no_value(wording, together)
        and set(_NUMBER.findall(wording)) == set(_NUMBER.findall(together))
        and set(map(is_negated, joined)) == {is_negated(wording)}
    )


def supports(sources: Sequence[str], wording: str, *, is_claim: bool) -> bool:
    """Whether several texts bear out what was drawn from them.

    A claim must also draw on each source, contradict none, and do more than repeat one or string them together.
    """
    if len(sources) < FEWEST_SOURCES:
        return False
    if mask(drop_private(wording)) != wording or not wording.replace("\n", " ").isprintable():
        return False
    together = " ".join(sources)
    if not _adds_no_value(wording, together) or _SHELL_SYMBOLS.intersection(wording).difference(together):
        return False
    ours, theirs = _units(wording), [_units(source) for source in sources]
    allowed = _OWN_WORDS * (2 if _CHARACTER.search(wording) else 1)
    if len(ours) < 2 or len(ours.difference(*theirs)) > min(allowed, (1 - _FROM_SOURCES) * len(ours)):
        return False
    if _is_against(wording) not in map(_is_against, sources):
        return False
    return not is_claim or all(
        ours & own
        and not _holds(source, wording)
        and not (len(own) > 2 and _holds(wording, source))
        and compare(source, wording).relation != "conflict"
        for source, own in zip(sources, theirs, strict=True)
    )


def quotes(source: str, quote: str) -> bool:
    """Whether the source holds the quote, and the quote is long enough to mean something."""
    return len(content_terms(quote)) >= _SHORTEST_QUOTE_TERMS and _holds(source, quote)


def find_spelling(text: str, words: str) -> str | None:
    """Return the text's spelling of these whole words, whatever their case and spacing, or None."""
    spaced = r"\s+".join(map(re.escape, words.split()))
    found = re.search(rf"(?<![A-Za-z0-9]){spaced}(?![A-Za-z0-9])", text, re.IGNORECASE) if spaced else None
    return found[0] if found else None


def speaks_of_self(text: str) -> bool:
    return bool(_FIRST_PERSON.search(text))


def _is_plain_and_from(wording: str, quote: str) -> bool:
    return not _MARKUP.search(wording) and _adds_no_value(wording, quote)


def _adds_no_value(wording: str, quote: str) -> bool:
    is_chinese = any(piece.unspaced for piece in pieces(wording))
    patterns = (*_VALUES, _LATIN_WORD) if is_chinese else _VALUES
    return all(find_spelling(quote, value) for pattern in patterns for value in pattern.findall(wording))


def _content_words(text: str) -> set[str]:
    return content_stems(text) - STOP_CHARACTERS


def _holds(text: str, part: str) -> bool:
    """Whether the text contains the part, whatever their case and spacing and the part's full stop."""
    return " ".join(part.casefold().split()).strip(".。") in " ".join(text.casefold().split())


def _is_against(text: str) -> bool:
    return is_negated(text) or bool(_AVOIDING.search(text))


def _units(text: str) -> set[str]:
    """Return the stems and single characters to compare: a new sentence pairs its sources' characters differently."""
    stems = {term for term in content_terms(text) if not _CHARACTER.match(term)}
    return (stems - _CONCLUDING_TERMS) | (set(_CHARACTER.findall(text)) - _CONCLUDING_CHARACTERS)
