import os

import pytest

from remory.base.home import Home
from tests.support.served import Served


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    """One engine for a whole file, for tests that do not mind each other's memories."""
    folder = tmp_path_factory.mktemp("shared")
    home = Home(folder / "data", folder / "models")
    chosen = {"REMORY_HOME": str(home.folder), "REMORY_MODELS": str(home.models), "REMORY_PASSPHRASE": "for the tests"}
    with Served(home, {**os.environ, **chosen, "HOME": str(folder)}) as running:
        yield running
    assert "Traceback" not in running.output.read_text()
