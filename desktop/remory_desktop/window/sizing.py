"""A window's first size, and its smallest."""

from PySide6.QtCore import QMargins, QSize
from PySide6.QtWidgets import QWidget

_LEAST_WIDTH = 620  # half of a 1280-pixel screen, less a frame
_FRAME = QMargins(8, 32, 8, 8)


def fit_to_screen(window: QWidget, wanted: QSize) -> None:
    """Sizes the window, within what the screen has room for: at 150%, a laptop's has less than is wanted."""
    room = window.screen().availableSize().shrunkBy(_FRAME)
    window.setMinimumWidth(min(_LEAST_WIDTH, room.width()))
    window.resize(wanted.boundedTo(room))
