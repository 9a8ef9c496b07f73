"""The `remory` command."""

import gc
import os
import sys
from contextlib import AbstractContextManager, nullcontext

_INTERRUPTED = 130


def main() -> None:
    arguments = sys.argv[1:]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's other threads would spin after each small product
    try:
        if not arguments:
            from remory.cli.tray import run_tray  # ahead of the slow imports, so that an early SIGTERM is a clean Quit

            sys.exit(run_tray())
        if arguments == ["quick"]:
            from remory.cli.tray import run_quick

            sys.exit(run_quick())
        wants_help = bool({"--help", "-h"} & set(arguments))
        if arguments[0] == "hook" and not wants_help:
            from remory.agents.hook import run_hook

            run_hook(arguments[1:])  # Typer is slow to import, and exits 2 on a mistake
        if arguments[0] == "mcp" and not wants_help:
            from remory.agents.stdio import claim_stdout

            claim_stdout()  # before any library is imported, since one might print

        # Imported here, so that Ctrl-C is quiet during start-up too.
        from remory.cli import handover, output

        output.prepare_streams()
        if wants_help or arguments[0] not in handover.COMMANDS:
            gc.set_threshold(20_000)  # importing makes many objects, and hardly any garbage
            _run_command(arguments)
        elif (status := handover.hand_over(arguments)) is not None:
            sys.exit(status)
        else:
            gc.disable()  # it will soon be over
            with _head_start():
                _run_command(arguments)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _head_start() -> AbstractContextManager[None]:
    """Has the embedder load on another core, if this process is going to be the engine."""
    from remory.base.home import Home
    from remory.models.spawn import embedder_started_early

    home = Home.from_environment()
    return nullcontext() if os.path.exists(home.endpoint) else embedder_started_early(home.models)  # noqa: PTH110


def _run_command(arguments: list[str]) -> None:
    from remory.cli.root import app_for

    if (app := app_for(arguments[0])) is None:
        from remory.cli.app import app as whole

        app = whole
    try:
        # Given the arguments, Typer does not expand a * or ? in them on Windows.
        app(arguments, prog_name="remory")
    finally:
        gc.freeze()  # or Python would go through all that was imported before it exits


if __name__ == "__main__":
    main()
