"""The files in a folder or a ZIP that are worth a look. Nothing is unpacked to disk, and no link is followed."""

import contextlib
import functools
import io
import os
import stat
import time
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, NamedTuple

from remory.base.home import Home
from remory.features.capture.formats.lines import Unreadable
from remory.text.decoding import NotText, decode

CANNOT_READ = "cannot be read"
OWN_DATA = "Remory's own data folder"
NOT_A_FILE = "device, pipe or socket"
AGENT_FOLDERS = frozenset({".claude", ".codex", ".gemini", ".cursor", ".openclaw", ".pi"})

MAX_FOLDER_DEPTH = 64
MAX_MEMBERS = 200_000
MAX_UNPACKED_BYTES = 32 << 30
MAX_EXPANSION = 500
_ANY_EXPANSION_UP_TO = 64 << 20
TOO_LARGE = f"unpacks to over {MAX_UNPACKED_BYTES >> 30} GB, or to over {MAX_EXPANSION} times its size"

_TOOL_FOLDERS = frozenset(
    {"node_modules", "__pycache__", "site-packages", "__MACOSX", "$RECYCLE.BIN", "tool-results", "tool-outputs"}
)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800

Skip = Callable[[str, str], None]
"""Takes the reason and the location."""
ARCHIVE_MARK = "!/"
"""In a location, between a ZIP's path and its member's."""


class Entry(NamedTuple):
    """A file on disk or a member of a ZIP, not yet opened."""

    location: str
    below: PurePath
    """From the name of the imported folder or ZIP on."""
    size: int
    modified: int
    signature: str
    """Empty for a member of a ZIP."""
    open: Callable[[], IO[bytes]]

    @property
    def path(self) -> PurePath:
        return PurePath(self.location)

    @property
    def was_named(self) -> bool:
        """Whether the owner gave this very file."""
        return len(self.below.parts) == 1


def cannot_read(error: OSError) -> str:
    """Returns the reason to report for a file that raised `error`."""
    return f"{CANNOT_READ} ({error.strerror or type(error).__name__})"


def printable(path: str | Path) -> str:
    """Returns the path as valid Unicode, with undecodable bytes escaped."""
    return os.fsencode(path).decode(errors="backslashreplace")


def file_entry(path: Path, below: PurePath, status: os.stat_result) -> Entry:
    signature = signature_of(status)
    return Entry(printable(path), below, status.st_size, status.st_mtime_ns // 1000, signature, lambda: path.open("rb"))


def in_folder(root: Path, home: Home, skip: Skip, pause: Callable[[], None]) -> Iterator[Entry]:
    """Yields the regular files under `root` in name order, and tells `skip` of what is left out."""
    own = {home.folder.resolve(), home.models.resolve()}
    folders = [(root, PurePath(root.name or "root"))]
    while folders:
        pause()
        folder, below = folders.pop()
        try:
            with os.scandir(folder) as listing:
                children = sorted(listing, key=lambda child: child.name)
        except OSError as error:
            skip(cannot_read(error), printable(folder))
            continue
        subfolders = []
        for child in children:
            path = Path(child.path)
            try:
                status = path.lstat()
            except OSError as error:
                if not isinstance(error, FileNotFoundError):
                    skip(cannot_read(error), printable(path))
                continue
            if reason := OWN_DATA if path in own else _junk(child.name) or _unfit(status, len(below.parts)):
                skip(reason, printable(path))
            elif stat.S_ISDIR(status.st_mode):
                subfolders.append((path, below / child.name))
            else:
                yield file_entry(path, below / child.name, status)
        folders += reversed(subfolders)


def _junk(name: str) -> str | None:
    """Returns why a name is hidden, temporary or a tool's, or None if it is not."""
    if name in _TOOL_FOLDERS or name == ".git":
        return "folder of a tool, such as .git or node_modules"
    if name in (".trash", ".recycle"):
        return "trash of a note app"
    is_hidden = name.startswith((".", "~$")) or name.endswith("~") or name in ("Thumbs.db", "desktop.ini")
    return "hidden or temporary" if is_hidden and name not in (*AGENT_FOLDERS, ".cursorrules") else None


def _unfit(status: os.stat_result, depth: int) -> str | None:
    """Returns why a file or folder cannot be walked or read, or None if it can."""
    is_junction = getattr(status, "st_reparse_tag", 0) == getattr(stat, "IO_REPARSE_TAG_MOUNT_POINT", -1)
    if stat.S_ISLNK(status.st_mode) or is_junction:
        return "symbolic link"
    if stat.S_ISDIR(status.st_mode):
        return f"nested over {MAX_FOLDER_DEPTH} folders deep" if depth > MAX_FOLDER_DEPTH else None
    return None if stat.S_ISREG(status.st_mode) else NOT_A_FILE


def in_archive(archive: zipfile.ZipFile, outer: Entry, skip: Skip) -> list[Entry]:
    """Returns the readable members of a ZIP, or raises `Unreadable` if it is over the limits.

    `zipfile` never gives more of a member than its stated size, so the limits can be checked beforehand.
    """
    members = [member for member in archive.infolist() if not member.is_dir()]
    if len(members) > MAX_MEMBERS:
        raise Unreadable(f"ZIP of over {MAX_MEMBERS:,} files")
    found = []
    for member, name in zip(members, _names(members), strict=True):
        parts = [part for part in PurePosixPath(name.replace("\\", "/")).parts if part not in ("/", "..")]
        location = outer.location + ARCHIVE_MARK + "/".join(parts)
        if reason := next(filter(None, map(_junk, parts)), None) or _unfit_member(member, len(parts)):
            skip(reason, location)
        else:
            opener = functools.partial(archive.open, member)
            below = outer.below.joinpath(*parts)
            found.append(Entry(location, below, member.file_size, _modified(member, outer), "", opener))
    if _expands_too_far(sum(entry.size for entry in found), outer.size):
        raise Unreadable(TOO_LARGE)
    return found


def _expands_too_far(unpacked: int, packed: int) -> bool:
    return unpacked > min(MAX_UNPACKED_BYTES, max(_ANY_EXPANSION_UP_TO, packed * MAX_EXPANSION))


def _unfit_member(member: zipfile.ZipInfo, depth: int) -> str | None:
    if member.flag_bits & _ENCRYPTED:
        return "protected by a password (unpack the ZIP first)"
    # `zipfile` unpacks a block of bzip2 or LZMA whole, however large it turns out to be.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "packed by another method than Deflate (unpack the ZIP first)"
    if stat.S_ISLNK(member.external_attr >> 16):
        return "symbolic link"
    if not 0 < depth <= MAX_FOLDER_DEPTH:
        return f"nested over {MAX_FOLDER_DEPTH} folders deep"
    return TOO_LARGE if _expands_too_far(member.file_size, member.compress_size) else None


def _names(members: list[zipfile.ZipInfo]) -> list[str]:
    """Returns the members' decoded names.

    Unmarked names are in code page 437 by the standard, but in UTF-8 from macOS, and in a multi-byte encoding from East
    Asian Windows. The guess is made from all of them together.
    """
    names = [member.filename for member in members]
    unmarked = [n for n, member in enumerate(members) if not member.flag_bits & _UTF8_NAME and not names[n].isascii()]
    with contextlib.suppress(NotText, UnicodeError):
        raw = [members[n].orig_filename.encode("cp437") for n in unmarked]
        text, guessed = decode(joined := b"\n".join(raw))
        if len(text) < len(joined):
            for n, name in zip(unmarked, raw, strict=True):
                names[n] = name.decode(guessed or "utf-8")
    return names


def _modified(member: zipfile.ZipInfo, outer: Entry) -> int:
    with contextlib.suppress(ValueError, OverflowError):
        if member.date_time[0] > 1980:  # which is how a ZIP says that it has no time
            return int(time.mktime((*member.date_time, 0, 0, -1))) * 1_000_000
    return outer.modified


def seekable(entry: Entry, stream: IO[bytes]) -> IO[bytes]:
    """Returns a small ZIP member as a stream in memory, since each seek back would unpack it again from its start."""
    return io.BytesIO(stream.read()) if not entry.signature and entry.size <= _ANY_EXPANSION_UP_TO // 2 else stream


def signature_of(status: os.stat_result) -> str:
    """Returns a string that changes when the file does, and stays when it is renamed."""
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}"
