"""What a feature gives the engine: its handlers, settings, workers and tables."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from remory.base.settings import Setting
from remory.operations.base import Operation, Result
from remory.store.table import Lines, Table
from remory.store.tables import TABLES
from remory.vault.workers import Service

if TYPE_CHECKING:
    from remory.vault.call import Call

Handler = Callable[["Call", Any], Result]
_HandlerT = TypeVar("_HandlerT", bound=Handler)


def handles(operation: type[Operation[Any]]) -> Callable[[_HandlerT], _HandlerT]:
    """Marks a function as an operation's handler. It serves once a `Feature` names its module."""

    def mark(handler: _HandlerT) -> _HandlerT:
        vars(handler)["operation"] = operation
        return handler

    return mark


@dataclass(frozen=True)
class Feature:
    handlers: tuple[ModuleType, ...] = ()
    """Modules with `@handles` functions."""
    settings: tuple[ModuleType, ...] = ()
    """Modules that declare `Setting`s."""
    workers: tuple[type[Service], ...] = ()
    """Started with the vault by a serving engine, and not by one that lives for a single command."""
    tables: tuple[Table, ...] = ()


class Features:
    """The parts of all features, for look-up. Each is imported once it is needed, so that a command starts soon."""

    def __init__(self, package: str, *names: str) -> None:
        """The feature `name` is the constant `NAME` in the module `package.name.feature`."""
        self._package = package
        self._names = names
        self._handlers: dict[type, Handler] = {}

    def handler(self, operation: type) -> Handler:
        """Returns the operation's handler, looking first in the feature that is named like its module."""
        if operation not in self._handlers:
            likely = operation.__module__.rpartition(".")[2]
            for feature in self._each(sorted(self._names, key=lambda name: name != likely)):
                marked = ((getattr(value, "operation", None), value) for value in _values_in(feature.handlers))
                self._handlers |= {handled: handler for handled, handler in marked if isinstance(handled, type)}
                if operation in self._handlers:
                    break
        return self._handlers[operation]

    @cached_property
    def settings(self) -> dict[str, Setting[Any]]:
        values = (value for feature in self._each() for value in _values_in(feature.settings))
        return {value.key: value for value in values if isinstance(value, Setting)}

    @cached_property
    def workers(self) -> list[type[Service]]:
        return [worker for feature in self._each() for worker in feature.workers]

    @cached_property
    def tables(self) -> list[Table]:
        return [*TABLES, *(table for feature in self._each() for table in feature.tables)]

    @cached_property
    def lines(self) -> dict[str, Lines]:
        """What the tables add to an export, by type and in order."""
        exported = (table.export for table in self.tables if isinstance(table.export, Lines))
        return {lines.type: lines for lines in sorted(exported, key=lambda lines: lines.position)}

    def _each(self, names: Sequence[str] = ()) -> Iterator[Feature]:
        for name in names or self._names:
            yield getattr(import_module(f"{self._package}.{name}.feature"), name.upper())


def _values_in(modules: tuple[ModuleType, ...]) -> Iterator[Any]:
    """The modules' constants and functions, and the values of their dictionaries."""
    for module in modules:
        for name, value in vars(module).items():
            if not name.startswith("__"):
                yield from value.values() if isinstance(value, dict) else (value,)
