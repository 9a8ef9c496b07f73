"""What one frame says that another does not, and the pairs of values in which they differ."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from remory.language.statements.frames import Frame
from remory.language.statements.lexicon.entries import IMPLIED, LIGHT_VERBS, LIGHT_WORDS, SETTLED
from remory.language.statements.lexicon.kinds import PROGRESS
from remory.language.statements.quantities import TIMES, same_clock
from remory.language.statements.words import Word

Embed = Callable[[str, str], float]  # the likeness of two texts: 0 if unrelated, 1 if equal

_IMPLIED_BY_QUANTITY = {
    "money": {"cost", "pay"},
    "weight": {"weigh"},
    "length": {"height"},
    "email": {"email", "address"},
}
_IMPLIED_BY_WORD = {
    "rent": {"pay", "cost"},
    "learn": {"play", "speak"},
    "live": {"home"},
    "study": {"major"},
    "birthday": {"born"},
}
_ASIDES = frozenset({"when", "direction"})


SCHEDULE = TIMES - {"when"}

_NEGATIVE_PREFIXES = ("un", "non", "anti", "in", "im", "ir", "il", "dis", "de")


class Contrast(NamedTuple):
    """The values that an older and a newer frame have in the same place."""

    old: list[Word]
    new: list[Word]

    @property
    def kind(self) -> str:
        first, second = self.old[0], self.new[0]
        if first.kind == second.kind:
            return first.kind
        is_progress = {first.kind, second.kind} <= PROGRESS and (first.key in SETTLED) != (second.key in SETTLED)
        return "progress" if is_progress else ""

    @property
    def is_time(self) -> bool:
        return self.old[0].kind in SCHEDULE

    @property
    def markers(self) -> set[str]:
        return {self.old[0].marker, self.new[0].marker}


def unmatched(words: Sequence[Word], others: Sequence[Word]) -> list[Word]:
    """Return those of `words` that carry weight, and that `others` neither hold nor imply."""
    keys = {word.key for word in others}
    left = [word for word in words if word.key not in keys and not _is_light(word)]
    if not (left and others):
        return left
    for word in others:
        if word.kind:
            keys.update(IMPLIED.get(word.kind) or _IMPLIED_BY_QUANTITY.get(word.kind, ()))
        elif word.key in _IMPLIED_BY_WORD:
            keys.update(_IMPLIED_BY_WORD[word.key])
    respelt = _respelt(words, others)
    return [
        word
        for word in left
        if not (word.key in keys or word in respelt or (word.kind and _is_same_time(word, others)))
    ]


def _is_light(word: Word) -> bool:
    if word.is_name and word.role != "verb" and not word.is_acronym:
        return False
    return word.key in LIGHT_WORDS or word.key in LIGHT_VERBS


def _is_same_time(word: Word, others: Sequence[Word]) -> bool:
    if word.kind == "clock":
        return any(other.kind == "clock" and same_clock(word.text, other.text) for other in others)
    kinds = {other.kind for other in others}
    if word.kind == "daypart":
        return "daypart" not in kinds and any(other.kind == "clock" and _falls_in(other, word) for other in others)
    if word.kind == "frequency" and "frequency" not in kinds:
        return bool(kinds & {"daily": {"daypart", "clock"}, "weekly": {"weekday"}}.get(word.text, set()))
    return False


def _falls_in(clock: Word, daypart: Word) -> bool:
    hours = {"morning": range(12), "afternoon": range(12, 19), "night": (*range(17, 24), *range(5))}[daypart.text]
    return "?" in clock.text or int(clock.text[:2]) in hours


def _respelt(words: Sequence[Word], others: Sequence[Word]) -> set[Word]:
    """Return the words that the others spell another way: "checkout" and "check out", or "worker" and "work"."""
    whole = {other.text for other in others if not other.kind}
    joined = {first.text + second.text for first, second in pairwise(others)}
    joined.update(doer for other in others if other.role == "verb" for doer in _doers(other))
    found = {word for word in words if word.text in joined and not word.is_quantity}
    found.update(word for word in words if word.role == "verb" and not whole.isdisjoint(_doers(word)))
    return found.union(*(pair for pair in pairwise(words) if pair[0].text + pair[1].text in whole))


def _doers(verb: Word) -> tuple[str, ...]:
    return f"{verb.key}er", f"{verb.key}r", f"{verb.key}{verb.key[-1]}er"


def without_asides(words: Sequence[Word]) -> list[Word]:
    """Drop the words that only say when, or in which direction."""
    return [word for word in words if word.kind not in _ASIDES]


def text_of(words: Sequence[Word]) -> str:
    return ("" if all(word.is_chinese for word in words) else " ").join(word.text for word in words)


def whole_phrase(frame: Frame, words: Sequence[Word]) -> list[Word]:
    """Return all the words of the phrases that `words` belong to."""
    places = {(word.phrase, word.role) for word in words}
    return [word for word in frame.words if (word.phrase, word.role) in places]


def similarity(first: str, second: str, embed: Embed | None) -> float:
    """Return how alike the embedder finds two texts, or 0 with no embedder."""
    return embed(first, second) if embed else 0


def are_opposites(first: Word, second: Word) -> bool:
    """Whether two words are opposites by their form: encrypted and unencrypted, stateful and stateless."""
    short, long = sorted((first.text, second.text), key=len)
    if len(short) < 4:
        return False
    return any(long == prefix + short for prefix in _NEGATIVE_PREFIXES) or long == short.removesuffix("ful") + "less"
