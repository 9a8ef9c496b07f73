"""What changed, and taking it back."""

import difflib
import itertools
from collections.abc import Iterator
from typing import Annotated

import typer

from remory.cli.invocation import Invocation
from remory.cli.output import Span, counted, note, plain, say, short, table
from remory.cli.section import MemoryId, Section
from remory.operations.history import Changes, History, RecentBatch, RecentBatches, Undo, Version, Versions
from remory.operations.memories import Memory

section = Section("History")

_DIFFERENCE_LINES = 40
_DIFFERENCE_STYLES = {"+": "green", "-": "red"}


@section.command("history", History)
def history(cli: Invocation, id: MemoryId, **options: object) -> None:
    """Show a memory's versions, newest first, with their differences."""
    request = cli.request(History, id=id, **options)
    cli.show(cli.run(request), lambda page: _show_versions(cli, request, page))


def _show_versions(cli: Invocation, request: History, page: Versions) -> None:
    end = request.offset + len(page.versions)
    # The last version on the page is compared with the first of the next.
    beyond = cli.call(History, id=request.id, offset=end, limit=1).versions if end < page.total else []
    for version, earlier in itertools.zip_longest(page.versions, (page.versions + beyond)[1:]):
        say((plain(version.time), "bold"), f"  {version.operation} by {version.actor}, batch ", short(version.batch))
        for line in _differences(version, earlier.memory if earlier else None):
            say("  ", line)
    if beyond:
        note((f"{counted(page.total - end, 'earlier version')}: --offset {end}", "dim"))


def _differences(version: Version, earlier: Memory | None) -> Iterator[Span]:
    yield from _text_differences(earlier.text if earlier else "", version.memory.text)
    if earlier:
        before, after = dict(earlier), dict(version.memory)
        for name in version.changed:
            if name != "text" and before.get(name) != after.get(name):
                yield f"{name}: {plain(before[name]) or '(none)'} -> {plain(after[name]) or '(none)'}"


def _text_differences(before: str, after: str) -> Iterator[Span]:
    _, _, *lines = [*difflib.unified_diff(before.splitlines(), after.splitlines(), n=1, lineterm=""), "", ""]
    lines = [line for line in lines if line and not line.startswith("@@")]
    for line in lines[:_DIFFERENCE_LINES]:
        yield f"{line[0]} {line[1:]}", _DIFFERENCE_STYLES.get(line[0], "dim")
    if len(lines) > _DIFFERENCE_LINES:
        yield f"{counted(len(lines) - _DIFFERENCE_LINES, 'more line')}; --json has every version whole", "dim"


@section.command("changes", Changes)
def changes(cli: Invocation, **options: object) -> None:
    """List recent batches of changes, newest first."""
    cli.show(cli.call(Changes, **options), _show_batches)


def _show_batches(recent: RecentBatches) -> None:
    if not recent.batches:
        note("Nothing has changed yet.")
        return
    table(["BATCH", "TIME", "WHO", "WHAT", "CHANGES", "MEMORIES"], map(_batch_row, recent.batches))


def _batch_row(batch: RecentBatch) -> list[Span]:
    name = f"{batch.operation} to dream {short(batch.parent)[0]}" if batch.parent else batch.operation
    what = (f"{name} (undone)", "dim") if batch.undone else name
    ids = " ".join(short(identifier)[0] for identifier in batch.memory_ids)
    return [short(batch.batch), (plain(batch.time), "dim"), batch.actor, what, plain(batch.changes), ids]


@section.command("undo", Undo, "remory undo", "remory undo 9c41e07b")
def undo(
    cli: Invocation,
    batch: Annotated[str | None, typer.Argument(help="By default your own last change.")] = None,
) -> None:
    """Take back a batch of changes.

    Run it again to go further back. Undoing an undo's own batch makes the change again.
    """
    undone = cli.call(Undo, batch=batch)
    undid = undone.undid
    summary = f" ({undid.operation} by {undid.actor}, {plain(undid.time)}): {counted(undone.reverted, 'change')}"
    redo = (f"  (to redo: remory undo {short(undone.batch)[0]})", "dim")
    cli.show(undone, lambda _: say("Undid ", short(undid.batch), summary, redo))
