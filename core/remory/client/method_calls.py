"""From a method's Python values to an operation."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import TypeAlias

from remory.base.unicode import well_formed
from remory.operations.base import Arguments, Operation, ResultT

StrPath: TypeAlias = str | os.PathLike[str]


class MethodsBase(ABC):
    """The base of the generated `Methods`, which turns a method's arguments into a request for `run`."""

    @abstractmethod
    def run(self, request: Operation[ResultT]) -> ResultT: ...

    def _call(self, operation: type[Operation[ResultT]], /, **arguments: object) -> ResultT:
        return self.run(operation.parse(_plain(arguments)))


def full_paths(given: object) -> object:
    """Makes a path, or a list of them, absolute, since the engine may have another working directory.

    What is no path is left to be refused.
    """
    if isinstance(given, list | tuple):
        return [full_paths(each) for each in given]
    if not given or not isinstance(given, str | os.PathLike):
        return given
    return str(Path(os.path.expanduser(given)).absolute())  # noqa: PTH111 (`Path.expanduser` raises for an unknown user)


def _plain(value: object) -> object:
    """Converts a value to what JSON would carry, so that a call means the same with or without the app."""
    match value:
        case str():
            return value if value.isascii() else well_formed(value)
        case date():
            return value.isoformat()
        case os.PathLike():
            return full_paths(value)
        case Mapping():
            return {key: _plain(each) for key, each in value.items()}
        case Iterable() if not isinstance(value, bytes | Arguments):
            return [_plain(each) for each in value]
    return value
