"""A memory, a file or a conversation, cut into the blocks that the reader shows."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from remory.operations.fields import PRIVATE
from remory.operations.reading import Part, Whole
from remory.operations.recall import Hit
from remory_desktop.concealing import conceal
from remory_desktop.memories.highlight import matches
from remory_desktop.memories.row import page_of, place_in
from remory_desktop.widgets.markdown import as_html, link_definitions, pieces
from remory_desktop.widgets.only_me import revealed_html
from remory_desktop.wording import full_time, one_line

_HEADING = re.compile(r"(---\n.{0,2000}?\n---\n\s*)?#{1,6} ([^\n]+)\n*", re.DOTALL)
_PROBE_CHARACTERS = 40


@dataclass
class Block:
    part: Part
    number: int
    """Its place among the blocks of its part."""
    markdown: str
    lines: int = field(init=False)
    """About how many it takes."""

    def __post_init__(self) -> None:
        self.lines = self.markdown.count("\n") + math.ceil(len(self.markdown) / 70)

    @property
    def key(self) -> tuple[str, int]:
        return self.part.id, self.number

    @property
    def concealed(self) -> str:
        return conceal(self.markdown, self.part.title) if self.part.scope == PRIVATE else self.markdown

    def html(self, *, revealed: bool) -> str:
        if revealed and self.part.scope == PRIVATE:
            return revealed_html(self.markdown, self.part.title)
        return as_html(self.concealed)


def caption_of(part: Part, before: Part | None, whole: Whole | None) -> str:
    """Returns who said a turn and when, or the page that starts with a section. `before` is the part above it."""
    if whole and whole.kind == "conversation" and part is not before:
        return f"{one_line(place_in(whole, part))} · {full_time(part.time)}"
    return page_of(part) if whole and not (before and page_of(before) == page_of(part)) else ""


def blocks_of(parts: Sequence[Part], title: str) -> list[Block]:
    """Cuts up the parts. A heading that only repeats the title is left out."""
    blocks, definitions = [], link_definitions(part.text for part in parts)
    for part in parts:
        heading = _HEADING.match(part.text)
        text = (heading[1] or "") + part.text[heading.end() :] if heading and heading[2] == title else part.text
        blocks += [Block(part, number, piece) for number, piece in enumerate(pieces(text or part.text, definitions))]
    return blocks


def find_block(blocks: Sequence[Block], part_id: str, hit: Hit | None) -> int | None:
    """Returns the number of the block where a part starts or, with a hit, where its passage lies."""
    own = [number for number, block in enumerate(blocks) if block.part.id == part_id]
    if len(own) < 2 or not hit:
        return own[0] if own else None
    spans = matches(hit.text, hit.matched)
    start = spans[0][0] if spans else len(hit.text) // 2
    probe = hit.text[start : start + _PROBE_CHARACTERS].partition("\n")[0].strip("… ")
    return next((number for number in own if probe in blocks[number].markdown), own[0])
