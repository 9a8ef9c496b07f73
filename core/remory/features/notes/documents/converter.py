"""The engine's end of the converting process, so that a file that crashes or stalls a library costs only itself."""

import contextlib
import json
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import IO

from remory.base.children import spawn_module
from remory.features.capture.formats.lines import Unreadable
from remory.features.notes.documents import converted
from remory.features.notes.documents.converted import Converted
from remory.phrase import Phrase

_PIECE_BYTES = 1 << 20
_POLL_SECONDS = 0.2


class Converter:
    """Starts the process for the first document, and keeps it until `close`. `pause` may raise to stop."""

    def __init__(self, pause: Callable[[], None]) -> None:
        self._pause = pause
        self._process: subprocess.Popen[bytes] | None = None

    def convert(self, form: str, stream: IO[bytes]) -> Converted:
        """Returns a document as Markdown, or raises `Unreadable`."""
        self._process = self._process or spawn_module("remory.features.notes.documents")
        started = time.monotonic()
        with ThreadPoolExecutor(1, "converter") as thread:
            try:
                asked = thread.submit(_exchange, self._process, form, stream)
                while wait([asked], _POLL_SECONDS).not_done:
                    self._pause()
                line = asked.result()
            except BaseException:
                self.close()
                raise
        if not line.endswith(b"\n"):
            self.close()
            is_late = time.monotonic() - started >= converted.MAX_SECONDS
            raise Unreadable(converted.TOO_COMPLEX if is_late else converted.DAMAGED)
        answer = json.loads(line)
        if "refused" in answer:
            raise Unreadable(Phrase.from_json(answer["refused"]))
        return Converted(answer["title"], answer["markdown"], list(map(Phrase.from_json, answer["problems"])))

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with contextlib.suppress(OSError), process:
                process.kill()


def _exchange(process: subprocess.Popen[bytes], form: str, stream: IO[bytes]) -> bytes:
    assert process.stdin and process.stdout
    with contextlib.suppress(BrokenPipeError):
        process.stdin.write(f"{form}\n".encode())
        while piece := stream.read(_PIECE_BYTES):
            process.stdin.write(b"%d\n%b" % (len(piece), piece))
        process.stdin.write(b"0\n")
        process.stdin.flush()
    return process.stdout.readline()
