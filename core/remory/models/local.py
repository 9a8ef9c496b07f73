"""The embedder, the reader, the reranker and the chat model for GGUF files, each in a worker process."""

import contextlib
import dataclasses
import json
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from pathlib import Path

import numpy as np

from remory.base.unicode import well_formed
from remory.models.base import (
    CutOff,
    Embedder,
    Labelled,
    ModelUnavailable,
    Relation,
    Reranker,
    Tokens,
    Turn,
    unit_length,
)
from remory.models.files import find_installed, fingerprint
from remory.models.prompt import CHARACTERS_PER_TOKEN, Question
from remory.models.protocol import ChatOptions
from remory.models.supervisor import Supervisor, Timeouts
from remory.text.chunks import Chunk, Vector, split

# The most characters in one request, and more than a model takes. Sections of a long text run side by side.
_SECTION = 8192
_DEFAULT_TIMEOUTS = Timeouts()
_CHECK_IN_SECONDS = 0.05


class LocalEmbedder:
    def __init__(self, file: Path, timeouts: Timeouts = _DEFAULT_TIMEOUTS) -> None:
        self.name = file.stem
        self.fingerprint = fingerprint(file)
        self._worker = Supervisor("embedder", file.absolute(), self.fingerprint, timeouts)

    def warm_up(self) -> None:
        with contextlib.suppress(ModelUnavailable):  # the first real call reports it
            self._worker.start()

    @property
    def remote_host(self) -> None:
        return None

    def embed_query(self, text: str) -> Vector:
        (values,) = self._worker.run("query", [(_beginning(text),)])
        return _vector(values)

    def embed_texts(self, texts: Sequence[str]) -> list[list[Chunk]]:
        sections = [(index, start, end) for index, text in enumerate(texts) for start, end in split(text, _SECTION)]
        results = self._worker.run("chunks", ((texts[index][start:end],) for index, start, end in sections))
        chunks: list[list[Chunk]] = [[] for _ in texts]
        for (index, offset, _), result in zip(sections, results, strict=True):
            chunks[index] += [Chunk(offset + start, offset + end, _vector(values)) for start, end, values in result]
        return chunks

    def close(self) -> None:
        self._worker.close()


class LocalReranker:
    def __init__(self, file: Path, idle_seconds: float = 300) -> None:
        self.name = file.stem
        self._worker = Supervisor("reranker", file.absolute(), fingerprint(file), Timeouts(other=30), idle_seconds)

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        return self._worker.run("score", [(_beginning(query), _beginning(passage)) for passage in passages])

    def close(self) -> None:
        self._worker.close()


class LocalReader:
    """The small model that labels and compares texts. Its process has a low priority, and ends when idle."""

    def __init__(self, file: Path, idle_seconds: float = 120) -> None:
        self.name = file.stem
        self.fingerprint = fingerprint(file)
        self._worker = Supervisor("reader", file.absolute(), self.fingerprint, _DEFAULT_TIMEOUTS, idle_seconds)

    def label(self, turns: Sequence[Turn]) -> list[Labelled]:
        """Label the first `LONGEST_TURN` tokens of each turn."""
        requests = ((turn.speaker, turn.text[:_SECTION], turn.before[-_SECTION:], str(turn.context)) for turn in turns)
        return [Labelled(Tokens(*own), Tokens(*before)) for own, before in self._worker.run("label", requests)]

    def compare(self, pairs: Sequence[tuple[str, str]]) -> list[Relation]:
        """Return the relation of each pair of an older and a newer statement."""
        requests = ((_beginning(older), _beginning(newer)) for older, newer in pairs)
        return [Relation(*each) for each in self._worker.run("compare", requests)]

    def close(self) -> None:
        self._worker.close()


class LocalChat:
    remote_host = None

    def __init__(
        self, file: Path, *, context_tokens: int = 4096, gpu_layers: int = -1, idle_seconds: float = 120
    ) -> None:
        self.name = well_formed(file.stem)
        self.location = well_formed(str(file))
        self.fingerprint = fingerprint(file)
        self._longest = context_tokens * CHARACTERS_PER_TOKEN
        options = ChatOptions(context_tokens, gpu_layers)
        self._worker = Supervisor("chat", file.absolute(), self.fingerprint, _DEFAULT_TIMEOUTS, idle_seconds, options)

    def answer(self, question: Question, check_in: Callable[[], None]) -> str:
        material = {name: text[: self._longest] for name, text in question.material.items()}
        request = json.dumps(dataclasses.asdict(dataclasses.replace(question, material=material)))
        ticket = self._worker.submit("chat", (request,))
        try:
            while wait([ticket.future], _CHECK_IN_SECONDS).not_done:
                check_in()
        except BaseException:
            ticket.child.abandon()  # which also stops a worker that hangs, or that is busy on a GPU
            raise
        answer: str | None = ticket.future.result()
        if answer is None:
            raise CutOff
        return answer

    def close(self) -> None:
        self._worker.close()


def open_embedder(
    models: Path, *, file: str = "", endpoint: str = "", endpoint_model: str = "", api_key: str = ""
) -> Embedder | None:
    """Open the endpoint, else the GGUF file, else the installed embedder, if there is one."""
    if endpoint:
        from remory.models.embedding_endpoint import EndpointEmbedder  # its HTTP library is slow to import

        return EndpointEmbedder(endpoint, endpoint_model, api_key)
    if file:
        return LocalEmbedder(Path(file).expanduser())
    model = find_installed("embedder", models)
    return LocalEmbedder(model.path) if model else None


def open_reranker(models: Path) -> Reranker | None:
    model = find_installed("reranker", models)
    return LocalReranker(model.path) if model else None


def open_reader(models: Path) -> LocalReader | None:
    model = find_installed("reader", models)
    return LocalReader(model.path) if model else None


def try_reader(file: Path) -> None:
    """Run a reader once, and raise ModelError if it does not work."""
    with contextlib.closing(LocalReader(file)) as reader:
        reader.label([Turn("Does this model work?")])


def try_chat_model(file: Path, check_in: Callable[[], None]) -> None:
    """Run a chat model once, and raise ModelError if it does not work."""
    with contextlib.closing(LocalChat(file, context_tokens=1024)) as chat:
        chat.answer(Question("Does this model work?", {}, {"type": "boolean"}, 16), check_in)


def _beginning(text: str) -> str:
    return text.lstrip()[:_SECTION]


def _vector(values: bytes) -> Vector:
    return unit_length(np.frombuffer(values, dtype=np.float32))
