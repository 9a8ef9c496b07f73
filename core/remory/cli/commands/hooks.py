"""The command that clients' hooks run, and the log of what they report."""

from typing import Annotated, get_args

import typer

from remory.base.hook_events import EVENTS
from remory.cli.invocation import Invocation
from remory.cli.output import Span, note, plain, table
from remory.cli.section import Section
from remory.operations.hooks import EventKind, Hook, ListToolEvents, ToolEvent, ToolEvents

section = Section("Capture")


@section.command("hook", None, "remory hook claude-code < event.json", has_result=False, also_calls=(Hook,))
def hook(
    cli: Invocation,
    client: Annotated[str, typer.Argument(metavar="CLIENT", help=f"One of {', '.join(EVENTS)}.")],
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="The agent to act as; CLIENT by default.")] = None,
) -> None:
    """Answer a client's hook, whose event comes as JSON on standard input.

    `remory connect` sets this up. It always exits 0 and never starts the engine. REMORY_HOOKS=0 switches it off.
    """
    # The `remory` command calls this before it loads Typer; only the help comes from here.
    from remory.agents.hook import run_hook

    run_hook([client, "--agent", agent or client])


@section.command("events", ListToolEvents, "remory events --kind failure", "remory events --scope project")
def events(
    cli: Invocation,
    kind: Annotated[str | None, typer.Option(help=f"Only this kind: {', '.join(get_args(EventKind))}.")] = None,
    **options: object,
) -> None:
    """List the tool calls, commits, edits, failures and tasks that hooks reported lately."""
    cli.show(cli.call(ListToolEvents, kind=kind, **options), _show_events)


def _show_events(listed: ToolEvents) -> None:
    if not listed.events:
        note("No events. Hooks report them once `remory connect` has set up a client.")
        return
    table(["TIME", "CLIENT", "SCOPE", "KIND", "WHAT"], map(_event_row, listed.events))


def _event_row(event: ToolEvent) -> list[Span]:
    what = f"{event.subject} ({event.detail})" if event.detail else event.subject
    return [(plain(event.time), "dim"), event.client, event.scope, event.kind, what]
