"""HTML, parsed as a browser does by selectolax, and written as Markdown by markdownify. Nothing is fetched."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from typing import Any

import tinycss2
import webencodings
from bs4 import BeautifulSoup, Tag
from bs4.dammit import EncodingDetector
from markdownify import MarkdownConverter
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from remory.features.notes.documents import converted
from remory.features.notes.documents.converted import Converted, Refused, as_code, as_prose, as_table, page_mark
from remory.phrase import Phrase
from remory.text.decoding import NotText, decode

ONLY_SCRIPTS = Phrase("web page whose text is made by scripts (print it to PDF in a browser)")

_NO_CONTENT = (
    "script, style, template, iframe, object, embed, svg, canvas, video, audio, select, datalist, rp, rt, "
    "noscript, noembed, noframes, title, annotation, annotation-xml, a.headerlink, .mw-editsection, "
    "button:not([aria-expanded])"  # one that unfolds an answer holds its question
)
_AROUND_CONTENT = "nav, [role=navigation], [role=search], div.navheader, div.navfooter"
_HIDING = {
    "display": re.compile("none"),
    "visibility": re.compile("hidden|collapse"),
    "opacity": re.compile(r"0*\.?0+%?"),
    "color": re.compile(r"transparent|rgba\(.*[,/] ?0\)"),
    "font-size": re.compile(r"0*\.?0+[a-z%]*|(?:0?\.\d+|1)p[xt]"),
    **dict.fromkeys(("left", "top", "text-indent", "margin-left"), re.compile(r"-\d{4,}px|-\d{3,}r?em")),
    "mso-hide": re.compile("all"),
}
_WHITE = re.compile(r"white|#fff(?:fff)?|rgb\(255, ?255, ?255\)")
_BLOCKS = "address, aside, center, details, dd, dt, fieldset, figure, footer, form, header, legend, main, summary"
_EMPTY_TAG = re.compile(r"<(?!(?:br|hr|img|meta|link|input|col|wbr)\b)([a-zA-Z][\w:-]*+)([^<>]*)/>")
_ADDRESS = re.compile(r"(?:https?://|mailto:)[^\s<>]{1,500}")
_MOST_SPANNED = 50


def convert(raw: bytes) -> Converted:
    page = parse(raw)
    title, has_scripts = title_of(page), page.css_matches("script")
    has_hidden = remove_hidden(page)
    for node in reversed(page.css(_AROUND_CONTENT)):
        node.decompose()
    # A site's banner and footer are outside its <main>.
    main = page.css("main, [role=main]")
    markdown = (markdown_of(main[0]) if len(main) == 1 else "") or markdown_of(page.body)
    if not markdown and has_scripts:
        raise Refused(ONLY_SCRIPTS)
    return Converted(title, markdown, [converted.HIDDEN_TEXT] * has_hidden)


def parse(raw: bytes, *, is_xhtml: bool = False) -> LexborHTMLParser:
    """Parses a page. Its declared encoding counts only if it is not Unicode, since editors leave the old one in."""
    try:
        text, guessed = decode(raw, "replace")
    except NotText:
        raise Refused(converted.DAMAGED) from None
    declared = webencodings.lookup(EncodingDetector.find_declared_encoding(raw, is_html=True) or "")
    if guessed and declared and not declared.name.startswith("utf"):
        text = raw.decode("gb18030" if declared.name == "gbk" else declared.codec_info.name, "replace")
    # To an HTML parser <title/> is never closed.
    return LexborHTMLParser(_EMPTY_TAG.sub(r"<\1\2></\1>", text) if is_xhtml or text.startswith("<?xml") else text)


def title_of(page: LexborHTMLParser) -> str:
    return title.text() if (title := page.css_first("head title")) else ""


def remove_hidden(page: LexborHTMLParser, stylesheets: Iterable[str] = ()) -> bool:
    """Removes scripts and all that a reader does not see. Returns whether that was any text of the page."""
    styles = _styles(page, [*stylesheets, *(node.text() for node in page.css("style:not([media=print])"))])
    for node in reversed(page.css(_NO_CONTENT)):
        node.decompose()
    closed = {node.mem_id for node in page.css("[hidden]:not([hidden=until-found]), dialog:not([open])")}
    hidden = [node for node in page.css("body *") if node.mem_id in closed or _is_hidden(node, styles)]
    has_text = False
    for node in reversed(hidden):
        has_text |= any(map(str.isalnum, node.text()))
        node.decompose()
    return has_text


def _styles(page: LexborHTMLParser, stylesheets: list[str]) -> dict[int, dict[str, str]]:
    """Returns the declarations that apply to each element, of those that can hide it. Media queries are left out."""
    rules = sorted(
        (
            (is_important, selector.count("#"), len(re.findall(r"[.\[:]", selector)), order, selector, name, value)
            for order, (selector, content) in enumerate(_rules(stylesheets))
            for name, value, is_important in _declarations(content)
        ),
    )
    styles: dict[int, dict[str, str]] = {}
    matches: dict[str, list[int]] = {selector: [] for *_, selector, _, _ in rules}
    for selector, found in matches.items():
        with contextlib.suppress(SelectolaxError):
            found += (node.mem_id for node in page.css(selector))
    for *_, selector, name, value in rules:
        for element in matches[selector]:
            styles.setdefault(element, {})[name] = value
    for node in page.css("[style]"):
        declared = _declarations(node.attributes["style"] or "")
        styles.setdefault(node.mem_id, {}).update({name: value for name, value, _ in declared})
    for node in page.css("font[color], [bgcolor], [background]"):
        given = {name: (value or "").lower() for name, value in node.attributes.items()}
        old = {"color": given.get("color"), "background": given.get("bgcolor") or given.get("background")}
        styles[node.mem_id] = {name: value for name, value in old.items() if value} | styles.get(node.mem_id, {})
    return styles


def _rules(stylesheets: list[str]) -> Iterator[tuple[str, Any]]:
    for rule in (each for sheet in stylesheets for each in tinycss2.parse_stylesheet(sheet, True, True)):
        if rule.type == "qualified-rule":
            selectors = "".join("\0" if token == "," else token.serialize() for token in rule.prelude)
            yield from ((each.strip(), rule.content) for each in selectors.split("\0") if "::" not in each)


def _declarations(content: Any) -> Iterator[tuple[str, str, bool]]:
    for each in tinycss2.parse_blocks_contents(content, True, True):
        if each.type == "declaration":
            name = "background" if each.lower_name in ("background-color", "background-image") else each.lower_name
            if name in _HIDING or name in ("background", "animation", "transition", "height", "overflow"):
                yield name, tinycss2.serialize(each.value).strip().lower(), each.important


def _is_hidden(node: LexborNode, styles: dict[int, dict[str, str]]) -> bool:
    if not (style := styles.get(node.mem_id)):
        return False
    hiding = {name for name, value in style.items() if name in _HIDING and _HIDING[name].fullmatch(value)}
    if "animation" in style or "transition" in style:  # it fades in
        hiding.discard("opacity")
    if "background" in style:  # letters that are filled with a gradient
        hiding.discard("color")
    if "font-size" in hiding and any("font-size" in styles.get(each.mem_id, ()) for each in node.css("*")[1:]):
        hiding.discard("font-size")  # a way to close the gaps between its children
    is_collapsed = style.get("height") in ("0", "0px") and style.get("overflow") == "hidden"
    return bool(hiding) or is_collapsed or _has_background_colour(node, styles)


def _has_background_colour(node: LexborNode, styles: dict[int, dict[str, str]]) -> bool:
    """Whether an element's text has the colour of what is behind it, as far as the file itself says."""
    colour = styles[node.mem_id].get("color", "inherit")
    if colour in ("inherit", "initial", "unset") or any(each.is_element_node for each in node.iter()):
        return False
    above: LexborNode | None = node
    while above is not None:
        if behind := styles.get(above.mem_id, {}).get("background"):
            return behind == colour or bool(_WHITE.fullmatch(behind) and _WHITE.fullmatch(colour))
        above = above.parent
    return bool(_WHITE.fullmatch(colour)) and not node.parser.css_matches("link[rel=stylesheet]")


def markdown_of(content: LexborNode | None) -> str:
    """Returns an element as Markdown, with a mark for each page break that it names."""
    if content is None:
        return ""
    if len(content.text(strip=True)) > converted.MAX_CHARACTERS:
        raise Refused(converted.TOO_LONG)
    for node in reversed(content.css(r"[role=doc-pagebreak], [epub\:type~=pagebreak]")):
        given = node.attributes
        if page := re.search(r"\w{1,8}$", (given.get("title") or given.get("aria-label") or node.text()).strip()):
            has_prose = len(node.text().strip()) > 12
            (node.insert_before if has_prose else node.replace_with)(page_mark(page[0]))
    soup = BeautifulSoup(content.html or "", "html.parser")
    for table in soup.find_all("table"):
        if _is_layout(table):
            for part in (table, *_rows_of(table), *(cell for row in _rows_of(table) for cell in _cells_of(row))):
                part.name = "div"
    for numbered in soup.find_all("ol"):
        start = str(numbered.get("start", ""))
        for number, item in enumerate(numbered.find_all("li", recursive=False), int(start) if start.isdecimal() else 1):
            item["data-marker"] = f"{number}. "
    for block in soup.select(_BLOCKS):
        block.name = "div"
    # Emphasis marks would come between a secret and the name by which it is known.
    writer = _Markdown(heading_style="atx", strip=["b", "strong", "i", "em"])
    return re.sub(r"\n{3,}", "\n\n", writer.convert_soup(soup)).strip()


def _rows_of(table: Tag) -> list[Tag]:
    return table.select(":scope > tr, :scope > * > tr")


def _cells_of(row: Tag) -> list[Tag]:
    return list(row.find_all(["td", "th"], recursive=False))


def _is_layout(table: Tag) -> bool:
    """Whether a table only arranges a page."""
    rows = _rows_of(table)
    is_grid = len(rows) > 1 and any(len(_cells_of(row)) > 1 for row in rows)
    return not is_grid or table.get("role") == "presentation" or bool(table.find(["table", "h1", "h2", "h3"]))


def _spanned(cell: Tag, attribute: str) -> int:
    given = str(cell.get(attribute, ""))
    return min(max(int(given), 1), _MOST_SPANNED) if given.isdecimal() and len(given) < 9 else 1


class _Markdown(MarkdownConverter):
    def process_text(self, el: Any, parent_tags: Any = None) -> str:
        text: str = super().process_text(el, parent_tags)  # type: ignore[misc]
        if "pre" in parent_tags:
            return text
        return converted.unwrapped(text) if parent_tags & {"_noformat", "_inline"} else as_prose(text)

    def escape(self, text: str, parent_tags: Any) -> str:
        return text  # a backslash in a key would keep it from being masked

    def convert_a(self, el: Tag, text: str, parent_tags: Any) -> str:
        address = str(el.get("href", ""))
        is_plain = "_noformat" in parent_tags or "\n" in text or text.strip() in ("", address.removeprefix("mailto:"))
        if is_plain or not _ADDRESS.fullmatch(address):
            return text
        return text.replace(text.strip(), f"[{text.strip()}]({address.replace('(', '%28').replace(')', '%29')})")

    def convert_li(self, el: Tag, text: str, parent_tags: Any) -> str:
        marker = str(el.get("data-marker", "- "))  # the library counts the earlier items anew for each
        return marker + text.strip().replace("\n", "\n" + " " * len(marker)) + "\n" if text.strip() else ""

    def convert_img(self, el: Tag, text: str, parent_tags: Any) -> str:
        return ""

    def convert_sup(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f"^{text}" if text.strip().lstrip("-−").isdigit() else text  # 10^6 is not 106

    def convert_private(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f"<private>{text}</private>"

    def convert_pre(self, el: Tag, text: str, parent_tags: Any) -> str:
        code = text.strip("\n").rstrip()
        return code if "_inline" in parent_tags or not code else f"\n\n{as_code(code)}\n\n"

    def convert_td(self, el: Tag, text: str, parent_tags: Any) -> str:
        el["data-markdown"] = text
        return ""

    convert_th = convert_td

    def convert_tr(self, el: Tag, text: str, parent_tags: Any) -> str:
        return ""

    def convert_table(self, el: Tag, text: str, parent_tags: Any) -> str:
        """A cell that spans rows is written in each, so that every row can be read alone."""
        rows: list[list[str]] = []
        from_above: dict[tuple[int, int], str] = {}
        for at, row in enumerate(_rows_of(el)):
            texts: list[str] = []
            rows.append(texts)
            for cell in (*_cells_of(row), None):
                while (at, len(texts)) in from_above:
                    texts.append(from_above.pop((at, len(texts))))
                for each in [str(cell["data-markdown"]), *[""] * (_spanned(cell, "colspan") - 1)] if cell else ():
                    below = range(at + 1, at + _spanned(cell, "rowspan")) if cell else ()
                    from_above |= {(later, len(texts)): each for later in below}
                    texts.append(each)
        filled = [row for row in rows if "".join(row).strip()]
        is_grid = any(sum(bool(each.strip()) for each in row) > 1 for row in filled)
        blocks = [as_table(filled)] if is_grid else ["".join(row).strip() for row in filled]
        return "\n\n".join(("", text.strip(), *blocks, ""))
