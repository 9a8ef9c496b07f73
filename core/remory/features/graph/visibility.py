"""The memories from which one caller's graph is made."""

from dataclasses import dataclass
from typing import Any

from remory.store.database import Connection
from remory.store.reach import Reach


@dataclass(frozen=True)
class Visibility:
    """Runs queries over the memories that one caller may see at one moment."""

    connection: Connection
    reach: Reach
    now: int
    as_of: int | None = None

    @property
    def moment(self) -> int:
        return self.now if self.as_of is None else self.as_of

    def rows(self, sql: str, **parameters: object) -> list[Any]:
        """Runs `sql`, in which SEEN and KNOWN are tests of a row of `memory`.

        SEEN: it is the caller's to see, and neither forgotten nor expired. KNOWN: it also tells of something that had
        happened by `as_of`.
        """
        visible, scopes = self.reach.memory_sql()
        seen = "status IN ('active', 'superseded') AND (expires IS NULL OR expires > :moment) AND "
        seen += visible.replace("?", ":scopes")
        known = seen
        if self.as_of is not None:
            known += " AND (time <= :moment OR memory.n IN (SELECT memory FROM claim WHERE dated <= :moment))"
        given = {"moment": self.moment, "scopes": next(iter(scopes), None), **parameters}
        found: list[Any] = self.connection.execute(sql.replace("SEEN", seen).replace("KNOWN", known), given).fetchall()
        return found
