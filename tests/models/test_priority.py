from concurrent.futures import ThreadPoolExecutor

import pytest

from remory.models.worker.priority import QueryPriority


class Clock:
    def __init__(self):
        self.now = 1000.0

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def way(clock):
    return QueryPriority(lambda: clock.now, clock.sleep)


def time_held(way, clock):
    before = clock.now
    way.give_way()
    return clock.now - before


def test_background_work_waits_for_a_moment_after_a_query_only(way, clock):
    assert time_held(way, clock) == 0
    with way.query():
        pass
    assert time_held(way, clock) == pytest.approx(0.03)
    assert time_held(way, clock) == 0


def test_endless_queries_leave_one_lane_about_half_of_the_time(way, clock):
    held = 0
    with way.query():
        for _ in range(1000):
            held += time_held(way, clock)
            clock.sleep(0.01)
    assert held == pytest.approx(10, rel=0.15)


def test_only_one_lane_works_during_a_turn(way, clock):
    with way.query(), ThreadPoolExecutor(1) as other_lane:
        way.give_way()
        assert time_held(way, clock) == 0
        assert other_lane.submit(time_held, way, clock).result() >= 0.25
