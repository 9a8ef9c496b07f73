"""SQL queries that group stored messages into conversations."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from remory.base.clock import to_datetime
from remory.operations.conversations import (
    Conversation,
)
from remory.store.database import Connection, column, scalar
from remory.store.reach import Reach
from remory.store.records import LIVE, as_json
from remory.text.words import shortened

_OPENING_CHARACTERS = 200
_TURNS_BEFORE_USER = 20


class ConversationSpan(NamedTuple):
    conversation: str
    source: str
    messages: int
    first: int
    last: int


@dataclass(frozen=True)
class MessageQuery:
    """The active messages that meet some conditions, as SQL that follows a SELECT."""

    sql: str
    parameters: tuple[object, ...]

    @classmethod
    def active(cls, now: int, reach: Reach) -> "MessageQuery":
        every = cls(
            f"FROM memory INDEXED BY memory_by_turn WHERE kind = 'message' AND conversation IS NOT NULL AND {LIVE}",
            (now,),
        )
        visible, scopes = reach.memory_sql()
        return every.where(visible, *scopes)

    def where(self, condition: str, *parameters: object) -> "MessageQuery":
        return replace(self, sql=f"{self.sql} AND {condition}", parameters=self.parameters + parameters)

    def id_starts(self, prefix: str) -> "MessageQuery":
        return self.where("conversation >= ? AND conversation < ?", prefix, prefix + "\U0010ffff")

    def of(self, span: ConversationSpan) -> "MessageQuery":
        return self.where("conversation = ? AND source = ?", span.conversation, span.source)


def spans(
    connection: Connection,
    messages: MessageQuery,
    limit: int,
    offset: int = 0,
    *,
    since: int | None = None,
    until: int | None = None,
) -> tuple[list[ConversationSpan], int]:
    """Returns a page of the conversations that were going on at some time in the period, and how many there are."""
    grouped = (
        f"SELECT conversation, source, count(*), min(time), max(time) AS last, count(*) OVER () {messages.sql} "
        "GROUP BY conversation, source HAVING coalesce(last >= ?, 1) AND coalesce(min(time) < ?, 1)"
    )
    parameters = (*messages.parameters, since, until)
    page = f"{grouped} ORDER BY last DESC, conversation, source LIMIT ? OFFSET ?"
    if rows := connection.execute(page, (*parameters, limit, offset)).fetchall():
        return [ConversationSpan(*row[:-1]) for row in rows], rows[0][-1]
    return [], scalar(connection, f"SELECT count(*) FROM ({grouped})", *parameters) if offset else 0


def in_order(connection: Connection, messages: MessageQuery, limit: int = -1, offset: int = 0) -> list[int]:
    """Returns the messages' numbers, oldest first."""
    sql = f"SELECT n {messages.sql} ORDER BY time, n LIMIT ? OFFSET ?"
    return column(connection, sql, *messages.parameters, limit, offset)


def describe(connection: Connection, messages: MessageQuery, span: ConversationSpan) -> Conversation:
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
        opening=shortened(opening, _OPENING_CHARACTERS),
    )


def count_by(connection: Connection, messages: MessageQuery, field: str) -> dict[str, int]:
    sql = f"SELECT {field}, count(*) {messages.sql} AND {field} != '' GROUP BY 1 ORDER BY 2 DESC, 1"
    return dict(connection.execute(sql, messages.parameters).fetchall())
