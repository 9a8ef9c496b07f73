"""The fields that the dialogs for adding, editing and merging share."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QGridLayout, QHBoxLayout, QLineEdit, QPlainTextEdit, QVBoxLayout, QWidget

from remory.base.unicode import well_formed
from remory.operations.agents import ProjectList, Projects
from remory.operations.fields import PRIVATE
from remory_desktop.concealing import conceal
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.memories.scope_names import scope_name
from remory_desktop.widgets.controls import Label
from remory_desktop.widgets.dialog import Dialog
from remory_desktop.widgets.fold import Fold
from remory_desktop.widgets.only_me import OnlyMeSwitch, RevealButton
from remory_desktop.wording import brief

# The other kinds are written by agents or by Remory.
KINDS = ("note", "fact", "preference", "decision", "event", "procedure", "profile")

_LONGEST_NAME = 200
_CHECKED_CHARACTERS = 12_000


class TextField(QPlainTextEdit):
    """The field for a memory's text, where Ctrl+Enter confirms the dialog."""

    def __init__(self, dialog: Dialog, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setTabChangesFocus(True)
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(keys), dialog).activated.connect(dialog.confirm.click)

    def written(self) -> str:
        # toPlainText() would turn no-break spaces into plain ones.
        return well_formed(self.document().toRawText().replace("\N{PARAGRAPH SEPARATOR}", "\n"))


class Cover(QWidget):
    """Stands in for a text field that holds a secret, until that is revealed."""

    def __init__(self, field: TextField) -> None:
        super().__init__()
        self._field = field
        self.words, self.reveal = Label(wrap=True), RevealButton()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 6, 0, 6)
        row.addWidget(self.words, 1)
        row.addWidget(self.reveal, 0, Qt.AlignmentFlag.AlignVCenter)
        self.reveal.clicked.connect(self._lift)
        self.hide()

    def cover_secrets(self, title: str | None = None) -> None:
        text = self._field.written()[:_CHECKED_CHARACTERS]
        if (concealed := conceal(text, title)) != text:
            self.words.setText(brief(concealed))
            self._field.hide()
            self.show()
            self.reveal.setFocus()

    def _lift(self) -> None:
        self._field.show()
        self._field.setFocus()
        self.hide()


class WordsField(QLineEdit):
    """A list of words with commas between."""

    def __init__(self, words: list[str]) -> None:
        super().__init__(", ".join(words))
        self.setPlaceholderText(self.tr("Separated by commas"))
        self.setCursorPosition(0)

    def written(self) -> list[str]:
        words = (word.strip().removeprefix("#") for word in re.split(r"[,，、]|\s(?=#)", well_formed(self.text())))
        return list(filter(None, words))


class Filing(QWidget):
    """Asks for a memory's project and tags, and whether it is only the owner's."""

    def __init__(self, dialog: Dialog, session: Session, scope: str = "global", tags: list[str] | None = None) -> None:
        super().__init__()
        self.project = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.project.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._offer(["global", scope])
        self.project.setCurrentIndex(max(self.project.findData(scope), 0))
        self.tags = WordsField(tags or [])
        self.only_me = OnlyMeSwitch(scope == PRIVATE)
        switch = QHBoxLayout()
        switch.addWidget(self.only_me)
        promise = Label(self.only_me.accessibleDescription(), role="muted")
        switch.addWidget(promise)
        switch.addStretch()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(10)
        column.addLayout(labelled({self.tr("&Project"): self.project, self.tr("&Tags"): self.tags}))
        column.addLayout(switch)
        self.project.setDisabled(scope == PRIVATE)
        promise.setVisible(scope == PRIVATE)
        self.only_me.toggled.connect(self.project.setDisabled)
        self.only_me.toggled.connect(promise.setVisible)
        Tasks(self).submit(lambda: session.run(Projects()), self._offer_projects, dialog.problem.report)

    def scope(self) -> str:
        """Returns the scope that is chosen. A name that is not in the list is a new project's."""
        if self.only_me.isChecked():
            return PRIVATE
        name = " ".join(well_formed(self.project.currentText()).split()).removeprefix("project:").strip()
        if name.casefold() in (PRIVATE, scope_name(PRIVATE).casefold()):
            return PRIVATE
        if (known := self.project.findText(name, Qt.MatchFlag.MatchFixedString)) >= 0:
            return str(self.project.itemData(known))
        return f"project:{name[:_LONGEST_NAME].strip()}" if name and name != "global" else "global"

    def _offer_projects(self, known: ProjectList) -> None:
        self._offer(sorted(each.scope for each in known.projects))

    def _offer(self, scopes: list[str]) -> None:
        for scope in scopes:
            if scope != PRIVATE and self.project.findData(scope) < 0:
                self.project.addItem(scope_name(scope), scope)


class MoreFields(QWidget):
    """Fields that are folded away at first."""

    def __init__(self, fields: dict[str, QWidget]) -> None:
        super().__init__()
        self.fold, folded = Fold(self.tr("More")), QWidget()
        folded.setLayout(labelled(fields))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 6, 0, 0)
        column.addWidget(self.fold)
        column.addWidget(folded)
        folded.hide()
        self.fold.toggled.connect(folded.setVisible)


def labelled(fields: dict[str, QWidget]) -> QGridLayout:
    """Lays out the fields two to a row, each under its name."""
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setVerticalSpacing(4)
    grid.setHorizontalSpacing(10)
    for number, (name, field) in enumerate(fields.items()):
        row, column = divmod(number, 2)
        label = Label(name, role="muted")
        label.setBuddy(field)
        label.setContentsMargins(0, 4, 0, 0)
        field.setAccessibleName(name.replace("&", ""))
        grid.addWidget(label, 2 * row, column)
        grid.addWidget(field, 2 * row + 1, column)
        grid.setColumnStretch(column, 1)
    return grid
