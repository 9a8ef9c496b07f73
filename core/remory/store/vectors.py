"""Stored vectors: a row to a memory, int8, and all of one embedder's space."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from remory.store.database import Connection, get_meta, set_meta
from remory.store.descriptions import NO_DESCRIPTION, Description
from remory.store.extracted_facts import is_assistants
from remory.store.queue import EMBEDDING
from remory.store.records import MemoryRecord, unpack
from remory.text.chunks import Chunk, Vector
from remory.text.outline import outline

SPAN_BYTES = 8
_SPACE = "vector_space"

_Cosines = TypeVar("_Cosines", float, NDArray[np.floating[Any]])


class Space(NamedTuple):
    """What made every stored vector."""

    fingerprint: str | None = None
    number: int = 0
    """Goes up whenever the vectors are dropped."""
    floor: float = 0
    """The cosine that it gives to texts with nothing in common."""
    landmark: list[float] | None = None
    """Its vector for a fixed text, which shows when another model has taken the same name."""
    particular: list[float] | None = None
    """The axis of `search/particular.py`: its weights, then its offset."""

    def likeness(self, cosine: _Cosines) -> _Cosines:
        """0 for unrelated texts and 1 for equal ones, so that a threshold means about the same with every embedder."""
        return (cosine - self.floor) / (1 - self.floor)


def space(connection: Connection) -> Space:
    return _parsed_space(get_meta(connection, _SPACE) or "{}")


@lru_cache(maxsize=1)
def _parsed_space(stored: str) -> Space:
    return Space(**json.loads(stored))


def describe_space(connection: Connection, described: Space) -> None:
    set_meta(connection, _SPACE, json.dumps(described._asdict()))


def enter_space(connection: Connection, fingerprint: str) -> Space:
    """Switches to another embedder's space, dropping the old vectors and queueing every memory, so two never mix."""
    old = space(connection)
    if old.fingerprint is not None:
        connection.execute("DELETE FROM vector")
        EMBEDDING.add_from(connection, "FROM memory ORDER BY n")
    describe_space(connection, new := Space(fingerprint, old.number + 1))
    return new


def is_outlined(memory: MemoryRecord) -> bool:
    """Whether an outline is embedded in its place. Assistants' replies are most of a history."""
    return memory.kind == "message" and is_assistants(memory)


def passages(memory: MemoryRecord, description: Description = NO_DESCRIPTION) -> list[str]:
    """What is embedded: the text, then whatever says when it should be recalled."""
    text = outline(memory.text) if is_outlined(memory) else memory.text
    labels = ", ".join(filter(None, (memory.title, *unpack(memory.keywords))))
    return [text, *filter(None, (memory.cue, labels)), *description.views]


def quantise(vectors: Vector) -> NDArray[np.int8]:
    """Scales each row to the full range of int8, since only its direction matters."""
    peak = np.abs(vectors).max(axis=-1, keepdims=True)
    quantised: NDArray[np.int8] = np.rint(vectors * (127 / peak)).astype(np.int8)
    return quantised


def save(connection: Connection, memory: int, embedded: Sequence[Sequence[Chunk]]) -> None:
    """Stores a memory's vectors. `embedded` has the chunks of each of `passages`; only the text's have a span."""
    spans = [(chunk.start, chunk.end) for chunk in embedded[0]]
    vectors = [chunk.vector for chunks in embedded for chunk in chunks]
    spans += [(0, 0)] * (len(vectors) - len(spans))
    connection.execute(
        "INSERT OR REPLACE INTO vector (memory, spans, data) VALUES (?, ?, ?)",
        (memory, np.array(spans, "<i4").tobytes(), quantise(np.stack(vectors)).tobytes()),
    )


def closest_span(connection: Connection, memory: int, query: Vector) -> tuple[int, int] | None:
    """Returns the start and end of the memory's chunk that is closest to the query."""
    row = connection.execute("SELECT spans, data FROM vector WHERE memory = ?", (memory,)).fetchone()
    if row is None:
        return None
    spans = np.frombuffer(row[0], "<i4").reshape(-1, 2)
    chunks = np.frombuffer(row[1], np.int8).reshape(len(spans), -1).astype(np.float32)
    start, end = spans[np.argmax(chunks @ query / np.linalg.norm(chunks, axis=1))]
    return int(start), int(end)


def first_vector(connection: Connection, memory: int) -> Vector | None:
    """Returns the unit vector of a memory's first chunk, or None if it has not been embedded."""
    row = connection.execute("SELECT length(spans), data FROM vector WHERE memory = ?", (memory,)).fetchone()
    if row is None:
        return None
    vector = np.frombuffer(row[1], np.int8).reshape(row[0] // SPAN_BYTES, -1)[0].astype(np.float32)
    length = np.linalg.norm(vector)
    return vector / length if length else None


def drop(connection: Connection, memory: int) -> None:
    connection.execute("DELETE FROM vector WHERE memory = ?", (memory,))
