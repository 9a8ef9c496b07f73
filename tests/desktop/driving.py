"""Driving the window inside the test process, and the real app outside it."""

import contextlib
import subprocess
import time

import psutil
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QHeaderView,
    QLabel,
    QLineEdit,
    QListView,
    QPlainTextEdit,
    QScrollBar,
    QTabBar,
    QTextEdit,
    QWidget,
)

from remory_desktop.engine.tasks import Tasks
from tests.support.served import REMORY, Api, read_endpoint, wait_for

_CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTextEdit,
)


def until(condition, seconds=60):
    """Run the event loop until `condition` gives something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        loop = QEventLoop()
        QTimer.singleShot(10, loop.quit)
        loop.exec()
    return value


def settle(window):
    """Until nothing under the window has been loading for a few turns of the event loop."""
    quiet = []
    until(lambda: quiet.append(not any(tasks.busy for tasks in window.findChildren(Tasks))) or quiet[-4:] == [True] * 4)


def faults_of(root):
    """What under it a screen reader could not name, a keyboard could not reach, or stored text could mark up."""
    faults = []
    for widget in root.findChildren(QWidget):
        where = f"{type(widget).__name__} in {type(widget.parent()).__name__}"
        if isinstance(widget, QLabel) and widget.textFormat() != Qt.TextFormat.PlainText:
            faults.append(f"{where} reads markup")
        if isinstance(widget, _CONTROLS) and not _is_part_of_a_control(widget):
            if not (widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text())):
                faults += [f"{where} has no accessible name"] if widget.isVisible() else []
            if not (widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value or getattr(widget, "group", bool)()):
                faults.append(f"{where} takes no focus")
    return faults


def _is_part_of_a_control(widget):
    parent = widget.parentWidget()
    inside = parent and (isinstance(parent, (*_CONTROLS, QTabBar)) or _is_part_of_a_control(parent))
    return inside or isinstance(widget, QScrollBar | QHeaderView)


def click(button):
    until(lambda: button.isVisible() and button.isEnabled())
    # A tick box answers only near its start, however wide it is laid out.
    place = QPoint(min(10, button.width() // 2), button.height() // 2)
    QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=place)


def press(key, modifiers=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(until(QApplication.focusWidget), key, modifiers)


def type_in(field, text):
    """Replace what it holds, and leave it, as a person would."""
    field.setFocus()
    field.selectAll()
    QTest.keyClick(field, Qt.Key.Key_Delete)
    field.insertPlainText(text) if isinstance(field, QPlainTextEdit) else field.insert(text)
    QTest.keyClick(field, Qt.Key.Key_Tab if isinstance(field, QPlainTextEdit) else Qt.Key.Key_Return)


def pick(choice, value):
    choice.choose(value)
    choice.activated.emit(choice.currentIndex())


def shown_dialog(window, kind):
    dialog = until(lambda: next((each for each in window.findChildren(kind) if each.isVisible()), None))
    assert isinstance(dialog, QFileDialog) or faults_of(dialog) == []
    return dialog


def choose_path(window, path):
    dialog = shown_dialog(window, QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()


def listed(page):
    return [row.text for row in page.browser.model.rows]


def being_read(page):
    """The text that is laid out in the reader."""
    views = page.browser.detail.reader.views
    return "\n".join(views[number].text.toPlainText() for number in sorted(views))


def text_in_any_widget(root=None):
    texts = []
    for widget in root.findChildren(QWidget) if root else QApplication.allWidgets():
        texts += [widget.toolTip(), widget.accessibleName(), widget.windowTitle()]
        if isinstance(widget, QLabel | QLineEdit):
            texts.append(widget.text())
        elif isinstance(widget, QPlainTextEdit | QTextEdit):
            texts.append(widget.toPlainText())
        elif isinstance(widget, QListView) and (model := widget.model()):
            texts += [str(model.index(row, 0).data()) for row in range(model.rowCount())]
    return "\n".join(texts)


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class App:
    """The real `remory` process. Use as a context manager."""

    def __init__(self, home, env=None):
        self.home = home
        self._output = home.folder.parent / f"app-{time.monotonic_ns()}.txt"
        with self._output.open("wb") as output:
            self.process = subprocess.Popen(REMORY, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        self.pid = self.process.pid

    def output(self):
        return self._output.read_text()

    def descendants(self):
        return psutil.Process(self.pid).children(recursive=True)

    def engine(self):
        """Waits for the engine that this app starts."""

        def published():
            assert self.process.poll() is None, self.output()
            endpoint = read_endpoint(self.home)
            return endpoint if endpoint and endpoint["pid"] in [child.pid for child in self.descendants()] else None

        endpoint = wait_for(published, "the app's engine")
        return Api(endpoint["url"], endpoint["token"])

    def quit(self):
        self.process.terminate()
        assert self.process.wait(90) == 0, self.output()
        assert "Traceback" not in self.output(), self.output()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(60)
        self.process.kill()
        self.process.wait()
