"""What is fading, and tidying it."""

from remory.cli.invocation import Invocation
from remory.cli.output import counted, facts, note, plain, say, short, table, truncate, undo_hint
from remory.cli.section import MemoryId, Section
from remory.operations.strength import (
    Distil,
    Distilled,
    Fading,
    GetStrength,
    Prune,
    Pruned,
    Rehearse,
    Strength,
    WeakMemories,
)

section = Section("Tidying")

_ROWS_SHOWN = 50


@section.command("strength", GetStrength)
def strength(cli: Invocation, id: MemoryId) -> None:
    """Show where a memory stands on the forgetting curve."""
    cli.show(cli.call(GetStrength, id=id), _show_strength)


@section.command("rehearse", Rehearse)
def rehearse(cli: Invocation, id: MemoryId) -> None:
    """Strengthen a memory, as a recall would."""
    cli.show(cli.call(Rehearse, id=id), _show_strength)


def _show_strength(own: Strength) -> None:
    facts(
        [
            ("Strength", f"{own.strength:.0%}"),
            ("Last touched", own.since),
            ("Used on", counted(own.uses, "day")),
            ("Fades", own.fades or "never: it is pinned"),
        ]
    )


@section.command("fading", Fading, "remory fading --below-strength 0.5")
def fading(cli: Invocation, **options: object) -> None:
    """List the memories that have faded from want of use, weakest first."""
    cli.show(cli.call(Fading, **options), lambda weak: _show_weak(weak, "Nothing is fading."))


def _show_weak(weak: WeakMemories, if_none: str, most: int | None = None) -> None:
    if not (shown := weak.memories[:most]):
        note(if_none)
        return
    table(
        ["ID", "STRENGTH", "IMPORTANCE", "TEXT"],
        ([short(each.id), f"{each.strength:.0%}", plain(each.importance), truncate(each.text)] for each in shown),
    )
    if weak.total > len(shown):
        note((f"{len(shown):,} of {weak.total:,}", "dim"))


@section.command(
    "prune",
    Prune,
    "remory prune --below-importance 0.3 --older-than-days 90",
    "remory prune --below-strength 0.1 --apply",
)
def prune(cli: Invocation, **options: object) -> None:
    """Archive the memories that meet every criterion given.

    Without --apply it only lists them. Pinned memories are never pruned.
    """
    cli.show(cli.call(Prune, **options), _show_pruned)


def _show_pruned(pruned: Pruned) -> None:
    _show_weak(pruned, "No memory meets all of those criteria.", _ROWS_SHOWN)
    count = counted(len(pruned.memories), "memory", "memories")
    if pruned.memories and pruned.batch:
        say(f"Archived {count}", undo_hint(pruned.batch))
    elif pruned.memories:
        say(f"With --apply, this would archive {count}.")


@section.command("distil", Distil, "remory distil --topic garden", "remory distil --topic garden --apply")
def distil(cli: Invocation, **options: object) -> None:
    """Condense a topic's fragments into one note that cites them.

    Without --apply it only shows the note.
    """
    cli.show(cli.call(Distil, **options), _show_distilled)


def _show_distilled(distilled: Distilled) -> None:
    if not distilled.distillations:
        note("No topic has two or more fragments that are still to be distilled.")
        return
    for each in distilled.distillations:
        say((each.topic, "bold"), (f"  {each.scope}, from {len(each.sources)} memories", "dim"))
        say(each.text)
    count = counted(len(distilled.distillations), "note")
    if distilled.batch:
        say(f"Stored {count}", undo_hint(distilled.batch))
    else:
        say(f"With --apply, this would store {count}.")
