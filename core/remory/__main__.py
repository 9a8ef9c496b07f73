"""The `remory` command."""

import sys

_INTERRUPTED = 130


def main() -> None:
    arguments = sys.argv[1:]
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
        from remory.cli.app import app
        from remory.cli.output import prepare_streams

        prepare_streams()
        # Given the arguments, Typer does not expand a * or ? in them on Windows.
        app(arguments, prog_name="remory")
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


if __name__ == "__main__":
    main()
