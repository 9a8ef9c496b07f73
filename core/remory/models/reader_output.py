"""What the engine asks the reader, and what it answers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from remory.models.reader_format import SHORT_CONTEXT, TOKEN_HEADS, Speaker

Probabilities = NDArray[np.float32]


class Turn(NamedTuple):
    text: str
    speaker: Speaker = "user"
    before: str = ""
    context: int = SHORT_CONTEXT
    """How many tokens from the end of `before` are read with it."""


class Tokens(NamedTuple):
    starts: list[int]
    """In characters, and one more for the end of the last token."""
    heads: dict[str, Probabilities]
    """A row for each token, and a column for each of the head's labels."""

    def probability(self, head: str, *labels: str) -> Probabilities:
        """For each token, of any of the labels."""
        summed: Probabilities = self.heads[head][:, [TOKEN_HEADS[head].index(label) for label in labels]].sum(1)
        return summed


class Labelled(NamedTuple):
    turn: Tokens
    before: Tokens


class Relation(NamedTuple):
    """Probabilities, in the order of `RELATIONS`."""

    stands: float
    outdates: float
    same: float
