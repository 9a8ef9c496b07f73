import pytest

from remory.store.keyfile import Wrapping
from tests.cli.conftest import Remory
from tests.features.backup.support import seal_cheaply


@pytest.fixture(autouse=True)
def cheap_passphrases(monkeypatch):
    monkeypatch.setattr(Wrapping, "seal", seal_cheaply)


@pytest.fixture
def remory():
    return Remory()


@pytest.fixture
def file(tmp_path):
    return tmp_path / "我的 memory.backup"
