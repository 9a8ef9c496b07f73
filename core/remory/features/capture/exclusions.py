"""The turns that the owner's exclusions and pauses keep out, of live capture and of imports alike."""

import functools
from pathlib import Path

from remory.base.settings import Settings
from remory.features.capture import settings as capture_settings
from remory.features.capture.ingest import Tally
from remory.features.capture.live.sources import LAYOUTS
from remory.features.capture.transcripts import Admit, PendingTurn
from remory.operations.capture import Source
from remory.store.journal import Batch

EXCLUDED = "excluded from capture (`remory capture include` lifts that)"
WHILE_PAUSED = "said while capture was paused"


def reasons_to_withhold(
    batch: Batch, settings: Settings, source: Source, path: Path, offered: list[PendingTurn]
) -> list[str | None]:
    """Returns `EXCLUDED`, `WHILE_PAUSED` or None for each turn of the transcript at `path`."""
    connection = batch.connection
    pauses = connection.execute("SELECT start, coalesce(until, 1e19) FROM capture_pause").fetchall()
    is_excluded = functools.cache(functools.partial(capture_settings.is_excluded, settings))
    has_been_in_excluded = functools.cache(
        functools.partial(capture_settings.has_been_in_excluded, connection, settings)
    )
    is_all_excluded = capture_settings.is_transcript_excluded(settings, source, path)
    reasons: list[str | None] = []
    for said in offered:
        time = batch.now if said.turn.time is None else said.turn.time
        if said.folder and is_excluded(said.folder):
            capture_settings.note_excluded_visit(connection, said.turn.conversation, said.folder)
            has_been_in_excluded.cache_clear()
        if is_all_excluded or has_been_in_excluded(said.turn.conversation):
            reasons.append(EXCLUDED)
        else:
            reasons.append(WHILE_PAUSED if any(start <= time < until for start, until in pauses) else None)
    return reasons


def admission(settings: Settings, form: str, path: Path, tally: Tally) -> Admit:
    """Returns the filter for an imported transcript, which counts what it keeps out."""
    source: Source = form if form in LAYOUTS else "openclaw"

    def admit(batch: Batch, offered: list[PendingTurn]) -> list[PendingTurn]:
        reasons = reasons_to_withhold(batch, settings, source, path, offered)
        tally.skipped.update(filter(None, reasons))
        return [said for said, reason in zip(offered, reasons, strict=True) if not reason]

    return admit
