"""Importing history and notes, and exporting memories and views."""

import contextlib
import os
import signal
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from remory.base.unicode import well_formed
from remory.cli import output, prompts
from remory.cli.commands.backup import file_to_write
from remory.cli.invocation import Invocation
from remory.cli.output import Span, counted, megabytes, note, plain, say, short, table, warn
from remory.cli.section import MemoryId, Section
from remory.errors import InvalidInput, NotFound, RemoryError
from remory.operations.export import Export, Exported, ExportMarkdown, ExportMemory, ExportViews, MarkdownExported
from remory.operations.fields import PRIVATE
from remory.operations.imports import (
    CancelImport,
    Import,
    Importable,
    ImportList,
    ImportReport,
    Imports,
    ImportUndone,
    Offers,
    Skip,
    UndoImport,
    Unwatch,
)
from remory.operations.vault import Status

import_section = Section("Capture")
imports_group = Section(
    "Capture", group="imports", summary="Follow, cancel and undo imports, and unwatch folders of notes."
)
export_section = Section("Vault")

ImportId = Annotated[str, typer.Argument(metavar="ID", help="An import's id, or its first 4 or more characters.")]

_POLL_SECONDS = 0.1
_FILES_SHOWN = 5
_INTERRUPTED = 130


@import_section.command(
    "import",
    Import,
    "remory import",
    "remory import lease.pdf ~/Downloads/chatgpt-export.zip",
    "remory import ~/notes --watch",
    also_calls=(Importable,),
)
def import_(
    cli: Invocation,
    path: Annotated[
        list[Path] | None,
        typer.Argument(readable=False, help="Files, folders or ZIPs. With none, see what this machine has."),
    ] = None,
    scope: Annotated[
        str | None,
        typer.Option(help="Where it goes. By default a transcript's or instruction file's project, or global."),
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Keep following its notes and documents.")] = False,
) -> None:
    """Import PDF, Word, HTML and EPUB documents, notes, transcripts, ChatGPT and Claude.ai exports, and memories.

    Memories may come from Remory, Memory Engine, VecRecall, Lore, pi-loom or the MCP memory server. Each file is known
    by its content. Ctrl-C stops it, and running it again adds only what is missing.
    """
    paths = [_full_path(each) for each in path or ()]
    if missing := next((each for each in paths if not os.path.lexists(each)), None):
        raise NotFound("There is no file or folder {missing}.", "Check the path.", missing=missing)
    if not paths and watch:
        raise InvalidInput("The folder to watch is missing.", "Name it, as in `remory import ~/notes --watch`.")
    if not (paths := paths or _chosen_offers(cli)):
        return
    request = cli.request(Import, path=paths, scope=scope, watch=watch, wait=False)
    cli.share_engine()
    report, was_interrupted = _follow(cli, request)
    if report.state == "failed":
        family = RemoryError if report.files else InvalidInput
        raise family(report.problem or "", report.hint or "")
    cli.show(report, _show_report)
    if report.state != "done":
        raise SystemExit(_INTERRUPTED if was_interrupted else 1)
    if not cli.as_json:
        _show_what_follows(cli, watch)


def _full_path(path: Path) -> str:
    full = str(Path(os.path.expanduser(path)).absolute())  # noqa: PTH111 (`Path.expanduser` raises for an unknown user)
    if well_formed(full) != full:
        message = f"The name {well_formed(full)} is not in this system's encoding."
        raise InvalidInput(message, "Rename it, or import the folder that it is in.")
    return full


def _chosen_offers(cli: Invocation) -> list[str]:
    # In an invocation of its own, so that the vault is not held while the owner makes up their mind.
    with Invocation("remory import", as_json=cli.as_json) as looking:
        found = looking.run(Importable())
    cli.show(found, _show_offers)
    if cli.as_json or not found.offers:
        return []
    if not prompts.can_confirm():
        note("Import any of them with `remory import PATH`.")
        return []
    return [offer.path for offer in found.offers if prompts.confirm(f"Import {offer.what} from {offer.path!r}?")]


def _show_offers(found: Offers) -> None:
    if not found.offers:
        note("No agent's history or instruction file was found. Name an export or notes: `remory import PATH`.")
        return
    rows = [[offer.what, plain(offer.files), megabytes(offer.bytes), offer.path] for offer in found.offers]
    table(["WHAT", "FILES", "SIZE", "PATH"], rows)


def _follow(cli: Invocation, request: Import) -> tuple[ImportReport, bool]:
    cli.run(Status())  # any question about the vault is asked now, while Ctrl-C still ends the command
    with _noting_interrupts() as interrupted, output.progress_bar(as_percent=True) as show_progress:
        report = cli.run(request)
        while not report.is_over:
            if report.state == "waiting":
                show_progress("Importing", 0, None)
            else:
                show_progress("Importing", report.bytes_read, report.bytes_total or None)
            time.sleep(_POLL_SECONDS)
            if interrupted:
                report = cli.run(CancelImport(id=report.id))
            else:
                (report,) = cli.run(Imports(id=report.id)).imports
    return report, bool(interrupted)


@contextlib.contextmanager
def _noting_interrupts() -> Iterator[list[int]]:
    """Records the first interrupt, so that the import can be cancelled in the engine. A second ends the command."""
    received: list[int] = []

    def on_signal(number: int, _: object) -> None:
        if received:
            raise KeyboardInterrupt
        received.append(number)

    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    previous = {number: signal.signal(number, on_signal) for number in numbers}
    try:
        yield received
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _formats(report: ImportReport) -> str:
    return ", ".join(f"{form} ({count:,})" if len(report.files) > 1 else form for form, count in report.files.items())


def _show_report(report: ImportReport, most_files: int | None = _FILES_SHOWN) -> None:
    formats = _formats(report)
    say(f"Read {counted(sum(report.files.values()), 'file')}{formats and f': {formats}'}.")
    others = {
        "updated": report.updated,
        "archived": report.archived,
        "already known": report.known,
        "link" if report.links == 1 else "links": report.links,
    }
    figures = "".join(f", {count:,} {what}" for what, count in others.items() if count)
    has_changes = report.state != "undone" and (report.added or report.updated or report.archived)
    undo: Span = (f"  (remory imports undo {short(report.id)[0]})", "dim") if has_changes else ""
    say((f"Added {counted(report.added, 'memory', 'memories')}", "bold"), f"{figures}.", undo)
    _show_skipped(report.skipped, most_files)
    if most_files and any(skip.examples[most_files:] for skip in report.skipped):
        note(f"`remory imports list {short(report.id)[0]}` names the other files.")
    if report.problem:
        warn(report.problem, report.hint or "")
    elif report.state in ("cancelled", "interrupted"):
        warn(f"The import was {report.state}.", "What it stored stays. Run it again to add the rest.")


def _show_skipped(skipped: list[Skip], most_files: int | None) -> None:
    if skipped:
        say("Skipped:")
    for skip in skipped:
        say(f"  {skip.count:>5,}  {skip.reason}")
        for example in skip.examples[:most_files]:
            say((f"           {example}", "dim"))


def _show_what_follows(cli: Invocation, watch: bool) -> None:
    if watch:
        note("Its changes are followed whenever Remory is running.")
    if not cli.engine_is_running and (status := cli.run(Status())).pending_jobs and status.embedder:
        note("Search by meaning catches up when Remory next runs, or now with `remory status --wait`.")


@imports_group.command("list", Imports)
def list_imports(
    cli: Invocation,
    id: Annotated[str | None, typer.Argument(metavar="[ID]", help="Show this one's report.")] = None,
    **options: object,
) -> None:
    """List the imports and the watched folders."""
    cli.show(cli.call(Imports, id=id, **options), _show_one if id else _show_imports)


def _show_one(found: ImportList) -> None:
    (report,) = found.imports
    for path in report.paths:
        say((path, "bold"), " (undone)" if report.state == "undone" else "")
    _show_report(report, None)


def _show_imports(found: ImportList) -> None:
    if found.imports:
        table(["IMPORT", "STARTED", "STATE", "ADDED", "SKIPPED", "NAME"], map(_import_row, found.imports))
        if found.total > len(found.imports):
            note(f"These are the newest of {found.total:,}. --limit shows more.")
    else:
        note("Nothing has been imported yet.")
    for folder in found.watched:
        say("Watching ", (folder.path, "bold"), f" into {folder.scope}" if folder.scope else "")
        if folder.problem:
            warn(folder.problem)
        _show_skipped(folder.skipped, None)


def _import_row(report: ImportReport) -> list[Span]:
    state = f"{report.bytes_read / max(report.bytes_total, 1):.0%}" if report.state == "running" else report.state
    formats = _formats(report)
    added, skipped = plain(report.added), plain(sum(skip.count for skip in report.skipped))
    return [short(report.id), (plain(report.started), "dim"), state, added, skipped, report.name or formats]


@imports_group.command("cancel", CancelImport)
def cancel(cli: Invocation, id: ImportId) -> None:
    """Stop an import. What it has stored stays."""
    cli.show(cli.call(CancelImport, id=id), _show_report)


@imports_group.command("undo", UndoImport, "remory imports undo 9c41e07b")
def undo(cli: Invocation, id: ImportId) -> None:
    """Take back all that an import stored and what was learned from it, but for what has been changed since."""
    request = cli.request(UndoImport, id=id)
    cli.share_engine()
    cli.show(cli.run(request), _show_undone)


def _show_undone(undone: ImportUndone) -> None:
    kept = f" Kept {undone.kept:,} that had been changed since." if undone.kept else ""
    say(f"Took back {counted(undone.reverted, 'memory', 'memories')}.{kept}")


@imports_group.command("unwatch", Unwatch, "remory imports unwatch ~/notes")
def unwatch(cli: Invocation, path: Annotated[Path, typer.Argument(readable=False, help="A watched folder.")]) -> None:
    """Stop following a folder of notes. Its memories stay."""
    cli.show(cli.call(Unwatch, path=_full_path(path)), lambda folder: say(f"No longer watching {folder.path}."))


@export_section.command(
    "export", Export, "remory export memories.jsonl", "remory export shop.jsonl --scope project:shop"
)
def export(
    cli: Invocation,
    path: Annotated[str, typer.Argument(metavar="FILE", help="A file, or a folder to put it in.")],
    **options: object,
) -> None:
    """Write memories, versions and links as JSON Lines that `remory import` reads back."""
    cli.show(cli.call(Export, path=file_to_write(path), **options), _show_export)


def _show_export(made: Exported) -> None:
    say(
        f"Exported {counted(made.memories, 'memory', 'memories')}, {counted(made.versions, 'earlier version')} and "
        f"{counted(made.links, 'link')} to {made.path} ({megabytes(made.size)})."
    )
    if made.kept_secrets:
        held = counted(made.kept_secrets, "memory", "memories")
        warn(f"The file has {held} from your private scope.", "It is not encrypted: do not share it.")
    else:
        note("It is not encrypted. `remory backup` writes a file that is.")


@export_section.command("export-markdown", ExportMarkdown, "remory export-markdown ~/Documents")
def export_markdown(
    cli: Invocation,
    path: Annotated[Path, typer.Argument(metavar="FOLDER", readable=False, help="A new folder is made in it.")],
    **options: object,
) -> None:
    """Write every current memory, document and conversation as Markdown for people to read."""
    request = cli.request(ExportMarkdown, path=_full_path(path), **options)
    cli.show(cli.run(request), lambda made: _show_markdown_export(made, request.private or request.scope == PRIVATE))


def _show_markdown_export(made: MarkdownExported, has_private: bool) -> None:
    say(f"Exported {counted(made.memories, 'memory', 'memories')} in {counted(made.files, 'file')} to {made.path}.")
    private = counted(made.private, "private memory", "private memories")
    if made.private and has_private:
        warn(f"The folder has {private}.", "It is not encrypted: do not share it.")
    else:
        note("It is not encrypted.", f" Left out: {private}. --private includes them." if made.private else "")


@export_section.command("export-memory", ExportMemory, "remory export-memory 3fa9 > deploy.md")
def export_memory(cli: Invocation, id: MemoryId) -> None:
    """Print one memory as Markdown."""
    cli.show(cli.call(ExportMemory, id=id), lambda made: say(made.text.removesuffix("\n")))


@export_section.command("export-views", ExportViews, "remory export-views docs/memory --scope project")
def export_views(
    cli: Invocation,
    path: Annotated[Path, typer.Argument(metavar="FOLDER", readable=False, help="It is made if need be.")],
    **options: object,
) -> None:
    """Write Markdown views: index, decisions, procedures, handoffs, profiles, insights and links."""
    made = cli.call(ExportViews, path=_full_path(path), **options)
    cli.show(made, lambda made: say(f"Wrote {', '.join(made.files)} to {made.path}."))
