"""One memory, whole, with what can be done to it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QHBoxLayout, QVBoxLayout, QWidget

from remory.errors import NotFound, RemoryError
from remory.operations.memories import Memory
from remory.operations.recall import Hit
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.memories.about import Details, ExtractedSection, Links
from remory_desktop.memories.actions import Actions
from remory_desktop.memories.curve import Fading
from remory_desktop.memories.highlight import MarkedText
from remory_desktop.memories.ranking import Ranking
from remory_desktop.memories.row_style import is_pinned, matched_words
from remory_desktop.memories.sources import Row, get_memory
from remory_desktop.memories.versions import Versions
from remory_desktop.widgets.banner import Banner
from remory_desktop.widgets.cards import Chip, ScrollArea
from remory_desktop.widgets.controls import Button, set_tip
from remory_desktop.widgets.fitted_label import FittedLabel
from remory_desktop.wording import brief, kind_name, reason_name

_TEXT_LINES = 16


def icon_button(name: str, icon: str) -> Button:
    button = Button(role="flat", icon=icon)
    button.setAccessibleName(name)
    set_tip(button, name)
    return button


class MemoryDetail(QWidget):
    """Shows the list's choice, or a memory that was reached from it."""

    merge_wanted = Signal()

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._actions = session, actions
        self._tasks = Tasks(self)
        self._trail: list[str] = []
        self._hit: Hit | None = None
        self._is_stale = False
        self.memory: Memory | None = None
        self.back = icon_button(self.tr("Back"), "back")
        self.kind, self.status = Chip(), Chip()
        self.pin = Button(role="flat", icon="pin")
        self.merge = icon_button(self.tr("Merge with another"), "merge")
        self.copy = icon_button(self.tr("Copy the text"), "copy")
        self.problem, self.dispute = Banner(), Banner()
        self.title = FittedLabel(role="title", wrap=True, selectable=True)
        self.text = MarkedText(self.tr("Text of the memory"), _TEXT_LINES)
        self.ranking, self.details, self.strength = Ranking(session), Details(session), Fading(session)
        self.links, self.versions, self.drawn = Links(session), Versions(session), ExtractedSection(session)
        self._sections = (self.details, self.strength, self.links, self.versions, self.drawn)
        self.edit = Button(self.tr("&Edit"), icon="edit")
        self.forget = Button(self.tr("&Forget"), icon="forgotten")
        self.bring_back = Button(self.tr("&Bring back"), icon="bring-back")
        self.erase = Button(self.tr("E&rase…"), role="danger", icon="erase")
        self._lay_out()

        self.back.clicked.connect(self._go_back)
        self.copy.clicked.connect(lambda: QApplication.clipboard().setText(self.text.text))
        self.merge.clicked.connect(self.merge_wanted)
        self.pin.clicked.connect(lambda: self.memory and actions.toggle_pin(self.memory))
        self.edit.clicked.connect(lambda: self.memory and actions.edit(self.memory.id))
        self.forget.clicked.connect(lambda: self.memory and actions.forget([self.memory.id]))
        self.bring_back.clicked.connect(lambda: self.memory and actions.bring_back([self.memory.id]))
        self.erase.clicked.connect(lambda: self.memory and actions.erase(self.memory.id))
        self.strength.rehearsal_wanted.connect(lambda: self.memory and actions.rehearse(self.memory))
        self.versions.restore_wanted.connect(actions.restore_text)
        actions.rehearsed.connect(self.strength.reload)
        for section in self._sections:
            section.visited.connect(self.visit)

    @property
    def wanted_id(self) -> str | None:
        """The id of the memory to show, which is that of `memory` once it has loaded."""
        return self._trail[-1] if self._trail else None

    def show_row(self, row: Row | None) -> None:
        self._hit = row if isinstance(row, Hit) else None
        if row and self._trail[:1] == [row.id]:
            self.refresh()
        else:
            self._follow([row.id] if row else [])

    def visit(self, memory_id: str) -> None:
        self._follow([*self._trail, memory_id])
        self.text.setFocus()

    def refresh(self) -> None:
        self._is_stale = self._tasks.busy
        if not self._is_stale:
            self._follow(self._trail)

    def _lay_out(self) -> None:
        top, bottom = QHBoxLayout(), QHBoxLayout()
        top.setSpacing(4)
        for part in (self.back, self.kind, self.status):
            top.addWidget(part, 0, Qt.AlignmentFlag.AlignVCenter)
        top.addStretch()
        for button in (self.pin, self.merge, self.copy):
            top.addWidget(button)
        bottom.addWidget(self.edit)
        bottom.addWidget(self.bring_back)
        bottom.addStretch()
        bottom.addWidget(self.forget)
        bottom.addWidget(self.erase)
        self._scrolling = ScrollArea(self.dispute, self.title, self.text, self.ranking, *self._sections)
        self._scrolling.column.setSpacing(12)
        self._content = QWidget()
        column = QVBoxLayout(self._content)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(8)
        column.addLayout(top)
        column.addWidget(self._scrolling, 1)
        column.addLayout(bottom)
        outer = QVBoxLayout(self)
        outer.setContentsMargins(14, 0, 0, 0)
        outer.addWidget(self.problem, 0, Qt.AlignmentFlag.AlignTop)
        outer.addWidget(self._content, 1)
        self._content.hide()

    def _go_back(self) -> None:
        self._follow(self._trail[:-1] or self._trail)

    def _follow(self, trail: list[str]) -> None:
        self._trail, self._is_stale = trail, False
        if memory_id := self.wanted_id:
            self._tasks.replace(lambda: get_memory(self._session, memory_id), self._take, self._fail)
        else:
            self._tasks.cancel()
            self._show(None)

    def _take(self, memory: Memory) -> None:
        self._show(memory)
        if self._is_stale:
            self.refresh()

    def _fail(self, error: RemoryError) -> None:
        self._show(None)
        # An erased memory is about to leave the list, which needs no alarm.
        if not isinstance(error, NotFound):
            self.problem.report(error)
        elif len(self._trail) > 1:
            self._go_back()

    def _show(self, memory: Memory | None) -> None:
        self.problem.clear()
        if not (memory and self.memory and memory.id == self.memory.id):
            self._scrolling.verticalScrollBar().setValue(0)
        was_disputed, self.memory = self.dispute.isVisibleTo(self._content), memory
        hit = self._hit if memory and self._hit and memory.id == self._hit.id else None
        self._content.setVisible(memory is not None)
        self.title.setText(brief(memory.title or "") if memory else "")
        self.title.setVisible(bool(self.title.text()))
        self.text.show_text(memory.text if memory else "", matched_words(hit))
        self.ranking.show_hit(hit)
        for section in self._sections:
            section.follow(memory)
        if not (memory and memory.disputed):
            self.dispute.clear()
        elif not was_disputed:
            offer = self.tr("Settle it"), self._settle
            self.dispute.say(self.tr("Another memory contradicts this one."), tone="warning", offer=offer)
        if memory:
            self._offer_what_applies(memory)

    def _offer_what_applies(self, memory: Memory) -> None:
        is_active = memory.status == "active"
        self.back.setVisible(len(self._trail) > 1)
        self.kind.say(kind_name(memory.kind))
        self.status.say(self._reason(memory.reason) if memory.reason else "", "warning")
        self.pin.set_label(self.tr("Unpin") if is_pinned(memory) else self.tr("Pin"))
        for part in (self.pin, self.merge, self.edit, self.forget, self.strength, self.links):
            part.setVisible(is_active)
        self.bring_back.setVisible(not is_active)

    def _settle(self) -> None:
        if self.memory:
            self._actions.settle(self.memory)

    def _reason(self, reason: str) -> str:
        return {
            "pruned": self.tr("Pruned"),
            "rolled_back": self.tr("Taken back in its source"),
            "deleted": self.tr("Deleted in its source"),
        }.get(reason) or reason_name(reason)
