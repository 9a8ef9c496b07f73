"""Which clients are on this machine, and whether their connections are sound. It only reads."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from remory.base.endpoint import find_engine
from remory.base.home import Home
from remory.errors import RemoryError
from remory.features.connect import files, first_hook, places
from remory.features.connect.client_settings import ClientSettings
from remory.features.connect.clients import CLIENTS, Client
from remory.features.connect.commands import Command
from remory.features.connect.plan import token_is_current
from remory.features.connect.server_entry import token_variable
from remory.operations.agents import Agent
from remory.operations.clients import ClientProblem, Connection
from remory.phrase import Phrase


def survey(home: Home, agents: list[Agent] | None = None) -> list[Connection]:
    """Returns each client's connection and its problems. Without `agents`, revocations go unnoticed."""
    return [_connection(client, home, agents or []) for client in CLIENTS.values()]


def _connection(client: Client, home: Home, agents: list[Agent]) -> Connection:
    connection = Connection(
        client=client.name,
        title=client.title,
        found=places.is_installed(client),
        connected=False,
        files=[],
        problems=[],
    )
    try:
        settings = ClientSettings(client, home)
        connection.files = [str(server.document.path) for server in settings.servers]
        if entries := settings.entries:
            connection.connected, connection.transport = True, entries[0].transport
        connection.allows_reading = settings.allows_reading
        connection.awaits_first_hook = bool(entries and first_hook.awaited_since(client, home))
        if entries or (settings.hooks and settings.hooks.installed()):
            connection.problems = list({each.message: each for each in _problems(settings, agents)}.values())
            connection.problems = connection.problems + list(_idle_hooks(settings))
    except RemoryError as error:
        was_connected = any(agent.name == client.name and not agent.revoked for agent in agents)
        hint = Phrase(error.hint).without("Nothing was changed. ")
        connection.problems = [ClientProblem(message=error.message, hint=hint, is_fault=was_connected)]
    return connection


def _problems(settings: ClientSettings, agents: list[Agent]) -> Iterator[ClientProblem]:
    client, home = settings.client, settings.home
    again = Phrase("Run `remory connect {name}`.", name=client.name)
    names = {client.name} if not settings.entries else {entry.agent or client.name for entry in settings.entries}
    commands = [command for entry in settings.entries if (command := entry.command)]
    for server in settings.servers:
        if not server.entry.transport:
            yield _fault(Phrase("{path} has no entry for Remory.", path=server.document.path), again)
        elif server.entry.is_switched_off:
            yield _warning(
                Phrase("Remory is switched off in {path}.", path=server.document.path),
                Phrase("Turn it on in {title}.", title=client.title),
            )
        if server.entry.url and client.http:
            if server.entry.has_token(client, server.kind, home, settings.token):
                yield from _token_problems(settings, again)
            if (running := find_engine(home)) is None:
                yield _warning("It uses HTTP, and Remory is not running.", "Start it with `remory` or `remory serve`.")
            elif (port := urlsplit(server.entry.url).port) != urlsplit(running.url).port:
                yield _fault(Phrase("It calls port {port}, but Remory is at {url}.", port=port, url=running.url), again)
    if settings.hooks:
        commands += [hook.command for hook in settings.hooks.installed()]
        if missing := settings.hooks.missing_events():
            yield _fault(Phrase("Its hooks for {missing} are missing.", missing=", ".join(missing)), again)
        if switch := settings.hooks.switched_off_by():
            yield _warning(Phrase("Its hooks are switched off by {switch}.", switch=switch), "Remove that setting.")
    for command in commands:
        yield from _command_problems(client, command, home, again)
    if client.plugin and client.plugin.is_program:
        if any(files.read_file(path) != text.encode() for path, text in settings.plugin_files.items()):
            yield _fault("Its extension is missing or out of date.", again)
    elif not all(map(os.path.exists, settings.plugin_files)):
        yield _fault("Its rule is missing.", again)
    for agent in agents:
        if agent.name in names and agent.revoked:
            yield _fault(Phrase("The agent {name} is revoked.", name=agent.name), again)


def _idle_hooks(settings: ClientSettings) -> Iterator[ClientProblem]:
    """Yields why hooks that are in place do not run."""
    client, hooks = settings.client, settings.hooks
    if not (client.hooks and hooks and hooks.installed()) or hooks.switched_off_by():
        return
    since = first_hook.awaited_since(client, settings.home)
    trust = "Start Codex, type /hooks, and trust Remory's hooks."
    if client.hooks.needs_trust and (untrusted := hooks.untrusted_events(settings.servers[0].document)):
        message = Phrase("Its hooks for {events} are not trusted, so it skips them.", events=", ".join(untrusted))
        yield ClientProblem(message=message, hint=trust, is_fault=True, is_mended_in_client=True)
    elif since and first_hook.has_begun_conversation(client, since):
        restart = Phrase(
            "Restart {title} in a folder that it trusts, and check that no setting turns its hooks or plugins off.",
            title=client.title,
        )
        yield ClientProblem(
            message="It has been used since it was connected, but has run none of Remory's hooks.",
            hint=trust if client.hooks.needs_trust else restart,
            is_fault=True,
            is_mended_in_client=True,
        )


def _token_problems(settings: ClientSettings, again: str) -> Iterator[ClientProblem]:
    client, token = settings.client, settings.token
    if not token_is_current(settings.home, token):
        yield _fault("Its token has been replaced, revoked or lost.", again)
    elif client.http and client.http.token.startswith("variable") and os.getenv(token_variable(client)) != token:
        yield _warning(
            Phrase("{client} does not hold its token in this shell.", client=token_variable(client)),
            Phrase(
                "{title} needs that. `remory connect {name}` shows how to set it.", title=client.title, name=client.name
            ),
        )


def _command_problems(client: Client, command: Command, home: Home, again: str) -> Iterator[ClientProblem]:
    if not shutil.which(program := command.launcher[0]):
        yield _fault(Phrase("It runs {program}, which is missing or cannot be run.", program=program), again)
    folder = command.environment.get("REMORY_HOME")
    is_other = Path(str(folder)).expanduser().resolve() != home.folder.resolve() if folder else os.getenv("REMORY_HOME")
    if is_other:
        where = f"the vault in {folder}" if folder else "the default vault"
        yield _warning(
            Phrase("It uses {where}, not the one in {folder}.", where=where, folder=home.folder),
            Phrase("Run `remory connect {name}` to move it to this one.", name=client.name),
        )


def _fault(message: str, hint: str) -> ClientProblem:
    return ClientProblem(message=message, hint=hint, is_fault=True)


def _warning(message: str, hint: str) -> ClientProblem:
    return ClientProblem(message=message, hint=hint, is_fault=False)
