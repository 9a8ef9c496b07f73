"""Creating the vault, locking it, and its keys."""

import contextlib
import os
import sys
from typing import Annotated

import typer

from remory.cli import prompts
from remory.cli.commands.admin import show_notices
from remory.cli.input import piped_secret
from remory.cli.invocation import Invocation
from remory.cli.output import note, say, warn
from remory.cli.section import Section
from remory.errors import Conflict, Locked, NeedsPassphrase, WrongKey
from remory.operations.vault import (
    CreateVault,
    EngineState,
    Lock,
    RecoveryKey,
    SetPassphrase,
    ShowRecoveryKey,
    State,
    Status,
    Unlock,
)

section = Section("Vault")

_PASSPHRASE_VARIABLE = "REMORY_PASSPHRASE"


@section.command("init", CreateVault, "remory init", "remory init --passphrase")
def init(
    cli: Invocation,
    passphrase: Annotated[
        bool, typer.Option("--passphrase", help="Use a passphrase, typed or piped in, in place of the OS keyring.")
    ] = False,
) -> None:
    """Create the vault, and show its recovery key.

    Any other command also creates the vault if there is none.
    """
    existed = cli.home.vault.exists()
    if existed and passphrase:
        raise Conflict(
            "There is already a vault in {folder}.",
            "`remory passphrase` gives it a passphrase.",
            folder=cli.home.folder,
        )
    state = _create(cli, prompts.new_passphrase() if passphrase else None)
    summary = f"{'There is already a' if existed else 'Created the'} vault in {cli.home.folder}."
    cli.show(state, lambda _: say(summary))
    if state.state != "open":
        return
    if not existed and not cli.as_json and sys.stdout.isatty() and prompts.can_confirm():
        _show_recovery_key(cli, cli.run(ShowRecoveryKey()))
    show_notices(cli.run(Status()))


def _create(cli: Invocation, passphrase: str | None) -> EngineState:
    cli.passphrase = passphrase  # or an engine that starts with no vault would at once make one in the keyring
    state = cli.client.run(State())
    if state.state != "new":
        return state
    try:
        return cli.client.run(CreateVault(passphrase=passphrase))
    except NeedsPassphrase:
        if not prompts.can_ask_secret():
            raise
    return prompts.ask_to_open(cli.client, state)


@section.command("unlock", Unlock, "remory unlock", "remory unlock < recovery-key.txt")
def unlock(
    cli: Invocation,
    secret: Annotated[str | None, typer.Argument(help="Best left out, since a shell's history keeps it.")] = None,
) -> None:
    """Open the vault with the keyring, the passphrase or the recovery key.

    Tries the keyring first, then what is piped in, then asks.
    """
    if secret is None:
        with contextlib.suppress(Locked, NeedsPassphrase, WrongKey):
            state = cli.client.run(State())
            cli.show(state if state.state == "open" else cli.client.run(Unlock()), _show_open)
            return
    state = prompts.unlock_with(cli.client, secret) if secret is not None else _unlock_by_hand(cli)
    cli.show(state, _show_open)
    if state.has_passphrase and not cli.engine_is_running and not os.environ.get(_PASSPHRASE_VARIABLE):
        warn(
            "No engine is running to keep it open, so a vault with no key in the keyring will ask again.",
            "Start one with `remory` or `remory serve`.",
        )


def _unlock_by_hand(cli: Invocation) -> EngineState:
    state = cli.client.run(State())
    if state.state == "new":
        raise Locked("There is no vault to unlock.", "Create one with `remory init`.")
    if secret := piped_secret():
        return prompts.unlock_with(cli.client, secret)
    if not prompts.can_ask_secret():
        raise NeedsPassphrase(
            "The vault needs its {value}recovery key.",
            "Run `remory unlock` in a terminal, or pipe it in.",
            value="passphrase or " if state.has_passphrase else "",
        )
    return prompts.ask_to_open(cli.client, state)


def _show_open(_: EngineState) -> None:
    say("The vault is open.")


@section.command("lock", Lock)
def lock(cli: Invocation) -> None:
    """Close the vault until you unlock it, across restarts too."""
    cli.show(cli.client.run(Lock()), lambda _: say("The vault is locked until you run `remory unlock`."))


@section.command("passphrase", SetPassphrase)
def change_passphrase(cli: Invocation) -> None:
    """Set or change the passphrase, typed or piped in."""
    cli.run(Status())  # a locked vault asks for the old passphrase before the new one
    cli.show(cli.call(SetPassphrase, passphrase=prompts.new_passphrase()), lambda _: say("The passphrase is set."))
    note("Backups made before now keep the passphrase of their time. The recovery key opens them too.")
    if os.environ.get(_PASSPHRASE_VARIABLE):
        warn(f"{_PASSPHRASE_VARIABLE} is set.", "Change it to the new passphrase, or unset it.")


@section.command("recovery-key", ShowRecoveryKey, "remory recovery-key --saved > /media/stick/remory-key.txt")
def recovery_key(
    cli: Invocation,
    saved: Annotated[bool, typer.Option("--saved", help="Record that it is saved, which ends the reminders.")] = False,
) -> None:
    """Show the key that opens the vault when all else is lost."""
    cli.show(cli.run(ShowRecoveryKey(saved=saved)), lambda key: _show_recovery_key(cli, key))


def _show_recovery_key(cli: Invocation, key: RecoveryKey) -> None:
    note("This recovery key opens the vault if the keyring and passphrase are lost. Keep it away from this computer.")
    say((key.recovery_key, "bold"))
    if key.saved:
        return
    if prompts.can_confirm() and prompts.confirm("Have you saved it?"):
        cli.run(ShowRecoveryKey(saved=True))
    else:
        note("Once it is safe, `remory recovery-key --saved` ends the reminders.")
