"""What an import has done so far. Its thread writes here while others read."""

import threading
from collections import Counter
from pathlib import PurePath
from typing import Literal

from remory.base.clock import to_datetime
from remory.errors import InvalidInput, RemoryError
from remory.features.capture.ingest import ALREADY_STORED, REMOVED_BY_OWNER, Tally
from remory.operations.imports import ImportReport, Skip

State = Literal["waiting", "running", "done", "cancelled", "interrupted", "failed", "undone"]

_EXAMPLES = 1000
_NAMED = 3
_CAUSES_SHOWN = 5
_KNOWN = (ALREADY_STORED, REMOVED_BY_OWNER)


class Stopped(BaseException):
    """Stops an import. As a `BaseException`, it passes the handlers that skip a bad file."""


def name_of(paths: list[str]) -> str:
    return ", ".join(PurePath(path).name or path for path in paths[:_NAMED]) + (", …" if paths[_NAMED:] else "")


class ImportProgress:
    def __init__(self, id: str, started: int, paths: list[str], *, watch: bool) -> None:
        self.id, self.paths, self.watch = id, paths, watch
        self.started = started
        self.state: State = "waiting"
        self.stop_as: State | None = None
        self.is_over = threading.Event()
        self.is_kept = False
        """Whether the vault has its last report."""
        self.error: RemoryError | None = None
        self.tally = Tally()
        self.files: Counter[str] = Counter()
        self.examples: dict[str, list[str]] = {}
        self.is_importing_memories = False
        self.links = self.bytes_read = self.bytes_total = 0

    @property
    def handled(self) -> int:
        """The turns and sections that were met, new or not."""
        return self.tally.added + self.tally.updated + sum(self.tally.skipped[reason] for reason in _KNOWN)

    def skip(self, reason: str, location: str) -> None:
        self.tally.skipped[reason] += 1
        self.give_example(reason, location)

    def give_example(self, reason: str, location: str) -> None:
        if len(examples := self.examples.setdefault(reason, [])) < _EXAMPLES and location not in examples[-1:]:
            examples.append(location)

    def report(self) -> ImportReport:
        skipped = dict(self.tally.left_out())
        known = sum(skipped.pop(reason, 0) for reason in _KNOWN)
        return ImportReport(
            id=self.id,
            name=name_of(self.paths),
            paths=self.paths,
            watch=self.watch,
            state=self.state,
            started=to_datetime(self.started),
            files=dict(self.files),
            added=self.tally.added,
            updated=self.tally.updated,
            archived=self.tally.rolled_back,
            known=known,
            links=self.links,
            skipped=[
                Skip(reason=reason, count=count, examples=list(self.examples.get(reason, ())))
                for reason, count in Counter(skipped).most_common()
                if count
            ],
            bytes_read=self.bytes_read,
            bytes_total=self.bytes_total,
            problem=self.error.message if self.error else None,
            hint=self.error.hint if self.error else None,
        )

    def nothing_read(self, where: str, first: str) -> InvalidInput:
        """Returns the error for an import that found nothing to read. The cause `first` leads, if it is among them."""
        skips = sorted(self.report().skipped, key=lambda skip: skip.reason != first)[:_CAUSES_SHOWN]
        causes = "; ".join(skip.reason + (f" ({skip.count:,} times)" if skip.count > 1 else "") for skip in skips)
        return InvalidInput(
            "Nothing could be imported from {where}: {causes}.",
            "Remory reads PDF, Word, HTML and EPUB documents, Markdown or text notes, agents' transcripts, ChatGPT and "
            "Claude.ai exports, its own exports, and the data of Memory Engine, VecRecall, Lore, pi-loom and the MCP "
            "memory server.",
            where=where,
            causes=causes or "it is empty",
        )
