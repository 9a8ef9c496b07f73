"""Reading Remory's own export. It is read twice: nothing is stored until all of it has been checked."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, TypeAdapter, ValidationError

from remory import __version__
from remory.base.clock import to_micros
from remory.features.capture.formats.lines import Lines, Unreadable
from remory.features.capture.ingest import REMOVED_BY_OWNER
from remory.features.transfer.export import lines
from remory.features.transfer.systems import lookup
from remory.features.transfer.systems.lookup import adopt_project
from remory.features.transfer.systems.merge import has_wrong_role
from remory.features.transfer.systems.records import Change, ImportRecord, Link, Row, Version, VersionedMemory
from remory.features.transfer.systems.values import ImportSource
from remory.operations.fields import PRIVATE
from remory.store import table
from remory.store.database import Connection, get_meta, scalar
from remory.store.journal import JOURNAL_KEY
from remory.store.kept_secrets import was_kept_secret
from remory.store.records import MemoryRecord, as_json, pack, with_text

CUT_SHORT = (
    'Remory export that is cut short (copy or export it again; to import what is there, make {"type":"end"} its last '
    "line)"
)
LINES_MISSING = "line that the export's last line counts, but that it does not have"

_TYPES: dict[str, Any] = {
    "memory": lines.FullId,
    "scope": lines.StoredScope,
    "id": lines.FullId,
    "list": Annotated[list[str], AfterValidator(as_json)],
    "text": str,
    "time": lines.Time,
    "number": lines.Count,
}
_LINES_BETWEEN_PAUSES = 500


class _End(NamedTuple):
    missing: int


def read(source: ImportSource) -> Iterator[ImportRecord]:
    excluded = _check(source)
    scopes: dict[str, str] = {}

    def scope_here(scope: str) -> str:
        return scope if scope == PRIVATE else source.scope or scopes.get(scope, scope)

    for item in _items(source):
        match item:
            case lines.ProjectLine() if source.scope is None:
                with source.vault.database.write() as connection:
                    scopes[item.scope] = adopt_project(connection, item.scope, item.aliases, set(scopes.values()))
            case VersionedMemory() if item.latest.id in excluded:
                source.skipped[REMOVED_BY_OWNER] += 1
            case VersionedMemory():
                versions = [
                    each._replace(memory=each.memory._replace(scope=scope_here(each.memory.scope)))
                    for each in _unmerged(item.versions, excluded)
                ]
                yield VersionedMemory(versions, has_own_scope=source.scope is None)
            case Row() if "scope" in item.fields:
                yield item._replace(fields=item.fields | {"scope": scope_here(item.fields["scope"])})
            case Row() | Link():
                yield item
            case _End():
                source.skipped[LINES_MISSING] += item.missing


def _unmerged(versions: list[Version], excluded: set[str]) -> list[Version]:
    """Drops a merge into an excluded memory, so that this one stands by itself again, as it would after erasing
    here."""
    while len(versions) > 1 and versions[-1].memory.reason == "merged" and versions[-1].successor in excluded:
        versions = versions[:-1]
    return versions


def _check(source: ImportSource) -> set[str]:
    """Validates the whole file. Returns the ids of what was erased here, and of all that the file derives from that.

    Those include its notes from a turn that this vault knows not to be the owner's words.
    """
    excluded: set[str] = set()
    spent: set[str] = set()
    made_from: dict[str, list[str]] = defaultdict(list)
    with source.vault.database.read() as connection:
        sql = "SELECT 1 FROM erased_memory UNION ALL SELECT 1 FROM memory WHERE conversation NOT NULL LIMIT 1"
        key, may_exclude = get_meta(connection, JOURNAL_KEY), scalar(connection, sql)
    for number, item in enumerate(_items(source)):
        if number % _LINES_BETWEEN_PAUSES == 0:
            source.pause()
        if not may_exclude:
            continue
        with source.vault.database.read() as connection:
            if isinstance(item, VersionedMemory):
                if ours := lookup.counterpart(connection, item.latest):
                    is_spent = scalar(connection, "SELECT 1 FROM spent_message WHERE message = ?", ours.n)
                    if is_spent or has_wrong_role(item.latest, ours):
                        spent.add(item.latest.id)
                elif lookup.was_erased(connection, key, item.latest):
                    excluded.add(item.latest.id)
            elif isinstance(item, Row) and (origin := _origin_of(connection, item)):
                derived, made_of = origin
                made_from[made_of].append(derived)
                if lookup.is_erased_id(connection, made_of) or (item.line_type == "lifted" and made_of in spent):
                    excluded.add(derived)
    frontier = set(excluded)
    while frontier := {derived for id in frontier for derived in made_from.get(id, ())} - excluded:
        excluded |= frontier
    return excluded


def _origin_of(connection: Connection, row: Row) -> tuple[str, str] | None:
    """Returns the ids of a derived memory that is not here and of its source, if the row names such a pair."""
    names = {"provenance": ("derived", "source"), "lifted": ("fact", "message")}.get(row.line_type)
    if names is None or lookup.number_of(connection, row.fields[names[0]]):
        return None
    return row.fields[names[0]], row.fields[names[1]]


def _items(source: ImportSource) -> Iterator[ImportRecord | lines.ProjectLine | _End]:
    """Yields the file's parsed lines, with a memory's versions together.

    Exports joined into one file are read in turn.
    """
    broken: Counter[str] = Counter()
    versions: list[Version] = []
    count, is_open = 0, False
    for number, records in enumerate(Lines(source.stream).records(0, None, broken), 1):
        if broken:
            raise _bad_line(number, f"it is a {next(iter(broken))}")
        for record in records:
            if lines.MARK in record:
                _require_readable(record[lines.MARK], was_open=is_open)
                count, is_open = 0, True
            elif not is_open:
                raise _bad_line(number, "it comes after the end")
            elif record.get("type") == "end":
                stated, is_open = record.get("lines"), False
                yield _End(max(stated - count, 0) if isinstance(stated, int) else 0)
            else:
                count += 1
                item = _parsed(record, number, source.vault.features.lines)
                if not isinstance(item, Version):
                    yield item
                    continue
                versions = [*(each for each in versions if each.memory.id == item.memory.id), item]
                if record["type"] == "memory":
                    yield VersionedMemory(versions)
                    versions = []
    if is_open or broken:
        raise Unreadable(CUT_SHORT)


def _require_readable(version: object, *, was_open: bool) -> None:
    if was_open:
        raise Unreadable(CUT_SHORT)
    if type(version) is not int or version < 1:
        raise _bad_line(1, f"`{lines.MARK}` is no version number")
    if version > lines.VERSION:
        raise Unreadable(
            f"export from a newer Remory: its format is {version}, and Remory {__version__} reads up to "
            f"{lines.VERSION} (upgrade Remory)"
        )


def _bad_line(number: int, fault: str) -> Unreadable:
    return Unreadable(f"Remory export with a fault in line {number:,}: {fault} (mend or delete that line)")


def _parsed(
    record: dict[str, Any], number: int, table_lines: dict[str, table.Lines]
) -> Version | Link | Row | lines.ProjectLine:
    name = ""
    try:
        match line_type := record.get("type"):
            case "memory" | "version":
                return _version(lines.MemoryLine.model_validate(record))
            case "link":
                link = lines.LinkLine.model_validate(record)
                return Link(link.from_id, link.to_id, link.relation, link.weight, link.note)
            case "project":
                return lines.ProjectLine.model_validate(record)
            case str() if line_type in table_lines:
                fields = {}
                for name, sort in table_lines[line_type].fields.items():
                    value = _checker(sort).validate_python(record.get(name))
                    fields[name] = to_micros(value) if value is not None and sort.startswith("time") else value
                return Row(line_type, fields)
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        raise _bad_line(number, f"`{name or problem['loc'][0]}`: {problem['msg']}") from None
    raise _bad_line(number, "its `type` is unknown, and may be a newer Remory's")


@functools.cache
def _checker(sort: table.FieldType) -> TypeAdapter[Any]:
    wanted = _TYPES[sort.removesuffix("?")]
    return TypeAdapter(wanted | None if sort.endswith("?") else wanted)


def _version(line: lines.MemoryLine) -> Version:
    fields = {name: value for name, value in line if name in MemoryRecord._fields}
    fields |= {name: to_micros(fields[name]) for name in lines.TIMES if fields[name] is not None}
    fields |= {"n": 0, "tags": pack(line.tags), "keywords": pack(line.keywords)}
    change = Change(to_micros(line.change.time), line.change.actor, line.change.operation)
    memory = with_text(MemoryRecord(**fields), line.text)
    return Version(memory._replace(scope=PRIVATE) if was_kept_secret(memory) else memory, change, line.superseded_by)
