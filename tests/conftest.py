import locale
import os
import signal

import pytest

from remory.base.home import Home
from remory.store.keyfile import Wrapping
from tests.support.engine import InProcess
from tests.support.models import shared_models
from tests.support.reader import ScriptedReader
from tests.support.served import Served

PASSPHRASE = "correct horse battery"
SETTINGS_OF_THIS_MACHINE = ("XDG_", "REMORY_", "CLAUDE_", "CODEX_", "GEMINI_", "OPENCLAW_", "PI_", "CLINE_", "COPILOT_")

collect_ignore = ["clients"]  # run on demand, by `python -m tests.clients`

# A shell makes its background jobs ignore Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Widgets made inside the test process must not appear on the developer's screen.
os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets an empty home, a passphrase vault, no models, no keyring, no screen and a free port."""
    user = tmp_path / "user"
    user.mkdir()
    for name in [name for name in os.environ if name.startswith(SETTINGS_OF_THIS_MACHINE)]:
        monkeypatch.delenv(name)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "PYTHON_KEYRING_BACKEND"):
        monkeypatch.delenv(name, raising=False)
    # Unset, it would lead to the usual address, and so to the developer's own keyring.
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/no-bus")
    monkeypatch.setenv("HOME", str(user))
    monkeypatch.setenv("REMORY_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("REMORY_MODELS", str(tmp_path / "models"))
    monkeypatch.setenv("REMORY_PASSPHRASE", PASSPHRASE)
    monkeypatch.setenv("REMORY_PORT", "0")
    monkeypatch.chdir(user)
    locale.setlocale(locale.LC_MESSAGES, "C")  # or the C library keeps the Chinese errors of an earlier test
    return Home.from_environment()


@pytest.fixture(autouse=True)
def unstretched_passphrase(request, monkeypatch):
    """Stretching it is most of the cost of a new vault. The tests of keys, and every other process, still do it."""
    if request.path.name not in ("test_keys.py", "test_database.py"):
        seal = Wrapping.seal
        monkeypatch.setattr(Wrapping, "seal", lambda *given, guessable: seal(*given, guessable=False))


@pytest.fixture(scope="session")
def models():
    return shared_models()


@pytest.fixture
def with_models(home, models, monkeypatch):
    """Points REMORY_MODELS at the real models. Name it before `served` or `engine` in a test's arguments."""
    monkeypatch.setenv("REMORY_MODELS", str(models))
    return Home.from_environment()


@pytest.fixture
def reader(monkeypatch):
    """Engines inside the test process get this scripted reader."""
    scripted = ScriptedReader()
    monkeypatch.setattr("remory.vault.models.open_reader", lambda models: scripted)
    return scripted


@pytest.fixture
def engine(home):
    with InProcess() as running:
        yield running


@pytest.fixture
def served(home):
    with Served(home) as running:
        yield running
