"""Storing, reading and removing memories."""

from pathlib import Path
from typing import Annotated

import typer
from pydantic import Field

from remory.cli import prompts
from remory.cli.input import STDIN, file_text, required_text, stdin_is_piped, text_or_stdin
from remory.cli.invocation import Invocation
from remory.cli.output import Span, counted, facts, note, plain, progress_bar, say, short, table, truncate, undo_hint
from remory.cli.section import MemoryId, Section
from remory.errors import InvalidInput, RemoryError
from remory.operations.memories import (
    AddMessages,
    BringBack,
    Changed,
    Erase,
    Erased,
    Forget,
    Get,
    ListMemories,
    Memory,
    MemoryPage,
    Merge,
    Merged,
    MessagesAdded,
    Remember,
    Remembered,
    Update,
)

section = Section("Memories")

_MAX_FILE_BYTES = 256 << 20
_LISTED_CHARACTERS = 300
_REMEMBERED = {"created": "Remembered", "duplicate": "Already known as", "updated": "Updated"}


class AllMessagesAdded(MessagesAdded):
    batches: list[str] = Field(default=[], description="Every batch, where there were several; `batch` is the last")


@section.command(
    "remember",
    Remember,
    'remory remember "I prefer tabs" --kind preference',
    'remory remember "I moved to Berlin" --replaces 3fa9c2d1',
    "remory remember --path deploy/steps --tag ops < steps.md",
)
def remember(
    cli: Invocation,
    text: Annotated[list[str] | None, typer.Argument(help="Read from standard input if left out, or -.")] = None,
    **options: object,
) -> None:
    """Store a memory."""
    cli.show(cli.call(Remember, text=required_text(text, "text"), **options), _show_remembered)


def _show_remembered(result: Remembered) -> None:
    replaced = [", replacing ", short(result.superseded)] if result.superseded else []
    say(f"{_REMEMBERED[result.status]} ", short(result.id), f" in {result.scope}", *replaced, undo_hint(result.batch))
    if result.expired:
        note("It has expired already, so no recall will give it.")


@section.command("add-messages", AddMessages, "remory add-messages chat.jsonl --source support-desk")
def add_messages(
    cli: Invocation,
    messages: Annotated[
        Path | None, typer.Argument(metavar="FILE", readable=False, help="Standard input if left out, or -.")
    ] = None,
    **options: object,
) -> None:
    """Store the turns of conversations, word for word.

    Reads a JSON list, an object with "messages", or JSON Lines. A message has id, conversation, role and text, and \
may have speaker and time. A list of "role" and "content" is one conversation. Stored turns are skipped.
    """
    from remory.cli.message_files import in_batches, parse_messages  # slow to import

    file = parse_messages(file_text(messages, limit=_MAX_FILE_BYTES))
    arguments = file.arguments | {name: value for name, value in options.items() if value is not None}
    requests = [cli.request(AddMessages, messages=batch, **arguments) for batch in in_batches(file.messages)]
    # Before the bar is drawn, since it may ask for the passphrase.
    results = [cli.run(requests[0])]
    sent = len(requests[0].messages)
    with progress_bar() as show_progress:
        for request in requests[1:]:
            show_progress("Storing", sent, len(file.messages))
            try:
                results.append(cli.client.run(request))
            except RemoryError as error:
                error.hint = f"{error.hint} The first {sent:,} messages are stored, and a second run skips them."
                raise
            sent += len(request.messages)
    total = AllMessagesAdded(
        batch=results[-1].batch,
        batches=[result.batch for result in results] if len(results) > 1 else [],
        added=sum(result.added for result in results),
        updated=sum(result.updated for result in results),
        skipped=sum(result.skipped for result in results),
    )
    cli.show(total, _show_added)


def _show_added(result: AllMessagesAdded) -> None:
    summary = f"Added {counted(result.added, 'message')}, updated {result.updated:,}, skipped {result.skipped:,}"
    if result.batches:
        say(summary, (f"  ({len(result.batches)} batches: remory changes)", "dim"))
    else:
        say(summary, undo_hint(result.batch) if result.added or result.updated else "")


@section.command("get", Get, "remory get 3fa9")
def get(cli: Invocation, id: MemoryId, **options: object) -> None:
    """Show one memory whole."""
    cli.show(cli.call(Get, id=id, **options), _show_memory)


def _show_memory(memory: Memory) -> None:
    say(memory.text, "\n")
    hidden = ("text", "truncated", None if memory.disputed else "disputed")
    facts((name.replace("_", " "), value) for name, value in memory if name not in hidden)


@section.command(
    "list", ListMemories, 'remory list --kind decision --since "last week"', "remory list --status archived"
)
def list_memories(cli: Invocation, **options: object) -> None:
    """Page through memories, last stored first."""
    if not cli.as_json and options["max_characters"] is None:
        options["max_characters"] = _LISTED_CHARACTERS
    request = cli.request(ListMemories, **options)
    cli.show(cli.run(request), lambda page: _show_page(page, request.offset))


def _show_page(page: MemoryPage, offset: int) -> None:
    if not page.memories:
        note(f"There are only {page.total:,}." if page.total else "No memories.")
        return
    table(
        ["ID", "TIME", "KIND", "SCOPE", "TEXT"],
        [[short(each.id), (plain(each.time), "dim"), each.kind, each.scope, _summary(each)] for each in page.memories],
    )
    if (end := offset + len(page.memories)) < page.total:
        note((f"{offset + 1:,} to {end:,} of {page.total:,}. For more: --offset {end}", "dim"))


def _summary(memory: Memory) -> str:
    status = "" if memory.status == "active" else f"({memory.reason or memory.status}) "
    label = memory.title or memory.speaker
    return f"{status}{f'{label}: ' if label else ''}{memory.text}{'...' if memory.truncated else ''}"


@section.command(
    "update", Update, 'remory update 3fa9 "The office is on floor 4"', 'remory update 3fa9 --priority 1 --expires ""'
)
def update(
    cli: Invocation,
    id: MemoryId,
    text: Annotated[list[str] | None, typer.Argument(help="The new text, or - to read it.")] = None,
    **options: object,
) -> None:
    """Correct a memory, keeping its earlier version.

    Give only what changes. An empty value clears a field.
    """
    new_text = text_or_stdin(" ".join(text)) if text else None
    # Only as a last resort: with another change given, the input may be that of a loop around this command.
    if new_text is None and all(value is None for value in options.values()):
        new_text = text_or_stdin(STDIN) if stdin_is_piped() else ""
        if not new_text:
            raise InvalidInput("There is nothing to change.", "Give the new text, or an option such as --title.")
    _show_change(cli, "Updated", cli.call(Update, id=id, text=new_text, **options))


@section.command("forget", Forget)
def forget(cli: Invocation, id: MemoryId) -> None:
    """Take a memory out of every recall. It can be brought back."""
    _show_change(cli, "Forgot", cli.call(Forget, id=id))


@section.command("bring-back", BringBack, "remory list --status archived", "remory bring-back 3fa9")
def bring_back(cli: Invocation, id: MemoryId) -> None:
    """Make a forgotten, expired or superseded memory active again."""
    _show_change(cli, "Brought back", cli.call(BringBack, id=id))


def _show_change(cli: Invocation, verb: str, result: Changed) -> None:
    if result.unchanged:
        cli.show(result, lambda same: say("Nothing changed: ", short(same.id), " was so already."))
    else:
        cli.show(result, lambda changed: say(f"{verb} ", short(changed.id), undo_hint(changed.batch)))


@section.command("erase", Erase, "remory erase 3fa9 --preview", "remory erase 3fa9 --yes")
def erase(
    cli: Invocation,
    id: MemoryId,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    **options: object,
) -> None:
    """Destroy a memory for good, with all that was derived from it."""
    request = cli.request(Erase, id=id, **options)
    if not yes and not request.preview:
        if not prompts.can_confirm():
            raise InvalidInput(
                "Erasing cannot be undone, and there is no terminal to ask at.",
                "See what would go with --preview, then pass --yes.",
            )
        preview = cli.run(request.model_copy(update={"preview": True}))
        for line in _erasure_lines(preview, request):
            note(*line)
        if not prompts.confirm("Erase for good?"):
            raise InvalidInput("Nothing was erased.", "`remory forget` hides a memory and can be undone.")
    cli.show(cli.run(request), lambda erased: _show_erasure(erased, request))


def _show_erasure(erased: Erased, request: Erase) -> None:
    if request.preview:
        for line in _erasure_lines(erased, request):
            say(*line)
    else:
        say(f"Erased {_erasure_size(erased, request)}.")


def _erasure_lines(erased: Erased, request: Erase) -> list[list[Span]]:
    fate = "which go too" if request.sources else "which stay unless you pass --sources"
    groups = {
        f"This would erase {_erasure_size(erased, request)}:": erased.memories,
        f"Its sources, {fate}:": erased.sources,
    }
    lines: list[list[Span]] = []
    for heading, memories in groups.items():
        if memories:
            lines.append([heading])
            lines += [
                ["  ", short(each.id), f"  {each.kind}  {' '.join(truncate(each.text).split())}"] for each in memories
            ]
    return lines


def _erasure_size(erased: Erased, request: Erase) -> str:
    gone = {each.id for each in erased.memories + (erased.sources if request.sources else [])}
    memories = counted(len(gone), "memory", "memories")
    return f"{memories}, {counted(erased.versions, 'version')} and {counted(erased.links, 'link')}"


@section.command("merge", Merge, 'remory merge 3fa9 77b0 --text "Ann leads the platform team"')
def merge(
    cli: Invocation,
    ids: Annotated[list[str], typer.Argument(help="Two or more memories of one scope.")],
    text: Annotated[
        str | None, typer.Option(help="The merged text, or - to read it. By default, all of theirs.")
    ] = None,
    **options: object,
) -> None:
    """Join memories into a new one that supersedes them."""
    cli.show(cli.call(Merge, ids=ids, text=text and text_or_stdin(text), **options), _show_merged)


def _show_merged(result: Merged) -> None:
    say(f"Merged {len(result.merged)} memories into ", short(result.id), undo_hint(result.batch))
