"""Files and conversations as wholes, for the owner to read."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from remory.operations.base import Operation, Result, Written
from remory.operations.fields import Id, Label, Offset, Scope
from remory.operations.memories import Listing, Memory


class Whole(Result):
    key: str = Field(description="The same for all of its parts")
    kind: Literal["file", "conversation"]
    title: str
    parts: int = Field(description="Its active sections or turns, or those that left it for one reason")
    pinned: bool = Field(False, description="One of its parts is pinned")


class Entry(Memory):
    date: datetime = Field(description="The time that it is sorted by")
    whole: Whole | None = Field(None, description="The file or conversation that it is a part of")


class Entries(Result):
    entries: list[Entry]
    total: int


class Browse(Operation[Entries], Listing, name="browse"):
    """Page through memories like list, with one entry for a whole file or conversation: its first part that the
    filters let through. With `ids`, each has its own entry."""

    inactive: bool = Field(
        False, description="List what was forgotten, replaced or has expired instead, the latest first"
    )
    conversations: bool = Field(True, description="false leaves conversations out")
    containing: Label | None = Field(None, description="Only those whose text or title has each of these words")


class Part(Result):
    id: str
    text: str
    scope: str
    time: datetime
    title: str | None = None
    role: str | None = None
    speaker: str | None = None


class WholePage(Result):
    whole: Whole | None = Field(None, description="Absent if the memory stands alone")
    parts: list[Part]
    offset: int
    version: str = Field(description="Differs once any part has changed")
    location: str | None = Field(None, description="Where its file was read from")


class ReadWhole(Operation[WholePage], name="read_whole"):
    """Page through the file or conversation that a memory is a part of, in its order. A page ends early once it holds
    500,000 characters."""

    id: Id
    offset: Offset | None = Field(None, description="By default, a little before that memory")
    limit: Annotated[int, Field(ge=1, le=1000)] = 50


class ChangeWhole(Operation[Written], name="change_whole"):
    """Forget, bring back or move all of the file or conversation that a memory is a part of, in one batch. A
    private part stays private, unless that memory is private too."""

    id: Id
    action: Literal["forget", "bring_back", "move"]
    scope: Scope = Field("global", description="Where to move it")


class Followed(Result):
    id: str | None = Field(None, description="Absent if no memory has that name")


class FollowWikilink(Operation[Followed], name="follow_wikilink"):
    """Find where a wikilink leads: to a section of a note, or else to a memory with that title or path."""

    id: Id = Field(description="The memory that holds the link")
    target: Label = Field(description="What stands between the brackets, such as Garden#Roses")
