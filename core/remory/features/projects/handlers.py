"""The handlers of projects, rename_project, merge_projects and split_project."""

from collections.abc import Callable

from remory.errors import Conflict, InvalidInput, NotFound
from remory.features.projects.move import Part, after_commit, exists, move, move_limits, whole
from remory.features.projects.split import Split
from remory.operations.agents import Project, ProjectList, Projects
from remory.operations.projects import MergeProjects, ProjectChanged, RenameProject, SplitProject
from remory.store.database import Connection, column
from remory.store.projects import aliases_of
from remory.store.records import LIVE
from remory.vault.call import Call
from remory.vault.feature import handles


class _Previewed(Exception):
    """Rolls the transaction back. A preview does the real thing, so that the two cannot differ."""


@handles(Projects)
def projects(call: Call, request: Projects) -> ProjectList:
    with call.read() as connection:
        counts = dict.fromkeys(column(connection, "SELECT scope FROM project"), 0)
        visible, scopes = call.caller.visible()
        sql = f"SELECT scope, count(*) FROM memory WHERE {LIVE} AND {visible} AND scope GLOB 'project:*' GROUP BY scope"
        counts |= dict(connection.execute(sql, (call.now, *scopes)).fetchall())
        return ProjectList(
            projects=[
                Project(
                    scope=scope,
                    memories=count,
                    aliases=[alias.name for alias in aliases_of(connection, scope) if call.caller.is_owner],
                )
                for scope, count in sorted(counts.items())
                if call.caller.may_see(scope)
            ]
        )


@handles(RenameProject)
def rename_project(call: Call, request: RenameProject) -> ProjectChanged:
    def choose(connection: Connection) -> tuple[str, Part]:
        if exists(connection, request.name):
            raise Conflict(
                "There is already a project {project}.", "Choose another name, or merge the two.", project=request.name
            )
        return request.name, whole(connection, request.project)

    return _change(call, request, choose)


@handles(MergeProjects)
def merge_projects(call: Call, request: MergeProjects) -> ProjectChanged:
    def choose(connection: Connection) -> tuple[str, Part]:
        _require_project(connection, request.into)
        return request.into, whole(connection, request.project)

    return _change(call, request, choose)


@handles(SplitProject)
def split_project(call: Call, request: SplitProject) -> ProjectChanged:
    def choose(connection: Connection) -> tuple[str, Part]:
        split = Split(call, connection, request)
        part = split.part()
        if not (part.memories or part.aliases):
            raise InvalidInput(
                "Nothing in {project} was chosen.",
                "Give a folder, a remote, a time, conversations or ids.",
                project=request.project,
            )
        return split.target(), part

    return _change(call, request, choose)


def _change(
    call: Call, request: RenameProject | MergeProjects | SplitProject, choose: Callable[[Connection], tuple[str, Part]]
) -> ProjectChanged:
    try:
        with call.change() as batch:
            _require_project(batch.connection, request.project)
            target, part = choose(batch.connection)
            if target == request.project:
                raise InvalidInput("That is the same project.", "Name another.")
            changed = move(batch, request.project, target, part)
            changed.agents = move_limits(batch, request.project, target, part)
            if request.preview:
                raise _Previewed
    except _Previewed:
        return changed
    after_commit(call.vault, batch)
    return changed.model_copy(update={"batch": batch.id})


def _require_project(connection: Connection, scope: str) -> None:
    if not exists(connection, scope):
        raise NotFound("There is no project {project}.", "`remory projects` lists them.", project=scope)
