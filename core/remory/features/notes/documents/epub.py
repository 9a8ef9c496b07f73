"""EPUB: the HTML files of a book, in reading order."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from remory.features.notes.documents import converted, html
from remory.features.notes.documents.converted import Converted, Refused
from remory.features.notes.documents.package import Package
from remory.phrase import Phrase

MISSING_CHAPTERS = Phrase("missing or damaged chapters of a book (the rest was read)")


def convert(raw: bytes) -> Converted:
    package = Package(raw)
    (root, *_) = (each.attrib["full-path"] for each in package.xml("META-INF/container.xml").iterfind(".//{*}rootfile"))
    book = package.xml(root)
    items = {item.get("id"): item for item in book.iterfind(".//{*}item")}
    in_order = (items.get(each.get("idref")) for each in book.iterfind(".//{*}itemref"))
    chapters = [
        _resolved(root, item.get("href", ""))
        for item in in_order
        if item is not None and "html" in item.get("media-type", "") and not _is_contents(item)
    ]
    # A book without DRM may list its fonts here.
    locked = package.xml("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
    if {unquote(each.get("URI", "")) for each in locked}.intersection(chapters):
        raise Refused(converted.DRM)
    sheets = {name: package.read(name).decode(errors="replace") for name in package.names if name.endswith(".css")}
    titles = dict(reversed(list(_contents(package, root, items.values()))))
    texts, problems, has_pictures = [], set(), False
    for name in dict.fromkeys(chapters):
        try:
            page = html.parse(package.read(name), is_xhtml=True)
        except (KeyError, zipfile.BadZipFile, zlib.error):
            problems.add(MISSING_CHAPTERS)
            continue
        has_pictures |= page.css_matches("img, image")
        linked = [_resolved(name, link.attributes["href"] or "") for link in page.css("link[href]")]
        page.strip_tags(["link"])
        if html.remove_hidden(page, [sheets[each] for each in linked if each in sheets]):
            problems.add(converted.HIDDEN_TEXT)
        text = html.markdown_of(page.body)
        if text and titles.get(name) and not page.css_matches("h1, h2, h3, h4"):
            text = f"## {titles[name]}\n\n" + text.removeprefix(f"{titles[name]}\n").strip()
        texts.append(text)
        if sum(map(len, texts)) > converted.MAX_CHARACTERS:
            raise Refused(converted.TOO_LONG)
    if not any(texts) and (has_pictures or not texts):
        raise Refused(converted.SCANNED if texts else converted.DAMAGED)
    return Converted(book.findtext(".//{*}title", ""), "\n\n".join(filter(None, texts)), sorted(problems))


def _contents(package: Package, root: str, items: Iterable[Element]) -> Iterator[tuple[str, str]]:
    """Yields the files in the table of contents with their titles, in EPUB 3's form or EPUB 2's."""
    for item in items:
        name = _resolved(root, item.get("href", ""))
        if name in package.names and (_is_contents(item) or name.endswith(".ncx")):
            page = html.parse(package.read(name), is_xhtml=True)
            for link in page.css("nav:first-of-type a[href], navpoint > content[src]"):
                label = link if link.tag == "a" or not link.parent else link.parent.css_first("navlabel") or link
                target = link.attributes.get("href") or link.attributes.get("src") or ""
                yield _resolved(name, target), converted.as_prose(label.text()).strip()


def _is_contents(item: Element) -> bool:
    return "nav" in item.get("properties", "").split()


def _resolved(name: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link.partition("#")[0])))
