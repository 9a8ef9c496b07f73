"""Backups, restoring, verifying, and changing the key."""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from remory.cli import prompts
from remory.cli.input import piped_secret
from remory.cli.invocation import Invocation
from remory.cli.output import counted, megabytes, note, plain, say, table, warn
from remory.cli.section import Section
from remory.client.in_process import owner_client
from remory.errors import InvalidInput, NeedsPassphrase, WrongKey
from remory.operations.backup import (
    BackedUp,
    Backup,
    BackupList,
    ListBackups,
    Restore,
    Restored,
    Rotated,
    RotateKey,
    Verified,
    Verify,
)
from remory.operations.base import Operation, ResultT
from remory.operations.vault import Notice, Status

section = Section("Vault")

_PASSPHRASE_VARIABLE = "REMORY_PASSPHRASE"


@section.command("backup", Backup, "remory backup", "remory backup /media/stick/remory.backup")
def backup(
    cli: Invocation,
    path: Annotated[str | None, typer.Argument(metavar="[FILE]", help="A file, or a folder to put it in.")] = None,
) -> None:
    """Write the vault to one encrypted file, and check it.

    With no FILE it is kept, rotated and uploaded as a scheduled backup is.
    """
    made = cli.call(Backup, path=None if path is None else file_to_write(path))
    cli.show(made, _show_backup)
    if any(notice.code == "upload_failed" for notice in made.notices):
        raise SystemExit(1)


def _show_backup(made: BackedUp) -> None:
    place = made.uploaded if made.uploaded and not Path(made.path).exists() else made.path
    say(f"Backed up {_memories(made.memories or 0)} to {place} ({megabytes(made.size)}), and checked it.")
    if made.uploaded not in (None, place):
        say(f"Uploaded it to {made.uploaded}.")
    if made.dropped:
        say(f"Deleted {counted(made.dropped, 'older backup')}.")
    _show_notices(made.notices)


@section.command("backups", ListBackups)
def backups(cli: Invocation) -> None:
    """List the backups on this computer, and the vaults that restores replaced."""
    cli.client = cli.enter_context(owner_client(cli.home, opens_vault=False))
    cli.show(cli.client.run(ListBackups()), _show_backups)


def _show_backups(found: BackupList) -> None:
    rows = [
        [
            plain(each.created),
            "damaged" if each.problem else plain(each.reason),
            plain(each.memories),
            megabytes(each.size),
            each.path,
        ]
        for each in found.backups
    ]
    if rows:
        table(["MADE", "WHY", "MEMORIES", "SIZE", "PATH"], rows)
    else:
        say(f"There is no backup in {found.folder} yet. `remory backup` makes one.")
    if found.next:
        note(f"The next is due at {plain(found.next)}.")
    if found.uploaded:
        note(f"The last upload was at {plain(found.uploaded)}.")
    if found.upload_waiting:
        note("The newest is waiting to be uploaded.")
    _show_notices(found.notices)


@section.command("restore", Restore, "remory restore FILE --preview", "remory restore FILE < recovery-key.txt")
def restore(
    cli: Invocation,
    path: Annotated[str, typer.Argument(metavar="FILE", help="A backup, or the folder of a replaced vault.")],
    preview: Annotated[bool, typer.Option("--preview", help="Check it and say what would change.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Check a backup, then put it in the vault's place.

    The replaced vault is kept. On a new computer, type or pipe in the passphrase or the recovery key.
    """
    passphrase = os.environ.get(_PASSPHRASE_VARIABLE) or None
    asks = not (yes or preview or passphrase) and prompts.can_confirm() and cli.home.vault.exists()
    request = cli.request(Restore, path=_full_path(path), secret=passphrase, preview=preview or asks)
    cli.client = cli.enter_context(owner_client(cli.home, opens_vault=False))
    result = _run_with_secret(cli, request, "secret", "Passphrase or recovery key of the backup")
    if asks:
        _show_restored(result, preview=True)
        if not prompts.confirm("Restore it?"):
            raise InvalidInput("Nothing was restored.", "The vault is as it was.")
        request.preview = False
        result = cli.client.run(request)
    cli.show(result, lambda _: _show_restored(result, preview=preview))


def _show_restored(result: Restored, *, preview: bool) -> None:
    if preview:
        then = " If it is restored:" if result.notices else ""
        say(f"The backup of {plain(result.created)} is sound, and has {_memories(result.memories)}.{then}")
    else:
        say(f"Restored {_memories(result.memories)} from the backup of {plain(result.created)}.")
    if result.kept:
        say(f"The replaced vault is kept in {result.kept}. Delete that folder when you no longer need it.")
    _show_notices(result.notices)


@section.command("verify", Verify)
def verify(cli: Invocation) -> None:
    """Check the vault for damage, and for changes made behind Remory's back.

    Exits with 1 if there are any.
    """
    cli.client = cli.enter_context(owner_client(cli.home, opens_vault=False))
    report = cli.run(Verify())
    cli.show(report, _show_report)
    if not report.ok:
        raise SystemExit(1)


def _show_report(report: Verified) -> None:
    for problem in report.problems:
        say(problem.message)
    if unlisted := report.problem_count - len(report.problems):
        say(f"And {unlisted:,} more.")
    checked = f"Checked: {', '.join(report.checks)}."
    if report.ok:
        entries = counted(report.journal_entries or 0, "journal entry", "journal entries")
        say(("The vault is sound", "green"), f", with {_memories(report.memories or 0)} and {entries}. {checked}")
    else:
        say((f"Found {counted(report.problem_count, 'problem')}.", "bold red"), f" {checked}")
        note(report.hint or "")


@section.command("rotate-key", RotateKey, "remory rotate-key --new-recovery-key")
def rotate_key(
    cli: Invocation,
    new_recovery_key: Annotated[bool, typer.Option("--new-recovery-key", help="Replace the recovery key too.")] = False,
) -> None:
    """Encrypt the vault under a new key. Older backups still open.

    A vault with a passphrase needs it: typed, piped in, or in REMORY_PASSPHRASE.
    """
    passphrase = os.environ.get(_PASSPHRASE_VARIABLE) or None
    request = cli.request(RotateKey, passphrase=passphrase, new_recovery_key=new_recovery_key)
    cli.run(Status())
    cli.show(_run_with_secret(cli, request, "passphrase", "Passphrase"), _show_rotation)


def _show_rotation(rotated: Rotated) -> None:
    say("The vault has a new key.")
    if rotated.recovery_key:
        note("This is the new recovery key. Keep the old one too while you keep backups from before today.")
        say((rotated.recovery_key, "bold"))
        note("Once it is safe, `remory recovery-key --saved` ends the reminders.")


def _run_with_secret(cli: Invocation, request: Operation[ResultT], field: str, label: str) -> ResultT:
    """Reads or asks for a secret only once it proves to be needed, and leaves it in the request."""
    try:
        return cli.client.run(request)
    except (NeedsPassphrase, WrongKey):
        may_ask = prompts.can_ask_secret() and not os.environ.get(_PASSPHRASE_VARIABLE)
        if not (secret := piped_secret() or (prompts.ask_secret(label) if may_ask else "")).strip():
            raise
    if secret != secret.strip():  # the spaces may be part of it, or have come along with a paste
        with contextlib.suppress(WrongKey):
            setattr(request, field, secret)
            return cli.client.run(request)
    setattr(request, field, secret.strip())
    return cli.client.run(request)


def file_to_write(given: str) -> str:
    """Returns the absolute path for the engine to write. Refuses standard output, which the engine does not share."""
    if given in ("-", "/dev/stdout"):
        raise InvalidInput("This cannot be written to standard output.", "Name a file, or a folder to put it in.")
    return _full_path(given)


def _full_path(given: str) -> str:
    if not given.strip():
        raise InvalidInput("The file's name is empty.", "Name a file.")
    return given if given.startswith("~") else os.path.join(Path.cwd(), given)  # noqa: PTH118 (it keeps a final slash)


def _memories(number: int) -> str:
    return counted(number, "memory", "memories")


def _show_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        warn(notice.message, notice.hint)
