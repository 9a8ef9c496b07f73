"""The first questions that wait. They are answered in Review."""

from remory.operations.fields import PRIVATE
from remory.operations.review import Question, Questions, Review
from remory_desktop.page import Page, PageContext
from remory_desktop.review import answering
from remory_desktop.review.review_page import ReviewPage
from remory_desktop.widgets.cards import Card, Heading, Row
from remory_desktop.widgets.controls import Button
from remory_desktop.wording import brief

_SHOWN = 2
_LONGEST_QUOTE = 70


class QuestionsPart(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.rows: dict[str, Row] = {}
        self._counted = 0
        self._heading, self._card = Heading("", section=True), Card()
        self.all = Button(self.tr("See all"), role="link")
        self.all.clicked.connect(lambda: self.commands.go("review"))
        self._heading.row.addWidget(self.all)
        self._heading.row.setContentsMargins(0, 2, 0, 0)
        self._heading.hide()
        self.column.setSpacing(4)
        self.column.addWidget(self._heading)
        self.column.addWidget(self._card)
        self.session.changed.connect(self._follow_count)

    def refresh(self) -> None:
        self.read(lambda: self.session.run(Review(limit=_SHOWN, detail=True)), self._show)

    def _follow_count(self) -> None:
        if (count := ReviewPage.count(self.session)) != self._counted:
            self._counted = count
            self.mark_stale()

    def _show(self, waiting: Questions) -> None:
        questions = {each.id: each for each in waiting.items}
        self._card.keep_rows(self.rows, questions, self._row)
        for id, row in self.rows.items():
            row.title.setText(answering.headline(questions[id].kind))
            row.set_note(_subject(questions[id]))
        self._heading.title.setText(answering.waiting(waiting.total))
        self._heading.setVisible(bool(questions))
        self.all.setVisible(waiting.total > len(questions))

    def _row(self, id: str) -> Row:
        answer = Button(self.tr("Answer"))
        answer.clicked.connect(lambda: self.commands.go("review", id))
        return Row("", "", answer)


def _subject(question: Question) -> str:
    if question.scope == PRIVATE or not question.memories:
        return answering.explanation(question.kind)
    return "\n".join(dict.fromkeys(brief(memory.text, _LONGEST_QUOTE) for memory in question.memories[:2]))
