"""Text from arguments, standard input and files, in the encodings that people save it in."""

import codecs
import contextlib
import locale
import os
import re
import sys
from pathlib import Path

from remory.base.limits import MAX_TEXT_BYTES
from remory.base.unicode import well_formed
from remory.errors import InvalidInput, NotFound, TooLarge

STDIN = "-"

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKED_ENCODINGS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WIDEST_CHARACTER = 4
_FINAL_NEWLINE = re.compile(r"\r?\n\Z")
_ENCODING_HINT = "Save it as UTF-8, or name its encoding, as in PYTHONIOENCODING=gbk or PYTHONIOENCODING=cp1252."


def stdin_is_piped() -> bool:
    return sys.stdin is not None and not sys.stdin.isatty()


def argument_text(word: str) -> str:
    """Bytes that the locale cannot decode arrive as lone surrogates, though they are most often plain UTF-8."""
    if (mended := well_formed(word)) != word:
        with contextlib.suppress(UnicodeError):
            return os.fsencode(word).decode()
    return mended


def required_text(words: list[str] | None, what: str, *, limit: int = MAX_TEXT_BYTES) -> str:
    """The words of the command line, or else what is piped in."""
    if words:
        return text_or_stdin(" ".join(words), limit=limit)
    if not stdin_is_piped():
        raise InvalidInput(f"The {what} is missing.", "Give it as an argument, or pipe it in.")
    return text_or_stdin(STDIN, limit=limit)


def text_or_stdin(text: str, *, limit: int = MAX_TEXT_BYTES) -> str:
    if text != STDIN:
        return text
    # The limit is on UTF-8. The operation checks it exactly; this only keeps an endless input from being read.
    raw = _read_stdin(_WIDEST_CHARACTER * (limit + 3), limit)
    return _FINAL_NEWLINE.sub("", decode(raw, "The input"))


def piped_secret() -> str:
    """The first line that is not blank, or "" without one. Its spaces are kept: they may be meant."""
    if not stdin_is_piped():
        return ""
    return next((line for line in re.split(r"\r\n?|\n", text_or_stdin(STDIN)) if line.strip()), "")


def file_text(path: Path | None, *, limit: int) -> str:
    if path is None and not stdin_is_piped():
        raise InvalidInput("The file is missing.", "Name it, or pipe it in.")
    if path is None or str(path) == STDIN:
        return decode(_read_stdin(limit, limit), "The input")
    name = well_formed(str(path))
    try:
        with path.expanduser().open("rb") as file:
            if os.fstat(file.fileno()).st_size > limit or len(raw := file.read(limit + 1)) > limit:
                raise _too_large(name, limit)
    except FileNotFoundError:
        raise NotFound(f"There is no file {name}.", "Check the path.") from None
    except OSError as error:
        raise InvalidInput(f"Cannot read {name}: {error.strerror}.", "Name a file that you can read.") from None
    return decode(raw, name)


def decode(raw: bytes, name: str) -> str:
    marked = next((encoding for mark, encoding in _MARKED_ENCODINGS.items() if raw.startswith(mark)), None)
    if not marked and b"\0" in raw:
        raise InvalidInput(f"{name} is binary, or is UTF-16 without a byte order mark.", "Save it as UTF-8 text.")
    problems = []
    for encoding in [marked] if marked else dict.fromkeys(["utf-8", _local_encoding()]):
        try:
            return raw.decode(encoding)
        except UnicodeDecodeError as error:
            line = raw[: error.start].decode(encoding, "replace").count("\n") + 1
            problems.append(f"{encoding.removesuffix('-sig').upper()} (line {line})")
    raise InvalidInput(f"{name} is not valid {' or '.join(problems)}.", _ENCODING_HINT)


def _local_encoding() -> str:
    named = os.environ.get("PYTHONIOENCODING", "").partition(":")[0]
    return codecs.lookup(named or locale.getencoding()).name


def _read_stdin(most: int, limit: int) -> bytes:
    raw = sys.stdin.buffer.read(most + 1) if sys.stdin else b""
    if len(raw) > most:
        raise _too_large("The input", limit)
    return raw


def _too_large(name: str, limit: int) -> TooLarge:
    return TooLarge(f"{name} is over the limit of {limit >> 20} MB.", "Split it into smaller parts.")
