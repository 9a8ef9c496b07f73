"""What was changed of a note in Remory, which reading its file again must not take back. The journal tells."""

from dataclasses import dataclass, field
from itertools import pairwise

from remory.store import journal
from remory.store.database import Connection
from remory.store.records import MemoryRecord, from_state, pack, unpack

_FROM_THE_FILE = ("text", "title", "topic", "cue", "time")
_LISTS = ("tags", "keywords")
_NOT_CHOICES = ("updated", "status", "reason", "retired", "successor")


@dataclass
class Choices:
    memory: MemoryRecord
    fields: set[str] = field(default_factory=set)
    """Those that still have a value that they were given in Remory."""
    added: set[tuple[str, str]] = field(default_factory=set)
    removed: set[tuple[str, str]] = field(default_factory=set)
    """Tags and keywords, each with the name of its list."""

    def over(self, from_file: MemoryRecord, *, is_same_text: bool) -> MemoryRecord:
        """Returns the file's version with the choices kept. A corrected text yields to new text in the file."""
        kept = {name: getattr(self.memory, name) for name in _FROM_THE_FILE if name in self.fields}
        if not is_same_text:
            kept.pop("text", None)
        for name in _LISTS:
            had, given = (unpack(getattr(each, name)) for each in (self.memory, from_file))
            words = [word for word in given if word in had or (name, word) not in self.removed]
            words += [word for word in had if (name, word) in self.added]
            kept[name] = pack(had if set(had) == set(words) else words)
        return from_file._replace(**kept)


def choices_of(connection: Connection, memory: MemoryRecord) -> Choices:
    sql = (
        f"SELECT before, {journal.MAKER} FROM {journal.WITH_MAKERS} "
        "WHERE entity = 'memory' AND subject = ? AND before NOT NULL ORDER BY journal.n"
    )
    changes = connection.execute(sql, (memory.n,)).fetchall()
    choices = Choices(memory)
    is_chosen = [actor != "import" and not operation.startswith("undo") for _, _, actor, operation in changes]
    if not any(is_chosen):
        return choices
    versions = [*(from_state(MemoryRecord, state) for state, *_ in changes), memory]
    for before, after in (pair for pair, counts in zip(pairwise(versions), is_chosen, strict=True) if counts):
        for name, old, new, now in zip(memory._fields, before, after, memory, strict=True):
            if old != new == now and name not in _NOT_CHOICES:
                choices.fields.add(name)
        for name in _LISTS:
            had, has = (set(unpack(getattr(each, name))) for each in (before, after))
            choices.added |= {(name, word) for word in has - had}
            choices.removed |= {(name, word) for word in had - has}
    return choices
