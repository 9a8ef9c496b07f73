"""The task that makes a note stand without its conversation."""

import re
from collections.abc import Iterable, Sequence

from remory.features.chat.writer import Writer
from remory.language.grounding import Cited, left_out
from remory.text.patterns import regex
from remory.text.periods import Period, find_periods
from remory.text.sentences import sentences_of
from remory.text.stop_words import STOP_CHARACTERS
from remory.text.words import content_stems, content_terms, count_negations, has_han

_RELATIVE_DATE = regex(
    r"\b(?:the day (?:before|after) )?(?:yesterday|tomorrow|today|tonight)\b|\b\w+ \w+ ago\b"
    r"|(?<!the )(?<!each )(?<!every )\b(?:last|this|next) \w+\b(?! of)"
    r"|[前昨今明后][天晚]|[去今明]年|(?:上上|[上这本下])个?(?:(?:周|星期|礼拜)[一二三四五六日天末]?|月)",
    re.IGNORECASE,
)
# Near a note's start, where nothing in it can be what they stand for.
_POINTER = regex(
    r"^\W*(?:\w+\W+){0,2}?(?:it|its|he|him|his|she|her|they|them|their|th(?:is|at|ese|ose)|both|same|the other)\b"
    r"|^.{0,8}(?:[它他她]|[这那][个些种边里块俩两])",
    re.IGNORECASE,
)
_PROPOSING = regex(r"\b(?:suggest|recommend|propose|shall)\b|建议|推荐", re.IGNORECASE)
_FRAGMENT_TERMS, _MOST_ADDED, _KEPT = 4, 6, 0.75
_TURN_CHARACTERS = 300


def leans_on_conversation(note: str, time: int) -> bool:
    """Whether a note may be unclear alone: it points outside itself, counts from its day, or is a fragment."""
    return bool(_POINTER.search(note) or _dates_in(note, time)) or len(content_terms(note)) <= _FRAGMENT_TERMS


def standing_alone(writer: Writer, note: str, time: int, conversation: Sequence[str]) -> str | None:
    """Returns the note with what it means named and its dates put in, or None if its own words are to stand.

    `conversation` is what was said just before it.
    """
    dates = _dates_in(note, time)
    turns = [" ".join(turn.split())[-_TURN_CHARACTERS:] for turn in conversation if turn.strip()]
    shown = [*turns, f"Dates: {', '.join(f'{words} = {day}' for words, day in dates.items())}"] if dates else turns
    line = " ".join(note.split())
    text = " ".join(writer.ask("rewrite", note, conversation="\n".join(shown), note=line)["note"].split())
    undated = _without(line, dates)
    is_dated = any(day in text for day in dates.values())
    added = _words(_PROPOSING.sub(" ", _without(text, dates.values()))) - _words(line)
    is_clearer = is_dated or added & _words(" ".join(turns))
    # Only a name may come from the conversation, where the assistant speaks too: no further rule, and no denial.
    is_modest = (
        len(added) <= _MOST_ADDED * (2 if has_han(note) else 1)
        and len(sentences_of(text)) <= len(sentences_of(line))
        and count_negations(text) == count_negations(line)
    )
    if not (is_clearer and is_modest) or left_out(text, [_PROPOSING.sub(" ", undated if is_dated else line)], _KEPT):
        return None
    sources = [Cited(each, time) for each in (note, *turns, *dates.values())]
    return text if writer.passes(text, sources) else None


def named_from(turn: str, rewritten: str, note: str) -> bool:
    """Whether the rewritten note has a word from this turn."""
    return bool((_words(rewritten) - _words(note)) & _words(turn))


def means_the_same_after(rewritten: str, note: str, time: int, conversation: Sequence[str]) -> bool:
    """Whether the note's words, said again at this time in this conversation, mean what they were rewritten to."""
    dates = _dates_in(note, time).values()
    added = _words(_without(rewritten, dates)) - _words(note)
    return all(day in rewritten for day in dates) and 2 * len(added & _words(" ".join(conversation))) >= len(added)


def _words(text: str) -> set[str]:
    return content_stems(text) - STOP_CHARACTERS


def _without(text: str, parts: Iterable[str]) -> str:
    for part in parts:
        text = text.replace(part, " ")
    return text


def _dates_in(note: str, time: int) -> dict[str, str]:
    """Returns each such word as "tomorrow" with its date. Models count days badly, so they are told."""
    found = ((words, period) for words in _RELATIVE_DATE.findall(note) for period in find_periods(words, time))
    return {words: _spelled(period, is_chinese=has_han(words)) for words, period in found}


def _spelled(period: Period, *, is_chinese: bool) -> str:
    first, days = period.first, (period.last - period.first).days
    if days == 0:
        return str(first)
    if days < 7:
        return f"{first} 那周" if is_chinese else f"the week of {first}"
    return f"{first:%Y-%m}" if days < 31 else f"{first:%Y}" if days > 300 else f"{first:%Y-%m} – {period.last:%Y-%m}"
