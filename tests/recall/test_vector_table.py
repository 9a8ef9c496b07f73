import numpy as np
import pytest

from remory.recall.vector_table import NO_VECTOR, VectorTable
from remory.store.vectors import SPAN_BYTES, quantise

SLOTS = 9


def table_of(rows):
    table = VectorTable()
    table.make_room(SLOTS)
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
    similarities = [table.centred_similarities(query, SLOTS)[slots] for table in (worn, fresh)]
    assert similarities[0] == pytest.approx(similarities[1], abs=0.01)
    assert worn._used <= 2 * fresh._used

    worn.remove_outdated(slots, np.zeros(len(slots), np.int64))
    assert not worn.fits(query) and set(worn.cosines(query, slots)) == {NO_VECTOR}
    worn.add([history[0]], expected=SLOTS)
    assert worn.cosines(query, slots) == pytest.approx(table_of(history[:1]).cosines(query, slots))
