import threading

from remory.operations import OPERATIONS
from remory.vault import foreground
from remory.vault.foreground import Foreground


class Stop:
    """Counts the waits, and ends the third."""

    waits = 0

    def wait(self, seconds):
        self.waits += 1
        return self.waits == 3


def waits_during(operation):
    calls, stop = Foreground(), Stop()
    with calls.call(is_urgent=OPERATIONS[operation].is_urgent):
        calls.wait_until_idle(stop)
    return stop.waits


def test_background_work_waits_for_short_calls_alone_and_not_for_ever(monkeypatch):
    monkeypatch.setattr(foreground, "_LONGEST_WAIT_SECONDS", 1000)
    assert [waits_during(operation) for operation in ("remember", "status", "dream")] == [3, 0, 0]
    monkeypatch.setattr(foreground, "_LONGEST_WAIT_SECONDS", 0)
    assert waits_during("remember") == 0


def test_background_work_gives_way_to_a_read_until_it_ends_but_a_read_not_to_itself(monkeypatch):
    monkeypatch.setattr(foreground, "_YIELD_SECONDS", 1000)
    calls = Foreground()
    background = threading.Thread(target=calls.yield_to_reads)
    with calls.call(is_urgent=False, is_read=True):
        calls.yield_to_reads()
        background.start()
        background.join(0.05)
        assert background.is_alive()
    background.join()
