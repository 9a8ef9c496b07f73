"""The handlers of import, imports, cancel_import, undo_import, unwatch and importable."""

import os
import stat
from pathlib import Path

from remory.errors import Conflict, InvalidInput, NotFound
from remory.features.notes import watcher
from remory.features.transfer.imports.service import ImportService
from remory.features.transfer.imports.undoing import revert_import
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
from remory.store.database import scalar
from remory.vault.call import Call, id_prefix
from remory.vault.feature import handles

_ID_HINT = "`remory imports list` shows them."
_FILES_IN_A_LIST = 3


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
    if request.id:
        reports = [_report(call, request.id)]
    else:
        reports = call.vault.service(ImportService).reports(limit=request.limit)[: request.limit]
        for skip in (skip for report in reports for skip in report.skipped):
            del skip.examples[_FILES_IN_A_LIST:]
    with call.read() as connection:
        total = max(scalar(connection, "SELECT count(*) FROM import_run"), len(reports))
    return ImportList(imports=reports, total=total, watched=watcher.watched_folders(call.vault))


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
        undone = revert_import(call, service, report)
        service.save_report(report.model_copy(update={"state": "undone"}))
        if progress := service.progress(report.id):
            progress.is_kept = True
    finally:
        service.run_lock.release()
    return undone


@handles(Unwatch)
def unwatch(call: Call, request: Unwatch) -> WatchedFolder:
    path = os.path.expanduser(request.path)  # noqa: PTH111
    return watcher.unwatch(call.vault, [os.path.normpath(path), os.path.realpath(path)])


@handles(Importable)
def importable(call: Call, request: Importable) -> Offers:
    from remory.features.transfer.imports.discovery import offers  # slow to import

    return Offers(offers=list(offers(call.vault.settings, call.directory)))
