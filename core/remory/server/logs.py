"""The engine's log, which ends up on disk unencrypted, and so must never quote a memory."""

import logging
import sys
import threading
import traceback

from remory.errors import RemoryError

log = logging.getLogger(__name__)


def configure_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    handler.addFilter(_redact)
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    threading.excepthook = lambda fault: log.error("A thread failed.", exc_info=fault.exc_value)
    sys.unraisablehook = lambda fault: log.error("Cleaning up failed.", exc_info=fault.exc_value)


def _redact(record: logging.LogRecord) -> bool:
    """Cuts a record down to its place and exception type, since libraries and exceptions quote their input."""
    error = record.exc_info[1] if record.exc_info else None
    if not record.name.startswith("remory"):
        cause = f" ({type(error).__name__})" if error else ""
        record.msg, record.args = f"{record.name}: trouble at {record.filename}:{record.lineno}{cause}", ()
        error = None
    elif isinstance(record.args, tuple):
        record.args = tuple(map(_redacted_argument, record.args))
    record.exc_info, record.exc_text = None, _tracebacks(error) or None
    return True


def _redacted_argument(value: object) -> object:
    return type(value).__name__ if isinstance(value, BaseException) and not isinstance(value, RemoryError) else value


def _tracebacks(error: BaseException | None) -> str:
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return "\n".join(
        f"Traceback:\n{''.join(traceback.format_tb(each.__traceback__))}{type(each).__name__}" for each in chain[::-1]
    )
