"""Stored Markdown, shown safely."""

import math
from urllib.parse import unquote

from PySide6.QtCore import QByteArray, QEvent, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QFontDatabase, QResizeEvent, QTextOption, QWheelEvent
from PySide6.QtWidgets import QTextBrowser

from remory_desktop.widgets.controls import set_tip
from remory_desktop.widgets.markdown import NOTE_SCHEME, as_html, is_web_address, link_definitions, pieces
from remory_desktop.widgets.theme import Colours

MOST_CHARACTERS = 12_000


class MarkdownText(QTextBrowser):
    """Rendered Markdown, as tall as its text. It loads nothing, and opens only web and mail links. Of a text over
    some pages it shows the start: `memories/reader.py` shows any length."""

    note_wanted = Signal(str)
    """The target of a wikilink that was followed, such as `Garden#Roses`."""

    def __init__(self, name: str) -> None:
        self._html = ""
        super().__init__()
        self.setAccessibleName(name)
        self.setOpenLinks(False)
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(1)
        self.document().setDocumentMargin(0)
        self.document().setIndentWidth(24)
        self.anchorClicked.connect(self._follow)
        self.highlighted.connect(lambda address: set_tip(self, _note_target(address) or address.toString()))
        self.fit()

    def show_text(self, markdown: str) -> None:
        shown = "".join(map(as_html, pieces(markdown[:MOST_CHARACTERS], link_definitions([markdown]))))
        self.show_html(shown + "<p>…</p>" * (len(markdown) > MOST_CHARACTERS))

    def show_html(self, rendered: str) -> None:
        """Shows what `widgets/markdown.py` has rendered."""
        if rendered != self._html:
            self._html = rendered
            self._render()

    def fit(self) -> None:
        if self.document().textWidth() != self.width():
            self.document().setTextWidth(self.width())
        self.setFixedHeight(math.ceil(self.document().size().height()))

    def loadResource(self, kind: int, name: QUrl | str) -> QByteArray:
        """Gives no content. Were it given nothing at all, Qt would read the file itself."""
        return QByteArray(b" ")

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.FontChange) and self._html:
            self._render()

    def _render(self) -> None:
        self.document().setDefaultStyleSheet(_style_sheet())
        self.setHtml(self._html)
        self.fit()

    def _follow(self, address: QUrl) -> None:
        if target := _note_target(address):
            self.note_wanted.emit(target)
        elif is_web_address(address.toString()):
            QDesktopServices.openUrl(address)


def _note_target(address: QUrl) -> str:
    written = bytes(address.toEncoded().data()).decode()
    return unquote(written.removeprefix(NOTE_SCHEME)) if written.startswith(NOTE_SCHEME) else ""


def _style_sheet() -> str:
    colours = Colours.current()
    muted, shade, rule = colours.muted.name(), colours.hover.name(), colours.outline.name()
    fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
    return f"""
        a {{ color: {colours.link.name()}; }}
        p, ul, ol, table {{ margin-top: 6px; margin-bottom: 6px; }}
        p, li {{ line-height: 118%; }}
        h1, h2, h3, h4, h5, h6 {{ font-size: medium; font-weight: 600; margin-top: 12px; margin-bottom: 4px; }}
        h1, h2 {{ font-size: large; }}
        code, pre {{ font-family: "{fixed}", monospace; }}
        code {{ background-color: {shade}; }}
        pre {{ font-size: small; margin: 0; white-space: pre-wrap; }}
        .aside {{ color: {muted}; font-size: small; }}
        td.code {{ background-color: {shade}; padding: 8px; }}
        td.quote {{ border-left: 3px solid {rule}; color: {muted}; padding-left: 10px; }}
        table.own {{ border-collapse: collapse; }}
        td.own, th.own {{ border: 1px solid {rule}; padding: 4px 8px; }}
        th.own {{ background-color: {shade}; text-align: left; }}
    """
