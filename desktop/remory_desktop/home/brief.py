"""A project's brief as an agent gets it, with each line open to correction."""

from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from remory.operations.agents import Agent, Agents, Projects
from remory.operations.extraction import Learned
from remory.operations.fields import PRIVATE
from remory.operations.memories import Remember, Remembered, Update
from remory.operations.muting import Mute
from remory.operations.recall import Brief, BriefLine, BriefText
from remory.operations.settings import ChangeSettings, SettingsChanged
from remory_desktop.agents.capture import SOURCE_TITLES
from remory_desktop.engine.session import Session
from remory_desktop.home.brief_lines import LineButton, heading_name
from remory_desktop.home.editing import CONFIRMED, EditablePart, InlineEditor
from remory_desktop.memories.scope_names import scope_name
from remory_desktop.page import PageContext
from remory_desktop.widgets.cards import Card, Heading
from remory_desktop.widgets.controls import Button, ComboBox, Label
from remory_desktop.widgets.long_text import LongText

_GLOBAL = "global"
_POLL_MS = 10_000  # a mute or a new project changes no memory
_LINES_A_TURN = 5
_RECENT = 20


class _Loaded(NamedTuple):
    projects: list[str]
    agents: list[Agent]
    scope: str
    brief: BriefText


def _load(session: Session, scope: str | None, agent: str | None) -> _Loaded:
    """Loads the brief of `scope` or, with none, of the project in which Remory last learned something."""
    projects = [each.scope for each in session.run(Projects()).projects]
    if scope not in (*projects, _GLOBAL):
        recent = [each.memory.scope for each in session.run(Learned(limit=_RECENT)).lessons]
        scope = next((each for each in (*recent, *projects) if each in projects), _GLOBAL)
    agents = [each for each in session.run(Agents()).agents if not each.revoked]
    return _Loaded(projects, agents, scope, session.run(Brief(scope=scope, client=agent)))


class BriefPart(EditablePart):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context, poll_ms=_POLL_MS)
        self.lines: dict[str, QWidget] = {}
        self._wanted: dict[str, BriefLine | str] = {}
        self._added: str | None = None
        self._settled: str | None = None
        self.project, self.agent = ComboBox(self.tr("Project")), ComboBox(self.tr("Agent"))
        choices = QHBoxLayout()
        for choice in (self.project, self.agent):
            choice.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            choice.activated.connect(self._choose)
            choices.addWidget(choice, 1)
        self.add = Button(self.tr("Add a line"), role="link", icon="add")
        self.add.setEnabled(False)
        self.exact = Button(self.tr("Exact text"), role="link")
        self.exact.setCheckable(True)
        self._bar = QWidget()
        self._bar.setFocusProxy(self.add)
        bar = QHBoxLayout(self._bar)
        bar.setContentsMargins(0, 0, 0, 0)
        bar.addWidget(self.add)
        bar.addStretch()
        bar.addWidget(self.exact)
        self.text = LongText(self.exact.text())
        self.text.setProperty("role", "")
        self.text.setMinimumHeight(self.fontMetrics().height() * 24)
        self.text.hide()
        self._list = QWidget()
        self._rows = QVBoxLayout(self._list)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setSpacing(0)
        self._card = Card()
        self._card.column.setContentsMargins(8, 6, 8, 10)
        for widget in (self._bar, self._list, self.text):
            self._card.column.addWidget(widget)
        explanation = self.tr("Each conversation opens with this. Click a line to correct or remove it.")
        self.column.addWidget(Heading(self.tr("What your agents are told"), explanation, section=True))
        self.column.addLayout(choices)
        self.column.addWidget(self._card)
        self.filling = QTimer(self, singleShot=True, interval=0)
        self.filling.timeout.connect(self._fill)
        self.add.clicked.connect(self._ask_for_line)
        self.exact.toggled.connect(self._show_exact)

    @property
    def scope(self) -> str:
        return str(self.project.currentData())

    def refresh(self) -> None:
        if not (self.editor or self.writes.busy):
            session, scope, agent = self.session, self._settled, self.agent.currentData()
            self.read(lambda: _load(session, scope, agent or None), self._show)

    def _choose(self) -> None:
        self._settled = self.scope
        self.close_editor(keep_draft=True)
        self.refresh()

    def _show_exact(self, is_exact: bool) -> None:
        self.close_editor(keep_draft=True)
        self.exact.set_label(self.tr("Back to the lines") if is_exact else self.tr("Exact text"))
        self.text.setVisible(is_exact)
        self._list.setVisible(not is_exact)

    def _show(self, loaded: _Loaded) -> None:
        projects = {each: scope_name(each) for each in loaded.projects} | {_GLOBAL: self.tr("Outside any project")}
        if loaded.projects:  # until there is one, the first to come takes the place of none
            self._settled = loaded.scope
        _offer(self.project, projects, loaded.scope)
        agents = {each.name: SOURCE_TITLES.get(each.name, each.name) for each in loaded.agents}
        _offer(self.agent, {"": self.tr("Any agent"), **agents}, self.agent.currentData() or "")
        self.agent.setVisible(bool(agents))
        self.add.setEnabled(True)
        self.text.set_text(loaded.brief.text)
        self._wanted = {}
        for line in loaded.brief.lines:
            self._wanted.setdefault(line.heading, line.heading)
            self._wanted[f"{line.id or line.setting} {line.disputed} {line.text}"] = line
        self._fill()
        added, self._added = self._added, None
        if added and all(line.id != added for line in loaded.brief.lines):
            pin = self.tr("Pin it"), lambda: self.write(Update(id=added, priority=1), lambda _: self.feedback.clear())
            said = self.tr("It is remembered, but is not in this brief.")
            self.feedback.say(said, self.tr("The brief may be full, or this agent may not see it."), offer=pin)

    def _fill(self) -> None:
        """Brings the lines up to date, making only a few in each turn of the event loop."""
        if self.editor:
            return
        for key in self.lines.keys() - self._wanted.keys():
            gone = self.lines.pop(key)
            gone.hide()
            gone.setParent(None)
            gone.deleteLater()
        allowance = _LINES_A_TURN
        for place, (key, line) in enumerate(self._wanted.items()):
            if key not in self.lines:
                if not allowance:
                    self.filling.start()
                    return
                self.lines[key], allowance = self._make(line), allowance - 1
            if self._rows.indexOf(self.lines[key]) != place:
                self._rows.insertWidget(place, self.lines[key])

    def _make(self, line: BriefLine | str) -> QWidget:
        if isinstance(line, str):
            return Label(heading_name(line), role="group")
        button = LineButton(self.tr("{text} (disputed)").format(text=line.text) if line.disputed else line.text)
        button.setEnabled(bool(line.id or line.setting))
        button.clicked.connect(lambda: self._edit(line, button))
        button.removed.connect(lambda: self._remove(line))
        return button

    def _edit(self, line: BriefLine, shown: QWidget) -> None:
        def offer_removal(editor: InlineEditor) -> None:
            remove = Button(self.tr("Remove"), role="danger")
            remove.clicked.connect(lambda: self._remove(line))
            editor.row.insertWidget(2, remove)

        if line.id:
            self.correct(line.id, shown, self._rows, offer_removal)
        elif (key := line.setting) and isinstance(value := self.session.setting(key), str):
            editor = self.open_editor(key, value, shown, self._rows, lambda text: self._set(key, text))
            editor.only_me.hide()
            offer_removal(editor)
        elif key:
            self.commands.go("settings", key)

    def _remove(self, line: BriefLine) -> None:
        if line.id:
            mute = Mute(id=line.id, scope=self.scope)
            unmute = mute.model_copy(update={"muted": False})
            said = self.tr("Removed from this brief. An agent that searches for it still finds it.")
            self.write(mute, lambda _: self.finish_with(said, lambda: self.write(unmute, lambda _: self.refresh())))
        elif line.setting and isinstance(self.session.setting(line.setting), str):
            self._set(line.setting, "")

    def _set(self, key: str, text: str) -> None:
        def confirm(changed: SettingsChanged) -> None:
            self.close_editor()
            self.finish(self.tr("Changed, in the brief of every project."), changed.batch)

        self.write(ChangeSettings(patch={key: text}), confirm, self.refuse)

    def _ask_for_line(self) -> None:
        kinds = {self.tr("Rule"): "preference", self.tr("Decision"): "decision", self.tr("Fact"): "fact"}
        kind = ComboBox(self.tr("Kind"), {**kinds, self.tr("Task"): "task"})
        self.exact.setChecked(False)
        editor = self.open_editor(
            "", "", self._bar, self._card.column, lambda text: self._add(text, kind.currentData())
        )
        editor.field.setPlaceholderText(self.tr("What should agents know here?"))
        editor.row.insertWidget(0, kind, 0, Qt.AlignmentFlag.AlignLeft)

    def _add(self, text: str, kind: str) -> None:
        session, scope = self.session, PRIVATE if self.is_only_me else self.scope
        # What is most important is given room first, and unlike pins there may be any number of them.
        fields = {"text": text, "kind": kind, "scope": scope, "importance": 1, "confidence": CONFIRMED}

        def add() -> Remembered:
            added = session.run(Remember.parse(fields))
            if added.status != "created" and added.scope != PRIVATE:  # it may have been removed before
                session.run(Mute(id=added.id, scope=scope, muted=False))
            return added

        def confirm(added: Remembered) -> None:
            self._added = added.id if added.scope != PRIVATE else None
            self.finish_writing(added, self.tr("Added. The next conversation opens with it."))

        self.writes.submit(add, confirm, self.refuse)


def _offer(choice: ComboBox, names: dict[str, str], chosen: str) -> None:
    """Fills the list with a name for each value, unless it is open."""
    if not choice.view().isVisible():
        if [choice.itemData(row) for row in range(choice.count())] != list(names):
            choice.clear()
            for value, name in names.items():
                choice.addItem(name, value)
        choice.setCurrentIndex(max(choice.findData(chosen), 0))
