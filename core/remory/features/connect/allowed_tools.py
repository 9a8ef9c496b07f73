"""Remory's reading tools in a client's list of the tools that it runs without asking."""

from typing import Any

from remory.features.connect.clients import Allowlist
from remory.features.connect.document import Document, nested, origin_key
from remory.operations import OPERATIONS, TOOL_SETS
from remory.operations.base import Access

READING_TOOLS = tuple(name for name in TOOL_SETS["default"] if OPERATIONS[name].access is Access.READ)


class AllowedTools:
    def __init__(self, allowlist: Allowlist, document: Document) -> None:
        self.document = document
        self._keys = allowlist.keys
        self._rules = [allowlist.prefix + name for name in READING_TOOLS]
        self._for_whole_server = (allowlist.prefix.rstrip("_"), f"{allowlist.prefix}*")

    def missing(self) -> list[str]:
        listed = self._listed()
        if any(rule in listed for rule in self._for_whole_server):
            return []
        return [rule for rule in self._rules if rule not in listed]

    def add(self) -> None:
        for rule in self.missing():
            self.document.set((*self._keys, len(self._listed())), rule)
            self.document.origins[origin_key((*self._keys, rule))] = None

    def remove(self) -> None:
        """Removes the rules that `add` put there. The person's own stay."""
        for rule in self._rules:
            if self.document.was_added((*self._keys, rule)):
                del self.document.origins[origin_key((*self._keys, rule))]
                if rule in (listed := self._listed()):
                    self.document.remove((*self._keys, listed.index(rule)))

    def excerpt(self) -> dict[str, Any]:
        ours = [rule for rule in self._listed() if rule in self._rules]
        return nested(self._keys, ours) if ours else {}

    def _listed(self) -> list[object]:
        return self.document.get(self._keys, list) or []
