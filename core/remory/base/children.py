"""Starting one of Remory's modules as a child process of the engine."""

import os
import subprocess
import sys
from collections.abc import Mapping
from typing import Any


def spawn_module(module: str, *arguments: str, defaults: Mapping[str, str] = {}) -> subprocess.Popen[bytes]:
    """Runs a module with pipes for its input and output. It gets the environment over `defaults`, but not Remory's."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("REMORY_")}
    # A group of its own keeps the terminal's Ctrl-C away: the engine decides when its children stop.
    if sys.platform == "win32":
        apart: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    else:
        apart: dict[str, Any] = {"process_group": 0}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],  # -P: import nothing from the working folder
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**defaults, **inherited},
        **apart,
    )
