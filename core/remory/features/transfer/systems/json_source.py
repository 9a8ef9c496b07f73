"""The records inside a large JSON document, one in memory at a time."""

import codecs
from collections.abc import Iterator
from typing import IO, Any

import ijson

from remory.features.capture.formats.lines import Unreadable, text_of, wide_encoding
from remory.features.transfer.systems.values import UNEXPECTED, ImportSource

BROKEN = "JSON that is cut short or broken (export it again)"
UNKNOWN_ENCODING = "JSON with binary data in it"

_BLOCK = 1 << 18


class _InUtf8:
    """A stream converted to UTF-8 for the parser. PowerShell and Notepad save in other encodings."""

    def __init__(self, source: ImportSource) -> None:
        self._stream: IO[bytes] = source.stream
        self._pause = source.pause
        self._stream.seek(0)
        wide = wide_encoding(self._stream.read(4))
        self._stream.seek(0)
        self._decoder = codecs.getincrementaldecoder(wide)("replace") if wide else None
        self._is_at_start = True

    def read(self, size: int) -> bytes:
        if not size:
            return b""
        self._pause()
        block = self._stream.read(size)
        if self._decoder:
            text: str | None = self._decoder.decode(block)
        else:
            while block[-1:] >= b"\x80" and len(block) < 8 * size and (more := self._stream.read(1)):
                block += more  # so as not to end inside a character
            text = text_of(block)
        if text is None:
            raise Unreadable(UNKNOWN_ENCODING)
        text, self._is_at_start = text.removeprefix("\ufeff") if self._is_at_start else text, False
        return text.encode()


def records(source: ImportSource, place: str, *, reports: bool = True) -> Iterator[dict[str, Any]]:
    """Yields the objects at `place`, such as `tables.paths.item`.

    Each call reads, and so checks, the whole document.
    """
    try:
        for value in ijson.items(_InUtf8(source), place, use_float=True, buf_size=_BLOCK):
            if isinstance(value, dict):
                yield value
            elif reports:
                source.skipped[UNEXPECTED] += 1
    except (ijson.JSONError, UnicodeError):
        raise Unreadable(BROKEN) from None
