"""The backup file: a line that names the format, a header in JSON, its checksum, the vault's pages, and a seal."""

import hashlib
import hmac
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from pydantic import BaseModel, Field, ValidationError

from remory.base.home import move_durably, writing_to
from remory.errors import Damaged, InvalidInput, NewerVault, NotFound
from remory.operations.backup import Reason
from remory.store.database import Checkpoint
from remory.store.keyfile import KeyFile

MARK = b"Remory backup "
_VERSION = 1
_LONGEST_LINE = 65_536
_SEAL_BYTES = 32
_BLOCK_BYTES = 1 << 20
_LATEST_TIME = 200_000_000_000_000_000
_TRY_ANOTHER = "Nothing was changed. Copy the file again, or take another backup: `remory backups` lists them."


class Header(BaseModel):
    """All that can be read without a key."""

    created: int = Field(ge=0, le=_LATEST_TIME)
    reason: Reason
    memories: int
    vault_bytes: int = Field(ge=0)
    key_file: KeyFile


def write(path: Path, header: Header, vault: Path, key: bytes, checkpoint: Checkpoint) -> None:
    """Writes a backup file, which takes its name only once it is on the disk and has been read back."""
    partial, described = path.with_name(f".{path.name[:50]}.part"), header.model_dump_json().encode()
    start = b"%s%d\n%s\n%s\n" % (MARK, _VERSION, described, _checksum(described))
    with writing_to(path):
        try:
            partial.unlink(missing_ok=True)
            with _created(partial) as file, vault.open("rb") as pages:
                sealer = _sealer(key, start)
                file.write(start)
                while block := pages.read(_BLOCK_BYTES):
                    checkpoint()
                    sealer.update(block)
                    file.write(block)
                file.write(sealer.digest())
            for _ in _pages(partial, key):
                checkpoint()
            move_durably(partial, path)
        finally:
            partial.unlink(missing_ok=True)


def read_header(path: Path) -> Header:
    with _opened(path) as file:
        return _header(path, file)


def unpack(path: Path, key: bytes, vault: Path) -> None:
    with writing_to(vault), _created(vault) as file:
        for block in _pages(path, key):
            file.write(block)


def looks_like_backup(path: Path) -> bool:
    with _opened(path) as file:
        return file.read(len(MARK)) == MARK


def _pages(path: Path, key: bytes) -> Iterator[bytes]:
    """Yields the vault's bytes in blocks, and raises after the last if the file does not match its seal."""
    with _opened(path) as file:
        remaining = _header(path, file).vault_bytes
        length = file.tell()
        file.seek(0)
        sealer = _sealer(key, file.read(length))
        while block := file.read(min(remaining, _BLOCK_BYTES)):
            remaining -= len(block)
            sealer.update(block)
            yield block
        if not hmac.compare_digest(file.read(_SEAL_BYTES), sealer.digest()):
            raise Damaged("The backup {path} is damaged: it does not match its seal.", _TRY_ANOTHER, path=path)


def _header(path: Path, file: BinaryIO) -> Header:
    first, described, checksum = (file.readline(_LONGEST_LINE).removesuffix(b"\n") for _ in range(3))
    if not first.startswith(MARK):
        raise InvalidInput(
            "{path} is not a Remory backup.",
            "Name a file that `remory backup` wrote, unpacked if it was zipped. `remory import` reads exports.",
            path=path,
        )
    version = first.removeprefix(MARK)
    if version.isdigit() and int(version[:9]) > _VERSION:
        raise NewerVault("{path} was written by a newer Remory.", "Upgrade Remory. Nothing was changed.", path=path)
    try:
        header = Header.model_validate_json(described if checksum == _checksum(described) else b"")
    except ValidationError:
        cause = "it was copied as text" if version.endswith(b"\r") else "its heading cannot be read"
        raise Damaged("The backup {path} is damaged: {cause}.", _TRY_ANOTHER, path=path, cause=cause) from None
    size, whole = os.fstat(file.fileno()).st_size, file.tell() + header.vault_bytes + _SEAL_BYTES
    if size != whole:
        fault = "cut short" if size < whole else "damaged"
        raise Damaged(
            "The backup {path} is {fault}: it has {size:,} bytes instead of {whole:,}.",
            _TRY_ANOTHER,
            path=path,
            fault=fault,
            size=size,
            whole=whole,
        )
    return header


def _checksum(described: bytes) -> bytes:
    """Returns the header's checksum. It needs no key, so damage is not taken for a wrong passphrase."""
    return hashlib.sha256(described).hexdigest().encode()


def _sealer(key: bytes, start: bytes) -> hmac.HMAC:
    return hmac.new(hmac.digest(key, b"backup seal", "sha256"), start, "sha256")


@contextmanager
def _created(path: Path) -> Iterator[BinaryIO]:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise InvalidInput("{path} is not an ordinary file.", "Name a file.", path=path)
        with path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise NotFound(
            "There is no file {path}.", "Check the path. `remory backups` lists your backups.", path=path
        ) from None
    except OSError as error:
        raise InvalidInput(
            "Cannot read {path}: {reason}.", "Name a file that you can read.", path=path, reason=error.strerror
        ) from None
