"""What plain `remory` runs, and `remory demo`."""

import contextlib
import sys
from typing import TYPE_CHECKING

from remory.base.home import Home
from remory.errors import RemoryError
from remory_desktop.quit_signals import QuitSignals

if TYPE_CHECKING:
    from remory.client.app_instance import Request


def main(*, demo: bool = False, left: "Request | None" = None) -> int:
    with contextlib.closing(QuitSignals()) as signals:
        try:
            _run_demo(signals) if demo else _run(Home.from_environment(), signals, left)
        except RemoryError as error:
            print(error, file=sys.stderr)
            return 1
    return 0


def _run(home: Home, signals: QuitSignals, left: "Request | None") -> None:
    # These imports come late so that a signal during them is caught, and so that a second start never loads Qt.
    from remory.client.app_instance import claim_or_show_window

    if not (claim := claim_or_show_window(home, cancelled=signals.received, left=left)):
        if not (signals.received() or left):
            _tell_terminal("Remory is already running, and has opened its window.")
        return
    try:
        from remory_desktop.screen import connect_to_screen

        qt = connect_to_screen()

        from remory_desktop.application import Application

        if not signals.received():
            _tell_terminal("Remory is starting. Click its icon in the tray for the window. Ctrl-C here quits it.")
            Application(qt, home).run(signals)
    finally:
        claim.release()


def _tell_terminal(message: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        print(message, file=sys.stderr)


def _run_demo(signals: QuitSignals) -> None:
    from remory_desktop.screen import connect_to_screen

    qt = connect_to_screen()

    from remory_desktop.demo.run import run_demo

    if not signals.received():
        run_demo(qt, signals)
