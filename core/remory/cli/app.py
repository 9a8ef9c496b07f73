"""The `remory` command: its help and its sections."""

from typing import Annotated, Any

import typer

from remory import __version__
from remory.cli import output
from remory.cli.commands import (
    admin,
    ask,
    backup,
    capture,
    connect,
    conversations,
    derived,
    desktop,
    doctor,
    dream,
    engine,
    graph,
    history,
    hooks,
    learning,
    memories,
    models,
    paths,
    projects,
    recall,
    review,
    strength,
    transfer,
    vault,
    working,
)
from remory.cli.section import Group, examples_section
from remory.errors import InvalidInput
from remory.operations import OPERATIONS
from remory.phrase import Phrase


class _Root(Group):
    def invoke(self, ctx: Any) -> Any:
        """Runs the command. With `--json`, a mistyped command line is reported as JSON too."""
        as_json = "--json" in ctx.args
        try:
            return super().invoke(ctx)
        except typer.TyperException as error:
            if not as_json:
                raise
            command = f"remory {ctx.invoked_subcommand or ''}".strip()
            output.show_error(
                InvalidInput(error.format_message(), Phrase("See `{command} --help`.", command=command)), as_json=True
            )
            raise typer.Exit(error.exit_code) from None


app = typer.Typer(
    name="remory",
    cls=_Root,
    add_completion=False,
    rich_markup_mode="rich",
    # Its tracebacks would print local variables, and so memories and passphrases.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
    epilog=examples_section(
        'remory remember "Staging deploys need the VPN"',
        "remory recall how do I deploy",
        "remory list --kind decision --json",
        "remory COMMAND --help",
    ),
)
# In the order of the help.
_SECTIONS = [
    memories.section,
    ask.section,
    recall.section,
    conversations.section,
    graph.links_section,
    history.section,
    review.section,
    dream.section,
    graph.entities_section,
    learning.section,
    strength.section,
    backup.section,
    transfer.export_section,
    admin.reindex_section,
    working.section,
    paths.section,
    projects.section,
    transfer.import_section,
    capture.section,
    admin.status_section,
    doctor.section,
    vault.section,
    engine.section,
    desktop.section,
    connect.section,
    hooks.section,
    connect.agents_group,
    admin.settings_group,
    models.section,
    transfer.imports_group,
]
_SECTIONS.append(
    derived.section_for(
        operation for name, operation in OPERATIONS.items() if not any(name in each.command_of for each in _SECTIONS)
    )
)
COMMAND_OF = {name: command for each in reversed(_SECTIONS) for name, command in each.command_of.items()}
for _section in _SECTIONS:
    _section.add_to(app)


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """One private memory for all of your AI agents.

    With no command, starts the tray app. The commands work whether or not it is running.
    """
    if version:
        output.say(f"remory {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        output.say(context.get_help())
