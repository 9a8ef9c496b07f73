"""The insights that were approved, each of which can be reworded or deleted."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from remory.operations.dream import Insight, InsightPage, Insights
from remory.operations.fields import PRIVATE
from remory.operations.history import Undo
from remory.operations.memories import Changed, Forget, Get, Memory, Update
from remory_desktop.dreams.sources import Sources
from remory_desktop.engine.tasks import Tasks
from remory_desktop.memories.scope_names import kept_private, scope_name
from remory_desktop.page import Page, PageContext
from remory_desktop.review.fields import WordsField
from remory_desktop.review.panels import MarkedText
from remory_desktop.widgets.cards import Card, ScrollArea
from remory_desktop.widgets.controls import Button, Label
from remory_desktop.widgets.dialog import Dialog
from remory_desktop.widgets.empty_state import EmptyState
from remory_desktop.widgets.only_me import OnlyMeSwitch
from remory_desktop.widgets.tab_order import tab_from
from remory_desktop.wording import full_time, left_out

_AT_A_TIME = 20


class InsightCard(Card):
    def __init__(self, insight: Insight) -> None:
        super().__init__(padded=True)
        self.insight, memory = insight, insight.memory
        self.text = MarkedText(self.tr("Insight"), [(memory.text + "…" * memory.truncated, False)])
        self.sources = Sources(insight.sources)
        self.edit, self.delete = Button(self.tr("Edit…")), Button(self.tr("Delete"))
        scope = self.tr("For every project") if memory.scope == "global" else scope_name(memory.scope)
        foot = QHBoxLayout()
        foot.addWidget(self.sources.toggle)
        foot.addStretch()
        for button in (self.edit, self.delete):
            button.setAccessibleDescription(memory.text[:80])
            foot.addWidget(button)
        self.column.addWidget(Label(f"{full_time(memory.created)} · {scope}", role="small", wrap=True))
        self.column.addWidget(self.text)
        self.column.addLayout(foot)
        self.column.addWidget(self.sources)


class InsightDialog(Dialog):
    def __init__(self, text: str, parent: QWidget) -> None:
        super().__init__(parent, Button(role="primary"))
        self.set_words(title=self.tr("Edit the insight"), confirm=self.tr("&Save"))
        self.tasks = Tasks(self)
        self.field = WordsField(lines=4)
        self.field.setAccessibleName(self.tr("Insight"))
        self.field.setPlainText(text)
        self.field.submitted.connect(self.confirm.click)
        self.field.textChanged.connect(lambda: self.confirm.setEnabled(bool(self.field.words)))
        self.body.addWidget(Label(self.tr("The earlier wording is kept in its history."), role="muted", wrap=True))
        self.only_me = OnlyMeSwitch()
        self.body.addWidget(self.field)
        self.body.addWidget(self.only_me)
        self.field.setFocus()


class InsightList(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.cards: list[InsightCard] = []
        self._wanted = _AT_A_TIME
        self._cards = QVBoxLayout()
        self._cards.setSpacing(10)
        self.more = Button(self.tr("Show more"), role="link")
        self.more.clicked.connect(self._show_more)
        explanation = self.tr("Agents may be told these at the start of every conversation.")
        self._scrolling = ScrollArea(Label(explanation, role="muted", wrap=True))
        self._scrolling.column.addLayout(self._cards)
        self._scrolling.column.addWidget(self.more, 0, Qt.AlignmentFlag.AlignHCenter)
        self.empty_state = EmptyState(
            "insight",
            self.tr("No insights yet"),
            self.tr(
                "When a dream notices a habit or a problem that keeps coming back, "
                "it proposes an insight. Those that you approve are kept here."
            ),
        )
        self._stack = QStackedWidget()
        for part in (QWidget(), self._scrolling, self.empty_state):  # blank until the first answer
            self._stack.addWidget(part)
        self.column.addWidget(self._stack, 1)

    def refresh(self) -> None:
        session, offsets = self.session, range(0, self._wanted, _AT_A_TIME)
        self.read(lambda: [session.run(Insights(offset=offset, limit=_AT_A_TIME)) for offset in offsets], self._show)

    def _show(self, pages: list[InsightPage]) -> None:
        insights = {each.memory.id: each for page in pages for each in page.insights}
        kept = {card.insight.memory.id: card for card in self.cards if card.insight in insights.values()}
        for card in self.cards:
            self._cards.removeWidget(card)
            if card not in kept.values():
                if card.delete.hasFocus():  # or it would pass to another insight's button
                    self.setFocus()
                card.hide()
                card.deleteLater()
        self.cards = [kept.get(id) or self._card(insight) for id, insight in insights.items()]
        for card in self.cards:
            self._cards.addWidget(card)
        tab_from(self.more, [*self.cards, self.more])
        self.more.setVisible(pages[-1].total > self._wanted)
        self._stack.setCurrentWidget(self._scrolling if insights else self.empty_state)

    def _show_more(self) -> None:
        self._wanted += _AT_A_TIME
        self.refresh()

    def _card(self, insight: Insight) -> InsightCard:
        card, id = InsightCard(insight), insight.memory.id
        card.sources.memory_chosen.connect(self.commands.show_memory)
        card.edit.clicked.connect(lambda: self._fetch_to_edit(id))
        card.delete.clicked.connect(lambda: self._delete(id))
        return card

    def _fetch_to_edit(self, id: str) -> None:
        """Loads the whole insight for editing, since the list may hold only the start of a long text."""
        if not self.writes.busy:
            self.write(Get(id=id, peek=True), self._edit)

    def _edit(self, memory: Memory) -> None:
        dialog = InsightDialog(memory.text, self)
        dialog.only_me.setChecked(was_private := memory.scope == PRIVATE)
        session, tasks = self.session, dialog.tasks

        def saved(changed: Changed) -> None:
            dialog.accept()
            message = kept_private() if changed.made_private else self.tr("Saved.")
            self._confirm(changed, left_out(changed.masked) or message)

        def save() -> None:
            is_private = dialog.only_me.isChecked()
            scope = None if is_private == was_private else PRIVATE if is_private else "global"
            arguments = {"id": memory.id, "text": dialog.field.words, "scope": scope}
            if dialog.field.words == memory.text and not scope:
                dialog.accept()
            elif not tasks.busy:
                tasks.submit(lambda: session.run(Update.parse(arguments)), saved, dialog.problem.report)

        dialog.confirm.clicked.connect(save)
        dialog.open()

    def _delete(self, id: str) -> None:
        message = self.tr("Deleted. It can be brought back from Forgotten.")
        if not self.writes.busy:
            self.write(Forget(id=id), lambda changed: self._confirm(changed, message))

    def _confirm(self, changed: Changed, message: str) -> None:
        self.feedback.confirm(message, undo=lambda: self.write(Undo(batch=changed.batch)))
        self.refresh()
