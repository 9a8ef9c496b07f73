"""One question: what it is about, and the ways to answer it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from remory.operations.fields import PRIVATE
from remory.operations.review import Choice
from remory_desktop.memories.scope_names import scope_name
from remory_desktop.review.answering import explanation, headline, proposal_headline
from remory_desktop.review.card_content import CardContent, CardText
from remory_desktop.review.fields import KeyButton, WordsField
from remory_desktop.review.panels import Panel
from remory_desktop.review.tool_calls import ToolCalls
from remory_desktop.widgets.banner import Banner
from remory_desktop.widgets.cards import Card, Chip
from remory_desktop.widgets.controls import Button, Label, escape_mnemonics
from remory_desktop.widgets.fitted_label import FittedLabel
from remory_desktop.widgets.only_me import OnlyMeSwitch
from remory_desktop.wording import full_time

_STORE_NO_WORDS = ("reject", "forget", "dismiss")


class QuestionCard(QWidget):
    answered = Signal(object, object, bool)
    """An option's id and the person's words, either of which may be None, and whether the words are private."""
    memory_chosen = Signal(str)

    def __init__(self, content: CardContent) -> None:
        super().__init__()
        self.content = content
        self.panels: list[Panel] = []
        self.buttons: dict[str, KeyButton] = {}
        self.words = WordsField(lines=1)
        self.only_me = OnlyMeSwitch()
        self.problem = Banner()
        self.skip = KeyButton(self.tr("Skip"), "S", role="flat")
        self.snooze = KeyButton(self.tr("Ask in a week"), "Z", role="flat")

        card = Card()
        card.column.setContentsMargins(18, 16, 18, 18)
        card.column.setSpacing(12)
        card.column.addLayout(self._top())
        self._add_texts(card.column)
        card.column.addLayout(self._answers())
        card.column.addLayout(self._own_words())
        card.column.addWidget(self.problem)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(8)
        column.addWidget(card)
        putting_off = QHBoxLayout()
        putting_off.addStretch()
        putting_off.addWidget(self.skip)
        putting_off.addWidget(self.snooze)
        column.addLayout(putting_off)
        if content.sources:
            title = self.tr("It would replace these") if content.replaces_sources else self.tr("It rests on these")
            column.addWidget(Label(title, role="name"))
            column.addLayout(self._grid(content.sources))
        QShortcut(QKeySequence("E"), self).activated.connect(self._start_writing)
        leave = QShortcut(QKeySequence("Esc"), self.words, context=Qt.ShortcutContext.WidgetShortcut)
        leave.activated.connect(self.setFocus)

    def _top(self) -> QVBoxLayout:
        question = self.content.question
        title = proposal_headline(question.proposes) if question.proposes else headline(question.kind)
        self.title = Label(title, role="title", wrap=True)
        row = QHBoxLayout()
        row.setSpacing(6)
        row.addWidget(self.title, 1)
        until = question.snoozed_until
        for text in (
            until and self.tr("Snoozed until {time}").format(time=full_time(until)),
            question.proposes and self.tr("Proposed by {agent}").format(agent=question.agent),
            question.dream and self.tr("From a dream"),
            question.scope != "global" and scope_name(question.scope),
        ):
            if text:
                chip = Chip()
                chip.setParent(self)  # or it would show as a window of its own
                row.addWidget(chip, 0, Qt.AlignmentFlag.AlignVCenter)
                chip.say(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, 280))
        # Only the engine's own sentence has the search that found nothing.
        is_search = question.kind == "gap" and not question.memories
        top = QVBoxLayout()
        top.setSpacing(3)
        top.addLayout(row)
        if is_search:
            top.addWidget(FittedLabel(question.question, wrap=True, selectable=True))
        else:
            top.addWidget(Label(explanation(question.kind), role="muted", wrap=True))
        if question.kind == "approval":  # its first line names the agent and each change
            top.addWidget(FittedLabel(question.question.partition("\n")[0], wrap=True, selectable=True))
        return top

    def _add_texts(self, column: QVBoxLayout) -> None:
        if self.content.sides:
            column.addLayout(self._grid(self.content.sides))
        if self.content.proposal:
            column.addWidget(self._panel(self.content.proposal))
        if lines := self.content.question.tool_calls:
            column.addWidget(ToolCalls(lines))

    def _grid(self, card_texts: list[CardText]) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(10)
        for place, card_text in enumerate(card_texts):
            grid.addWidget(self._panel(card_text), place // 2, place % 2)
            grid.setColumnStretch(place % 2, 1)
        return grid

    def _panel(self, card_text: CardText) -> Panel:
        panel = Panel(card_text, private=self.content.question.scope == PRIVATE)
        if memory := card_text.memory:
            panel.followed.connect(lambda: self.memory_chosen.emit(memory.id))
        else:
            panel.followed.connect(self._start_writing)
        self.panels.append(panel)
        return panel

    def _answers(self) -> QHBoxLayout:
        row = QHBoxLayout()
        row.setSpacing(8)
        for number, option in enumerate(self.content.question.options, 1):
            self.buttons[option.id] = button = KeyButton(escape_mnemonics(option.label), str(number))
            button.clicked.connect(lambda _=False, option=option: self._choose(option))
            row.addWidget(button)
        row.addStretch()
        return row

    def _own_words(self) -> QHBoxLayout:
        kind = self.content.question.kind
        if kind == "gap":
            prompt = self.tr("What should your agents know?")
        elif kind == "keywords":
            prompt = self.tr("Or give other keywords, with commas between")
        elif self.content.proposal:
            prompt = self.tr("Or put it in your own words")
        else:
            prompt = self.tr("Or write what is true")
        self.words.setAccessibleName(prompt)
        self.words.setPlaceholderText(self.tr("{prompt}  (press E)").format(prompt=prompt))
        self.send = Button(self.tr("Answer"), role="primary")
        self.send.setEnabled(False)
        if kind in ("approval", "proposal") and not self.content.proposal:  # there is no text to reword
            self.words.hide()
            self.send.hide()
        self.send.clicked.connect(self._send_words)
        self.words.submitted.connect(self.send.click)
        self.words.textChanged.connect(self._offer_to_send)
        row = QHBoxLayout()
        row.setSpacing(8)
        row.addWidget(self.words, 1)
        row.addWidget(self.only_me, 0, Qt.AlignmentFlag.AlignVCenter)
        self.only_me.hide()
        row.addWidget(self.send, 0, Qt.AlignmentFlag.AlignBottom)
        return row

    def _offer_to_send(self) -> None:
        question = self.content.question
        self.send.setEnabled(bool(self.words.words))
        self.only_me.setVisible(bool(self.words.words) and question.kind != "keywords" and question.scope != PRIVATE)

    def _is_private(self) -> bool:
        return self.only_me.isChecked() and not self.only_me.isHidden()

    def _start_writing(self) -> None:
        if self.content.proposal and not (self.content.proposal.is_cut or self.words.words):
            self.words.setPlainText(self.content.proposal.text)
            self.words.moveCursor(QTextCursor.MoveOperation.End)
        self.words.setFocus()

    def _new_words(self) -> str | None:
        words, proposal = self.words.words, self.content.proposal
        return None if not words or (proposal and words == proposal.text.strip()) else words

    def _choose(self, option: Choice) -> None:
        if option.needs_text and not self.words.words:
            self._start_writing()
        elif option.id in _STORE_NO_WORDS:
            self.answered.emit(option.id, None, False)
        else:
            self.answered.emit(option.id, self._new_words(), self._is_private())

    def _send_words(self) -> None:
        first, words = self.content.question.options[0], self._new_words()
        self.answered.emit(first.id if first.needs_text or not words else None, words, self._is_private())
