"""Keeping one current truth among Remory's own notes, with no question asked. Each step can be undone."""

from collections.abc import Sequence

from remory.mind import changes
from remory.mind.origins import EXTRACTION
from remory.mind.statements.verdict import Verdict
from remory.store import lifted
from remory.store.database import Connection
from remory.store.journal import Batch
from remory.store.records import MemoryRecord, memories_by_number
from remory.text.terms import phrase_of
from remory.vault import Vault

Rival = tuple[MemoryRecord, Verdict]


def revise(vault: Vault, memory: MemoryRecord, rivals: Sequence[Rival]) -> list[Rival]:
    """Settles what needs no question, and returns the rivals that are left to ask about."""
    left = []
    for other, verdict in rivals:
        with vault.database.read() as connection:
            is_ours = verdict.is_sure and _revisable(connection, (memory, other), verdict)
        if not is_ours:
            left.append((other, verdict))
            continue
        with vault.change(EXTRACTION, lifted.REVISE) as batch:
            if notes := _revisable(batch.connection, (memory, other), verdict):
                _settle(batch, notes, verdict)
    return left


def _revisable(connection: Connection, pair: Sequence[MemoryRecord], verdict: Verdict) -> list[MemoryRecord]:
    """Remory's own of the two, as they are now. Empty if either has changed, or if the owner must be asked."""
    stored = memories_by_number(connection, [each.n for each in pair])
    for read in pair:
        if not (now := stored.get(read.n)) or (now.text, now.scope, now.status) != (read.text, read.scope, "active"):
            return []
    own = [each for each in stored.values() if lifted.is_untouched(connection, each)]
    if any(lifted.put_back_at(connection, each) for each in own) or (verdict.relation == "conflict" and len(own) < 2):
        return []
    return own


def _settle(batch: Batch, notes: list[MemoryRecord], verdict: Verdict) -> None:
    if verdict.relation == "conflict":
        said = lifted.last_said(batch.connection, notes)
        old, new = sorted(notes, key=lambda note: (said[note.n], note.n))
        changes.apply(batch, [changes.Supersede(old.n, new.n)])
    elif len(notes) == 1:  # somebody has remembered it on purpose
        lifted.take_back(batch, notes[0])
    else:
        repeat, fuller = sorted(notes, key=lambda note: (len(set(phrase_of(note.text))), -note.n))
        lifted.fold(batch, repeat, fuller)
