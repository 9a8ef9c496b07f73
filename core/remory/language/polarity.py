"""The clauses of a text as words in order, each of them affirmed or denied. For comparing a text with its sources."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from remory.language.statements.quantities import Quantity, in_digits, scan
from remory.text.patterns import regex
from remory.text.sentences import clause_spans
from remory.text.stop_words import STOP_CHARACTERS, STOP_WORDS
from remory.text.terms import pieces
from remory.text.words import is_negated

# Each denies the rest of its clause. The words that only look as if they did come first, in a group.
_DENIAL = regex(
    r"(\b(?:not only|no matter|(?:don.?t|never) forget)\b"
    r"|不[过仅但管然错断少同]|[区类级性识分特告]别|别[人的名]|未来|别忘)"
    r"|\b(?:no(?: longer| more)?|not|never|none|neither|nothing|nobody|without|cannot|instead of|rather than"
    r"|(?:do|does|did|is|are|was|were|ca|wo|has|have|had|should|must|could|would)n['’]?t"
    r"|stop(?:ped)?(?= \w+ing)|avoid\w*|used to|(?:away )?from(?= (?:\S+ ){1,3}to\b))\b"
    r"|不[要再能许准得用]?|没有?|[未别勿无]|禁止|严禁|避免|停止|从(?=[^，。]{1,12}[改换迁调])",
    re.IGNORECASE,
)
_CLAUSE_WORD = regex(
    r"\b(?:but|because|so|since|unless|until|if|when|which|and then|and(?= [a-z]+ [a-z]))\b"
    r"|[()（）]|但是?|因为|所以|而是|并且|否则",
    re.IGNORECASE,
)
_AFTER_A_CHANGE = regex(r"\bto\b|[改换迁调]", re.IGNORECASE)


class Word(NamedTuple):
    key: str
    """A stem, a Chinese character, or a quantity in its one spelling."""
    is_content: bool
    denial: int
    """0 where it is affirmed. Otherwise which of the clause's denials it falls under."""


class Clause(NamedTuple):
    text: str
    words: list[Word]

    @property
    def keys(self) -> set[str]:
        return {word.key for word in self.words if word.is_content}

    @property
    def affirmed(self) -> set[str]:
        return {word.key for word in self.words if word.is_content and not word.denial}

    @property
    def denials(self) -> list[list[str]]:
        """The content words under each denial."""
        runs: dict[int, list[str]] = {}
        for word in self.words:
            if word.is_content and word.denial:
                runs.setdefault(word.denial, []).append(word.key)
        return list(runs.values())


def clauses_of(text: str) -> list[Clause]:
    """Return the clauses that have a content word."""
    parts = (part for span in clause_spans(text) for part in _CLAUSE_WORD.split(text[slice(*span)]))
    return [clause for part in parts if (clause := Clause(part.strip(), list(_words(part)))).keys]


def _words(clause: str) -> Iterator[Word]:
    """A second denial undoes the first, as in "never deploy without the VPN"."""
    place, count = 0, 0
    for cue in _DENIAL.finditer(clause):
        if cue[1] or cue.start() < place or (cue[0] == "无" and not is_negated(clause[cue.start() :][:3])):
            continue
        yield from _plain_words(clause[place : cue.start()], count % 2 * count)
        place, count = cue.end(), count + 1
        if cue[0].lower().endswith(("from", "从")) and (end := _AFTER_A_CHANGE.search(clause, place)):
            yield from _plain_words(clause[place : end.start()], count % 2 * count)
            place, count = end.start(), count + 1
    yield from _plain_words(clause[place:], count % 2 * count)


def _plain_words(text: str, denial: int) -> Iterator[Word]:
    for part in scan(in_digits(text)):
        if isinstance(part, Quantity):
            yield Word(f"{part.kind}={part.value}", True, denial)
            continue
        for piece in pieces(part):
            for key, written in zip(piece.parts, piece.words, strict=True):
                yield Word(key, written not in STOP_WORDS and written not in STOP_CHARACTERS, denial)
