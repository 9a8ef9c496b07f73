"""The messages between the engine and a worker: pickles, on the worker's standard input and output."""

from typing import Any, Literal, NamedTuple

# The worker's first line. Whatever Python or a library printed before it is skipped.
GREETING = b"remory worker\n"
LOADING = 0  # the number under which a worker reports on loading its model

Task = Literal["query", "chunks", "score", "chat", "label", "compare"]


class Request(NamedTuple):
    number: int
    task: Task
    texts: tuple[str, ...]


class ChatOptions(NamedTuple):
    context_tokens: int
    gpu_layers: int


class Reply(NamedTuple):
    number: int
    state: Literal["working", "done", "failed"]
    value: Any = None  # the result, or why there is none; never the request's text
