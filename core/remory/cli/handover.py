"""Handing a command to the running engine, which has Typer and Pydantic imported already.

The engine parses and runs it (`in_engine`), and says what to print. Where it cannot, this process runs it as usual.
"""

import json
import os
from typing import Any

from remory import __version__
from remory.agents.bare_http import ask_engine
from remory.base import locations
from remory.cli import output

_READING = """
anchor-timeline ask boot brief changes check-constraints constraints context dreams entities entity events evidence
extracted fading fetch get graph graph-search history insights learned list mutes neighbours priorities projects
read-diary recall recall-log references stats strength task-diagram timeline topics tree
"""
_WRITING = "bring-back forget link mute remember update"
COMMANDS = frozenset(f"{_READING} {_WRITING}".split())
"""They print only through `output`, open no file, ask nothing, and are harmless to run again."""


def conditions() -> list[str | None]:
    """What the two processes must share for the command to mean the same in both."""
    return [__version__, os.environ.get("TZ")]


def _say_so() -> None:
    output.note("Still waiting for Remory. If it hangs, press Ctrl-C and run `remory stop`.")


def hand_over(arguments: list[str]) -> int | None:
    """Returns the exit status, or None if the command is still to be run."""
    try:
        body = json.dumps({"arguments": arguments, "conditions": conditions()}, ensure_ascii=False).encode()
        directory = os.getcwd()  # noqa: PTH109
        answer = ask_engine(locations.data_folder(), "/command", body, directory=directory, if_slow=_say_so)
        printed: Any = answer["printed"]
    except (OSError, ValueError, KeyError, TypeError):  # the usual way names what is wrong
        return None
    try:
        output.replay(printed)
    except BrokenPipeError:
        os._exit(1)  # quietly: Python would report it again when it flushes
    except OSError as error:
        output.show_error(output.unexpected(error), as_json=False)
        return 1
    return 0
