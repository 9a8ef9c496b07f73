"""Looking at the real vault: through the running engine or, since starting one would change it, by reading alone."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, field

from remory.base.endpoint import Endpoint, claim_home, find_engine
from remory.base.home import Home
from remory.cli.doctor.chat import stored_choice
from remory.cli.doctor.findings import Finding, failed, ok, warning
from remory.client.http import HttpClient
from remory.errors import NeedsPassphrase, Unreachable
from remory.features.backup import catalogue
from remory.features.capture.settings import PAUSED, SOURCES
from remory.features.connect.agents import agent_view
from remory.operations.agents import Agent, Agents
from remory.operations.backup import BackupList, ListBackups
from remory.operations.capture import CaptureSource, CaptureStatus
from remory.operations.models import ListModels, ModelInfo
from remory.operations.settings import GetSettings
from remory.operations.vault import State, Status
from remory.store.database import connect, get_meta, scalar, translated_errors
from remory.store.keyfile import KeyFile, as_recovery_key
from remory.store.keys import RECOVERY_KEY_SAVED, Keys, has_passphrase
from remory.store.records import AgentRecord, select
from remory.store.schema.migrations import MIGRATIONS
from remory.store.settings import stored_settings
from remory.store.verify.journal_head import lost_changes
from remory.vault.settings import EMBEDDING_FILE, EMBEDDING_URL

_VAULT = "vault"
_ANSWER_SECONDS = 20
# These have checks of their own.
_REPORTED_ELSEWHERE = (
    "no_embedder",
    "no_reader",
    "newer_embedder",
    "port",
    "recovery_key",
    "capture_paused",
    "chat_failing",
    "chat_failed_check",
    "chat_unchecked",
    "prompt",
)


@dataclass
class Observed:
    """The settings that later checks need. A field is None where the vault could not be read."""

    agents: list[Agent] | None = None
    captured: list[str] | None = None
    is_paused: bool = False
    watchers: list[CaptureSource] = field(default_factory=list)
    has_other_embedder: bool = False
    chat: list[ModelInfo] | None = None
    """The chosen chat model, if there is one."""


def check_vault(home: Home, observed: Observed) -> Iterator[Finding]:
    if not home.has_vault:
        observed.agents, observed.captured, observed.chat = [], [], []
        yield warning(_VAULT, f"There is no vault in {home.folder} yet.", "Run `remory init`.")
    elif endpoint := find_engine(home):
        yield from _ask_engine(endpoint, observed)
    elif home.locked_marker.exists() and home.vault.exists():
        yield warning(_VAULT, "The vault was locked by its owner.", "Run `remory unlock`.")
    elif lock := claim_home(home):
        try:
            findings = list(_read_closed_vault(home, observed))
        finally:
            lock.release()
        yield from findings
    else:
        yield warning(_VAULT, "Another Remory command is using the vault.", "Let it finish, then repeat this.")


def _ask_engine(endpoint: Endpoint, observed: Observed) -> Iterator[Finding]:
    _require_answer(endpoint)
    client = HttpClient(endpoint)
    state = client.run(State())
    if state.state != "open":
        report = warning if state.locked_by_owner else failed
        yield report(_VAULT, state.problem or "The vault is locked.", state.hint or "Run `remory unlock`.")
        return
    status, capture = client.run(Status()), client.run(CaptureStatus())
    observed.agents = client.run(Agents()).agents
    observed.watchers = [source for source in capture.sources if source.state != "off"]
    observed.captured, observed.is_paused = [source.name for source in observed.watchers], capture.paused
    observed.chat = [model for model in client.run(ListModels()).models if model.role == "chat" and model.chosen]
    values = client.run(GetSettings()).values
    observed.has_other_embedder = bool(values[EMBEDDING_FILE.key] or values[EMBEDDING_URL.key])
    yield ok(_VAULT, f"Open, in process {endpoint.pid}. Active memories: {status.memories:,}.")
    yield _recovery_key(is_saved=all(notice.code != "recovery_key" for notice in status.notices))
    if status.memories:
        yield check_backups(client.run(ListBackups()))
    of_watchers = [source.problem for source in observed.watchers if source.problem]
    for notice in status.notices:
        if notice.code not in _REPORTED_ELSEWHERE and not any(problem in notice.message for problem in of_watchers):
            yield (failed if notice.code in ("embedder_failing", "lost_changes") else warning)(
                _VAULT, notice.message, notice.hint
            )


def _require_answer(endpoint: Endpoint) -> None:
    """Fails if the engine does not answer in time. The client itself would wait for ever on a hung engine."""
    with contextlib.closing(endpoint.connection(_ANSWER_SECONDS)) as connection:
        try:
            connection.request("GET", "/health")
            connection.getresponse().close()
        except OSError as error:
            raise Unreachable(
                "The engine is running, but does not answer ({error}).",
                "End process {pid}, then start Remory again.",
                error=error,
                pid=endpoint.pid,
            ) from error


def _read_closed_vault(home: Home, observed: Observed) -> Iterator[Finding]:
    keys, passphrase = Keys(home), os.environ.get("REMORY_PASSPHRASE")
    try:
        if passphrase and (has_passphrase(home) or as_recovery_key(passphrase)):
            key = keys.key_from_secret(passphrase)
        else:
            key = keys.key_from_keyring(may_prompt=False)
    except NeedsPassphrase as error:
        if KeyFile.load(home.key_file).in_keyring:
            raise
        yield warning(_VAULT, error.message, "Start Remory and run `remory unlock`, or set REMORY_PASSPHRASE.")
        return
    with translated_errors(home.vault), contextlib.closing(connect(home.vault, key)) as connection:
        connection.execute("PRAGMA query_only = ON")
        if (version := scalar(connection, "PRAGMA user_version")) > len(MIGRATIONS):
            yield failed(_VAULT, "The vault was written by a newer Remory.", "Upgrade Remory.")
            return
        if version < len(MIGRATIONS):
            yield warning(_VAULT, "The vault is in an earlier format.", "Start Remory, which upgrades it.")
            return
        settings = stored_settings(connection)
        observed.agents = [agent_view(agent) for agent in select(connection, AgentRecord, "1")]
        observed.captured, observed.is_paused = settings[SOURCES], settings[PAUSED]
        observed.has_other_embedder = bool(settings[EMBEDDING_FILE] or settings[EMBEDDING_URL])
        observed.chat = stored_choice(home, connection, settings)
        yield ok(_VAULT, f"{home.vault} opens. Remory is not running.")
        if lost := lost_changes(home, connection):
            yield failed(_VAULT, lost.message, lost.hint)
        yield _recovery_key(is_saved=bool(get_meta(connection, RECOVERY_KEY_SAVED)))
        if scalar(connection, "SELECT 1 FROM memory LIMIT 1"):
            yield check_backups(catalogue.overview(home, lambda: contextlib.nullcontext(connection)))


def _recovery_key(*, is_saved: bool) -> Finding:
    if is_saved:
        return ok("recovery key", "Saved.")
    message = "Not saved. Without it, a lost keyring or passphrase loses the vault."
    return warning("recovery key", message, "Run `remory recovery-key`.")


_BACKUPS = "backups"


def check_backups(found: BackupList) -> Finding:
    newest = next((each for each in found.backups if each.reason != "replaced"), None)
    if newest and newest.problem:
        return warning(_BACKUPS, newest.problem, "Run `remory backup`.")
    if newest:
        return ok(_BACKUPS, f"The newest is of {newest.created:%Y-%m-%d %H:%M}: {newest.path}.")
    if found.uploaded:
        return ok(_BACKUPS, f"The last upload was at {found.uploaded:%Y-%m-%d %H:%M}.")
    message = f"There is none in {found.folder}. Scheduled ones are made only while Remory runs."
    return warning(_BACKUPS, message, "Run `remory backup`.")
