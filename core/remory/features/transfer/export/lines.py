"""The lines of an export. A released version of this format is read for ever, so only add to it."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field

from remory.operations.fields import Kind, MemoryStatus, Priority, Scope, Share

VERSION = 1
MARK = "remory_export"
"""The key of the version, in the first line."""
TIMES = ("time", "created", "updated", "retired", "expires")

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# JSON allows these in a string, but editors and many readers take them for line ends.
_LINE_ENDS = {character: f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"}
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
FullId = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
Count = Annotated[int, Field(ge=0, lt=1 << 62)]
Reason = Literal[
    "forgotten", "undone", "expired", "replaced", "merged", "pruned", "rolled_back", "deleted", "done", "dropped"
]


def _named(scope: str) -> str:
    if scope == "project":
        raise ValueError("it must name the project")
    return scope


def _showable(moment: datetime) -> datetime:
    if not 1 < moment.year < 9999:
        raise ValueError("its year is out of range")
    return moment


StoredScope = Annotated[Scope, AfterValidator(_named)]
Time = Annotated[AwareDatetime, AfterValidator(_showable)]


class Line(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


class ChangeField(Line):
    time: Time
    actor: str
    operation: str


class MemoryLine(Line):
    """Of type `memory`, or `version` for each earlier state just before it."""

    id: FullId
    kind: Kind
    scope: StoredScope
    origin: str
    time: Time
    created: Time
    updated: Time
    text: str
    status: MemoryStatus
    reason: Reason | None = None
    retired: Time | None = None
    superseded_by: FullId | None = None
    expires: Time | None = None
    importance: Share
    confidence: Share
    priority: Priority
    occurrences: Count
    source: str | None = None
    conversation: str | None = None
    source_id: str | None = None
    role: str | None = None
    speaker: str | None = None
    path: str | None = None
    title: str | None = None
    topic: str | None = None
    tags: list[str] = []
    keywords: list[str] = []
    cue: str | None = None
    anchor: str | None = None
    change: ChangeField


class LinkLine(Line):
    from_id: FullId
    to_id: FullId
    relation: str
    weight: Share
    note: str | None = None


class ProjectLine(Line):
    scope: StoredScope
    aliases: list[str] = []


def in_utc(micros: int) -> str:
    """Formats a time as ISO 8601 in UTC."""
    return (_EPOCH + timedelta(microseconds=micros)).isoformat()


def encoded(fields: Mapping[str, Any]) -> bytes:
    line = _encode({name: value for name, value in fields.items() if value is not None})
    for character, escape in _LINE_ENDS.items():
        line = line.replace(character, escape)
    return line.encode() + b"\n"
