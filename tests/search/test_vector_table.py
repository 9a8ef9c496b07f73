import numpy as np
import pytest

from remory.search.vector_table import NO_VECTOR, VectorTable
from remory.store.vectors import SPAN_BYTES, quantise

SLOTS = 9
ALL = np.ones(SLOTS, bool)


def table_of(rows):
    table = VectorTable()
    table.reserve(SLOTS)
    for row in rows:
        table.add([row], expected=SLOTS)
    return table


def test_rewritten_memories_leave_nothing_behind():
    chance = np.random.default_rng(0)

    def stored(number):
        chunks = [quantise(chance.standard_normal(16, np.float32)) for _ in range(chance.integers(1, 4))]
        return number, int(chance.integers(1, SLOTS)), len(chunks) * SPAN_BYTES, np.array(chunks).tobytes()

    history = [stored(number) for number in range(1, 300)]
    worn, fresh = table_of(history), table_of({row[1]: row for row in history}.values())
    query, slots = chance.standard_normal(16, np.float32), np.arange(1, SLOTS)
    assert worn.cosines(query, slots) == pytest.approx(fresh.cosines(query, slots))
    similarities = [table.centred_similarities(query, ALL)[slots] for table in (worn, fresh)]
    assert similarities[0] == pytest.approx(similarities[1], abs=0.01)
    assert worn.centred_similarities(query, np.arange(SLOTS) == 3)[3] == similarities[0][2] != 0, (
        "picked, as if scanned"
    )
    assert worn._used <= 2 * fresh._used

    worn.remove_outdated(slots, np.zeros(len(slots), np.int64))
    assert not worn.fits(query) and set(worn.cosines(query, slots)) == {NO_VECTOR}
    worn.add([history[0]], expected=SLOTS)
    assert worn.cosines(query, slots) == pytest.approx(table_of(history[:1]).cosines(query, slots))


def test_in_a_narrow_space_an_unrelated_memory_has_no_lead_over_one_that_waits_for_its_vector():
    axes = np.eye(SLOTS + 1, dtype=np.float32)
    query, *unrelated = np.sqrt(0.7) * axes[0] + np.sqrt(0.3) * axes[1:]  # any two at a cosine of 0.7
    table = table_of((n, n, SPAN_BYTES, quantise(unrelated[n]).tobytes()) for n in range(1, 5))
    assert table.centred_similarities(query, ALL, floor=0.7)[1:] == pytest.approx(np.zeros(SLOTS - 1), abs=0.02)
