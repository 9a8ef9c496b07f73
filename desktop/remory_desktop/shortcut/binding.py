"""What each system's binding of the shortcut is given, and what it reports."""

import threading
from enum import Enum, auto
from typing import NamedTuple, Protocol

from PySide6.QtCore import QObject, Signal


class Keys(NamedTuple):
    """A value of the setting `shortcut`, in Qt's names."""

    modifiers: list[str]
    """Of Meta, Ctrl, Alt and Shift."""
    key: str
    """A capital letter, a digit, Space, or F1 to F12."""

    @classmethod
    def parse(cls, text: str) -> "Keys":
        *modifiers, key = text.split("+")
        return cls(modifiers, key)

    @property
    def keysym_name(self) -> str:
        return "space" if self.key == "Space" else self.key.lower() if len(self.key) == 1 else self.key


class Refusal(Enum):
    TAKEN = auto()
    DECLINED = auto()
    UNSUPPORTED = auto()


class Reports(QObject):
    """A binding may emit these on any thread."""

    pressed = Signal(str)
    """With Wayland's activation token, if there is one."""
    bound = Signal(str)
    """With the desktop's name for the keys, if it is the desktop that chooses them."""
    refused = Signal(Refusal)

    def __init__(self) -> None:
        super().__init__()
        self.focused = threading.Event()
        """Set by the app once the box has the keyboard."""


class Binding(Protocol):
    def close(self) -> None: ...
