"""VecRecall's 32 tools."""

from remory.server.dialects.vecrecall.shapes import DIALECT

__all__ = ["DIALECT", "browsing", "journals", "managing", "searching", "writing"]
