"""The command line against the table of operations and the manual."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
import typer

from remory import __version__
from remory.cli.app import COMMAND_OF, app
from remory.operations import OPERATIONS
from tests.support.reference import leaves
from tests.support.served import REMORY

MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in (Path(__file__).parents[2] / "docs").glob("*.md"))

# Arguments that a command asks for or puts together, where the others are its parameters.
ASSEMBLED = {
    "set_passphrase": {"passphrase"},
    "change_settings": {"patch"},
    "change_capture": {"on", "off", "paused", "exclude", "include"},
    "import": {"wait"},
    "hook": {"event"},
    "install_model": {"role"},
    "restore": {"secret"},
    "rotate_key": {"passphrase"},
}


COMMANDS = dict(leaves(typer.main.get_command(app)))


@pytest.mark.parametrize("name", OPERATIONS)
def test_every_operation_has_a_command_with_all_its_arguments(name):
    command = COMMANDS[COMMAND_OF[name]]
    parameters = {parameter.name for parameter in command.params}
    assert set(OPERATIONS[name].model_fields) - parameters == ASSEMBLED.get(name, set())
    assert "as_json" in parameters or name == "hook"  # which prints its client's own JSON


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name, remory):
    assert f"Usage: remory {name}" in remory.text(*name.split(), "--help")
    assert [parameter.name for parameter in COMMANDS[name].params if len(parameter.help or "") < 5] == []


def test_the_examples_in_the_help_and_the_manual_parse():
    texts = [command.epilog for command in COMMANDS.values()]
    texts += [re.sub(r" # .*", "", block) for block in re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)]
    command = r"""remory ([a-z](?:'[^'\n]*'|"[^"\n]*"|[^\n<>|&#])*)"""
    examples = [found.strip() for text in texts for found in re.findall(command, text)]
    assert len(examples) > 30
    for example in examples:
        words = shlex.split(example)
        length = 1 if words[0] in COMMANDS else 2
        COMMANDS[" ".join(words[:length])].make_context("remory", words[length:])


def test_help_is_grouped_and_uncluttered(remory):
    shown = remory.text("--help")
    assert shown.index("Memories") < shown.index("Search") < shown.index("Vault") < shown.index("Examples")
    assert "completion" not in shown and "<bool>" not in shown
    assert remory.text("--version") == f"remory {__version__}\n"


def test_a_mistyped_command_line_is_json_when_that_was_asked_for(remory):
    assert "--limti" in remory.error("list", "--limti", "3")["message"]
    assert "--limit" in remory.error("list", "--limit", "many")["message"]
    assert "'recall'" in remory.error("recal")["message"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["remember", "  "], "empty"),
        (["remember"], "empty"),
        (["remember", "tea", "--kind", "drink"], "'preference'"),
        (["remember", "tea", "--time", "soon"], "ISO 8601"),
        (["recall", "tea", "--limit", "101"], "100"),
        (["update", "abcd"], "nothing to change"),
        (["merge", "abcd"], "at least 2"),
        (["agents", "token", "Owner"], "lower-case"),
        (["add-messages", "absent.json"], "no file absent.json"),
        (["add-messages", "."], "Cannot read"),
        (["erase", "abcd"], "no terminal"),
        (["init", "--passphrase"], "No passphrase"),
        (["mcp", "--tools", "most"], "default, all"),
        (["mcp", "--agent", "owner"], "Cannot act as 'owner'"),
    ],
)
def test_bad_input_gets_its_cause_and_a_remedy_before_any_vault_is_made(arguments, cause, remory, home):
    result = remory.run(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr and len(result.stderr.splitlines()) == 2
    assert not home.vault.exists()


def install_tray(tmp_path, monkeypatch, name, source):
    """Shadows the installed package's entry points with one for a tray app of the test's own."""
    metadata = tmp_path / "site" / "remory-0.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Name: remory\nVersion: 0\n")
    (metadata / "entry_points.txt").write_text(f"[remory.apps]\ntray = {name}:main\n")
    (metadata.parent / f"{name}.py").write_text(source)
    monkeypatch.setenv("PYTHONPATH", str(metadata.parent))


def test_no_command_starts_the_tray_app(tmp_path, monkeypatch):
    install_tray(tmp_path, monkeypatch, "working_tray", "def main(): return 7")
    assert subprocess.run(REMORY).returncode == 7


def test_a_tray_app_that_cannot_load_points_to_serve(tmp_path, monkeypatch):
    install_tray(tmp_path, monkeypatch, "broken_tray", "raise ImportError('libEGL.so.1 is missing')")
    result = subprocess.run(REMORY, capture_output=True, text=True)
    assert result.returncode == 1
    assert "libEGL" in result.stderr and "remory serve" in result.stderr
