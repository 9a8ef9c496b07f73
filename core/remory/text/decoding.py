"""Text from bytes, in the encodings that people save it in."""

_ASCII = bytes(range(128))


class NotText(ValueError):
    """The bytes are binary or damaged. The message says which."""


def decode(raw: bytes, errors: str = "strict") -> tuple[str, str | None]:
    """Returns the text without a byte order mark, and the name of its encoding if that is a guess."""
    encoding = "utf-8" if _is_utf8(raw) else _detect(raw)
    try:
        text = raw.decode(encoding, errors).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = raw[: error.start].decode(encoding, "replace").count("\n") + 1
        raise NotText(f"not valid {encoding.upper().removesuffix('-SIG')} (line {line})") from None
    return text, None if text.isascii() or encoding.lower().startswith("utf") else encoding


def _is_utf8(raw: bytes) -> bool:
    """Whether this is UTF-8, whole or with a few damaged bytes. Zero bytes may mean UTF-16 or a binary file.

    chardet is not asked about these: it takes colour codes for binary, and one cut character for another encoding.
    """
    damaged = len(raw) - len(raw.decode(errors="ignore").encode())
    return b"\0" not in raw and 4 * damaged <= len(raw.translate(None, _ASCII))


def _detect(raw: bytes) -> str:
    import chardet  # takes 60 ms, which UTF-8 is spared

    sample = raw
    if b"\0" not in raw:  # ASCII words say nothing about the encoding, and drown the few that do
        first, *rest = raw.split()
        sample = b" ".join([first, *(word for word in rest if not word.isascii())])
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(sample, encoding_era=era, prefer_superset=True, no_match_encoding=None)
    if found["encoding"] is None:
        raise NotText("a binary file")
    return found["encoding"]
