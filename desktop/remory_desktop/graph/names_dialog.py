"""The other names of an entity."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from remory.base.unicode import well_formed
from remory.operations.entities import AddAlias, Entity, RemoveAlias
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.graph.phrases import display_name
from remory_desktop.widgets.cards import Card, Row
from remory_desktop.widgets.controls import Button, Label
from remory_desktop.widgets.dialog import Dialog

_LONGEST_NAME = 80


class NamesDialog(Dialog):
    renamed = Signal(str)
    """With the name that the entity goes by now."""

    def __init__(self, session: Session, entity: Entity, parent: QWidget) -> None:
        super().__init__(parent, Button())
        self._session, self._tasks = session, Tasks(self)
        self.rows: dict[str, Row] = {}
        self._card = Card()
        self.field = QLineEdit(maxLength=_LONGEST_NAME, placeholderText=self.tr("Another name"))
        self.field.setAccessibleName(self.field.placeholderText())
        self.add = Button(self.tr("Add"), role="primary")
        self.add.setEnabled(False)
        explanation = self.tr(
            "Add a nickname or another spelling. If the graph already has that name, the two become one; "
            "removing it parts them again. No memory is changed."
        )
        entry = QHBoxLayout()
        entry.addWidget(self.field, 1)
        entry.addWidget(self.add)
        self.body.addWidget(Label(explanation, role="muted", wrap=True))
        self.body.addWidget(self._card)
        self.body.addLayout(entry)
        self.body.addStretch()
        self.cancel.hide()
        self.confirm.clicked.connect(self.accept)
        self.field.textChanged.connect(lambda text: self.add.setEnabled(bool(text.strip())))
        self.field.returnPressed.connect(self.add.click)
        self.add.clicked.connect(lambda: self._change(AddAlias, well_formed(self.field.text())))
        self._show(entity)

    def _show(self, entity: Entity) -> None:
        self._name = entity.name
        self.set_words(title=self.tr("Names of {name}").format(name=display_name(entity.name)), confirm=self.tr("Done"))
        self.field.setFocus()
        self._card.keep_rows(self.rows, entity.aliases, self._row)

    def _row(self, alias: str) -> Row:
        remove = Button(self.tr("Remove"))
        remove.setAccessibleDescription(alias)
        remove.clicked.connect(lambda: self._change(RemoveAlias, alias))
        return Row(alias, "", remove)

    def _change(self, operation: type[AddAlias | RemoveAlias], alias: str) -> None:
        if self._tasks.busy:
            return
        session, arguments = self._session, {"name": self._name, "alias": alias}

        def show(entity: Entity) -> None:
            if operation is AddAlias:
                self.field.clear()
            self.problem.clear()
            self._show(entity)
            self.renamed.emit(entity.name)

        self._tasks.submit(lambda: session.run(operation.parse(arguments)), show, self.problem.report)
