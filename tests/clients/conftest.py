import shutil
import socket

import pytest

from tests.clients.cache import PROGRAMS, TRANSCRIPTS
from tests.clients.captured import Captured
from tests.clients.model import ScriptedModel


@pytest.fixture(scope="session", autouse=True)
def only_loopback():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.exit("the clients run only where there is no network but loopback: use `python -m tests.clients`", 1)


@pytest.fixture
def model():
    with ScriptedModel() as serving:
        yield serving


@pytest.fixture
def saved(request, kind):
    """An empty folder for this scenario's transcripts."""
    folder = TRANSCRIPTS / kind.name / request.node.originalname.removeprefix("test_").replace("_", "-")
    shutil.rmtree(folder, ignore_errors=True)
    return folder


@pytest.fixture
def captured(with_models, served, saved):
    return Captured(served, saved)


@pytest.fixture
def client(kind, tmp_path, model, captured, saved):
    """The client of the test's `kind`, connected to a running Remory and captured."""
    running = kind(tmp_path, PROGRAMS, model)
    try:
        running.connect()
        yield running
    finally:
        running.stop()
        running.save(saved)
