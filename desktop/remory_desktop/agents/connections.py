"""The clients on this computer and every other agent, each with what can be done about it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from remory.operations.agents import Agent, Agents, RevokeAgent
from remory.operations.clients import ClientChanged, Clients, Connect, Connection, Disconnect
from remory.operations.history import Undo
from remory_desktop.agents.dialogs import ChangeDialog, LimitDialog, TokenDialog
from remory_desktop.demo.sandbox import is_demo
from remory_desktop.error_text import localised
from remory_desktop.page import Page, PageContext
from remory_desktop.widgets.cards import Card, Heading, Row
from remory_desktop.widgets.controls import Button, Label

# A client can be installed, or its settings edited, at any time.
_POLL_MS = 10_000


class AgentRow(Row):
    def __init__(self) -> None:
        super().__init__()
        self.works = False
        self.limit = Button(self.tr("Limit…"))
        self.end = Button()
        self.preview = Button(self.tr("See the change…"), role="link")
        self.start = Button(role="primary")
        self.allow_reading = QCheckBox(self.tr("Reads without asking"))
        self.allow_reading.setToolTip(self.tr("Lets it search and read your memory without asking you each time."))
        self.allow_reading.hide()
        self.line.addWidget(self.allow_reading)
        for button in (self.limit, self.end, self.preview, self.start):
            self.line.addWidget(button)

    def show_client(self, client: Connection, agent: Agent | None, next_steps: str) -> None:
        is_broken = any(problem.is_fault and not problem.is_mended_in_client for problem in client.problems)
        problems = [localised(problem.message, problem.hint) for problem in client.problems]
        if is_broken:
            self.chip.say(self.tr("Needs mending"), "error")
        elif client.connected:
            self.chip.say(self.tr("Connected"), "warning" if problems else "good")
        else:
            self.chip.say("")
        state = next_steps or self._rights(agent) if client.connected else self.tr("Found on this computer")
        self._show(client.title, "\n".join(problems) or state)
        self.start.set_label(self.tr("Mend") if is_broken else self.tr("Connect"))
        self.end.set_label(self.tr("Disconnect…"))
        works = client.connected and not is_broken
        self.allow_reading.setVisible(client.allows_reading is not None)
        if works or client.allows_reading:  # until then the box holds the choice for connecting
            self.allow_reading.setChecked(bool(client.allows_reading))
        self.works = works
        self.offer({self.start: not works, self.preview: not works, self.limit: works, self.end: client.connected})

    def show_agent(self, agent: Agent) -> None:
        self.chip.say(self.tr("Revoked") if agent.revoked else "")
        self._show(agent.name, self.tr("Shut out. Its memories stay.") if agent.revoked else self._rights(agent))
        self.start.setProperty("role", "")
        self.start.set_label(self.tr("New token…"))
        self.end.set_label(self.tr("Revoke"))
        self.offer({self.start: True, self.preview: False, self.limit: not agent.revoked, self.end: not agent.revoked})

    def _show(self, title: str, note: str) -> None:
        self.title.setText(title)
        self.set_note(note)
        for button in (self.allow_reading, self.limit, self.end, self.preview, self.start):
            button.setAccessibleDescription(title)

    def _rights(self, agent: Agent | None) -> str:
        scopes = ", ".join(agent.scopes) if agent and agent.scopes else self.tr("every scope")
        may = self.tr("Only reads {scopes}") if agent and agent.read_only else self.tr("Reads and writes {scopes}")
        return may.format(scopes=scopes)


class Connections(Page):
    def __init__(self, context: PageContext, *, only_clients: bool = False) -> None:
        super().__init__(context, poll_ms=_POLL_MS)
        self._only_clients = only_clients
        self._is_demo = is_demo(self.session.home)
        self._agents: dict[str, Agent] = {}
        self._next_steps: dict[str, str] = {}
        self.client_rows: dict[str, AgentRow] = {}
        self.agent_rows: dict[str, AgentRow] = {}
        self._clients, self._others = Card(), Card()
        self._absent = Label(role="muted", wrap=True)
        self.column.addWidget(self._clients)
        self.column.addWidget(self._absent)
        if not only_clients:
            explanation = self.tr("Any program that speaks MCP or REST can use Remory, with a token of its own.")
            heading = Heading(self.tr("Other agents"), explanation, section=True)
            self.add = Button(self.tr("Add an agent…"), icon="add")
            self.add.clicked.connect(lambda: TokenDialog(self.session, None, list(self._agents), self).open())
            heading.row.addWidget(self.add, 0, Qt.AlignmentFlag.AlignVCenter)
            self.column.addWidget(heading)
            self.column.addWidget(self._others)

    def refresh(self) -> None:
        run = self.session.run
        self.read(lambda: (run(Clients()).clients, run(Agents()).agents), lambda found: self._show(*found))

    def _show(self, clients: list[Connection], agents: list[Agent]) -> None:
        self._agents = {agent.name: agent for agent in agents}
        present = {
            client.client: client for client in clients if client.connected or (client.found and not self._is_demo)
        }
        self._clients.keep_rows(self.client_rows, present, lambda name: self._client_row(present[name]))
        for name, client in present.items():
            self.client_rows[name].show_client(client, self._agents.get(name), self._next_steps.get(name, ""))
        absent = ", ".join(client.title for client in clients if client.client not in present)
        if self._is_demo:
            words = self.tr("These connections are invented. A demo cannot connect your own agents.")
        elif present:
            words = self.tr("Not found here: {clients}.")
        else:
            words = self.tr(
                "No agent was found on this computer. Once you install one of these it appears here: {clients}."
            )
        self._absent.setText(words.format(clients=absent) if absent else "")
        if not self._only_clients:
            others = [
                agent.name
                for agent in agents
                if agent.name not in present or not (present[agent.name].connected or agent.revoked)
            ]
            self._others.keep_rows(self.agent_rows, others, self._agent_row)
            for name in others:
                self.agent_rows[name].show_agent(self._agents[name])

    def _client_row(self, client: Connection) -> AgentRow:
        row, name = AgentRow(), client.client

        def request() -> Connect:
            return Connect(client=name, allow_reading=row.allow_reading.isChecked())

        row.start.clicked.connect(lambda: self.write(request(), self._connected))
        row.allow_reading.clicked.connect(lambda: self.write(request(), self._connected) if row.works else None)
        row.preview.clicked.connect(lambda: self._preview(request(), client.title))
        row.end.clicked.connect(lambda: self._preview(Disconnect(client=name), client.title))
        row.limit.clicked.connect(lambda: self._limit(name, client.title))
        for button in (row.allow_reading, row.start, row.preview, row.end):
            button.setEnabled(not self._is_demo)
        return row

    def _agent_row(self, name: str) -> AgentRow:
        row = AgentRow()
        row.start.clicked.connect(lambda: TokenDialog(self.session, name, [], self).open())
        row.end.clicked.connect(lambda: self.write(RevokeAgent(name=name), lambda done: self._revoked(done.batch)))
        row.limit.clicked.connect(lambda: self._limit(name, name))
        return row

    def _preview(self, request: Connect | Disconnect, title: str) -> None:
        dialog = ChangeDialog(self.session, request, title, self)
        dialog.made.connect(self._connected)
        dialog.open()

    def _connected(self, change: ClientChanged) -> None:
        self._next_steps[change.client] = localised(*change.next)
        self.refresh()

    def _limit(self, name: str, title: str) -> None:
        self._next_steps.pop(name, None)
        LimitDialog(self.session, name, title, self._agents.get(name), self).open()

    def _revoked(self, batch: str) -> None:
        self.feedback.confirm(self.tr("The agent is shut out."), undo=lambda: self.write(Undo(batch=batch)))
