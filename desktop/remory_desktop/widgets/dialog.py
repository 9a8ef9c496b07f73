"""The frame that every dialog shares."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QPlainTextEdit, QVBoxLayout, QWidget

from remory_desktop.widgets.banner import Banner
from remory_desktop.widgets.controls import Button, Label
from remory_desktop.widgets.tab_order import tab_in_reading_order


class Dialog(QDialog):
    """The base of every dialog. Add the content to `body`. Use show() or open(): exec() would nest event loops."""

    def __init__(self, parent: QWidget, confirm: Button) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(self.fontMetrics().averageCharWidth() * 80)
        self._heading = Label(role="heading")
        self.problem = Banner()
        self.confirm = confirm
        self.cancel = Button(self.tr("Cancel"))
        self.cancel.clicked.connect(self.reject)
        buttons = QDialogButtonBox()
        # With AcceptRole the box would make it the default, and Enter could confirm by accident.
        buttons.addButton(confirm, QDialogButtonBox.ButtonRole.YesRole)
        buttons.addButton(self.cancel, QDialogButtonBox.ButtonRole.NoRole)

        self.body = QVBoxLayout()
        column = QVBoxLayout(self)
        column.setContentsMargins(20, 18, 20, 18)
        column.setSpacing(12)
        column.addWidget(self._heading)
        column.addLayout(self.body, 1)
        column.addWidget(self.problem)
        column.addWidget(buttons)

    @property
    def holds_draft(self) -> bool:
        """Whether closing it would lose what the person has written."""
        return False

    @property
    def has_typed_text(self) -> bool:
        """Whether a field holds something that the person typed."""
        lines = (field for field in self.findChildren(QLineEdit) if field.isModified() and field.text())
        texts = (each for each in self.findChildren(QPlainTextEdit) if each.document().isUndoAvailable())
        return any(field.isVisible() for field in (*lines, *texts))

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return tab_in_reading_order(self, forwards) or super().focusNextPrevChild(forwards)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Cancel) and self.has_typed_text:
            self._ask_before_discarding()
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and self.has_typed_text:  # the title bar's button, and not Quit
            event.ignore()
            self._ask_before_discarding()
        else:
            super().closeEvent(event)

    def event(self, event: QEvent) -> bool:
        # Qt does not make a window taller for wrapped text that arrives after it has been shown.
        if event.type() == QEvent.Type.LayoutRequest and self.heightForWidth(self.width()) > self.height():
            self.resize(self.width(), self.heightForWidth(self.width()))
        return super().event(event)

    def set_words(self, *, title: str, confirm: str) -> None:
        self.setWindowTitle(title)
        self._heading.setText(title)
        self.confirm.set_label(confirm)

    def _ask_before_discarding(self) -> None:
        offer = self.tr("&Discard"), self.reject
        self.problem.say(self.tr("What you typed is not saved yet."), tone="warning", offer=offer)
