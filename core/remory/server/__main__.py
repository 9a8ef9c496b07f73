"""The engine as `remory.client.launch` starts it, with nobody watching."""

import os
import sys
import threading

from remory.base.home import Home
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
        serve(Home.from_environment(), unattended=True, stop=stop, launch=os.environ.pop(LAUNCH_VARIABLE, None))
    except RemoryError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
