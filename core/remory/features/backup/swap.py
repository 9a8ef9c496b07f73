"""Putting another vault and key file in the place of the present ones, so that a kill at any step loses neither.

Both are made ready in a staging folder. One rename of that folder decides the matter, and whoever next holds the
home finishes the moves.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from remory.base.clock import to_datetime
from remory.base.home import REPLACED, Home, move_durably, write_private, writing_to

_STAGING_PREFIX = "unfinished-"
_KEEP_IN = "keep-in"


@contextmanager
def staging_folder(home: Home) -> Iterator[Home]:
    """Yields a temporary home beside the vault, for an encrypted copy of it."""
    with writing_to(home.folder):
        folder = Path(tempfile.mkdtemp(dir=home.folder, prefix=_STAGING_PREFIX))
    try:
        yield Home(folder, home.models)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def folder_for_replaced_vault(home: Home, now: int) -> Path | None:
    if not any(path.exists() for path in _vault_files(home)):
        return None
    name = f"{REPLACED}{to_datetime(now):%Y%m%d-%H%M%S}"
    while (home.folder / name).exists():
        name += "+"
    return home.folder / name


def swap_in(home: Home, ready: Home, keep_in: Path | None) -> None:
    """Replaces the closed vault with the one in `ready`. The old one moves to `keep_in`, or is deleted."""
    if keep_in:
        write_private(ready.folder / _KEEP_IN, keep_in.name.encode())
    with writing_to(home.folder):
        move_durably(ready.folder, home.incoming)
        _finish(home)


def recover(home: Home) -> None:
    """After a kill: finish a swap that was decided, and drop the copies that were still being made."""
    with writing_to(home.folder):
        if home.incoming.exists():
            _finish(home)
        for folder in home.folder.glob(f"{_STAGING_PREFIX}*"):
            shutil.rmtree(folder, ignore_errors=True)


def _finish(home: Home) -> None:
    incoming, note = Home(home.incoming, home.models), home.incoming / _KEEP_IN
    if incoming.key_file.exists():
        aside = home.folder / Path(note.read_text(encoding="ascii")).name if note.exists() else home.incoming / "old"
        aside.mkdir(mode=0o700, exist_ok=True)
        for path in _vault_files(home):
            if path.exists():
                move_durably(path, aside / path.name)
        move_durably(incoming.key_file, home.key_file)
    for name in (home.journal_head.name, home.vault.name):
        if (home.incoming / name).exists():
            move_durably(home.incoming / name, home.folder / name)
    shutil.rmtree(home.incoming)


def _vault_files(home: Home) -> list[Path]:
    logs = (home.vault.with_name(home.vault.name + ending) for ending in ("-wal", "-shm"))
    return [home.vault, *logs, home.key_file, home.journal_head]
