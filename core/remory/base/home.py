"""Where Remory keeps its files, and how it writes them safely."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from remory.base import locations
from remory.errors import InvalidInput, StorageError
from remory.phrase import Phrase

REPLACED = "replaced-"
"""Starts the name of a folder with a vault that a restore replaced."""
_FAULTS_OF_A_PATH = (errno.EEXIST, errno.EISDIR, errno.ENAMETOOLONG, errno.EILSEQ)


@dataclass(frozen=True)
class Home:
    """The data folder, the models' folder, and the path of each file in the former."""

    folder: Path
    models: Path

    @classmethod
    def from_environment(cls) -> "Home":
        data, models = Path(locations.data_folder()).absolute(), os.environ.get("REMORY_MODELS")
        return cls(data, Path(models).expanduser().absolute() if models else data / "models")

    def create(self) -> None:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(
                "Cannot use {folder} as the data folder: {reason}.",
                "Set REMORY_HOME to a folder that you can write to.",
                folder=self.folder,
                reason=error.strerror,
            ) from error

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Creates the folder, and turns an OSError from writing in it into a StorageError."""
        self.create()
        try:
            yield
        except OSError as error:
            raise StorageError(
                "Cannot write in {folder}: {reason}.",
                "Check its permissions, or set REMORY_HOME.",
                folder=self.folder,
                reason=error.strerror,
            ) from error

    @property
    def vault(self) -> Path:
        return self.folder / "vault.db"

    @property
    def has_vault(self) -> bool:
        """Whether a vault was made here. Its file may have gone missing since, which is no reason to make another."""
        if self.vault.exists():
            return True
        if self.key_file.exists() and not self.draft.exists():
            return True
        traces = (self.journal_head.name, f"{self.vault.name}-wal", "backups/*.backup", f"{REPLACED}*")
        return any(any(self.folder.glob(pattern)) for pattern in traces)

    @property
    def draft(self) -> Path:
        """A vault that is being created."""
        return self.folder / "draft.db"

    @property
    def key_file(self) -> Path:
        return self.folder / "vault.key"

    @property
    def journal_head(self) -> Path:
        return self.folder / "journal-head"

    @property
    def backups(self) -> Path:
        return self.folder / "backups"

    @property
    def incoming(self) -> Path:
        """The folder of a vault that is taking this one's place. It exists only meanwhile."""
        return self.folder / "incoming"

    @property
    def locked_marker(self) -> Path:
        return self.folder / "locked-by-owner"

    @property
    def token_digests(self) -> Path:
        return self.folder / "token-digests"

    @property
    def endpoint(self) -> Path:
        return self.folder / locations.ENDPOINT

    @property
    def engine_lock(self) -> Path:
        return self.folder / locations.ENGINE_LOCK

    @property
    def hook_timeout(self) -> Path:
        return self.folder / locations.HOOK_TIMEOUT

    @property
    def starting_lock(self) -> Path:
        return self.folder / "starting.lock"

    @property
    def log(self) -> Path:
        return self.folder / "remory.log"


def write_private(path: Path, content: bytes) -> None:
    """Replace a file atomically and durably with one that only this user can read."""
    with writing_to(path):
        descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(descriptor)
            move_durably(Path(temporary), path)
        finally:
            Path(temporary).unlink(missing_ok=True)


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turns an OSError from writing `path` into a RemoryError that names the cause."""
    try:
        yield
    except OSError as error:
        message = Phrase("Cannot write {path}: {reason}.", path=path, reason=error.strerror)
        if error.errno in _FAULTS_OF_A_PATH:
            raise InvalidInput(message, "Choose another path, or move away what is there.") from error
        raise StorageError(message, "Check the folder's free space and permissions.") from error


def move_durably(source: Path, target: Path) -> None:
    """Renames a file, and syncs the folder so that the new name survives a power cut."""
    source.replace(target)
    if os.name == "posix":
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
