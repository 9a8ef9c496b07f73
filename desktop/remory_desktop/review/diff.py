"""Where texts differ: by words, or by characters in scripts that have no spaces."""

import itertools
import re
from collections.abc import Sequence
from difflib import SequenceMatcher

DiffSpan = tuple[str, bool]
"""Some of a text, and whether it differs."""

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_LETTERS = rf"(?:[^\W{_UNSPACED}]|[\u0300-\u036f])+"
# 3.11, 555-0134 and don't are each one word.
_TOKEN = re.compile(rf"{_LETTERS}(?:(?:['’]|(?<=\d)[-.,:/](?=\d)){_LETTERS})*|\S")


def marked(text: str, others: Sequence[str]) -> list[DiffSpan]:
    """Returns the whole of `text` in spans, with what any of the others lacks marked."""
    tokens = list(_TOKEN.finditer(text))
    words = [token[0] for token in tokens]
    differing = {place for other in others for place in _unmatched(words, _TOKEN.findall(other))}
    pieces: list[DiffSpan] = []
    done = 0
    for differs, run in itertools.groupby(range(len(tokens)), differing.__contains__):
        if differs:
            places = list(run)
            start, end = tokens[places[0]].start(), tokens[places[-1]].end()
            pieces += [(text[done:start], False), (text[start:end], True)]
            done = end
    return [piece for piece in (*pieces, (text[done:], False)) if piece[0]]


def _unmatched(words: list[str], others: list[str]) -> set[int]:
    """Returns the positions of the words that `others` lacks. Case counts only where nothing else differs."""
    folded = [word.casefold() for word in words], [word.casefold() for word in others]
    one, other = (words, others) if folded[0] == folded[1] else folded
    blocks = SequenceMatcher(None, one, other).get_matching_blocks()
    return set(range(len(one))) - {place for start, _, size in blocks for place in range(start, start + size)}
