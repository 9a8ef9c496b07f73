"""An agent's working memory: offloaded texts, its diary, constraints, evidence and anchors."""

from typing import Annotated

import typer

from remory.cli import prompts
from remory.cli.input import required_text
from remory.cli.invocation import Invocation
from remory.cli.output import counted, note, plain, say, short, table, truncate, undo_hint, warn
from remory.cli.section import Section
from remory.errors import InvalidInput
from remory.operations.memories import MemoryPage
from remory.operations.working import (
    AnchorTimeline,
    CheckConstraints,
    Checked,
    Constrain,
    Constrained,
    Constraint,
    ConstraintList,
    Constraints,
    Destroyed,
    Diagram,
    DiaryPage,
    DiaryWritten,
    EraseDiary,
    EraseReferences,
    Evidence,
    Fetch,
    Fetched,
    Gathered,
    Offload,
    Offloaded,
    ReadDiary,
    ReferencePage,
    References,
    TaskDiagram,
    WriteDiary,
)

section = Section("Working memory")

PipedText = Annotated[list[str] | None, typer.Argument(help="Read from standard input if left out, or -.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
Keeper = Annotated[str | None, typer.Option(metavar="NAME", help="The agent whose diary it is.")]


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
    _confirm_erasing(yes)
    cli.show(cli.run(request), _show_destroyed)


def _confirm_erasing(is_confirmed: bool) -> None:
    if is_confirmed:
        return
    if not prompts.can_confirm():
        raise InvalidInput("Erasing cannot be undone, and there is no terminal to ask at.", "Pass --yes.")
    if not prompts.confirm("Erase for good?"):
        raise InvalidInput("Nothing was erased.", "Answer y to erase.")


def _show_destroyed(result: Destroyed) -> None:
    say(f"Erased {counted(result.erased, 'text')}")


@section.command("write-diary", WriteDiary, 'remory write-diary --agent codex "The flaky test is a race"')
def write_diary(cli: Invocation, text: PipedText = None, agent: Keeper = None, **options: object) -> None:
    """Write in an agent's private diary."""
    cli.show(cli.call(WriteDiary, text=required_text(text, "text"), agent=agent, **options), _show_written)


def _show_written(result: DiaryWritten) -> None:
    say("Wrote ", short(result.id), f" in the diary of {result.agent}", undo_hint(result.batch))


@section.command("read-diary", ReadDiary, "remory read-diary --agent codex --query flaky")
def read_diary(cli: Invocation, agent: Keeper = None, **options: object) -> None:
    """Read or search the agents' private diaries."""
    cli.show(cli.call(ReadDiary, agent=agent, **options), _show_diary)


def _show_diary(page: DiaryPage) -> None:
    for entry in page.entries:
        say(short(entry.id), (f"  {plain(entry.time)}  {entry.agent}  {entry.topic or ''}".rstrip(), "dim"))
        say(entry.text, "\n")
    if not page.entries:
        note("There are no such entries.")
    elif page.total > len(page.entries):
        warn(f"These are {len(page.entries):,} of {page.total:,}.", "See --limit and --offset.")
    if page.notice:
        warn(page.notice)


@section.command("erase-diary", EraseDiary, "remory erase-diary --id 3fa9", "remory erase-diary --agent codex --yes")
def erase_diary(cli: Invocation, agent: Keeper = None, yes: Yes = False, **options: object) -> None:
    """Destroy a diary entry, or an agent's whole diary, for good."""
    request = cli.request(EraseDiary, agent=agent, **options)
    _confirm_erasing(yes)
    cli.show(cli.run(request), _show_destroyed)


@section.command(
    "constrain",
    Constrain,
    'remory constrain "Released migrations are never edited" --files "migrations/**"',
    'remory constrain "Test before you commit" --command "git commit" --unless-after pytest',
)
def constrain(cli: Invocation, text: PipedText = None, **options: object) -> None:
    """Have agents warned before they touch a file, use a tool or run a command."""
    cli.show(cli.call(Constrain, text=required_text(text, "text"), **options), _show_constrained)


def _show_constrained(result: Constrained) -> None:
    if result.status == "duplicate":
        say("Already in force as ", short(result.id))
    else:
        say("Stored the constraint ", short(result.id), f" in {result.scope}", undo_hint(result.batch))


@section.command("constraints", Constraints)
def constraints(cli: Invocation, **options: object) -> None:
    """List the constraints. `remory forget` lifts one."""
    cli.show(cli.call(Constraints, **options), _show_constraints)


def _show_constraints(listed: ConstraintList) -> None:
    if not listed.constraints:
        note("There are no constraints. `remory constrain` adds one.")
        return
    rows = [[short(each.id), each.scope, _conditions(each), truncate(each.text)] for each in listed.constraints]
    table(["ID", "SCOPE", "WHEN", "WARNING"], rows)


def _conditions(constraint: Constraint) -> str:
    conditions = {
        "tool": constraint.tool,
        "command": constraint.command,
        "any use of" if constraint.reads else "files": constraint.files,
        "unless after": constraint.unless_after,
    }
    return ", ".join(f"{name} {pattern}" for name, pattern in conditions.items() if pattern)


@section.command(
    "check-constraints", CheckConstraints, "remory check-constraints", "remory check-constraints --file uv.lock"
)
def check_constraints(cli: Invocation, **options: object) -> None:
    """Find the logged tool calls that broke a constraint, or ask about one call."""
    cli.show(cli.call(CheckConstraints, **options), _show_violations)


def _show_violations(checked: Checked) -> None:
    for violation in checked.violations:
        say(short(violation.constraint.id), "  ", truncate(violation.constraint.text))
        if event := violation.event:
            say((f"  {plain(event.time)}  {event.client}  ", "dim"), event.subject)
    if not checked.total:
        say("No constraint is broken", f" by {counted(checked.events, 'event')}" if checked.events else "")
    elif checked.total > len(checked.violations):
        warn(f"These are {len(checked.violations):,} of {checked.total:,}.", "Raise --limit to see them.")


@section.command("evidence", Evidence, 'remory evidence "Why did we choose SQLite?" --max-tokens 200')
def evidence(cli: Invocation, query: PipedText = None, **options: object) -> None:
    """Quote the sentences that bear on a question, with their sources."""
    cli.show(cli.call(Evidence, query=required_text(query, "question"), **options), _show_evidence)


def _show_evidence(gathered: Gathered) -> None:
    for each in gathered.evidence:
        source = f"  {plain(each.time)}  {each.speaker or each.kind}{', disputed' if each.disputed else ''}  "
        say(short(each.id), (source, "dim"), f"…{each.text}…" if each.truncated else each.text)
    if not gathered.evidence:
        note("No evidence was found.")
    if gathered.truncated:
        warn("There is more.", "Raise --max-tokens to see it.")
    if gathered.notice:
        warn(gathered.notice)


@section.command("anchor-timeline", AnchorTimeline, "remory anchor-timeline PROJ-142")
def anchor_timeline(
    cli: Invocation, anchor: Annotated[str, typer.Argument(help="The id given as --anchor.")], **options: object
) -> None:
    """List the memories anchored to an outside id, oldest first."""
    cli.show(cli.call(AnchorTimeline, anchor=anchor, **options), _show_timeline)


def _show_timeline(page: MemoryPage) -> None:
    if not page.memories:
        note("No memory has that anchor.")
        return
    rows = [[plain(each.time), short(each.id), each.reason or "", truncate(each.text)] for each in page.memories]
    table(["TIME", "ID", "SINCE", "TEXT"], rows)
    if page.total > len(rows):
        warn(f"These are {len(rows):,} of {page.total:,}.", "See --limit and --offset.")
