"""JSON records out of bytes, within stated limits. A record that cannot be read costs only itself."""

import contextlib
import json
import re
from typing import Any

from pydantic_core import from_json

from remory.base.unicode import well_formed

Record = dict[str, Any]

MAX_RECORD_BYTES = 32 << 20
_MAX_VALUES = 300_000

BROKEN = "record that is not valid JSON"
UNFINISHED = "unfinished last line"
TOO_LONG = f"record over {MAX_RECORD_BYTES >> 20} MB"
TOO_DEEP = "record nested over 200 levels deep"
TOO_MANY_VALUES = f"record of over {_MAX_VALUES:,} values"
UNKNOWN_ENCODING = "record that is not UTF-8, UTF-16, GBK or Windows-1252"

_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_RECORD_START = re.compile(r'\{"(?:parentUuid|type|timestamp|id|\$set|\$rewindTo)"')
_BETWEEN_RECORDS = re.compile(r"[\s\0\x1a\ufeff]*")
_MOST_SALVAGE_TRIES = 30
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_UTF8_CHARACTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}")
# GB2312's characters, its accented letters, and GB18030's four bytes for other letters, signs and emoji.
_GB_CHARACTER = re.compile(rb"[\xa1-\xa3\xb0-\xf7][\xa1-\xfe]|\xa8[\xa1-\xba]|[\x81-\x84\x94-\x98]\d[\x81-\xfe]\d")
_WORD_IN_ANOTHER_SCRIPT = re.compile(rb"[\x80-\xff]{4}")
_PAIR_IN_LATIN_WORD = re.compile(rb"[a-z][\xc0-\xff]{2}[a-z]")
_ASCII = bytes(range(128))
_SAMPLE_BYTES = 1 << 16
_decode = json.JSONDecoder(strict=False).raw_decode


def parse(raw: bytes) -> tuple[list[Record], str | None]:
    """The records in one line, and why a part of it could not be read."""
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
    """Decided line by line, so that the answer does not depend on where reading began."""
    try:
        return raw.decode()
    except UnicodeDecodeError as error:
        sample = raw[max(0, error.start - _SAMPLE_BYTES) : error.start + _SAMPLE_BYTES]
        ends_inside_character = error.end == len(raw)
    high_bytes = len(sample.translate(None, _ASCII))
    if ends_inside_character or sum(map(len, _UTF8_CHARACTER.findall(sample))) >= 0.75 * high_bytes:
        return raw.decode(errors="replace")
    chinese = len(_GB_CHARACTER.findall(sample)) - len(_PAIR_IN_LATIN_WORD.findall(sample))
    if 2 * chinese >= 0.7 * high_bytes:
        with contextlib.suppress(UnicodeDecodeError):
            return raw.decode("gb18030")
    return None if _WORD_IN_ANOTHER_SCRIPT.search(sample) else raw.decode("cp1252", "replace")


def _salvage(text: str) -> tuple[list[Record], str | None]:
    """A client that was killed leaves half a record, and its next one then starts on the same line."""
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
