"""The names of the MCP tool sets. Kept light, since bridges import it."""

from remory.operations import TOOL_SETS

MEMORY_ENGINE, VECRECALL = "memory-engine", "vecrecall"
TOOL_SET_NAMES = (*TOOL_SETS, MEMORY_ENGINE, VECRECALL)
