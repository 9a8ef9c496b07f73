from pathlib import Path

import pytest

from remory.features.connect.clients import CLIENTS
from tests.cli.conftest import remory  # noqa: F401 - a fixture

_LOCATIONS = [
    location for client in CLIENTS.values() for location in (*(kind.location for kind in client.files), *client.folders)
]
_MOVING_VARIABLES = {spelling.split("/")[0][1:] for each in _LOCATIONS for spelling in each if spelling[0] == "$"}


@pytest.fixture(autouse=True)
def user(home, monkeypatch):
    """The home folder, on a machine where no client is installed or moved elsewhere."""
    for name in (*_MOVING_VARIABLES, "APPDATA"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("remory.features.connect.places.which", lambda program: None)
    return Path.home()
