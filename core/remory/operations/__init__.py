"""The one table of operations. REST, OpenAPI, MCP tools and the reference docs derive from it."""

from remory.operations.base import OPERATIONS, Access

TOOL_SETS: dict[str, tuple[str, ...]] = {
    "default": ("remember", "recall", "context", "get", "update", "forget", "link", "graph", "review", "answer"),
    "all": tuple(name for name, operation in OPERATIONS.items() if operation.access is not Access.OWNER),
}

__all__ = [
    "OPERATIONS",
    "TOOL_SETS",
    "agents",
    "backup",
    "capture",
    "clients",
    "conversations",
    "dream",
    "entities",
    "export",
    "extraction",
    "history",
    "hooks",
    "imports",
    "links",
    "memories",
    "models",
    "muting",
    "paths",
    "recall",
    "reindex",
    "review",
    "settings",
    "strength",
    "vault",
    "working",
]
