"""What agents were given, and what they wrote."""

from PySide6.QtWidgets import QHBoxLayout, QSplitter, QStackedWidget

from remory.operations.agents import Agent, Agents
from remory.operations.history import Changes, RecentBatch, Undo
from remory.operations.muting import Mute, Muted, MutedMemories, Mutes
from remory.operations.recall import LoggedRead, LoggedResult, RecallLog
from remory_desktop.memories.scope_names import scope_name
from remory_desktop.page import Page, PageContext
from remory_desktop.widgets.cards import Card, ScrollArea, clear_layout
from remory_desktop.widgets.controls import Button, ComboBox, Label, set_tip
from remory_desktop.widgets.empty_state import EmptyState
from remory_desktop.widgets.fitted_label import FittedLabel
from remory_desktop.widgets.lazy_list import Item, LazyList
from remory_desktop.wording import brief_time, full_time, one_line, origin_name

# Reading changes nothing, so the engine does not announce it.
_POLL_MS = 3000
_EXCERPT_CHARACTERS = 200


class Activity(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context, poll_ms=_POLL_MS)
        self.agent = ComboBox(self.tr("Agent"), {self.tr("Every agent"): None})
        self.what = ComboBox(
            self.tr("What to show"), {self.tr("What was read"): "read", self.tr("What was written"): "written"}
        )
        self.list = LazyList(self.tr("Activity"), lines=1)
        self.mute_buttons: dict[str, Button] = {}
        self.undo: Button | None = None
        self._mutes: set[tuple[str, str]] = set()
        self._shown: object = None
        self._is_loaded = False
        self._detail = ScrollArea()
        self._detail.column.setContentsMargins(12, 2, 0, 0)
        self._panes = QSplitter(childrenCollapsible=False)
        self._panes.addWidget(self.list)
        self._panes.addWidget(self._detail)
        self._panes.setSizes([900, 1100])
        advice = self.tr("When an agent searches your memories or adds to them, you see here exactly what passed.")
        self.empty_state = EmptyState("activity", self.tr("Nothing yet"), advice)
        self._stack = QStackedWidget()
        self._stack.addWidget(self._panes)
        self._stack.addWidget(self.empty_state)
        filters = QHBoxLayout()
        filters.addWidget(self.what)
        filters.addWidget(self.agent)
        filters.addStretch()
        self.column.addLayout(filters)
        self.column.addWidget(self._stack, 1)

        self.agent.currentIndexChanged.connect(self._load)
        self.what.currentIndexChanged.connect(self._load)
        self.list.failed.connect(self.feedback.report)
        self.list.loaded.connect(
            lambda: self._stack.setCurrentWidget(self._panes if self.list.items else self.empty_state)
        )
        self.list.chosen.connect(self._show_chosen)

    def refresh(self) -> None:
        run = self.session.run
        self.read(lambda: (run(Agents()).agents, run(Mutes()).mutes), lambda found: self._take(*found))
        if self._is_loaded:
            self.list.refresh()
        else:
            self._load()

    def _take(self, agents: list[Agent], mutes: list[Muted]) -> None:
        for agent in agents:
            if self.agent.findData(agent.name) < 0:
                self.agent.addItem(agent.name, agent.name)
        self._show_mutes(MutedMemories(mutes=mutes))

    def _load(self) -> None:
        self._is_loaded = True
        run, agent = self.session.run, self.agent.currentData()
        at_start, given = self.tr("Context at the start of a conversation"), self.tr("Given: {count}")
        opened = self.tr("Opened a memory")

        def reads(offset: int, limit: int) -> list[Item]:
            return [
                Item(
                    f"{read.time} {read.actor} {read.query}",
                    one_line(read.query or (opened if read.operation == "get" else at_start))[:_EXCERPT_CHARACTERS],
                    _byline(read, given.format(count=len(read.results))),
                    read,
                )
                for read in run(RecallLog(agent=agent, only_agents=True, offset=offset, limit=limit)).reads
            ]

        def writes(offset: int, limit: int) -> list[Item]:
            batches = run(Changes(actor=f"agent:{agent or ''}", offset=offset, limit=limit)).batches
            return [
                Item(each.batch, one_line(each.text or deed(each)), _byline(each, deed(each)), each) for each in batches
            ]

        def deed(batch: RecentBatch) -> str:
            return deeds["undone"] if batch.undone else deeds.get(batch.operation, deeds["other"])

        deeds = {
            "remember": self.tr("Remembered"),
            "add_messages": self.tr("Added messages"),
            "forget": self.tr("Forgot"),
            "answer": self.tr("Passed on your answer"),
            "undone": self.tr("Undone"),
            "other": self.tr("Changed"),
        }
        self.list.load(reads if self.what.currentData() == "read" else writes)

    def _show_chosen(self) -> None:
        chosen = item.value if (item := self.list.current) else None
        if chosen == self._shown:
            return
        self._shown, self.mute_buttons, self.undo = chosen, {}, None
        clear_layout(self._detail.column)
        if isinstance(chosen, LoggedRead):
            self._show_read(chosen)
        elif isinstance(chosen, RecentBatch):
            self._show_write(chosen)

    def _show_read(self, read: LoggedRead) -> None:
        self._add_caption(read, scope_name(read.scope) if read.scope else self.tr("Outside any project"))
        if not read.results:
            self._detail.column.addWidget(Label(self.tr("Nothing was found for it."), wrap=True))
        for result in read.results:
            self._add_result(result, read.scope or "global")
        self._label_mute_buttons()

    def _add_result(self, result: LoggedResult, scope: str) -> None:
        self.mute_buttons[result.id] = mute = Button()
        set_tip(mute, self.tr("Keep it out of what agents are given unasked in this project. A search still finds it."))
        mute.clicked.connect(
            lambda: self.write(
                Mute(id=result.id, scope=scope, muted=(scope, result.id) not in self._mutes), self._show_mutes
            )
        )
        facts = [] if result.score is None else [self.tr("Match {score:.0%}").format(score=result.score)]
        facts += [self.tr("Read whole")] if result.opened else []
        self._add_memory(result.id, result.text, " · ".join(facts), mute)

    def _show_write(self, batch: RecentBatch) -> None:
        self._add_caption(batch, self.tr("Changes: {count}").format(count=batch.changes))
        self.undo = Button(self.tr("Undo"), icon="bring-back")
        self.undo.setEnabled(not batch.undone)
        self.undo.clicked.connect(
            lambda: self.write(
                Undo(batch=batch.batch), lambda _: self.feedback.confirm(self.tr("The change is undone."))
            )
        )
        self._add_memory(next(iter(batch.memory_ids), ""), batch.text or batch.operation, "", self.undo)

    def _add_caption(self, entry: LoggedRead | RecentBatch, more: str) -> None:
        caption = " · ".join([origin_name(entry.actor), full_time(entry.time), more])
        self._detail.column.addWidget(Label(caption, role="muted", wrap=True))

    def _add_memory(self, memory_id: str, text: str, facts: str, action: Button) -> None:
        card, foot = Card(padded=True), QHBoxLayout()
        card.column.addWidget(
            FittedLabel(one_line(text) + "…" * (len(text) >= _EXCERPT_CHARACTERS), wrap=True, selectable=True)
        )
        card.column.addLayout(foot)
        foot.addWidget(Label(facts, role="muted"), 1)
        if memory_id:
            show = Button(self.tr("Open"), role="link")
            show.clicked.connect(lambda: self.commands.show_memory(memory_id))
            foot.addWidget(show)
        foot.addWidget(action)
        self._detail.column.addWidget(card)

    def _show_mutes(self, listed: MutedMemories) -> None:
        self._mutes = {(muted.scope, muted.id) for muted in listed.mutes}
        self._label_mute_buttons()

    def _label_mute_buttons(self) -> None:
        scope = (self._shown.scope if isinstance(self._shown, LoggedRead) else None) or "global"
        for memory_id, button in self.mute_buttons.items():
            button.set_label(self.tr("Allow again") if (scope, memory_id) in self._mutes else self.tr("Wrong here"))


def _byline(entry: LoggedRead | RecentBatch, more: str) -> str:
    return " · ".join([origin_name(entry.actor), brief_time(entry.time), more])
