"""Searching, the context block, the log of who read what, and muting a memory in one project."""

import textwrap
from typing import Annotated

import typer

from remory.base.limits import MAX_REQUEST_BYTES
from remory.cli.input import required_text, text_or_stdin
from remory.cli.invocation import Invocation
from remory.cli.output import note, plain, say, short, table, truncate, warn
from remory.cli.section import MemoryId, Section
from remory.operations.muting import Mute, MutedMemories, Mutes
from remory.operations.recall import (
    Brief,
    Context,
    ContextBlock,
    Hit,
    LoggedRead,
    LoggedReads,
    Recall,
    Recalled,
    RecallLog,
)

section = Section("Search")


_LIKELY_SCORE = 0.5


@section.command(
    "recall", Recall, "remory recall why does the app crash", 'remory recall deploy --scope project --since "last week"'
)
def recall(
    cli: Invocation,
    query: Annotated[list[str] | None, typer.Argument(help="Read from standard input if left out, or -.")] = None,
    **options: object,
) -> None:
    """Search memories and conversations by meaning and keyword."""
    request = cli.request(Recall, query=required_text(query, "query", limit=MAX_REQUEST_BYTES), **options)
    cli.catch_up()
    cli.show(cli.run(request), _show_hits)


def _show_hits(recalled: Recalled) -> None:
    for index, hit in enumerate(recalled.results):
        if index:
            say()
        _show_hit(hit)
    if not recalled.results:
        note("Nothing found.")
    if recalled.notice:
        warn(recalled.notice)


def _show_hit(hit: Hit) -> None:
    status = hit.status if hit.status != "active" else "disputed" if hit.disputed else hit.stale
    conversation = hit.conversation if hit.kind == "message" else None  # a note's is a key that stands for its file
    details = [hit.kind, hit.scope, plain(hit.time), hit.path, conversation, hit.speaker or hit.role, status]
    score = (f"  {hit.score:.2f}  ", "green" if hit.score >= _LIKELY_SCORE else "dim")
    say(short(hit.id), score, ("  ".join(filter(None, details)), "dim"))
    if hit.title and hit.title != hit.text.partition("\n")[0].lstrip("# "):
        say(("  " + hit.title, "bold"))
    say(textwrap.indent(hit.text, "  "))
    if hit.truncated:
        say(("  For all of it: remory get ", "dim"), short(hit.id))
    if hit.explain:
        say(("  " + ", ".join(f"{signal} {part:.2f}" for signal, part in hit.explain.items()), "dim"))


@section.command("context", Context, "remory context", "remory context fix the login test --max-tokens 400")
def context(
    cli: Invocation,
    query: Annotated[list[str] | None, typer.Argument(help="Adds what is related to it; - reads it.")] = None,
    **options: object,
) -> None:
    """Show what an agent is told before it starts work here."""
    text = text_or_stdin(" ".join(query), limit=MAX_REQUEST_BYTES) if query else None
    request = cli.request(Context, query=text, **options)
    if request.query:
        cli.catch_up()
    cli.show(cli.run(request), _show_context)


@section.command("brief", Brief, "remory brief", "remory brief --scope project:shop --client codex")
def brief(cli: Invocation, **options: object) -> None:
    """Show the brief that a conversation in this project opens with."""
    cli.show(cli.call(Brief, **options), lambda shown: say(shown.text))


def _show_context(block: ContextBlock) -> None:
    if block.text:
        say(block.text)
    else:
        note("There is nothing to tell yet.")
    if block.notice:
        warn(block.notice)


@section.command("recall-log", RecallLog, "remory recall-log --agent claude-code")
def recall_log(cli: Invocation, **options: object) -> None:
    """See who searched for what, and what they were given."""
    cli.show(cli.call(RecallLog, **options), _show_reads)


def _show_reads(log: LoggedReads) -> None:
    if not log.reads:
        note("No reads are logged.")
        return
    table(
        ["TIME", "WHO", "READ", "GIVEN (* OPENED)", "QUERY"],
        [
            [(plain(read.time), "dim"), read.actor, read.operation, _given(read), truncate(read.query or "")]
            for read in log.reads
        ],
    )


def _given(read: LoggedRead) -> str:
    """Describes what a read gave the agent: the best result, and those that were opened."""
    shown = [result for index, result in enumerate(read.results) if index == 0 or result.opened]
    others = len(read.results) - len(shown)
    ids = " ".join(short(result.id)[0] + "*" * result.opened for result in shown)
    return f"{ids} +{others}" if others else ids


@section.command("mute", Mute, "remory mute 3fa9", "remory mute 3fa9 --scope project:shop --no-muted")
def mute(cli: Invocation, id: MemoryId, **options: object) -> None:
    """Stop a memory being injected into a project's context."""
    request = cli.request(Mute, id=id, **options)
    verb = "Muted " if request.muted else "Unmuted "
    cli.show(cli.run(request), lambda _: say(verb, short(id), ("  (remory mutes)", "dim")))


@section.command("mutes", Mutes)
def mutes(cli: Invocation) -> None:
    """List the memories that are kept out of a project's context."""
    cli.show(cli.call(Mutes), _show_mutes)


def _show_mutes(listed: MutedMemories) -> None:
    if listed.mutes:
        table(
            ["ID", "KEPT OUT OF", "TEXT"], ([short(each.id), each.scope, truncate(each.text)] for each in listed.mutes)
        )
    else:
        note("No memory is muted.")
