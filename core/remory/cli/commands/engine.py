"""Running and stopping the engine, and the bridge to it."""

import contextlib
import time
from typing import Annotated

import typer

from remory.base.endpoint import DEFAULT_AGENT, Endpoint, claim_home, find_engine
from remory.base.home import Home
from remory.cli import prompts
from remory.cli.commands.admin import show_notices, show_problem
from remory.cli.in_engine import run_command
from remory.cli.invocation import Invocation, working_directory
from remory.cli.output import say, show_error
from remory.cli.section import Section
from remory.client.http import Client, HttpClient
from remory.errors import RemoryError, Unreachable
from remory.operations import TOOL_SET_NAMES
from remory.operations.base import Result
from remory.operations.vault import Shutdown, State, Status, Stopping
from remory.phrase import Phrase

section = Section("Engine")

_ANSWER_SECONDS, _STOP_SECONDS = 10, 60


@section.command("serve", None, "remory serve --port 0", has_result=False)
def serve(
    cli: Invocation,
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="0 picks a free one. By default REMORY_PORT, or 8419."),
    ] = None,
) -> None:
    """Run the engine in the foreground, with no tray."""
    from remory.server.serve import serve as run_engine

    with prompts.terminal_restored():
        run_engine(cli.home, run_command, port=port, on_ready=_announce)


def _announce(endpoint: Endpoint, client: Client) -> None:
    # The engine serves on whether or not anyone reads this or answers.
    with contextlib.suppress(EOFError, OSError):
        say("Remory is listening on ", (endpoint.url, "bold"), f". MCP is at {endpoint.url}/mcp.")
        try:
            state = client.run(State())
            if state.state != "open" and not state.locked_by_owner and prompts.can_ask_secret():
                state = prompts.open_vault(client, state)
                say("The vault is open.")
            if state.state == "open":
                show_notices(client.run(Status()))
            else:
                show_problem(state)
        except RemoryError as error:
            show_error(error, as_json=False)


@section.command("stop", Shutdown)
def stop(cli: Invocation) -> None:
    """Stop the running engine."""
    stopping = stop_engine(cli.home)
    cli.show(stopping or Result(), lambda _: say("Remory has stopped." if stopping else "Remory is not running."))


def stop_engine(home: Home) -> Stopping | None:
    """Stops the engine and waits until it has gone. Returns None if none was running."""
    if not (endpoint := find_engine(home)):
        return None
    try:
        stopping = HttpClient(endpoint, timeout=_ANSWER_SECONDS).run(Shutdown())
    except Unreachable as error:
        raise Unreachable(error.message, Phrase("End process {pid}.", pid=endpoint.pid)) from error
    deadline = time.monotonic() + _STOP_SECONDS
    while not _has_stopped(home, endpoint):
        if time.monotonic() > deadline:
            raise Unreachable(
                "The engine did not stop in {stop_seconds} seconds.",
                "End process {pid}.",
                stop_seconds=_STOP_SECONDS,
                pid=endpoint.pid,
            )
        time.sleep(0.05)
    return stopping


def _has_stopped(home: Home, endpoint: Endpoint) -> bool:
    if lock := claim_home(home):
        lock.release()
        return True
    return find_engine(home) not in (None, endpoint)


@section.command("mcp", None, "claude mcp add remory -- remory mcp --agent claude-code", has_result=False)
def mcp(
    cli: Invocation,
    tools: Annotated[str, typer.Option(metavar="SET", help=f"Which tools: {', '.join(TOOL_SET_NAMES)}.")] = "default",
    agent: Annotated[str, typer.Option(metavar="NAME", help="The agent to act as.")] = DEFAULT_AGENT,
    directory: Annotated[str, typer.Option(metavar="FOLDER", help="The full path of the project's folder.")] = "",
) -> None:
    """Serve MCP to an agent over standard input and output.

    Starts the engine if need be. Memories go to the project of --directory, of the client's roots, or of the
    working directory.
    """
    from remory.agents.bridge import run_bridge

    run_bridge(cli.home, tools=tools, agent=agent, started_in=working_directory(), directory=directory)
