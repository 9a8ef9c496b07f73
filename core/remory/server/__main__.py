"""The engine as `remory.client.launch` starts it, with nobody watching."""

import os
import sys
import threading

from remory.base.home import Home
from remory.cli.in_engine import run_command
from remory.client.launch import LAUNCH_VARIABLE, TIED_FLAG
from remory.errors import RemoryError
from remory.server.serve import serve


def _stop_when_input_ends(stop: threading.Event) -> None:
    while os.read(0, 1024):
        pass
    stop.set()


def main() -> None:
    stop = threading.Event()
    if TIED_FLAG in sys.argv:
        threading.Thread(target=_stop_when_input_ends, args=(stop,), name="tie", daemon=True).start()
    try:
        launch = os.environ.pop(LAUNCH_VARIABLE, None)
        serve(Home.from_environment(), run_command, unattended=True, stop=stop, launch=launch)
    except RemoryError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
