"""The fields that the dialogs for adding, editing and merging share."""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QGridLayout, QPlainTextEdit, QWidget

from remory.base.unicode import well_formed
from remory.operations.agents import ProjectList, Projects
from remory.operations.fields import PRIVATE
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.memories.scope_names import scope_name
from remory_desktop.widgets.controls import Label
from remory_desktop.widgets.dialog import Dialog

# The other kinds are written by agents or by Remory.
KINDS = ("note", "fact", "preference", "decision", "event", "procedure", "profile")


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


class ScopeField(QComboBox):
    def __init__(self, dialog: Dialog, session: Session, scope: str = "global") -> None:
        super().__init__(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.addItems(list(dict.fromkeys(map(scope_name, [scope, "global", PRIVATE]))))
        Tasks(self).submit(lambda: session.run(Projects()), self._offer, dialog.problem.report)

    def written(self) -> str:
        written = well_formed(self.currentText()).strip()
        return PRIVATE if written == scope_name(PRIVATE) else written or "global"

    def _offer(self, known: ProjectList) -> None:
        self.addItems(sorted(each.scope for each in known.projects if self.findText(each.scope) < 0))


def labelled(fields: dict[str, QWidget]) -> QGridLayout:
    """Lays out the fields two to a row, each under its name."""
    grid = QGridLayout()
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
