"""Reading and changing settings."""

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
from remory.cli.output import Span, glimpse, note, say, show_json, table, undo_hint
from remory.cli.section import Section
from remory.errors import InvalidInput
from remory.features.admin.configuration import advice_for_lore_key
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
from remory.phrase import Phrase

section = Section("Set-up", group="settings", summary="List, read and change settings.")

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


@section.command("list", GetSettings)
def list_settings(cli: Invocation) -> None:
    """List every setting with its value."""
    cli.show(cli.run(GetSettings()), _show_settings)


def _show_settings(current: SettingValues) -> None:
    def value(setting: SettingInfo) -> Span:
        is_default = current.values.get(setting.key) == setting.default
        return glimpse(_written(current, setting.key), _LISTED_CHARACTERS), "dim" if is_default else "bold"

    table(["KEY", "VALUE", "MEANING"], [[(each.key, "cyan"), value(each), each.help] for each in current.settings])


@section.command("get", GetSettings)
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


@section.command("set", ChangeSettings)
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


@section.command("reset", ChangeSettings)
def reset(cli: Invocation, keys: Annotated[list[str], typer.Argument(help="One or more settings.")]) -> None:
    """Restore the defaults of settings."""
    current = cli.run(GetSettings())
    _change(cli, {_find(current, key).key: None for key in keys})


@section.command("dialect", GetDialectSettings)
def dialect(cli: Invocation) -> None:
    """Show your defaults in the vecrecall tool set."""
    cli.show(cli.run(GetDialectSettings()), _show_dialect)


@section.command("set-dialect", ChangeDialectSettings, "remory settings set-dialect --scope project:shop")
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
    """As `remory settings set` would take it."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
