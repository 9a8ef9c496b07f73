"""One dream's diary, with a card for each proposal."""

from collections import Counter

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from remory.operations.dream import DreamDiary, DreamProposal
from remory_desktop.dreams.changes import Change
from remory_desktop.dreams.proposal_card import ProposalCard
from remory_desktop.widgets.cards import Progress, ScrollArea
from remory_desktop.widgets.controls import Button, Label
from remory_desktop.widgets.tab_order import tab_from
from remory_desktop.wording import full_time


class DiaryView(ScrollArea):
    answered = Signal(str, str)
    taken_back = Signal(str)
    question_chosen = Signal(str)
    memory_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.diary: DreamDiary | None = None
        self.cards: list[ProposalCard] = []
        self.when = Label(role="small", wrap=True)
        self.summary = Label(role="title", wrap=True, selectable=True)
        self.entry = Label(role="muted", wrap=True, selectable=True)
        self._progress = Progress(self.tr("Dreaming…"))
        self.approve_all = Button(self.tr("&Approve all"), role="primary")
        self.reject_all = Button(self.tr("&Reject all"))
        self.undo_night = Button(self.tr("Undo this &night"), role="flat", icon="reset")
        words = QVBoxLayout()
        words.setSpacing(4)
        for part in (self.when, self.summary, self.entry, self._progress):
            words.addWidget(part)
        buttons = QHBoxLayout()
        buttons.addWidget(self.approve_all)
        buttons.addWidget(self.reject_all)
        buttons.addStretch()
        buttons.addWidget(self.undo_night)
        self._cards = QVBoxLayout()
        self._cards.setSpacing(10)
        self.column.setContentsMargins(12, 2, 0, 0)
        for layout in (words, buttons, self._cards):
            self.column.addLayout(layout)

    def show_diary(self, diary: DreamDiary, changes: list[list[Change]]) -> None:
        if diary == self.diary:
            return
        if not self.diary or self.diary.batch != diary.batch:
            self.verticalScrollBar().setValue(0)
        self.diary = diary
        cause = self.tr("On schedule") if diary.cause == "schedule" else self.tr("On request")
        self.when.setText(f"{full_time(diary.started)} · {cause}")
        self.summary.setText(diary.summary)
        self.entry.setText("\n".join(line for line in diary.diary if line != diary.summary))
        self.entry.setVisible(bool(self.entry.text()))
        self._progress.show_share(0, 0) if diary.state == "running" else self._progress.hide()
        stands = any(proposal.status != "withdrawn" for proposal in diary.proposals)
        shown = {self.approve_all: diary.open > 0, self.reject_all: diary.open > 0, self.undo_night: stands}
        if any(button.hasFocus() and not stays for button, stays in shown.items()):
            self.summary.setFocus()
        for button, is_shown in shown.items():
            button.setVisible(is_shown)
        self._show_cards(diary.proposals, changes)
        tab_from(self.undo_night, self.cards)
        self.updateGeometry()

    def minimumSizeHint(self) -> QSize:
        # It does not scroll sideways, so its buttons must fit.
        widest = max((card.minimumSizeHint().width() for card in self.cards), default=0)
        beside = self.column.contentsMargins().left() + self.verticalScrollBar().sizeHint().width()
        return super().minimumSizeHint().expandedTo(QSize(widest + beside, 0))

    def _show_cards(self, proposals: list[DreamProposal], changes: list[list[Change]]) -> None:
        """Updates the cards. One whose words are unchanged stays, and with it the focus and its unfolded sources."""
        for card in self.cards[len(proposals) :]:
            self._discard(card)
        del self.cards[len(proposals) :]
        # An answer given to all at once is one batch, and undoing it is not this card's to offer.
        batches = Counter(proposal.question.batch for proposal in proposals if proposal.question)
        for place, (proposal, its_changes) in enumerate(zip(proposals, changes, strict=True)):
            if place == len(self.cards):
                self.cards.append(self._card(place, proposal, its_changes))
            elif _words(self.cards[place].proposal) != _words(proposal):
                self._discard(self.cards[place])
                self.cards[place] = self._card(place, proposal, its_changes)
            batch = proposal.question.batch if proposal.question else None
            is_answered = proposal.status not in ("pending", "withdrawn")
            self.cards[place].show_state(proposal, may_undo=is_answered and bool(batch) and batches[batch] == 1)

    def _card(self, place: int, proposal: DreamProposal, changes: list[Change]) -> ProposalCard:
        card = ProposalCard(proposal, changes)
        card.answered.connect(self.answered)
        card.taken_back.connect(self.taken_back)
        card.question_chosen.connect(self.question_chosen)
        card.sources.memory_chosen.connect(self.memory_chosen)
        self._cards.insertWidget(place, card)
        return card

    def _discard(self, card: ProposalCard) -> None:
        self._cards.removeWidget(card)
        card.hide()
        card.deleteLater()


def _words(proposal: DreamProposal) -> object:
    texts = [[each.text for each in (*change.before, *change.after)] for change in proposal.changes]
    return proposal.question and proposal.question.id, texts, [(each.id, each.text) for each in proposal.sources]
