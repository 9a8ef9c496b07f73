"""Which kind of document a file is, by its first bytes and its name."""

import re
from pathlib import PurePath

from remory.features.notes.documents.converted import DAMAGED
from remory.phrase import Phrase

FORMATS = PDF, WORD, HTML, EPUB = "pdf", "word", "html", "epub"
FORMAT_OF_SUFFIX = {
    ".pdf": PDF,
    **dict.fromkeys((".docx", ".docm", ".dotx", ".doc"), WORD),
    **dict.fromkeys((".html", ".htm", ".xhtml"), HTML),
    ".epub": EPUB,
}
MAX_BYTES = {PDF: 200 << 20, WORD: 200 << 20, EPUB: 200 << 20, HTML: 32 << 20}
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
"""Starts a file of Word 97 to 2003, and a newer one that is encrypted."""

EMPTY = Phrase("empty file")

_WEB_PAGE = Phrase("web page under a document's name, as a failed download leaves (download it again)")
_SAVE_AS = Phrase("document in a format that Remory does not read (save it as PDF, Word's .docx or HTML)")
_UNREAD_SUFFIXES = frozenset(
    {".rtf", ".odt", ".ods", ".odp", ".xls", ".xlsx", ".ppt", ".pptx", ".pages", ".wps", ".mht", ".mhtml", ".mobi"}
    | {".azw", ".azw3", ".djvu", ".caj", ".ofd"}
)
_PDF_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-\d")
_HTML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>])", re.IGNORECASE)


def document_format(path: PurePath, head: bytes, *, is_named_as_note: bool) -> str | None:
    """Returns a document's format, or None for any other file. Its content counts for more than its name."""
    named = FORMAT_OF_SUFFIX.get(path.suffix.lower())
    if _PDF_START.match(head) or (named == PDF and b"%PDF-" in head[:1024]):
        return PDF
    if head.startswith(b"PK\3\4"):
        if head[30:58] == b"mimetypeapplication/epub+zip":
            return EPUB
        return named if named in (WORD, EPUB) else WORD if b"word/document.xml" in head[:4096] else None
    if head.startswith(OLE):
        return WORD if named else None
    may_be_html = path.suffix.lower() == ".doc" or not (named or is_named_as_note)  # sites export HTML as .doc
    return HTML if named == HTML or (may_be_html and _HTML_START.match(head)) else None


def why_no_document(path: PurePath, head: bytes) -> Phrase | None:
    """Returns why a file that is named like a document, and is of no known format, cannot be read."""
    is_named = path.suffix.lower() in FORMAT_OF_SUFFIX
    if path.suffix.lower() in _UNREAD_SUFFIXES or (is_named and head.startswith((rb"{\rtf", b"MIME-Version"))):
        return _SAVE_AS
    if is_named and _HTML_START.match(head):
        return _WEB_PAGE
    return (DAMAGED if head else EMPTY) if is_named else None
