"""Running an operation for REST or MCP in a worker thread, off the event loop."""

import logging
import traceback
from collections.abc import Callable
from typing import Any, TypeVar

from anyio import to_thread

from remory.engine.engine import Engine
from remory.errors import RemoryError
from remory.operations.base import Operation, Result
from remory.vault.access import Credentials

log = logging.getLogger(__name__)

_Value = TypeVar("_Value")


async def run_operation(
    engine: Engine,
    operation: type[Operation[Any]],
    arguments: Callable[[], object],
    credentials: Credentials,
    *,
    templates: bool = False,
) -> dict[str, Any]:
    """Parses the arguments and runs the operation in a thread, and returns the result as JSON."""

    def run() -> dict[str, Any]:
        result: Result = engine.run(operation.parse(arguments()), credentials)
        return result.to_json(templates=templates)

    return await run_in_thread(operation.operation, run)


async def run_in_thread(name: str, work: Callable[[], _Value]) -> _Value:
    """Returns the result of `work`. An unexpected exception is logged, and raised as a RemoryError."""

    def run() -> _Value:
        try:
            return work()
        except RemoryError:
            raise
        except Exception as error:
            # The exception's own text could quote a memory, so the log gets only its type and place.
            frames = "".join(traceback.format_tb(error.__traceback__))
            log.error("%s failed with %s\n%s", name, type(error).__name__, frames)
            raise RemoryError(
                "{name} failed because of a fault in Remory ({kind}).",
                "Please report it, with the end of Remory's log.",
                name=name,
                kind=type(error).__name__,
            ) from None

    return await to_thread.run_sync(run)
