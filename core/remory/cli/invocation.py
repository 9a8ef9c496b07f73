"""One run of one command: its way to the engine, and the form that its result takes."""

import contextlib
import functools
import subprocess
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from remory.base.home import Home
from remory.cli import output, prompts
from remory.client.http import Client, HttpClient
from remory.client.in_process import LocalClient, owner_client
from remory.errors import InvalidInput, Locked, NeedsPassphrase, RemoryError
from remory.operations.base import Operation, Result, ResultT
from remory.operations.memories import Advised, Screened
from remory.operations.vault import State, Status, VaultStatus

OperationT = TypeVar("OperationT", bound=Operation[Any])
ShownT = TypeVar("ShownT", bound=Result)
_Value = TypeVar("_Value")

_POLL_SECONDS = 0.1
_CATCH_UP_SECONDS = 10
_STOP_SECONDS = 60


def working_directory() -> Path | None:
    try:
        return Path.cwd()
    except OSError:  # it was deleted
        return None


def _stop(engine: "subprocess.Popen[bytes]") -> None:
    """Stops the engine and waits, so that the next command finds the vault free."""
    if engine.stdin:
        engine.stdin.close()
    try:
        engine.wait(_STOP_SECONDS)
    except subprocess.TimeoutExpired:
        engine.kill()


def _warn_of_masking(kinds: list[str]) -> None:
    from remory.masking.private_spans import REASONS  # slow to import

    if secrets := [kind for kind in kinds if kind not in REASONS]:
        output.warn(f"Secrets were masked: {', '.join(secrets)}.", "`remory remember` keeps them.")
    for kind in filter(kinds.__contains__, REASONS):
        output.warn(f"Left out: {REASONS[kind]}.", "Only the scope private keeps such text.")


class Invocation(contextlib.ExitStack):
    """What each command is given: it calls operations, and shows their results as text or JSON."""

    def __init__(self, command: str, *, as_json: bool, host: Client | None = None) -> None:
        """`host` is the engine that the command was handed to, and runs in."""
        super().__init__()
        self.home = Home.from_environment()
        self.as_json = as_json
        self.passphrase: str | None = None
        self._command = command
        self._host = host
        self._has_own_engine = False

    @functools.cached_property
    def client(self) -> Client:
        """The owner's client. It opens on first use, so that bad input is refused before an engine or a vault is
        made."""
        if self._host:
            return self._host
        return self.enter_context(owner_client(self.home, directory=working_directory(), passphrase=self.passphrase))

    @property
    def engine_is_running(self) -> bool:
        """Whether an engine runs that outlives this command."""
        return bool(self._host) or (isinstance(self.client, HttpClient) and not self._has_own_engine)

    def share_engine(self) -> None:
        """Joins the running engine, or starts a serving one that ends with the command. A long command calls this
        before it uses `client`, since an engine in this process would shut bridges and hooks out."""
        from remory.client.launch import ensure_engine

        launched = ensure_engine(self.home, tied=True)
        self.client = HttpClient(launched.endpoint, directory=working_directory())
        if launched.process is None:
            return
        self._has_own_engine = True
        self.callback(_stop, launched.process)
        # Such an engine serves on when the vault does not open. One in this process would have said why.
        state = self.client.run(State())
        if state.code not in (None, Locked.code, NeedsPassphrase.code):
            raise RemoryError.from_json({"error": {"code": state.code, "message": state.problem, "hint": state.hint}})

    def request(self, operation: type[OperationT], /, **arguments: object) -> OperationT:
        try:
            return operation.parse(arguments)
        except InvalidInput as error:
            raise InvalidInput(error.message, "See `{command} --help`.", command=self._command) from None

    def run(self, request: Operation[ResultT]) -> ResultT:
        return self._with_open_vault(lambda: self.client.run(request))

    def _with_open_vault(self, work: Callable[[], _Value]) -> _Value:
        """Does the work. At a terminal, asks for what a new or locked vault needs, and tries again."""
        client = self.client
        try:
            return work()
        except Locked:
            if self._host or not prompts.can_ask_secret() or (state := client.run(State())).locked_by_owner:
                raise
        prompts.open_vault(client, state)
        return work()

    def call(self, operation: type[Operation[ResultT]], /, **arguments: object) -> ResultT:
        return self.run(self.request(operation, **arguments))

    def show(self, result: ShownT, view: Callable[[ShownT], None]) -> None:
        if self.as_json:
            output.show_json(result.to_json())
        else:
            view(result)
            if isinstance(result, Screened) and result.masked:
                _warn_of_masking(result.masked)
            if isinstance(result, Screened) and result.made_private:
                output.warn(
                    "It holds a secret, so it is kept whole in the scope private, which no agent can see.",
                    "If it is no secret, move it with `remory update ID --scope global`.",
                )
            for warning in result.warnings if isinstance(result, Advised) else ():
                output.warn(warning)

    def wait_for_jobs(self, seconds: float = float("inf")) -> VaultStatus:
        seen: deque[VaultStatus] = deque(maxlen=1)

        def count_pending() -> int:
            seen.append(self.run(Status()))
            return seen[0].pending_jobs

        _wait_for_none(count_pending, seconds)
        return seen[0]

    def catch_up(self) -> None:
        """Prepares for a search. With no engine running, nothing else would embed what earlier commands stored."""
        client = self.client
        if self.engine_is_running or not isinstance(client, LocalClient):
            return
        if self._with_open_vault(lambda: _wait_for_none(client.work_before_search, _CATCH_UP_SECONDS)):
            output.warn(
                "Some memories can be found only by keyword so far.", "`remory status --wait` indexes the rest."
            )


def _wait_for_none(count_pending: Callable[[], int], seconds: float) -> int:
    """Shows a bar while jobs are pending, and returns how many are left."""
    if not (pending := count_pending()):
        return 0
    deadline = time.monotonic() + seconds
    done = 0
    with output.progress_bar() as show_progress:
        while pending and time.monotonic() < deadline:
            show_progress("Indexing", done, done + pending)
            time.sleep(_POLL_SECONDS)
            before, pending = pending, count_pending()
            done += max(0, before - pending)
    return pending
