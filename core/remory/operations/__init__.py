"""The contract: each operation's arguments and result, a module to a subject. `table` lists them all."""

import importlib
from typing import TYPE_CHECKING

__all__ = ["MEMORY_ENGINE", "OPERATIONS", "TOOL_SETS", "TOOL_SET_NAMES", "VECRECALL"]

if TYPE_CHECKING:
    from remory.operations.table import MEMORY_ENGINE, OPERATIONS, TOOL_SET_NAMES, TOOL_SETS, VECRECALL
else:

    def __getattr__(name: str) -> object:
        """Imports the table on first use. A command that calls one operation has no time for all the others."""
        if name not in __all__:
            raise AttributeError(f"module 'remory.operations' has no attribute {name!r}")
        return getattr(importlib.import_module("remory.operations.table"), name)
