"""Asking the owner at a terminal."""

import contextlib
import getpass
import os
import sys
from collections.abc import Iterator

from remory.cli.input import piped_secret, stdin_is_piped
from remory.cli.output import warn
from remory.client.http import Client
from remory.errors import InvalidInput, NeedsPassphrase, WrongKey
from remory.operations.vault import CreateVault, EngineState, SetPassphrase, Unlock

_ATTEMPTS = 3


def can_ask_secret() -> bool:
    """Whether the process is in a terminal's foreground, even with text piped in. A background job that asked would
    freeze."""
    if not sys.stderr.isatty():
        return False
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            return os.tcgetpgrp(sys.stderr.fileno()) == os.getpgrp()
    return not stdin_is_piped()


def can_confirm() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def ask(question: str) -> str:
    print(f"{question} ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


def confirm(question: str, *, default: bool = False) -> bool:
    answer = ask(f"{question} {'[Y/n]' if default else '[y/N]'}").lower()
    return answer in ("y", "yes") if answer else default


def ask_secret(label: str) -> str:
    try:
        return getpass.getpass(f"{label}: ")
    except UnicodeDecodeError:
        raise InvalidInput("The terminal's encoding is not the locale's.", "Set LANG to match it.") from None


def new_passphrase() -> str:
    """Reads a new passphrase from piped input, or else asks for it twice."""
    if not (passphrase := piped_secret()) and not can_ask_secret():
        raise InvalidInput("No passphrase was given.", "Run this in a terminal, or pipe the passphrase in.")
    return _long_enough(passphrase) if passphrase else _ask_new_passphrase()


def open_vault(client: Client, state: EngineState) -> EngineState:
    """Creates or unlocks the vault. A locked keyring gets the first chance, with a prompt of its own."""
    with contextlib.suppress(NeedsPassphrase, WrongKey):
        return client.run(CreateVault() if state.state == "new" else Unlock())
    return ask_to_open(client, state)


def ask_to_open(client: Client, state: EngineState) -> EngineState:
    if state.state == "new":
        warn("There is no usable keyring, so the new vault needs a passphrase.")
        return client.run(CreateVault.parse({"passphrase": _ask_new_passphrase()}))
    label = "Passphrase or recovery key" if state.has_passphrase else "Recovery key"
    for _ in range(_ATTEMPTS - 1):
        try:
            return unlock_with(client, ask_secret(label))
        except (WrongKey, InvalidInput) as error:
            warn(error.message)
    return unlock_with(client, ask_secret(label))


def unlock_with(client: Client, secret: str) -> EngineState:
    """Unlocks with a secret, with or without the spaces at its ends, which may have come along with a paste."""
    if not secret.strip():
        raise InvalidInput("No passphrase or recovery key was given.", "Run `remory unlock` and give one.")
    if secret != secret.strip():
        with contextlib.suppress(WrongKey, NeedsPassphrase):
            return client.run(Unlock.parse({"secret": secret}))
    return client.run(Unlock.parse({"secret": secret.strip()}))


@contextlib.contextmanager
def terminal_restored() -> Iterator[None]:
    """Restores the terminal's echo on leaving. A prompt on another thread cannot, if the process ends while it
    waits."""
    if sys.platform == "win32" or not can_ask_secret():
        yield
        return
    import termios

    settings = termios.tcgetattr(sys.stderr)
    try:
        yield
    finally:
        with contextlib.suppress(termios.error):
            if can_ask_secret():
                termios.tcsetattr(sys.stderr, termios.TCSANOW, settings)


def _ask_new_passphrase() -> str:
    for _ in range(_ATTEMPTS):
        try:
            passphrase = _long_enough(ask_secret("New passphrase"))
        except InvalidInput as error:
            warn(error.message)
            continue
        if ask_secret("Type it again") == passphrase:
            return passphrase
        warn("The two differ.")
    raise InvalidInput("No passphrase was set.", "Try again, with the same 8 or more characters both times.")


def _long_enough(passphrase: str) -> str:
    try:
        return SetPassphrase.parse({"passphrase": passphrase}).passphrase
    except InvalidInput:
        raise InvalidInput(
            "A passphrase has 8 to 1,000 characters.", "A few unrelated words make a good one."
        ) from None
