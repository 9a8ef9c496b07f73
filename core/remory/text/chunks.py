"""Cutting text into spans that a model can take, making it safe for a tokenizer, and the types of an embedded span."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

# Best first. A span ends where a match ends.
_BOUNDARIES = [
    re.compile(r"\n[ \t\r]*\n"),
    re.compile(r"""[.!?…؟।]["'”’)\]]*(?=\s)|[。！？]["”’）」』]*|\n"""),
    re.compile(r"[,;:](?=\s)|[，；：、]"),
    re.compile(r"\s"),
]
_SPACE = re.compile(r"\s*")

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vector = NDArray[np.float32]  # unit length
else:
    Vector = Any  # the embedder's process does without NumPy


@dataclass(frozen=True)
class Chunk:
    """The vector of `text[start:end]`."""

    start: int
    end: int
    vector: Vector


def split(text: str, longest: int, fits: Callable[[str], bool] = lambda _: True) -> Iterator[tuple[int, int]]:
    """Yield `(start, end)` spans, at least one, that cover the text without gap or overlap.

    Stripped of the space around it, a span has at most `longest` characters and satisfies `fits`.
    No step looks further ahead than that, so the time is linear in the text's length.
    """
    start, stop = 0, len(text.rstrip())
    while True:
        first = _skip_space(text, start)
        end = _longest_fit(text, first, min(first + longest, stop), fits) if first < stop else stop
        if end == stop:
            yield start, len(text)
            return
        if stop - end < (end - first) // 3:  # a few last words on their own would make a misleading vector
            end = first + (stop - first) * 2 // 3
        end = _skip_space(text, _natural_end(text, first, end, fits))
        yield start, end
        start = end


def readable(text: str) -> str:
    """Return the text sanitised and stripped, as a model is given it."""
    return sanitised(text).strip()


def sanitised(text: str) -> str:
    """Replace NULs and lone surrogates, which tokenizers and JSON parsers refuse. Offsets stay as they were."""
    return text.replace("\0", " ").encode(errors="replace").decode()


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _longest_fit(text: str, first: int, limit: int, fits: Callable[[str], bool]) -> int:
    if fits(text[first:limit]):
        return limit
    fitting, too_long = first + 1, limit
    while too_long - fitting > 1:
        middle = (fitting + too_long) // 2
        if fits(text[first:middle]):
            fitting = middle
        else:
            too_long = middle
    return fitting


def _natural_end(text: str, first: int, limit: int, fits: Callable[[str], bool]) -> int:
    """Return the end of the last boundary of the best kind in the span's second half."""
    halfway = (first + limit + 1) // 2
    for boundary in _BOUNDARIES:
        ends = [match.end() for match in boundary.finditer(text, halfway, limit + 1) if match.end() <= limit]
        # Part of a text can take more tokens than the whole of it.
        if ends and fits(text[first : ends[-1]]):
            return ends[-1]
    return _longest_fit(text, first, limit, fits)
