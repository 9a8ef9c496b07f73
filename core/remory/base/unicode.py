"""Normalising Unicode, repairing what arrives invalid, and finding the id of a request that cannot be parsed."""

import json
import re
import unicodedata
from typing import Literal

_SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F]")
_PAIR_OR_BACKSLASH = re.compile(rb"\\(?:\\|u[dD][89abAB]..\\u[dD][c-fC-F]..)")
_LEADING_ID = re.compile(rb'\s*\{(?:\s*"\w+"\s*:\s*"[^"\\]*"\s*,)*?\s*"id"\s*:\s*(-?\d{1,18}|"[^"\\]{0,200}")\s*,')
_TRAILING_ID = re.compile(rb',\s*"id"\s*:\s*(-?\d{1,18}|"[^"\\]{0,200}")(?:\s*,\s*"\w+"\s*:\s*"[^"\\]*")*\s*\}\s*$')
_STRIDE = 64
# Combining marks are among these characters. No language has so many in a row.
_RUN_OF_MARKS = re.compile(rf"(?:[^\w\x00-\u02ff]|[\uff9e\uff9f]){{{_STRIDE + 1}}}")

ENVELOPE_BYTES = 1024


def normalised(form: Literal["NFC", "NFD", "NFKC", "NFKD"], text: str) -> str:
    """Return `unicodedata.normalize` in linear time. That sorts a run of marks by insertion, so long runs are cut."""
    if len(text) <= _STRIDE or text.isascii():
        return unicodedata.normalize(form, text)
    cuts = [at for at in range(_STRIDE, len(text), _STRIDE) if _RUN_OF_MARKS.match(text, at - _STRIDE)]
    pieces = zip([0, *cuts], [*cuts, len(text)], strict=True)
    return "".join(unicodedata.normalize(form, text[start:end]) for start, end in pieces)


def well_formed(text: str) -> str:
    """Replace each lone surrogate, such as half of a cut emoji, with U+FFFD."""
    repaired = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text if repaired == text else repaired  # a `Phrase` stays one


def well_formed_json(body: bytes) -> bytes:
    """Replaces the lone surrogates in a JSON document. One that does not parse is left for its reader to refuse."""
    body = body.removeprefix(b"\xef\xbb\xbf")
    if b"\xed" not in body and not _SURROGATE_ESCAPE.search(_PAIR_OR_BACKSLASH.sub(b"", body)):
        return body
    try:
        return well_formed(json.dumps(json.loads(body), ensure_ascii=False)).encode()
    except (ValueError, RecursionError):
        return body


def request_id(head: bytes, tail: bytes) -> int | str | None:
    """The id of a JSON-RPC request that is too large or broken to parse, from `ENVELOPE_BYTES` at each of its ends."""
    if not (match := _LEADING_ID.match(head) or _TRAILING_ID.search(tail)):
        return None
    value = match[1]
    return value[1:-1].decode(errors="replace") if value.startswith(b'"') else int(value)
