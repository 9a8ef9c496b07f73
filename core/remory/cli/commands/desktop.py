"""Opening and quitting the tray app, and its demo."""

from remory.cli.commands.engine import stop_engine
from remory.cli.invocation import Invocation
from remory.cli.output import say
from remory.cli.section import Section
from remory.cli.tray import run_quick, run_tray
from remory.client.app_instance import leave_request, quit_app
from remory.operations.base import Result

section = Section("Engine")


class Quit(Result):
    app: bool
    """Whether the tray app was running."""


@section.command("window", None, "remory window", has_result=False)
def window(cli: Invocation) -> None:
    """Open the window, starting the tray app if need be."""
    leave_request(cli.home, "show-window")
    raise SystemExit(run_tray())


@section.command("quick", None, "remory quick", has_result=False)
def quick(cli: Invocation) -> None:
    """Open the box to ask or note, starting the tray app if need be.

    Bind it to a key on a desktop where Remory cannot take its own shortcut.
    """
    raise SystemExit(run_quick())


@section.command("quit", None)
def quit_remory(cli: Invocation) -> None:
    """Quit the tray app, and stop the engine."""
    had_app = quit_app(cli.home)
    had_engine = stop_engine(cli.home)
    cli.show(
        Quit(app=had_app), lambda _: say("Remory has quit." if had_app or had_engine else "Remory is not running.")
    )


@section.command("demo", None, "remory demo", has_result=False)
def demo(cli: Invocation) -> None:
    """Open the window on a throwaway vault of invented memories.

    It runs beside a real Remory, touches nothing of yours, and is deleted when you close it.
    """
    raise SystemExit(run_tray(demo=True))
