import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSystemTrayIcon

from remory_desktop.assets import resource, state_icon
from remory_desktop.tray import Tray
from tests.desktop.driving import faults_of, press, text_in_any_widget, until
from tests.features.review.asking import conflict


@pytest.fixture
def tray(quick_window, session, qtbot):
    tray = Tray(session, quick_window.commands)
    qtbot.addWidget(tray.quick_note)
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
    until(lambda: tray.state == "questions" and tray.icon.toolTip() == "Remory: 2 memories\n1 question waiting")
    assert tray.menu.review.iconText() == "Review (1)"
    quick_window.hide()
    tray.icon.activated.emit(QSystemTrayIcon.ActivationReason.Trigger)
    assert quick_window.workspace.review.isVisible()

    tray.menu.pause.trigger()
    until(lambda: tray.state == "paused" and tray.menu.status.text() == "2 memories, capture paused")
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
    until(lambda: shown() == {"No memories"})


def test_a_quick_note_is_stored_by_enter_and_its_draft_lasts_until_the_vault_locks(tray, engine, quick_window):
    quick_window.hide()
    note = tray.quick_note
    tray.menu.note.trigger()
    until(note.text.hasFocus)
    assert faults_of(note) == []
    QTest.keyClicks(note.text, "Bins go out")
    press(Qt.Key.Key_Escape)
    assert not note.isVisible()
    tray.icon.activated.emit(QSystemTrayIcon.ActivationReason.MiddleClick)
    until(note.text.hasFocus)
    press(Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    QTest.keyClicks(note.text, "on Tuesdays")
    press(Qt.Key.Key_Return)
    until(note.isHidden)
    assert engine.listed(kind="note") == ["Bins go out\non Tuesdays"] and quick_window.isHidden()

    tray.menu.note.trigger()
    note.text.setPlainText("A draft about the heron")
    engine.call("lock")
    until(note.isHidden)
    note.text.undo()
    assert "heron" not in text_in_any_widget(note)
