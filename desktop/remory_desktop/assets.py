"""The files under resources/: icons and the style sheet."""

from functools import cache, lru_cache
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

APP_ID = "app.remory.Remory"
"""The name of the menu entry. GNOME gives shortcuts only to an app whose id has dots."""

# A tray asks an icon which sizes it has, and an SVG file names none.
_ICON_SIZES = (16, 18, 22, 24, 32, 36, 44, 48, 64, 96, 128)


def resource(name: str) -> Path:
    package = Path(__file__).resolve().parent
    in_wheel, in_checkout = package / "resources", package.parent.parent / "resources"
    return (in_wheel if in_wheel.is_dir() else in_checkout) / name


def app_icon() -> QIcon:
    return state_icon("idle")


def state_icon(name: str) -> QIcon:
    return _render(_drawing(f"states/{name}"))


def glyph(name: str, colour: QColor) -> QIcon:
    return _render(_drawing(f"glyphs/{name}").replace("currentColor", colour.name()))


@cache
def _drawing(name: str) -> str:
    return resource(f"icons/{name}.svg").read_text(encoding="utf-8")


@lru_cache(maxsize=128)
def _render(drawing: str) -> QIcon:
    renderer = QSvgRenderer(QByteArray(drawing.encode()))
    icon = QIcon()
    for size in _ICON_SIZES:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        icon.addPixmap(pixmap)
    return icon
