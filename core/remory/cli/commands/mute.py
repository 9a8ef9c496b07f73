"""Keeping a memory out of the context of one project."""

from remory.cli.invocation import Invocation
from remory.cli.output import glimpse, note, short, table
from remory.cli.section import MemoryId, Section
from remory.operations.muting import Mute, MutedMemories, Mutes

section = Section("Search")


@section.command("mute", Mute, "remory mute 3fa9", "remory mute 3fa9 --scope project:shop --no-muted")
def mute(cli: Invocation, id: MemoryId, **options: object) -> None:
    """Stop a memory being injected into a project's context."""
    cli.show(cli.call(Mute, id=id, **options), _show)


@section.command("mutes", Mutes)
def mutes(cli: Invocation) -> None:
    """List the memories that are kept out of a project's context."""
    cli.show(cli.call(Mutes), _show)


def _show(listed: MutedMemories) -> None:
    if listed.mutes:
        table(
            ["ID", "KEPT OUT OF", "TEXT"], ([short(each.id), each.scope, glimpse(each.text)] for each in listed.mutes)
        )
    else:
        note("No memory is muted.")
