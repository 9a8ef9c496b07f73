"""Remory's entry among a client's MCP servers."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from remory.base.endpoint import DEFAULT_AGENT
from remory.base.home import Home
from remory.features.connect.clients import Client, ServerFile
from remory.features.connect.commands import REMORY_VARIABLES, Command, Shell, on_windows, quoted

Transport = Literal["stdio", "http"]

_STDIO_FIELDS = ("command", "args", "env", "cwd", "type", "transport")
_HTTP_FIELDS = (
    *("url", "httpUrl", "type", "transport", "headers", "headersHelper", "http_headers", "env_http_headers"),
    "bearer_token_env_var",
)
_AUTHORIZATION = "Authorization"
# Cursor starts servers in the home folder. VS Code has roots, and fails on this variable with no folder open.
_FOLDER_OPTIONS = {"cursor": ("--directory=${workspaceFolder}",)}


@dataclass(frozen=True)
class Entry:
    fields: dict[str, Any]

    @property
    def _launch(self) -> dict[str, Any]:
        """The fields that say how to reach the server. Cline's own commands move them one level down."""
        inner = self.fields.get("transport")
        return inner if isinstance(inner, dict) else self.fields

    @property
    def command(self) -> Command | None:
        arguments, environment = self._launch.get("args") or [], self._launch.get("env") or {}
        if not isinstance(arguments, list) or not isinstance(environment, dict):
            return None
        words = [str(word) for word in (self._launch.get("command", ""), *arguments)]
        command = Command.from_words(words, environment)
        return command if command and command.arguments[:1] == ("mcp",) else None

    @property
    def url(self) -> str | None:
        """The entry's URL, if it could be Remory's."""
        url = str(self._launch.get("url") or self._launch.get("httpUrl") or "")
        try:
            parts = urlsplit(url)
            return url if parts.hostname in ("127.0.0.1", "localhost") and parts.port else None
        except ValueError:
            return None

    @property
    def transport(self) -> Transport | None:
        """How it reaches Remory, or None for some other server that has Remory's name."""
        return "stdio" if self.command else "http" if self.url else None

    @property
    def agent(self) -> str | None:
        command = self.command
        return (command.option("--agent") or DEFAULT_AGENT) if command else None

    @property
    def is_switched_off(self) -> bool:
        return self.fields.get("disabled") is True or self.fields.get("enabled") is False

    def has_token(self, client: Client, kind: ServerFile, home: Home, token: str | None) -> bool:
        """Whether it sends the token that `remory connect` keeps for this client."""
        wanted = _credential(client, kind, home, token or "", {})
        return all(
            isinstance(present := self._launch.get(name), type(value))
            and (value.items() <= present.items() if isinstance(value, dict) else value == present)
            for name, value in wanted.items()
        )

    def rewritten(self, launch: dict[str, Any], dropped: tuple[str, ...]) -> dict[str, Any]:
        """Returns the fields with `launch` put in, keeping additions such as time-outs and approved tools."""
        kept = {name: value for name, value in self._launch.items() if name not in dropped or name in launch} | launch
        return kept if self._launch is self.fields else self.fields | {"transport": {"type": "stdio"} | kept}

    def headers(self, client: Client) -> dict[str, Any]:
        headers = self._launch.get(client.http.headers if client.http else "")
        return headers if isinstance(headers, dict) else {}


def stdio_entry(client: Client, home: Home, present: Entry) -> dict[str, Any]:
    earlier = present.command or Command((), ())
    tools = earlier.option("--tools") or _tool_set(present.url)
    options = (*(("--tools", tools) if tools else ()), *_FOLDER_OPTIONS.get(client.name, ()))
    fresh = Command.of_this_install(home, "mcp", "--agent", client.name, *options)
    words, environment = with_earlier_environment(fresh, earlier).without_shell()
    defaults = {name: present.fields.get(name, value) for name, value in client.stdio_defaults.items()}
    launch = client.stdio_fields | {"command": words[0], "args": words[1:]} | defaults
    dropped = ("env",) if present.command else ("env", *_HTTP_FIELDS)
    return present.rewritten(launch | ({"env": environment} if environment else {}), dropped)


def with_earlier_environment(fresh: Command, earlier: Command) -> Command:
    """Returns `fresh` with the earlier variables that it lacks, except Remory's own if the vault is another."""
    same_vault = earlier.environment.get("REMORY_HOME") == fresh.environment.get("REMORY_HOME")
    kept = {name: value for name, value in earlier.environment.items() if same_vault or name not in REMORY_VARIABLES}
    return Command(fresh.launcher, fresh.arguments, kept | fresh.environment)


def http_entry(client: Client, kind: ServerFile, home: Home, present: Entry, base: str, token: str) -> dict[str, Any]:
    assert client.http
    tools = present.command.option("--tools") if present.command else _tool_set(present.url)
    url = f"{base}/{tools}/mcp" if tools and tools != "default" else f"{base}/mcp"
    others = {name: value for name, value in present.headers(client).items() if name.title() != _AUTHORIZATION}
    launch = client.http.fields | {"url": url} | ({client.http.headers: others} if others else {})
    dropped = (*_STDIO_FIELDS, *_HTTP_FIELDS, *client.stdio_defaults)
    return present.rewritten(launch | _credential(client, kind, home, token, others), dropped)


def _tool_set(url: str | None) -> str | None:
    parts = urlsplit(url or "").path.strip("/").split("/")
    return parts[0] if len(parts) == 2 else None


def _credential(client: Client, kind: ServerFile, home: Home, token: str, headers: dict[str, Any]) -> dict[str, Any]:
    assert client.http
    if client.http.token == "helper":
        path = str(token_file(client, home))
        return {"headersHelper": f'type "{path}"' if on_windows() else f"cat {quoted(path, Shell.POSIX)}"}
    if client.http.token == "variable-name":
        return {"bearer_token_env_var": token_variable(client)}
    written = token if client.http.token == "inline" else kind.variable % token_variable(client)
    return {client.http.headers: headers | {_AUTHORIZATION: f"Bearer {written}"}}


def token_variable(client: Client) -> str:
    return f"REMORY_{client.name.upper().replace('-', '_')}_TOKEN"


def token_file(client: Client, home: Home) -> Path:
    return home.folder / "connections" / f"{client.name}.token"


def token_file_content(client: Client, token: str) -> bytes:
    is_helper = client.http and client.http.token == "helper"
    return (json.dumps({_AUTHORIZATION: f"Bearer {token}"}) if is_helper else token).encode()
