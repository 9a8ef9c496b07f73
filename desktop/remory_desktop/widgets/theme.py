"""The app's look: the logo's teal, on greys that are mixed from the system's palette."""

import contextlib
from dataclasses import dataclass
from string import Template

from PySide6.QtCore import QEvent, QLocale, Qt, QTimer
from PySide6.QtGui import QColor, QFontDatabase, QFontInfo, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from remory.base.home import Home, write_private
from remory_desktop.assets import resource

_TEAL = QColor("#0e7c72")
_TEAL_ON_DARK = QColor("#4fd1c2")
_AMBER = QColor("#e0a020")
_GREEN = QColor("#2e9e5b")
_RED = QColor("#d63a3a")
_SIMPLIFIED_CHINESE_FONT = "Noto Sans CJK SC"
# The window, the ground of its pages, and text, for a desktop whose own palette is of the other kind.
_GREYS = {"light": ("#f1f2f3", "#ffffff", "#16181a"), "dark": ("#2a2c2f", "#1e1f22", "#e6e7e9")}

_theme = "system"


@dataclass(frozen=True)
class Colours:
    """The app's colours. Each field is also a variable in style.qss."""

    window: QColor
    base: QColor
    text: QColor
    muted: QColor
    disabled: QColor
    line: QColor
    outline: QColor
    hover: QColor
    selected: QColor
    accent: QColor
    accent_hover: QColor
    brand: QColor
    on_accent: QColor
    link: QColor
    info: QColor
    good: QColor
    warning: QColor
    error: QColor
    danger: QColor

    @classmethod
    def current(cls) -> "Colours":
        palette = QApplication.palette()
        palette.setCurrentColorGroup(QPalette.ColorGroup.Active)
        window, base, text = palette.window().color(), palette.base().color(), palette.text().color()
        accent = palette.highlight().color()
        return cls(
            window=window,
            base=base,
            text=text,
            muted=_mix(base, text, 0.68),
            disabled=_mix(base, text, 0.38),
            line=_mix(window, text, 0.1),
            outline=_mix(window, text, 0.24),
            hover=_mix(base, text, 0.05),
            selected=_mix(base, accent, 0.16),
            accent=accent,
            accent_hover=accent.darker(112),
            brand=_TEAL,
            on_accent=palette.highlightedText().color(),
            link=_mix(accent, text, 0.15),
            info=_mix(base, accent, 0.1),
            good=_mix(base, _GREEN, 0.2),
            warning=_mix(base, _AMBER, 0.17),
            error=_mix(base, _RED, 0.17),
            danger=_mix(_RED, text, 0.3),
        )


class Theme(QWidget):
    """Keeps the style sheet in step with the palette. Never shown: it is a widget only to be told of changes."""

    def __init__(self, qt: QApplication) -> None:
        super().__init__()
        self._qt = qt
        self._template = Template(resource("style.qss").read_text(encoding="utf-8"))
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        qt.setStyle("Fusion")  # the one that the style sheet is drawn for, and that has a dark form everywhere
        _prefer_chinese_forms(qt)
        qt.styleHints().colorSchemeChanged.connect(lambda: self.follow(_theme))
        self.follow(_theme)

    def follow(self, theme: str) -> None:
        """Does what `set_theme` does, without waiting for the event loop."""
        set_theme(theme)
        self._apply()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ApplicationPaletteChange:
            QTimer.singleShot(0, self, self._apply)
        return super().event(event)

    def _apply(self) -> None:
        size = QApplication.font().pointSizeF()
        sheet = self._template.substitute(
            {name: colour.name() for name, colour in vars(Colours.current()).items()},
            reading_size=f"{size * 1.15:.1f}pt",
            small_size=f"{size * 0.9:.1f}pt",
            heading_size=f"{size * 1.5:.1f}pt",
            icons=resource("icons").as_posix(),
        )
        if sheet != self._qt.styleSheet():
            self._qt.setStyleSheet("")  # Qt takes four times as long to replace one sheet with another
            self._qt.setStyleSheet(sheet)


def current_theme() -> str:
    return _theme


def set_theme(theme: str) -> None:
    """Switches to `light`, `dark` or `system`."""
    global _theme
    _theme = theme
    QApplication.setPalette(QPalette())
    native = "dark" if QApplication.palette().base().color().lightnessF() < 0.5 else "light"
    if theme not in _GREYS:  # some desktops say that they are dark and still give a light palette
        theme = "dark" if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else native
    QApplication.setPalette(_palette(theme, keep_greys=theme == native))


def load_theme(home: Home) -> None:
    """Switches to the stored theme. It is kept outside the vault, so that it holds while that is locked."""
    with contextlib.suppress(OSError):
        set_theme((home.folder / "theme").read_text(encoding="utf-8", errors="replace").strip())


def store_theme(home: Home, theme: str) -> None:
    write_private(home.folder / "theme", theme.encode())


def set_role(widget: QWidget, role: str) -> None:
    """Choose the rules of style.qss that apply to a widget."""
    widget.setProperty("role", role)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def _prefer_chinese_forms(qt: QApplication) -> None:
    """Prefers a Chinese fallback font. Under a Western locale fontconfig picks the Japanese one, which draws many
    characters differently."""
    chooses_for_itself = (QLocale.Language.Chinese, QLocale.Language.Japanese, QLocale.Language.Korean)
    if QLocale.system().language() not in chooses_for_itself and QFontDatabase.hasFamily(_SIMPLIFIED_CHINESE_FONT):
        font = qt.font()
        font.setFamilies([QFontInfo(font).family(), _SIMPLIFIED_CHINESE_FONT])
        qt.setFont(font)


def _palette(theme: str, *, keep_greys: bool) -> QPalette:
    roles, (window, base, text) = QPalette.ColorRole, map(QColor, _GREYS[theme])
    teal = _TEAL_ON_DARK if theme == "dark" else _TEAL
    painted: list[tuple[QColor, tuple[QPalette.ColorRole, ...]]] = [
        (teal, (roles.Highlight, roles.Accent, roles.Link, roles.LinkVisited)),
        (base, (roles.HighlightedText,)),
    ]
    palette = QPalette() if keep_greys else QPalette(window)
    if not keep_greys:
        painted += [
            (base, (roles.Base, roles.ToolTipBase)),
            (text, (roles.Text, roles.WindowText, roles.ButtonText, roles.ToolTipText)),
        ]
    for colour, group in painted:
        for role in group:
            palette.setColor(role, colour)
    return palette


def _mix(ground: QColor, ink: QColor, share: float) -> QColor:
    def channel(below: int, above: int) -> int:
        return round(below + (above - below) * share)

    return QColor(
        channel(ground.red(), ink.red()), channel(ground.green(), ink.green()), channel(ground.blue(), ink.blue())
    )
