"""Paths as a tree. A folder is no record: it exists while a memory is somewhere below it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from remory.errors import InvalidInput
from remory.store.boot import pinned_if_boot
from remory.store.editing import save
from remory.store.journal import Batch
from remory.store.records import MemoryRecord

LONGEST_PATH = 500

# A path may start with slashes or double them, as in core://agent. They go with the name after them.
_PART = re.compile(r"/*[^/]+")


@dataclass
class Node:
    path: str
    depth: int
    memories: list[int] = field(default_factory=list)
    below: int = 0

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


def at_or_below(parent: str) -> tuple[str, tuple[str, ...]]:
    """SQL and its parameters. "0" is the character after "/". LIKE would take a "_" for a wildcard."""
    return "path >= ? AND path < ? AND (path = ? OR path >= ?)", (parent, f"{parent}0", parent, f"{parent}/")


def grow(parent: str, filed: Iterable[tuple[str, int]], depth: int) -> tuple[Node, list[Node]]:
    """From the paths at or below `parent` and their memories: its node, and the others down to `depth`, in order."""
    top, nodes = Node(parent, 0), dict[tuple[str, ...], Node]()
    for path, n in filed:
        parts = tuple(_PART.findall(path, len(parent)))
        if not parts:
            top.memories.append(n)
        for level in range(1, min(len(parts), depth) + 1):
            if (node := nodes.get(key := parts[:level])) is None:
                node = nodes[key] = Node(parent + "".join(key), level)
            if level == len(parts):
                node.memories.append(n)
            else:
                node.below += 1
    return top, [nodes[key] for key in sorted(nodes, key=lambda key: [(part.casefold(), part) for part in key])]


def move(batch: Batch, subtree: Iterable[MemoryRecord], source: str, target: str) -> None:
    if target == source or target.startswith(f"{source}/"):
        raise InvalidInput(f"{source} cannot be moved to itself, or below itself.", "Choose a path outside it.")
    # Shortest first: moving up, a memory may need the path that one above it is leaving.
    for memory in sorted(subtree, key=lambda memory: len(memory.path or "")):
        path = target + (memory.path or "")[len(source) :]
        if len(path) > LONGEST_PATH:
            raise InvalidInput(f"A new path would have over {LONGEST_PATH} characters.", "Choose a shorter one.")
        save(batch, memory, pinned_if_boot(memory._replace(path=path)))
