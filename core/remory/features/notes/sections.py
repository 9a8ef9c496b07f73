"""Bringing the memories of one note file in step with its text."""

from dataclasses import dataclass
from pathlib import PurePath
from typing import NamedTuple

from remory.features.capture import ingest
from remory.features.capture.ingest import ALREADY_STORED, REMOVED_BY_OWNER, Tally, scope_of
from remory.features.notes import identity, links
from remory.features.notes.choices import choices_of
from remory.features.notes.claude_memory import claude_project
from remory.features.notes.documents.formats import FORMATS
from remory.features.notes.file_types import LOOSE_SOURCES
from remory.features.notes.identity import (
    FORGOTTEN,
    NoteFile,
    Placement,
    SectionMatcher,
    StoredSection,
    keyed_digest,
    note_files,
)
from remory.features.notes.parser import Note, Section
from remory.operations.fields import PRIVATE
from remory.store import effects
from remory.store.database import column, scalar
from remory.store.journal import Batch
from remory.store.made_private import note_hidden
from remory.store.origins import EXTERNAL
from remory.store.records import MemoryRecord, new_id, pack
from remory.text.sentences import sentences_of

DELETED = "deleted"
ERASED_PLACE = "section in the place of one that was erased (to store new text, give it another heading)"
UNKNOWN_VERSION = b""
"""Of a section that came in an export, until its file is read here."""
_MOVED_SHARE = 0.5
_UNDONE = "undone"
_TEXT_VERSION = b"t"
"""Starts a version that is a digest of the text. Format 1 has a digest of all fields."""


class Origin(NamedTuple):
    """The file that a note was read from."""

    source: str
    location: str
    signature: str
    modified: int
    folder: str | None
    """The folder that is being imported or watched."""
    project: str | None
    """The folder whose project the file belongs in."""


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
    is_misplaced = file.scope == "global" and claude_project(PurePath(origin.location))
    if scope is None and (is_misplaced or _was_undone(batch, file)):
        scope = scope_of(batch.connection, origin.project)
    writer = _Writer(batch, note, origin, file._replace(scope=scope or file.scope), file.scope, tally)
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


def _was_undone(batch: Batch, file: NoteFile) -> bool:
    """Whether the import that brought a file was taken back, with nothing of it left."""
    sql = "SELECT DISTINCT reason FROM note_section CROSS JOIN memory ON memory.n = memory WHERE file = ?"
    reasons = column(batch.connection, sql, file.n)
    return _UNDONE in reasons and None not in reasons


def _moved_or_new(batch: Batch, note: Note, origin: Origin, scope: str | None) -> NoteFile | None:
    """Returns the stored file that has moved here, or a new one, or None for a copy of one that is still in its
    place."""
    connection = batch.connection
    new_scope = scope or scope_of(connection, origin.project)
    is_loose = origin.source in LOOSE_SOURCES and origin.project is None
    for file in note_files(connection, "signature = ?", origin.signature) if origin.signature else ():
        if file.source == origin.source and not identity.is_untouched(file):
            return file
    is_copy = False
    for file in identity.similar_files(
        connection, [keyed_digest(batch.key, section.body) for section in note.sections]
    ):
        if file.source != origin.source or not (is_loose or file.scope == new_scope):
            continue
        matcher = SectionMatcher(connection, batch.key, file, note.sections)
        is_same = matcher.is_same_text
        is_alike = is_same or matcher.shared >= _MOVED_SHARE
        if is_alike and identity.has_moved(file, origin.location, origin.folder, is_same_text=is_same):
            return file
        # With another name, the same text is another note: "Gym." in two daily notes tells of two days.
        if is_same and identity.has_same_name(file, origin.location):
            if any(each.memory.reason in (_UNDONE, DELETED) for each in matcher.paired):
                return file
            is_copy |= scope in (None, file.scope)
    if is_copy:
        return None
    fields = (new_id(), origin.source, new_scope, keyed_digest(batch.key, origin.location))
    n = connection.execute("INSERT INTO note_file (key, source, scope, place) VALUES (?, ?, ?, ?)", fields).lastrowid
    return note_files(connection, "n = ?", n)[0]


@dataclass
class _Writer:
    batch: Batch
    note: Note
    origin: Origin
    file: NoteFile
    former_scope: str
    """The file's scope until now. A section that is in another has been moved there."""
    tally: Tally
    has_new_targets: bool = False
    """Whether a wikilink to this file could now lead elsewhere."""

    def write(self) -> None:
        batch = self.batch
        matcher = SectionMatcher(batch.connection, batch.key, self.file, self.note.sections)
        for each in matcher.stored:
            note_hidden(batch, each.memory.n, self.note.hidden)
        moved = [each.memory for each in matcher.stored if self._is_moved(each.memory)]
        stays = any(each.memory.status == "active" and not self._is_moved(each.memory) for each in matcher.stored)
        for position, (section, placed) in enumerate(zip(self.note.sections, matcher.places(), strict=True)):
            if placed is None:
                self.tally.skipped[ERASED_PLACE] += 1
                continue
            body = keyed_digest(batch.key, section.body)
            forgotten = matcher.forgotten_under(placed.source_id)
            if (text := _without_lines_of(forgotten, section)) is None:
                self.tally.skipped[REMOVED_BY_OWNER] += 1
                if placed.stored:
                    _archive(batch, placed.stored.memory, self.tally)
                continue
            if placed.stored:
                scope = placed.stored.memory.scope if self._is_moved(placed.stored.memory) else self.file.scope
            else:
                taken, moved_to = self._from_another_file(body)
                placed = placed._replace(stored=taken)
                scope = moved_to or _scope_among(moved, section, has_others=stays) or self.file.scope
            self._write_section(position, section._replace(text=text), body, placed, scope)
        for stored in matcher.left_over.values():
            memory = stored.memory
            if memory.scope != self.file.scope and not self._is_moved(memory):
                memory = batch.edit(memory, memory._replace(scope=self.file.scope))
            self.has_new_targets |= _archive(batch, memory, self.tally)

    def _is_moved(self, memory: MemoryRecord) -> bool:
        if memory.scope == self.former_scope:
            return memory.scope == PRIVATE and memory.reason != _UNDONE
        # Undoing an import puts back a memory's scope, and not its file's.
        was_put_back = memory.scope != PRIVATE and ingest.earlier_states(self.batch, memory, "undo_import")
        return not was_put_back or "scope" in choices_of(self.batch.connection, memory).fields

    def _from_another_file(self, body: bytes) -> tuple[StoredSection | None, str | None]:
        """Returns the section that was cut from another file and pasted here, if the owner had changed it, and the
        scope that they had moved it to. A copy gets only the scope."""
        connection, scope = self.batch.connection, None
        for file, twin in identity.edited_twins(connection, body, self.file):
            memory = twin.memory
            moved_to = memory.scope if memory.scope != file.scope else None
            is_chosen = moved_to or memory.reason == FORGOTTEN or choices_of(connection, memory).fields
            if is_chosen and (memory.reason == DELETED or not identity.is_untouched(file)) and file.signature != "":
                links.relink_referrers(connection, file.n)
                return twin, moved_to
            scope = scope or moved_to
        return None, scope

    def _write_section(self, position: int, section: Section, body: bytes, placed: Placement, scope: str) -> None:
        batch, note, now = self.batch, self.note, self.batch.now
        version = _TEXT_VERSION + keyed_digest(batch.key, section.text)
        time = min(self.origin.modified, now) if note.time is None else note.time
        stored = placed.stored
        before = stored.memory if stored else MemoryRecord(0, new_id(), "note", "", batch.actor, time, now, now, "")
        after = before._replace(
            text=section.text,
            title=section.title or section.heading or note.title or None,
            topic=note.title or None,
            tags=pack(section.tags),
            keywords=pack(note.aliases) if position == 0 else None,
            cue=note.description or None if position == 0 else None,
            scope=scope,
            role=EXTERNAL if self.origin.source in FORMATS else None,  # a stranger may have written it
            source=self.origin.source,
            conversation=self.file.key,
            source_id=placed.source_id,
            time=time,
        )
        written = self._rewrite(stored, after, body, version) if stored else self._add(after)
        n = (written or before).n
        batch.connection.execute(
            "INSERT INTO note_section VALUES (?1, ?2, ?3, ?4, ?5, 0) ON CONFLICT DO UPDATE "
            "SET file = ?2, position = ?3, body = ?4, version = ?5",
            (n, self.file.n, position, body, version),
        )
        if written:
            self.has_new_targets |= (before.title, before.status) != (written.title, "active")
            links.index_section(batch.connection, self.file.n, n, section)

    def _add(self, memory: MemoryRecord) -> MemoryRecord:
        self.tally.added += 1
        return self.batch.insert(memory)

    def _rewrite(self, stored: StoredSection, after: MemoryRecord, body: bytes, version: bytes) -> MemoryRecord | None:
        """Updates or revives a stored section. Returns None if it is left as it is."""
        batch, before = self.batch, stored.memory
        is_same_body = stored.body == body or stored.version == UNKNOWN_VERSION
        is_same_text = stored.version == version if len(stored.version) == len(version) else is_same_body
        if self.note.time is None and (is_same_text or before.text == after.text):
            after = after._replace(time=before.time)
        if before != after:
            after = choices_of(batch.connection, before).over(after, is_same_text=is_same_text)
        says_something_new = not is_same_body and before.text != after.text
        if says_something_new and before.has_expired(batch.now):
            after = after._replace(expires=None)
        if before.reason in (DELETED, _UNDONE) or (before.status != "active" and says_something_new):
            ingest.revive(batch, before, after)
            if before.text == after.text:
                ingest.revive_derived(batch, before)
            self.tally.added += 1
            return after
        if before.status != "active":
            # Its identity still follows its heading, or erasing it later would not keep it out.
            batch.edit(
                before,
                before._replace(
                    source=after.source, conversation=after.conversation, source_id=after.source_id, scope=after.scope
                ),
            )
            self.tally.skipped[REMOVED_BY_OWNER] += 1
            return None
        if before == after:
            self.tally.skipped[ALREADY_STORED] += 1
            return None
        self.tally.updated += 1
        return batch.edit(before, after)


def _without_lines_of(forgotten: list[MemoryRecord], section: Section) -> str | None:
    """Returns a section's text without what was forgotten under its heading, or None if nothing else is left."""
    if not forgotten:
        return section.text
    gone = {each for memory in forgotten for line in memory.text.splitlines() for each in _statements(line)}
    own, lines, is_new = set(section.body.splitlines()), [], False
    for line in section.text.splitlines():
        said = _statements(line) if line in own else []
        new = [each for each in said if each not in gone]
        is_new |= bool(new)
        if new == said:
            lines.append(line)
        elif new:
            lines.append(" ".join(new))
    return "\n".join(lines).strip() if is_new else None


def _statements(line: str) -> list[str]:
    return [each.strip() for each in sentences_of(line) if any(map(str.isalnum, each))]


def _scope_among(moved: list[MemoryRecord], section: Section, *, has_others: bool) -> str | None:
    """Returns where a new section goes in a file whose sections the owner has moved, or None for the file's scope.

    It follows the one that it was split from, or all of them. If one is private, so is it.
    """
    if not moved:
        return None
    start = section.body.strip().partition("\n")[0]
    if any(each.scope == PRIVATE for each in moved):
        return PRIVATE
    return next((each.scope for each in moved if start in each.text), None if has_others else moved[-1].scope)
