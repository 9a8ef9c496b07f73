"""What the page for people who come from another tool says of Remory, against the live tables."""

import fnmatch
import re
from pathlib import Path

import pytest
import typer

from remory import __file__ as package
from remory.cli.app import app
from remory.engine.features import FEATURES
from remory.features.admin.lore_settings import advice_for_lore_key
from remory.features.connect.clients import CLIENTS
from remory.operations import OPERATIONS, TOOL_SET_NAMES
from remory.operations.memories import Remember
from tests.cli.conftest import remory  # noqa: F401 - a fixture
from tests.support.reference import DOCS, leaves

PAGE = (DOCS / "other-tools.md").read_text(encoding="utf-8")
COMMANDS = dict(leaves(typer.main.get_command(app)))
OPTIONS = {option for command in COMMANDS.values() for parameter in command.params for option in parameter.opts}


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def exists(name, source):
    if name.startswith("REMORY_"):
        return f'"{name.partition("=")[0]}"' in source
    if not name.startswith("remory "):
        return bool(fnmatch.filter((*FEATURES.settings, *OPERATIONS, *Remember.model_fields, *OPTIONS), name))
    words = name.split()[1:]
    length = 2 if " ".join(words[:2]) in COMMANDS else 1
    if not (command := COMMANDS.get(" ".join(words[:length]))):
        return False
    options = {option for parameter in command.params for option in parameter.opts}
    return set(words[length:]) <= {*options, *CLIENTS, *TOOL_SET_NAMES}


@pytest.fixture(scope="module")
def source():
    return "".join(path.read_text(encoding="utf-8") for path in Path(package).parent.rglob("*.py"))


def test_all_that_the_page_names_of_remory_exists(source):
    """Remory's side is the last column of each system's table, and any command. Values are not looked up."""
    rows = re.findall(r"([^|]*)\|$", PAGE.partition("## Memory Engine")[2], re.MULTILINE)
    names = {*quoted("".join(rows)), *(name for name in quoted(PAGE) if name.startswith("remory "))}
    names -= {"global", "project:NAME", "agent:NAME", "session:ID", "domain/a/b", "mp_set_wing"}
    assert len(names) > 100
    assert [name for name in sorted(names) if not exists(name, source)] == []
    assert not any(exists(name, source) for name in ("remory recall --wing", "remory distill", "cache.on", "REMORY_X"))


def test_each_key_that_only_lore_has_gets_advice_that_holds(source):
    table = PAGE.partition("The other keys are refused")[2].partition("\n## ")[0]
    keys = [key for row in re.findall(r"^\|([^|]*)", table, re.MULTILINE) for key in quoted(row) if "." in key]
    assert len(keys) > 15
    assert [key for key in keys if key in FEATURES.settings or not advice_for_lore_key(key)] == []
    assert [name for key in keys for name in quoted(advice_for_lore_key(key)) if not exists(name, source)] == []


def test_the_command_line_gives_that_advice(remory):  # noqa: F811
    assert remory.error("settings", "set", "cache.enabled", "false")["hint"] == advice_for_lore_key("cache.enabled")
