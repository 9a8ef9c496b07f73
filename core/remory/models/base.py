"""The models' interfaces, errors, inputs and outputs. Every method is thread-safe and fails with a ModelError."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from remory.errors import ModelError
from remory.models.prompt import Question
from remory.models.reader_format import SHORT_CONTEXT, TOKEN_HEADS, Speaker
from remory.text.chunks import Chunk, Vector


class ModelUnavailable(ModelError):
    """The model cannot be loaded or reached, or was closed: the input is not to blame."""


class BadAnswer(ModelError):
    """The chat model works, but this answer of its is of no use."""

    def __init__(
        self, message: str, hint: str = "If that happens often, choose a stronger model.", **parameters: object
    ) -> None:
        super().__init__(message, hint, **parameters)


class CutOff(BadAnswer):
    def __init__(self) -> None:
        super().__init__(
            "The chat model's answer was cut off at its length limit.",
            "If that happens often, choose a model that does not think aloud first.",
        )


class Embedder(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def fingerprint(self) -> str:
        """Identifies the vector space, without loading the model."""

    @property
    def remote_host(self) -> str | None:
        """The other machine that texts are sent to, if any."""

    def warm_up(self) -> None:
        """Start loading the model, and return at once."""

    def embed_query(self, text: str) -> Vector:
        """Embed as much of the text as the model takes, ahead of any background work."""

    def embed_texts(self, texts: Sequence[str]) -> list[list[Chunk]]:
        """Embed texts of any length in the background. Each gets at least one chunk, and its chunks cover it."""

    def close(self) -> None:
        """Stop at once. Running and later calls raise ModelUnavailable."""


class Reranker(Protocol):
    @property
    def name(self) -> str: ...

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        """One logit for each passage: the higher, the better it answers the query."""

    def close(self) -> None: ...


class ChatModel(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def fingerprint(self) -> str: ...

    @property
    def location(self) -> str:
        """Its file, or its address without any secret."""

    @property
    def remote_host(self) -> str | None:
        """Where questions go, if they leave this machine."""

    def answer(self, question: Question, check_in: Callable[[], None]) -> str:
        """Return the answer's text. `check_in` is called many times a second, and what it raises ends the work."""

    def close(self) -> None: ...


def unit_length(vector: Vector) -> Vector:
    length = float(np.linalg.norm(vector))
    if not 0 < length < float("inf"):
        raise ModelError("The embedder gave an unusable vector.", "Check that the model is an embedding model.")
    return vector / np.float32(length)


Probabilities = NDArray[np.float32]


class Turn(NamedTuple):
    """A text for the reader to label, with the end of the turn before it."""

    text: str
    speaker: Speaker = "user"
    before: str = ""
    context: int = SHORT_CONTEXT
    """How many tokens from the end of `before` are read with it."""


class Tokens(NamedTuple):
    """The reader's probabilities for each token of a text."""

    starts: list[int]
    """In characters, and one more for the end of the last token."""
    heads: dict[str, Probabilities]
    """A row for each token, and a column for each of the head's labels."""

    def probability(self, head: str, *labels: str) -> Probabilities:
        """Return for each token the probability that it has any of the labels."""
        summed: Probabilities = self.heads[head][:, [TOKEN_HEADS[head].index(label) for label in labels]].sum(1)
        return summed


class Labelled(NamedTuple):
    """The reader's output for a turn, and for the end of the turn before."""

    turn: Tokens
    before: Tokens


class Relation(NamedTuple):
    """The probabilities that an older statement stands beside a newer one, is outdated by it, or says the same."""

    stands: float
    outdates: float
    same: float
