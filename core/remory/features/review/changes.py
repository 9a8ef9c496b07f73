"""Changes to memories that can be stored, shown, and made later. Memories are named by number."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple, get_args

from remory.errors import Conflict
from remory.store import editing, effects
from remory.store.database import Connection
from remory.store.editing import MaySee, check_path_and_pin, sees_all
from remory.store.journal import Batch
from remory.store.records import LinkRecord, MemoryRecord, new_id, pack, select_one, with_text
from remory.store.settings import store_entry

NEW = 0
"""Stands for the memory that the last `Create` or `Merge` before it made."""


@dataclass(frozen=True)
class Create:
    text: str
    origin: str | None
    """None for whoever answers."""
    kind: str
    scope: str
    sources: Sequence[int] = ()
    fields: dict[str, Any] = field(default_factory=dict)
    """Other columns, such as title, topic or importance. Tags and keywords are lists."""


@dataclass(frozen=True)
class Edit:
    memory: int
    fields: dict[str, Any]


@dataclass(frozen=True)
class Reaffirm:
    """Counts a memory as said again by the owner, which also starts its forgetting curve afresh."""

    memory: int
    confidence: float = 0


@dataclass(frozen=True)
class Supersede:
    """Replaces a memory with its successor, `heir`, which takes over the links, and the path and pin if it has none."""

    memory: int
    heir: int
    rest: str | None = None
    """What else it says. That stays, as a memory of its own, and has the path and pin in the heir's place."""


@dataclass(frozen=True)
class Archive:
    memory: int
    rest: str | None = None
    """What else it says, which stays as a memory of its own."""
    reason: str | None = None
    """Such as `done`. Without one it is forgotten, which also withholds its turn from agents."""


@dataclass(frozen=True)
class Merge:
    parts: Sequence[int]
    text: str | None = None
    """Without it, each distinct text."""
    origin: str | None = None
    """None for whoever answers."""
    sources: Sequence[int] = ()
    """What else the text rests on."""


@dataclass(frozen=True)
class Link:
    source: int
    target: int
    relation: str
    weight: float = 0.5
    note: str | None = None


@dataclass(frozen=True)
class Configure:
    """Sets one name's text in a setting that holds a text for each name."""

    key: str
    name: str
    text: str


Change = Create | Edit | Reaffirm | Supersede | Archive | Merge | Link | Configure

_ACTIONS: dict[str, type[Change]] = {each.__name__.lower(): each for each in get_args(Change)}


class Effect(NamedTuple):
    """A change as a person is shown it. A memory that does not exist yet has the number `NEW`."""

    action: str
    before: list[MemoryRecord]
    after: list[MemoryRecord]
    """What is active afterwards."""


def to_json(changes: Sequence[Change]) -> list[dict[str, Any]]:
    return [{"action": type(change).__name__.lower(), **asdict(change)} for change in changes]


def from_json(stored: Sequence[dict[str, Any]]) -> list[Change]:
    return [
        _ACTIONS[each["action"]](**{name: value for name, value in each.items() if name != "action"}) for each in stored
    ]


def mentioned(changes: Sequence[Change]) -> list[int]:
    """Returns the stored memories that the changes alter, link or cite."""

    def numbers() -> Iterator[int]:
        for change in changes:
            for name, value in vars(change).items():
                if name in ("sources", "parts"):
                    yield from value
                elif name in ("memory", "heir", "source", "target"):
                    yield value

    return [n for n in dict.fromkeys(numbers()) if n != NEW]


def apply(batch: Batch, changes: Sequence[Change], may_see: MaySee = sees_all) -> list[MemoryRecord]:
    """Makes the changes in a batch, and returns the memories that were made."""
    made: list[MemoryRecord] = []
    remainders: list[MemoryRecord] = []

    def load(n: int) -> MemoryRecord:
        memory = _stored(batch.connection, made[-1].n if n == NEW else n)
        editing.require_current(memory)
        return memory

    def keep(whole: MemoryRecord, rest: str) -> None:
        remainders.append(batch.insert(_remainder(whole, rest, batch.now)))
        editing.cite(batch.connection, remainders[-1].n, [whole.n])
        editing.copy_links(batch, {whole.n}, remainders[-1].n, may_see)

    for change in changes:
        match change:
            case Supersede(rest=str(rest)) | Archive(rest=str(rest)) if load(change.memory).conversation:
                # A section of a note stays the same memory, or it would no longer follow its file.
                memory = load(change.memory)
                batch.edit(memory, with_text(memory, rest))
            case Create():
                draft = _draft(change, batch.actor, batch.now)
                check_path_and_pin(batch, draft)
                sources = [load(n).n for n in change.sources]
                made.append(batch.insert(draft))
                editing.cite(batch.connection, made[-1].n, sources)
            case Edit():
                memory = load(change.memory)
                saved = editing.save(batch, memory, _edited(memory, change.fields))
                if saved.scope != memory.scope:
                    effects.after_moving(batch, saved)
            case Reaffirm():
                memory = load(change.memory)
                confidence = max(memory.confidence, change.confidence)
                batch.edit(memory, memory._replace(occurrences=memory.occurrences + 1, confidence=confidence))
            case Supersede():
                old, heir = load(change.memory), load(change.heir)
                batch.edit(old, old.retire("replaced", min(max(heir.time, old.time), batch.now), heir.n))
                if change.rest:
                    keep(old, change.rest)
                else:
                    editing.save(batch, heir, _with_inherited(heir, old))
                    editing.copy_links(batch, {old.n}, heir.n, may_see)
            case Archive(reason=str(reason)):
                memory = load(change.memory)
                batch.edit(memory, memory.retire(reason, batch.now))
            case Archive():
                memory = load(change.memory)
                effects.forget(batch, memory)
                if change.rest:
                    keep(memory, change.rest)
            case Merge():
                sources = [load(n).n for n in change.sources]
                made.append(editing.merge(batch, [load(n) for n in change.parts], change.text, may_see, change.origin))
                editing.cite(batch.connection, made[-1].n, sources)
            case Link():
                ends = load(change.source).n, load(change.target).n
                link = LinkRecord(0, *ends, change.relation, change.weight, change.note)
                if not editing.find_link(batch.connection, link):
                    batch.insert(link)
            case Configure():
                store_entry(batch, change.key, change.name, change.text)
    return remainders + made


def preview(connection: Connection, changes: Sequence[Change], now: int) -> list[Effect]:
    """Returns what each change would do, without making it."""
    effects: list[Effect] = []
    made: list[MemoryRecord] = []

    def load(n: int) -> MemoryRecord:
        return made[-1] if n == NEW else _stored(connection, n)

    for change in changes:
        before: list[MemoryRecord] = []
        after: list[MemoryRecord] = []
        match change:
            case Create():
                after = [_draft(change, "", now)]
                made += after
            case Edit():
                before = [load(change.memory)]
                after = [_edited(before[0], change.fields)]
            case Reaffirm():
                before = after = [load(change.memory)]
            case Supersede():
                before, heir = [load(change.memory)], load(change.heir)
                after = (
                    [heir, _remainder(before[0], change.rest, now)] if change.rest else [_with_inherited(heir, *before)]
                )
            case Archive():
                before = [load(change.memory)]
                after = [_remainder(before[0], change.rest, now)] if change.rest else []
            case Merge():
                before = [load(n) for n in change.parts]
                after = [editing.joined("", now, before, change.text)]
                made += after
            case Link():
                before = after = [load(change.source), load(change.target)]
            case Configure():
                after = [editing.blank("", now, "global", change.text)]
        effects.append(Effect(type(change).__name__.lower(), before, after))
    return effects


def _stored(connection: Connection, n: int) -> MemoryRecord:
    if (memory := select_one(connection, MemoryRecord, "n = ?", n)) is None:
        raise Conflict("A memory that this change needs has been erased.", "Nothing was changed.")
    return memory


def _draft(change: Create, actor: str, now: int) -> MemoryRecord:
    draft = editing.blank(change.origin or actor, now, change.scope, change.text)
    return _edited(draft._replace(kind=change.kind), change.fields)


def _edited(memory: MemoryRecord, fields: dict[str, Any]) -> MemoryRecord:
    values: dict[str, Any] = {
        name: pack(value) if isinstance(value, list | tuple) else value for name, value in fields.items()
    }
    return with_text(memory._replace(**values), fields.get("text", memory.text))


def _remainder(whole: MemoryRecord, rest: str, now: int) -> MemoryRecord:
    kept = whole.revive()._replace(n=NEW, id=new_id(), created=now, updated=now)
    return with_text(kept, rest)


def _with_inherited(heir: MemoryRecord, old: MemoryRecord) -> MemoryRecord:
    heir = heir._replace(importance=max(heir.importance, old.importance))
    if heir.scope != old.scope:
        return heir
    return heir._replace(path=heir.path or old.path, priority=min(heir.priority, old.priority))
