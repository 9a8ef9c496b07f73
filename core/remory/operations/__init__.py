"""The contract: each operation's arguments and result, a module to a subject. `table` lists them all."""

import importlib.util
from typing import TYPE_CHECKING

__all__ = ["MEMORY_ENGINE", "OPERATIONS", "TOOL_SETS", "TOOL_SET_NAMES", "VECRECALL"]

if TYPE_CHECKING:
    from remory.operations.table import MEMORY_ENGINE, OPERATIONS, TOOL_SET_NAMES, TOOL_SETS, VECRECALL
else:

    def __getattr__(name: str) -> object:
        """Imports the table, or a module, on first use. A command has no time for the operations it does not call."""
        if name in __all__:
            return getattr(importlib.import_module(f"{__name__}.table"), name)
        if name.isidentifier() and importlib.util.find_spec(f"{__name__}.{name}"):
            return importlib.import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
