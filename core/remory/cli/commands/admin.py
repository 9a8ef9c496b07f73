"""The vault's status and statistics, reindexing, and reading and changing settings."""

import contextlib
import difflib
import json
import math
from typing import Annotated

import typer

from remory.base.unicode import well_formed_json
from remory.cli import prompts
from remory.cli.input import STDIN, piped_secret, text_or_stdin
from remory.cli.invocation import Invocation
from remory.cli.output import (
    Span,
    counted,
    facts,
    megabytes,
    note,
    say,
    show_json,
    table,
    truncate,
    undo_hint,
    warn,
)
from remory.cli.section import Section
from remory.client.http import HttpClient
from remory.errors import InvalidInput
from remory.features.admin.lore_settings import advice_for_lore_key
from remory.operations.reindex import Reindex
from remory.operations.settings import (
    ChangeDialectSettings,
    ChangeSettings,
    DialectSettings,
    GetDialectSettings,
    GetSettings,
    SettingInfo,
    SettingsChanged,
    SettingValues,
)
from remory.operations.vault import EngineState, RetryJobs, State, Statistics, Stats, Status, VaultStatus
from remory.phrase import Phrase

status_section = Section("Status")
reindex_section = Section("Vault")
settings_group = Section("Set-up", group="settings", summary="List, read and change settings.")

Key = Annotated[str, typer.Argument(help="As `remory settings list` shows it.")]

_LISTED_CHARACTERS = 24
_BOOLEANS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_EXPECTED = {
    "boolean": "true or false",
    "integer": "a whole number, such as 1200",
    "number": "a number, such as 0.5",
    "list": 'a JSON list, such as ["one", "two"]',
    "texts": 'a JSON object, such as {"name": "text"}',
}


@status_section.command("status", Status, "remory add-messages chat.json && remory status --wait", also_calls=(State,))
def status(
    cli: Invocation,
    wait: Annotated[bool, typer.Option("--wait", help="First wait until the background jobs are done.")] = False,
) -> None:
    """Show whether the vault is open, and what needs attention."""
    if wait:
        cli.share_engine()
    state = cli.client.run(State())
    if state.state != "open":
        cli.show(state, lambda closed: _show_closed(cli, closed))
    else:
        cli.show(cli.wait_for_jobs() if wait else cli.run(Status()), lambda status: _show_status(cli, status))


def _whereabouts(cli: Invocation) -> list[tuple[str, object]]:
    endpoint = cli.client.endpoint if cli.engine_is_running and isinstance(cli.client, HttpClient) else None
    engine = f"{endpoint.url} (process {endpoint.pid})" if endpoint else "not running"
    return [("folder", cli.home.folder), ("engine", engine)]


def _show_closed(cli: Invocation, state: EngineState) -> None:
    facts([("vault", "not created yet" if state.state == "new" else "locked"), *_whereabouts(cli)])
    show_problem(state)


def _show_status(cli: Invocation, status: VaultStatus) -> None:
    elsewhere = f" (not on this machine: {status.chat_host})" if status.chat_host else ""
    facts(
        [
            ("vault", "open"),
            *_whereabouts(cli),
            ("project", status.project),
            ("memories", status.memories),
            ("questions", f"{status.questions:,} (remory review)" if status.questions else None),
            ("embedder", status.embedder or "none"),
            ("reranker", status.reranker),
            ("chat model", status.chat_model and status.chat_model + elsewhere),
            ("pending jobs", status.pending_jobs),
            ("failed jobs", status.failed_jobs or None),
        ]
    )
    show_notices(status)


def show_problem(state: EngineState) -> None:
    if state.problem:
        warn(state.problem, state.hint or "")


def show_notices(status: VaultStatus) -> None:
    for notice in status.notices:
        warn(notice.message, notice.hint)


@status_section.command("stats", Stats)
def stats(cli: Invocation, **options: object) -> None:
    """Count memories by status, kind, scope, topic and tag."""
    cli.show(cli.call(Stats, **options), _show_statistics)


def _show_statistics(figures: Statistics) -> None:
    breakdowns = {
        "By status": figures.by_status,
        "By kind": figures.by_kind,
        "By scope": figures.by_scope,
        "Top topics": figures.top_topics,
        "Top tags": figures.top_tags,
    }
    for heading, counts in breakdowns.items():
        if counts:
            say((heading, "bold"))
            facts(counts.items())
            say()
    facts(
        [
            ("conversations", figures.conversations),
            ("links", figures.links),
            ("embedded", figures.embedded),
            ("oldest", figures.oldest),
            ("newest", figures.newest),
            ("vault size", figures.vault_bytes and megabytes(figures.vault_bytes)),
        ]
    )


@status_section.command("retry-jobs", RetryJobs)
def retry_jobs(cli: Invocation) -> None:
    """Look for new models, and queue failed background jobs again."""
    cli.show(cli.run(RetryJobs()), lambda result: say(f"Queued {counted(result.retried, 'job')} again."))


@reindex_section.command("reindex", Reindex)
def reindex(
    cli: Invocation, wait: Annotated[bool, typer.Option(help="Wait until the keyword index is rebuilt.")] = True
) -> None:
    """Build the search indexes, the graph and all else that is derived again.

    Recall goes on meanwhile. If it is interrupted, it goes on when Remory next runs.
    """
    if wait:
        cli.share_engine()
    done = cli.call(Reindex, wait=wait)
    memories = counted(done.memories, "memory", "memories")
    cli.show(done, lambda _: say(f"{'Reindexed' if wait else 'Began to reindex'} {memories}."))
    if not cli.as_json:
        rest = "Vectors, the graph and descriptions follow" if wait else "It goes on"
        note(f"{rest} whenever Remory is running, or now with `remory status --wait`.")


@settings_group.command("list", GetSettings)
def list_settings(cli: Invocation) -> None:
    """List every setting with its value."""
    cli.show(cli.run(GetSettings()), _show_settings)


def _show_settings(current: SettingValues) -> None:
    def value(setting: SettingInfo) -> Span:
        is_default = current.values.get(setting.key) == setting.default
        return truncate(_written(current, setting.key), _LISTED_CHARACTERS), "dim" if is_default else "bold"

    table(["KEY", "VALUE", "MEANING"], [[(each.key, "cyan"), value(each), each.help] for each in current.settings])


@settings_group.command("get", GetSettings)
def get(cli: Invocation, key: Key) -> None:
    """Show one setting's value, with its meaning, default and range."""
    current = cli.run(GetSettings())
    setting = _find(current, key)
    if cli.as_json:
        known = {"configured": current.secret_configured[key]} if setting.secret else {"value": current.values[key]}
        show_json(setting.to_json() | known)
        return
    say(_written(current, key))
    limits = {"Default": setting.default, "Minimum": setting.minimum, "Maximum": setting.maximum}
    shown = [f"{label} {_as_typed(value)}." for label, value in limits.items() if value not in (None, "", [], {})]
    note((" ".join([f"{setting.help.rstrip('.')}.", *shown]), "dim"))


@settings_group.command("set", ChangeSettings)
def set_value(
    cli: Invocation,
    key: Key,
    value: Annotated[
        str | None, typer.Argument(help="Or - to read it. Leave a secret out, to type it hidden or pipe it in.")
    ] = None,
) -> None:
    """Change a setting."""
    setting = _find(cli.run(GetSettings()), key)
    if setting.secret and value in (None, STDIN):
        value = (piped_secret() or (prompts.ask_secret(key) if prompts.can_ask_secret() else "")).strip() or None
    if value is None:
        raise InvalidInput("No value was given for {key}.", "Give one, or run `remory settings reset {key}`.", key=key)
    _change(cli, {key: _parsed(setting, text_or_stdin(value))})


@settings_group.command("reset", ChangeSettings)
def reset(cli: Invocation, keys: Annotated[list[str], typer.Argument(help="One or more settings.")]) -> None:
    """Restore the defaults of settings."""
    current = cli.run(GetSettings())
    _change(cli, {_find(current, key).key: None for key in keys})


@settings_group.command("dialect", GetDialectSettings)
def dialect(cli: Invocation) -> None:
    """Show your defaults in the vecrecall tool set."""
    cli.show(cli.run(GetDialectSettings()), _show_dialect)


@settings_group.command("set-dialect", ChangeDialectSettings, "remory settings set-dialect --scope project:shop")
def set_dialect(cli: Invocation, **options: object) -> None:
    """Change your defaults in the vecrecall tool set."""
    cli.show(cli.call(ChangeDialectSettings, **options), _show_dialect)


def _show_dialect(own: DialectSettings) -> None:
    rows = {"scope": own.scope or "(not set)", "identity": own.identity or "(empty)", "min_score": own.min_score}
    table(["NAME", "VALUE"], [[(name, "cyan"), str(value)] for name, value in rows.items()])


def _change(cli: Invocation, patch: dict[str, object]) -> None:
    def show(changed: SettingsChanged) -> None:
        say(", ".join(f"{key} = {_written(changed, key) or '(empty)'}" for key in patch), undo_hint(changed.batch))

    cli.show(cli.call(ChangeSettings, patch=patch), show)


def _find(current: SettingValues, key: str) -> SettingInfo:
    settings = {setting.key: setting for setting in current.settings}
    if key not in settings:
        close = difflib.get_close_matches(key, settings, n=1)
        hint = f"Did you mean `{close[0]}`?" if close else "`remory settings list` shows them all."
        raise InvalidInput(Phrase("There is no setting `{key}`.", key=key), advice_for_lore_key(key) or hint)
    return settings[key]


def _parsed(setting: SettingInfo, text: str) -> object:
    with contextlib.suppress(KeyError, ValueError, RecursionError):
        match setting.type:
            case "text":
                return text
            case "boolean":
                return _BOOLEANS[text.strip().lower()]
            case "integer":
                return int(text)
            case "number" if math.isfinite(number := float(text)):
                return number
            case "list" if isinstance(items := json.loads(well_formed_json(text.encode())), list):
                return items
            case "texts" if isinstance(texts := json.loads(well_formed_json(text.encode())), dict):
                return texts
    raise InvalidInput(
        "{key} cannot be {text!r}.",
        "It takes {expected}.",
        key=setting.key,
        text=text[:80],
        expected=_EXPECTED[setting.type],
    )


def _written(current: SettingValues, key: str) -> str:
    if key in current.secret_configured:
        return "(set)" if current.secret_configured[key] else "(not set)"
    return _as_typed(current.values[key])


def _as_typed(value: object) -> str:
    """Returns a value as `remory settings set` would take it."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
