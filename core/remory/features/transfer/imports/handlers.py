"""The handlers of import, imports, cancel_import, undo_import, unwatch and importable."""

import os
import stat
from pathlib import Path

from remory.errors import Conflict, InvalidInput, Locked, NotFound
from remory.features.history.handlers import is_undone, revert
from remory.features.notes import watcher
from remory.features.transfer.imports.service import ImportService
from remory.operations.imports import (
    CancelImport,
    Import,
    Importable,
    ImportList,
    ImportReport,
    Imports,
    ImportUndone,
    Offers,
    UndoImport,
    Unwatch,
    WatchedFolder,
)
from remory.store import journal
from remory.store.database import Connection, column
from remory.vault.call import Call, id_prefix
from remory.vault.feature import handles

_ID_HINT = "`remory imports list` shows the recent ones."
_BATCHES_OF_IMPORT = (
    "SELECT batch.n FROM import_run AS run JOIN batch ON batch.n > run.after_batch AND batch.n <= coalesce("
    "(SELECT after_batch FROM import_run WHERE n > run.n ORDER BY n LIMIT 1), 1 << 62) "
    "WHERE run.id = ? AND actor = 'import' AND operation = 'import' ORDER BY batch.n DESC"
)


@handles(Import)
def import_(call: Call, request: Import) -> ImportReport:
    given = [request.path] if isinstance(request.path, str) else request.path
    paths = list(dict.fromkeys(_checked(call, path, must_be_folder=request.watch) for path in given))
    scope = None
    if request.scope:
        with call.vault.database.write() as connection:
            scope = call.scope_to_write(connection, request.scope, None)
    progress = call.vault.service(ImportService).start(paths, scope, watch=request.watch)
    if request.wait:
        progress.is_over.wait()
        if progress.error:
            raise progress.error
    return progress.report()


def _checked(call: Call, given: str, *, must_be_folder: bool) -> Path:
    path = Path(os.path.expanduser(given))  # noqa: PTH111 (`Path.expanduser` raises for an unknown user)
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        raise NotFound("There is no file or folder {given}.", "Check the path.", given=given) from None
    except OSError as error:
        raise InvalidInput(
            "Cannot read {path}: {reason}.", "Name something that you can read.", path=given, reason=error.strerror
        ) from None
    if not (stat.S_ISDIR(mode) or stat.S_ISREG(mode)):
        raise InvalidInput("{path} is a device, pipe or socket.", "Save it as a file, and import that.", path=given)
    if must_be_folder and not stat.S_ISDIR(mode):
        raise InvalidInput(
            "{path} is not a folder, so it cannot be watched.", "Name the folder that it is in.", path=given
        )
    if path.resolve().is_relative_to(call.vault.home.folder.resolve()):
        raise InvalidInput("{path} is in Remory's own data folder.", "Import from somewhere else.", path=given)
    # A file keeps its own name: CLAUDE.md is often a link to a file with another.
    return path.resolve() if stat.S_ISDIR(mode) else path.parent.resolve() / path.name


def _report(call: Call, given: str) -> ImportReport:
    found = call.vault.service(ImportService).reports(id_prefix(given, "import", _ID_HINT))
    if not found:
        raise NotFound("There is no import with the id {given}.", _ID_HINT, given=given)
    if len(found) > 1:
        raise InvalidInput("Several imports start with {given}.", "Give more of the id.", given=given)
    return found[0]


@handles(Imports)
def imports(call: Call, request: Imports) -> ImportList:
    reports = [_report(call, request.id)] if request.id else call.vault.service(ImportService).reports()
    return ImportList(imports=reports, watched=watcher.watched_folders(call.vault))


@handles(CancelImport)
def cancel_import(call: Call, request: CancelImport) -> ImportReport:
    if progress := call.vault.service(ImportService).progress(_report(call, request.id).id):
        progress.stop_as = "cancelled"
        progress.is_over.wait()
    return _report(call, request.id)


@handles(UndoImport)
def undo_import(call: Call, request: UndoImport) -> ImportUndone:
    service = call.vault.service(ImportService)
    report = _report(call, request.id)
    if report.state == "undone":
        raise Conflict("The import {id} has already been undone.", "To have it back, import again.", id=request.id)
    if report.is_over and (progress := service.progress(report.id)):
        progress.is_over.wait()
    if not report.is_over or not service.run_lock.acquire(blocking=False):
        raise Conflict("An import is running.", "Let it finish, or stop it with `remory imports cancel`.")
    try:
        watcher.unwatch_import(call.vault, report.id)
        undone = _revert_import(call, service, report.id)
        service.save_report(report.model_copy(update={"state": "undone"}))
        if progress := service.progress(report.id):
            progress.state = "undone"
    finally:
        service.run_lock.release()
    return undone


def _revert_import(call: Call, service: ImportService, id: str) -> ImportUndone:
    """Reverts an import's changes. Unlike undo, it skips what was changed since: one edit must not block thousands."""
    with call.read() as connection:
        batches = [n for n in column(connection, _BATCHES_OF_IMPORT, id) if not is_undone(connection, n)]
    reverted: set[int] = set()
    kept: set[int] = set()
    for n in batches:
        if service.is_closing:
            raise Locked("The vault was closed before all of the import was undone.", "Undo it again for the rest.")
        call.vault.yield_to_reads()
        with call.change() as batch:
            for entry in _whole_changes(batch.connection, n):
                try:
                    revert(call, batch, entry)
                    counted = reverted
                except Conflict:
                    counted = kept
                if entry.entity == "memory":
                    counted.add(entry.subject)
            batch.connection.execute("UPDATE batch SET undoes = ? WHERE n = ?", (n, batch.n))
    return ImportUndone(id=id, reverted=len(reverted), kept=len(kept - reverted))


def _whole_changes(connection: Connection, batch: int) -> list[journal.Entry]:
    """Returns one combined change for each row, newest first: a memory's earlier versions may not fit into this
    vault."""
    changes: dict[tuple[str, int], journal.Entry] = {}
    for entry in journal.entries(connection, "batch = ? AND salt IS NOT NULL ORDER BY n DESC", batch):
        changes[entry[:2]] = changes.get(entry[:2], entry)._replace(before=entry.before)
    return list(changes.values())


@handles(Unwatch)
def unwatch(call: Call, request: Unwatch) -> WatchedFolder:
    path = os.path.expanduser(request.path)  # noqa: PTH111
    return watcher.unwatch(call.vault, [os.path.normpath(path), os.path.realpath(path)])


@handles(Importable)
def importable(call: Call, request: Importable) -> Offers:
    from remory.features.transfer.imports.discovery import offers  # slow to import

    return Offers(offers=list(offers(call.vault.settings, call.directory)))
