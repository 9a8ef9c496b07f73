"""Keeping one current truth among Remory's own notes, with no question asked. Each step can be undone."""

from collections.abc import Sequence

from remory.features.review import changes
from remory.language.note_taking import notes_in
from remory.language.statements.verdict import Verdict
from remory.models.base import Turn
from remory.store import extracted_facts
from remory.store.database import Connection
from remory.store.journal import Batch
from remory.store.origins import EXTRACTION
from remory.store.records import MemoryRecord, memories_by_number
from remory.text.patterns import regex
from remory.text.sentences import sentences_of
from remory.text.terms import phrase_of
from remory.text.words import content_terms
from remory.vault.vault import Vault

Rival = tuple[MemoryRecord, Verdict]

_NEXT_STATEMENT = regex(r",? and (?=the |our |we |my )|, and |; |，(?:另外|还有|而且)")
_FEWEST_TERMS = 3


def revise(vault: Vault, memory: MemoryRecord, rivals: Sequence[Rival]) -> list[Rival]:
    """Settles what needs no question, and returns the rivals that are left to ask about."""
    left = []
    for other, verdict in rivals:
        with vault.database.read() as connection:
            notes = _revisable(connection, (memory, other), verdict) if verdict.is_sure else []
        if not notes:
            left.append((other, verdict))
            continue
        spared = _other_facts(vault, *notes) if verdict.relation == "conflict" else []
        with vault.change(EXTRACTION, extracted_facts.REVISE) as batch:
            current = _revisable(batch.connection, (memory, other), verdict)
            if [each.n for each in current] != [each.n for each in notes]:
                continue
            if verdict.relation == "conflict":
                _supersede(batch, *current, spared=spared)
            else:
                _fold(batch, current, other if current[0].n == memory.n else memory)
    return left


def _revisable(connection: Connection, pair: Sequence[MemoryRecord], verdict: Verdict) -> list[MemoryRecord]:
    """Remory's own of the two, as they are now, the last said last.

    Empty if either has changed, or if the owner must be asked.
    """
    stored = memories_by_number(connection, [each.n for each in pair])
    for read in pair:
        if not (now := stored.get(read.n)) or (now.text, now.scope, now.status) != (read.text, read.scope, "active"):
            return []
    own = [each for each in stored.values() if extracted_facts.is_untouched(connection, each)]
    if any(extracted_facts.put_back_at(connection, each) for each in own) or (
        verdict.relation == "conflict" and len(own) < 2
    ):
        return []
    said = extracted_facts.last_said(connection, own)
    return sorted(own, key=lambda note: (said[note.n], note.n))


def _other_facts(vault: Vault, old: MemoryRecord, new: MemoryRecord) -> list[str]:
    """What else the old note says, that is worth a note by itself and has nothing to do with the new one."""
    with vault.database.read() as connection:
        sentences = sentences_of(extracted_facts.own_words(connection, old), at_semicolons=True)
    parts = [part for sentence in sentences for part in _NEXT_STATEMENT.split(sentence)]
    terms = content_terms(new.text)
    apart = [part for part in parts if len(own := content_terms(part)) >= _FEWEST_TERMS and own.isdisjoint(terms)]
    if not (reader := vault.models.reader) or not 0 < len(apart) < len(parts):
        return []
    noted, relations = notes_in(reader, [Turn(part) for part in apart]), reader.compare([(p, new.text) for p in apart])
    return [
        part for part, notes, relation in zip(apart, noted, relations, strict=True) if notes and relation.stands > 0.5
    ]


def _supersede(batch: Batch, old: MemoryRecord, new: MemoryRecord, *, spared: list[str]) -> None:
    changes.apply(batch, [changes.Supersede(old.n, new.n)])
    for words in spared:
        extracted_facts.split_off(batch, old, words)


def _fold(batch: Batch, notes: list[MemoryRecord], remembered: MemoryRecord) -> None:
    """Merges two notes into the fuller one.

    A single note gives way to what was remembered on purpose, which stays as is.
    """
    repeat, *fuller = sorted(notes, key=lambda note: (len(set(phrase_of(note.text))), -note.n))
    batch.edit(repeat, repeat.retire("merged", batch.now, fuller[0].n if fuller else remembered.n))
    for kept in fuller:
        batch.edit(kept, extracted_facts.strengthened(kept, repeat))
