import threading

import pytest
from PySide6.QtWidgets import QSystemTrayIcon

from remory_desktop.assets import resource, state_icon
from remory_desktop.tray import Tray
from tests.desktop.driving import until
from tests.features.review.asking import conflict


@pytest.fixture
def tray(quick_window, session):
    tray = Tray(session, quick_window.commands)
    yield tray
    tray.hide()


def test_each_state_looks_different_at_the_smallest_size(qapp):
    states = [path.stem for path in resource("icons/states").iterdir()]
    assert {"idle", "working", "questions", "paused", "locked", "trouble"} <= set(states)
    images = [state_icon(state).pixmap(16).toImage() for state in states]
    assert len({bytes(image.constBits()) for image in images}) == len(states)


def test_the_icon_and_the_menu_follow_questions_pausing_and_locking(tray, engine, quick_window):
    until(lambda: tray.state == "idle")
    conflict(engine)
    until(lambda: tray.state == "questions" and tray.icon.toolTip() == "Remory: Up to date\n1 question waiting")
    assert tray.menu.review.iconText() == "Review (1)"
    quick_window.hide()
    tray.icon.activated.emit(QSystemTrayIcon.ActivationReason.Trigger)
    assert quick_window.workspace.review.isVisible()

    tray.menu.pause.trigger()
    until(lambda: tray.state == "paused" and tray.menu.status.text() == "Up to date, capture paused")
    assert engine.call("capture_status")["paused"] and tray.menu.pause.iconText() == "Resume capture"
    tray.menu.pause.trigger()
    until(lambda: tray.state == "questions")
    engine.call("change_settings", patch={"language": "zh"})
    until(lambda: tray.menu.review.text() == "审阅 1 个问题(&V)")
    engine.call("lock")
    until(lambda: tray.state == "locked")
    assert not tray.menu.review.isVisible() and "问题" not in tray.icon.toolTip()


def test_a_download_is_not_called_indexing(tray, engine, quick_window, monkeypatch):
    may_end = threading.Event()

    def download(role, folder, source, progress):
        progress("Downloading", 1, 10)
        may_end.wait(60)

    def shown():
        return {tray.menu.status.text(), quick_window.workspace.status.text()}

    monkeypatch.setattr("remory.features.admin.installs.install_with_reader", download)
    engine.call("install_model", role="reranker")
    try:
        until(lambda: shown() == {"Installing a model…"}, 20)
    finally:
        may_end.set()
    until(lambda: shown() == {"Up to date"})
