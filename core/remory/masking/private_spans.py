"""`<private>` spans: what the person asked not to have kept."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from remory.text.patterns import regex

CLOSED, UNCLOSED = "private-span", "unclosed-private-span"
"""How a write's result names what it left out."""
REASONS = {
    CLOSED: "text inside <private> tags",
    UNCLOSED: "text after a <private> tag that is never closed (up to the end of its message or section)",
}
"""How an import's report does."""

# Only name=value counts as an attribute: `<private key>` is a placeholder.
_ATTRIBUTE = r"""\s{1,8}[\w:-]{1,40}\s?=\s?(?:"[^"<]{0,300}"|'[^'<]{0,300}'|[^\s"'<>]{1,300})"""
_TAG = regex(rf"<(/?)private(?:{_ATTRIBUTE}){{0,8}}\s{{0,8}}>", re.IGNORECASE)
_FENCE = regex(r"^[ \t>]*+(?:(?:[-*+]|\d{1,3}\.) +)?(`{3,}+(?=[^`\n]*+$)|~{3,}+)(.*)", re.MULTILINE)
# Stricter than Markdown, so that a stray backtick, as in "it`s", gives nothing away.
_INLINE_CODE = regex(r"(?<![`A-Za-z0-9\\])(`{1,3}+)(?!`)[^\n]{1,2000}?(?<!`)\1(?!`)")
_HEADING = regex(r"^ {0,3}#{1,6}[ \t]|(?<=\n\n)\S.*+\n(?:={3,}+|-{3,}+)[ \t]*+$", re.MULTILINE)


class Parted(NamedTuple):
    """A text without its private spans, what they held, and their kinds."""

    public: str
    hidden: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()


def drop_private(text: str) -> str:
    return part_private(text).public


def part_private(text: str, *, has_sections: bool = False) -> Parted:
    """Take out the `<private>` spans, which may nest. A tag in code is text. What is left may be blank.

    A span that is never closed runs to the end, or in a text that `has_sections`, to the next heading.
    """
    if "<" not in text or not (tags := list(_TAG.finditer(text))):
        return Parted(text)
    code = list(_code_edges(text))
    openings: list[int] = []
    spans = []
    for tag in tags:
        if bisect_right(code, tag.start()) % 2:
            continue
        if not tag[1]:
            openings.append(tag.start())
        elif openings:
            spans.append((openings.pop(), tag.end(), CLOSED))
    headings = _HEADING.finditer(text) if has_sections and openings else ()
    ends = [*(each.start() for each in headings if not bisect_right(code, each.start()) % 2), len(text)]
    spans += [(start, ends[bisect_left(ends, start + 1)], UNCLOSED) for start in openings]
    kinds: dict[str, None] = {}
    kept, hidden, done = [], [], 0
    for start, end, kind in sorted(spans):
        if end > done:
            kept.append(text[done:start])
            hidden.append(_TAG.sub("", text[max(start, done) : end]).strip())
            kinds[kind], done = None, end
            if kind == UNCLOSED and end < len(text):
                kept.append("\n\n")
    return Parted("".join((*kept, text[done:])).strip(), tuple(hidden), tuple(kinds)) if spans else Parted(text)


def _code_edges(text: str) -> Iterator[int]:
    """Yield where each piece of code starts and ends, in order. A fence that is never closed holds none."""
    done, opening = 0, None
    for fence in _FENCE.finditer(text):
        if opening is None:
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            yield from (edge for code in _INLINE_CODE.finditer(text, done, opening.start()) for edge in code.span())
            yield from (opening.start(), done := fence.end())
            opening = None
    yield from (edge for code in _INLINE_CODE.finditer(text, done) for edge in code.span())
