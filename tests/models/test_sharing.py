from types import SimpleNamespace

import pytest

from remory.models.worker.sharing import QuerySharing

IDLE, BUSY = {1: 14, 2: 8}, {1: 14, 2: 30}


@pytest.fixture
def ask():
    """Runs queries that take so long with each number of threads, and returns the numbers that they got."""
    clock = SimpleNamespace(now=0.0)
    sharing = QuerySharing(2, lambda: clock.now)

    def one(costs, tokens):
        with sharing.threads(tokens) as threads:
            clock.now += costs[threads] * (tokens + 2)
        return threads

    return lambda costs, count: [one(costs, 5 + 40 * (n % 3)) for n in range(count)]


def test_idle_cores_share_queries_of_any_length_after_one_trial_alone(ask):
    assert ask(IDLE, 30) == [2, 1] + [2] * 28


def test_one_slow_query_changes_nothing(ask):
    ask(IDLE, 4), ask(BUSY, 1)
    assert ask(IDLE, 4) == [2] * 4


def test_sharing_stops_beside_a_busy_core_and_returns_when_it_is_free(ask):
    ask(IDLE, 10)
    assert ask(BUSY, 10) == [2, 2] + [1] * 7 + [2]
    assert ask(IDLE, 15) == [1] * 9 + [2] * 6
