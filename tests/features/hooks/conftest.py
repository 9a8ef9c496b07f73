import pytest

from tests.features.hooks.clients import Conversation, repository
from tests.support.engine import InProcess


@pytest.fixture
def orchard(tmp_path):
    return repository(tmp_path / "orchard")


@pytest.fixture
def engine(home):
    with InProcess(serving=True) as running:
        yield running


@pytest.fixture
def talk(engine, orchard):
    return lambda client="claude-code", id="c1", directory=orchard: Conversation(engine, directory, client, id)
