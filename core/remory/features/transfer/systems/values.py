"""Making memories out of another system's loosely typed values."""

import contextlib
import hashlib
import json
import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import IO, Any

from remory.base.clock import to_micros
from remory.base.limits import MAX_TEXT_BYTES
from remory.base.unicode import well_formed
from remory.features.capture.file_entries import Entry
from remory.features.capture.ingest import NOTHING_TO_KEEP, sanitised
from remory.features.notes.importer import ACTOR
from remory.features.transfer.systems.records import Change, Version, VersionedMemory
from remory.masking import part_private
from remory.store.records import MemoryRecord, as_json, pack, with_text
from remory.vault.vault import Vault

TOO_LONG = "memory of over 1 MB"
UNEXPECTED = "record of an unexpected shape"
UNREADABLE_TIME = "time that is neither ISO 8601 nor seconds since 1970 (the memory has its file's time)"

_LABEL_CHARACTERS, _WORD_CHARACTERS, _MOST_WORDS = 500, 200, 100
_LAST_SECOND = 1e11  # in the year 5138. A larger number counts milliseconds


@dataclass
class ImportSource:
    """One file that is being read."""

    vault: Vault
    name: str
    entry: Entry
    stream: IO[bytes]
    scope: str | None
    skipped: Counter[str]
    pause: Callable[[], None]

    def id_of(self, *identity: object) -> str:
        return imported_id(self.name, *identity)

    def time(self, value: object) -> int | None:
        if (time := time_of(value)) is None and value not in (None, ""):
            self.skipped[UNREADABLE_TIME] += 1
        return time

    def versioned(
        self,
        id: str,
        fields: dict[str, Any],
        past: Sequence[tuple[int | None, dict[str, Any]]] = (),
        successor: str | None = None,
    ) -> list[VersionedMemory]:
        """Builds a list of one memory, or of none if nothing of it can be kept.

        `past` has when each earlier version was made, and how it differed.
        """
        created = fields.get("created")
        fields = {name: value for name, value in fields.items() if value is not None}
        time = min(self.entry.modified, self.vault.clock()) if created is None else created
        fields = {"kind": "fact", "scope": "global", "time": time, "created": time, "updated": time} | fields
        fields |= {"scope": self.scope or fields["scope"], "text": clean_text(fields.get("text"))}
        if not fields["text"].strip() or len(fields["text"].encode()) > MAX_TEXT_BYTES:
            self.skipped[TOO_LONG if fields["text"].strip() else NOTHING_TO_KEEP] += 1
            return []
        latest = MemoryRecord(n=0, id=id, origin=ACTOR, source=self.name, **fields)
        states = [
            latest.revive()._replace(**differences)._replace(text=text, updated=time if made is None else made)
            for made, differences in past
            if (text := clean_text(differences["text"])).strip()
        ]
        versions = [
            Version(with_text(state, state.text), Change(state.updated, ACTOR, "update" if number else ACTOR))
            for number, state in enumerate((*states, latest))
        ]
        versions[-1] = versions[-1]._replace(successor=successor)
        return [VersionedMemory(versions, is_dated=created is not None, has_own_scope=False)]


private_spans: ContextVar[Counter[str]] = ContextVar("private_spans")
"""Where `clean_text` counts the spans that it leaves out, for the import that is running."""


def imported_id(system: str, *identity: object) -> str:
    """Returns an id that is the same at each import and in each vault, so that nothing is added twice."""
    named = as_json((system, *map(str, identity)))
    return hashlib.sha256(named.encode(errors="replace")).hexdigest()[:16]


def text_of(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return well_formed(str(value)) if isinstance(value, str | int | float) else ""


def clean_text(value: object) -> str:
    text = text_of(value)
    if (counts := private_spans.get(None)) is not None:
        counts.update(part_private(text).kinds)
    return sanitised(text)


def label(value: object) -> str | None:
    """Returns a value as a masked title or topic, or None if it is blank."""
    return clean_text(value).strip()[:_LABEL_CHARACTERS] or None


def word(value: object) -> str | None:
    """Returns a value as a masked tag or id, or None if it is blank."""
    return clean_text(value).strip()[:_WORD_CHARACTERS] or None


def words(values: Iterable[object]) -> str | None:
    return pack([each for each in map(word, values) if each][:_MOST_WORDS])


def number(value: object) -> float | None:
    with contextlib.suppress(ValueError, OverflowError):
        if isinstance(value, str | int | float) and math.isfinite(found := float(value)):
            return found
    return None


def clamped_int(value: object, most: int) -> int | None:
    return None if (found := number(value)) is None else int(min(max(found, 0), most))


def fraction(value: object, out_of: float = 1, otherwise: float = 0.5) -> float:
    return otherwise if (found := number(value)) is None else min(max(0.0, found / out_of), 1.0)


def time_of(value: object) -> int | None:
    """Parses a time into microseconds, or returns None. One with no offset is in UTC, as these systems write it."""
    if (seconds := number(value)) is not None:
        seconds /= 1000 if seconds > _LAST_SECOND else 1
        return round(seconds * 1_000_000) if 0 <= seconds <= _LAST_SECOND else None
    with contextlib.suppress(ValueError):
        if 1000 <= (moment := datetime.fromisoformat(text_of(value).strip())).year <= 9000:
            return to_micros(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    return None


def decoded(value: object) -> object:
    """Returns a string parsed as JSON if it is JSON, and any other value as it is."""
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(value) if isinstance(value, str) else value
    return value


def object_in(value: object) -> dict[str, Any]:
    """Returns the object that a value or a JSON column holds, or an empty one."""
    return found if isinstance(found := decoded(value), dict) else {}


def list_in(value: object) -> list[Any]:
    found = decoded(value)
    return found if isinstance(found, list) else [] if found is None else [found]
