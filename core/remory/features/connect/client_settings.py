"""One client's settings as they stand, open for editing in memory."""

import contextlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from remory.base.home import Home
from remory.features.connect import files, places, preview
from remory.features.connect.allowed_tools import AllowedTools
from remory.features.connect.clients import SERVER_NAME, Client, ServerFile, Syntax
from remory.features.connect.document import Document, Keys, Origins, nested
from remory.features.connect.files import FileChange
from remory.features.connect.hook_entries import HookEntries
from remory.features.connect.json_document import JsonDocument
from remory.features.connect.server_entry import Entry, token_file

_NEW_FILE = "file"
_TOKEN = re.compile(rb"remory_[\w-]+")


@dataclass(frozen=True)
class Server:
    """The place of Remory's entry in one file."""

    kind: ServerFile
    document: Document

    @property
    def keys(self) -> Keys:
        return (*self.kind.section, SERVER_NAME)

    @property
    def entry(self) -> Entry:
        return Entry(self.document.get(self.keys, dict) or {})


class ClientSettings:
    """Reads a client's files and collects edits, writing nothing. Raises RemoryError for an unreadable file."""

    def __init__(self, client: Client, home: Home) -> None:
        self.client = client
        self.home = home
        self._receipt = token_file(client, home).with_suffix(".json")
        self._receipt_content = files.read_file(self._receipt)
        self._origins = _read_origins(self._receipt_content)
        self._contents: dict[Path, bytes | None] = {}
        self._documents: dict[Path, Document] = {}
        self.servers = self._find_servers()
        self.hooks: HookEntries | None = None
        self._hooks_document: Document | None = None
        if client.hooks:
            self._hooks_document = self._open(places.resolve(client.hooks.location)[0], Syntax.JSON)
            self.hooks = HookEntries(client, client.hooks, self._hooks_document)
        self.allowed_tools: AllowedTools | None = None
        if client.allowlist:
            document = self._open(places.resolve(client.allowlist.location)[0], Syntax.JSON)
            self.allowed_tools = AllowedTools(client.allowlist, document)
        self._excerpts = {path: self._excerpt(document) for path, document in self._documents.items()}

    @property
    def entries(self) -> list[Entry]:
        return [server.entry for server in self.servers if server.entry.transport]

    @property
    def allows_reading(self) -> bool | None:
        """Whether the client may use the reading tools without asking, or None if Remory cannot set that."""
        return not self.allowed_tools.missing() if self.allowed_tools else None

    @property
    def plugin_files(self) -> dict[Path, str]:
        if (plugin := self.client.plugin) is None:
            return {}
        return {folder / name: text for folder in places.resolve(plugin.folder) for name, text in plugin.files.items()}

    @property
    def token(self) -> str | None:
        found = _TOKEN.search(files.read_file(token_file(self.client, self.home)) or b"")
        return found[0].decode() if found else None

    def changes(self, *, holds_token: bool = False) -> list[FileChange]:
        changes = []
        for path, document in self._documents.items():
            before = self._contents[path]
            if document.text == files.decode(path, before):
                continue
            if before is None:
                document.origins[_NEW_FILE] = None
            is_spent = not document.text and _NEW_FILE in document.origins
            after = None if is_spent else files.encode(document.text, like=before)
            diff = preview.diff(document.path, self._excerpts[path], self._excerpt(document))
            changes.append(FileChange(document.path, before, after, diff, holds_token, needs_backup=not is_spent))
        return changes

    def excerpts(self) -> dict[Path, str]:
        """Remory's part of each file, without secrets."""
        ours = {document.path: self._excerpt(document) for document in self._documents.values()}
        return {path: text for path, text in ours.items() if text} | self.plugin_files

    def receipt(self, *, keep: bool) -> FileChange:
        """Returns the change to the record of what connecting made, so that disconnecting removes just that."""
        origins = {path: made for path, made in self._origins.items() if made}
        after = json.dumps(origins, indent=2).encode() if keep and origins else None
        return FileChange(self._receipt, self._receipt_content, after, needs_backup=False)

    def _find_servers(self) -> list[Server]:
        """Each file that an install reads or that has an entry already, or else the usual one."""
        candidates = places.server_files(self.client)
        servers = []
        for kind, path in candidates:
            is_used = places.shows_install(kind, path)
            if is_used or SERVER_NAME.encode() in (files.read_file(path) or b""):
                server = Server(kind, self._open(path, self.client.syntax))
                if is_used or server.entry.fields:
                    servers.append(server)
        kind, path = candidates[0]
        return servers or [Server(kind, self._open(path, self.client.syntax))]

    def _open(self, path: Path, syntax: Syntax) -> Document:
        if (real := files.real(path)) not in self._documents:
            content = self._contents[real] = files.read_file(path)
            text, origins = files.decode(path, content), self._origins.setdefault(str(real), {})
            if SERVER_NAME not in text:  # the entries were taken out by hand, so the receipt is out of date
                origins.clear()
            if syntax is Syntax.TOML:
                from remory.features.connect.toml_document import TomlDocument  # tomlkit is slow to import

                self._documents[real] = TomlDocument(path, text, origins)
            else:
                self._documents[real] = JsonDocument(path, text, origins, json5=syntax is Syntax.JSON5)
        return self._documents[real]

    def _excerpt(self, document: Document) -> str:
        ours: dict[str, Any] = {}
        for server in self.servers:
            if server.document is document and server.entry.transport:
                ours |= nested(server.keys, server.entry.fields)
        if self.hooks and self._hooks_document is document:
            ours |= self.hooks.excerpt()
        if self.allowed_tools and self.allowed_tools.document is document:
            ours |= self.allowed_tools.excerpt()
        return document.render(preview.without_secrets(ours)) if ours else ""


def _read_origins(receipt: bytes | None) -> dict[str, Origins]:
    """Parses a receipt, or returns {} for a bad one. Disconnecting then only leaves an empty section behind."""
    with contextlib.suppress(ValueError, AttributeError):
        return {
            path: {key: space for key, space in made.items() if space is None or isinstance(space, str)}
            for path, made in json.loads(receipt or b"{}").items()
        }
    return {}
