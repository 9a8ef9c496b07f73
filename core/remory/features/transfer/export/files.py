"""Writing outside the vault: privately, all or nothing, and never over a file that is not Remory's own."""

import contextlib
import os
import tempfile
import threading
from collections.abc import Iterable
from itertools import count, islice
from pathlib import Path, PurePath

from remory.base.home import Home, move_durably, writing_to
from remory.errors import Conflict, InvalidInput

_writing = threading.Lock()


def outside_the_vault(home: Home, given: str) -> Path:
    path = Path(os.path.realpath(os.path.expanduser(given)))  # noqa: PTH111 (`Path.expanduser` raises for an unknown user)
    if path.is_relative_to(home.folder.resolve()):
        raise InvalidInput(
            "{path} is in Remory's own data folder.", "An export is not encrypted: put it elsewhere.", path=given
        )
    return path


def require_replaceable(path: Path, own_start: bytes) -> None:
    """Raises `Conflict` unless the path is free, an empty file, or a file that begins with `own_start`."""
    with writing_to(path):
        if not path.exists():
            return
        if path.is_file():
            with path.open("rb") as file:
                # Git on Windows may have changed a view's line ends.
                if (start := file.read(2 * len(own_start)).replace(b"\r", b"")).startswith(own_start) or not start:
                    return
    raise Conflict(
        "{path} exists, and Remory did not write it.", "Move it away, or export to another place.", path=path
    )


def has_lines(path: Path, *, more_than: int) -> bool:
    with writing_to(path), contextlib.suppress(FileNotFoundError), path.open("rb") as file:
        return any(islice(file, more_than, None))
    return False


def write_new_folder(parent: Path, name: str, contents: Iterable[tuple[PurePath, Iterable[str]]]) -> Path:
    """Writes a folder of texts that only the owner can open, whole or not at all. A name in use gets a number."""
    with writing_to(parent):
        parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".remory-", suffix=".partial", dir=parent) as scratch:
            (made := Path(scratch, name)).mkdir(mode=0o700)
            for below, pieces in contents:
                (made / below).parent.mkdir(parents=True, exist_ok=True)
                with (made / below).open("x", encoding="utf-8", newline="\n") as file:
                    file.writelines(pieces)
            with _writing:
                names = (parent / (f"{name} ({number})" if number > 1 else name) for number in count(1))
                return made.rename(next(each for each in names if not os.path.lexists(each)))


def write_whole(path: Path, pieces: Iterable[bytes]) -> int:
    """Writes a file atomically and returns its size. The next export clears the partial file that a crash leaves."""
    partial = path.with_name(f".{path.name}.partial")
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    with _writing, writing_to(path):
        partial.unlink(missing_ok=True)
        try:
            with os.fdopen(os.open(partial, flags, 0o600), "wb") as file:
                file.writelines(pieces)
                file.flush()
                os.fsync(file.fileno())
                size = file.tell()
            move_durably(partial, path)
        finally:
            partial.unlink(missing_ok=True)
    return size
