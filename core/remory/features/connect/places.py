"""Where a client's files are on this machine."""

import os
import sys
from pathlib import Path
from shutil import which

from remory.features.connect.clients import Client, Location, ServerFile


def resolve(location: Location) -> list[Path]:
    """Returns a location's paths. A spelling starts with `~`, `$VARIABLE` or `$APP`, and one part may have a `*`.

    `$APP` is the system's folder for settings.
    """
    for spelling in location:
        first, *parts = spelling.split("/")
        if (base := _base(first)) is None:
            continue
        for index, part in enumerate(parts):
            if "*" in part:
                matches = sorted(base.joinpath(*parts[:index]).glob(part))
                return [match.joinpath(*parts[index + 1 :]) for match in matches]
        return [base.joinpath(*parts)]
    return []


def _base(name: str) -> Path | None:
    if name == "~":
        return Path.home()
    if name == "$APP":
        return _settings_folder()
    value = os.environ.get(name.removeprefix("$"), "").strip()
    return Path(value).expanduser().absolute() if value else None


def _settings_folder() -> Path:
    system: str = sys.platform
    if system == "darwin":
        return Path.home() / "Library" / "Application Support"
    if system == "win32":
        return _base("$APPDATA") or Path.home() / "AppData" / "Roaming"
    return _base("$XDG_CONFIG_HOME") or Path.home() / ".config"


def server_files(client: Client) -> list[tuple[ServerFile, Path]]:
    return [(kind, path) for kind in client.files for path in resolve(kind.location)]


def shows_install(kind: ServerFile, path: Path) -> bool:
    return kind.install_depth > 0 and os.path.isdir(path.parents[kind.install_depth - 1])  # noqa: PTH112 - it never raises


def is_installed(client: Client) -> bool:
    files = server_files(client)
    traces = [path for _, path in files] + [path for folder in client.folders for path in resolve(folder)]
    return (
        any(map(os.path.exists, traces))
        or any(shows_install(kind, path) for kind, path in files)
        or bool(client.program and which(client.program))
    )
