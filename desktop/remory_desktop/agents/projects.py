"""The list of projects, and the dialog that renames one or merges it into another."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from remory.base.unicode import well_formed
from remory.operations.agents import Project, ProjectList, Projects
from remory.operations.history import Undo
from remory.operations.projects import MergeProjects, ProjectChanged, RenameProject
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.page import Page, PageContext
from remory_desktop.widgets.cards import Card, Row, ScrollArea
from remory_desktop.widgets.controls import Button, Label
from remory_desktop.widgets.dialog import Dialog
from remory_desktop.widgets.empty_state import EmptyState
from remory_desktop.widgets.paths import short_path


def _name(scope: str) -> str:
    return scope.removeprefix("project:")


class ProjectDialog(Dialog):
    """Renames a project or, given the `others`, merges it into one of them."""

    changed = Signal(ProjectChanged)

    def __init__(self, session: Session, scope: str, others: list[str], parent: QWidget) -> None:
        super().__init__(parent, Button(role="primary"))
        self._session, self._scope, self._is_merge = session, scope, bool(others)
        self._tasks = Tasks(self)
        self.name, self.into = QLineEdit(_name(scope)), QComboBox()
        self.effect = Label(self.tr("Its memories, folders and agents' limits follow."), role="muted", wrap=True)
        field: QWidget = self.into if others else self.name
        field.setAccessibleName(self.tr("Project"))
        self.body.addWidget(field)
        self.body.addWidget(self.effect)
        self.confirm.clicked.connect(self._confirm)
        if others:
            self.set_words(
                title=self.tr("Merge {project} into").format(project=_name(scope)), confirm=self.tr("&Merge")
            )
            self.into.currentTextChanged.connect(self._preview)
            self.into.addItems([_name(each) for each in others])
        else:
            self.set_words(title=self.tr("Rename {project}").format(project=_name(scope)), confirm=self.tr("&Rename"))
            self.name.returnPressed.connect(self.confirm.click)
            self.name.selectAll()

    def _preview(self, into: str) -> None:
        self.confirm.setEnabled(False)
        request = MergeProjects(project=self._scope, into=f"project:{into}", preview=True)
        self._tasks.submit(lambda: self._session.run(request), self._show, self.problem.report)

    def _show(self, preview: ProjectChanged) -> None:
        if _name(preview.target) != self.into.currentText():
            return
        lines = [self.tr("Memories that move: {count}.").format(count=preview.moved)]
        if preview.adjusted:
            clashes = self.tr("Those that get another path or a lower pin, as theirs is taken: {count}.")
            lines.append(clashes.format(count=len(preview.adjusted)))
        if preview.agents:
            lines.append(self.tr("Limited agents that will see both: {names}.").format(names=", ".join(preview.agents)))
        self.effect.setText("\n".join(lines))
        self.confirm.setEnabled(True)

    def _confirm(self) -> None:
        operation = MergeProjects if self._is_merge else RenameProject
        given = (
            {"into": f"project:{self.into.currentText()}"}
            if self._is_merge
            else {"name": well_formed(self.name.text())}
        )
        self._tasks.submit(
            lambda: self._session.run(operation.parse({"project": self._scope, **given})),
            self._finish,
            self.problem.report,
        )

    def _finish(self, change: ProjectChanged) -> None:
        self.changed.emit(change)
        self.accept()


class ProjectsTab(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.rows: dict[str, Row] = {}
        self._scopes: list[str] = []
        self._card = Card()
        self._list = ScrollArea(self._card)
        advice = self.tr("A folder becomes a project when an agent that works in it remembers something.")
        self._empty_state = EmptyState("activity", self.tr("No projects yet"), advice)
        self.column.addWidget(self._list)
        self.column.addWidget(self._empty_state)
        self._empty_state.hide()

    def refresh(self) -> None:
        self.read(lambda: self.session.run(Projects()), self._show)

    def _show(self, listed: ProjectList) -> None:
        self._scopes = [project.scope for project in listed.projects]
        projects = {f"{project!r} {len(self._scopes) > 1}": project for project in listed.projects}
        self._card.keep_rows(self.rows, projects, lambda key: self._row(projects[key]))
        self._list.setVisible(bool(projects))
        self._empty_state.setVisible(not projects)

    def _row(self, project: Project) -> Row:
        rename, merge = Button(self.tr("Rename…")), Button(self.tr("Merge…"))
        rename.clicked.connect(lambda: self._open(project.scope, []))
        merge.clicked.connect(
            lambda: self._open(project.scope, [each for each in self._scopes if each != project.scope])
        )
        merge.setEnabled(len(self._scopes) > 1)
        folders = [short_path(alias.removeprefix("path:")) for alias in project.aliases if alias.startswith("path:")]
        about = " · ".join([self.tr("Memories: {count}").format(count=project.memories), *folders[:3]])
        return Row(_name(project.scope), about, rename, merge)

    def _open(self, scope: str, others: list[str]) -> None:
        dialog = ProjectDialog(self.session, scope, others, self)
        dialog.changed.connect(self._offer_undo)
        dialog.open()

    def _offer_undo(self, change: ProjectChanged) -> None:
        self.refresh()
        message = self.tr("{source} is now {target}.").format(source=_name(change.source), target=_name(change.target))
        self.feedback.confirm(message, undo=lambda: self.write(Undo(batch=change.batch)))
