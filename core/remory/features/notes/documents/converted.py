"""What converting a document gives: Markdown with marks where its pages start, or the reason why there is none."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from remory.phrase import Phrase
from remory.text.terms import UNSPACED

MAX_SECONDS = 300
MAX_CHARACTERS = 4_000_000
MAX_PAGES = 3000

DAMAGED = Phrase("damaged or incomplete document (save or download it again)")
ENCRYPTED = Phrase("document that is encrypted with a password (save a copy without one)")
DRM = Phrase("document that is protected by DRM, which only its seller's app can open")
SCANNED = Phrase("scanned document: its pages are pictures, with no text (run text recognition, OCR, on it first)")
NO_TEXT = Phrase("document with no text")
TOO_LONG = Phrase(
    "document of over {pages:,} pages or {characters:,} characters (split it)",
    pages=MAX_PAGES,
    characters=MAX_CHARACTERS,
)
TOO_COMPLEX = Phrase("document that takes too much time or memory to read (split it, or save it again)")
HIDDEN_TEXT = Phrase("hidden text in a document (the rest was read)")

PAGE_MARK = re.compile("\ufdd0([^\ufdd0\ufdd1\n]*)\ufdd1")
"""Between two of Unicode's noncharacters, the number of the page that starts there."""
_INVISIBLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ufffe\uffff\U000e0000-\U000e007f]")
_BLOCK_START = re.compile(r"^(?=#{1,6}(?: |$)|```|~~~)")
_UNSPACED = f"[{UNSPACED}\u3000-\u303f\uff00-\uffef]"
_BREAK_IN_CHINESE = re.compile(rf"(?<={_UNSPACED})[ \t]*+\n\s*+(?={_UNSPACED})")


class Refused(Exception):
    """A document cannot be read. The argument is a `Phrase` that says why."""


@dataclass
class Converted:
    title: str
    markdown: str
    problems: list[Phrase] = field(default_factory=list)
    """What was left out of it."""


def page_mark(page: int | str) -> str:
    return f"\ufdd0{page}\ufdd1"


def visible(text: str) -> str:
    """Returns the text without control characters, soft hyphens and Unicode's invisible copy of ASCII."""
    return _INVISIBLE.sub("", text).replace("\xa0", " ")


def unwrapped(text: str) -> str:
    return re.sub(r"[ \t\r\n]+", " ", _BREAK_IN_CHINESE.sub("", text))


def as_prose(text: str) -> str:
    """Returns wrapped text as one line that Markdown does not take for a heading or a fence."""
    return _BLOCK_START.sub(r"\\", unwrapped(text))


def as_code(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
    return f"{fence}\n{text}\n{fence}"


def as_table(rows: Iterable[list[str]]) -> str:
    """Returns a Markdown table, with the first row as its header."""
    cells = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows]
    width = max(map(len, cells))
    head, *body = cells
    return "\n".join(f"| {' | '.join(row)} |" for row in (head + [""] * (width - len(head)), ["---"] * width, *body))
