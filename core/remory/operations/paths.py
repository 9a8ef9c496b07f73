"""The tree of paths, boot memories and the priority budget."""

from typing import Annotated

from pydantic import AfterValidator, Field

from remory.operations.base import Access, Operation, Result
from remory.operations.fields import Label, Offset, Query, Scope
from remory.operations.memories import Glimpse, Memory, Screened


def _branch(path: str) -> str:
    if not path.strip("/"):
        raise ValueError("it must name a path, such as deploy/steps")
    return path.rstrip("/")


BranchPath = Annotated[Label, AfterValidator(_branch)]


class Filed(Glimpse):
    scope: str
    priority: int
    path: str | None = None
    title: str | None = None
    cue: str | None = None
    boot: bool = Field(False, description="Only the owner can move or forget it")


class Branch(Result):
    path: str
    name: str = Field(description="The last part of the path")
    depth: int = Field(description="1 for a child of the path that was asked for")
    below: int = Field(description="How many memories are further down")
    memories: list[Filed] = Field(description="Those at this very path: one for each scope, and none for a mere folder")


class Branches(Result):
    here: list[Filed] = Field(description="The memories at the path that was asked for")
    branches: list[Branch] = Field(description="By name, each followed by its own")
    total: int


class Tree(Operation[Branches], name="tree", access=Access.READ):
    """Browse the memories that have a path, like folders: what is below a path, or at the top."""

    path: Label | None = None
    scope: Scope | None = None
    depth: Annotated[int, Field(ge=1, le=100, description="How many levels to list")] = 1
    limit: Annotated[int, Field(ge=1, le=1000)] = 200
    offset: Offset = 0


class PathMoved(Screened):
    moved: int
    path: str
    scope: str


class MovePath(Operation[PathMoved], name="move_path", access=Access.WRITE, destructive=True):
    """Move or rename a path with all that is below it, in one batch. Nothing moves if any new path is taken."""

    path: BranchPath
    to: BranchPath
    scope: Scope | None = Field(None, description="By default, whichever of this project and global has the path")


class PathForgotten(Result):
    batch: str | None = Field(None, description="Absent from a preview")
    scope: str
    total: int
    memories: list[Filed] = Field(description="The first 100")


class ForgetPath(Operation[PathForgotten], name="forget_path", access=Access.WRITE, destructive=True):
    """Forget the memory at a path and all that are below it, in one batch that undo takes back."""

    path: BranchPath
    scope: Scope | None = Field(None, description="By default, whichever of this project and global has the path")
    preview: bool = Field(False, description="Only list what would go")


class BootSlot(Result):
    path: str
    purpose: str
    memory: Memory | None = Field(None, description="Absent until something is remembered at that path")


class BootSlots(Result):
    slots: list[BootSlot]


class Boot(Operation[BootSlots], name="boot", access=Access.READ):
    """Read the boot memories whole. They open every context: boot/agent, boot/soul, boot/user and, for one agent,
    boot/agent/NAME. Write one with remember at that path. An agent's change waits for the owner's approval."""


class BootDraft(Result):
    path: str
    text: str
    sources: list[str] = Field(description="The ids of the memories that it rests on")
    model: str | None = Field(None, description="The chat model that worded it")
    notice: str | None = None


class DraftBoot(Operation[BootDraft], name="draft_boot", access=Access.READ):
    """Have the chat model draft a boot memory from the global memories. Nothing is stored: show it to the user, and
    remember it at its path if they agree."""

    path: BranchPath
    notes: Query | None = Field(None, description="More for it to draw on, one statement a line")


class PriorityBudget(Result):
    scope: str
    priority: int
    used: int
    limit: int
    memories: list[Filed]


class PriorityBudgets(Result):
    budgets: list[PriorityBudget]
    enforced: bool


class Priorities(Operation[PriorityBudgets], name="priorities", access=Access.READ):
    """See how many of each scope's places for pinned memories, of priority 0 and 1, are taken, and by what."""

    scope: Scope | None = None
