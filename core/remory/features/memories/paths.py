"""The handlers of tree, move_path and forget_path, which treat memories' paths as folders."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from remory.errors import InvalidInput, NotFound
from remory.features.memories.views import memory_preview
from remory.operations.paths import Branch, Branches, Filed, ForgetPath, MovePath, PathForgotten, PathMoved, Tree
from remory.phrase import Phrase
from remory.store import effects
from remory.store.boot import is_boot, pinned_if_boot
from remory.store.database import Connection, column
from remory.store.editing import save
from remory.store.journal import Batch
from remory.store.kept_secrets import masked_arguments
from remory.store.records import LIVE, MemoryRecord, memories_by_number, select
from remory.vault.call import GLOBAL, Call
from remory.vault.feature import handles

_LONGEST_PATH = 500

# A path may start with slashes or double them, as in core://agent. They go with the name after them.
_PART = re.compile(r"/*[^/]+")

_LISTED = 100
_FILED = f"memory INDEXED BY memory_tree WHERE path IS NOT NULL AND status = 'active' AND {LIVE}"


@handles(Tree)
def tree(call: Call, request: Tree) -> Branches:
    parent = (request.path or "").rstrip("/")
    below, bounds = at_or_below(parent) if parent else ("1", ())
    visible, scopes = call.caller.visible()
    with call.read() as connection:
        scope = call.named_scope(connection, request.scope) if request.scope else None
        sql = f"SELECT path, n FROM {_FILED} AND {below} AND {visible} AND scope = coalesce(?, scope)"
        top, nodes = _build_tree(parent, connection.execute(sql, (call.now, *bounds, *scopes, scope)), request.depth)
        page = nodes[request.offset : request.offset + request.limit]
        found = memories_by_number(connection, (n for node in (top, *page) for n in node.memories))

    def held(node: _Node) -> list[Filed]:
        return [path_view(found[n]) for n in node.memories if n in found]

    branches = [
        Branch(path=node.path, name=node.name, depth=node.depth, below=node.below, memories=held(node)) for node in page
    ]
    return Branches(here=held(top), branches=branches, total=len(nodes))


@handles(MovePath)
def move_path(call: Call, request: MovePath) -> PathMoved:
    target, masked = masked_arguments(request.model_copy(update={"path": request.to}))
    with call.change() as batch:
        subtree = _subtree(call, batch.connection, request.path, request.scope)
        _move_subtree(batch, subtree, request.path, target.path)
    return PathMoved(batch=batch.id, moved=len(subtree), path=target.path, scope=subtree[0].scope, masked=masked)


@handles(ForgetPath)
def forget_path(call: Call, request: ForgetPath) -> PathForgotten:
    if request.preview:
        with call.read() as connection:
            return _forgotten(_subtree(call, connection, request.path, request.scope))
    with call.change() as batch:
        subtree = _subtree(call, batch.connection, request.path, request.scope)
        effects.forget(batch, *subtree)
    return _forgotten(subtree, batch.id)


@dataclass
class _Node:
    path: str
    depth: int
    memories: list[int] = field(default_factory=list)
    below: int = 0

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


def at_or_below(parent: str) -> tuple[str, tuple[str, ...]]:
    """Returns SQL and parameters for a path and all below it, as one range, so that the index is used."""
    # "0" is the character after "/". LIKE would take a "_" for a wildcard.
    return "path >= ? AND path < ? AND (path = ? OR path >= ?)", (parent, f"{parent}0", parent, f"{parent}/")


def _build_tree(parent: str, paths: Iterable[tuple[str, int]], depth: int) -> tuple[_Node, list[_Node]]:
    """Returns the node of `parent`, and those below it down to `depth` in order, from paths and their memories."""
    top, nodes = _Node(parent, 0), dict[tuple[str, ...], _Node]()
    for path, n in paths:
        parts = tuple(_PART.findall(path, len(parent)))
        if not parts:
            top.memories.append(n)
        for level in range(1, min(len(parts), depth) + 1):
            if (node := nodes.get(key := parts[:level])) is None:
                node = nodes[key] = _Node(parent + "".join(key), level)
            if level == len(parts):
                node.memories.append(n)
            else:
                node.below += 1
    return top, [nodes[key] for key in sorted(nodes, key=lambda key: [(part.casefold(), part) for part in key])]


def _move_subtree(batch: Batch, subtree: Iterable[MemoryRecord], source: str, target: str) -> None:
    if target == source or target.startswith(f"{source}/"):
        raise InvalidInput(
            "{source} cannot be moved to itself, or below itself.", "Choose a path outside it.", source=source
        )
    # Shortest first: moving up, a memory may need the path that one above it is leaving.
    for memory in sorted(subtree, key=lambda memory: len(memory.path or "")):
        path = target + (memory.path or "")[len(source) :]
        if len(path) > _LONGEST_PATH:
            raise InvalidInput(
                "A new path would have over {longest_path} characters.",
                "Choose a shorter one.",
                longest_path=_LONGEST_PATH,
            )
        save(batch, memory, pinned_if_boot(memory._replace(path=path)))


def path_view(memory: MemoryRecord) -> Filed:
    return Filed.model_validate(memory._asdict() | {"text": memory_preview(memory).text, "boot": is_boot(memory)})


def _subtree(call: Call, connection: Connection, path: str, scope: str | None) -> list[MemoryRecord]:
    """Returns the memories at or below a path in one scope, or raises. Another project's scope must be named."""
    below, bounds = at_or_below(path)
    visible, scopes = call.caller.visible()
    sql = f"SELECT DISTINCT scope FROM {_FILED} AND {below} AND {visible} ORDER BY 1"
    holders = column(connection, sql, call.now, *bounds, *scopes)
    near = [call.named_scope(connection, scope)] if scope else [call.project(connection), GLOBAL, *call.caller.scopes]
    match [each for each in holders if each in near]:
        case [chosen]:
            where = f"n IN (SELECT n FROM {_FILED} AND {below} AND scope = ?) ORDER BY path"
            return select(connection, MemoryRecord, where, call.now, *bounds, chosen)
        case []:
            hint = (
                Phrase("It is in {holders}: give that as `scope`.", holders=", ".join(holders[:5]))
                if holders
                else "tree lists the paths."
            )
            where = ", ".join(dict.fromkeys(filter(None, near)))
            raise NotFound(Phrase("There is no memory at or below {path} in {where}.", path=path, where=where), hint)
        case several:
            raise InvalidInput(
                "The path {path} is in {several}.", "Name one as `scope`.", path=path, several=" and ".join(several)
            )


def _forgotten(subtree: list[MemoryRecord], batch: str | None = None) -> PathForgotten:
    listed = [path_view(memory) for memory in subtree[:_LISTED]]
    return PathForgotten(batch=batch, scope=subtree[0].scope, total=len(subtree), memories=listed)
