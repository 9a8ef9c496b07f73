"""The shortcut on Windows, as a registered hot key."""

import ctypes
import sys
from ctypes import wintypes

from PySide6.QtCore import QAbstractNativeEventFilter, QByteArray, QCoreApplication

from remory_desktop.shortcut.binding import Keys, Refusal, Reports

assert sys.platform == "win32"

_MODIFIERS = {"Alt": 1, "Ctrl": 2, "Shift": 4, "Meta": 8}
_VIRTUAL_KEYS = {"Space": 0x20} | {f"F{number}": 0x6F + number for number in range(1, 13)}
_ID, _NO_REPEAT, _WM_HOTKEY = 1, 0x4000, 0x0312


class HotKey(QAbstractNativeEventFilter):
    def __init__(self, keys: Keys, reports: Reports) -> None:
        super().__init__()
        self._reports = reports
        modifiers = _NO_REPEAT + sum(_MODIFIERS[name] for name in keys.modifiers)
        if ctypes.windll.user32.RegisterHotKey(None, _ID, modifiers, _VIRTUAL_KEYS.get(keys.key) or ord(keys.key)):
            QCoreApplication.instance().installNativeEventFilter(self)
            reports.bound.emit("")
        else:
            reports.refused.emit(Refusal.TAKEN)

    def nativeEventFilter(self, kind: QByteArray, message: int) -> bool:
        if is_ours := wintypes.MSG.from_address(int(message)).message == _WM_HOTKEY:
            self._reports.pressed.emit("")
        return is_ours

    def close(self) -> None:
        ctypes.windll.user32.UnregisterHotKey(None, _ID)
        QCoreApplication.instance().removeNativeEventFilter(self)
