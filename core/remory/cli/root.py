"""The `remory` command: its help and its sections. Each is imported only when the search for a command reaches it."""

import importlib
from collections.abc import Iterable, Iterator
from typing import Annotated, Any

import typer

from remory import __version__
from remory.cli import output
from remory.cli.section import Group, Section, examples_section
from remory.errors import InvalidInput
from remory.phrase import Phrase

# In the order of the help. Each is a module of `commands`, and a name in it.
_SECTIONS = (
    "memories.section",
    "ask.section",
    "recall.section",
    "conversations.section",
    "graph.links_section",
    "history.section",
    "review.section",
    "dream.section",
    "graph.entities_section",
    "learning.section",
    "strength.section",
    "backup.section",
    "transfer.export_section",
    "admin.reindex_section",
    "working.section",
    "paths.section",
    "projects.section",
    "transfer.import_section",
    "capture.section",
    "admin.status_section",
    "doctor.section",
    "vault.section",
    "engine.section",
    "desktop.section",
    "connect.section",
    "hooks.section",
    "connect.agents_group",
    "admin.settings_group",
    "models.section",
    "transfer.imports_group",
)


def sections() -> Iterator[Section]:
    for module, name in (each.split(".") for each in _SECTIONS):
        yield getattr(importlib.import_module(f"remory.cli.commands.{module}"), name)


def app_for(word: str) -> typer.Typer | None:
    """Returns an app that has only `remory WORD`, which is far quicker to build. None if no section has that."""
    section = next((each for each in sections() if each.has(word)), None)
    return app_with([section], only=word) if section else None


def app_with(chosen: Iterable[Section], *, only: str | None = None) -> typer.Typer:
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
    app.callback(invoke_without_command=True)(_start)
    for section in chosen:
        section.add_to(app, only=only)
    return app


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
