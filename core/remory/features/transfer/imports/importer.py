"""One import, from its paths to the vault. A file that cannot be read costs only itself."""

import contextlib
import io
import logging
import re
import sqlite3
import traceback
import zipfile
import zlib
from collections import Counter
from pathlib import Path, PurePath
from typing import IO

from remory.errors import RemoryError
from remory.features.capture import file_entries, transcripts
from remory.features.capture.exclusions import EXCLUDED, WHILE_PAUSED, admission
from remory.features.capture.file_entries import Entry
from remory.features.capture.formats import sqlite_file
from remory.features.capture.formats.lines import Unreadable
from remory.features.capture.ingest import NOTHING_TO_KEEP
from remory.features.capture.transcripts import TranscriptIngestion
from remory.features.notes.app_rules import AppRules
from remory.features.notes.documents.converter import Converter
from remory.features.notes.file_types import is_excluded, note_source
from remory.features.notes.importer import ACTOR, NoteWriter, read_note
from remory.features.transfer.imports import file_types
from remory.features.transfer.imports.chat_exports import EXPORTS, NO_TURNS, read_export
from remory.features.transfer.imports.progress import ImportProgress, Stopped
from remory.features.transfer.systems import detect
from remory.features.transfer.systems.values import ImportSource, private_spans
from remory.features.transfer.systems.writer import store_records
from remory.vault.vault import Vault

MAX_ZIP_DEPTH = 3
MAX_ZIPPED_DATABASE_BYTES = 256 << 20

_DAMAGED_ZIP = "damaged or incomplete ZIP (download it again)"
_NOTHING_SAID = "file with nothing that the person or the assistant said"
_ATTACHMENT = "attachment in an export of conversations"
_EXPORT_NAME = re.compile(r"conversations(?:-\d+)?\.json")
_NO_FAULTS = {NOTHING_TO_KEEP, NO_TURNS, EXCLUDED, WHILE_PAUSED}

log = logging.getLogger(__name__)


class Importer:
    def __init__(self, vault: Vault, progress: ImportProgress, scope: str | None, *, only_notes: bool) -> None:
        self._vault, self._progress, self._scope, self._only_notes = vault, progress, scope, only_notes
        self._notes = NoteWriter(vault, ACTOR, scope, progress.tally, self._pause)
        self._converter = Converter(self._pause)
        self._folder: str | None = None
        self._app_rules = AppRules()
        self._unpacked = 0
        self._export_folders: set[PurePath] = set()
        self._logs: dict[str, Entry] = {}
        """The write-ahead logs in ZIPs, by their databases' locations."""
        self._share = (0.0, 0.0)
        """Where the current file starts in the import's bytes, and how many of those each of its own counts for."""

    def run(self, paths: list[Path]) -> None:
        progress = self._progress
        listed = [(path, self._list(path)) for path in paths]
        progress.bytes_total = sum(entry.size for _, found in listed for entry in found)
        start = 0
        try:
            for path, found in listed:
                self._folder = file_entries.printable(path) if path.is_dir() else None
                self._read_all(found, start, 1, depth=0)
                start += sum(entry.size for entry in found)
            self._notes.flush()
            self._notes.link()
        finally:
            self._converter.close()
            progress.links += self._notes.links
        if not progress.files and not progress.handled and not self._only_notes:
            where = file_entries.printable(paths[0]) if len(paths) == 1 else f"these {len(paths)} paths"
            raise progress.nothing_read(where, file_types.MANIFEST)

    def _list(self, path: Path) -> list[Entry]:
        if path.is_dir():
            return list(file_entries.in_folder(path, self._vault.home, self._progress.skip, self._pause))
        try:
            return [file_entries.file_entry(path, PurePath(path.name), path.stat())]
        except OSError as error:
            self._progress.skip(file_entries.cannot_read(error), file_entries.printable(path))
            return []

    def _pause(self) -> None:
        if self._progress.stop_as:
            raise Stopped
        self._vault.yield_to_reads()

    def _advance(self, done: int) -> None:
        start, scale = self._share
        progress = self._progress
        progress.bytes_read = min(max(progress.bytes_read, round(start + done * scale)), progress.bytes_total)
        self._pause()

    def _read_all(self, found: list[Entry], start: float, scale: float, depth: int) -> None:
        for entry in found:
            self._share = start, scale
            try:
                with entry.open() as stream:
                    self._read(entry, stream, depth)
            except RemoryError:
                raise
            except Exception as error:
                self._progress.skip(_cause(error), entry.location)
            start += entry.size * scale
            self._share = start, scale
            self._advance(0)

    def _read(self, entry: Entry, stream: IO[bytes], depth: int) -> None:
        if reason := self._app_rules.reason_to_skip(entry):
            raise Unreadable(reason)
        head = stream.read(file_types.HEAD_BYTES)
        form = (note_source if self._only_notes else file_types.format_of)(entry, head)
        stream.seek(0)
        if form == file_types.ZIP:
            self._read_archive(entry, stream, depth + 1)
        elif form in EXPORTS or form in transcripts.READERS or form in transcripts.DATABASES:
            self._read_conversations(form, entry, stream)
        elif is_excluded(self._vault.settings, entry.location):
            self._progress.skip(EXCLUDED, entry.location)
        elif form in detect.SYSTEMS:
            self._read_memories(form, entry, stream)
        elif not self._export_folders.isdisjoint(entry.path.parents) or _is_copy_of_export(entry):
            self._progress.skip(_ATTACHMENT, entry.location)
        else:
            self._read_note(form, entry, stream)

    def _read_archive(self, entry: Entry, stream: IO[bytes], depth: int) -> None:
        if depth > MAX_ZIP_DEPTH:
            raise Unreadable(f"ZIPs nested over {MAX_ZIP_DEPTH} deep")
        with zipfile.ZipFile(file_entries.seekable(entry, stream)) as archive:
            members = file_entries.in_archive(archive, entry, self._progress.skip)
            self._app_rules.add_archive(archive, entry.location)
            size = sum(member.size for member in members)
            # Each of many ZIPs in a ZIP can be within the limits, and all of them together not.
            self._unpacked = size + (self._unpacked if depth > 1 else 0)
            if self._unpacked > file_entries.MAX_UNPACKED_BYTES:
                raise Unreadable(file_entries.TOO_LARGE)
            self._export_folders |= {member.path.parent for member in members if _is_export(member)}
            self._logs |= {each.location.removesuffix("-wal"): each for each in members if _is_log(each)}
            members = [member for member in members if not _is_log(member)]
            start, scale = self._share
            self._read_all(members, start, scale * entry.size / max(size, 1), depth)

    def _read_note(self, source: str, entry: Entry, stream: IO[bytes]) -> None:
        note, guessed = read_note(source, entry, stream, self._converter)
        for problem in note.problems:
            self._progress.skip(problem, entry.location)
        if note.sections:
            self._progress.files[f"{source} (read as {guessed})" if guessed else source] += 1
        else:
            self._progress.skip("note that is empty or all private", entry.location)
        self._notes.add(note, source, entry, self._folder)

    def _read_memories(self, system: str, entry: Entry, stream: IO[bytes]) -> None:
        progress, tally = self._progress, self._progress.tally
        skipped = Counter(tally.skipped)
        source = ImportSource(self._vault, system, entry, stream, self._scope, tally.skipped, self._pause)
        progress.is_importing_memories = True
        private_spans.set(tally.private)
        try:
            store_records(self._vault, detect.import_records(source), progress, lambda: self._advance(stream.tell()))
        finally:
            progress.is_importing_memories = False
            for reason in tally.skipped - skipped:
                progress.give_example(reason, entry.location)
        progress.files[system] += 1

    def _read_conversations(self, form: str, entry: Entry, stream: IO[bytes]) -> None:
        vault, progress, tally = self._vault, self._progress, self._progress.tally
        handled, skipped = progress.handled, Counter(tally.skipped)
        admit = admission(vault.settings, form, Path(entry.location), tally)
        try:
            if form in EXPORTS:
                read_export(vault, form, stream, self._scope or "global", tally, lambda: self._advance(stream.tell()))
            elif form not in transcripts.DATABASES:
                name, scope = entry.location, self._scope
                transcripts.read_stream(
                    vault, ACTOR, form, stream, name, tally, scope=scope, progress=self._advance, admit=admit
                )
            elif entry.signature:
                path = Path(entry.location)
                transcripts.read_database(
                    vault,
                    ACTOR,
                    transcripts.DATABASES[form],
                    path,
                    tally,
                    scope=self._scope,
                    progress=self._advance,
                    admit=admit,
                )
            else:
                self._read_zipped_database(transcripts.DATABASES[form], entry, stream, admit)
        finally:
            reasons = set(tally.skipped - skipped)
            for reason in reasons:
                progress.give_example(reason, entry.location)
            if progress.handled > handled:
                progress.files[form] += 1
        if progress.handled == handled and reasons <= {*_NO_FAULTS, transcripts.reason_to_skip(form, entry.location)}:
            progress.files[form] += 1
            if not reasons:
                progress.skip(_NOTHING_SAID, entry.location)

    def _read_zipped_database(self, source: str, entry: Entry, stream: IO[bytes], admit: transcripts.Admit) -> None:
        """Reads a client's database from a ZIP. It holds credentials too, so it is opened in memory."""
        log_entry = self._logs.get(entry.location)
        if entry.size + (log_entry.size if log_entry else 0) > MAX_ZIPPED_DATABASE_BYTES:
            raise Unreadable(f"database of over {MAX_ZIPPED_DATABASE_BYTES >> 20} MB in a ZIP (unpack it first)")
        with log_entry.open() if log_entry else io.BytesIO() as log_stream:
            commits = log_stream.read()
        tally = self._progress.tally
        with sqlite_file.opened_in_memory(bytearray(stream.read()), commits) as connection:
            for session in transcripts.sessions_in(connection, source):
                ingestion = TranscriptIngestion(
                    self._vault,
                    ACTOR,
                    session,
                    transcripts.READERS[source],
                    session.first_state(),
                    tally,
                    self._scope,
                    admit,
                )
                transcripts.read_to_end(ingestion, self._pause)
                self._pause()


def _is_log(member: Entry) -> bool:
    return member.location.endswith((".db-wal", ".sqlite-wal"))


def _is_export(member: Entry) -> bool:
    if _EXPORT_NAME.fullmatch(member.path.name):
        # What is wrong with it is reported when its turn comes.
        with contextlib.suppress(Exception), member.open() as stream:
            return file_types.format_of(member, stream.read(file_types.HEAD_BYTES)) in EXPORTS
    return False


def _is_copy_of_export(entry: Entry) -> bool:
    """Whether this is the web page in an unpacked ChatGPT export, which repeats its conversations."""
    is_page = entry.path.name == "chat.html" and not entry.was_named
    return is_page and any(Path(entry.path.parent).glob("conversations*.json"))


def _cause(error: Exception) -> str:
    """Returns the reason to report for a file that raised `error`."""
    match error:
        case Unreadable():
            return str(error)
        case zipfile.BadZipFile() | zlib.error() | EOFError() | NotImplementedError():
            return _DAMAGED_ZIP
        case OSError():
            return file_entries.cannot_read(error)
        case sqlite3.Error():
            return f"SQLite cannot read it ({error})"
    # The exception's own text could quote a memory.
    log.error("Importing failed with %s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    return f"a fault in Remory ({type(error).__name__}; please report it, with the end of the log)"
