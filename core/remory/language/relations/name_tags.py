"""Turning the reader's probabilities for each token into the names in a text."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from remory.language.relations.names import OWNER, EntityKind, is_team, key_of, kind_of
from remory.models.base import Tokens
from remory.models.reader_format import CHARGE_LABELS, NAME_LABELS
from remory.text.patterns import regex
from remory.text.terms import UNSPACED

_EVEN_ODDS = 0.5
_SURE_OF_A_BREAK = 0.9
_WORD = regex(rf"(?:[^\W{UNSPACED}]|[-.'’&](?!s\b)(?=[^\W{UNSPACED}]))+")
_NAME = regex(r"(?:(?i:the|our) )?(\.?\w(?:.*?[\w+#])??)(?:['’]s)?[^\w+#]*$")


class Tag(NamedTuple):
    """A name that the reader found, with its place in the text."""

    start: int
    end: int
    name: str
    kind: EntityKind
    probability: float
    charge: str
    """One of `CHARGE_LABELS`."""


def tags_in(text: str, tokens: Tokens) -> list[Tag]:
    """Return every likely name, in order. None begins or ends inside a word."""
    is_name, is_first = 1 - tokens.probability("name", "none"), tokens.probability("name_start", "yes")
    runs: list[slice] = []
    for word in _words(text, tokens.starts):
        if is_name[word].mean() < _EVEN_ODDS:
            continue
        if runs and runs[-1].stop == word.start and is_first[word.start] < _SURE_OF_A_BREAK:
            runs[-1] = slice(runs[-1].start, word.stop)
        else:
            runs.append(word)
    return [tag for run in runs if (tag := _tag(text, tokens, run))]


def _words(text: str, starts: list[int]) -> Iterator[slice]:
    """Yield each word as a run of tokens. A token that holds only part of a character has no length."""
    inside = {place for word in _WORD.finditer(text) for place in range(word.start() + 1, word.end())}
    firsts = [n for n, (start, end) in enumerate(pairwise(starts)) if start not in inside and end > start]
    return (slice(first, stop) for first, stop in pairwise([*firsts, len(starts) - 1]))


def _tag(text: str, tokens: Tokens, run: slice) -> Tag | None:
    match = _NAME.search(text, tokens.starts[run.start], tokens.starts[run.stop])
    if not match or not any(map(str.isalpha, name := match[1])) or key_of(name) == OWNER:
        return None
    if len(name) == 1 and not name.isupper():
        return None
    kinds, charges = (tokens.heads[head][run].mean(0) for head in ("name", "charge"))
    kind = kind_of(NAME_LABELS[1 + int(kinds[1:].argmax())])
    charge = CHARGE_LABELS[1 + int(charges[1:].argmax())] if charges[0] < _EVEN_ODDS else "none"
    kind = "team" if kind == "organisation" and is_team(name) else kind
    return Tag(*match.span(1), name, kind, float(1 - kinds[0]), charge)
