"""The one check on a model's text: it cites its sources, adds no name, number or command, and follows from them.

`refusal` is the check. `vault/grounding.py` runs it on stored memories, with the vault's reader.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple, TypeVar

from remory.base.clock import DAY, to_datetime
from remory.language.polarity import Clause, clauses_of, has_an_opposite, joined, stands_in, swaps_roles, turns_a_denial
from remory.language.relations.name_tags import tags_in
from remory.language.statements.clauses import ParsedText
from remory.language.statements.quantities import CALENDAR, Quantity, in_digits, same_clock, scan
from remory.language.statements.reader_verdict import Case, judge
from remory.language.statements.verdict import compare_parsed
from remory.masking import drop_private, mask
from remory.models.base import Turn
from remory.models.local import LocalReader
from remory.phrase import Phrase
from remory.text.patterns import regex
from remory.text.periods import find_periods
from remory.text.sentences import sentences_of, unbulleted_sentences
from remory.text.terms import fold, phrase_of, pieces
from remory.text.words import content_stems, has_han, one_line

LONGEST_TEXT = 2000

_IDENTIFIER = regex(r"\b\w+(?:[./@:_\\]+\w+)+|(?<![\w-])--?[A-Za-z][\w-]*|\b[A-Za-z]+\d\w*", re.ASCII)
_CAPITALISED = regex(r"(?<=[^.?!:] )[A-Z][A-Za-z]+\b|\b[A-Z][a-z]*[A-Z]\w*", re.ASCII)
_LATIN_WORD = regex(r"\b[A-Za-z]{2,}\b", re.ASCII)
_NUMBER = regex(r"\d+(?:[.:,-]\d+)*")
_QUOTED_CODE = regex(r"`+([^`]+)`+")
_PROGRAM = regex(r"\b(?:run|execute) (\w+)", re.IGNORECASE)
_SHELL_SYNTAX = regex(r"[<>|$&{}\[\]]")
_NOT_AN_IDENTIFIER = regex(r"[\d.:/]+(?:[ap]m)?|e\.g|i\.e|and/or|[ap]\.m|v\d+", re.IGNORECASE)
_TIMES = regex(r"(\d{1,2}) ?(?:times|occasions|conversations|次)")
_LOOSE_TIMES = frozenset({"when", "frequency", "daypart"})
_GUESS = regex(
    r"\b(?:maybe|perhaps|might|wonder\w*|someday|consider\w*|thinking (?:about|of|aloud))\b|要不要|也许|或许|考虑",
    re.IGNORECASE,
)
# What it takes to report or conclude something, which no source need hold.
_FRAMING = frozenset(
    phrase_of(
        "user person owner assistant agent project repo tend usually often always repeatedly regularly consistently "
        "keep prefer like want seem likely appear habit pattern cause follow depend make get happen recur come "
        "back whenever across every several rather instead use need must require say ask decide first still "
        "put add write give take set go really anything something everything "
        "用户助手项目通常经常往往总是倾向于喜欢偏好习惯反复多次每导致因为所以似乎可能会容易之后以前时而使要需必须先应该一律已有"
    )
)
_NEAREST, _MOST_LATER = 3, 4
# Shares of a claim's words: those that may be its own, with and without the reader's word that it is the same.
_REWORDED, _UNREMARKABLE = 0.6, 0.25
_RESTATED, _KEPT = 0.6, 0.5
_MOST_OWN_WORDS, _SHORTEST_STEM = 3, 3
# The reader's probabilities.
_SAME, _OUTDATES, _MAY_OUTDATE, _IS_NAME = 0.5, 0.8, 0.3, 0.8


class Cited(NamedTuple):
    """A text that a model cites. With the `time` that it was said, "tomorrow" in it may become a date."""

    text: str
    time: int | None = None


class _Sentence(NamedTuple):
    text: str
    time: int
    clauses: list[Clause]
    keys: set[str]


_Part = TypeVar("_Part", _Sentence, Clause)


def refusal(
    text: str, sources: Sequence[Cited], reader: LocalReader, *, names: Sequence[str] = (), asserts: bool = True
) -> Phrase | None:
    """Return why a text cannot be drawn from these sources, or None if it passes.

    Each of its sentences may rest on any of them. `names` need no source: the project's, and the speakers'.
    A text that `asserts` nothing, such as a question, need only add no value.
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
    in_order = sorted(sources, key=lambda source: source.time or 0)
    said = [_sentence(each, source.time or 0) for source in in_order for each in sentences_of(source.text)]
    given = _FRAMING.union(*(clause.keys for name in names for clause in clauses_of(name)))
    claims = [claim._replace(keys=claim.keys - given or claim.keys) for claim in claims]
    written = given.union(*(claim.keys for claim in claims))
    for claim in claims if asserts else ():
        if clause := _unsaid(claim, said, given, reader):
            return Phrase("Its sources do not say “{claim}”.", claim=one_line(clause, 80))
        support, doubt = _support(claim, _nearest(claim.keys, said)[:_NEAREST], reader)
        if _is_turned_round(claim, said, support, doubt):
            return Phrase("Its sources say otherwise than “{claim}”.", claim=one_line(claim.text, 80))
        # A later sentence that the text has taken in outdates nothing.
        news = ((each, each.keys - support.keys - given) for each in said if each.time > support.time)
        later = [each for each, new in news if not (new & claim.keys or (new and new <= written))]
        if _is_outdated(claim, later, reader):
            return Phrase("A later source outdates “{claim}”.", claim=one_line(claim.text, 80))
    return None


def _sentence(text: str, time: int) -> _Sentence:
    clauses = clauses_of(text)
    return _Sentence(text, time, clauses, {key for clause in clauses for key in clause.keys})


def _quantities(text: str) -> set[Quantity]:
    return {each for each in scan(in_digits(text)) if isinstance(each, Quantity)}


def _added_number(claims: Sequence[_Sentence], sources: Sequence[Cited], together: str) -> str | None:
    """Return the first clause's number, amount or date that the sources hold in no spelling."""
    held = _quantities(together) | {Quantity("number", each) for each in _NUMBER.findall(in_digits(together))}
    named = [_spellings(day) for text, time in sources if time is not None for day in _days_named(text, time)]
    said_on = [_spellings(to_datetime(time).date()) for _, time in sources if time is not None]
    for clause in (clause for claim in claims for clause in claim.clauses):
        counted = _TIMES.sub(lambda count: "" if int(count[1]) <= len(sources) else count[0], in_digits(clause.text))
        added = {each for each in _quantities(counted) if not _is_among(each, held)}
        dates = {each for each in _quantities(clause.text) if each.kind in CALENDAR}
        meant = [*named, *(said_on if any(each.kind != "weekday" for each in dates) else ())]
        if any(dates - held <= day and len(dates & day) >= min(len(dates), 2) for day in meant):
            added -= dates
        if any(each.kind not in _LOOSE_TIMES | {"path", "email"} for each in added):
            written = _NUMBER.findall(clause.text)
            return next((each for each in written if not find_spelling(together, each)), clause.text)
    return None


def _is_among(quantity: Quantity, held: set[Quantity]) -> bool:
    if quantity.kind == "clock":
        hour = Quantity("number", str(int(quantity.value[:2]) % 12 or 12))
        is_bare = quantity.value[3:5] == "00" and hour in held
        return is_bare or any(each.kind == "clock" and same_clock(each.value, quantity.value) for each in held)
    return quantity in held


def _spellings(day: date) -> set[Quantity]:
    return _quantities(f"{day} {day:%A}")


def _days_named(text: str, time: int) -> Iterator[date]:
    """Yield the ends of each period that a text names. "On Friday" may lie ahead of its time, or before."""
    quantities = _quantities(text)
    for period in find_periods(text, time):
        yield from (period.first, period.last)
    for ahead in range(7):
        day = to_datetime(time + ahead * DAY).date()
        if _quantities(f"{day:%A}") <= quantities:
            yield from (day, day - timedelta(7))


def _added_name(claims: Sequence[_Sentence], together: str, reader: LocalReader) -> str | None:
    """Return the first name, address, option or command that the sources lack."""
    stems = _FRAMING.union(*(piece.parts + piece.joined for piece in pieces(together)))
    for claim, labelled in zip(claims, reader.label([Turn(claim.text) for claim in claims]), strict=True):
        if value := next((each for each in _exact_values(claim.text) if not find_spelling(together, each)), None):
            return value
        if symbol := next((each for each in _SHELL_SYNTAX.findall(claim.text) if each not in together), None):
            return str(symbol)
        named = (_LATIN_WORD if has_han(claim.text) else _CAPITALISED).findall(claim.text)
        named += _PROGRAM.findall(claim.text)
        for tag in tags_in(claim.text, labelled.turn):
            if tag.kind == "person" and has_han(tag.name) and tag.name not in together:
                return tag.name
            named += [tag.name] if tag.probability >= _IS_NAME else []
        for name in named:
            # The reader takes a Chinese noun such as 组件库 for a name too.
            lacking = content_stems(name) - stems
            if len(lacking) > len(name) // 3 * has_han(name) and not (
                find_spelling(together, name) or _quantities(name)
            ):
                return str(name)
    return None


def _exact_values(text: str) -> list[str]:
    """Return the code, addresses and options, in which every character counts."""
    found = (*_QUOTED_CODE.findall(text), *_IDENTIFIER.findall(text))
    return [each for each in found if not _NOT_AN_IDENTIFIER.fullmatch(each)]


def _unsaid(claim: _Sentence, said: Sequence[_Sentence], given: frozenset[str], reader: LocalReader) -> str | None:
    """Return a clause with too many words of its own. It may have more where the reader finds it the same."""
    held = given.union(*(each.keys for each in said))
    nearest = _nearest(claim.keys, said)
    if not nearest or (_GUESS.search(nearest[0].text) and not _GUESS.search(claim.text) and len(nearest) == 1):
        return claim.text
    for clause in claim.clauses:
        words = clause.keys - given
        own = {key for key in words - held if _is_a_word(key) and not any(_is_short_for(each, key) for each in held)}
        per_word = 2 if has_han(clause.text) else 1
        if len(own) > min(_MOST_OWN_WORDS * per_word, max(_REWORDED * len(words), per_word - 1)):
            return clause.text
        theirs = _nearest(words, [part for each in nearest[:_NEAREST] for part in each.clauses])
        is_replacing = any(word.isascii() and stands_in(clause, word, theirs) for word in own)
        if is_replacing or len(own) > _UNREMARKABLE * len(claim.keys):
            pairs = [(nearest[0].text, claim.text), *((each.text, clause.text) for each in theirs[:1])]
            if max(relation.same for relation in reader.compare(pairs)) < _SAME:
                return clause.text
    return None


def _is_a_word(key: str) -> bool:
    """Whether it is no quantity that `_added_number` has checked."""
    kind, is_quantity, _ = key.partition("=")
    return not is_quantity or kind in _LOOSE_TIMES


def _is_short_for(one: str, other: str) -> bool:
    """Whether one stem opens the other, as with "min" and "minimum"."""
    short, long = sorted((one, other), key=len)
    return len(short) >= _SHORTEST_STEM and long.startswith(short)


def _nearest(words: set[str], among: Sequence[_Part]) -> list[_Part]:
    """Return those that share a word, the one with the most first, and the later of equals."""
    return sorted((each for each in reversed(among) if words & each.keys), key=lambda each: -len(words & each.keys))


def _support(claim: _Sentence, nearest: Sequence[_Sentence], reader: LocalReader) -> tuple[_Sentence, float]:
    """Return the sentence that the claim rests on most, and the reader's probability that the claim outdates it."""
    rivals = [each for each in nearest if len(claim.keys & each.keys) >= len(claim.keys & nearest[0].keys)]
    doubts = [0 if _quotes(each, claim) else reader.compare([(each.text, claim.text)])[0].outdates for each in rivals]
    return rivals[doubts.index(min(doubts))], min(doubts)


def _is_turned_round(claim: _Sentence, said: Sequence[_Sentence], support: _Sentence, doubt: float) -> bool:
    """Whether the sentences that the claim is nearest to are against it."""
    nearest = _nearest(claim.keys, said)[:_NEAREST]
    ours, theirs = claim.clauses, [clause for each in nearest for clause in each.clauses]
    if has_an_opposite(ours, theirs) or swaps_roles(ours, theirs):
        return True
    homes = {next((each.text for each in theirs if clause.keys - _FRAMING <= each.keys), None) for clause in ours}
    is_reordered = len(homes - {None}) == len(ours)
    is_suspect = doubt >= _MAY_OUTDATE or claim.keys <= support.keys
    if is_suspect and not is_reordered and swaps_roles([joined(ours)], [joined(support.clauses)]):
        return True
    if any(_has_another_value(clause, support) for clause in ours):
        return True
    # The reader compares one statement with one, and sees a change in any summary of several.
    is_restated = len(claim.keys & support.keys) >= _RESTATED * len(claim.keys)
    current = (each.keys for each in said if each.time >= support.time)
    if is_restated and doubt >= _OUTDATES and claim.keys.difference(*current):
        return True
    # A correction denies what was done before it, and a question settles nothing.
    standing = [clause for each in nearest for clause in each.clauses if each.time >= support.time or clause.denials]
    unsettled = {key for each in said if each.time < support.time for key in each.keys - support.keys}
    unsettled |= {key for each in said if "?" in fold(each.text) for key in each.keys}
    is_close = is_restated or doubt >= _MAY_OUTDATE or not claim.keys.difference(*(each.keys for each in nearest))
    return is_close and turns_a_denial(ours, standing, unsettled=unsettled, plain=_FRAMING)


def _has_another_value(clause: Clause, support: _Sentence) -> bool:
    """Whether the source's clause that says the same has another value, and this one's is from elsewhere."""
    values = {key for key in clause.keys if not _is_a_word(key)}
    words = clause.keys - values - _FRAMING
    same = [each.keys for each in support.clauses if words and words <= each.keys]
    kinds = {key.partition("=")[0] for keys in same for key in keys - values if not _is_a_word(key)}
    return any(value.partition("=")[0] in kinds for value in (values & support.keys).difference(*same))


def _is_outdated(claim: _Sentence, later: Sequence[_Sentence], reader: LocalReader) -> bool:
    later = sorted(later, key=lambda each: -len(claim.keys & each.keys))[:_MOST_LATER]
    related = [each for each in later if 2 * len(claim.keys & each.keys) >= min(len(claim.keys), 4)]
    old = ParsedText(claim.text)
    cases = [Case(old, new, compare_parsed(old, new), 0) for new in (ParsedText(each.text) for each in later)]
    return (
        any(turns(claim.clauses, each.clauses) for each in related for turns in (has_an_opposite, swaps_roles))
        or any(each.outdates >= _OUTDATES for each in reader.compare([(claim.text, each.text) for each in related]))
        or any(verdict.relation == "conflict" for verdict in judge(reader, cases))
    )


def _quotes(source: _Sentence, claim: _Sentence) -> bool:
    """Whether the claim is the source's very words, on which the reader has never been trained."""
    return joined(source.clauses).words == joined(claim.clauses).words


def left_out(text: str, notes: Sequence[str], kept: float = _KEPT) -> Phrase | None:
    """Return why the text cannot take the place of these notes: it loses a value, or too many of one's words."""
    ours = _sentence(text, 0)
    for note in notes:
        theirs = _sentence(note, 0).keys - _FRAMING
        numbers = (each for each in _quantities(note) if each.kind not in _LOOSE_TIMES | {"coming"})
        lost = [each for each in _exact_values(note) if not find_spelling(text, each)]
        if (
            lost
            or not all(_is_among(each, _quantities(text)) for each in numbers)
            or (len(theirs & ours.keys) < kept * len(theirs))
        ):
            return Phrase("It leaves out “{words}”.", words=one_line(lost[0] if lost else note, 80))
    return None


def find_spelling(text: str, words: str) -> str | None:
    """Return the text's spelling of these whole words, whatever their case and spacing, or None."""
    spaced = r"\s+".join(map(re.escape, words.split()))
    found = re.search(rf"(?<![A-Za-z0-9]){spaced}(?![A-Za-z0-9])", text, re.IGNORECASE) if spaced else None
    return found[0] if found else None
