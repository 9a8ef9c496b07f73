"""Live capture of agents' transcripts."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from remory.operations.base import Explained, Operation, Result, Written

Source = Literal["claude-code", "codex", "gemini", "openclaw", "opencode", "pi"]

_Place = Annotated[str, Field(min_length=1, max_length=4000, pattern=r"^[^\x00-\x1f]+$")]


class CaptureSource(Explained):
    name: Source
    state: Literal["off", "stopped", "waiting", "watching", "polling", "failing"] = Field(
        description="stopped: no engine is serving; waiting: its folder does not exist yet; "
        "polling: the system gives no change events"
    )
    folder: str
    found: bool = Field(description="Whether its folder exists")
    transcripts: int = Field(description="Read so far, and still there")
    pending: int = Field(description="Files waiting to be read")
    last_read: datetime | None = None
    since: datetime | None = Field(None, description="Turns from before this are left out")
    skipped: dict[str, int] = Field(default={}, description="Records that could not be read, by reason")
    problem: str | None = None
    hint: str | None = None


class CaptureState(Result):
    paused: bool
    exclude: list[str]
    sources: list[CaptureSource]


class CaptureStatus(Operation[CaptureState], name="capture_status"):
    """Which agents' transcripts are captured, and the health of each watcher."""


class CaptureChanged(Written, CaptureState):
    pass


class ChangeCapture(Operation[CaptureChanged], name="change_capture"):
    """Turn sources on or off, pause or resume, or change what is excluded. A source that is turned on also reads the
    transcripts that it already has. What is said while paused, or in an excluded folder, is never captured."""

    on: list[Source] = Field(default=[])
    from_now: bool = Field(False, description="With `on`: leave out what was said before now")
    folder: _Place | None = Field(None, description="With one source in `on`: the full path of its data folder")
    off: list[Source] = Field(default=[])
    paused: bool | None = None
    exclude: Annotated[list[_Place], Field(max_length=100)] = Field(
        default=[], description="Full paths of folders, or .gitignore patterns"
    )
    include: Annotated[list[_Place], Field(max_length=100)] = Field(default=[], description="Exclusions to lift")
