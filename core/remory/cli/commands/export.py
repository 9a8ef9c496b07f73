"""Exports and views."""

from pathlib import Path
from typing import Annotated

import typer

from remory.cli.commands.backup import file_to_write
from remory.cli.commands.imports import full_path
from remory.cli.invocation import Invocation
from remory.cli.output import counted, megabytes, note, say, warn
from remory.cli.section import MemoryId, Section
from remory.operations.export import Export, Exported, ExportMemory, ExportViews

section = Section("Vault")


@section.command("export", Export, "remory export memories.jsonl", "remory export shop.jsonl --scope project:shop")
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
        warn(f"The file has the secrets that you kept on purpose in {held}.", "It is not encrypted: do not share it.")
    else:
        note("It is not encrypted. `remory backup` writes a file that is.")


@section.command("export-memory", ExportMemory, "remory export-memory 3fa9 > deploy.md")
def export_memory(cli: Invocation, id: MemoryId) -> None:
    """Print one memory as Markdown."""
    cli.show(cli.call(ExportMemory, id=id), lambda made: say(made.text.removesuffix("\n")))


@section.command("export-views", ExportViews, "remory export-views docs/memory --scope project")
def export_views(
    cli: Invocation,
    path: Annotated[Path, typer.Argument(metavar="FOLDER", readable=False, help="It is made if need be.")],
    **options: object,
) -> None:
    """Write Markdown views: index, decisions, procedures, handoffs, profiles, insights and links."""
    made = cli.call(ExportViews, path=full_path(path), **options)
    cli.show(made, lambda made: say(f"Wrote {', '.join(made.files)} to {made.path}."))
