"""What rules or the chat model say of a memory. It lies beside the memory, outside the journal, and can be rebuilt."""

import json
from collections.abc import Iterable
from typing import Literal, NamedTuple

from remory.store.database import Connection
from remory.store.records import as_json

Aspect = Literal["title", "topic", "importance", "keyword", "gist", "question"]
Reader = Literal["rules", "model"]


class Finding(NamedTuple):
    aspect: Aspect
    value: str | float
    quote: str
    """The words of the memory that support it."""
    by: Reader = "rules"


class Description(NamedTuple):
    findings: tuple[Finding, ...] = ()

    def all(self, aspect: Aspect) -> list[Finding]:
        return [finding for finding in self.findings if finding.aspect == aspect]

    def first(self, aspect: Aspect) -> Finding | None:
        return next(iter(self.all(aspect)), None)

    @property
    def topic(self) -> str | None:
        return str(finding.value) if (finding := self.first("topic")) else None

    @property
    def views(self) -> list[str]:
        """Other ways to say what the memory says. A gist by rules is its own sentences, which are indexed already."""
        gists = [str(gist.value) for gist in self.all("gist") if gist.value != gist.quote]
        # Alone, "Where does Ann live?" would be nearly as close to a question about anybody else.
        return gists + [f"{question.value} {question.quote}" for question in self.all("question")]


NO_DESCRIPTION = Description()


def load(connection: Connection, memories: Iterable[int]) -> dict[int, Description]:
    sql = "SELECT memory, findings FROM json_each(?) CROSS JOIN description ON memory = value"
    return {
        n: Description(tuple(Finding(*each) for each in json.loads(findings)))
        for n, findings in connection.execute(sql, (as_json(memories),)).fetchall()
    }


def load_one(connection: Connection, memory: int) -> Description:
    return load(connection, [memory]).get(memory, NO_DESCRIPTION)


def save(connection: Connection, memory: int, description: Description) -> None:
    """Stores a description. Use `indexes.describe`, which also keeps the indexes in step."""
    if not (importance := description.first("importance")):
        connection.execute("DELETE FROM description WHERE memory = ?", (memory,))
        return
    connection.execute(
        "INSERT OR REPLACE INTO description VALUES (?, ?, ?, ?)",
        (memory, description.topic, importance.value, as_json(description.findings)),
    )


def importances(connection: Connection, memories: Iterable[int]) -> dict[int, float]:
    sql = "SELECT memory, importance FROM json_each(?) CROSS JOIN description ON memory = value"
    return dict(connection.execute(sql, (as_json(memories),)).fetchall())
