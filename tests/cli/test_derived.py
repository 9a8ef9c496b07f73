"""The command that an operation gets when it has none of its own."""

import json
from typing import Literal

import typer
from pydantic import Field
from typer.testing import CliRunner

from remory.cli.commands.derived import section_for
from remory.operations.base import Operation, Result
from remory.operations.memories import Get, Remember


class WaterPlants(Operation[Result], name="water_plants"):
    """Water the plants of a room."""

    room: str
    note: str = Field("", description="A line for the log")
    max_litres: int = 2
    source: Literal["tap", "rain"] = "tap"
    skipped_plants: list[str] = Field(default_factory=list)
    dry_run: bool = False


def app_with(*operations):
    app = typer.Typer()
    section_for(operations).add_to(app)
    return app


def test_it_runs_its_operation_and_prints_json(remory):
    app = app_with(Remember, Get)
    stored = CliRunner().invoke(app, ["remember", "--text", "Ferns like shade", "--tag", "plants", "--tag", "home"])
    assert stored.exit_code == 0, stored.output
    memory = remory.json("get", json.loads(stored.stdout)["id"])
    assert (memory["text"], set(memory["tags"])) == ("Ferns like shade", {"plants", "home"})


def test_a_missing_argument_is_named():
    result = CliRunner().invoke(app_with(WaterPlants), ["water-plants", "--json"])
    assert result.exit_code == 1
    assert "room" in json.loads(result.stdout)["error"]["message"]


def test_each_option_has_help_with_or_without_a_description():
    app = app_with(WaterPlants)
    command = typer.main.get_command(app).commands["water-plants"]
    assert {each.opts[0]: each.help for each in command.params if each.name != "as_json"} == {
        "--room": "The room; required.",
        "--note": "A line for the log.",
        "--max-litres": "The max litres; default 2.",
        "--source": "The source: tap, rain; default tap.",
        "--skipped-plants": "The skipped plants. Repeat it for more, or give '' for none.",
        "--dry-run": "Turn on dry run.",
    }
    assert "Water the plants of a room." in CliRunner().invoke(app, ["water-plants", "--help"]).stdout
