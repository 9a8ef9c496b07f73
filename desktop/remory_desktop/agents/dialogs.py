"""Previewing a change to a client's settings, limiting an agent, and giving one a token."""

from typing import cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QCheckBox, QLineEdit, QRadioButton, QWidget

from remory.client.http import HttpClient
from remory.errors import Conflict, InvalidInput, RemoryError
from remory.operations.agents import Agent, IssuedToken, IssueToken, LimitAgent, ProjectList, Projects
from remory.operations.clients import ClientChanged, Connect, Disconnect
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.widgets.cards import ScrollArea
from remory_desktop.widgets.controls import Button, Label, escape_mnemonics
from remory_desktop.widgets.dialog import Dialog
from remory_desktop.widgets.long_text import LongText
from remory_desktop.widgets.paths import short_path
from remory_desktop.widgets.secrets import KeyLabel


class ChangeDialog(Dialog):
    made = Signal(ClientChanged)

    def __init__(self, session: Session, request: Connect | Disconnect, client: str, parent: QWidget) -> None:
        super().__init__(parent, Button(role="primary"))
        if isinstance(request, Connect):
            self.set_words(title=self.tr("Connect {client}").format(client=client), confirm=self.tr("&Connect"))
            effect = self.tr("Remory adds these lines to its settings, and backs each file up first.")
        else:
            self.set_words(title=self.tr("Disconnect {client}").format(client=client), confirm=self.tr("&Disconnect"))
            effect = self.tr("Remory takes these lines out of its settings and shuts it out. Its memories stay.")
        self.change = LongText(self.tr("The change"))
        self.change.setProperty("role", "")
        self.change.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.change.setMinimumHeight(self.fontMetrics().height() * 22)
        self.setMinimumWidth(self.minimumWidth() * 3 // 2)
        self.body.addWidget(Label(effect, wrap=True))
        self.body.addWidget(self.change, 1)

        tasks, preview = Tasks(self), request.model_copy(update={"preview": True})
        self.confirm.setEnabled(False)
        self.confirm.clicked.connect(
            lambda: tasks.submit(lambda: session.run(request), self._finish, self.problem.report)
        )
        tasks.submit(lambda: session.run(preview), self._show, self.problem.report)

    def _show(self, preview: ClientChanged) -> None:
        # A diff opens by naming its file twice.
        parts = ["\n".join([short_path(file.path), *file.diff.split("\n")[2:]]) for file in preview.files]
        self.change.set_text("\n\n".join(parts) or self.tr("No file needs to change."))
        self.confirm.setEnabled(True)

    def _finish(self, change: ClientChanged) -> None:
        self.made.emit(change)
        self.accept()


class LimitDialog(Dialog):
    def __init__(self, session: Session, name: str, title: str, agent: Agent | None, parent: QWidget) -> None:
        super().__init__(parent, Button(role="primary"))
        self.set_words(title=self.tr("Limit {agent}").format(agent=title), confirm=self.tr("&Save"))
        self._session, self._name = session, name
        self._tasks = Tasks(self)
        self.may_write = QCheckBox(self.tr("May add and &change memories"))
        self.may_write.setChecked(not (agent and agent.read_only))
        self.everything = QRadioButton(self.tr("Sees &every scope"))
        self.some = QRadioButton(self.tr("Sees &only these:"))
        self.scopes: dict[str, QCheckBox] = {}
        self._list = ScrollArea()
        self._list.column.setContentsMargins(22, 0, 0, 0)
        self._list.column.setSpacing(2)
        self._list.setMinimumHeight(self.fontMetrics().height() * 8)
        self.body.addWidget(Label(self.tr("A limit holds from the agent's next call on."), role="muted", wrap=True))
        for widget in (self.may_write, self.everything, self.some, self._list):
            self.body.addWidget(widget)

        allowed = agent.scopes if agent else []
        for scope in ("global", *allowed, f"agent:{name}"):
            self._offer(scope).setChecked(scope in allowed)
        self.may_write.setFocus()
        self.everything.toggled.connect(self._list.setDisabled)
        (self.some if allowed else self.everything).setChecked(True)
        self.confirm.clicked.connect(self._save)
        self._tasks.submit(lambda: session.run(Projects()), self._offer_projects, self.problem.report)

    def _offer(self, scope: str) -> QCheckBox:
        if scope not in self.scopes:
            self.scopes[scope] = QCheckBox(escape_mnemonics(scope))
            self._list.column.addWidget(self.scopes[scope])
        return self.scopes[scope]

    def _offer_projects(self, known: ProjectList) -> None:
        for project in known.projects:
            self._offer(project.scope)

    def _save(self) -> None:
        scopes = [scope for scope, box in self.scopes.items() if box.isChecked() and self.some.isChecked()]
        if self.some.isChecked() and not scopes:  # to the engine, none means all
            self.problem.say(self.tr("Tick at least one scope."), tone="error")
            return
        limits = {"name": self._name, "read_only": not self.may_write.isChecked(), "scopes": scopes}
        self._tasks.submit(
            lambda: self._session.run(LimitAgent.parse(limits)), lambda _: self.accept(), self.problem.report
        )


class TokenDialog(Dialog):
    """Issues a token to the agent `name` or, with none, to a new one whose name is not among those `taken`."""

    def __init__(self, session: Session, name: str | None, taken: list[str], parent: QWidget) -> None:
        super().__init__(parent, Button(role="primary"))
        title = self.tr("A new token for {agent}").format(agent=name) if name else self.tr("Add an agent")
        self.set_words(title=title, confirm=self.tr("&Make a token"))
        self.setMinimumWidth(self.minimumWidth() * 5 // 4)
        self._session, self._taken = session, taken
        self._tasks = Tasks(self)
        replacing = self.tr("Its old token stops working. Its limits stay.")
        self._explanation = Label(
            replacing if name else self.tr("Its name appears beside whatever it reads and writes."),
            wrap=True,
            selectable=True,
        )
        self.name = QLineEdit(name or "", placeholderText=self.tr("Name, such as my-script"))
        self.name.setAccessibleName(self.name.placeholderText())
        self.token = KeyLabel(self.tr("Token"))
        self.copy = Button(self.tr("&Copy"), icon="copy")
        for widget in (self._explanation, self.name, self.token):
            self.body.addWidget(widget)
        self.body.addWidget(self.copy, 0, Qt.AlignmentFlag.AlignLeft)
        self.name.setVisible(not name)
        self.token.hide()
        self.copy.hide()
        self.name.setFocus()
        self.name.returnPressed.connect(self.confirm.click)
        self.copy.clicked.connect(self.token.copy)
        self.confirm.clicked.connect(self._issue)

    def _issue(self) -> None:
        try:
            request = IssueToken.parse({"name": self.name.text().strip()})
        except InvalidInput:
            self._fail(
                InvalidInput(
                    self.tr("That cannot be a name."), self.tr("Use lower-case letters, digits, dots and dashes.")
                )
            )
            return
        if request.name in self._taken:
            self._fail(Conflict(self.tr("An agent has that name already."), self.tr("Choose another.")))
            return
        self.confirm.setEnabled(False)
        self._tasks.submit(lambda: self._session.run(request), self._show_token, self._fail)

    def _fail(self, error: RemoryError) -> None:
        self.confirm.setEnabled(True)
        self.problem.report(error)

    def _show_token(self, issued: IssuedToken) -> None:
        use = self.tr("Copy it now: it is not shown again. The agent sends it as a bearer token to {address}.")
        self._explanation.setText(
            use.format(address=f"{cast(HttpClient, self._session.snapshot.client).endpoint.url}/mcp")
        )
        self.token.setText(issued.token)
        self.cancel.set_label(self.tr("&Done"))
        for widget in (self.name, self.confirm, self.problem):
            widget.hide()
        self.token.show()
        self.copy.show()
        self.copy.setFocus()
