"""Choosing what a split takes out of a project."""

import functools
import os
from collections.abc import Callable
from pathlib import Path

from remory.errors import InvalidInput, NotFound
from remory.features.projects.move import OF_SCOPE, Part
from remory.operations.projects import SplitProject
from remory.store.database import Connection, column
from remory.store.projects import Alias, Place, aliases_of, find_project, free_scope, place_of, remote_alias
from remory.store.records import as_json
from remory.text.periods import parse_bounds
from remory.vault.call import Call

_AMONG = "IN (SELECT value FROM json_each(?2))"
_MESSAGES = f"memory WHERE n IN ({OF_SCOPE}) AND +kind = 'message'"
# What cannot be parted from the memories in ?2, within the scope ?1.
_GOES_ALONG = f"""
    SELECT n FROM memory WHERE +scope = ?1 AND n IN (
        SELECT memory FROM note_section WHERE file IN (SELECT file FROM note_section WHERE memory {_AMONG})
        UNION SELECT n FROM memory WHERE successor {_AMONG}
        UNION SELECT derived FROM provenance AS own WHERE source {_AMONG} AND NOT EXISTS (
            SELECT 1 FROM provenance CROSS JOIN memory ON n = provenance.source
            WHERE derived = own.derived AND scope = ?1 AND NOT n {_AMONG}
        )
    )"""


class Split:
    """Tells whether a folder, a conversation or a memory is from the folder or remote that is taken out."""

    def __init__(self, call: Call, connection: Connection, request: SplitProject) -> None:
        self._call, self._connection, self._request = call, connection, request
        self._source = request.project
        self._place_of = functools.cache(place_of)
        self._known = aliases_of(connection, self._source)
        self._remote = _checked_remote(request.remote) if request.remote else None
        self._places = [self._checked_place(request.folder)] if request.folder else []
        if self._remote:
            folders = (alias for alias in self._known if alias.name.startswith("path:"))
            self._places += [self._as_now(alias) for alias in folders if self._as_now(alias).remote == self._remote]
            if not self._places and self._remote not in (alias.name for alias in self._known):
                raise NotFound(
                    "The project {project} is not known by that remote.",
                    "`remory projects` lists its remotes.",
                    project=self._source,
                )

    def target(self) -> str:
        """The project that was asked for, else the one that the folder has by now, else a new one."""
        if self._request.into:
            return self._request.into
        if not self._places and not self._remote:
            raise InvalidInput("There is no folder to name the new project after.", "Give `into`.")
        place = self._places[0] if self._places else Place(Path(str(self._remote)), (), is_repository=False)
        known = find_project(self._connection, place)
        return known if known and known != self._source else free_scope(self._connection, place)

    def part(self) -> Part:
        connection, request, source = self._connection, self._request, self._source
        conversations = self._conversations()
        is_from_there = self._judge(conversations)
        chosen = {self._memory(id) for id in request.ids}
        for conversation in request.conversations:
            sql = "SELECT n FROM memory WHERE conversation = ? AND +scope = ?"
            if not (turns := column(connection, sql, conversation, source)):
                raise NotFound(
                    "The project {project} has no conversation {conversation}.",
                    "`remory conversations` lists them.",
                    project=source,
                    conversation=conversation,
                )
            chosen.update(turns)
            conversations[conversation] = True
        # What was derived follows its sources, whatever its own time.
        sql = (
            f"SELECT n, time, origin, conversation FROM memory WHERE n IN ({OF_SCOPE}) "
            f"AND n NOT IN (SELECT derived FROM provenance WHERE source IN ({OF_SCOPE}))"
        )
        chosen.update(n for n, *row in connection.execute(sql, (source,)).fetchall() if is_from_there(*row))
        sql = f"SELECT conversation FROM {_MESSAGES} GROUP BY 1 HAVING min(n {_AMONG})"
        leaving = column(connection, sql, source, as_json(chosen))
        sql = f"SELECT handoff FROM episode CROSS JOIN memory ON memory.n = handoff WHERE episode.conversation {_AMONG}"
        chosen.update(column(connection, f"{sql} AND memory.scope = ?1", source, as_json(leaving)))
        while more := set(column(connection, _GOES_ALONG, source, as_json(chosen))) - chosen:
            chosen |= more
        references = connection.execute("SELECT n, time, origin FROM reference WHERE scope = ?", (source,)).fetchall()
        watched = column(connection, "SELECT location FROM note_folder WHERE scope = ?", source)
        # A folder that has nothing to do with the project is a mistake, not a new project.
        is_its_own = self._remote or any(find_project(connection, place) == source for place in self._places)
        return Part(
            list(chosen),
            self._aliases() if chosen or is_its_own else [],
            references=[n for n, time, origin in references if is_from_there(time, origin, None)],
            conversations=leaving,
            watched=[location for location in watched if self._holds(location)],
        )

    def _judge(self, conversations: dict[str, bool]) -> Callable[[int, str, str | None], bool]:
        """Returns the test of a row's time, origin and conversation.

        What an agent stored is from where that agent's conversations of that moment took place, if they agree.
        """
        request, now = self._request, self._call.now
        start = parse_bounds("since", request.since, now)[0] if request.since else float("-inf")
        end = parse_bounds("until", request.until, now)[1] if request.until else float("inf")
        sql = f"SELECT 'agent:' || source, conversation, min(time), max(time) FROM {_MESSAGES} GROUP BY 1, 2"
        spans = self._connection.execute(sql, (self._source,)).fetchall()

        def is_from_there(time: int, origin: str, conversation: str | None) -> bool:
            if conversation is not None:
                verdicts = {conversations.get(conversation)}
            else:
                verdicts = {
                    conversations.get(id) for by, id, first, last in spans if by == origin and first <= time <= last
                }
            is_told = verdicts == {True} or (bool(request.since or request.until) and verdicts != {False})
            return is_told and start <= time < end

        return is_from_there

    def _conversations(self) -> dict[str, bool]:
        """Says of each conversation and file whose folder is known whether it is from there."""
        verdicts: dict[str, bool] = {}
        if not self._places and not self._remote:
            return verdicts
        sql = (
            "SELECT conversation, folder, remote FROM conversation_folder AS own "
            "WHERE EXISTS (SELECT 1 FROM memory WHERE conversation = own.conversation AND +scope = ?1) "
            "UNION ALL SELECT key, location, NULL FROM note_file WHERE scope = ?1 AND location NOT NULL"
        )
        for conversation, folder, remote in self._connection.execute(sql, (self._source,)).fetchall():
            is_there = self._holds(folder) or (remote is not None and remote == self._remote)
            verdicts[conversation] = verdicts.get(conversation, False) or is_there
        return verdicts

    def _holds(self, location: str) -> bool:
        """Whether a folder or file is in one of the places, or in a worktree of one."""
        there = self._place_of(Path(location))
        return there is not None and any(there.root.is_relative_to(place.root) for place in self._places)

    def _aliases(self) -> list[Alias]:
        """The folders that leave, and the remotes that no folder which stays has."""
        folders = [alias for alias in self._known if not alias.is_remote]
        leaving = {alias.name: self._as_now(alias).remote for alias in folders if self._holds(str(alias.folder))}
        for place in self._places:
            leaving |= dict.fromkeys(place.own_aliases, place.remote)
        staying = {self._as_now(alias).remote for alias in folders if alias.name not in leaving}
        leaving = {name: remote for name, remote in leaving.items() if name not in staying}
        leaving |= {self._remote: self._remote} if self._remote else {}
        return [Alias(name, self._source, remote) for name, remote in sorted(leaving.items())]

    def _as_now(self, alias: Alias) -> Place:
        """A known folder as it is on disk or, if it is no repository now, as it was last seen."""
        place = self._place_of(alias.folder)
        if place and place.is_repository:
            return place
        return Place(
            alias.folder,
            (alias.name,),
            is_repository=False,
            remote="" if os.path.lexists(alias.folder) else alias.remote or "",
        )

    def _checked_place(self, folder: str) -> Place:
        if (place := place_of(Path(folder))) is None:
            raise InvalidInput(
                "{folder} cannot be a project's folder.", "Give a full path, and not your home.", folder=folder
            )
        if place.is_repository and not os.path.lexists(Path(folder, ".git")):
            raise InvalidInput(
                "{folder} is inside a repository, which is one project.", "Give {root}.", folder=folder, root=place.root
            )
        return place

    def _memory(self, id: str) -> int:
        memory = self._call.memory(self._connection, id)
        if memory.scope != self._source:
            raise InvalidInput("The memory {id} is not in {project}.", "Leave it out.", id=id, project=self._source)
        return memory.n


def _checked_remote(given: str) -> str:
    """Takes a URL, or a remote as `projects` lists it."""
    bare = given.removeprefix("remote:")
    if alias := remote_alias(bare) or remote_alias(f"https://{bare}"):
        return alias
    raise InvalidInput("That is not a git remote's URL.", "`remory projects` lists each project's remotes.")
