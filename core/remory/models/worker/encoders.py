"""The embedder's and the reranker's workers, and the threads that do their tasks.

Each thread runs one whole text on one core. Threads that share a text wait for each other after every operation,
which is many times slower as soon as one core is busy, so only a query is shared, and only while that pays.
"""

import functools
import struct
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol

from remory.models.files import SECOND_SEGMENT_KEY
from remory.models.protocol import Request, Task
from remory.models.worker import system
from remory.models.worker.llama import Context, Model
from remory.models.worker.priority import QueryPriority
from remory.models.worker.sharing import QuerySharing
from remory.text.chunks import readable, split

_CHARACTERS_PER_TOKEN = 10  # more than any prose needs; bounds what is tokenised at once
_MOST_QUERY_THREADS = 4


class Service(Protocol):
    """What a worker does with its model: each request runs on the executor for its task."""

    def executor(self, task: Task) -> ThreadPoolExecutor: ...

    def run(self, request: Request, report_progress: Callable[[], None]) -> Any: ...


class ThreadContexts(threading.local):
    """A context for each thread, made when it is first needed."""

    def __init__(self, create: Callable[[], Context]) -> None:
        self._create = create
        self._context: Context | None = None

    def encode(self, tokens: list[int]) -> bytes:
        self._context = self._context or self._create()
        return self._context.encode(tokens)


def thread_count() -> int:
    """Return how many texts to run at once: both cores of a small machine, and half of a large one."""
    cores = system.core_count()
    return min(cores, max(2, cores // 2), 8)


class EmbedderService:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._room = model.max_tokens - len(model.opening) - len(model.closing)
        self._priority = QueryPriority()
        self._sharing = QuerySharing(min(thread_count(), _MOST_QUERY_THREADS))
        self._query_context = Context(model)
        self._contexts = ThreadContexts(lambda: Context(model, between_steps=self._priority.give_way))
        self._queries = ThreadPoolExecutor(1)
        self._background = ThreadPoolExecutor(thread_count(), initializer=system.lower_thread_priority)

    def executor(self, task: Task) -> ThreadPoolExecutor:
        return self._queries if task == "query" else self._background

    def run(self, request: Request, report_progress: Callable[[], None]) -> bytes | list[tuple[int, int, bytes]]:
        (text,) = request.texts
        # llama.cpp compiles its pattern anew for each text, which takes as long as embedding a token.
        tokenize = functools.cache(lambda part: self._model.tokenize(readable(part)))
        if request.task == "query":
            tokens = self._input(tokenize(text))
            with self._priority.query(), self._sharing.threads(len(tokens)) as threads:
                return self._query_context.encode(tokens, threads)
        chunks: list[tuple[int, int, bytes]] = []
        for start, end in split(
            text, self._room * _CHARACTERS_PER_TOKEN, lambda part: len(tokenize(part)) <= self._room
        ):
            if chunks:
                report_progress()
            chunks.append((start, end, self._contexts.encode(self._input(tokenize(text[start:end])))))
        return chunks

    def _input(self, own: list[int]) -> list[int]:
        model = self._model
        tokens = model.opening + own[: self._room] + model.closing
        return tokens or model.tokenize(".")  # a model with no framing tokens cannot take an empty text


class RerankerService:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._second_segment = int(model.metadata(SECOND_SEGMENT_KEY) or 0)
        self._separator = model.closing if model.is_word_piece else model.closing * 2
        self._room = model.max_tokens - len(model.opening) - len(self._separator) - len(model.closing)
        self._contexts = ThreadContexts(lambda: Context(model, gives="score"))
        self._executor = ThreadPoolExecutor(thread_count())

    def executor(self, task: Task) -> ThreadPoolExecutor:
        return self._executor

    def run(self, request: Request, report_progress: Callable[[], None]) -> float:
        model = self._model
        query, passage = (model.tokenize(readable(text)) for text in request.texts)
        # The longer of the two is cut first.
        query = query[: max(self._room // 2, self._room - len(passage))]
        passage = passage[: self._room - len(query)]
        second = [token + self._second_segment for token in passage + model.closing]
        (logit,) = struct.unpack("f", self._contexts.encode(model.opening + query + self._separator + second))
        return float(logit)
