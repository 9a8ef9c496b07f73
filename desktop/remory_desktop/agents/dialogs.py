"""Previewing a change to a client's settings, asking what an agent may see, and giving one a token."""

from collections.abc import Callable
from typing import cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QCheckBox, QLineEdit, QRadioButton, QWidget

from remory.client.http import HttpClient
from remory.errors import Conflict, InvalidInput, RemoryError
from remory.operations.agents import Agent, IssuedToken, IssueToken, LimitAgent, ProjectList, Projects, Sight
from remory.operations.clients import ClientChanged, Connect, Connection, Disconnect
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.memories.scope_names import scope_name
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
        self.setMinimumWidth(self.minimumWidth() * 5 // 4)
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


class AccessDialog(Dialog):
    """Asks what an agent may see and do. If `client` is not connected, confirming connects it."""

    connected = Signal(ClientChanged)

    def __init__(
        self, session: Session, name: str, agent: Agent | None, client: Connection | None, parent: QWidget
    ) -> None:
        super().__init__(parent, Button(role="primary"))
        self._session, self._name, self._agent, self._client = session, name, agent, client
        self._tasks = Tasks(self)
        self._sight = Sight.of(agent.scopes if agent else [])
        self._is_connecting = bool(client and not client.connected)
        title = self.tr("What may {agent} see?").format(agent=client.title if client else name)
        self.set_words(title=title, confirm=self.tr("&Connect") if self._is_connecting else self.tr("&Save"))
        self.everything = QRadioButton(self.tr("&All my projects"))
        self.some = QRadioButton(self.tr("&Only the projects that I choose"))
        self.projects: dict[str, QCheckBox] = {}
        self._none = Label(
            self.tr("Remory knows no project yet. You can add them here later."), role="muted", wrap=True
        )
        self._list = ScrollArea(self._none)
        self._list.column.setContentsMargins(22, 0, 0, 0)
        self._list.column.setSpacing(2)
        self.body.setSpacing(4)
        for widget in (self.everything, self.some, self._list):
            self.body.addWidget(widget)
        self.personal = self._add_box(
            self.tr("My &personal notes"), self.tr("What is about you, and all that belongs to no project.")
        )
        self.read_only = self._add_box(self.tr("&Read only"), self.tr("It cannot add, change or forget anything."))
        self.unasked = QCheckBox(self.tr("Let it search &without asking me each time"))
        self.preview = Button(self.tr("See the change to its settings…"), role="aside")
        self.body.addSpacing(8)
        self.body.addWidget(self.unasked)
        self.body.addSpacing(8)
        self.body.addWidget(Label(self.tr("No agent ever sees what you mark “Only me”."), role="muted", wrap=True))
        self.body.addWidget(self.preview, 0, Qt.AlignmentFlag.AlignLeft)
        self.body.addStretch()
        self.unasked.setVisible(bool(client and client.allows_reading is not None))
        self.preview.setVisible(self._is_connecting)

        for scope in self._sight.projects or ():
            self._offer(scope).setChecked(True)
        self.everything.toggled.connect(self._list.setHidden)
        (self.everything if self._sight.projects is None else self.some).setChecked(True)
        self.personal.setChecked(self._sight.personal)
        self.read_only.setChecked(bool(agent and agent.read_only))
        self.unasked.setChecked(bool(client and client.allows_reading))
        self.resize(self.minimumWidth(), 0)
        self.confirm.setFocus()
        self.confirm.clicked.connect(lambda: self._with_answers(self._save))
        self.preview.clicked.connect(lambda: self._with_answers(self._preview))
        self._tasks.submit(lambda: session.run(Projects()), self._offer_projects, self.problem.report)

    def _add_box(self, name: str, explanation: str) -> QCheckBox:
        box, note = QCheckBox(name), Label(explanation, role="muted", wrap=True)
        box.setAccessibleDescription(explanation)
        note.setIndent(25)
        self.body.addSpacing(8)
        self.body.addWidget(box)
        self.body.addWidget(note)
        return box

    def _offer(self, scope: str) -> QCheckBox:
        if scope not in self.projects:
            self.projects[scope] = QCheckBox(escape_mnemonics(scope_name(scope)))
            self._list.column.addWidget(self.projects[scope])
            self._list.setFixedHeight(min(len(self.projects), 7) * (self.projects[scope].sizeHint().height() + 4))
            self._none.hide()
        return self.projects[scope]

    def _offer_projects(self, known: ProjectList) -> None:
        for project in known.projects:
            self._offer(project.scope)

    def _with_answers(self, act: Callable[[dict[str, object]], None]) -> None:
        chosen = tuple(scope for scope, box in self.projects.items() if box.isChecked())
        sight = Sight(chosen if self.some.isChecked() else None, self.personal.isChecked())
        if sight == Sight((), personal=False):
            self.problem.say(self.tr("Choose at least one project, or your personal notes."), tone="error")
            return
        # A finer limit from the command line stays for as long as the answers do.
        scopes = self._agent.scopes if self._agent and sight == self._sight else sight.scopes_for(self._name)
        act({"scopes": scopes, "read_only": self.read_only.isChecked()})

    def _connection(self, limits: dict[str, object]) -> Connect:
        return Connect.parse({"client": self._name, "allow_reading": self.unasked.isChecked(), **limits})

    def _save(self, limits: dict[str, object]) -> None:
        run, client = self._session.run, self._client
        if client and (self._is_connecting or self.unasked.isChecked() != bool(client.allows_reading)):
            self._tasks.submit(lambda: run(self._connection(limits)), self._finish, self.problem.report)
        else:
            limit = {"name": self._name, **limits}
            self._tasks.submit(lambda: run(LimitAgent.parse(limit)), lambda _: self.accept(), self.problem.report)

    def _preview(self, limits: dict[str, object]) -> None:
        if self._client:
            dialog = ChangeDialog(self._session, self._connection(limits), self._client.title, self)
            dialog.made.connect(self._finish)
            dialog.open()

    def _finish(self, change: ClientChanged) -> None:
        self.connected.emit(change)
        self.accept()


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
