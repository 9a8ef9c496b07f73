"""Text from arguments, standard input and files, in the encodings that people save it in."""

import contextlib
import os
import re
import sys
from pathlib import Path

from remory.base.limits import MAX_TEXT_BYTES
from remory.base.unicode import well_formed
from remory.cli.output import is_recorded
from remory.errors import InvalidInput, NotFound, TooLarge
from remory.text.decoding import NotText, decode

STDIN = "-"

_WIDEST_CHARACTER = 4
_FINAL_NEWLINE = re.compile(r"\r?\n\Z")


def stdin_is_piped() -> bool:
    """In the engine, a command takes it that there is input. Reading that fails, and its own process runs it."""
    return is_recorded() or (sys.stdin is not None and not sys.stdin.isatty())


def argument_text(word: str) -> str:
    """Decodes an argument as UTF-8 where the locale could not, and left lone surrogates."""
    if (mended := well_formed(word)) != word:
        with contextlib.suppress(UnicodeError):
            return os.fsencode(word).decode()
    return mended


def required_text(words: list[str] | None, what: str, *, limit: int = MAX_TEXT_BYTES) -> str:
    """Returns the words of the command line, or else what is piped in."""
    if words:
        return text_or_stdin(" ".join(words), limit=limit)
    if not stdin_is_piped():
        raise InvalidInput("The {what} is missing.", "Give it as an argument, or pipe it in.", what=what)
    return text_or_stdin(STDIN, limit=limit)


def text_or_stdin(text: str, *, limit: int = MAX_TEXT_BYTES) -> str:
    return text if text != STDIN else _FINAL_NEWLINE.sub("", _decode(_piped_text(limit), "The input")[0])


def piped_secret() -> str:
    """Returns the first piped line that is not blank, or an empty string. Its spaces are kept: they may be meant."""
    if not stdin_is_piped():
        return ""
    text, guessed = _decode(_piped_text(MAX_TEXT_BYTES), "The input")
    if guessed:  # a wrong guess would set a passphrase that nobody can type
        raise InvalidInput("The piped secret is not in UTF-8, UTF-16 or UTF-32.", "Pipe it as UTF-8, or type it.")
    return next((line for line in re.split(r"\r\n?|\n", text) if line.strip()), "")


def file_text(path: Path | None, *, limit: int) -> str:
    if path is None and not stdin_is_piped():
        raise InvalidInput("The file is missing.", "Name it, or pipe it in.")
    if path is None or str(path) == STDIN:
        return _decode(_read_stdin(limit, limit), "The input")[0]
    name = well_formed(str(path))
    try:
        with path.expanduser().open("rb") as file:
            if os.fstat(file.fileno()).st_size > limit or len(raw := file.read(limit + 1)) > limit:
                raise _too_large(name, limit)
    except FileNotFoundError:
        raise NotFound("There is no file {name}.", "Check the path.", name=name) from None
    except OSError as error:
        raise InvalidInput(
            "Cannot read {name}: {reason}.", "Name a file that you can read.", name=name, reason=error.strerror
        ) from None
    return _decode(raw, name)[0]


def _decode(raw: bytes, name: str) -> tuple[str, str | None]:
    try:
        return decode(raw)
    except NotText as error:
        raise InvalidInput("{name} is {error}.", "Save it as UTF-8 text.", name=name, error=error) from None


def _piped_text(limit: int) -> bytes:
    # The limit is on UTF-8. The operation checks it exactly; this only keeps an endless input from being read.
    return _read_stdin(_WIDEST_CHARACTER * (limit + 3), limit)


def _read_stdin(most: int, limit: int) -> bytes:
    if is_recorded():
        raise InvalidInput("The engine cannot read a command's input.")
    raw = sys.stdin.buffer.read(most + 1) if sys.stdin else b""
    if len(raw) > most:
        raise _too_large("The input", limit)
    return raw


def _too_large(name: str, limit: int) -> TooLarge:
    return TooLarge(
        "{name} is over the limit of {limit} MB.", "Split it into smaller parts.", name=name, limit=limit >> 20
    )
