"""Bringing the memories of one note file in step with its text."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from remory.features.capture import ingest
from remory.features.capture.file_entries import ARCHIVE_MARK
from remory.features.capture.ingest import ALREADY_STORED, REMOVED_BY_OWNER, Tally, scope_of
from remory.features.notes import identity, links
from remory.features.notes.file_types import NOTES, governed_folder
from remory.features.notes.identity import NoteFile, Placement, SectionMatcher, StoredSection, keyed_digest, note_files
from remory.features.notes.parser import Note, Section
from remory.store import effects
from remory.store.database import scalar
from remory.store.journal import Batch
from remory.store.records import MemoryRecord, as_json, new_id, pack

DELETED = "deleted"
ERASED_PLACE = "section in the place of one that was erased (to store new text, give it another heading)"
UNKNOWN_VERSION = b""
"""Of a section that came in an export, until its file is read here."""
_MOVED_SHARE = 0.5


class Origin(NamedTuple):
    """The file that a note was read from."""

    source: str
    location: str
    signature: str
    modified: int
    folder: str | None
    """The folder that is being imported or watched."""


def store_note(batch: Batch, note: Note, origin: Origin, scope: str | None, tally: Tally) -> None:
    """Adds, updates and archives a file's sections to match `note`.

    Without `scope`, a known file stays in its scope.
    """
    place = keyed_digest(batch.key, origin.location)
    known = note_files(batch.connection, "place = ?", place)
    if not known and not note.sections:
        return
    file = known[0] if known else _moved_or_new(batch, note, origin, scope)
    if file is None:
        tally.skipped[ALREADY_STORED] += len(note.sections)
        return
    writer = _Writer(batch, note, origin, file._replace(scope=scope or file.scope), tally)
    writer.write()
    has_sections = scalar(batch.connection, "SELECT 1 FROM note_section WHERE file = ?", file.n)
    batch.connection.execute(
        "UPDATE note_file SET place = ?, location = ?, signature = ?, scope = ? WHERE n = ?",
        (place, origin.location if has_sections else None, origin.signature, writer.file.scope, file.n),
    )
    if has_sections:
        links.index_file_names(batch.connection, file.n, note, has_changed=writer.has_new_targets)


def archive_file(batch: Batch, file: NoteFile, tally: Tally) -> None:
    for stored in identity.stored_sections(batch.connection, file.n):
        _archive(batch, stored.memory, tally)
    batch.connection.execute("UPDATE note_file SET signature = NULL WHERE n = ?", (file.n,))
    links.relink_referrers(batch.connection, file.n)


def _archive(batch: Batch, memory: MemoryRecord, tally: Tally) -> bool:
    if memory.status != "active":
        return False
    effects.take_back(batch, memory, memory.retire(DELETED, batch.now))
    tally.rolled_back += 1
    return True


def _moved_or_new(batch: Batch, note: Note, origin: Origin, scope: str | None) -> NoteFile | None:
    """Returns the stored file that has moved here, or a new one, or None for a copy of one that is still in its
    place."""
    connection = batch.connection
    if scope is None:
        is_loose = origin.source == NOTES or ARCHIVE_MARK in origin.location
        own_scope = scope_of(connection, None if is_loose else governed_folder(Path(origin.location)))
    for file in note_files(connection, "signature = ?", origin.signature) if origin.signature else ():
        if file.source == origin.source and not identity.is_untouched(file):
            return file
    is_copy = False
    for file in identity.similar_files(
        connection, [keyed_digest(batch.key, section.body) for section in note.sections]
    ):
        if file.source != origin.source or (origin.source != NOTES and file.scope != (scope or own_scope)):
            continue
        matcher = SectionMatcher(connection, batch.key, file, note.sections)
        is_same = matcher.is_same_text
        is_alike = is_same or matcher.shared >= _MOVED_SHARE
        if is_alike and identity.has_moved(file, origin.location, origin.folder, is_same_text=is_same):
            return file
        # With another name, the same text is another note: "Gym." in two daily notes tells of two days.
        is_copy |= is_same and scope in (None, file.scope) and identity.has_same_name(file, origin.location)
    if is_copy:
        return None
    fields = (new_id(), origin.source, scope or own_scope, keyed_digest(batch.key, origin.location))
    n = connection.execute("INSERT INTO note_file (key, source, scope, place) VALUES (?, ?, ?, ?)", fields).lastrowid
    return note_files(connection, "n = ?", n)[0]


@dataclass
class _Writer:
    batch: Batch
    note: Note
    origin: Origin
    file: NoteFile
    tally: Tally
    has_new_targets: bool = False
    """Whether a wikilink to this file could now lead elsewhere."""

    def write(self) -> None:
        batch = self.batch
        matcher = SectionMatcher(batch.connection, batch.key, self.file, self.note.sections)
        for position, (section, placed) in enumerate(zip(self.note.sections, matcher.places(), strict=True)):
            if placed is None:
                self.tally.skipped[ERASED_PLACE] += 1
            else:
                self._write_section(position, section, placed)
        for stored in matcher.left_over.values():
            self.has_new_targets |= _archive(batch, stored.memory, self.tally)

    def _write_section(self, position: int, section: Section, placed: Placement) -> None:
        batch, note, now = self.batch, self.note, self.batch.now
        fields = {
            "text": section.text,
            "title": section.heading or note.title or None,
            "topic": note.title or None,
            "tags": pack(section.tags),
            "keywords": pack(note.aliases) if position == 0 else None,
            "cue": note.description or None if position == 0 else None,
        }
        version = keyed_digest(batch.key, as_json((*fields.values(), note.time, self.file.scope)))
        time = min(self.origin.modified, now) if note.time is None else note.time
        stored = placed.stored
        before = stored.memory if stored else MemoryRecord(0, new_id(), "note", "", batch.actor, time, now, now, "")
        is_new_text = before.text != section.text
        after = before._replace(
            **fields,  # type: ignore[arg-type]
            scope=self.file.scope,
            source=self.origin.source,
            conversation=self.file.key,
            source_id=placed.source_id,
            time=time if is_new_text or note.time is not None else before.time,
        )
        written = self._rewrite(stored, after, version) if stored else self._add(after)
        n = (written or before).n
        batch.connection.execute(
            "INSERT INTO note_section VALUES (?1, ?2, ?3, ?4, ?5, 0) ON CONFLICT DO UPDATE "
            "SET position = ?3, body = ?4, version = ?5",
            (n, self.file.n, position, keyed_digest(batch.key, section.body), version),
        )
        if written:
            self.has_new_targets |= (before.title, before.status) != (written.title, "active")
            links.index_section(batch.connection, self.file.n, n, section)

    def _add(self, memory: MemoryRecord) -> MemoryRecord:
        self.tally.added += 1
        return self.batch.insert(memory)

    def _rewrite(self, stored: StoredSection, after: MemoryRecord, version: bytes) -> MemoryRecord | None:
        """Updates or revives a stored section. Returns None if it is left as it is."""
        batch, before = self.batch, stored.memory
        is_unchanged = stored.version in (version, UNKNOWN_VERSION)
        says_something_new = before.reason == "replaced" and not is_unchanged and before.text != after.text
        if before.reason in (DELETED, "undone") or says_something_new:
            ingest.revive(batch, before, after)
            if before.text == after.text:
                ingest.revive_derived(batch, before)
            self.tally.added += 1
            return after
        if before.status != "active":
            # Its identity still follows its heading, or erasing it later would not keep it out.
            batch.edit(before, before._replace(source=after.source, source_id=after.source_id))
            self.tally.skipped[REMOVED_BY_OWNER] += 1
            return None
        # The owner's correction stands for as long as the file says what it said then.
        corrections = (ingest.earlier_states(batch, before, each) for each in ("update", "answer", "answer_dream"))
        if before == after or (is_unchanged and any(corrections)):
            self.tally.skipped[ALREADY_STORED] += 1
            return None
        self.tally.updated += 1
        return batch.edit(before, after)
