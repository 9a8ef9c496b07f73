"""Which memories a caller can see: the one rule behind every query and every search."""

from dataclasses import dataclass

from remory.operations.fields import PRIVATE
from remory.store.records import as_json

Sql = tuple[str, tuple[str, ...]]


@dataclass(frozen=True)
class Reach:
    scopes: tuple[str, ...] = ()
    """Empty for every scope."""
    is_agents: bool = False
    """An agent never reaches `private` or what is `withheld`, whatever its scopes."""

    def has_scope(self, scope: str) -> bool:
        return not (self.is_agents and scope == PRIVATE) and (not self.scopes or scope in self.scopes)

    def scope_sql(self) -> Sql:
        """SQL for `has_scope`, on any table with a `scope`, and its parameters."""
        if self.scopes:
            return "scope IN (SELECT value FROM json_each(?))", (
                as_json(each for each in self.scopes if self.has_scope(each)),
            )
        return f"scope != '{PRIVATE}'" if self.is_agents else "1", ()

    def memory_sql(self, table: str = "memory") -> Sql:
        """SQL for the rows of `memory` that are in reach, and its parameters."""
        sql, parameters = self.scope_sql()
        return f"{sql} AND {table}.n NOT IN (SELECT memory FROM withheld)" if self.is_agents else sql, parameters


EVERYTHING, AGENTS = Reach(), Reach(is_agents=True)
