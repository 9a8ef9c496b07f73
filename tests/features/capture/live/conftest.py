import pytest

from remory.features.capture.live.sources import LAYOUTS
from tests.support.engine import InProcess


@pytest.fixture(autouse=True)
def usual_folders(monkeypatch):
    for layout in LAYOUTS.values():
        for variable in layout.variables:
            monkeypatch.delenv(variable, raising=False)


@pytest.fixture
def live(home):
    with InProcess(serving=True) as running:
        yield running
