"""Every stored vector, in RAM only, scanned exactly."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import simsimd
from numpy.typing import NDArray

from remory.store.vectors import SPAN_BYTES, quantise
from remory.text.chunks import Vector

Floats = NDArray[np.float32]
Slots = NDArray[np.intp]

NO_VECTOR = -9.0
# A few vectors say little about where the middle of the space is.
_CENTRE_DAMPING = 20
_MOST_REMOVED = 0.25
_ROWS_FOR_TWO_THREADS = 20_000
_MOST_PICKED, _PICKED_AT_ONCE = 0.25, 2000  # for a larger share of the rows, scanning all is faster than picking
_SCAN_THREAD = ThreadPoolExecutor(1, "scan")


def grown_to(array: NDArray[Any], size: int) -> NDArray[Any]:
    """Returns the array, or a copy with at least `size` rows. Zeroed pages take no memory until they are used."""
    if size <= len(array):
        return array
    grown = np.zeros((max(size, 2 * len(array)), *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown


class VectorTable:
    """The int8 vectors of all chunks.

    A memory's chunks lie in adjacent rows. A removed row is zeroed and goes to slot 0, until such are many.
    """

    def __init__(self) -> None:
        self._used = 0
        self._live = 0
        self._removed_rows = 0
        self._rows: NDArray[np.int8] = np.zeros((0, 0), np.int8)
        self._scales: Floats = np.zeros(0, np.float32)
        self._owners: NDArray[np.int32] = np.zeros(0, np.int32)
        self._places: NDArray[np.int64] = np.zeros((1, 3), np.int64)  # by slot: stored number, first row, row count
        self._sum: NDArray[np.float64] = np.zeros(0)  # of each memory's mean chunk, so a long text counts once

    def fits(self, query: Vector) -> bool:
        """Whether the table has vectors, and of the query's length."""
        return self._live > 0 and self._rows.shape[1] == len(query)

    def embedded(self, slots: int) -> NDArray[np.bool_]:
        """Which slots have a vector."""
        return self._places[:slots, 0].astype(bool)

    def reserve(self, slots: int) -> None:
        self._places = grown_to(self._places, slots)

    def add(self, stored: Sequence[tuple[int, int, int, bytes]], expected: int) -> None:
        """Appends stored rows: number, memory, size of spans and data. `expected` guesses the final row count."""
        numbers, slots, span_sizes, blobs = zip(*stored, strict=True)
        counts = np.array(span_sizes) // SPAN_BYTES
        rows = np.frombuffer(b"".join(blobs), np.int8).reshape(counts.sum(), -1)
        if not self._used:
            self._rows, self._sum = np.zeros((expected, rows.shape[1]), np.int8), np.zeros(rows.shape[1])
        self.remove_outdated(np.array(slots), np.array(numbers))
        start, end = self._used, self._used + len(rows)
        self._rows, self._scales, self._owners = (
            grown_to(each, end) for each in (self._rows, self._scales, self._owners)
        )
        floats = rows.astype(np.float32)
        self._rows[start:end] = rows
        self._scales[start:end] = 1 / np.sqrt(np.einsum("ij,ij->i", floats, floats))
        self._owners[start:end] = np.repeat(slots, counts)
        self._places[list(slots)] = np.column_stack((numbers, start + np.cumsum(counts) - counts, counts))
        self._sum += np.einsum(
            "i,ij->j", self._scales[start:end] / np.repeat(counts, counts).astype(np.float32), floats
        )
        self._used, self._live = end, self._live + len(counts)

    def remove_outdated(self, slots: Slots, current_numbers: NDArray[np.int64]) -> None:
        """Removes the vectors of those slots whose stored row is no longer the current one."""
        held = self._places[slots, 0]
        for slot in slots[(held != 0) & (held != current_numbers)]:
            rows = self._rows_of(slot)
            self._sum -= self._scales[rows] @ self._rows[rows] / (rows.stop - rows.start)
            self._rows[rows] = self._scales[rows] = self._owners[rows] = 0
            self._live -= 1
            self._removed_rows += rows.stop - rows.start
            self._places[slot] = 0
        if self._removed_rows > self._used * _MOST_REMOVED:
            self._close_gaps()

    def _close_gaps(self) -> None:
        kept = np.flatnonzero(self._owners[: self._used])
        self._rows, self._scales, self._owners = self._rows[kept], self._scales[kept], self._owners[kept]
        self._places[:, 1] = np.searchsorted(kept, self._places[:, 1])
        self._used, self._removed_rows = len(kept), 0

    def _rows_of(self, slot: int) -> slice:
        _, first, count = self._places[slot].tolist()
        return slice(first, first + count)

    def centred_similarities(
        self, query: Vector, wanted: NDArray[np.bool_], centre_of: Slots | None = None, floor: float = 0
    ) -> Floats:
        """Returns, by slot, the best chunk's cosine with the query less its cosine with the vault's centre.

        So a memory gains nothing by being like everything. One with no vector yet gets 0, and so may one that is not
        `wanted`. `floor` is the cosine of unrelated texts.
        """
        total, count = self._total(centre_of)
        direction = (query - total / (count + _CENTRE_DAMPING)).astype(np.float32)
        probe = quantise(direction)
        best = np.full(len(wanted), -np.inf, np.float32)
        if np.count_nonzero(wanted) < self._live * _MOST_PICKED:
            rows = np.flatnonzero(wanted.take(self._owners[: self._used]))
            for part in np.array_split(rows, len(rows) // _PICKED_AT_ONCE + 1) if len(rows) else ():
                np.maximum.at(best, self._owners[part], self._products(probe, part))
        else:
            half = self._used // 2 if self._used >= _ROWS_FOR_TWO_THREADS else 0
            first_half = _SCAN_THREAD.submit(self._products, probe, slice(half)) if half else None
            np.maximum.at(best, self._owners[half : self._used], self._products(probe, slice(half, self._used)))
            if first_half:
                np.maximum.at(best, self._owners[:half], first_half.result())
        best *= np.abs(direction).max() / 127
        best -= floor * _CENTRE_DAMPING / (count + _CENTRE_DAMPING)  # the damping stands for unrelated texts
        best[np.isinf(best)] = 0
        return best

    def _total(self, sample: Slots | None) -> tuple[NDArray[np.float64], int]:
        if sample is None:
            return self._sum, self._live
        _, firsts, counts = self._places[sample].T
        rows = firsts[counts > 0]  # the first chunk stands for a long text
        return (self._scales[rows] @ self._rows.take(rows, axis=0).astype(np.float32)).astype(np.float64), len(rows)

    def _products(self, probe: NDArray[np.int8], rows: slice | Slots) -> Floats:
        # int8 kernels: NumPy would widen the whole table first.
        dots = np.asarray(simsimd.cdist(probe[None], self._rows[rows], "dot", out_dtype="float32")).ravel()
        products: Floats = dots * self._scales[rows]
        return products

    def cosines(self, query: Vector, slots: Slots) -> Floats:
        """Each memory's best chunk's cosine, or NO_VECTOR."""
        spans = map(self._rows_of, slots)
        best = [(self._rows[rows] @ query * self._scales[rows]).max(initial=NO_VECTOR) for rows in spans]
        return np.array(best, np.float32)

    def pairwise_cosines(self, slots: Slots) -> Floats:
        """The cosines among the memories' first chunks. One without a vector gets 0."""
        _, firsts, counts = self._places[slots].T
        embedded = np.flatnonzero(counts)
        vectors = self._rows[firsts[embedded]] * self._scales[firsts[embedded], None]
        cosines = np.zeros((len(slots), len(slots)), np.float32)
        cosines[np.ix_(embedded, embedded)] = vectors @ vectors.T
        return cosines
