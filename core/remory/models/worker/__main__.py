"""`python -m remory.models.worker ROLE FILE FINGERPRINT [OPTION...]`: serves one model until its input closes."""

import os
import pickle
import queue
import sys
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from remory.errors import ModelError
from remory.models.files import fingerprint
from remory.models.protocol import GREETING, LOADING, ChatOptions, Reply, Request
from remory.models.worker import system

if TYPE_CHECKING:
    from remory.models.worker.encoders import Service

_TIDYING_SECONDS = 1


class _Replies:
    """Takes over standard output, and sends whatever else is printed there to nowhere."""

    def __init__(self) -> None:
        self._pipe: BinaryIO = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        self._lock = threading.Lock()
        self._pipe.write(b"\n" + GREETING)

    def send(self, reply: Reply) -> None:
        with self._lock:
            self._pipe.write(pickle.dumps(reply))
            self._pipe.flush()


def main() -> None:
    system.ignore_interrupts()
    system.forbid_core_dumps()
    role, file, expected, *options = sys.argv[1:]
    if role in ("chat", "reader"):
        system.lower_process_priority()
    replies = _Replies()
    requests: queue.SimpleQueue[Request] = queue.SimpleQueue()
    threading.Thread(target=_read_until_orphaned, args=(requests,), daemon=True).start()
    try:
        service = _load(role, Path(file), expected, [int(option) for option in options])
    except Exception as error:
        replies.send(
            Reply(LOADING, "failed", error.message.rstrip(".") if isinstance(error, ModelError) else str(error))
        )
        os._exit(1)
    replies.send(Reply(LOADING, "done"))
    has_worked = threading.Event()
    threading.Thread(target=_tidy_after_work, args=(Path(file), has_worked), daemon=True).start()
    while True:
        request = requests.get()
        answer = service.executor(request.task).submit(_answer, service, request, replies)
        # A query reads too little of the file to be worth it, and a chat model needs all of its file.
        if request.task not in ("query", "chat"):
            answer.add_done_callback(lambda _: has_worked.set())


def _tidy_after_work(file: Path, has_worked: threading.Event) -> None:
    """Gives memory back during a backlog too, which would in time read the whole file."""
    while has_worked.wait():
        time.sleep(_TIDYING_SECONDS)
        has_worked.clear()
        system.release_unused_memory(file)


def _read_until_orphaned(requests: queue.SimpleQueue[Request]) -> None:
    """Queue requests, and exit when the pipe closes, as it does however the parent ends."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _load(role: str, file: Path, expected: str, options: list[int]) -> "Service":
    # Imported here, so that a broken native library is reported like any other failure to load.
    from remory.models.worker.encoders import EmbedderService, RerankerService
    from remory.models.worker.llama import Model

    model = Model(file, gpu_layers=ChatOptions(*options).gpu_layers if role == "chat" else 0)
    if fingerprint(file) != expected:  # its vectors would be stored under the other model's fingerprint
        raise ModelError("another model has taken its place")
    if role == "chat":
        from remory.models.worker.chat import ChatService

        return ChatService(model, ChatOptions(*options).context_tokens)
    service: Service
    if role == "reader":
        from remory.models.worker.reader import ReaderService

        service = ReaderService(model)
    else:
        service = EmbedderService(model) if role == "embedder" else RerankerService(model)
    system.release_unused_memory(file)
    return service


def _answer(service: "Service", request: Request, replies: _Replies) -> None:
    from remory.models.worker.llama import LlamaFailure

    try:
        result = service.run(request, lambda: replies.send(Reply(request.number, "working")))
    except Exception as error:
        is_ours = isinstance(error, LlamaFailure | ModelError)
        reason = str(error).rstrip(".") if is_ours else type(error).__name__  # others may quote the text
        replies.send(Reply(request.number, "failed", reason))
    else:
        replies.send(Reply(request.number, "done", result))


if __name__ == "__main__":
    main()
