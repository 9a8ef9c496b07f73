"""A summary quotes its fragments, so it gives up the words of one that is forgotten, replaced, edited or moved.

It keeps those of one that is pruned or merged: that is what it is for.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from remory.store.database import Connection, column, scalar
from remory.store.origins import DISTILLATION, DREAM
from remory.store.records import LIVE, MemoryRecord, as_json, memories_by_number, select, with_text
from remory.text.sentences import unbulleted_sentences
from remory.text.words import content_stems

if TYPE_CHECKING:
    from remory.store.journal import Batch

TITLE = "Summary"
"""Marks the insight that sums up a project."""
OUTDATED = """EXISTS (
    SELECT 1 FROM provenance CROSS JOIN memory AS cited ON cited.n = provenance.source
    WHERE derived = memory.n AND cited.kind != 'handoff' AND cited.updated >= memory.updated AND (
        cited.reason = 'replaced' OR (memory.kind = 'insight' AND cited.status = 'archived') OR EXISTS (
            SELECT 1 FROM journal CROSS JOIN batch ON batch.n = journal.batch
            WHERE entity = 'memory' AND subject = cited.n AND batch.time >= memory.updated
                AND before ->> 'text' != cited.text
        )
    )
)"""
"""SQL for the memories with a source that has been replaced or corrected since they were last changed."""

_STILL_VALID = (None, "pruned", "merged")
_REWORDED = "SELECT 1 FROM journal WHERE entity = 'memory' AND subject = ? AND before ->> 'text' != ?"
# Each summary that cites a memory which the batch changed, or cites one that was merged into it.
_REACHED = f"""
WITH RECURSIVE changed (n, was, was_in) AS (
    SELECT subject, before ->> 'text', before ->> 'scope' FROM journal
    WHERE batch = ? AND +entity = 'memory' AND before NOT NULL
    UNION SELECT part.n, part.text, was_in FROM changed CROSS JOIN provenance ON derived = changed.n
    CROSS JOIN memory AS part ON part.n = provenance.source WHERE part.reason = 'merged'
)
SELECT derived, changed.n, was, was_in = memory.scope FROM changed
CROSS JOIN provenance ON provenance.source = changed.n CROSS JOIN memory ON memory.n = derived
WHERE origin IN ('{DISTILLATION}', '{DREAM}') AND +kind = 'note' AND +status = 'active' AND NOT EXISTS (
    SELECT 1 FROM provenance AS own CROSS JOIN memory AS part ON part.n = own.source
    WHERE own.derived = memory.n AND part.successor = memory.n
)"""


def is_of_project(memory: MemoryRecord) -> bool:
    return (memory.origin, memory.kind, memory.title) == (DREAM, "insight", TITLE)


def of_project(connection: Connection, scope: str, now: int) -> list[MemoryRecord]:
    where = f"origin = '{DREAM}' AND status = 'active' AND scope = ? AND +title = ? AND {LIVE}"
    return select(connection, MemoryRecord, where, scope, TITLE, now)


def outdated(connection: Connection, derived: list[int]) -> set[int]:
    sql = f"SELECT n FROM memory WHERE n IN (SELECT value FROM json_each(?)) AND {OUTDATED}"
    return set(column(connection, sql, as_json(derived)))


def follow_fragments(batch: Batch) -> None:
    """Trims the summaries whose fragments the batch changed. It is part of the batch, so undo restores them."""
    connection = batch.connection
    changed: dict[int, list[str]] = {}
    were_beside: set[tuple[int, int]] = set()
    for n, fragment, was, was_beside in connection.execute(_REACHED, (batch.n,)).fetchall():
        changed.setdefault(n, []).append(was)
        were_beside |= {(n, fragment)} if was_beside else set()
    for note in memories_by_number(connection, changed).values() if changed else ():
        valid = [
            now.text
            for n, now in _fragments(connection, note)
            if now.reason in _STILL_VALID and (now.scope == note.scope or (note.n, n) not in were_beside)
        ]
        text = _trimmed(note.text, changed[note.n], valid)
        if text != note.text:
            batch.edit(note, with_text(note, text) if text.strip() else note.retire("forgotten", batch.now))


def _fragments(connection: Connection, note: MemoryRecord) -> Iterator[tuple[int, MemoryRecord]]:
    """Yields each cited fragment as it is now. A merged one shares the fate of the memory that it went into."""
    cited = column(connection, "SELECT source FROM provenance WHERE derived = ?", note.n)
    for n, fragment in memories_by_number(connection, cited).items():
        while fragment.reason == "merged" and (
            successors := select(connection, MemoryRecord, "n = ?", fragment.successor)
        ):
            is_reworded = scalar(connection, _REWORDED, successors[0].n, successors[0].text)
            fragment = successors[0] if is_reworded else successors[0]._replace(text=fragment.text)
        yield n, fragment


def _trimmed(text: str, changed: list[str], valid: list[str]) -> str:
    """Returns the summary without the sentences that are gone.

    A line that a model joined, or the owner reworded, gives way to the valid sentences that it held.
    """
    kept = list(dict.fromkeys(sentence for each in valid for sentence in unbulleted_sentences(each)))
    gone = {sentence for each in changed for sentence in unbulleted_sentences(each)} - set(kept)
    all_gone, all_kept = "\n".join(gone), "\n".join(kept)
    telling = content_stems(all_gone) - content_stems(all_kept)
    written = text.split("\n")
    lines = []
    for line in written:
        said = line.removeprefix("- ").strip()
        if said in gone or (said in all_gone and said not in all_kept):  # also a part of a sentence
            continue
        if said in kept or not (terms := content_stems(said)) & telling or not _draws_on(terms, gone):
            lines.append(line)
        else:
            lines += [f"- {each}" for each in kept if _draws_on(terms, {each}) and f"- {each}" not in written + lines]
    return "\n".join(lines)


def _draws_on(terms: set[str], sentences: set[str]) -> bool:
    return any(2 * len(terms & own) >= len(own) > 0 for own in map(content_stems, sentences))
