import pytest

from remory.features.capture.live.sources import LAYOUTS
from tests.cli.conftest import remory

__all__ = ["remory"]


@pytest.fixture(autouse=True)
def agents_in_their_usual_folders(monkeypatch):
    for layout in LAYOUTS.values():
        for variable in layout.variables:
            monkeypatch.delenv(variable, raising=False)
