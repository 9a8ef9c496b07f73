"""What a file is, by its first bytes. Its name only decides whether plain text is a note."""

import re

from remory.features.backup import archive
from remory.features.capture import transcripts
from remory.features.capture.file_entries import Entry
from remory.features.capture.formats import chatgpt, claude_ai
from remory.features.notes.documents.formats import EMPTY
from remory.features.notes.file_types import (
    NOTE_SUFFIXES,
    NotImportable,
    document_source,
    is_json,
    note_source,
    preview,
)
from remory.features.transfer.systems import detect

HEAD_BYTES = transcripts.HEAD_BYTES
ZIP = "zip"
MANIFEST = (
    "only the list of an export's download links: open it, download conversations-000.zip (and -001 and so on, if it "
    "lists them), and import those"
)

_PACKAGE_SUFFIXES = frozenset({".jar", ".whl", ".apk"})
_BACKUP = re.compile(archive.MARK + rb"\d+\n\{")
_OTHER_ARCHIVES = (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!", b"\xfd7zXZ")
_EXPORT = re.compile(r'(?P<chatgpt>"mapping"\s*:\s*\{\s*[}"])|"chat_messages"\s*:\s*\[')
_CHATGPT_NODE = re.compile(r'"(?:parent|current_node)"\s*:')
_DOWNLOAD = re.compile(r"conversations-\d+\.zip|\"(?:export|download)_urls?\"")


def format_of(entry: Entry, head: bytes) -> str:
    """Returns `ZIP`, a transcript's or export's format, a memory system or a note's source, or raises `Unreadable`."""
    if document := document_source(entry, head):
        return document
    if head.startswith((b"PK\3\4", b"PK\5\6")) and entry.path.suffix.lower() not in _PACKAGE_SUFFIXES:
        return ZIP
    if head.startswith(_OTHER_ARCHIVES):
        raise NotImportable("an archive that is not a ZIP (unpack it first)")
    if _BACKUP.match(head):
        raise NotImportable("a Remory backup (`remory restore` puts it in the vault's place)")
    text = preview(head)
    has_json = text is not None and is_json(entry, text)
    if text and text.strip() and not has_json and entry.path.suffix.lower() in NOTE_SUFFIXES:
        return note_source(entry, head)
    if system := detect.system_of_json(text) if text and has_json else detect.system_of_database(entry, head):
        return system
    if text and has_json and text.lstrip().startswith("[") and (export := _export_in(text)):
        return export
    if transcript := transcripts.recognise(head, entry.location):
        return transcript
    if text and has_json and (export := _export_in(text)):
        return export
    if text and has_json and _DOWNLOAD.search(text) and "http" in text:
        raise NotImportable(MANIFEST)
    if text is not None and (not text.strip() or "".join(text[:100].split()) == "[]"):
        raise NotImportable(EMPTY)
    return note_source(entry, head)


def _export_in(text: str) -> str | None:
    if not (found := _EXPORT.search(text)):
        return None
    if found["chatgpt"]:
        return chatgpt.SOURCE if _CHATGPT_NODE.search(text) else None
    return claude_ai.SOURCE
