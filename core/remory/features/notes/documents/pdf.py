"""PDF, read by PDFium: the words that can be seen on each page, and where they are."""

import ctypes
import re
import sys
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from math import degrees, hypot
from statistics import mode
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw as pdfium

from remory.features.notes.documents import converted
from remory.features.notes.documents.converted import Converted, Refused
from remory.features.notes.documents.pdf_layout import Fragment, Page, markdown_of, place_of_field
from remory.phrase import Phrase

GARBLED = Phrase("PDF whose fonts do not say which letters they draw (run text recognition, OCR, on it first)")

_CAUSES = {pdfium.FPDF_ERR_PASSWORD: converted.ENCRYPTED, pdfium.FPDF_ERR_SECURITY: converted.DRM}
_SMALLEST_POINTS = 2
_COLUMN_GAP = 1.1
"""In font sizes. A wider gap ends a fragment."""
_MOST_PIXELS = 2000
_WHITE, _CONTRAST = 240, 12
_SCANNED_SHARE = 0.6
"""Of a page, which pictures must cover for it to be a scan."""
_CAPTION_CHARACTERS = 30
_LINE_END_HYPHEN = 2
_FIXED_PITCH = re.compile(rb"mono(?!type)|courier|consol|menlo|cmtt|sftt|nimbusmon", re.IGNORECASE)
_BOLD = re.compile(rb"bold|black|heavy|cmbx|sfbx|-medi$", re.IGNORECASE)
_NO_LETTER = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
# Ligatures, and the radicals that some fonts give in place of the Chinese characters that look the same.
_LOOKALIKE = re.compile("[\ufb00-\ufb06\u2e80-\u2fd5]")


class _Style(NamedTuple):
    size: float
    is_bold: bool
    is_fixed: bool
    is_white: bool
    is_unpainted: bool
    """As the recognised text of a scan is, which lies over its picture."""
    is_embedded: bool


def convert(raw: bytes) -> Converted:
    try:
        document = pypdfium2.PdfDocument(raw)
    except pypdfium2.PdfiumError as error:
        raise Refused(_CAUSES.get(error.err_code, converted.DAMAGED)) from None
    with document:
        if len(document) > converted.MAX_PAGES:
            raise Refused(converted.TOO_LONG)
        document.init_forms()
        pages: list[Page] = []
        unread: dict[Phrase, list[int]] = {}
        has_hidden, characters = False, 0
        for index in range(len(document)):
            try:
                reader = _PageReader(document, index)
            except pypdfium2.PdfiumError:
                unread.setdefault(converted.DAMAGED, []).append(index + 1)
                continue
            page, fault = reader.read()
            has_hidden |= reader.has_hidden
            pages.append(page)
            if fault:
                unread.setdefault(fault, []).append(index + 1)
            if (characters := characters + page.characters) > converted.MAX_CHARACTERS:
                raise Refused(converted.TOO_LONG)
        if unread and (not characters or sum(map(len, unread.values())) == len(document)):
            raise Refused(next(iter(unread)))
        problems = [_unread_pages(fault, numbers) for fault, numbers in unread.items()]
        markdown = markdown_of(pages, _outline(document))
        return Converted(_title(document), markdown, problems + [converted.HIDDEN_TEXT] * has_hidden)


def _title(document: pypdfium2.PdfDocument) -> str:
    try:
        return str(document.get_metadata_value("Title"))
    except UnicodeError:
        return ""


def _outline(document: pypdfium2.PdfDocument) -> Iterator[tuple[int, str, int]]:
    """Yields each bookmark's page number, title and level."""
    for bookmark in document.get_toc():
        if (place := bookmark.get_dest()) and (index := place.get_index()) is not None:
            try:
                yield index + 1, bookmark.get_title(), bookmark.level + 1
            except UnicodeError:
                continue


def _unread_pages(fault: Phrase, numbers: list[int]) -> Phrase:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    pages = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    if fault == converted.SCANNED:
        return Phrase("scanned, with no text: page {pages} (the rest was read)", pages=pages)
    return Phrase("damaged, or in fonts that hide their letters: page {pages} (the rest was read)", pages=pages)


class _PageReader:
    """Reads one page. Places are pixels of the page with its text upright, from its top left."""

    def __init__(self, document: pypdfium2.PdfDocument, index: int) -> None:
        self._printed = sys.maxsize
        """The characters before those that were typed into a form, which become text at the page's end."""
        if document.formenv:
            page = document[index]
            self._printed = page.get_textpage().count_chars()
            pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
            page.close()
        self._page, self._number = document[index], index + 1
        self._text = self._page.get_textpage()
        if (turn := self._upright_turn()) != self._page.get_rotation():
            self._page.set_rotation(turn)
            self._text = self._page.get_textpage()
        self._scale = min(1.0, _MOST_PIXELS / max(*self._page.get_size(), 1))
        self._pictures = [each.get_bounds() for each in self._page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])]
        width, height = self._page.get_size()
        area = sum((right - left) * (top - bottom) for left, bottom, right, top in self._pictures)
        self._is_scan = area > _SCANNED_SHARE * width * height
        self._styles: dict[int, _Style] = {}
        self.has_hidden = False

    def read(self) -> tuple[Page, Phrase | None]:
        """Returns the page, and why its text cannot be had, if it cannot."""
        fragments: list[Fragment] = []
        for fragment, is_typed in self._fragments() if self._text.count_chars() else ():
            fragments.insert(place_of_field(fragments, fragment) if is_typed else len(fragments), fragment)
        page = Page(self._number, self._page.get_height() * self._scale, fragments)
        is_drawn = self._pictures or pdfium.FPDFPage_CountObjects(self._page) > 100  # letters as outlines
        self._page.close()
        if 4 * sum(len(_NO_LETTER.findall(each.text)) for each in page.fragments) > page.characters > 20:
            return page._replace(fragments=[]), GARBLED
        is_scan = (is_drawn and not page.characters) or (self._is_scan and page.characters < _CAPTION_CHARACTERS)
        return page, converted.SCANNED if is_scan else None

    def _upright_turn(self) -> int:
        """Returns the degrees by which the page must be turned for most of its text to be level."""
        count = self._text.count_chars()
        real = (at for at in range(0, count, count // 50 + 1) if not pdfium.FPDFText_IsGenerated(self._text, at))
        return mode([-round(degrees(pdfium.FPDFText_GetCharAngle(self._text, at)) / 90) % 4 * 90 for at in real] or [0])

    def _fragments(self) -> Iterator[tuple[Fragment, bool]]:
        """Yields runs of visible words that follow each other on one line, each with whether it was typed."""
        picture = _Picture(self._page, self._scale)
        run: Fragment | None = None
        is_typed = False
        for text, first, last, style, is_spaced in self._words():
            left, top, right, bottom = box = picture.box(self._text.raw, first, last)
            if not self._is_visible(text, style, box, picture):
                self.has_hidden |= any(map(str.isalnum, text))
                continue
            size, is_bold, is_fixed = style.size * self._scale, style.is_bold, style.is_fixed
            is_near = run and -size < left - run.right < _COLUMN_GAP * max(size, run.size)
            if (
                run
                and is_near
                and run.is_level_with(top, bottom)
                and not picture.has_rule(run.right, top, left, bottom)
            ):
                if len(text) > len(run.text):
                    run.size = size
                run.text += " " * is_spaced + text
                run.right, run.is_bold, run.is_fixed = right, run.is_bold and is_bold, run.is_fixed and is_fixed
                continue
            if run:
                yield run, is_typed
            run, is_typed = Fragment(text, left, top, right, bottom, size, is_bold, is_fixed), first >= self._printed
        if run:
            yield run, is_typed

    def _words(self) -> Iterator[tuple[str, int, int, _Style, bool]]:
        """Yields each stretch of one text object between spaces: its text, its first and last character's index, its
        style, and whether a space comes before it."""
        text_page, code_at, object_at = self._text.raw, pdfium.FPDFText_GetUnicode, pdfium.FPDFText_GetTextObject
        codes = [code_at(text_page, index) for index in range(self._text.count_chars())]

        def owner(index: int) -> int | None:
            if codes[index] in (0, 9, 10, 13, 32, 0xA0) or not (found := object_at(text_page, index)):
                return None
            if (address := ctypes.addressof(found.contents)) not in self._styles:
                self._styles[address] = self._style(found, index)
            return address

        is_spaced = False
        for address, run in groupby(range(len(codes)), owner):
            if address:
                indexes = list(run)
                for stretch in _ending_at_hyphens(indexes, codes):
                    text = _text_of([codes[index] for index in stretch])
                    yield text, stretch[0], stretch[-1], self._styles[address], is_spaced
            is_spaced = not address

    def _style(self, text_object: object, index: int) -> _Style:
        text_page, matrix = self._text.raw, pdfium.FS_MATRIX()
        pdfium.FPDFText_GetMatrix(text_page, index, matrix)
        red, green, blue, alpha = colour = [ctypes.c_uint() for _ in range(4)]
        has_colour = pdfium.FPDFText_GetFillColor(text_page, index, *colour)
        name = ctypes.create_string_buffer(200)
        pdfium.FPDFText_GetFontInfo(text_page, index, name, len(name), None)
        paint, font = pdfium.FPDFTextObj_GetTextRenderMode(text_object), pdfium.FPDFTextObj_GetFont(text_object)
        return _Style(
            size=abs(pdfium.FPDFText_GetFontSize(text_page, index)) * hypot(matrix.c, matrix.d),
            is_bold=bool(_BOLD.search(name.value)) or paint == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE,
            is_fixed=bool(_FIXED_PITCH.search(name.value)) and b"CJK" not in name.value,
            is_white=has_colour and min(red.value, green.value, blue.value) >= _WHITE,
            is_unpainted=paint == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE or (has_colour and not alpha.value),
            is_embedded=pdfium.FPDFFont_GetIsEmbedded(font) == 1,
        )

    def _is_visible(self, text: str, style: _Style, box: tuple[float, ...], picture: "_Picture") -> bool:
        """Whether a word can be seen: not off the page, tiny, unpainted, covered, or in its background's colour."""
        is_tiny = max(style.size, (box[3] - box[1]) / self._scale) < _SMALLEST_POINTS
        if is_tiny or not (rows := picture.rows(*box)):
            return False
        if style.is_unpainted and self._is_scan:
            return True
        if style.is_unpainted or (style.is_white and sorted(rows[0])[len(rows[0]) // 2] >= _WHITE):
            return False
        darkest, lightest = 255, 0
        for row in rows:
            darkest, lightest = min(darkest, *row), max(lightest, *row)
            if lightest - darkest > _CONTRAST:
                return True
        # This machine may lack a font that the file only names, and then draws nothing.
        return not (style.is_embedded or text.isascii()) and lightest > 255 - _WHITE


class _Picture:
    """A page as it is shown, in grey."""

    def __init__(self, page: pypdfium2.PdfPage, scale: float) -> None:
        bitmap = page.render(scale, grayscale=True, draw_annots=False, may_draw_forms=False)
        self._pixels, self._stride = bytes(bitmap.buffer), bitmap.stride
        self._width, self._height = bitmap.width, bitmap.height
        self._turn, self._scale, self._edges = page.get_rotation(), scale, page.get_bbox()
        self._start, self._end = pdfium.FS_RECTF(), pdfium.FS_RECTF()

    def box(self, text_page: object, first: int, last: int) -> tuple[float, ...]:
        """Returns the left, top, right and bottom of a run of characters."""
        start, end, (x0, y0, x1, y1) = self._start, self._end, self._edges
        pdfium.FPDFText_GetLooseCharBox(text_page, first, start)
        pdfium.FPDFText_GetLooseCharBox(text_page, last, end)
        left, right = min(start.left, end.left) - x0, max(start.right, end.right) - x0
        top, bottom = y1 - max(start.top, end.top), y1 - min(start.bottom, end.bottom)
        width, height = x1 - x0, y1 - y0
        for _ in range(self._turn // 90):
            left, top, right, bottom, width, height = height - bottom, left, height - top, right, height, width
        return left * self._scale, top * self._scale, right * self._scale, bottom * self._scale

    def has_rule(self, left: float, top: float, right: float, bottom: float) -> bool:
        """Whether a table's line runs down through the gap between two words."""
        if right - left < 3 or not (rows := self.rows(left + 1, top - 1, right - 1, bottom)):
            return False
        paper = max(rows[0]) - 3 * _CONTRAST
        return min(rows[0]) < paper and any(max(column) < paper for column in zip(*rows, strict=True))

    def rows(self, left: float, top: float, right: float, bottom: float) -> list[bytes]:
        """Returns the pixels within a box, row by row from its middle, and none if it is off the page."""
        start, end = max(int(left), 0), min(int(right) + 1, self._width)
        first, last = max(int(top) + 1, 0), min(int(bottom) + 1, self._height)
        middle = (first + last) // 2
        order = (*range(middle, last), *range(first, middle)) if start < end and first < last else ()
        return [self._pixels[y * self._stride + start : y * self._stride + end] for y in order]


def _ending_at_hyphens(indexes: list[int], codes: list[int]) -> Iterator[list[int]]:
    """Splits a word that PDFium has joined over a line's end."""
    start = 0
    for end, index in enumerate(indexes, 1):
        if codes[index] == _LINE_END_HYPHEN or end == len(indexes):
            yield indexes[start:end]
            start = end


def _text_of(codes: list[int]) -> str:
    text = "".join("-" if code == _LINE_END_HYPHEN else chr(min(code, 0x10FFFF)) for code in codes)
    if text.isascii():
        return text
    paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _LOOKALIKE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), paired)
