"""The records of a JSON Lines stream, from any line's start, holding one line in memory at a time."""

import codecs
import contextlib
import io
from collections import Counter
from collections.abc import Iterator
from typing import IO

from remory.features.capture.formats.records import MAX_RECORD_BYTES, TOO_LONG, UNFINISHED, Record, parse

_BLOCK = 1 << 18
_ZSTANDARD_MARK = b"\x28\xb5\x2f\xfd"
_MAX_UNPACKED_BYTES = 4 << 30
_MAX_EXPANSION = 2000


class Unreadable(Exception):
    """The rest of a transcript cannot be read. The message says why."""


def is_compressed(head: bytes) -> bool:
    return head.startswith(_ZSTANDARD_MARK)


def unpacked(stream: IO[bytes]) -> Iterator[bytes]:
    """Blocks of a Zstandard stream."""
    import zstandard

    total = 0
    try:
        reader = zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True, closefd=False)
        while block := reader.read1(_BLOCK):
            total += len(block)
            if total > min(_MAX_UNPACKED_BYTES, MAX_RECORD_BYTES * 2 + stream.tell() * _MAX_EXPANSION):
                raise Unreadable(f"unpacks to over 4 GB, or over {_MAX_EXPANSION:,} times its size")
            yield block
    except zstandard.ZstdError:
        raise Unreadable("damaged Zstandard data") from None


def unpack_start(packed: bytes, size: int) -> bytes:
    """What `packed` holds, until that reaches `size` bytes or is damaged."""
    start = bytearray()
    with contextlib.suppress(Unreadable):
        for block in unpacked(io.BytesIO(packed)):
            start += block
            if len(start) >= size:
                break
    return bytes(start)


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, by the mark or by where the zero bytes of the opening ASCII are."""
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        if head.startswith(tuple(first.encode(encoding) for first in "\ufeff{\r\n ")):
            return encoding
    return None


def as_utf8(raw: bytes, encoding: str | None) -> bytes:
    """Or as it is, without a mark, if it is in a narrow encoding."""
    return (raw.decode(encoding, "replace").encode() if encoding else raw).removeprefix(codecs.BOM_UTF8)


class Lines:
    """Positions count unpacked bytes. A compressed stream can only be read from its start."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        stream.seek(0)
        head = stream.read(4)
        self.is_compressed = is_compressed(head)
        if self.is_compressed:
            stream.seek(0)
            head = next(unpacked(stream), b"")
        self._encoding = wide_encoding(head)
        self._newline = "\n".encode(self._encoding or "ascii")
        self.position = 0
        """Where reading goes on after the records last given."""

    def records(self, start: int, end: int | None, skipped: Counter[str]) -> Iterator[list[Record]]:
        """Line by line. An unfinished last line is held back, unless it is a whole record but for its newline."""
        self.position = start
        for raw, size, is_finished in self._lines(start, end):
            records, problem = ([], TOO_LONG) if raw is None else parse(as_utf8(raw, self._encoding))
            del raw
            if not is_finished and (problem or not records):
                if problem:
                    skipped[TOO_LONG if problem == TOO_LONG else UNFINISHED] += 1
                return
            if problem:
                skipped[problem] += 1
            self.position += size
            yield records

    def document(self) -> tuple[list[Record], str | None]:
        """The whole stream, as one record."""
        raw = bytearray()
        for block in self._blocks(0, None):
            raw += block
            if len(raw) > MAX_RECORD_BYTES:
                return [], TOO_LONG
        return parse(as_utf8(bytes(raw), self._encoding))

    def _blocks(self, start: int, end: int | None) -> Iterator[bytes]:
        self._stream.seek(start)
        for block in unpacked(self._stream) if self.is_compressed else iter(lambda: self._stream.read(_BLOCK), b""):
            if end is not None and start + len(block) >= end:
                yield block[: end - start]
                return
            start += len(block)
            yield block

    def _lines(self, start: int, end: int | None) -> Iterator[tuple[bytes | None, int, bool]]:
        """Each line (None if it is too long), its size, and whether it ends in a newline."""
        pieces: list[bytes] = []
        size = 0

        def take() -> bytes | None:
            line = b"".join(pieces) if size <= MAX_RECORD_BYTES else None
            pieces.clear()
            return line

        for block in self._blocks(start, end):
            begin = 0
            while begin < len(block):
                stop = self._line_end(block, begin, size)
                size += (stop or len(block)) - begin
                if size <= MAX_RECORD_BYTES:
                    pieces.append(block[begin:stop])
                else:
                    pieces.clear()
                if stop is None:
                    break
                yield take(), size, True
                begin, size = stop, 0
        if size:
            yield take(), size, False

    def _line_end(self, block: bytes, begin: int, size_so_far: int) -> int | None:
        width = len(self._newline)
        found = block.find(self._newline, begin)
        # In a wide encoding, the bytes of a newline also occur across two characters.
        while found >= 0 and (size_so_far + found - begin) % width:
            found = block.find(self._newline, found + 1)
        return found + width if found >= 0 else None
