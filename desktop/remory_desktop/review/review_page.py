"""The list of questions, one card at a time."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtWidgets import QStackedWidget

from remory.errors import InvalidInput, RemoryError, TooLarge
from remory.operations.base import Operation
from remory.operations.history import Undo
from remory.operations.review import Answered, Review, Skip, Snooze
from remory_desktop.engine.session import Session
from remory_desktop.engine.snapshot import Snapshot
from remory_desktop.memories.scope_names import kept_private
from remory_desktop.page import Page, PageContext
from remory_desktop.review import answering
from remory_desktop.review.card_content import CardContent, content_of
from remory_desktop.review.fields import KeyButton
from remory_desktop.review.question_card import QuestionCard
from remory_desktop.widgets.cards import Heading, ScrollArea, clear_layout
from remory_desktop.widgets.controls import Button
from remory_desktop.widgets.empty_state import EmptyState
from remory_desktop.wording import left_out


class _Turn(NamedTuple):
    content: CardContent | None
    total: int
    held: int


class _Step(NamedTuple):
    """Something that the person did, and what takes it back."""

    question: str
    reverse: Operation[Any] | None


class ReviewPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.card: QuestionCard | None = None
        # A more urgent question waits its turn, or a key meant for this one would answer that one.
        self._wanted = ""
        self._is_moving_on = False
        self._with_held = False
        self._steps: list[_Step] = []
        self._drafts: dict[str, str] = {}
        self._counted = 0

        self.heading = Heading(self.tr("Review"), " ")
        self.held = Button(role="link")
        self.held.clicked.connect(self._toggle_held)
        self.undo = KeyButton(self.tr("Undo"), "U", role="flat")
        self.undo.clicked.connect(self._undo)
        for button in (self.held, self.undo):
            self.heading.row.addWidget(button)
            button.hide()
        self._scrolling = ScrollArea()
        self.nothing = EmptyState(
            "review",
            self.tr("Nothing to review"),
            self.tr("When two memories disagree or repeat each other, or a dream has an idea, Remory asks you here."),
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(self._scrolling)
        self._stack.addWidget(self.nothing)
        self.column.addWidget(self.heading)
        self.column.addWidget(self._stack, 1)
        self.session.changed.connect(self._follow_count)

    @staticmethod
    def count(session: Session) -> int:
        return status.questions if (status := session.snapshot.status) else 0

    def show_subject(self, subject: str) -> None:
        self._move_to(subject)

    def refresh(self) -> None:
        if self.writes.busy:  # its result moves on
            return
        session, wanted, with_held = self.session, self._wanted, self._with_held

        def load() -> _Turn:
            listed = session.run(Review(limit=1, held=with_held, detail=True))
            question = answering.look_up(session, wanted, detail=True) if wanted else None
            if not answering.is_open(question):
                question = next(iter(listed.items), None)
            return _Turn(content_of(question) if question else None, listed.total, listed.held)

        self.read(load, self._show_turn)

    def _follow_count(self, snapshot: Snapshot) -> None:
        """Refreshes when the number of questions changes. Raising one changes no memory, so it is not a revision."""
        if (count := self.count(self.session)) != self._counted:
            self._counted = count
            self.mark_stale()

    def _show_turn(self, turn: _Turn) -> None:
        shown = turn.content.question.id if turn.content else ""
        if self._wanted not in ("", shown):
            self.feedback.confirm(answering.no_longer_open())
        self._wanted, self._is_moving_on = shown, False
        self.heading.explanation.setText(answering.waiting(turn.total) if turn.total else " ")
        self.held.setVisible(self._with_held or turn.held > 0)
        more = self.tr("Show {count} put off").format(count=f"{turn.held:,}")
        self.held.setText(self.tr("Hide those put off") if self._with_held else more)
        self._stack.setCurrentWidget(self._scrolling if turn.content else self.nothing)
        if turn.content != (self.card and self.card.content):
            self._show_card(turn.content)

    def _show_card(self, content: CardContent | None) -> None:
        was_writing = False
        if old := self.card:
            self._drafts[old.content.question.id] = old.words.words
            was_writing = old.words.hasFocus()
            if old.isAncestorOf(old.focusWidget() or self) or old.hasFocus():
                self.setFocus()
        clear_layout(self._scrolling.column)
        self.card = card = QuestionCard(content) if content else None
        if card and content:
            card.words.setPlainText(self._drafts.get(content.question.id, ""))
            card.answered.connect(self._answer)
            card.memory_chosen.connect(self.commands.show_memory)
            card.skip.clicked.connect(self._skip)
            card.snooze.clicked.connect(self._snooze)
            self._scrolling.column.addWidget(card)
            self._scrolling.setMinimumWidth(card.minimumSizeHint().width())
            self._scrolling.verticalScrollBar().setValue(0)
            if was_writing:  # or the rest of the sentence would be taken for answers
                card.show()
                card.words.setFocus()

    def _move_to(self, id: str) -> None:
        self._wanted, self._is_moving_on = id, True
        self.undo.setVisible(bool(self._steps))
        self.refresh()

    def _act(self, work: Callable[[str], Any], on_result: Callable[[str, Any], object]) -> None:
        """Acts on the question that is showing, unless it is on its way out."""
        if self.card and not (self.writes.busy or self._is_moving_on):
            id = self.card.content.question.id
            self.reads.cancel()
            self.writes.submit(lambda: work(id), lambda result: on_result(id, result), self._fail)

    def _answer(self, option: str | None, words: str | None, private: bool) -> None:
        session = self.session
        self._act(
            lambda id: answering.answer(session, id, option, words, private=private),
            lambda id, answered: self._answered(id, answered, private),
        )

    def _answered(self, id: str, answered: Answered, private: bool) -> None:
        message = answering.outcome(answered.option)
        if private and answered.made_private:
            message += " " + self.tr("No agent can see it.")
        elif answered.masked or answered.made_private:
            message += " " + (left_out(answered.masked) or kept_private())
        self._finish(_Step(id, Undo(batch=answered.batch)), message)

    def _skip(self) -> None:
        session = self.session
        is_last = self.count(session) == 1 and not self._with_held
        message = self.tr("That is the only question, so it stays.") if is_last else self.tr("Moved to the end.")
        self._act(lambda id: session.run(Skip(id=id)), lambda id, _: self._finish(_Step(id, None), message))

    def _snooze(self) -> None:
        session, message = self.session, self.tr("Remory will ask again in a week.")
        self._act(
            lambda id: session.run(Snooze(id=id)), lambda id, _: self._finish(_Step(id, Snooze(id=id, days=0)), message)
        )

    def _finish(self, step: _Step, message: str) -> None:
        self._steps.append(step)
        self.feedback.confirm(message, undo=self._undo)
        self.setFocus()
        self._move_to("")

    def _fail(self, error: RemoryError) -> None:
        if self.card and isinstance(error, InvalidInput | TooLarge):
            self.card.problem.report(error)
        else:
            self.feedback.report(error)
            self._wanted = ""
        self.refresh()

    def _undo(self) -> None:
        if self.writes.busy or not self._steps:
            return
        step = self._steps.pop()

        def go_back(_: object = None) -> None:
            self.feedback.confirm(self.tr("Undone."))
            self._move_to(step.question)

        def give_up(error: RemoryError) -> None:
            self.feedback.report(error)
            self._move_to(self._wanted)

        if step.reverse:
            self.write(step.reverse, go_back, give_up)
        else:
            go_back()

    def _toggle_held(self) -> None:
        self._with_held = not self._with_held
        self._move_to("")
