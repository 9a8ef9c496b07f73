"""Word's .docx, through mammoth's HTML. First its hidden text is removed and its pages are marked, as mammoth knows
neither."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, tostring

import mammoth
from selectolax.lexbor import LexborHTMLParser

from remory.features.notes.documents import converted, html
from remory.features.notes.documents.converted import Converted, Refused, page_mark
from remory.features.notes.documents.formats import OLE
from remory.features.notes.documents.package import Package
from remory.phrase import Phrase

OLD_WORD = Phrase("document in Word's old .doc format (save it as .docx)")

_STYLE_MAP = "p[style-name='Title'] => h1:fresh\np[style-name='HTML Preformatted'] => pre:separator('\\n')"
_TEXT_PART = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_OTHER_PART = re.compile(r".*\.rels|\[Content_Types\]\.xml|word/(?:styles|numbering|comments)\d*\.xml")
_HEADING_STYLE = re.compile("heading|title", re.IGNORECASE)
_USUAL_POINTS = 11
_PAGE_BYTES = 3500


def convert(raw: bytes) -> Converted:
    if raw.startswith(OLE):
        if "DRMEncrypted".encode("utf-16-le") in raw:
            raise Refused(converted.DRM)
        raise Refused(converted.ENCRYPTED if "EncryptedPackage".encode("utf-16-le") in raw else OLD_WORD)
    package, copy, has_hidden = Package(raw), io.BytesIO(), False
    styles = {_attribute(each, "styleId"): each for each in package.xml("word/styles.xml").iterfind("{*}style")}
    with zipfile.ZipFile(copy, "w") as archive:
        for name in dict.fromkeys(package.names):
            if _TEXT_PART.fullmatch(name):
                part = package.xml(name)
                if sum(map(len, part.itertext())) > converted.MAX_CHARACTERS:
                    raise Refused(converted.TOO_LONG)
                has_hidden |= _remove_hidden(part, styles)
                if (body := part.find("{*}body")) is not None:
                    _mark_pages(body, package.xml("docProps/app.xml").findtext("{*}Pages", ""))
                archive.writestr(name, tostring(part, "utf-8"))
            elif _OTHER_PART.fullmatch(name):
                archive.writestr(name, package.read(name))
    no_picture = mammoth.images.img_element(lambda _: {})
    made = mammoth.convert_to_html(
        copy,
        transform_document=_with_headings,
        style_map=_STYLE_MAP,
        convert_image=no_picture,
        include_embedded_style_map=False,
    )
    page = LexborHTMLParser(made.value)
    for back in page.css("a[href^='#footnote-ref-'], a[href^='#endnote-ref-']"):
        back.decompose()
    markdown = html.markdown_of(page.body)
    if page.css_matches("img") and not converted.PAGE_MARK.sub("", markdown).strip():
        raise Refused(converted.SCANNED)
    title = package.xml("docProps/core.xml").findtext("{*}title", "")
    return Converted(title, markdown, [converted.HIDDEN_TEXT] * has_hidden)


def _with_headings(document: Any) -> Any:
    """Makes headings of the short paragraphs that were only given a larger font."""
    runs = [(each, _runs_of(each)) for each in document.children if isinstance(each, mammoth.documents.Paragraph)]
    sizes: Counter[float] = Counter()
    for size, characters in (run for _, found in runs for run in found):
        sizes[size] += characters
    body = max(sizes, key=sizes.__getitem__, default=0)
    for paragraph, found in runs:
        is_large = found and min(found)[0] >= 1.15 * body and sum(characters for _, characters in found) < 100
        if is_large and not paragraph.numbering and not _HEADING_STYLE.match(paragraph.style_name or ""):
            paragraph.style_id = "Heading1" if min(found)[0] == max(sizes) else "Heading2"
    return document


def _runs_of(paragraph: Any) -> list[tuple[float, int]]:
    """Returns the font size and the length of each run that has text."""
    runs = mammoth.transforms.get_descendants_of_type(paragraph, mammoth.documents.Run)
    texts = ((run, mammoth.raw_text.extract_raw_text_from_element(run).strip()) for run in runs)
    return [(run.font_size or _USUAL_POINTS, len(text)) for run, text in texts if text]


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _attribute(element: Element | None, name: str) -> str | None:
    given = () if element is None else element.attrib.items()
    return next((value for key, value in given if key.rpartition("}")[2] == name), None)


def _is_on(switch: Element) -> bool:
    return _attribute(switch, "val") not in ("0", "false", "off")


def _formats(styled: Element, styles: dict[str | None, Element], reference: str) -> list[Element]:
    """Returns a run or paragraph, its style, and the styles that this is based on."""
    found, named = [styled], styled.find(reference)
    while named is not None and (style := styles.get(_attribute(named, "val"))) is not None and style not in found:
        found.append(style)
        named = style.find("{*}basedOn")
    return found


def _first(formats: list[Element], path: str) -> Element | None:
    return next((found for each in formats if (found := each.find(path)) is not None), None)


def _remove_hidden(part: Element, styles: dict[str | None, Element]) -> bool:
    """Empties the runs that are hidden, tiny, or white with nothing behind them. Returns whether any had text."""
    # There may be a colour behind the text of a table, a shape or a page.
    holders = ("tbl", "txbxContent", *(["body"] if part.find("{*}background") is not None else []))
    backed = {each for tag in holders for each in part.iterfind(f".//{{*}}{tag}//{{*}}p")}
    has_text = False
    for paragraph in part.iterfind(".//{*}p"):
        around = _formats(paragraph, styles, "{*}pPr/{*}pStyle")
        for run in (each for path in ("{*}r", "*/{*}r", "*/*/{*}r") for each in paragraph.iterfind(path)):
            formats = [*_formats(run, styles, "{*}rPr/{*}rStyle"), *around]
            switch, size, colour = (_first(formats, f"{{*}}rPr/{{*}}{name}") for name in ("vanish", "sz", "color"))
            is_white = (_attribute(colour, "val") or "").upper() == "FFFFFF" and paragraph not in backed
            is_tiny = _attribute(size, "val") in ("1", "2", "3")  # in half points
            if (switch is not None and _is_on(switch)) or is_tiny or (is_white and not _is_shaded(formats)):
                for text in run.iterfind("{*}t"):
                    has_text |= bool((text.text or "").strip())
                    text.text = ""
    return has_text


def _is_shaded(formats: list[Element]) -> bool:
    fills = {_attribute(shading, "fill") for each in formats for shading in each.iterfind("*/{*}shd")}
    return bool(fills - {"auto", "FFFFFF", None}) or _first(formats, "{*}rPr/{*}highlight") is not None


def _mark_pages(body: Element, stated_pages: str) -> None:
    """Marks the pages, if the file tells where they start.

    Word notes where each began when it saved the file. Other programs leave only the breaks that the author typed,
    which will do if no page is too long for its sheet.
    """
    page, longest, size, is_rendered, was_typed = 1, 0, 0, False, False
    marks: list[tuple[Element, int]] = []
    for element in _in_order(body):
        name = _name(element)
        if name == "t" and element.text and element.text.strip():
            if not size:
                marks.append((element, page))
            size += len(element.text.encode())
            was_typed, longest = False, max(longest, size)
        elif (is_typed := _is_typed_break(element)) or name == "lastRenderedPageBreak":
            is_rendered |= not is_typed
            if is_typed or not was_typed:  # Word notes the page that a typed break has begun, too
                page, size = page + 1, 0
            was_typed = is_typed
    is_counted = stated_pages.isdecimal() and int(stated_pages) > page
    if is_rendered or (longest <= _PAGE_BYTES and not is_counted):
        for text, number in marks:
            text.text = page_mark(number) + (text.text or "")


def _is_typed_break(element: Element) -> bool:
    if _name(element) == "pageBreakBefore":
        return _is_on(element)
    return _name(element) == "br" and _attribute(element, "type") == "page"


def _in_order(parent: Element) -> Iterator[Element]:
    """Yields the elements of the running text. A table's row notes a new page in each cell, and gives only one."""
    for child in parent:
        if _name(child) == "tr":
            inner = list(_in_order(child))
            breaks = [each for each in inner if _name(each) == "lastRenderedPageBreak"]
            yield from (each for each in inner if each not in breaks[1:])
        elif _name(child) not in ("txbxContent", "del", "moveFrom"):
            yield child
            yield from _in_order(child)
