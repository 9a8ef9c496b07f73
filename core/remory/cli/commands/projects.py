"""Listing, renaming, merging and splitting projects."""

import os
from pathlib import Path
from typing import Annotated

import typer

from remory.cli.invocation import Invocation
from remory.cli.output import counted, note, plain, say, short, table
from remory.cli.section import Section
from remory.operations.agents import ProjectList, Projects
from remory.operations.projects import MergeProjects, ProjectChanged, RenameProject, SplitProject

section = Section("Projects")

_Project = Annotated[str, typer.Argument(help="A project's name, as `remory projects` lists it.")]


@section.command("projects", Projects)
def projects(cli: Invocation) -> None:
    """List the projects and their scopes."""
    cli.show(cli.run(Projects()), _show_projects)


def _show_projects(known: ProjectList) -> None:
    if not known.projects:
        note("No projects yet. Remembering something inside a git repository makes one.")
        return
    table(
        ["SCOPE", "MEMORIES", "KNOWN BY"],
        [[project.scope, plain(project.memories), plain(project.aliases)] for project in known.projects],
    )


@section.command("rename-project", RenameProject, "remory rename-project api-2 billing")
def rename_project(
    cli: Invocation, project: _Project, name: Annotated[str, typer.Argument(help="Its new name.")], **options: object
) -> None:
    """Give a project another name."""
    cli.show(cli.call(RenameProject, project=project, name=name, **options), _show_change)


@section.command("merge-projects", MergeProjects, "remory merge-projects shop-2 shop --preview")
def merge_projects(
    cli: Invocation,
    project: _Project,
    into: Annotated[str, typer.Argument(help="The project that stays.")],
    **options: object,
) -> None:
    """Move everything of one project into another."""
    cli.show(cli.call(MergeProjects, project=project, into=into, **options), _show_change)


@section.command(
    "split-project",
    SplitProject,
    "remory split-project Documents --folder ~/Documents/thesis --preview",
    "remory split-project bakery --remote git@example.org:ines/clinic.git",
    'remory split-project api --since "March 2026" --into billing',
)
def split_project(
    cli: Invocation,
    project: _Project,
    folder: Annotated[Path | None, typer.Option(metavar="PATH", help="The folder to take out.")] = None,
    **options: object,
) -> None:
    """Take a folder, a remote or chosen memories out of a project.

    A folder or remote takes along its conversations and files, and what was learnt from them.
    """
    path = os.path.realpath(folder.expanduser()) if folder else None
    cli.show(cli.call(SplitProject, project=project, folder=path, **options), _show_change)


def _show_change(change: ProjectChanged) -> None:
    moved = f"{'Moved' if change.batch else 'Would move'} {counted(change.moved, 'memory', 'memories')}"
    say(f"{moved} from {change.source} to {change.target}" + (f", leaving {change.left}." if change.left else "."))
    for memory in change.examples:
        say("  ", short(memory.id), "  ", " ".join(memory.text.split()))
    if change.aliases:
        say(f"Known by: {plain(change.aliases)}")
    for memory in change.adjusted:
        if memory.path:
            say(short(memory.id), f" gets the path {memory.path}, as its own is taken.")
        if memory.priority:
            say(short(memory.id), f" gets priority {memory.priority}, as the places above are taken.")
    if change.agents:
        say(f"Limited agents that see all of {change.target}: {plain(change.agents)}")
    note(f"To take it back: remory undo {change.batch[:8]}" if change.batch else "Nothing was changed.")
