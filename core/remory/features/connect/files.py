"""Reading a client's files, and replacing several of them at once: all or none."""

import codecs
import contextlib
import itertools
import os
import stat
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from remory.base.home import move_durably
from remory.errors import Conflict, InvalidInput, StorageError, TooLarge

MAX_FILE_BYTES = 128 << 20
_PRIVATE = 0o600
_BOM = codecs.BOM_UTF8


@dataclass(frozen=True)
class FileChange:
    path: Path
    before: bytes | None
    after: bytes | None
    """None deletes the file."""
    diff: str = ""
    holds_token: bool = False
    needs_backup: bool = True


def read_file(path: Path) -> bytes | None:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InvalidInput("{path} is not a file.", "Move it away, then try again.", path=path)
        if status.st_size > MAX_FILE_BYTES:
            raise TooLarge(
                "{path} is over the limit of {max_file_bytes} MB.",
                "Check what has filled it.",
                path=path,
                max_file_bytes=MAX_FILE_BYTES >> 20,
            )
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise StorageError(
            "Cannot read {path}: {reason}.", "Check the path and its permissions.", path=path, reason=error.strerror
        ) from error


def decode(path: Path, content: bytes | None) -> str:
    """Decodes UTF-8. Other bytes, as in a comment in a legacy encoding, pass through to `encode` unchanged."""
    content = content or b""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in content:
        raise InvalidInput(
            "{path} is not UTF-8: it is in UTF-16 or UTF-32, or damaged.",
            "Nothing was changed. Save it as UTF-8, which its client expects too, then try again.",
            path=path,
        )
    return content.removeprefix(_BOM).decode(errors="surrogateescape")


def encode(text: str, like: bytes | None) -> bytes:
    return (_BOM if like and like.startswith(_BOM) else b"") + text.encode(errors="surrogateescape")


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def require_replaceable(changes: list[FileChange]) -> None:
    for change in changes:
        _require_unchanged(change)
        if change.before is not None and not (change.path.stat().st_mode & 0o200 and os.access(change.path, os.W_OK)):
            raise StorageError(
                "{path} is read-only.",
                "Nothing was changed. Make it writable, or edit it yourself: --print shows how.",
                path=change.path,
            )


def replace_files(changes: list[FileChange]) -> list[Path]:
    """Makes all the changes or none, and returns the backups. Drafts come first, so only renames can fail late."""
    require_replaceable(changes)
    backups: list[Path] = []
    with contextlib.ExitStack() as undo, contextlib.ExitStack() as drafts:
        try:
            staged = []
            for change in changes:
                if change.before is not None and change.needs_backup:
                    backups.append(_back_up(change.path, change.before, undo))
                staged.append(_draft(change.path, change.after, change.holds_token, drafts))
            for change, draft in zip(changes, staged, strict=True):
                _require_unchanged(change)
                undo.callback(_roll_back, change, _mode(change.path))
                _put(change.path, draft)
        except OSError as error:
            raise StorageError(
                "Cannot write {path}: {reason}.",
                "Nothing was changed. Check the folder's permissions and free space.",
                path=change.path,
                reason=error.strerror,
            ) from error
        undo.pop_all()
    return backups


def _require_unchanged(change: FileChange) -> None:
    if read_file(change.path) != change.before:
        raise Conflict(
            "{path} was changed by another program just now.",
            "Remory changed nothing. Run the command again.",
            path=change.path,
        )


def _back_up(path: Path, content: bytes, undo: contextlib.ExitStack) -> Path:
    """Writes a private backup beside the path, not beside a link's target, which may be in a repository."""
    stem = f"{path.name}.remory-{time.strftime('%Y%m%d-%H%M%S')}"
    names = (f"{stem}-{number}.bak" if number > 1 else f"{stem}.bak" for number in itertools.count(1))
    backup = next(path.with_name(name) for name in names if not os.path.lexists(path.with_name(name)))
    descriptor = os.open(backup, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), _PRIVATE)
    undo.callback(_discard_backup, backup, path, content)
    _write(descriptor, content)
    return backup


def _discard_backup(backup: Path, path: Path, content: bytes) -> None:
    with contextlib.suppress(OSError):
        if path.read_bytes() == content:
            backup.unlink()


def _draft(path: Path, content: bytes | None, private: bool, drafts: contextlib.ExitStack) -> Path | None:
    if content is None:
        return None
    target = real(path)
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    draft = Path(name)
    drafts.callback(draft.unlink, missing_ok=True)
    _write(descriptor, content)
    with contextlib.suppress(FileNotFoundError):
        status = target.stat()
        if hasattr(os, "chown"):
            with contextlib.suppress(PermissionError):
                os.chown(draft, status.st_uid, status.st_gid)
        draft.chmod(_PRIVATE if private else stat.S_IMODE(status.st_mode))
    return draft


def _write(descriptor: int, content: bytes) -> None:
    with os.fdopen(descriptor, "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(descriptor)


def _put(path: Path, draft: Path | None) -> None:
    if draft:
        move_durably(draft, real(path))
    else:
        real(path).unlink(missing_ok=True)


def _mode(path: Path) -> int | None:
    return stat.S_IMODE(path.stat().st_mode) if path.exists() else None


def _roll_back(change: FileChange, mode: int | None) -> None:
    if read_file(change.path) != change.after:
        return
    with contextlib.ExitStack() as drafts:
        draft = _draft(change.path, change.before, False, drafts)
        if draft and mode is not None:
            draft.chmod(mode)
        _put(change.path, draft)
