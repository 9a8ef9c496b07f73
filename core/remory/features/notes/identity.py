"""Which stored file a note is, and which stored memory each of its sections is, through edits and renames.

A section's `source_id` is a keyed digest of its heading and a number. An erased one leaves only that identity behind.
"""

import hmac
import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import NamedTuple

from rapidfuzz import fuzz

from remory.features.capture.file_entries import ARCHIVE_MARK, signature_of
from remory.features.notes.parser import Section, name_key
from remory.store.database import Connection, column, scalar
from remory.store.erase import message_digest
from remory.store.records import MemoryRecord, select

FORGOTTEN = "forgotten"
_CANDIDATES = 20
_SIMILAR_PERCENT = 60
_COMPARED_CHARACTERS = 2000


class NoteFile(NamedTuple):
    n: int
    key: str
    source: str
    scope: str
    location: str | None
    signature: str | None


class StoredSection(NamedTuple):
    memory: MemoryRecord
    body: bytes
    version: bytes

    @property
    def slot(self) -> str:
        return self.memory.source_id or ""


class Placement(NamedTuple):
    """The `source_id` that a section gets, and the stored section that it continues, if any."""

    source_id: str
    stored: StoredSection | None


def keyed_digest(key: bytes, text: str) -> bytes:
    """Returns an HMAC of the text, which identifies it without revealing it."""
    return hmac.digest(key, b"note " + text.encode(errors="surrogatepass"), "sha256")[:16]


def note_files(connection: Connection, where: str, *parameters: object) -> list[NoteFile]:
    sql = f"SELECT {', '.join(NoteFile._fields)} FROM note_file WHERE {where}"
    return [NoteFile(*row) for row in connection.execute(sql, parameters).fetchall()]


def stored_sections(connection: Connection, file: int) -> list[StoredSection]:
    sql = "SELECT memory, body, version FROM note_section WHERE file = ? ORDER BY position"
    rows = connection.execute(sql, (file,)).fetchall()
    found = select(connection, MemoryRecord, "n IN (SELECT memory FROM note_section WHERE file = ?)", file)
    memories = {memory.n: memory for memory in found}
    return [StoredSection(memories[n], body, version) for n, body, version in rows]


def similar_files(connection: Connection, bodies: list[bytes]) -> list[NoteFile]:
    """Returns the few stored files that share the most sections with a note."""
    sql = "SELECT file FROM note_section WHERE body = ? LIMIT ?"
    votes = Counter(file for body in bodies[:200] for file in column(connection, sql, body, _CANDIDATES))
    return [file for n, _ in votes.most_common(_CANDIDATES) for file in note_files(connection, "n = ?", n)]


def edited_twins(connection: Connection, body: bytes, file: NoteFile) -> Iterator[tuple[NoteFile, StoredSection]]:
    """Yields other files' sections with this body that have been changed, or are not in their file's scope."""
    if not scalar(connection, "SELECT 1 FROM note_section WHERE body = ? AND file != ? LIMIT 1", body, file.n):
        return
    sql = (
        "SELECT file, memory, version FROM (SELECT * FROM note_section WHERE body = ? AND file != ? LIMIT ?) "
        "CROSS JOIN memory ON memory.n = memory CROSS JOIN note_file ON note_file.n = file "
        "WHERE memory.scope != note_file.scope "
        "OR EXISTS (SELECT 1 FROM journal WHERE entity = 'memory' AND subject = memory AND before NOT NULL)"
    )
    for other, n, version in connection.execute(sql, (body, file.n, _CANDIDATES)).fetchall():
        (memory,) = select(connection, MemoryRecord, "n = ?", n)
        yield note_files(connection, "n = ?", other)[0], StoredSection(memory, body, version)


def is_in_place(file: NoteFile) -> bool:
    """Whether a file is still at its location. It lists the folder, since some disks open a name in any letter case."""
    if file.location is None or not os.path.lexists(file.location):
        return False
    path = Path(file.location)
    try:
        return any(each.name == path.name for each in path.parent.iterdir())
    except OSError:
        return True


def is_untouched(file: NoteFile) -> bool:
    """Whether a file is still at its location and unchanged. Not so if a new file has taken its name."""
    try:
        return is_in_place(file) and signature_of(Path(file.location or "").stat()) == file.signature
    except OSError:
        return False


def has_same_name(file: NoteFile, location: str) -> bool:
    return PurePath(file.location or "").name == PurePath(location).name


def has_moved(file: NoteFile, location: str, folder: str | None, *, is_same_text: bool) -> bool:
    """Whether a file with the same text, or much of it, can be the one now at `location`. It must be gone from its
    place. If the text differs it must also have the same name, or have been in the same folder of notes: two notes
    made from one template are not one."""
    old = file.location or ""
    if ARCHIVE_MARK in location and old.rpartition(ARCHIVE_MARK)[0] == location.rpartition(ARCHIVE_MARK)[0]:
        return False
    was_near = has_same_name(file, location) or (
        folder is not None and ARCHIVE_MARK not in old and PurePath(old).is_relative_to(folder)
    )
    return (is_same_text or was_near) and not is_in_place(file)


class SectionMatcher:
    """Pairs a note's sections with a file's stored ones: by their text, then by heading, then by likeness.

    A forgotten one is paired only with its own text, since other text under its heading is new.
    """

    def __init__(self, connection: Connection, key: bytes, file: NoteFile, sections: list[Section]) -> None:
        self._connection, self._key, self._file, self._sections = connection, key, file, sections
        self._headings = [keyed_digest(key, name_key(section.heading)).hex()[:8] for section in sections]
        self._any_erased = scalar(connection, "SELECT 1 FROM erased_message LIMIT 1")
        self.stored = stored_sections(connection, file.n)
        self._taken = {each.slot for each in self.stored}
        self.left_over = {each.slot: each for each in self.stored}
        self._forgotten: dict[str, list[StoredSection]] = defaultdict(list)
        for each in self.stored:
            if each.memory.reason == FORGOTTEN:
                self._forgotten[each.slot[:8]].append(each)
        self._next_number: Counter[str] = Counter()
        self._matches: dict[int, StoredSection] = {}
        self._erased: set[int] = set()
        self._match_by_text()
        self.unchanged = set(self._matches)
        self._match_by_heading()
        self._match_by_likeness()

    @property
    def is_same_text(self) -> bool:
        """Whether nothing was added, edited or dropped, but for what the owner has erased."""
        dropped = any(each.memory.reason not in ("deleted", FORGOTTEN) for each in self.left_over.values())
        return not dropped and len(self.unchanged) + len(self._erased) == len(self._sections)

    @property
    def paired(self) -> list[StoredSection]:
        return list(self._matches.values())

    @property
    def shared(self) -> float:
        """The share of the note's text that is stored as it is."""
        same = sum(len(self._sections[index].body) for index in self.unchanged)
        return same / max(sum(len(section.body) for section in self._sections), 1)

    def places(self) -> Iterator[Placement | None]:
        """Yields each section's placement, or None for one that was erased."""
        for index, heading in enumerate(self._headings):
            stored = self._matches.get(index)
            if index in self._erased:
                yield None
            elif stored and stored.slot.startswith(heading):
                yield Placement(stored.slot, stored)
            else:
                yield Placement(self._free_slot(heading), stored)

    def _pair(self, index: int, stored: StoredSection) -> None:
        self._matches[index] = self.left_over.pop(stored.slot)

    def _match_by_text(self) -> None:
        bodies = [keyed_digest(self._key, section.body) for section in self._sections]
        # The same text under two headings must not swap its memories.
        for heading_characters in (8, 0):
            waiting: dict[tuple[bytes, str], list[StoredSection]] = defaultdict(list)
            for each in reversed(self.left_over.values()):
                waiting[each.body, each.slot[:heading_characters]].append(each)
            for index, (body, heading) in enumerate(zip(bodies, self._headings, strict=True)):
                if index not in self._matches and (twins := waiting.get((body, heading[:heading_characters]))):
                    self._pair(index, twins.pop())

    def _match_by_heading(self) -> None:
        unmatched: dict[str, list[int]] = defaultdict(list)
        for index, heading in enumerate(self._headings):
            if index not in self._matches:
                unmatched[heading].append(index)
        candidates: dict[str, list[StoredSection]] = defaultdict(list)
        for each in sorted(self.left_over.values(), key=lambda each: each.memory.reason == "deleted"):
            if each.memory.reason != FORGOTTEN:
                candidates[each.slot[:8]].append(each)
        slots = Counter([*self._headings, *(each.slot[:8] for each in self.stored)])
        for heading, indexes in unmatched.items():
            # Where one of this heading was erased, only a like text takes a stored one's place. The rest stay out.
            if erased := sum(self._is_erased(f"{heading}-{number}") for number in range(slots[heading] + 1)):
                indexes = [index for index in indexes if not self._pair_with_similar(index, candidates[heading])]
                self._erased.update(indexes[:erased])
            free = (each for each in candidates[heading] if each.slot in self.left_over)
            for index, stored in zip(indexes[erased:], free, strict=False):
                self._pair(index, stored)

    def _match_by_likeness(self) -> None:
        """Pairs the sections whose heading and text were changed at once."""
        active = [each for each in self.left_over.values() if each.memory.status == "active"]
        for index in range(len(self._sections)) if active else ():
            if index not in self._matches and index not in self._erased:
                self._pair_with_similar(index, active)

    def forgotten_under(self, slot: str) -> list[MemoryRecord]:
        """Returns the forgotten sections of a slot's heading whose own text is no longer in the file."""
        return [each.memory for each in self._forgotten.get(slot[:8], ()) if each.slot in self.left_over]

    def _pair_with_similar(self, index: int, candidates: list[StoredSection]) -> bool:
        text = _under_heading(self._sections[index].text)
        for each in candidates[:_CANDIDATES]:
            if each.slot in self.left_over and fuzz.ratio(text, _under_heading(each.memory.text)) >= _SIMILAR_PERCENT:
                self._pair(index, each)
                return True
        return False

    def _free_slot(self, heading: str) -> str:
        while True:
            slot = f"{heading}-{self._next_number[heading]}"
            self._next_number[heading] += 1
            if slot not in self._taken and not self._is_erased(slot):
                return slot

    def _is_erased(self, slot: str) -> bool:
        if not self._any_erased:
            return False
        digest = message_digest(self._key, self._file.source, self._file.key, slot)
        return bool(scalar(self._connection, "SELECT 1 FROM erased_message WHERE digest = ?", digest))


def _under_heading(text: str) -> str:
    return (text.partition("\n")[2] or text)[:_COMPARED_CHARACTERS]
