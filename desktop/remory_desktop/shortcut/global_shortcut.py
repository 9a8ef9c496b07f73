"""Keeps the keys of the setting `shortcut` bound, and says why when they are not."""

import contextlib
import os
import sys

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence

from remory.base.home import write_private
from remory.errors import RemoryError, StorageError
from remory_desktop.engine.session import Session
from remory_desktop.shortcut.binding import Binding, Keys, Refusal, Reports


class GlobalShortcut(QObject):
    """Binds nothing until `start`."""

    pressed = Signal(str)
    """With Wayland's activation token, if there is one."""
    changed = Signal()
    failed = Signal(RemoryError)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._copy = session.home.folder / "shortcut"  # the setting cannot be read while the vault is locked
        self._keys = ""
        self._binding: Binding | None = None
        self._reports = Reports()
        self._refusal: Refusal | None = None
        self._desktops_name: str | None = None  # None while it is not bound

    @property
    def name(self) -> str:
        """What to press, or nothing unless it works."""
        return "" if self._desktops_name is None else self._desktops_name or self._native_name()

    @property
    def problem(self) -> RemoryError | None:
        if not self._refusal:
            return None
        choose = self.tr("Choose other keys in Settings.")
        message, hint = {
            Refusal.TAKEN: (self.tr("Another program has taken {keys}."), choose),
            Refusal.DECLINED: (self.tr("The desktop has not given {keys} to Remory."), choose),
            Refusal.UNSUPPORTED: (
                self.tr("This desktop cannot give {keys} to Remory."),
                self.tr("In its keyboard settings, add a shortcut that runs “remory quick”."),
            ),
        }[self._refusal]
        return RemoryError(message.format(keys=self._native_name()), hint)

    @property
    def is_desktops_choice(self) -> bool:
        return self.name not in ("", self._native_name())

    def start(self) -> None:
        self._session.changed.connect(self._follow_setting)
        with contextlib.suppress(OSError, ValueError):
            self._bind(self._copy.read_text(encoding="ascii"))

    def retry(self, keys: str) -> None:
        """Tries again if these keys were refused. Other keys are bound once the setting has changed."""
        if self._refusal and keys == self._keys:
            self._bind(self._keys)

    def report_focus(self) -> None:
        """Tells the binding that the box has the keyboard."""
        self._reports.focused.set()

    def close(self) -> None:
        self._reports.blockSignals(True)
        self.report_focus()
        if self._binding:
            self._binding.close()
        self._binding, self._refusal, self._desktops_name = None, None, None

    def _follow_setting(self) -> None:
        if (keys := self._session.setting("shortcut")) not in (None, self._keys):
            self._bind(keys)
            with contextlib.suppress(StorageError):
                write_private(self._copy, keys.encode())

    def _bind(self, keys: str) -> None:
        self.close()
        self._keys, self._reports = keys, Reports()
        self._reports.pressed.connect(self.pressed)
        self._reports.bound.connect(self._take_name)
        self._reports.refused.connect(self._take_refusal)
        if keys:
            self._binding = self._open(Keys.parse(keys))
        self.changed.emit()

    def _open(self, keys: Keys) -> Binding | None:
        if sys.platform == "win32":
            from remory_desktop.shortcut.windows import HotKey

            return HotKey(keys, self._reports)
        if sys.platform == "darwin":
            from remory_desktop.shortcut.macos import HotKey

            return HotKey(keys, self._reports)
        from remory_desktop.shortcut import portal, x11

        # Under XWayland, a grab hears only the keys that go to other X11 windows.
        if os.environ.get("WAYLAND_DISPLAY") or QGuiApplication.platformName() == "wayland":
            return portal.PortalShortcut(keys, self.tr("Ask or note"), self._reports)
        return x11.KeyGrab(keys, self._reports) if QGuiApplication.platformName() == "xcb" else None

    def _take_name(self, desktops_name: str) -> None:
        self._refusal, self._desktops_name = None, desktops_name
        self.changed.emit()

    def _take_refusal(self, refusal: Refusal) -> None:
        self._refusal, self._desktops_name = refusal, None
        self.changed.emit()
        self.failed.emit(self.problem)

    def _native_name(self) -> str:
        return QKeySequence(self._keys).toString(QKeySequence.SequenceFormat.NativeText)
