import threading

import pytest
from PySide6.QtCore import QTimer

from remory.client.in_process import LocalClient
from remory.operations.settings import GetSettings
from remory_desktop.engine.session import Session
from remory_desktop.engine.snapshot import Phase, Snapshot
from remory_desktop.language import set_language
from remory_desktop.widgets.theme import Theme
from remory_desktop.window.main_window import MainWindow
from tests.desktop.driving import until


@pytest.fixture(autouse=True)
def in_english(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")
    yield
    set_language("en")


@pytest.fixture(scope="session")
def theme(qapp):
    qapp.setQuitOnLastWindowClosed(False)
    return Theme(qapp)


@pytest.fixture
def session(qapp, home):
    """Not yet started, so that a test can arrange what it will find."""
    session = Session(home)
    yield session
    session.stop()


@pytest.fixture
def unstarted_window(qtbot, theme, session, home):
    window = MainWindow(session, home)
    window.last_place = "memories"  # where most tests work
    qtbot.addWidget(window)
    window.reveal()
    return window


@pytest.fixture
def window(served, session, unstarted_window):
    """The window on an open, empty vault."""
    session.start()
    until(lambda: session.snapshot.phase is Phase.OPEN)
    return unstarted_window


@pytest.fixture
def quick_window(engine, session, unstarted_window):
    """Like `window`, but on the `engine` fixture, which spares starting a process."""
    client, changed = LocalClient(engine.engine), threading.Event()

    def report():
        if changed.is_set():
            changed.clear()
            event = engine.engine.event()
            session._take(Snapshot.from_event(event, client, event.status and client.run(GetSettings())))

    engine.engine.on_change = changed.set
    changed.set()
    report()
    timer = QTimer(interval=20)
    timer.timeout.connect(report)
    timer.start()
    yield unstarted_window
    timer.stop()
    session._take(Snapshot(Phase.STOPPED))
