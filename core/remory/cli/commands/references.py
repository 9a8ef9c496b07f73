"""Large texts that an agent has put out of its context."""

from typing import Annotated

import typer

from remory.cli import prompts
from remory.cli.input import required_text
from remory.cli.invocation import Invocation
from remory.cli.output import counted, note, plain, say, short, table, undo_hint, warn
from remory.cli.section import Section
from remory.errors import InvalidInput
from remory.operations.working import (
    Destroyed,
    Diagram,
    EraseReferences,
    Fetch,
    Fetched,
    Offload,
    Offloaded,
    ReferencePage,
    References,
    TaskDiagram,
)

section = Section("Working memory")

PipedText = Annotated[list[str] | None, typer.Argument(help="Read from standard input if left out, or -.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


@section.command("offload", Offload, "remory offload --task fix-login < build.log")
def offload(cli: Invocation, text: PipedText = None, **options: object) -> None:
    """Keep a large text for a while, and get a reference to it."""
    cli.show(cli.call(Offload, text=required_text(text, "text"), **options), _show_offloaded)


def _show_offloaded(result: Offloaded) -> None:
    say(result.ref)
    note(f"{counted(result.lines, 'line')}, kept until {plain(result.expires)}", undo_hint(result.batch))


@section.command("fetch", Fetch, "remory fetch 3fa9 --first-line 120 --last-line 160")
def fetch(
    cli: Invocation,
    id: Annotated[str, typer.Argument(metavar="ID", help="A reference, or the first 4 or more characters of its id.")],
    offset: Annotated[int | None, typer.Option(metavar="N", help="The character to start at, from 0.")] = None,
    **options: object,
) -> None:
    """Read an offloaded text, or a range of it."""
    cli.show(cli.call(Fetch, id=id, offset=offset, **options), _show_fetched)


def _show_fetched(result: Fetched) -> None:
    say(result.text.removesuffix("\n").removesuffix("\r"))
    if result.next_offset is not None:
        warn("There is more.", f"Go on with --offset {result.next_offset}, or raise --max-characters.")


@section.command("references", References, "remory references --task fix-login")
def references(cli: Invocation, **options: object) -> None:
    """List the offloaded texts."""
    cli.show(cli.call(References, **options), _show_references)


def _show_references(page: ReferencePage) -> None:
    if not page.references:
        note("There are no references.")
        return
    rows = [
        [short(each.id), plain(each.expires), plain(each.lines), each.task or "", each.title]
        for each in page.references
    ]
    table(["ID", "EXPIRES", "LINES", "TASK", "TITLE"], rows)
    if page.total > len(rows):
        warn(f"These are {len(rows):,} of {page.total:,}.", "See --limit and --offset.")


@section.command("task-diagram", TaskDiagram, "remory task-diagram fix-login > task.mmd")
def task_diagram(
    cli: Invocation, task: Annotated[str, typer.Argument(help="The name given to offload.")], **options: object
) -> None:
    """Draw a task's references as a Mermaid flowchart."""
    cli.show(cli.call(TaskDiagram, task=task, **options), _show_diagram)


def _show_diagram(diagram: Diagram) -> None:
    say(diagram.mermaid)
    if diagram.truncated:
        warn(f"Only the latest {diagram.references} references are drawn.")


@section.command("erase-references", EraseReferences, "remory erase-references --task fix-login --yes")
def erase_references(cli: Invocation, yes: Yes = False, **options: object) -> None:
    """Destroy an offloaded text, or all of a task's, for good."""
    request = cli.request(EraseReferences, **options)
    confirm_erasing(yes)
    cli.show(cli.run(request), show_destroyed)


def confirm_erasing(is_confirmed: bool) -> None:
    if is_confirmed:
        return
    if not prompts.can_confirm():
        raise InvalidInput("Erasing cannot be undone, and there is no terminal to ask at.", "Pass --yes.")
    if not prompts.confirm("Erase for good?"):
        raise InvalidInput("Nothing was erased.", "Answer y to erase.")


def show_destroyed(result: Destroyed) -> None:
    say(f"Erased {counted(result.erased, 'text')}")
