import pytest

from remory.base.home import Home
from tests.cli.conftest import remory
from tests.support.engine import InProcess

__all__ = ["remory"]


@pytest.fixture
def other(home, tmp_path):
    """A second vault."""
    with InProcess(Home(tmp_path / "other", home.models)) as running:
        yield running


@pytest.fixture
def file(tmp_path):
    return tmp_path / "memories.jsonl"
