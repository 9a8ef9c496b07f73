"""A window's first size, and its smallest."""

from PySide6.QtCore import QMargins, QSize
from PySide6.QtWidgets import QWidget

# Any narrower, a setting's control leaves no room for its name, and a dream's proposal none for its buttons.
_LEAST_WIDTH = 880
_FRAME = QMargins(8, 32, 8, 8)


def fit_to_screen(window: QWidget, wanted: QSize) -> None:
    """Sizes the window, within what the screen has room for: at 150%, a laptop's has less than is wanted."""
    room = window.screen().availableSize().shrunkBy(_FRAME)
    window.setMinimumWidth(min(_LEAST_WIDTH, room.width()))
    window.resize(wanted.boundedTo(room))
