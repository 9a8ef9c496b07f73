"""Reading and writing one JSON message a line on standard input and output, whatever the locale."""

import functools
import json
import os
import select
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass

from remory.base.limits import MAX_REQUEST_BYTES
from remory.base.unicode import ENVELOPE_BYTES

_SKIP_BYTES = 1 << 16


@dataclass(frozen=True)
class OversizedLine:
    """All that is kept of a line over the limit: its two ends, one of which holds the request's id."""

    head: bytes
    tail: bytes


@functools.cache
def claim_stdout() -> int:
    """Returns a private descriptor for standard output, and sends whatever else prints there to standard error."""
    private = os.dup(1)
    os.dup2(2, 1)
    return private


class Stdio:
    """Reads requests and writes replies. `closed` is set once nobody reads the output."""

    def __init__(self) -> None:
        self._output = claim_stdout()
        self._writing = threading.Lock()
        self.closed = threading.Event()
        threading.Thread(target=self._watch_output, name="watch-output", daemon=True).start()

    def lines(self) -> Iterator[bytes | OversizedLine]:
        # Not sys.stdin: Python cannot exit while a thread waits inside that.
        with open(0, "rb", closefd=False) as source:
            while line := source.readline(MAX_REQUEST_BYTES + len(b"\r\n")):
                content = line.rstrip(b"\r\n")
                if len(content) <= MAX_REQUEST_BYTES:
                    if content.strip():
                        yield content
                    continue
                tail = line[-ENVELOPE_BYTES:]
                while not tail.endswith(b"\n") and (more := source.readline(_SKIP_BYTES)):
                    tail = (tail + more)[-ENVELOPE_BYTES:]
                yield OversizedLine(line[:ENVELOPE_BYTES], tail)

    def send(self, message: object) -> None:
        """Writes one line, all in ASCII, so that no reader can mistake the encoding or break it at U+2028."""
        line = json.dumps(message, separators=(",", ":")).encode() + b"\n"
        try:
            with self._writing, open(self._output, "wb", closefd=False) as output:
                output.write(line)
        except OSError:
            self.closed.set()

    def _watch_output(self) -> None:
        """Notice that the reader has gone even while there is nothing to write."""
        if sys.platform == "win32" or not hasattr(select, "poll"):  # some Pythons for macOS lack it too
            return
        poller = select.poll()
        poller.register(self._output, 0)
        if any(events & (select.POLLERR | select.POLLHUP) for _, events in poller.poll()):
            self.closed.set()
