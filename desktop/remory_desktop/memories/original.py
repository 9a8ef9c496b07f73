"""Opening the file or the web page that a memory came from."""

import os
import re
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QUrl

from remory.errors import InvalidInput, NotFound
from remory.operations.memories import Memory
from remory_desktop.widgets.paths import short_path

translate = QCoreApplication.translate

_DOCUMENTS = ".md .markdown .mdown .mkd .mdx .mdc .txt .text .pdf .docx .html .htm .xhtml .epub"
_PROGRAM_STARTS = (b"#!", b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"[Desktop Entry]")
_CHAT_PAGES = {"chatgpt": "https://chatgpt.com/c/", "claude-ai": "https://claude.ai/chat/"}
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def chat_page(memory: Memory) -> QUrl | None:
    """Returns the address of the conversation in ChatGPT or Claude that a message is from."""
    start, conversation = _CHAT_PAGES.get(memory.source or ""), memory.conversation or ""
    return QUrl(start + conversation) if start and _UUID.fullmatch(conversation) else None


def document_at(location: str) -> QUrl:
    """Returns the address of a file that the desktop would show and not run, or raises. It reads the disk."""
    path = Path(os.path.realpath(location))
    try:
        if not path.is_file():
            raise FileNotFoundError
        with path.open("rb") as file:
            is_program = os.access(path, os.X_OK) and file.read(20).startswith(_PROGRAM_STARTS)
    except OSError:
        cause = translate("original", "The original cannot be opened at {path}.").format(path=short_path(location))
        advice = translate("original", "It was moved or deleted, or is inside a ZIP. Remory still has its text.")
        raise NotFound(cause, advice) from None
    if is_program or path.suffix.lower() not in _DOCUMENTS.split():
        cause = translate("original", "Remory opens only notes and documents, and this file might run as a program.")
        raise InvalidInput(cause, short_path(location))
    return QUrl.fromLocalFile(path)
