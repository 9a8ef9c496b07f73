import pytest

from remory.features.graph import worker
from tests.support.engine import InProcess


@pytest.fixture
def serving(home):
    with InProcess(serving=True) as engine:
        yield engine


@pytest.fixture
def graph_reader(engine):
    """Not started, so that a test takes its steps."""
    vault = engine.engine._vault
    vault._services[worker.GraphWorker] = idle = worker.GraphWorker(vault)
    yield idle
    del vault._services[worker.GraphWorker]
