"""The one table of operations. REST, OpenAPI, MCP tools, commands and the reference docs derive from it."""

from typing import Any

from remory.operations import (
    agents,
    ask,
    backup,
    capture,
    clients,
    conversations,
    dream,
    entities,
    export,
    extraction,
    history,
    hooks,
    imports,
    links,
    memories,
    models,
    muting,
    paths,
    projects,
    proposals,
    reading,
    recall,
    reindex,
    review,
    settings,
    strength,
    vault,
    working,
)
from remory.operations.base import Access, Operation

_MODULES = (
    agents,
    imports,
    vault,
    ask,
    backup,
    capture,
    clients,
    memories,
    conversations,
    review,
    dream,
    entities,
    export,
    extraction,
    history,
    hooks,
    links,
    models,
    muting,
    paths,
    projects,
    proposals,
    reading,
    recall,
    reindex,
    settings,
    strength,
    working,
)

OPERATIONS: dict[str, type[Operation[Any]]] = {
    value.operation: value
    for module in _MODULES
    for value in vars(module).values()
    if isinstance(value, type) and issubclass(value, Operation) and "operation" in vars(value)
}

TOOL_SETS: dict[str, tuple[str, ...]] = {
    "default": (
        "remember",
        "recall",
        "context",
        "get",
        "update",
        "forget",
        "link",
        "graph",
        "review",
        "answer",
        "propose",
    ),
    "all": tuple(name for name, operation in OPERATIONS.items() if operation.access is not Access.OWNER),
}
MEMORY_ENGINE, VECRECALL = "memory-engine", "vecrecall"
TOOL_SET_NAMES = (*TOOL_SETS, MEMORY_ENGINE, VECRECALL)
