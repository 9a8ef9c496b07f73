"""Reading JSON Lines one line at a time, from any line's start: in any encoding, compressed or not, and past damage."""

import codecs
import contextlib
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO, Any

from pydantic_core import from_json

from remory.base.unicode import well_formed
from remory.text.decoding import NotText, decode

Record = dict[str, Any]

MAX_RECORD_BYTES = 32 << 20
_MAX_VALUES = 300_000

BROKEN = "record that is not valid JSON"
UNFINISHED = "unfinished last line"
TOO_LONG = f"record over {MAX_RECORD_BYTES >> 20} MB"
TOO_DEEP = "record nested over 200 levels deep"
TOO_MANY_VALUES = f"record of over {_MAX_VALUES:,} values"
UNKNOWN_ENCODING = "record that is not text"

_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_RECORD_START = re.compile(r'\{"(?:parentUuid|type|timestamp|id|\$set|\$rewindTo)"')
_BETWEEN_RECORDS = re.compile(r"[\s\0\x1a\ufeff]*")
_MOST_SALVAGE_TRIES = 30
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_decode = json.JSONDecoder(strict=False).raw_decode
_BLOCK = 1 << 18
_ZSTANDARD_MARK = b"\x28\xb5\x2f\xfd"
_MAX_UNPACKED_BYTES = 4 << 30
_MAX_EXPANSION = 2000


class Unreadable(Exception):
    """A file, or the rest of it, cannot be read. The message says why."""


class Lines:
    """A JSON Lines stream. Positions count unpacked bytes, and a compressed one can only be read from its start."""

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
        """Yields each line's records. An unfinished last line is held back, unless it lacks only its newline."""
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
        """Parses the whole stream as one record, and returns as `parse` does."""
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
        """Yields each line (None if it is too long), its size, and whether it ends in a newline."""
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


def parse(raw: bytes) -> tuple[list[Record], str | None]:
    """Returns the records in one line, and why a part of it could not be read, if it could not."""
    if len(raw) > MAX_RECORD_BYTES:
        return [], TOO_LONG
    if len(raw) > _MAX_VALUES and _count_values(raw) > _MAX_VALUES and _count_values(_structure(raw)) > _MAX_VALUES:
        return [], TOO_MANY_VALUES
    try:
        # This parser takes bytes, which spares a decoded copy of a long line.
        value = from_json(raw, cache_strings="keys")
    except ValueError as error:
        if "recursion limit" in str(error):
            return [], TOO_DEEP
        text = text_of(raw)
        return ([], UNKNOWN_ENCODING) if text is None else _salvage(text)
    return ([value], None) if isinstance(value, dict) else ([], BROKEN)


def _count_values(raw: bytes) -> int:
    return sum(map(raw.count, (b",", b"[", b"{")))


def _structure(raw: bytes) -> bytes:
    return _STRING.sub(b"", raw, count=2 * _MAX_VALUES)


def text_of(raw: bytes) -> str | None:
    """Returns the text, or None if it is binary. Decided line by line, so it is the same wherever reading began."""
    try:
        return decode(raw.replace(b"\0", b""), "replace")[0]  # a crash leaves zeros between records
    except NotText:
        return None


def _salvage(text: str) -> tuple[list[Record], str | None]:
    """Recovers the whole records of a broken line. A killed client leaves half a record, and appends after it."""
    records, end = _run_of_records(text, 0)
    if end == len(text):
        return records, None
    for _, start in zip(range(_MOST_SALVAGE_TRIES), _RECORD_START.finditer(text, end + 1), strict=False):
        later, end = _run_of_records(text, start.start())
        if end == len(text):
            return records + later, BROKEN
    return records, BROKEN


def _run_of_records(text: str, position: int) -> tuple[list[Record], int]:
    records = []
    while gap := _BETWEEN_RECORDS.match(text, position):
        position = gap.end()
        try:
            record, end = _decode(text, position)
            if _SURROGATE.search(text, position, end):
                record, _ = _decode(well_formed(json.dumps(record, ensure_ascii=False)))
        except (ValueError, RecursionError):
            break
        if not isinstance(record, dict):
            break
        records.append(record)
        position = end
    return records, position


def is_compressed(head: bytes) -> bool:
    return head.startswith(_ZSTANDARD_MARK)


def unpacked(stream: IO[bytes]) -> Iterator[bytes]:
    """Yields the decompressed blocks of a Zstandard stream."""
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
    """Decompresses `packed` until the result reaches `size` bytes or the data is damaged."""
    start = bytearray()
    with contextlib.suppress(Unreadable):
        for block in unpacked(io.BytesIO(packed)):
            start += block
            if len(start) >= size:
                break
    return bytes(start)


def wide_encoding(head: bytes) -> str | None:
    """Detects UTF-16 or UTF-32, by the byte order mark or by the zero bytes in the opening ASCII."""
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        if head.startswith(tuple(first.encode(encoding) for first in "\ufeff{[\r\n\t ")):
            return encoding
    return None


def as_utf8(raw: bytes, encoding: str | None) -> bytes:
    """Converts from a wide `encoding`, if one is given, and drops the byte order mark."""
    return (raw.decode(encoding, "replace").encode() if encoding else raw).removeprefix(codecs.BOM_UTF8)
