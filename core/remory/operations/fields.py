"""Argument types that several operations share."""

import re
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, WithJsonSchema
from pydantic_core import PydanticCustomError

from remory.base.limits import MAX_QUERY_CHARACTERS, MAX_TEXT_BYTES

Kind = Literal[
    "fact",
    "decision",
    "preference",
    "event",
    "procedure",
    "note",
    "log",
    "handoff",
    "profile",
    "message",
    "insight",
    "task",
]
EntityKind = Literal["person", "team", "organisation", "place", "project", "tool", "other"]
LONGEST_ENTITY_NAME = 80
MemoryStatus = Literal["active", "superseded", "archived"]

NO_TOPIC = "-"
"""As a filter, it stands for the memories that have no topic."""

PRIVATE = "private"
"""The scope that only the owner sees."""

EVERY_PROJECT = "project:*"
"""Among an agent's scopes, it stands for all projects, future ones too."""

_SCOPE = re.compile(r"global|private|project|(project|agent):[^\s\x00-\x1f]([^\x00-\x1f]{0,198}[^\s\x00-\x1f])?")
_AGENT_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,63}")
_BLANK = re.compile("[\\s\u200b-\u200d\u2060\ufeff]*")
_ID_PREFIX = re.compile(r"[0-9a-f]{4,16}")


def _not_blank(text: str) -> str:
    if _BLANK.fullmatch(text):
        raise ValueError("it is empty")
    return text


def _text(text: str) -> str:
    # A character takes four bytes at most, so short text needs no encoding.
    if len(text) * 4 > MAX_TEXT_BYTES and (size := len(text.encode())) > MAX_TEXT_BYTES:
        raise PydanticCustomError("too_large", "it has {size} bytes, over the limit of 1 MB", {"size": f"{size:,}"})
    return _not_blank(text)


def _shortened(query: str) -> str:
    """Keep both ends: a long prompt tends to ask its question first or last."""
    query = query.strip()
    if len(query) <= MAX_QUERY_CHARACTERS:
        return query
    half = MAX_QUERY_CHARACTERS // 2
    return f"{query[: half - 1]}\n{query[-half:]}"


def _scope(scope: str) -> str:
    if not _SCOPE.fullmatch(scope):
        raise ValueError("it must be global, private, project (the current one), project:NAME or agent:NAME")
    return scope


def check_agent_name(name: str) -> str:
    if not _AGENT_NAME.fullmatch(name) or name == "owner":
        raise ValueError("an agent's name is up to 64 lower-case letters, digits, dots or dashes, and not 'owner'")
    return name


def is_id_prefix(text: str) -> bool:
    return bool(_ID_PREFIX.fullmatch(text))


def _moment(value: object) -> datetime:
    try:
        moment = datetime.fromisoformat(value.strip()) if isinstance(value, str) else value
        if isinstance(moment, datetime) and 1000 <= moment.year <= 9000:
            return moment if moment.tzinfo else moment.astimezone()
    except (ValueError, OSError, OverflowError):
        pass
    raise ValueError("it must be an ISO 8601 time in the years 1000 to 9000, such as 2026-03-31T09:30:00+08:00")


def _moment_or_blank(value: object) -> datetime | Literal[""]:
    return "" if value == "" else _moment(value)


_ISO_TIME = WithJsonSchema({"type": "string"})

Text = Annotated[str, AfterValidator(_text)]
Query = Annotated[str, AfterValidator(_shortened)]
RequiredQuery = Annotated[Query, AfterValidator(_not_blank)]
Scope = Annotated[str, AfterValidator(_scope)]
AgentName = Annotated[str, AfterValidator(check_agent_name)]
Id = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]
Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Words = Annotated[list[Word], Field(max_length=100)]
Share = Annotated[float, Field(ge=0, le=1)]
Priority = Annotated[int, Field(ge=0, le=9)]
Offset = Annotated[int, Field(ge=0, le=1_000_000_000)]
Secret = Annotated[str, Field(min_length=1, max_length=1000)]
Moment = Annotated[datetime, BeforeValidator(_moment), _ISO_TIME]
MomentOrBlank = Annotated[datetime | Literal[""], BeforeValidator(_moment_or_blank), _ISO_TIME]
