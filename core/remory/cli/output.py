"""Everything that the command line prints. Stored text is only ever shown as text: no markup, no control codes."""

import codecs
import contextlib
import functools
import io
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from datetime import datetime
from typing import TYPE_CHECKING, Any, ParamSpec, TextIO

from remory.errors import RemoryError, StorageError

if TYPE_CHECKING:  # Rich is imported on first use, which spares `--json` and the bridge
    from rich.console import Console
    from rich.text import Text

Span = str | tuple[str, str]
"""Text, or text with its Rich style."""

ShowProgress = Callable[[str, int, int | None], None]

Printed = tuple[str, Any, Any]
"""The name of a function that prints, with its positional and its named arguments."""

_Parameters = ParamSpec("_Parameters")
_PRINTERS: dict[str, Callable[..., None]] = {}
_recording: ContextVar[list[Printed] | None] = ContextVar("recording", default=None)

_SHORT_ID = 8
_NARROWEST_COLUMN = 20
# C0 but tab and newline, DEL, C1, and the overrides that reverse the order of what follows.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e]")
_UNSAFE_IN_JSON = re.compile(r"[\x7f-\x9f\u2028\u2029\u202d\u202e\ud800-\udfff]")


def prepare_streams() -> None:
    """Sets up stdout and stderr so that printing cannot fail, in a narrow encoding or with no stream at all."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name) or io.TextIOWrapper(io.BytesIO())
        stream.reconfigure(errors="backslashreplace")
        setattr(sys, name, stream)


@contextlib.contextmanager
def recorded() -> Iterator[list[Printed]]:
    """Collects what this thread would print, for `replay` in the process that has the terminal."""
    printed: list[Printed] = []
    token = _recording.set(printed)
    try:
        yield printed
    finally:
        _recording.reset(token)


def is_recorded() -> bool:
    return _recording.get() is not None


def replay(printed: list[Printed]) -> None:
    for name, positional, named in printed:
        _PRINTERS[name](*positional, **named)


def _recordable(printer: Callable[_Parameters, None]) -> Callable[_Parameters, None]:
    @functools.wraps(printer)
    def print_or_record(*positional: _Parameters.args, **named: _Parameters.kwargs) -> None:
        if (printed := _recording.get()) is None:
            printer(*positional, **named)
        else:
            # A table's rows may be a generator.
            printed.append(json.loads(json.dumps((printer.__name__, positional, named), default=list)))

    _PRINTERS[printer.__name__] = printer
    return print_or_record


@_recordable
def say(*spans: Span) -> None:
    _write(sys.stdout, spans)


@_recordable
def note(*spans: Span) -> None:
    """Prints a remark to stderr, so that a pipe receives only the result."""
    _write(sys.stderr, spans)


def warn(message: str, hint: str = "") -> None:
    note((message, "yellow"), f" {hint}".rstrip())


def unexpected(error: Exception) -> RemoryError:
    """Returns the error to show for an exception that is not one of Remory's."""
    import traceback

    if isinstance(error, OSError):
        return StorageError("Reading or writing failed: {error}.", "Check the free space and permissions.", error=error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return RemoryError(
        "Remory failed with {error!r:.200}.",
        "This is a bug, at line {lineno} of {filename}.",
        error=error,
        lineno=place.lineno,
        filename=place.filename,
    )


def show_error(error: RemoryError, *, as_json: bool) -> None:
    if as_json:
        try:
            show_json(error.to_json())
            return
        except BrokenPipeError:
            raise
        except OSError:  # the output itself is what failed
            pass
    note(("Error: ", "bold red"), error.message)
    if error.hint:
        note(error.hint)


@_recordable
def show_json(value: object) -> None:
    """Prints JSON, escaped to ASCII unless the output is UTF-8, so that every character arrives."""
    is_utf8 = codecs.lookup(sys.stdout.encoding).name == "utf-8"
    text = json.dumps(value, ensure_ascii=not is_utf8, indent=2 if sys.stdout.isatty() else None)
    print(_UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text), flush=True)


@_recordable
def table(headings: Sequence[str], rows: Iterable[Sequence[Span]]) -> None:
    """Prints one line a row. A terminal cuts it at its edge, so the longest column belongs last.

    Where that leaves too little of the last column, it gets a line of its own.
    """
    from rich.text import Text

    heading_row: list[Sequence[Span]] = [[(heading, "bold") for heading in headings]] if headings else []
    cells = [[_styled([_on_one_line(span)]) for span in row] for row in [*heading_row, *rows]]
    widths = [max(cell.cell_len for cell in column) for column in zip(*cells, strict=True)]
    console, is_terminal = _console(sys.stdout), sys.stdout.isatty()
    room = console.width - sum(width + 2 for width in widths[:-1])
    is_folded = is_terminal and len(widths) > 1 and room < min(widths[-1], _NARROWEST_COLUMN)
    for row in cells:
        for cell, width in zip(row[:-1], widths, strict=False):
            cell.pad_right(width - cell.cell_len)
        for part in (row[:-1], [Text(), row[-1]]) if is_folded else (row,):
            line = Text("  ").join(part)
            line.rstrip()
            if not is_terminal:
                say(line.plain)
            elif line:
                line.truncate(console.width, overflow="ellipsis")
                console.print(line)


def facts(pairs: Iterable[tuple[str, object]]) -> None:
    table([], [[(label, "dim"), plain(value)] for label, value in pairs if value is not None and value != []])


@contextlib.contextmanager
def progress_bar(*, as_percent: bool = False) -> Iterator[ShowProgress]:
    """Yields a function of (stage, done, total). The bar is drawn only on a terminal, and goes when it is done."""
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    from rich import progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn() if as_percent else progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*columns, console=_console(sys.stderr), transient=True, redirect_stdout=False) as bars:
        tasks: dict[str, progress.TaskID] = {}

        def show(stage: str, done: int, total: int | None) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage, total=total, completed=done)
            bars.update(tasks[stage], completed=done, total=total)

        yield show


def short(identifier: str) -> Span:
    return identifier[:_SHORT_ID], "cyan"


def undo_hint(batch: str) -> Span:
    return f"  (remory undo {batch[:_SHORT_ID]})", "dim"


def truncate(text: str, length: int = 200) -> str:
    start = text.strip()
    return start if len(start) <= length else f"{start[:length]}..."


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"


def plain(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case datetime():
            return _local_time(value)
        case list():
            return ", ".join(map(plain, value))
    return str(value)


def _local_time(moment: datetime) -> str:
    with contextlib.suppress(OSError, OverflowError):  # Windows knows no zone before 1970
        moment = moment.astimezone()
    return f"{moment:%Y-%m-%d %H:%M}"


def _write(stream: TextIO, spans: Sequence[Span]) -> None:
    if stream.isatty():
        _console(stream).print(_styled(spans))
    else:
        print("".join(_without_control_codes(_parts(span)[0]) for span in spans), file=stream, flush=True)


def _console(stream: TextIO) -> "Console":
    from rich.console import Console

    return Console(file=stream, soft_wrap=True, markup=False, emoji=False, highlight=False)


def _styled(spans: Sequence[Span]) -> "Text":
    from rich.text import Text

    return Text.assemble(*((_without_control_codes(text), style) for text, style in map(_parts, spans)))


def _parts(span: Span) -> tuple[str, str]:
    return (span, "") if isinstance(span, str) else span


def _on_one_line(span: Span) -> Span:
    text, style = _parts(span)
    return " ".join(text.split()), style


def _without_control_codes(text: str) -> str:
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))
