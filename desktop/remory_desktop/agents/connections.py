"""The clients on this computer and every other agent, each with what can be done about it."""

from PySide6.QtCore import Qt

from remory.operations.agents import Agent, Agents, RevokeAgent, Sight
from remory.operations.clients import ClientChanged, Clients, Connect, Connection, Disconnect
from remory.operations.history import Undo
from remory_desktop.agents.dialogs import AccessDialog, ChangeDialog, TokenDialog
from remory_desktop.demo.sandbox import is_demo
from remory_desktop.error_text import localised
from remory_desktop.memories.scope_names import scope_name
from remory_desktop.page import Page, PageContext
from remory_desktop.widgets.cards import Card, Heading, Row
from remory_desktop.widgets.controls import Button, Label

# A client can be installed, or its settings edited, at any time.
_POLL_MS = 10_000


class AgentRow(Row):
    def __init__(self) -> None:
        super().__init__()
        self.limit, self.end, self.start = Button(self.tr("Access…")), Button(), Button(role="primary")
        for button in (self.limit, self.end, self.start):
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
        state = [self._rights(agent), *(problems or [next_steps])] if client.connected else problems
        self._show(client.title, "\n".join(filter(None, state)) or self.tr("Found on this computer"))
        self.start.set_label(self.tr("Mend") if is_broken else self.tr("Connect…"))
        self.end.set_label(self.tr("Disconnect…"))
        works = client.connected and not is_broken
        self.offer({self.start: not works, self.limit: works, self.end: client.connected})

    def show_agent(self, agent: Agent) -> None:
        self.chip.say(self.tr("Revoked") if agent.revoked else "")
        self._show(agent.name, self.tr("Shut out. Its memories stay.") if agent.revoked else self._rights(agent))
        self.start.setProperty("role", "")
        self.start.set_label(self.tr("New token…"))
        self.end.set_label(self.tr("Revoke"))
        self.offer({self.start: True, self.limit: not agent.revoked, self.end: not agent.revoked})

    def _show(self, title: str, note: str) -> None:
        self.title.setText(title)
        self.set_note(note)
        for button in (self.limit, self.end, self.start):
            button.setAccessibleDescription(title)

    def _rights(self, agent: Agent | None) -> str:
        sight = Sight.of(agent.scopes if agent else [])
        seen = [self.tr("all projects")] if sight.projects is None else list(map(scope_name, sight.projects))
        seen += [self.tr("personal notes")] if sight.personal else []
        may = self.tr("Only reads: {places}") if agent and agent.read_only else self.tr("Reads and writes: {places}")
        return may.format(places=", ".join(seen) or self.tr("its own notes"))


class Connections(Page):
    def __init__(self, context: PageContext, *, only_clients: bool = False) -> None:
        super().__init__(context, poll_ms=_POLL_MS)
        self._only_clients = only_clients
        self._is_demo = is_demo(self.session.home)
        self._agents: dict[str, Agent] = {}
        self._present: dict[str, Connection] = {}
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
        self._present = present = {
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
        row.start.clicked.connect(lambda: self._start(name))
        row.end.clicked.connect(lambda: self._disconnect(client))
        row.limit.clicked.connect(lambda: self._ask_access(name, self._present[name]))
        for button in (row.start, row.end):
            button.setEnabled(not self._is_demo)
        return row

    def _agent_row(self, name: str) -> AgentRow:
        row = AgentRow()
        row.start.clicked.connect(lambda: TokenDialog(self.session, name, [], self).open())
        row.end.clicked.connect(lambda: self.write(RevokeAgent(name=name), lambda done: self._revoked(done.batch)))
        row.limit.clicked.connect(lambda: self._ask_access(name, None))
        return row

    def _start(self, name: str) -> None:
        if self._present[name].connected:  # mending keeps its limits
            self.write(Connect(client=name), self._connected)
        else:
            self._ask_access(name, self._present[name])

    def _disconnect(self, client: Connection) -> None:
        dialog = ChangeDialog(self.session, Disconnect(client=client.client), client.title, self)
        dialog.made.connect(self._connected)
        dialog.open()

    def _connected(self, change: ClientChanged) -> None:
        self._next_steps[change.client] = localised(*change.next)
        self.refresh()

    def _ask_access(self, name: str, client: Connection | None) -> None:
        self._next_steps.pop(name, None)
        dialog = AccessDialog(self.session, name, self._agents.get(name), client, self)
        dialog.connected.connect(self._connected)
        dialog.open()

    def _revoked(self, batch: str) -> None:
        self.feedback.confirm(self.tr("The agent is shut out."), undo=lambda: self.write(Undo(batch=batch)))
