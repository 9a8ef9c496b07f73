"""Starting the tray app, which the engine knows only as an entry point."""

import contextlib
import os
import sys

from remory.errors import RemoryError

_HINT = "`remory serve` runs Remory without it, and `remory --help` lists the other commands."


def run_quick() -> int:
    """Opens the box. The request comes before any slow import, since somebody is about to type."""
    from remory.base.home import Home

    home = Home.from_environment()
    # On Wayland, the launcher's token lets the box take the focus. The app says what is wrong with the folder.
    with contextlib.suppress(RemoryError), home.writing():
        (draft := home.folder / f".show-box.{os.getpid()}").write_text(os.environ.get("XDG_ACTIVATION_TOKEN", ""))
        draft.replace(home.folder / "show-box")
    return run_tray(left="show-box")


def run_tray(**options: object) -> int:
    from importlib.metadata import entry_points

    try:
        (tray,) = (entry.load() for entry in entry_points(group="remory.apps", name="tray"))
    except (ImportError, ValueError) as error:
        cause = error if isinstance(error, ImportError) else "it is not installed"
        print(f"The tray app cannot start: {cause}. {_HINT}", file=sys.stderr)
        return 1
    return int(tray(**options))
