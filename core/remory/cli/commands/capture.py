"""Live capture of agents' transcripts."""

from pathlib import Path
from typing import Annotated

import typer

from remory.cli.invocation import Invocation
from remory.cli.output import note, plain, say, table, warn
from remory.cli.section import Section
from remory.errors import InvalidInput
from remory.features.capture.live.sources import LAYOUTS, full_path, is_folder
from remory.operations.capture import CaptureState, CaptureStatus, ChangeCapture, Source

section = Section("Capture", group="capture", summary="Capture agents' conversations as they happen.")

Sources = Annotated[list[str], typer.Argument(metavar="SOURCE...", help=f"Any of {', '.join(LAYOUTS)}.")]
Places = Annotated[list[str], typer.Argument(metavar="FOLDER_OR_PATTERN...", help="Quote a pattern.")]


@section.command("status", CaptureStatus)
def status(cli: Invocation) -> None:
    """Show which sources are on, and how each is doing."""
    cli.show(cli.run(CaptureStatus()), _show)


@section.command("on", ChangeCapture, "remory capture on claude-code codex", "remory capture on gemini --from-now")
def turn_on(
    cli: Invocation,
    sources: Sources,
    from_now: Annotated[bool, typer.Option("--from-now", help="Leave out what was said before now.")] = False,
    folder: Annotated[Path | None, typer.Option(help="The source's data folder, if it is not the usual one.")] = None,
) -> None:
    """Capture these sources, starting with the transcripts that they already have."""
    *earlier, last = names = _known(sources)
    if folder and earlier:
        raise InvalidInput("--folder belongs to one source.", "Turn on one source at a time.")
    for name in names:
        # The engine may have been started without this shell's variables.
        moved = full_path(folder) if folder else LAYOUTS[name].moved_folder()
        changed = cli.call(ChangeCapture, on=[name], from_now=from_now, folder=moved and str(moved))
        if name == last:
            cli.show(changed, _show)
    if not cli.as_json:
        earlier_too = "" if from_now else ", earlier conversations included"
        when = "Capture goes on in the background" if cli.engine_is_running else "Capture starts when Remory runs"
        note(f"{when}{earlier_too}. `remory capture status` shows how far it is.")


@section.command("off", ChangeCapture)
def turn_off(cli: Invocation, sources: Sources) -> None:
    """Stop reading these sources. What was captured stays."""
    cli.show(cli.call(ChangeCapture, off=_known(sources)), _show)


@section.command("pause", ChangeCapture)
def pause(cli: Invocation) -> None:
    """Leave out, for good, everything that is said until you resume."""
    cli.show(cli.call(ChangeCapture, paused=True), _show)


@section.command("resume", ChangeCapture)
def resume(cli: Invocation) -> None:
    """Capture what is said from now on."""
    cli.show(cli.call(ChangeCapture, paused=False), _show)


@section.command("exclude", ChangeCapture, "remory capture exclude ~/work/payroll", "remory capture exclude 'client-*'")
def exclude(cli: Invocation, places: Places) -> None:
    """Leave out conversations held in these folders, or in folders that match these patterns."""
    cli.show(cli.call(ChangeCapture, exclude=[_in_full(place) for place in places]), _show)


@section.command("include", ChangeCapture)
def include(cli: Invocation, places: Places) -> None:
    """Lift exclusions, for what is said from now on."""
    excluded = cli.run(CaptureStatus()).exclude
    lifted = [place if place in excluded else _in_full(place) for place in places]
    cli.show(cli.call(ChangeCapture, include=lifted), _show)


def _known(names: list[str]) -> list[Source]:
    if unknown := [name for name in names if name not in LAYOUTS]:
        raise InvalidInput(
            "There is no source {unknown}.",
            "The sources are {layouts}.",
            unknown=unknown[0],
            layouts=", ".join(LAYOUTS),
        )
    return [source for source in LAYOUTS if source in names]


def _in_full(place: str) -> str:
    """Returns a folder as an absolute path, and a pattern as it is."""
    folder = full_path(place)
    return str(folder) if place and (is_folder(folder) or place.startswith(("./", "../", "~/"))) else place


def _show(capture: CaptureState) -> None:
    table(
        ["SOURCE", "STATE", "TRANSCRIPTS", "PENDING", "LAST READ", "FOLDER"],
        [
            [
                *(each.name, each.state, plain(each.transcripts), plain(each.pending), plain(each.last_read)),
                (each.folder if each.found else f"{each.folder} (not found)", "dim"),
            ]
            for each in capture.sources
        ],
    )
    if capture.paused:
        say(("Paused: ", "yellow"), "what is said now is never captured.")
    if capture.exclude:
        say(f"Excluded: {plain(capture.exclude)}")
    active = [each for each in capture.sources if each.state != "off"]
    for each in active:
        if each.since:
            say(f"{each.name}: turns from before {plain(each.since)} are left out.")
        for reason, count in each.skipped.items():
            say(f"{each.name}: skipped {plain(count)}: {reason}.")
    for problem, hint in {each.problem: each.hint for each in active if each.problem}.items():
        warn(problem, hint or "")
    if not active:
        note("Every source is off. `remory capture on SOURCE` turns one on.")
