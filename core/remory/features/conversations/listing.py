"""Conversations are not stored as such: they are counted from an index of their messages, so they are never stale."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from remory.base.clock import to_datetime
from remory.operations.conversations import Conversation
from remory.store.database import Connection, column, scalar
from remory.store.records import LIVE, as_json

_OPENING_CHARACTERS = 200
_TURNS_BEFORE_USER = 20


class Span(NamedTuple):
    conversation: str
    source: str
    messages: int
    first: int
    last: int


@dataclass(frozen=True)
class Messages:
    """The active messages that meet some conditions, as SQL that follows a SELECT."""

    sql: str
    parameters: tuple[object, ...]

    @classmethod
    def active(cls, now: int, scopes: tuple[str, ...]) -> "Messages":
        every = cls(
            f"FROM memory INDEXED BY memory_by_turn WHERE kind = 'message' AND conversation IS NOT NULL AND {LIVE}",
            (now,),
        )
        return every.where("scope IN (SELECT value FROM json_each(?))", as_json(scopes)) if scopes else every

    def where(self, condition: str, *parameters: object) -> "Messages":
        return replace(self, sql=f"{self.sql} AND {condition}", parameters=self.parameters + parameters)

    def id_starts(self, prefix: str) -> "Messages":
        return self.where("conversation >= ? AND conversation < ?", prefix, prefix + "\U0010ffff")

    def of(self, span: Span) -> "Messages":
        return self.where("conversation = ? AND source = ?", span.conversation, span.source)


def spans(
    connection: Connection,
    messages: Messages,
    limit: int,
    offset: int = 0,
    *,
    since: int | None = None,
    until: int | None = None,
) -> tuple[list[Span], int]:
    """A page of the conversations that were going on at some time in the period, and how many there are."""
    grouped = (
        f"SELECT conversation, source, count(*), min(time), max(time) AS last, count(*) OVER () {messages.sql} "
        "GROUP BY conversation, source HAVING coalesce(last >= ?, 1) AND coalesce(min(time) < ?, 1)"
    )
    parameters = (*messages.parameters, since, until)
    page = f"{grouped} ORDER BY last DESC, conversation, source LIMIT ? OFFSET ?"
    if rows := connection.execute(page, (*parameters, limit, offset)).fetchall():
        return [Span(*row[:-1]) for row in rows], rows[0][-1]
    return [], scalar(connection, f"SELECT count(*) FROM ({grouped})", *parameters) if offset else 0


def in_order(connection: Connection, messages: Messages, limit: int = -1, offset: int = 0) -> list[int]:
    sql = f"SELECT n {messages.sql} ORDER BY time, n LIMIT ? OFFSET ?"
    return column(connection, sql, *messages.parameters, limit, offset)


def describe(connection: Connection, messages: Messages, span: Span) -> Conversation:
    own = messages.of(span)
    earliest = in_order(connection, own, _TURNS_BEFORE_USER)
    opening = scalar(
        connection,
        "SELECT substr(text, 1, ?) FROM json_each(?) CROSS JOIN memory ON n = value ORDER BY role != 'user', key",
        4 * _OPENING_CHARACTERS,
        as_json(earliest),
    )
    opening = " ".join(opening.split())
    return Conversation(
        conversation=span.conversation,
        source=span.source,
        scope=scalar(connection, f"SELECT scope {own.sql} ORDER BY time DESC, n DESC LIMIT 1", *own.parameters),
        messages=span.messages,
        first=to_datetime(span.first),
        last=to_datetime(span.last),
        opening=opening if len(opening) <= _OPENING_CHARACTERS else opening[:_OPENING_CHARACTERS] + "…",
    )


def tally(connection: Connection, messages: Messages, field: str) -> dict[str, int]:
    sql = f"SELECT {field}, count(*) {messages.sql} AND {field} != '' GROUP BY 1 ORDER BY 2 DESC, 1"
    return dict(connection.execute(sql, messages.parameters).fetchall())
