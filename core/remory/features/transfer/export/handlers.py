"""The handlers of export, export_markdown, export_memory and export_views."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from remory.base.clock import to_datetime
from remory.base.home import writing_to
from remory.errors import Conflict, NotFound, StorageError
from remory.features.transfer.export import files, jsonl, markdown, readable
from remory.operations.export import (
    Export,
    Exported,
    ExportMarkdown,
    ExportMemory,
    ExportViews,
    Markdown,
    MarkdownExported,
    ViewsExported,
)
from remory.operations.fields import PRIVATE
from remory.store.database import scalar
from remory.vault.call import Call
from remory.vault.feature import handles

_ANYTHING_IN_SCOPE = (
    "SELECT 1 FROM memory WHERE scope = ?1 UNION ALL SELECT 1 FROM reference WHERE scope = ?1 "
    "UNION ALL SELECT 1 FROM diary_entry WHERE 'agent:' || agent = ?1 LIMIT 1"
)
_EVER_STORED = "SELECT 1 FROM journal WHERE entity IN ('memory', 'diary_entry', 'reference') LIMIT 1"
_LINES_OF_AN_EMPTY_EXPORT = 2


def _scope(call: Call, given: str | None) -> str | None:
    """Resolves a scope, and refuses an empty one: a typo must not put an empty export in the place of a good one."""
    if given is None:
        return None
    with call.read() as connection:
        scope = call.named_scope(connection, given)
        if not scalar(connection, _ANYTHING_IN_SCOPE, scope):
            raise NotFound("There are no memories in {scope}.", "`remory stats` lists the scopes.", scope=scope)
    return scope


def _refuse_emptying(call: Call, path: Path) -> None:
    """Refuses to overwrite an export from an unused vault, as `export` typed for `import` on a new computer would."""
    with call.read() as connection:
        is_unused = not scalar(connection, _EVER_STORED)
    if is_unused and files.has_lines(path, more_than=_LINES_OF_AN_EMPTY_EXPORT):
        raise Conflict(
            "{path} is an earlier export, and this vault is empty.",
            "It was left alone. Choose another name. To get its memories back, import it.",
            path=path,
        )


@handles(Export)
def export(call: Call, request: Export) -> Exported:
    path, scope = files.outside_the_vault(call.vault.home, request.path), _scope(call, request.scope)
    with writing_to(path):
        if path.is_dir() or request.path.endswith(("/", os.sep)):
            path /= f"remory-{to_datetime(call.now):%Y-%m-%d-%H%M%S}.jsonl"
        if not path.parent.is_dir():
            raise NotFound("There is no folder {parent}.", "Make it, or name another.", parent=path.parent)
    files.require_replaceable(path, jsonl.OWN_START)
    _refuse_emptying(call, path)
    # For the latest uses. A vault on a full disk must still be able to leave it.
    with contextlib.suppress(StorageError), call.vault.database.write() as connection:
        call.vault.flush_reads(connection)
    with call.vault.database.long_snapshot() as connection:
        snapshot = jsonl.Snapshot(connection, call.vault.features.lines.values(), scope, call.vault.checkpoint)
        size = files.write_whole(path, snapshot.lines(call.now))
    return Exported(
        path=str(path),
        size=size,
        memories=snapshot.counts["memory"],
        versions=snapshot.counts["version"],
        links=snapshot.counts["link"],
        kept_secrets=len(snapshot.with_secrets),
    )


@handles(ExportMarkdown)
def export_markdown(call: Call, request: ExportMarkdown) -> MarkdownExported:
    parent, scope = files.outside_the_vault(call.vault.home, request.path), _scope(call, request.scope)
    name = f"Remory {to_datetime(call.now).astimezone():%Y-%m-%d}"
    with call.vault.database.long_snapshot() as connection:
        has_private = request.private or scope == PRIVATE
        pages = readable.Pages(connection, scope, call.now, call.vault.checkpoint, has_private=has_private)
        folder = files.write_new_folder(parent, name, pages.files())
        return MarkdownExported(path=str(folder), files=pages.count, memories=pages.memories, private=pages.private())


@handles(ExportMemory)
def export_memory(call: Call, request: ExportMemory) -> Markdown:
    with call.read() as connection:
        memory = call.memory(connection, request.id)
        return Markdown(id=memory.id, text=markdown.memory_as_markdown(connection, memory, call.caller, call.now))


@handles(ExportViews)
def export_views(call: Call, request: ExportViews) -> ViewsExported:
    folder, scope = files.outside_the_vault(call.vault.home, request.path), _scope(call, request.scope)
    paths = {view: folder / f"{view}.md" for view in markdown.VIEWS}
    with writing_to(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for path in paths.values():
        files.require_replaceable(path, markdown.OWN_START.encode())

    def encoded(pieces: Iterator[str]) -> Iterator[bytes]:
        for piece in pieces:
            call.vault.checkpoint()
            yield piece.encode()

    with call.vault.database.long_snapshot() as connection:
        views = markdown.Views(connection, (scope,) if scope else (), call.now)
        for view, path in paths.items():
            files.write_whole(path, encoded(views.pieces(view)))
    return ViewsExported(path=str(folder), files=[path.name for path in paths.values()])
