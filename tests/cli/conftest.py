import functools
import json

import pytest
import typer.testing
from typer.testing import CliRunner

from remory.cli.app import app

# The runner would build all the commands anew for each call, which takes ten times as long as running one.
typer.testing._get_command = functools.cache(typer.testing._get_command)


class Remory:
    """Runs the command line in this process, with no terminal."""

    def run(self, *arguments, input=None):
        words = [str(argument) for argument in arguments]
        return CliRunner().invoke(app, words, input=input, catch_exceptions=False)

    def text(self, *arguments, input=None):
        result = self.run(*arguments, input=input)
        assert result.exit_code == 0, result.output
        return result.stdout

    def json(self, *arguments, input=None):
        return json.loads(self.text(*arguments, "--json", input=input))

    def error(self, *arguments, input=None):
        result = self.run(*arguments, "--json", input=input)
        assert result.exit_code != 0, result.output
        error = json.loads(result.stdout)["error"]
        assert error["message"] and error["hint"]
        return error

    def remember(self, text, *options):
        return self.json("remember", text, *options)["id"]


@pytest.fixture
def remory():
    return Remory()
