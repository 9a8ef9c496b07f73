"""Declaring commands, with what they all share: derived options, `--json`, and errors that give a remedy."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from remory.cli.input import argument_text
from remory.cli.invocation import Invocation
from remory.cli.options import SHARED_HELP, derived_options, without_blanks
from remory.cli.output import show_error, unexpected
from remory.errors import RemoryError
from remory.operations.base import Operation


def examples_section(*examples: str) -> str:
    return "\n".join(["[bold]Examples[/]", *examples]) if examples else ""


class Command(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _name_values(self.get_params(ctx))
        super().format_help(ctx, formatter)


class Group(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _name_values(self.get_params(ctx))
        super().format_help(ctx, formatter)


def _name_values(parameters: list[Any]) -> None:
    """Sets each parameter's metavar. Typer would show Python's types, such as <bool> after every flag."""
    for parameter in parameters:
        if parameter.metavar is None:
            is_option = isinstance(parameter, TyperOption)
            parameter.metavar = ("" if parameter.is_flag else "TEXT") if is_option else parameter.name.upper()


Handler = Callable[..., None]

MemoryId = Annotated[str, typer.Argument(metavar="ID", help="A memory's id, or its first 4 or more characters.")]

_CONTEXT = inspect.Parameter("typer_context", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context)
_JSON = inspect.Parameter(
    "as_json",
    inspect.Parameter.KEYWORD_ONLY,
    default=False,
    annotation=Annotated[bool, typer.Option("--json", help="Print the result, or the error, as JSON.")],
)


class Section:
    """Commands that the help lists together under `panel` or, given a `group`, that follow `remory GROUP`."""

    def __init__(self, panel: str, *, group: str | None = None, summary: str = "") -> None:
        self._panel = panel
        self._group = group
        self._summary = summary
        self._declarations: dict[str, Callable[[typer.Typer], None]] = {}
        self.command_of: dict[str, str] = {}
        """The first command that calls each operation."""

    def has(self, word: str) -> bool:
        """Whether `remory WORD` belongs to it."""
        return word == self._group if self._group else word in self._declarations

    def add_to(self, root: typer.Typer, *, only: str | None = None) -> None:
        """Adds its commands, or `only` the one that is about to run."""
        app = typer.Typer()
        for name, declare in self._declarations.items():
            if self._group or only in (None, name):
                declare(app)
        root.add_typer(
            app,
            name=self._group,
            cls=Group,
            help=self._summary,
            rich_help_panel=self._panel,
            no_args_is_help=True,
        )

    def command(
        self,
        name: str,
        operation: type[Operation[Any]] | None = None,
        *examples: str,
        has_result: bool = True,
        also_calls: tuple[type[Operation[Any]], ...] = (),
        option_help: Mapping[str, str] = SHARED_HELP,
    ) -> Callable[[Handler], Handler]:
        """Returns a decorator that adds a command. The handler takes an Invocation, then its own Typer parameters. If
        it also takes `**options`, it gets one for each argument of `operation` that it does not name itself."""

        def register(handler: Handler) -> Handler:
            for called in filter(None, (operation, *also_calls)):
                self.command_of.setdefault(called.operation, f"{self._group or ''} {name}".strip())
            self._declarations[name] = functools.partial(declare, handler)
            return handler

        def declare(handler: Handler, app: typer.Typer) -> None:
            _, *declared = inspect.signature(handler).parameters.values()
            own = [each.replace(kind=each.KEYWORD_ONLY) for each in declared if each.kind is not each.VAR_KEYWORD]
            derived = []
            if operation and len(own) < len(declared):
                derived = list(derived_options(operation, without={each.name for each in own}, option_help=option_help))
            callback = _callback(handler, {each.name for each in derived})
            _declare(callback, [_CONTEXT, *own, *derived, *([_JSON] if has_result else [])])
            app.command(
                name,
                cls=Command,
                help=inspect.getdoc(handler),
                epilog=examples_section(*examples),
                rich_help_panel=None if self._group else self._panel,
            )(callback)

        return register


def _callback(handler: Handler, derived: set[str]) -> Handler:
    def callback(typer_context: typer.Context, as_json: bool = False, **given: object) -> None:
        arguments = {name: _decoded(value) for name, value in given.items()}
        for name in derived:
            if isinstance(values := arguments[name], list):
                arguments[name] = without_blanks(values)
        try:
            with Invocation(typer_context.command_path, as_json=as_json, host=typer_context.obj) as invocation:
                handler(invocation, **arguments)
        except (BrokenPipeError, EOFError):  # Typer ends quietly on a closed pipe, and on Ctrl-D at a prompt
            raise
        except Exception as error:
            show_error(error if isinstance(error, RemoryError) else unexpected(error), as_json=as_json)
            raise typer.Exit(1) from None

    return callback


def _declare(callback: Any, parameters: list[inspect.Parameter]) -> None:
    callback.__signature__ = inspect.Signature(parameters)
    callback.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}


def _decoded(value: object) -> object:
    """Applies `argument_text` to strings. A Path is left as it came, or it might no longer name its file."""
    if isinstance(value, list):
        return [_decoded(item) for item in value]
    return argument_text(value) if isinstance(value, str) else value
