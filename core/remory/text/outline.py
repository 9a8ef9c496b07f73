"""An outline of a long reply, made of its own words: how it opens, how each part starts, and how it ends."""

import re
from string import ascii_letters

from remory.text.tokens import estimate_tokens, fitting_length

_OPENING, _PARTS, _ENDING = 80, 120, 50  # in tokens
_LEAST_OF_A_PART = 10
_FEWEST_LINES = 3  # with fewer, the parts are sentences
_CODE = re.compile(r"^ {0,3}```.*?(?:^ {0,3}```|\Z)", re.DOTALL | re.MULTILINE)
_LAYOUT = re.compile(r"^[\s#>|*-]*(?:\d{1,2}[.)] )?|\*\*")
_PART = re.compile(r"\n+|(?<=[.!?]) +|(?<=[。！？])")
_LONGEST = _OPENING + _PARTS + _ENDING
_READ_CHARACTERS = 100_000


def outline(text: str) -> str:
    """Returns about 250 tokens that stand for the text, or the text itself if it has no more."""
    if len(text) <= 4 * _LONGEST and estimate_tokens(text) <= _LONGEST:
        return text
    prose = _CODE.sub("", text[:_READ_CHARACTERS]).strip() or text[:_READ_CHARACTERS]
    start = len(_start_of(prose, _OPENING))
    end = max(start, len(prose) - len(_start_of(prose[::-1], _ENDING)))
    middle = prose[start:end]
    if estimate_tokens(middle) <= _PARTS:
        return prose
    lines = [line for line in middle.split("\n")[1:] if line.strip()]
    parts = lines if len(lines) >= _FEWEST_LINES else _PART.split(middle)
    parts = [words for part in parts if (words := _LAYOUT.sub("", part).strip())]
    parts = parts[:: len(parts) * _LEAST_OF_A_PART // _PARTS + 1]
    return "\n".join((prose[:start], *(_start_of(part, _PARTS // len(parts)) for part in parts), prose[end:]))


def _start_of(text: str, tokens: int) -> str:
    """Returns as much as fits, without a part of a word."""
    length = fitting_length(text, tokens)
    return text[:length].rstrip(ascii_letters) if text[length : length + 1].isalpha() else text[:length]
