"""Memory Engine's 18 tools."""

from remory.server.dialects.memory_engine.atoms import DIALECT

__all__ = ["DIALECT", "bonds", "learning", "memories", "sessions"]
