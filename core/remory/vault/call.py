"""One call of an operation, and the look-ups that apply the caller's rights."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from remory.errors import Forbidden, InvalidInput, NotFound
from remory.language.preferences import is_about_one_project, is_about_the_person
from remory.operations.fields import EVERY_PROJECT, PRIVATE, is_id_prefix
from remory.operations.vault import Notice
from remory.phrase import Phrase
from remory.store import projects, withheld
from remory.store.database import Connection, column, scalar
from remory.store.journal import Batch
from remory.store.records import MemoryRecord, as_json, select
from remory.vault.access import Caller
from remory.vault.vault import Vault

GLOBAL = "global"
CURRENT_PROJECT = "project"


@dataclass
class Call:
    """What a handler is given: the vault, the caller, the time and the caller's folder."""

    vault: Vault
    caller: Caller
    operation: str
    now: int
    directory: Path | None
    engine_notices: Sequence[Notice]

    def read(self) -> AbstractContextManager[Connection]:
        return self.vault.database.read()

    def change(self) -> AbstractContextManager[Batch]:
        return self.vault.change(self.caller.actor, self.operation)

    def is_logged(self, peek: bool) -> bool:
        """Whether to log this read. Only the owner may `peek`, as they must see all that an agent has read."""
        if peek and not self.caller.is_owner:
            raise Forbidden("Only the owner may read without it being logged.", "Leave out `peek`.")
        return not peek

    def memory(self, connection: Connection, given: str) -> MemoryRecord:
        """Finds a memory by its id or the start of it. One out of the caller's reach seems not to exist."""
        prefix = id_prefix(given, "memory", "recall and list give the ids of memories.")
        visible, scopes = self.caller.visible()
        found = select(
            connection, MemoryRecord, f"id >= ? AND id < ? AND {visible} LIMIT 5", prefix, prefix + "g", *scopes
        )
        if not found:
            raise NotFound(
                "There is no memory with the id {id}.", "recall and list give the ids of memories.", id=given
            )
        if len(found) > 1:
            ids = ", ".join(memory.id for memory in found)
            raise InvalidInput("Several ids start with {given}: {ids}.", "Give more of the id.", given=given, ids=ids)
        return found[0]

    def visible_among(self, connection: Connection, numbers: Iterable[int]) -> set[int]:
        visible, scopes = self.caller.visible()
        sql = f"SELECT n FROM json_each(?) CROSS JOIN memory ON n = value WHERE {visible}"
        return set(column(connection, sql, as_json(numbers), *scopes))

    def earlier_versions_since(self, connection: Connection, memory: MemoryRecord) -> int:
        """Returns the journal entry after which the caller may see the states that the memory had before a change.

        An agent sees none from before the memory was last private, and none of one that quoted a hidden memory.
        """
        if self.caller.is_owner:
            return 0
        sql = "SELECT max(n) FROM journal WHERE entity = 'memory' AND subject = ? AND (? OR before ->> 'scope' = ?)"
        return scalar(connection, sql, memory.n, withheld.cites_hidden(connection, memory), PRIVATE) or 0

    @cached_property
    def _place(self) -> projects.Place | None:
        return projects.place_of(self.directory) if self.directory else None

    def project(self, connection: Connection) -> str | None:
        """The scope of the caller's project, which need not have been stored yet."""
        if self._place is None:
            return None
        if known := projects.find_project(connection, self._place):
            return known
        # The owner's shell wanders through folders that are no project; an agent is started in one.
        if self.caller.is_owner and not self._place.is_repository:
            return None
        return projects.free_scope(connection, self._place)

    def named_scope(self, connection: Connection, scope: str) -> str:
        """Resolves `project` to the caller's project, and checks the caller's access to the scope."""
        if scope == CURRENT_PROJECT:
            if (project := self.project(connection)) is None:
                raise InvalidInput("This call comes from no project's folder.", "Give the scope, as in project:NAME.")
            scope = project
        elif scope == EVERY_PROJECT:
            raise InvalidInput("project:* stands for every project.", "Name one, as in project:NAME.")
        self.caller.require_scope(scope)
        return scope

    def scope_to_write(self, connection: Connection, scope: str | None, kind: str | None, text: str = "") -> str:
        """Returns the scope for a new memory: the one named, else the project, or `global` for the person's tastes."""
        project = self.project(connection)
        if scope is not None:
            scope = self.named_scope(connection, scope)
        elif project is None:
            scope = self._scope_outside_projects(text)
        else:
            self.caller.require_scope(project)
            is_personal = (
                kind == "preference"
                and (self.caller.is_owner or is_about_the_person(text))
                and not is_about_one_project(text, project.partition(":")[2])
            )
            scope = GLOBAL if is_personal and self.caller.may_see(GLOBAL) else project
        if scope == project and self._place:
            projects.register_project(connection, self._place)
        return scope

    def _scope_outside_projects(self, text: str) -> str:
        """What an agent says of "this repo" is kept out of `global`, where it would be a rule for every project."""
        scopes = self.caller.scopes
        if self.caller.is_owner or not self.caller.may_see(GLOBAL) or not is_about_one_project(text):
            return GLOBAL if self.caller.may_see(GLOBAL) else scopes[0].replace(EVERY_PROJECT, projects.UNFILED)
        if self.caller.may_see(projects.UNFILED):
            return projects.UNFILED
        if len(own := [scope for scope in scopes if scope.startswith("project:")]) == 1:
            return own[0]
        raise InvalidInput("This call comes from no project's folder.", "Give the scope, as in project:NAME.")


def id_prefix(given: str, what: str, hint: str) -> str:
    prefix = given.lower().removeprefix("#")
    if not is_id_prefix(prefix):
        raise NotFound(
            Phrase(
                "There is no {what} with the id {given!r}: an id is 4 to 16 hexadecimal digits.", what=what, given=given
            ),
            hint,
        )
    return prefix
