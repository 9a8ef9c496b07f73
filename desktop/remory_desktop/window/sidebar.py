"""The entries down the side of the window, which are only icons while the window is narrow."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout

from remory_desktop.widgets.controls import Button, Label, set_tip
from remory_desktop.widgets.theme import set_role

_WIDTH_IN_CHARACTERS = 25
_NARROW_WIDTH = 55
_MOST_SHOWN = 99


class Entry(Button):
    def __init__(self, name: str, icon: str) -> None:
        super().__init__(name, role="navigation", icon=icon)
        self._name = name
        self.setAccessibleName(name.replace("&", ""))
        self.badge = Label(role="badge")
        self.badge.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.badge.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._row = QHBoxLayout(self)
        self._row.addWidget(self.badge)
        self.set_narrow(False)
        self.show_count(0)

    def set_narrow(self, narrow: bool) -> None:
        self.set_label("" if narrow else self._name)
        set_tip(self, self.accessibleName() if narrow else "")
        set_role(self.badge, "corner" if narrow else "badge")
        self._row.setContentsMargins(0, 0, 0 if narrow else 8, 0)
        height = Qt.AlignmentFlag.AlignTop if narrow else Qt.AlignmentFlag.AlignVCenter
        self._row.setAlignment(self.badge, Qt.AlignmentFlag.AlignRight | height)

    def show_count(self, count: int) -> None:
        self.badge.setText(str(count) if count <= _MOST_SHOWN else f"{_MOST_SHOWN}+")
        self.badge.setVisible(count > 0)
        self.setAccessibleDescription(self.tr("{count} waiting").format(count=count) if count else "")


class Sidebar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "sidebar")
        self.status = Label(role="status", wrap=True)
        self.top, self.bottom = QVBoxLayout(), QVBoxLayout()
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 14, 10, 14)
        column.setSpacing(4)
        column.addLayout(self.top)
        column.addStretch()
        column.addWidget(self.status)
        column.addLayout(self.bottom)

    def fit_to(self, window_width: int) -> None:
        full = self.fontMetrics().horizontalAdvance("x") * _WIDTH_IN_CHARACTERS
        narrow = window_width < 5 * full
        if (width := _NARROW_WIDTH if narrow else full) != self.maximumWidth():
            self.setFixedWidth(width)
            self.status.setVisible(not narrow)
            for entry in self.findChildren(Entry):
                entry.set_narrow(narrow)
