"""Checking a vault from its pages up. Nothing is changed, and agents go on writing meanwhile."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any

from sqlcipher3 import dbapi2 as sqlcipher

from remory.base.home import Home
from remory.errors import Damaged
from remory.operations.backup import Problem, Verified
from remory.phrase import Phrase
from remory.store import indexes
from remory.store.database import (
    Checkpoint,
    Connection,
    Database,
    column,
    connect,
    get_meta,
    id_of,
    interruptible,
    no_checkpoint,
    scalar,
    translated_errors,
)
from remory.store.keyfile import KeyFile
from remory.store.keys import RECOVERY_KEY
from remory.store.schema import migrations
from remory.store.table import Table
from remory.store.verify import journal
from remory.store.verify.indexes import index_problems
from remory.store.verify.journal_head import saved_head

Check = Callable[[Connection, Checkpoint], Iterable[Problem]]

_LISTING = "SELECT type || ' ' || name, sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*'"
_REBUILT = {f"table {name}" for name in ("keyword", "keyword_instance", "trait", "vocabulary")}
_MOST_LISTED = 100
_RESTORE = "`remory backups` lists your backups, and `remory restore FILE` puts one back."
_RESTORE_EARLIER = f"{_RESTORE} Take one from before the change: a later one has it too, so verify again afterwards."
_ERASE = "Or, to keep all that was stored since, `remory erase ID` each memory named, then `remory reindex`."
_NEW_KEYS = "Run `remory rotate-key --new-recovery-key`, save the new key, and back up. No memory is lost."
_NO_KEY_FILE = (
    "A vault whose key is in the keyring writes it again when it next opens. For any other, before Remory stops, "
    "run `remory recovery-key` and `remory backup FILE`, then `remory restore FILE` with that key."
)
_REMEDIES = {
    "damaged": _RESTORE,
    "out_of_step": "`remory reindex` builds the indexes again. No memory is lost.",
    "rolled_back": f"{_RESTORE} To go on with the vault as it is, delete `journal-head` in the data folder.",
}


def verify(
    home: Home, database: Database, tables: Sequence[Table], findings: Check, checkpoint: Checkpoint = no_checkpoint
) -> Verified:
    """`findings` checks what has been drawn from the memories by rules that the store does not know."""
    report = Verified(ok=True, checks=[], problems=[], problem_count=0)
    head = saved_head(home)  # before the snapshot, so that it cannot be ahead of it
    try:
        with database.long_snapshot() as connection, interruptible(connection, checkpoint):
            connection.text_factory = lambda raw: raw.decode(errors="replace")
            _check_file(report, database, connection)
            if report.ok:
                _check_contents(report, connection, tables, head, findings, checkpoint)
                _check_keys(report, home, connection)
    except Damaged as error:
        _add(report, "pages", [_damage(error.message)])
    except sqlcipher.OperationalError as error:
        _add(report, "pages", [_damage(f"The vault's tables are not as Remory made them: {error}.")])
    return report


def _check_file(report: Verified, database: Database, connection: Connection) -> None:
    if next(_page_problems(connection), None):
        # A page that was just being written fails too.
        with database.writes_paused():
            _add(report, "pages", _page_problems(connection))
    if report.ok:
        _add(report, "pages", chain(_structure_problems(connection), _schema_problems(connection)))


def _check_contents(
    report: Verified,
    connection: Connection,
    tables: Sequence[Table],
    head: tuple[int, bytes] | None,
    findings: Check,
    checkpoint: Checkpoint,
) -> None:
    report.memories = scalar(connection, "SELECT count(*) FROM memory")
    report.journal_entries = scalar(connection, "SELECT count(*) FROM journal")
    _add(report, "journal", journal.chain_problems(connection, head))
    _add(report, "records", chain(journal.record_problems(connection), journal.table_problems(connection, tables)))
    if indexes.is_current(connection):
        _add(report, "indexes", index_problems(connection, tables, checkpoint))
    _add(report, "indexes", findings(connection, checkpoint))


def _add(report: Verified, check: str, problems: Iterable[Problem]) -> None:
    if check not in report.checks:
        report.checks.append(check)
    for problem in problems:
        report.ok = False
        report.problem_count += 1
        report.hint = report.hint or _remedy(problem)
        if len(report.problems) < _MOST_LISTED:
            report.problems.append(problem)


def _remedy(problem: Problem) -> str:
    if problem.memory_id and problem.kind in ("edited", "inserted"):
        return f"{_RESTORE_EARLIER} {_ERASE}"
    return _REMEDIES.get(problem.kind, _RESTORE_EARLIER)


def unreadable(error: Damaged) -> Verified:
    """The report on a vault that does not even open."""
    return Verified(ok=False, checks=["pages"], problems=[_damage(error.message)], problem_count=1, hint=error.hint)


def damage_in(path: Path, key: bytes, checkpoint: Checkpoint = no_checkpoint) -> str | None:
    """The first fault in the pages or the structure of a copy, which may be of any format."""
    try:
        with translated_errors(path), closing(connect(path, key)) as connection, interruptible(connection, checkpoint):
            problem = next(chain(_page_problems(connection), _structure_problems(connection)), None)
    except Damaged:
        return "It cannot be decrypted."
    return problem.message if problem else None


def _page_problems(connection: Connection) -> Iterator[Problem]:
    for (fault,) in connection.execute("PRAGMA cipher_integrity_check"):
        yield _damage(f"The file is damaged: {fault}.")


def _structure_problems(connection: Connection) -> Iterator[Problem]:
    for fault in column(connection, "PRAGMA integrity_check"):
        if "fts5" in fault.lower():  # it holds nothing that cannot be built again
            yield Problem(
                check="pages", kind="out_of_step", message=Phrase("The keyword index is damaged: {fault}.", fault=fault)
            )
        elif fault != "ok":
            yield _damage(f"The file's structure is damaged: {fault}.")


def _check_keys(report: Verified, home: Home, connection: Connection) -> None:
    """Backups are wrapped under the recovery key that is in the vault, which must be the one that the owner saved."""
    try:
        wrapping = KeyFile.load(home.key_file).recovery
    except Damaged as error:
        message, remedy = error.message, _NO_KEY_FILE
    else:
        if wrapping.open(str(get_meta(connection, RECOVERY_KEY)).replace("-", ""), id_of(connection)):
            return
        message = Phrase(
            "The vault's recovery key does not open {key_file}: one of the two was damaged or changed.",
            key_file=home.key_file,
        )
        remedy = _NEW_KEYS
    report.hint = report.hint or remedy
    _add(report, "records", [Problem(check="records", kind="damaged", message=message)])


def _damage(message: str) -> Problem:
    return Problem(check="pages", kind="damaged", message=message)


def _schema_problems(connection: Connection) -> Iterator[Problem]:
    """The schema against what the migrations make. A trigger runs with each write, so it counts as much as a row."""
    with closing(sqlcipher.connect(":memory:", isolation_level=None)) as model:
        for migration in migrations.MIGRATIONS:
            migration(model)
        expected = _definitions(model)
    found = _definitions(connection)
    for name in sorted(expected.keys() | found.keys()):
        if name not in found:
            yield _schema_problem("removed", name, "removed")
        elif name in expected and expected[name] != found[name]:
            yield _schema_problem("edited", name, "changed")
        elif name not in expected and not name.startswith("table "):  # nothing reads a stranger's table
            yield _schema_problem("inserted", name, "added")
    for name in sorted(_REBUILT - found.keys()) if indexes.is_current(connection) else ():
        yield _schema_problem("out_of_step", name, "removed")


def _definitions(connection: Connection) -> dict[str, list[str]]:
    return {name: str(sql).split() for name, sql in connection.execute(_LISTING).fetchall()}


def _schema_problem(kind: Any, name: str, fate: str) -> Problem:
    return Problem(
        check="pages",
        kind=kind,
        message=Phrase("The {name} was {fate} behind Remory's back.", name=name[:100], fate=fate),
    )
