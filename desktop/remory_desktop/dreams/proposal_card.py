"""One proposal: before and after, its sources, and the answers to it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout

from remory.operations.dream import DreamProposal
from remory_desktop.dreams.changes import Change
from remory_desktop.dreams.sources import Sources
from remory_desktop.memories.scope_names import scope_name
from remory_desktop.review.diff import DiffSpan
from remory_desktop.review.panels import MarkedText
from remory_desktop.review.tool_calls import ToolCalls
from remory_desktop.widgets.cards import Card, Chip, ChipTone
from remory_desktop.widgets.controls import Button, Label, set_tip


class ChangePanel(QFrame):
    def __init__(self, caption: str, texts: list[list[DiffSpan]], role: str, remark: str = "") -> None:
        super().__init__()
        self.caption = caption
        self.setProperty("role", role)
        self.texts = [MarkedText(caption, pieces) for pieces in texts]
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 8, 10, 10)
        column.setSpacing(6)
        column.addWidget(Label(caption, role="small"))
        for text in self.texts:
            column.addWidget(text)
        if not texts:
            column.addWidget(Label(remark, wrap=True))
        column.addStretch(1)


class ProposalCard(Card):
    answered = Signal(str, str)
    """The question's id and the option's."""
    taken_back = Signal(str)
    """The answer's batch."""
    question_chosen = Signal(str)

    def __init__(self, proposal: DreamProposal, changes: list[Change]) -> None:
        super().__init__(padded=True)
        self.proposal = proposal
        self.sides: list[ChangePanel] = []
        self.title = Label(self._kind_name(), role="name")
        self.state = Chip()
        self.sources = Sources(proposal.sources)
        self.more = Button(self.tr("Answer differently…"), role="link")
        self.undo = Button(self.tr("Undo"))
        self.reject, self.approve = Button(self.tr("Reject")), Button(self.tr("Approve"))
        if proposal.kind == "conflict":
            set_tip(self.reject, self.tr("Both memories stay."))

        top = QHBoxLayout()
        top.addWidget(self.title)
        top.addWidget(self.state, 0, Qt.AlignmentFlag.AlignVCenter)
        top.addStretch()
        scope = proposal.question.scope if proposal.question else "global"
        for note in (proposal.by_model and self.tr("From the chat model"), scope != "global" and scope_name(scope)):
            if note:
                top.addWidget(
                    Label(self.fontMetrics().elidedText(note, Qt.TextElideMode.ElideRight, 200), role="small")
                )
        self.column.addLayout(top)
        if proposal.failed_audit:
            why = self.tr("Tried on your recent searches, this would have hidden a memory in use. It was not asked.")
            self.column.addWidget(Label(why, role="muted", wrap=True))
        for change in changes:
            self.column.addLayout(self._compare(change))
        if proposal.question and proposal.question.tool_calls:
            self.column.addWidget(ToolCalls(proposal.question.tool_calls))
        foot = QHBoxLayout()
        foot.addWidget(self.sources.toggle)
        foot.addStretch()
        for button in (self.more, self.undo, self.reject, self.approve):
            button.setAccessibleDescription(self.title.text())
            foot.addWidget(button)
        self.column.addLayout(foot)
        self.column.addWidget(self.sources)

        self.approve.clicked.connect(lambda: self._answer(0))
        self.reject.clicked.connect(lambda: self._answer(-1))
        self.undo.clicked.connect(self._take_back)
        if question := proposal.question:
            self.more.clicked.connect(lambda: self.question_chosen.emit(question.id))

    def show_state(self, proposal: DreamProposal, *, may_undo: bool) -> None:
        self.proposal = proposal
        states: dict[str, tuple[str, ChipTone]] = {
            "pending": ("", "plain"),
            "approved": (self.tr("Approved"), "good"),
            "rejected": (self.tr("Rejected"), "plain"),
            "answered": (self.tr("Answered differently"), "plain"),
            "withdrawn": (self.tr("Withdrawn"), "plain"),
        }
        self.state.say(*states[proposal.status])
        is_open = proposal.status == "pending"
        shown = dict.fromkeys((self.more, self.reject, self.approve), is_open) | {self.undo: may_undo}
        if any(button.hasFocus() and not stays for button, stays in shown.items()):
            # Or the focus would pass to another answer, and a second press would give that.
            self.setFocus()
        for button, is_shown in shown.items():
            button.setVisible(is_shown)

    def _answer(self, place: int) -> None:
        if question := self.proposal.question:
            self.answered.emit(question.id, question.options[place].id)

    def _take_back(self) -> None:
        if (question := self.proposal.question) and question.batch:
            self.taken_back.emit(question.batch)

    def _compare(self, change: Change) -> QHBoxLayout:
        sides = [ChangePanel(self.tr("Before"), change.before, "before")] if change.before else []
        if change.new_keywords:
            sides.append(ChangePanel(self.tr("Also found by"), [[(", ".join(change.new_keywords), False)]], "after"))
        else:
            caption = self.tr("After") if change.before else self.tr("New memory")
            sides.append(ChangePanel(caption, change.after, "after", self._fate()))
        row = QHBoxLayout()
        row.setSpacing(8)
        for side in sides:
            row.addWidget(side, 1)
        self.sides += sides
        return row

    def _fate(self) -> str:
        """Says what becomes of a memory that gets no new words."""
        return {
            "rule": self.tr("Pinned, so that every conversation here opens with it."),
            "procedure": self.tr("The same words, kept as a procedure."),
            "preference": self.tr("The same words, given to agents in every project."),
            "task": self.tr("Closed, and no longer given to agents."),
            "useful": self.tr("Confirmed, and given to agents without a search."),
            "unused": self.tr("Archived. What you said can still be found."),
        }.get(self.proposal.kind, self.tr("Forgotten."))

    def _kind_name(self) -> str:
        return {
            "rule": self.tr("A correction you keep making"),
            "preference": self.tr("A preference for every project"),
            "task": self.tr("Finished or stale work"),
            "useful": self.tr("A note that proved useful"),
            "unused": self.tr("Notes that were never used"),
            "merge": self.tr("Merge repeats"),
            "conflict": self.tr("A fact has changed"),
            "insight": self.tr("An insight"),
            "procedure": self.tr("A procedure"),
            "distillation": self.tr("A summary"),
            "summary": self.tr("A summary of the project"),
            "keywords": self.tr("Better search terms"),
            "outdated": self.tr("Out of date"),
        }.get(self.proposal.kind, self.proposal.kind)
