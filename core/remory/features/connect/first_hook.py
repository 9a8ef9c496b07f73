"""Whether a client has run a hook since it was connected, and whether it should have by now."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from remory.base.home import Home, write_private
from remory.base.hook_events import unheard_marker
from remory.features.capture.formats import opencode
from remory.features.capture.formats.base import time_of
from remory.features.capture.formats.lines import Unreadable
from remory.features.capture.live.checkpoints import is_database
from remory.features.capture.live.sources import LAYOUTS
from remory.features.connect.clients import Client

_HEAD_BYTES = 1 << 16
_STAMP = re.compile(rb'"(?:timestamp|startTime)"\s*:\s*"([\w:.+-]+)"')


def marker_of(client: Client, home: Home) -> Path:
    return Path(unheard_marker(str(home.folder), client.name))


def await_hook(client: Client, home: Home) -> None:
    marker = marker_of(client, home)
    marker.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_private(marker, b"")


def awaited_since(client: Client, home: Home) -> int | None:
    """Returns when the client's hooks were last written, in microseconds, or None if one has run since."""
    try:
        return marker_of(client, home).stat().st_mtime_ns // 1000
    except OSError:
        return None


def has_begun_conversation(client: Client, since: int) -> bool:
    """Whether a transcript of the client's began after `since`. One that was open already may not have the hooks."""
    for path in _transcripts(client):
        with contextlib.suppress(OSError, Unreadable):
            if _latest_start(path, since) > since:
                return True
    return False


def _transcripts(client: Client) -> Iterator[Path]:
    for source, layout in LAYOUTS.items():
        if source == client.capture_source:
            folder = layout.moved_folder() or Path.home() / layout.usual_folder
            for subfolder in (folder / name for name in layout.subfolders):
                yield from layout.find(subfolder, subfolder, [])


def _latest_start(path: Path, since: int) -> int:
    """Returns when the file's latest conversation began, or 0. A file that is older than `since` is not opened."""
    if is_database(path):
        return opencode.latest_start(path)
    if path.stat().st_mtime_ns // 1000 <= since:
        return 0
    with path.open("rb") as file:
        stamp = _STAMP.search(file.read(_HEAD_BYTES))
    return (stamp and time_of(stamp[1].decode())) or 0
