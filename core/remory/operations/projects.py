"""Renaming, merging and splitting projects."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from remory.operations.base import Operation, Result
from remory.operations.fields import Id, Scope, Word


def _project(name: object) -> object:
    if not isinstance(name, str):
        return name
    if name in ("global", "private", "project") or name.startswith("agent:"):
        raise ValueError("it must be a project's name, as `remory projects` lists them")
    return f"project:{name.removeprefix('project:').strip()}"


ProjectName = Annotated[Scope, BeforeValidator(_project), Field(description="NAME or project:NAME")]
Preview = Annotated[bool, Field(description="Say what would happen, and change nothing")]
_Location = Annotated[str, Field(min_length=1, max_length=4000, pattern=r"^[^\x00-\x1f]+$")]


class MovedMemory(Result):
    id: str
    text: str = Field(description="Its start")
    path: str | None = Field(None, description="Its new path, as its own was taken")
    priority: int | None = Field(None, description="Its new priority, as the places of its own were taken")


class ProjectChanged(Result):
    source: str
    target: str
    moved: int = Field(description="How many memories, with messages and those that are no longer active")
    left: int = Field(description="How many stay")
    examples: list[MovedMemory] = Field(default=[], description="The newest of those moved")
    adjusted: list[MovedMemory] = Field(default=[], description="Those whose path or pin clashed")
    aliases: list[str] = Field(default=[], description="The remotes and folders that now lead to the target")
    agents: list[str] = Field(default=[], description="The limited agents that see the target, moved memories and all")
    batch: str | None = Field(None, description="For undo; none in a preview")


class RenameProject(Operation[ProjectChanged], name="rename_project"):
    """Give a project another name. Its memories, folders and agents' limits follow."""

    project: ProjectName
    name: ProjectName
    preview: Preview = False


class MergeProjects(Operation[ProjectChanged], name="merge_projects"):
    """Move everything of one project into another, with its folders and remotes."""

    project: ProjectName
    into: ProjectName
    preview: Preview = False


class SplitProject(Operation[ProjectChanged], name="split_project"):
    """Take a folder or a remote out of a project, with the memories that can be told to be from there, or that are
    chosen by time, conversation or id."""

    project: ProjectName
    into: ProjectName | None = Field(None, description="A new or existing project; by default named after the folder")
    folder: _Location | None = Field(None, description="A full path")
    remote: _Location | None = Field(None, description="A git remote's URL")
    since: Word | None = Field(None, description="Take what is from this time on, unless it is from another folder")
    until: Word | None = Field(None, description="Take what is up to this time, unless it is from another folder")
    conversations: Annotated[list[Word], Field(max_length=1000)] = Field(default=[], description="Take these too")
    ids: Annotated[list[Id], Field(max_length=1000)] = Field(default=[], description="Take these memories too")
    preview: Preview = False
