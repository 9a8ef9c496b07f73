"""The app with every command: for the help, and for a word that names none of the sections' commands."""

from remory.cli.commands import derived
from remory.cli.root import app_with, sections
from remory.operations import OPERATIONS

_SECTIONS = list(sections())
_SECTIONS.append(
    derived.section_for(
        operation for name, operation in OPERATIONS.items() if not any(name in each.command_of for each in _SECTIONS)
    )
)
COMMAND_OF = {name: command for each in reversed(_SECTIONS) for name, command in each.command_of.items()}
app = app_with(_SECTIONS)
