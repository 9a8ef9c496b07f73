"""The switch that keeps a memory from every agent, and the button that reveals its secrets."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from remory_desktop.concealing import conceal, secrets_in
from remory_desktop.widgets.controls import Button, Switch, set_tip
from remory_desktop.widgets.markdown import as_html, as_verbatim_html
from remory_desktop.widgets.markdown_text import MOST_CHARACTERS, MarkdownText

_MARKUP = re.compile(r"[*_`\\\[\]<>&~=|]|^[#+-]|^\d+[.)]")


class OnlyMeSwitch(Switch):
    """On for the scope `private`."""

    def __init__(self, is_on: bool = False) -> None:
        super().__init__(self.tr("Only me"))
        self.setText(self.tr("&Only me"))
        self.setProperty("role", "labelled")
        self.setChecked(is_on)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setAccessibleDescription(self.tr("No agent can see it."))
        set_tip(self, self.accessibleDescription())


class RevealButton(Button):
    """Checked while secrets show. It hides them again when it goes out of sight."""

    def __init__(self) -> None:
        super().__init__(icon="reveal")
        self.setCheckable(True)
        self.toggled.connect(self._name)
        self._name()

    def hideEvent(self, event: QHideEvent) -> None:
        self.setChecked(False)

    def _name(self) -> None:
        self.set_label(self.tr("Hide") if self.isChecked() else self.tr("Reveal"))


class SecretText(QWidget):
    """A memory's text as Markdown. If it is private, its secrets are dots until `reveal` is pressed."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._shown: tuple[str, bool, str | None] = "", False, None
        self.text, self.reveal = MarkdownText(name), RevealButton()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.text, 1)
        row.addWidget(self.reveal, 0, Qt.AlignmentFlag.AlignTop)
        self.reveal.hide()
        self.reveal.toggled.connect(self._render)

    def show_text(self, text: str, *, private: bool, title: str | None = None) -> None:
        if (text, private, title) != self._shown:
            self._shown = text, private, title
            self.reveal.setChecked(False)
            self._render()

    def _render(self) -> None:
        whole, private, title = self._shown
        text = whole[: MOST_CHARACTERS + 1]
        concealed = conceal(text, title) if private else text
        self.reveal.setVisible(concealed != text)
        if self.reveal.isChecked():
            self.text.show_html(revealed_html(text, title))
        else:
            self.text.show_text(concealed)


def revealed_html(text: str, title: str | None = None) -> str:
    """Renders a private text, as it was typed if Markdown would swallow a character of a secret."""
    has_markup = any(_MARKUP.search(text[start:end]) for start, end in secrets_in(text, title))
    return as_verbatim_html(text) if has_markup else as_html(text)
