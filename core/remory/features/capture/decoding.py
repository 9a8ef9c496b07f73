"""A note's text from its bytes. A guess at the encoding is checked, and named in the report."""

import re

from remory.features.capture.formats.lines import Unreadable, text_of

BINARY = "binary file"
_UNKNOWN = "not valid UTF-8, UTF-16, GBK or Windows-1252 (save it as UTF-8)"

_WIDE = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE = 4096
# A file with little after one of these has too few control characters to be told by them.
_SIGNATURES = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"\x7fELF", b"\xd0\xcf\x11\xe0")
# What the letters of Central European alphabets turn into when they are read as Windows-1252.
_NOT_WESTERN = re.compile(r"[a-z][£¥³¹¼¾¿¯][a-z]|[a-z][ìùø][a-z]*[íý]|\ufffd")
_LAST_HANGUL_BYTE, _FIRST_RARE_BYTE = 0xC8, 0xD8


def wide_form(head: bytes) -> str | None:
    """UTF-16 or UTF-32: by the mark, or else by the zero bytes that spaces and line ends have."""
    if marked := next((encoding for encoding in _WIDE if head.startswith("\ufeff".encode(encoding))), None):
        return marked
    sample = head[:_SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(1, len(sample) / 4, 4 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    # Few zeros are either Chinese, which is then no valid UTF-8, or strays in a narrow encoding.
    if even + odd < 2 or "\ufffd" not in sample.decode(errors="replace")[:-1]:
        return None
    with_lines = [each for each in ("utf-16-le", "utf-16-be") if "\n" in sample.decode(each, "replace")]
    return with_lines[0] if len(with_lines) == 1 else None


def preview(head: bytes) -> str | None:
    """The start of a file, good enough to tell its format by. None if it is binary."""
    text = head.decode(wide_form(head) or "utf-8", "replace").removeprefix("\ufeff")
    sample = text[:_SAMPLE].rstrip("\0")
    is_binary = len(_CONTROL.findall(sample)) > 1 + len(sample) / 100 or head.startswith(_SIGNATURES)
    return None if is_binary else text


def decode(raw: bytes) -> tuple[str, str | None]:
    """The text, and the name of its encoding if that had to be guessed."""
    wide = wide_form(raw)
    try:
        return raw.decode(wide or "utf-8").removeprefix("\ufeff"), None
    except UnicodeDecodeError:
        if wide or raw.startswith("\ufeff".encode()):
            raise Unreadable(_UNKNOWN) from None
    # Without the line end, a last letter such as é would pass for a UTF-8 character that was cut short.
    text = text_of(raw + b"\n")
    if text is not None and "\ufffd" not in text:
        if len(text) > len(raw) and not _NOT_WESTERN.search(text):
            return text[:-1], "Windows-1252"
        if len(text) <= len(raw) and _reads_as_chinese(text):
            return text[:-1], "GBK"
    raise Unreadable(_UNKNOWN)


def _reads_as_chinese(text: str) -> bool:
    """Korean and Cyrillic bytes are valid GBK too, but give only its first or only its rare characters."""
    leads = [character.encode("gb18030")[0] for character in re.findall(r"[\u4e00-\u9fff]", text)[:_SAMPLE]]
    is_korean = len(leads) > 10 and max(leads) <= _LAST_HANGUL_BYTE
    return not is_korean and sum(lead >= _FIRST_RARE_BYTE for lead in leads) <= max(1, len(leads) / 3)
