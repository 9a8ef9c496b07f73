"""Dreams, their diaries and proposals."""

import sys
from typing import Annotated

import typer

from remory.cli.invocation import Invocation
from remory.cli.output import Span, counted, note, plain, say, short, table, truncate, undo_hint
from remory.cli.section import Section
from remory.operations.dream import (
    AnswerDream,
    Diary,
    Dream,
    DreamDiary,
    DreamProposal,
    InsightPage,
    Insights,
    ListDreams,
    Night,
    Nights,
)
from remory.operations.review import Wording

section = Section("Mind")

DreamBatch = Annotated[str | None, typer.Argument(metavar="[BATCH]", help="A dream's batch; by default the latest.")]


@section.command("dream", Dream, "remory dream")
def dream(
    cli: Invocation,
    wait: Annotated[bool, typer.Option(help="Without it, a running Remory dreams on in the background.")] = True,
) -> None:
    """Look for rules, procedures, repeats and finished tasks now, and propose them."""
    # An engine that ends with this command would cut the dream short.
    night = cli.call(Dream, wait=wait or not cli.engine_is_running)
    if night.state == "running":
        cli.show(night, lambda _: say("Dreaming as ", short(night.batch), ("  (remory diary)", "dim")))
    else:
        cli.show(night, lambda _: _show_diary(cli.call(Diary, batch=night.batch)))


@section.command("dreams", ListDreams)
def dreams(cli: Invocation, **options: object) -> None:
    """List past dreams, newest first."""
    cli.show(cli.call(ListDreams, **options), _show_dreams)


def _show_dreams(nights: Nights) -> None:
    if nights.dreams:
        table(["BATCH", "TIME", "OPEN", "WHAT"], map(_dream_row, nights.dreams))
    else:
        note("No dreams yet. `remory dream` starts one.")
    note((f"Next: {plain(nights.next)}, if Remory is running." if nights.next else "None is scheduled.", "dim"))


def _dream_row(night: Night) -> list[Span]:
    what = (f"{night.summary} (undone)", "dim") if night.undone else night.summary
    return [short(night.batch), (plain(night.started), "dim"), plain(night.open), what]


@section.command("diary", Diary, "remory diary", "remory diary 9c41e07b > dream.md")
def diary(cli: Invocation, batch: DreamBatch = None) -> None:
    """Read a dream's diary, and each proposal before and after."""
    cli.show(cli.call(Diary, batch=batch), _show_diary)


def _show_diary(night: DreamDiary) -> None:
    if sys.stdout.isatty():
        say((f"Dream of {plain(night.started)}  ", "bold"), short(night.batch))
        for line in night.diary:
            say(line)
    else:  # it may be going to a watched folder
        say(night.markdown.rstrip())
    for proposal in night.proposals:
        _show_proposal(proposal)
    if night.open:
        note()
        note((f"One: remory answer ID OPTION. All: remory answer-dream approve|reject {short(night.batch)[0]}", "dim"))


def _show_proposal(proposal: DreamProposal) -> None:
    question = proposal.question
    options = ", ".join(option.id for option in question.options) if question and proposal.status == "pending" else ""
    status = "withdrawn by the audit" if proposal.failed_audit else proposal.status
    say()
    say(
        short(question.id) if question else "-",
        (f"  {proposal.kind}{', by the chat model' if proposal.by_model else ''}", "bold"),
        (f"  {status}{options and ': '}{options}", "dim"),
    )
    shown = set()
    if question and not any(change.action in ("create", "merge", "supersede") for change in proposal.changes):
        say(f"  {question.question}")  # the words alone do not show a pin, a move or a closing
    for change in (each for each in proposal.changes if each.before != each.after):
        for mark, style, wordings in (("-", "red", change.before), ("+", "green", change.after)):
            for wording in wordings:
                shown.add(wording.id)
                say((f"  {mark} {_worded(wording)}", style))
    for line in question.tool_calls if question else ():
        say((f"  {line}", "dim"))
    for source in proposal.sources:
        if source.id not in shown:
            say(("  from ", "dim"), short(source.id), (f" {' '.join(truncate(source.text, 100).split())}", "dim"))


def _worded(wording: Wording) -> str:
    keywords = f"  [{', '.join(wording.keywords)}]" if wording.keywords else ""
    return truncate(wording.text, 600).replace("\n", "\n    ") + keywords


@section.command("answer-dream", AnswerDream, "remory answer-dream approve")
def answer_dream(
    cli: Invocation,
    option: Annotated[str, typer.Argument(metavar="approve|reject", help="What to do with each open proposal.")],
    batch: Annotated[str | None, typer.Argument(help="By default the latest dream with an open proposal.")] = None,
) -> None:
    """Approve or reject all of a dream's open proposals."""
    result = cli.call(AnswerDream, option=option, batch=batch)
    done = f"{'Approved' if option == 'approve' else 'Rejected'} {counted(result.answered, 'proposal')}"
    cli.show(result, lambda _: say(done, undo_hint(result.batch)))


@section.command("insights", Insights)
def insights(cli: Invocation, **options: object) -> None:
    """List insights, with the memories that they rest on."""
    request = cli.request(Insights, **options)
    cli.show(cli.run(request), lambda page: _show_insights(page, request.about))


def _show_insights(page: InsightPage, about: str | None) -> None:
    if about and not page.insights:
        note(f"No insight is about {about}.")
    elif not page.insights:
        note("No insights yet. Dreams propose them, and `remory review` lists what is waiting.")
    for insight in page.insights:
        say(short(insight.memory.id), f"  {insight.memory.text}", (f"  {insight.memory.scope}", "dim"))
        for source in insight.sources:
            say(("  from ", "dim"), short(source.id), (f" {' '.join(truncate(source.text, 100).split())}", "dim"))
