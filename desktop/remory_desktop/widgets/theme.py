"""The app's look, mixed from the system's palette."""

from dataclasses import dataclass
from string import Template

from PySide6.QtCore import QEvent, QLocale, Qt, QTimer
from PySide6.QtGui import QColor, QFontDatabase, QFontInfo, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from remory_desktop.assets import resource

_AMBER = QColor("#e0a020")
_GREEN = QColor("#2e9e5b")
_RED = QColor("#d63a3a")
_SIMPLIFIED_CHINESE_FONT = "Noto Sans CJK SC"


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
            muted=_mix(base, text, 0.64),
            disabled=_mix(base, text, 0.38),
            line=_mix(window, text, 0.1),
            outline=_mix(window, text, 0.24),
            hover=_mix(base, text, 0.05),
            selected=_mix(base, accent, 0.2),
            accent=accent,
            accent_hover=accent.darker(112),
            on_accent=palette.highlightedText().color(),
            link=_mix(accent, text, 0.25),
            info=_mix(base, accent, 0.13),
            good=_mix(base, _GREEN, 0.2),
            warning=_mix(base, _AMBER, 0.17),
            error=_mix(base, _RED, 0.17),
            danger=_mix(_RED, text, 0.25),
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
        qt.styleHints().colorSchemeChanged.connect(self.follow)
        self.follow(qt.styleHints().colorScheme())

    def follow(self, scheme: Qt.ColorScheme) -> None:
        """Follows the desktop's colour scheme. Some desktops say that they are dark and still give a light palette."""
        self._qt.setPalette(QPalette())
        if scheme == Qt.ColorScheme.Dark and self._qt.palette().base().color().lightnessF() > 0.5:
            self._qt.setPalette(_dark_palette())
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
            self._qt.setStyleSheet(sheet)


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


def _dark_palette() -> QPalette:
    palette = QPalette(QColor("#2a2c2f"))
    roles = QPalette.ColorRole
    for colour, painted in {
        "#1e1f22": (roles.Base, roles.ToolTipBase),
        "#e6e7e9": (roles.Text, roles.WindowText, roles.ButtonText, roles.ToolTipText),
        "#2f7fc1": (roles.Highlight, roles.Accent),
        "#ffffff": (roles.HighlightedText,),
    }.items():
        for role in painted:
            palette.setColor(role, QColor(colour))
    return palette


def _mix(ground: QColor, ink: QColor, share: float) -> QColor:
    def channel(below: int, above: int) -> int:
        return round(below + (above - below) * share)

    return QColor(
        channel(ground.red(), ink.red()), channel(ground.green(), ink.green()), channel(ground.blue(), ink.blue())
    )
