"""Commands for the operations that have none of their own: an option for each argument, and the result as JSON."""

from collections.abc import Iterable
from typing import Any

from remory.cli.invocation import Invocation
from remory.cli.output import show_json
from remory.cli.section import Handler, Section
from remory.operations.base import Operation


def section_for(operations: Iterable[type[Operation[Any]]]) -> Section:
    section = Section("More")
    for operation in operations:
        # The shared help is worded for other commands: there, `note` is why two memories are linked.
        section.command(operation.operation.replace("_", "-"), operation, option_help={})(_handler_for(operation))
    return section


def _handler_for(operation: type[Operation[Any]]) -> Handler:
    def handler(cli: Invocation, **options: object) -> None:
        show_json(cli.call(operation, **options).to_json())

    handler.__doc__ = operation.description()
    return handler
