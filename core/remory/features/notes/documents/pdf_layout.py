"""From the places of a PDF's words to headings, paragraphs, code and tables. The file's own order of text is kept."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from remory.features.notes.documents.converted import as_code, as_prose, as_table, page_mark

_MARGIN = 0.09
"""The share of a page's height in which running heads and page numbers are."""
_LARGER = 1.15
_LARGE_POINTS = 14
_HEADING_CHARACTERS = 120
_CELL_LINES = 12
_BULLETS = "•◦▪●○■□◆‣·\ue000-\uf8ff"
_BULLET = re.compile(rf"^[{_BULLETS}]\s*")
_ITEM = re.compile(rf"[{_BULLETS}]|[-–*] |\(?\d{{1,3}}[.)] |[（(]?[\d一二三四五六七八九十]{{1,3}}[）、]")
_MARKER = re.compile(rf"[{_BULLETS}*–-]|\(?\w{{1,3}}[.)、]|\w{{1,2}}(?:\.\d+)+\.?")
_LEADERS = re.compile(r"(?: ?[.·…]){5,} ?")
_NUMBER = re.compile(r"\d{1,5}")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"([^\W\d_]{1,40})-\n([^\W\d_]{1,40})")
_CUT_PATH = re.compile(r"(?<=\w/)\n(?=\w)", re.ASCII)
_CUT_TOKEN = re.compile(r"(?<!\S)(?=\S{0,200}[\d/_])([!-~]{23,400}[\w/=-])\n(?=[!-~]{0,200}[\d/_])", re.ASCII)


@dataclass(slots=True)
class Fragment:
    """Words on one line, with no wide gap between them."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float
    is_bold: bool
    is_fixed: bool

    def is_level_with(self, top: float, bottom: float) -> bool:
        return min(self.bottom, bottom) - max(self.top, top) > 0.45 * min(self.bottom - self.top, bottom - top)


class Page(NamedTuple):
    number: int
    height: float
    fragments: list[Fragment]

    @property
    def characters(self) -> int:
        return sum(len(each.text) for each in self.fragments)


Cell = list[Fragment]
"""Lines below each other."""
Row = list[Cell]
"""Cells beside each other. A row of one cell is ordinary text."""


def markdown_of(pages: list[Page], outline: Iterable[tuple[int, str, int]]) -> str:
    """Returns the pages as Markdown. `outline` has each bookmark's page number, title and level."""
    writer = _Writer(pages, outline)
    return "\n\n".join(block for page in _without_running_heads(pages) for block in writer.blocks(page))


def place_of_field(fragments: list[Fragment], typed: Fragment) -> int:
    """Returns where what was typed into a form belongs: after the nearest words to its left or above it."""

    def distance(at: int) -> float:
        label = fragments[at]
        across = max(typed.left - label.right, label.left - typed.left, 0)
        if label.is_level_with(typed.top, typed.bottom):
            return across / 20 if label.left < typed.left else 1000 + across
        return across + typed.top - label.top if label.top < typed.top else 10_000

    return min(range(len(fragments)), key=distance, default=-1) + 1


def _without_running_heads(pages: list[Page]) -> Iterator[Page]:
    """Leaves out page numbers and lines that recur at one height in the margins. One that says more stays once."""
    sizes = _sizes(pages)
    places: dict[tuple[str, int], list[Fragment]] = defaultdict(list)
    for page in pages:
        for each in page.fragments:
            is_in_margin = each.bottom < _MARGIN * page.height or each.top > (1 - _MARGIN) * page.height
            is_in_margin |= each.text.isdigit() and each is page.fragments[-1] and each.top > 0.8 * page.height
            if is_in_margin and each.size < _LARGER * sizes[0] and len(page.fragments) > 1:
                text, height = each.text, round(each.top / 4)
                places[text, height].append(each)
                for number in _NUMBER.finditer(text) if len(text) < _HEADING_CHARACTERS else ():
                    counted = f"{text[: number.start()]}\0{int(number[0]) - page.number}\0{text[number.end() :]}"
                    places[counted, height].append(each)
    recurring = [found for found in places.values() if len(found) >= max(2, min(3, len(pages)))]
    running = {id(each) for found in recurring for each in found}
    said = _letters("".join(each.text for page in pages for each in page.fragments if id(each) not in running))
    running -= {id(found[0]) for found in recurring if _letters(found[0].text) not in said}
    return (page._replace(fragments=[each for each in page.fragments if id(each) not in running]) for page in pages)


def _sizes(pages: list[Page]) -> list[int]:
    """Returns the size of the body's font, then the larger ones from the largest down."""
    counts: Counter[int] = Counter()
    for each in (fragment for page in pages for fragment in page.fragments):
        counts[round(each.size)] += len(each.text)
    body = max(counts, key=counts.__getitem__, default=0)
    return [body, *sorted((size for size in counts if size >= _LARGER * body), reverse=True)]


def _rows(fragments: list[Fragment]) -> list[Row]:
    rows: list[Row] = []
    for fragment in fragments:
        row = rows[-1] if rows else [[]]
        if beside := _lines_beside(row[-1], fragment):
            if len(row) == 1 and _is_one_cell(row[0], fragment, is_under_table=len(rows) > 1 and len(rows[-2]) > 1):
                beside = row[0]
            if len(row) == 1 and len(beside) < len(row[0]):
                del row[0][-len(beside) :]
                rows.append(row := [beside])
            row.append([fragment])
        elif row[-1] and _goes_on(row, fragment):
            row[-1].append(fragment)
        else:
            rows.append([[fragment]])
    return rows


def _lines_beside(cell: Cell, fragment: Fragment) -> Cell:
    """Returns the last lines of a cell that a fragment stands to the right of."""
    lines = [line for line in cell[-_CELL_LINES - 1 :] if line.bottom - fragment.top > 0.3 * fragment.size]
    is_beside = 0 < len(lines) <= _CELL_LINES and all(line.right < fragment.left + 1 for line in lines)
    return lines if is_beside and lines[0].top - fragment.top < 4 * fragment.size else []


def _is_one_cell(lines: Cell, beside: Fragment, *, is_under_table: bool) -> bool:
    """Whether lines that start above the fragment beside them are a cell too, in a row that is centred in height."""
    is_centred = abs(lines[0].top + lines[-1].bottom - beside.top - beside.bottom) < beside.size / 2
    return (is_centred or is_under_table) and len(lines) <= _CELL_LINES and _extent(lines)[1] < beside.left


def _goes_on(row: Row, fragment: Fragment) -> bool:
    """Whether a fragment is the next line of a row's last cell."""
    last = row[-1][-1]
    is_below = 0.5 * last.size < fragment.top - last.top < (1.75 if last.text.isascii() else 2.1) * last.size
    is_alike = abs(fragment.size - last.size) < 0.12 * last.size or fragment.is_fixed != last.is_fixed
    if len(row) > 1:
        return is_below and fragment.left > max(line.right for line in row[-2]) and fragment.left < last.right
    return is_below and is_alike and fragment.is_bold == last.is_bold


def _is_table_row(row: Row) -> bool:
    is_item = len(row) == 2 and _MARKER.fullmatch(row[0][0].text)
    return len(row) > 1 and not is_item and not any(_LEADERS.search(cell[-1].text) for cell in row)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))


class _Writer:
    def __init__(self, pages: list[Page], outline: Iterable[tuple[int, str, int]]) -> None:
        self._body, *self._larger = _sizes(pages)
        self._bookmarks = {(number, _letters(title)): level for number, title, level in outline if _letters(title)}
        fragments = [each for page in pages for each in page.fragments]
        self._words = Counter(_WORD.findall(" ".join(each.text for each in fragments).casefold()))
        self._has_code = 2 * sum(each.is_fixed for each in fragments) < len(fragments)  # else it is just the font
        self._has_bold = 2 * sum(each.is_bold for each in fragments) < len(fragments)

    def blocks(self, page: Page) -> Iterator[str]:
        yield page_mark(page.number)
        found = _rows(page.fragments)
        divided = (each for row in found for each in ([row] if row[1:] else ([lines] for lines in _paragraphs(row[0]))))
        for kind, group in groupby(divided, self._kind):
            rows = list(group)
            if kind == "code":
                yield _code([line for row in rows for cell in row for line in cell])
            elif kind == "table" and len(rows) > 1:
                yield self._table(rows)
            else:
                yield from (self._prose(row, page.number) for row in rows)

    def _kind(self, row: Row) -> str:
        if self._has_code and all(line.is_fixed for cell in row for line in cell):
            return "code"
        return "table" if _is_table_row(row) and row[-1][0].size < _LARGER * self._body + 2 else "prose"

    def _table(self, rows: list[Row]) -> str:
        """Returns a table with the columns of its fullest rows. Each cell goes to the column that it overlaps most."""
        most = max(map(len, rows))
        columns = [_extent([line for row in rows if len(row) == most for line in row[at]]) for at in range(most)]
        table = []
        for row in rows:
            texts = [""] * len(columns)
            for at, cell in enumerate(row):
                left, right = _extent(cell)
                overlaps = [min(right, end) - max(left, start) for start, end in columns]
                texts[at if len(row) == most else overlaps.index(max(overlaps))] += " " + self._joined(cell)
            table.append(texts)
        return as_table(table)

    def _prose(self, row: Row, number: int) -> str:
        lines, text = [line for cell in row for line in cell], " ".join(map(self._joined, row))
        if level := self._heading_level(lines, text, number):
            return f"{'#' * min(level, 6)} {text}"
        return _BULLET.sub("- ", _LEADERS.sub(" … ", text))

    def _heading_level(self, lines: Cell, text: str, number: int) -> int | None:
        if len(text) > _HEADING_CHARACTERS or not _letters(text) or _LEADERS.search(text):
            return None
        size, is_bold = round(lines[-1].size), all(line.is_bold for line in lines)
        if (level := self._bookmarks.get((number, _letters(text)))) and (is_bold or size > self._body):
            return level
        if size in self._larger:
            return self._larger.index(size) + 1
        stands_out = is_bold and self._has_bold and size >= self._body and len(lines) == 1 and len(text) < 70
        is_title = stands_out and not self._bookmarks and text[-1] not in ".。,，;；" and not _BULLET.match(text)
        return max(len(self._larger), 1) + 1 if is_title else None

    def _joined(self, lines: Cell) -> str:
        """Returns lines as one. A word, address or key that the margin has cut is whole again."""
        text = _CUT_TOKEN.sub(r"\1", "\n".join(line.text for line in lines))
        text = _CUT_PATH.sub("", text)
        return as_prose(_BROKEN_WORD.sub(self._whole_word, text) if "-\n" in text else text)

    def _whole_word(self, broken: re.Match[str]) -> str:
        joined, hyphenated = broken[1] + broken[2], f"{broken[1]}-{broken[2]}"
        as_one, as_two = self._words[joined.casefold()], self._words[hyphenated.casefold()]
        are_words = min(self._words[broken[1].casefold()], self._words[broken[2].casefold()]) > 1
        return hyphenated if as_two > as_one or not broken[2][0].islower() or (are_words and not as_one) else joined


def _extent(cell: Cell) -> tuple[float, float]:
    return min(line.left for line in cell), max(line.right for line in cell)


def _paragraphs(lines: Cell) -> Iterator[Cell]:
    """Splits where a list's item starts, after a line that ends short of the margin, and at a wider spacing."""
    left, right = _extent(lines)
    spacing = min((below.top - above.top for above, below in pairwise(lines)), default=0)
    start, is_narrow = 0, 2 * lines[0].size < right - left < 15 * lines[0].size
    for at in range(1, len(lines)):
        above, line = lines[at - 1], lines[at]
        first_word = (line.right - line.left) * len(line.text.partition(" ")[0][:30]) / len(line.text)
        is_short = right - above.right > (first_word if line.text[0].isascii() else 0) + 3 * line.size
        is_centred = above.left - left > line.size and abs(above.left - left - (right - above.right)) < line.size
        is_apart = line.top - above.top > spacing + 0.4 * line.size or (is_narrow and line.size < _LARGE_POINTS)
        starts_anew = (
            _ITEM.match(line.text) or (line.is_fixed and above.text[-1] in ":：") or _LEADERS.search(above.text)
        )
        if starts_anew or is_apart or (is_short and not is_centred):
            yield lines[start:at]
            start = at
    yield lines[start:]


def _code(fragments: list[Fragment]) -> str:
    """Returns lines in a font of fixed pitch, with their indentation and gaps."""
    margin = min(each.left for each in fragments)
    lines: list[str] = []
    previous = None
    for each in fragments:
        if not (previous and previous.is_level_with(each.top, each.bottom)):
            lines.append("")
        column = min(round((each.left - margin) / (0.6 * each.size or 1)), 200)
        lines[-1] = (lines[-1] + " " * bool(lines[-1])).ljust(column) + each.text
        previous = each
    return as_code("\n".join(lines))
