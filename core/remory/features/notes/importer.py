"""Reading note files into the vault, for an import and for a watched folder alike."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO

from remory.features.capture.file_entries import Entry
from remory.features.capture.formats.lines import Unreadable
from remory.features.capture.ingest import Tally
from remory.features.notes import links
from remory.features.notes.documents import formats
from remory.features.notes.documents.converter import Converter
from remory.features.notes.documents.paging import document_note
from remory.features.notes.file_types import project_folder
from remory.features.notes.parser import Note, parse_note
from remory.features.notes.sections import Origin, store_note
from remory.features.notes.similar import SimilarSections
from remory.phrase import Phrase
from remory.text.decoding import NotText, decode
from remory.vault.vault import Vault

ACTOR = "import"
MAX_NOTE_BYTES = 4 << 20
MAX_LINES = 100_000
MAX_SECTIONS = 5000

_SECTIONS_AT_ONCE = 600
_CHARACTERS_AT_ONCE = 600_000


def read_note(source: str, entry: Entry, stream: IO[bytes], converter: Converter) -> tuple[Note, str | None]:
    """Returns the parsed note or document, and its encoding if that had to be guessed."""
    if most := formats.MAX_BYTES.get(source):
        if entry.size > most:
            raise Unreadable(Phrase("document of over {size} MB", size=most >> 20))
        note, guessed = document_note(converter.convert(source, stream), entry.location), None
    else:
        note, guessed = _read_text(entry, stream)
    if len(note.sections) > MAX_SECTIONS:
        raise Unreadable(Phrase("note of over {most:,} sections", most=MAX_SECTIONS))
    return note, guessed


def _read_text(entry: Entry, stream: IO[bytes]) -> tuple[Note, str | None]:
    if entry.size > MAX_NOTE_BYTES or len(raw := stream.read(MAX_NOTE_BYTES + 1)) > MAX_NOTE_BYTES:
        raise Unreadable(Phrase("note over {size} MB", size=MAX_NOTE_BYTES >> 20))
    try:
        text, guessed = decode(raw)
    except NotText as error:
        raise Unreadable(f"{error}; save it as UTF-8") from None
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise Unreadable(f"note of over {MAX_LINES:,} lines")
    note = parse_note(text, entry.location)
    if note.is_remorys_own:
        raise Unreadable("written by Remory")
    return note, guessed


@dataclass
class NoteWriter:
    """Stores notes a few to a transaction. `pause` is called between transactions, and may raise to stop."""

    vault: Vault
    operation: str
    scope: str | None
    tally: Tally
    pause: Callable[[], None]
    links: int = 0
    _waiting: list[tuple[Note, Origin]] = field(default_factory=list)
    _sections: int = 0
    _characters: int = 0

    def add(self, note: Note, source: str, entry: Entry, folder: str | None) -> None:
        project = project_folder(source, entry.location)
        self._waiting.append((note, Origin(source, entry.location, entry.signature, entry.modified, folder, project)))
        self._sections += 1 + len(note.sections)
        self._characters += sum(len(section.text) for section in note.sections)
        if self._sections >= _SECTIONS_AT_ONCE or self._characters >= _CHARACTERS_AT_ONCE:
            self.flush()

    def flush(self) -> None:
        waiting, self._waiting, self._sections, self._characters = self._waiting, [], 0, 0
        if waiting:
            with self.vault.change(ACTOR, self.operation) as batch, batch.indexing_together():
                for note, origin in waiting:
                    store_note(batch, note, origin, self.scope, self.tally)

    def link(self) -> None:
        """Brings the links of all marked sections up to date."""
        similar = SimilarSections()
        while True:
            with self.vault.database.read() as connection:
                if not links.any_unlinked(connection):
                    return
            self.pause()
            with self.vault.change(ACTOR, self.operation) as batch:
                self.links += links.link_next_sections(batch, similar)
