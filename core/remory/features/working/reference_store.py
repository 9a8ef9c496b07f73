"""Offloaded texts: reading a part of one, and destroying those that have expired."""

import re
from itertools import islice
from typing import NamedTuple

from remory.errors import InvalidInput
from remory.store import erase_records
from remory.store.database import scalar
from remory.store.records import ReferenceRecord
from remory.vault.vault import Vault
from remory.vault.workers import Worker

_MARKER = re.compile(r"\[?REF:\s*(.*?)\s*\]?", re.IGNORECASE)
_LINE_END = re.compile("\n")
_ACTOR = "expiry"


class Excerpt(NamedTuple):
    start: int
    end: int
    has_more: bool
    """Within the lines that were asked for."""


def marker(id: str) -> str:
    return f"[REF:{id}]"


def id_in(given: str) -> str:
    return match[1] if (match := _MARKER.fullmatch(given)) else given


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def count_lines(text: str) -> int:
    return line_at(text, len(text) - 1)


def excerpt(text: str, first_line: int, last_line: int | None, offset: int, length: int) -> Excerpt:
    """`offset` counts from the start of the whole text, so that it can also go on within a range of lines."""
    if last_line is not None and last_line < first_line:
        raise InvalidInput("`last_line` comes before `first_line`.", "Swap them.")
    start = max(_start_of_line(text, first_line), offset)
    stop = len(text) if last_line is None else _start_of_line(text, last_line + 1)
    if start >= stop:
        size = f"It has {count_lines(text):,} lines and {len(text):,} characters."
        raise InvalidInput("That range holds nothing of the text.", size)
    return Excerpt(start, min(start + length, stop), start + length < stop)


def _start_of_line(text: str, line: int) -> int:
    if line == 1:
        return 0
    end = next(islice(_LINE_END.finditer(text), line - 2, None), None)
    return end.end() if end else len(text)


def sweep(vault: Vault) -> bool:
    """Whether any had expired."""
    now, every = vault.clock(), erase_records.stored_or_undone(ReferenceRecord, "expires")
    with vault.database.read() as connection:
        if not scalar(connection, f"SELECT 1 FROM {every} WHERE expires <= ?", now):
            return False
    with vault.change(_ACTOR, "erase") as batch:
        erase_records.erase(batch, ReferenceRecord, "expires", "expires <= ?", now)
    return True


class ReferenceExpiry(Worker):
    name = "reference_expiry"
    longest_sleep = 600

    def step(self) -> bool:
        return sweep(self.vault)

    def vault_changed(self) -> None:
        """Only time makes work for it."""
