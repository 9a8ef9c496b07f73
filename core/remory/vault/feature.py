"""What a feature gives the engine: its handlers, settings, workers and tables."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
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
    """The parts of all features, for look-up."""

    def __init__(self, *features: Feature) -> None:
        self.handlers: dict[type, Handler] = {
            value.operation: value
            for feature in features
            for value in _values_in(feature.handlers)
            if isinstance(getattr(value, "operation", None), type)
        }
        self.settings: dict[str, Setting[Any]] = {
            value.key: value
            for feature in features
            for value in _values_in(feature.settings)
            if isinstance(value, Setting)
        }
        self.workers = [worker for feature in features for worker in feature.workers]
        self.tables = [*TABLES, *(table for feature in features for table in feature.tables)]
        exported = (table.export for table in self.tables if isinstance(table.export, Lines))
        self.lines = {lines.type: lines for lines in sorted(exported, key=lambda lines: lines.position)}
        """What the tables add to an export, by type and in order."""


def _values_in(modules: tuple[ModuleType, ...]) -> Iterator[Any]:
    """The modules' constants and functions, and the values of their dictionaries."""
    for module in modules:
        for name, value in vars(module).items():
            if not name.startswith("__"):
                yield from value.values() if isinstance(value, dict) else (value,)
