"""Running, inside the engine, a command that `handover` has sent."""

import contextlib
import functools
from typing import Any

from remory.cli import handover, output
from remory.client.http import Client


def run_command(request: object, client: Client) -> list[output.Printed] | None:
    """Returns what the command printed. None if it failed or may not run here, so that its sender runs it."""
    import typer  # only an engine that is sent a command pays for it

    match request:
        case {"arguments": [str(name), *rest], "conditions": conditions} if name in handover.COMMANDS:
            if conditions != handover.conditions():
                return None
            words = [name, *map(str, rest)]
            with (
                contextlib.suppress(typer.Exit, typer.TyperException),
                output.recorded() as printed,
                _command(name).make_context("remory", words, obj=client, help_option_names=[]) as context,
            ):
                context.command.invoke(context)
                return printed
    return None


@functools.cache
def _command(name: str) -> Any:
    import typer

    from remory.cli.root import app_for

    app = app_for(name)
    assert app, "each of `handover.COMMANDS` is in a section"
    return typer.main.get_command(app)
