"""Working out what connecting or disconnecting would change. Nothing here writes or asks."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from remory.base.endpoint import find_engine
from remory.base.home import Home
from remory.base.locations import DEFAULT_PORT
from remory.errors import Conflict, InvalidInput
from remory.features.connect import files, preview
from remory.features.connect.client_settings import ClientSettings
from remory.features.connect.clients import SERVER_NAME, Client
from remory.features.connect.files import FileChange
from remory.features.connect.server_entry import Transport, http_entry, stdio_entry, token_file, token_file_content
from remory.operations.agents import Agent, IssueToken, LimitAgent, RevokeAgent
from remory.store.reach import common_scopes
from remory.vault.access import token_digest

NEW_TOKEN = "remory_TOKEN-TO-BE-ISSUED"
"""Stands in a plan's files for the token, which is issued only when the plan is carried out."""


@dataclass(frozen=True)
class Plan:
    client: Client
    transport: Transport | None
    """None for disconnecting."""
    changes: list[FileChange]
    request: IssueToken | LimitAgent | RevokeAgent | None
    own_changes: list[FileChange] = field(default_factory=list)
    """To Remory's own record of the connection."""
    changes_hooks: bool = False

    @property
    def is_empty(self) -> bool:
        return not self.changes and self.request is None


def plan_connect(
    settings: ClientSettings,
    agents: list[Agent],
    *,
    transport: Transport | None = None,
    read_only: bool | None = None,
    scopes: list[str] | None = None,
    allow_reading: bool | None = None,
) -> Plan:
    """Plans a connection, keeping what is not given. It edits `settings`, which then serves no other plan."""
    client, home = settings.client, settings.home
    transport = choose_transport(settings, transport)
    known = {agent.name: agent for agent in agents}
    agent = known.get(client.name)
    limits = _limits(agent, [known.get(entry.agent or "") for entry in settings.entries], read_only, scopes)
    stored = settings.token
    if agent is None or not agent.has_token:
        needs_token = True
    elif transport == "http":
        needs_token = not token_is_current(home, stored)
    else:
        needs_token = stored is not None  # the old one has been outside the vault, and nothing needs it now
    token = NEW_TOKEN if needs_token or stored is None else stored

    for server in settings.servers:
        if transport == "http":
            wanted = http_entry(client, server.kind, home, server.entry, _address(home, server.entry.url), token)
        else:
            wanted = stdio_entry(client, home, server.entry)
        server.document.merge(server.keys, wanted)
    changes_hooks = settings.hooks.install(home) if settings.hooks else False
    if settings.allowed_tools and allow_reading is not None:
        (settings.allowed_tools.add if allow_reading else settings.allowed_tools.remove)()
    changes = settings.changes(holds_token=bool(transport == "http" and client.http and client.http.token == "inline"))
    for path, text in settings.plugin_files.items():
        content = files.read_file(path)
        if content is None or (client.plugin and client.plugin.is_program and content != text.encode()):
            diff = preview.diff(path, (content or b"").decode(errors="replace"), text)
            changes.append(FileChange(path, content, text.encode(), diff))

    request: IssueToken | LimitAgent | None = None
    if needs_token or limits:
        request = (IssueToken if needs_token else LimitAgent).parse({"name": client.name, **limits})
    kept_token = _token_change(settings, token_file_content(client, token) if transport == "http" else None)
    return Plan(client, transport, changes, request, _differing(settings.receipt(keep=True), kept_token), changes_hooks)


def plan_disconnect(settings: ClientSettings) -> Plan:
    for server in settings.servers:
        if server.entry.transport:
            server.document.remove(server.keys)
    if settings.allowed_tools:
        settings.allowed_tools.remove()
    if settings.hooks:
        settings.hooks.uninstall()
    changes = settings.changes()
    for path, text in settings.plugin_files.items():
        if (content := files.read_file(path)) is not None:
            diff = preview.diff(path, text, "")
            changes.append(FileChange(path, content, None, diff, needs_backup=content != text.encode()))
    request = RevokeAgent(name=settings.client.name) if settings.home.vault.exists() else None
    own_changes = _differing(settings.receipt(keep=False), _token_change(settings, None))
    return Plan(settings.client, None, changes, request, own_changes)


def choose_transport(settings: ClientSettings, asked: Transport | None) -> Transport:
    """Returns the transport to use, or raises if the client cannot be connected. It needs no vault."""
    client = settings.client
    for server in settings.servers:
        entry, path = server.entry, server.document.path
        if entry.fields and entry.transport is None:
            raise Conflict(
                "{path} has a server named {name} that does not run `remory mcp`.",
                "Nothing was changed. Rename or remove that entry, then try again.",
                path=path,
                name=SERVER_NAME,
            )
        if entry.transport == "http" and asked is None:
            if not (client.http and entry.has_token(client, server.kind, settings.home, settings.token)):
                raise Conflict(
                    "{path} reaches Remory over HTTP with a token that `remory connect` did not put there.",
                    "Nothing was changed. To replace it, give --stdio or --http, and any limits that it should have.",
                    path=path,
                )
            asked = "http"
    if asked == "http" and client.http is None:
        raise InvalidInput("{title} cannot reach a local server over HTTP.", "Leave out --http.", title=client.title)
    return asked or "stdio"


def token_is_current(home: Home, token: str | None) -> bool:
    from remory.vault.vault import published_token_digests  # slow to import

    return token is not None and token_digest(token) in published_token_digests(home)


def _limits(
    agent: Agent | None, former: list[Agent | None], read_only: bool | None, scopes: list[str] | None
) -> dict[str, object]:
    """The limits to change. An entry that acted as another agent hands that agent's limits on."""
    is_read_only, has_scopes = (agent.read_only, agent.scopes) if agent else (False, [])
    for other in filter(None, former):
        if read_only is None and other.read_only:
            read_only = True
        if scopes is None and other.scopes:
            scopes = common_scopes(has_scopes, other.scopes) or other.scopes
    limits: dict[str, object] = {}
    if read_only not in (None, is_read_only):
        limits["read_only"] = read_only
    if scopes is not None and set(scopes) != set(has_scopes):
        limits["scopes"] = scopes
    return limits


def _address(home: Home, present_url: str | None) -> str:
    if endpoint := find_engine(home):
        return endpoint.url
    port = os.environ.get("REMORY_PORT", "").strip()
    if port.isdecimal() and 0 < int(port) < 65536:
        return f"http://127.0.0.1:{int(port)}"
    if present_url or not port:
        return f"http://127.0.0.1:{urlsplit(present_url or '').port or DEFAULT_PORT}"
    raise InvalidInput(
        "REMORY_PORT is {port!r}, and HTTP needs a fixed port.",
        "Set it to one from 1 to 65535, or leave out --http.",
        port=port,
    )


def _token_change(settings: ClientSettings, content: bytes | None) -> FileChange:
    path = token_file(settings.client, settings.home)
    return FileChange(path, files.read_file(path), content, holds_token=True, needs_backup=False)


def _differing(*changes: FileChange) -> list[FileChange]:
    return [change for change in changes if change.before != change.after]
