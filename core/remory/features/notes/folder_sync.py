"""One pass over a watched folder: what has changed is read, and what has gone is archived."""

import contextlib
import logging
import os
from collections.abc import Callable
from pathlib import Path

from remory.features.capture import file_entries
from remory.features.capture.file_entries import Entry
from remory.features.capture.formats.lines import Unreadable
from remory.features.capture.ingest import Tally
from remory.features.capture.transcripts import HEAD_BYTES
from remory.features.notes.app_rules import AppRules
from remory.features.notes.documents.converter import Converter
from remory.features.notes.documents.formats import FORMAT_OF_SUFFIX
from remory.features.notes.file_types import NotImportable, is_excluded, may_be_note, note_source
from remory.features.notes.identity import note_files
from remory.features.notes.importer import ACTOR, NoteWriter, read_note
from remory.features.notes.sections import archive_file
from remory.vault.vault import Vault

_OPERATION = "sync_notes"
_FILES_AT_ONCE = 50

log = logging.getLogger(__name__)


class FolderSync:
    def __init__(self, vault: Vault, location: str, scope: str | None, inode: str, pause: Callable[[], None]) -> None:
        self._vault, self._location, self._scope, self._inode, self._pause = vault, location, scope, inode, pause
        self._ignored: dict[str, str] = {}
        """The signatures of files that were read and left nothing in the vault: empty, erased, scans or copies."""
        self.left_out: dict[str, list[str]] = {}
        """By location, why a document could not be read, wholly or in part. Scans are too common to be a problem."""

    def run(self) -> str | None:
        """Syncs the folder once, and returns what is wrong, if anything is."""
        root, unlisted = Path(self._location), []

        def skip(reason: str, location: str) -> None:
            if reason.startswith(file_entries.CANNOT_READ):
                unlisted.append(location)

        found, hidden, rules = {}, set(), AppRules()
        for entry in file_entries.in_folder(root, self._vault.home, skip, self._pause):
            if rules.reason_to_skip(entry):
                hidden.add(entry.location)
            elif may_be_note(entry):
                found[entry.location] = entry
        if not self._is_there(has_notes=bool(found)) or self._location in unlisted:
            return "It is missing, unmounted or unreadable. Its notes are kept."
        known = self._known()
        gone = [each for each in known if each not in found and not any(map(Path(each).is_relative_to, unlisted))]
        differing = [entry for location, entry in found.items() if known.get(location) != entry.signature]
        differing = [entry for entry in differing if not is_excluded(self._vault.settings, entry.location)]
        # A copy that was passed over takes the place of an original that is gone.
        changed = [entry for entry in differing if gone or self._ignored.get(entry.location) != entry.signature]
        # Renamed files first, before a new file under the old name passes for an edit of them.
        signatures = set(known.values())
        changed.sort(key=lambda entry: entry.signature not in signatures)
        writer = NoteWriter(self._vault, _OPERATION, self._scope, Tally(), self._pause)
        with contextlib.closing(Converter(self._pause)) as converter:
            problems = {each.location: problem for each in changed if (problem := self._read(each, writer, converter))}
        writer.flush()
        self._archive([location for location in gone if location in hidden or not os.path.lexists(location)])
        writer.link()
        self.left_out = {location: reasons for location, reasons in self.left_out.items() if location in found}
        self._ignored = {entry.location: entry.signature for entry in differing if entry.location not in problems}
        if unlisted and not problems:
            return f"{unlisted[0]} cannot be read. Its notes are kept."
        return next((f"{location} was skipped: {problem}." for location, problem in problems.items()), None)

    def _is_there(self, *, has_notes: bool) -> bool:
        """Whether the folder is present. An empty one with another inode is a mount point with nothing mounted."""
        try:
            inode = str(Path(self._location).stat().st_ino)
        except OSError:
            return False
        if has_notes and inode != self._inode:
            self._inode = inode
            with self._vault.database.write() as connection:
                connection.execute("UPDATE note_folder SET inode = ? WHERE location = ?", (inode, self._location))
        return inode == self._inode

    def _known(self) -> dict[str, str]:
        prefix = self._location.rstrip(os.sep) + os.sep
        where = "location >= ? AND location < ? AND signature != ''"
        with self._vault.database.read() as connection:
            files = note_files(connection, where, prefix, prefix + "\U0010ffff")
        return {file.location: file.signature for file in files if file.location and file.signature}

    def _read(self, entry: Entry, writer: NoteWriter, converter: Converter) -> str | None:
        self._pause()
        is_document = entry.path.suffix.lower() in FORMAT_OF_SUFFIX
        try:
            with entry.open() as stream:
                source = note_source(entry, stream.read(HEAD_BYTES))
                stream.seek(0)
                note, _ = read_note(source, entry, stream, converter)
        except (FileNotFoundError, NotImportable):
            return None
        except OSError as error:
            return file_entries.cannot_read(error)
        except Unreadable as error:
            if not is_document:
                return str(error)
            self.left_out = self.left_out | {entry.location: [str(error)]}
            return None
        except Exception as error:
            log.error("Reading a note failed with %s", type(error).__name__)
            return f"a fault in Remory ({type(error).__name__})"
        if is_document:
            self.left_out = self.left_out | {entry.location: note.problems}
        writer.add(note, source, entry, self._location)
        return None

    def _archive(self, gone: list[str]) -> None:
        """Archives the notes of files that are deleted or hidden. Renamed files have their new locations by now."""
        for start in range(0, len(gone), _FILES_AT_ONCE):
            self._pause()
            if not self._is_there(has_notes=False):
                return
            with self._vault.change(ACTOR, _OPERATION) as batch:
                for location in gone[start : start + _FILES_AT_ONCE]:
                    for file in note_files(batch.connection, "location = ?", location):
                        archive_file(batch, file, Tally())
