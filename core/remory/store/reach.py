"""Which memories a caller can see: the one rule behind every query and every search."""

from collections.abc import Sequence
from dataclasses import dataclass

from remory.operations.fields import EVERY_PROJECT, PRIVATE
from remory.store.records import as_json

Sql = tuple[str, tuple[str, ...]]

_WITHHELD = "SELECT memory FROM withheld"
_PERSONAL_TURNS = (
    "SELECT lifted.message FROM lifted CROSS JOIN memory AS note ON note.n = lifted.fact "
    "WHERE lifted.scope != 'global' AND note.scope = 'global'"
)
_THEIR_HANDOFFS = (
    "SELECT provenance.derived FROM provenance CROSS JOIN memory AS summary ON summary.n = provenance.derived "
    f"WHERE provenance.source IN ({_PERSONAL_TURNS}) AND summary.kind = 'handoff'"
)


@dataclass(frozen=True)
class Reach:
    scopes: tuple[str, ...] = ()
    """Empty for every scope."""
    is_agents: bool = False
    """An agent never reaches `private` or what is `withheld`, whatever its scopes."""

    def has_scope(self, scope: str) -> bool:
        if self.is_agents and scope == PRIVATE:
            return False
        return not self.scopes or scope in self.scopes or (self._has_projects and scope.startswith("project:"))

    @property
    def _has_projects(self) -> bool:
        return EVERY_PROJECT in self.scopes

    @property
    def withheld_sql(self) -> str:
        """SQL for the numbers of the memories that an agent does not reach even in its scopes.

        Without `global`, that includes a project's turn that gave a note about the person, and what quotes it.
        """
        return _WITHHELD if self.has_scope("global") else f"{_WITHHELD} UNION {_PERSONAL_TURNS} UNION {_THEIR_HANDOFFS}"

    def scope_sql(self) -> Sql:
        """SQL for `has_scope`, on any table with a `scope`, and its parameters."""
        if self.scopes:
            named = "scope IN (SELECT value FROM json_each(?))"
            sql = f"({named} OR scope GLOB 'project:*')" if self._has_projects else named
            return sql, (as_json(each for each in self.scopes if self.has_scope(each)),)
        return f"scope != '{PRIVATE}'" if self.is_agents else "1", ()

    def memory_sql(self, table: str = "memory") -> Sql:
        """SQL for the rows of `memory` that are in reach, and its parameters."""
        sql, parameters = self.scope_sql()
        return f"{sql} AND {table}.n NOT IN ({self.withheld_sql})" if self.is_agents else sql, parameters


def common_scopes(first: Sequence[str], second: Sequence[str]) -> list[str]:
    """Returns the scopes that both of two agents' limits allow. Empty if there are none, or neither is limited."""
    limits = Reach(tuple(first)), Reach(tuple(second))
    return [scope for scope in dict.fromkeys([*first, *second]) if all(each.has_scope(scope) for each in limits)]


EVERYTHING, AGENTS = Reach(), Reach(is_agents=True)
