"""Two values that stand in one place."""

from typing import NamedTuple

from remory.language.statements.lexicon.entries import SETTLED
from remory.language.statements.lexicon.kinds import PROGRESS
from remory.language.statements.quantities import TIMES
from remory.language.statements.words import Word

SCHEDULE = TIMES - {"when"}

_NEGATIVE_PREFIXES = ("un", "non", "anti", "in", "im", "ir", "il", "dis", "de")


class Contrast(NamedTuple):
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


def are_opposites(first: Word, second: Word) -> bool:
    """By their form alone: encrypted and unencrypted, stateful and stateless."""
    short, long = sorted((first.text, second.text), key=len)
    if len(short) < 4:
        return False
    return any(long == prefix + short for prefix in _NEGATIVE_PREFIXES) or long == short.removesuffix("ful") + "less"
