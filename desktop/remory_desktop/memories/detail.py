"""The chosen memory, to read under its title with the rest of its file or conversation."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QHBoxLayout, QMenu, QSizePolicy, QVBoxLayout, QWidget

from remory.errors import NotFound, RemoryError
from remory.operations.fields import PRIVATE
from remory.operations.memories import Memory
from remory.operations.reading import ReadWhole, Whole
from remory.operations.recall import Hit
from remory_desktop.concealing import conceal_title
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.memories.about import Details, ExtractedSection, Links
from remory_desktop.memories.actions import Actions, Target
from remory_desktop.memories.blocks import Block, caption_of, find_block
from remory_desktop.memories.curve import Use
from remory_desktop.memories.original import chat_page
from remory_desktop.memories.ranking import Ranking
from remory_desktop.memories.reader import Reader
from remory_desktop.memories.reading import Completer, Content, read_page
from remory_desktop.memories.row import Row, has_parts, icon_of, is_pinned, size_of, title_of
from remory_desktop.memories.scope_names import scope_name
from remory_desktop.memories.sources import get_memory
from remory_desktop.memories.versions import Versions
from remory_desktop.widgets.banner import Banner
from remory_desktop.widgets.cards import Chip, ScrollArea
from remory_desktop.widgets.controls import Button, Glyph, set_tip
from remory_desktop.widgets.fitted_label import FittedLabel
from remory_desktop.widgets.fold import Fold
from remory_desktop.widgets.only_me import RevealButton
from remory_desktop.widgets.secrets import copy_secret
from remory_desktop.wording import brief, brief_time, kind_name, reason_name


def icon_button(name: str, icon: str) -> Button:
    button = Button(role="flat", icon=icon)
    button.setAccessibleName(name)
    set_tip(button, name)
    return button


class MemoryDetail(QWidget):
    """Shows the list's choice, or a memory that was reached from it. `memory` is the part that is marked in it."""

    merge_wanted = Signal()
    left = Signal()
    """Back was pressed on the list's own choice."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._actions = session, actions
        self._tasks = Tasks(self)
        self._completer = Completer(session, self)
        self._trail: list[str] = []
        self._part: str | None = None
        self._hits: Sequence[Hit] = ()
        self._content: Content | None = None
        self._is_stale = self._must_scroll = self._stands_alone = False
        self.memory: Memory | None = None
        self.back = icon_button(self.tr("Back"), "back")
        self.title = FittedLabel(role="heading", wrap=True, selectable=True)
        self.icon, self.byline, self.status = Glyph("memory_kinds/note", 16), FittedLabel(role="muted"), Chip()
        self.next_match = Button(role="link")
        self.problem, self.dispute = Banner(), Banner()
        self.reader, self.reveal = Reader(), RevealButton()
        self.fold = Fold(self.tr("Details"))
        self.ranking, self.details, self.strength = Ranking(session), Details(session), Use(session)
        self.links, self.versions, self.drawn = Links(session), Versions(session), ExtractedSection(session)
        self._sections = (self.details, self.links, self.versions, self.drawn, self.strength)
        self.edit = Button(self.tr("&Edit"), icon="edit")
        self.pin = Button(role="flat", icon="pin")
        self.copy = icon_button(self.tr("Copy the text"), "copy")
        self.original = icon_button(self.tr("Open the original"), "original")
        self.more = icon_button(self.tr("More"), "more")
        self.forget = Button(self.tr("&Forget"), icon="forgotten")
        self.bring_back = Button(self.tr("&Bring back"), icon="bring-back")
        self.menu = QMenu(self)
        self.merge = self.menu.addAction(self.tr("Merge with another"))
        self.forget_part, self.bring_part_back = self.menu.addAction(""), self.menu.addAction("")
        self.erase_part, self.erase = self.menu.addAction(""), self.menu.addAction("")
        self._lay_out()
        self._connect()

    @property
    def wanted_id(self) -> str | None:
        """The id of the memory to show, which is that of `memory` once it has loaded."""
        return self._part or (self._trail[-1] if self._trail else None)

    @property
    def is_visiting(self) -> bool:
        return len(self._trail) > 1

    @property
    def whole(self) -> Whole | None:
        return self._content.whole if self._content else None

    @property
    def target(self) -> Target | None:
        """All that is shown, once it is what is wanted."""
        memory = self.memory
        return Target(memory.id, has_parts(self.whole)) if memory and memory.id == self.wanted_id else None

    def show_row(self, row: Row | None) -> None:
        hits, self._hits = self._hits, row.hits if row else ()
        if row and self._trail[:1] == [row.id] and [hit.matched for hit in hits] == [hit.matched for hit in row.hits]:
            self.refresh()
        else:
            self._follow([row.id] if row else [])

    def stand_alone(self, stands_alone: bool) -> None:
        """Offers Back on the list's own choice too, while the list is out of sight."""
        self._stands_alone = stands_alone
        self.back.setVisible(stands_alone or self.is_visiting)

    def visit(self, memory_id: str) -> None:
        self._follow([*self._trail, memory_id])
        self.reader.setFocus()

    def refresh(self) -> None:
        self._is_stale = self._tasks.busy or self._completer.tasks.busy
        if not self._is_stale:
            self._load()

    def _lay_out(self) -> None:
        top, under, bottom = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        top.addWidget(self.title, 1)
        under.setSpacing(6)
        for part in (self.back, self.icon, self.byline, self.status, self.next_match, self.reveal):
            under.addWidget(part, int(part is self.byline), Qt.AlignmentFlag.AlignVCenter)
        bottom.setSpacing(4)
        for button in (self.edit, self.bring_back, self.pin, self.copy, self.original, self.more):
            bottom.addWidget(button)
        bottom.addStretch()
        bottom.addWidget(self.forget)
        self._folded = ScrollArea(self.ranking, *self._sections)
        self._folded.setMinimumHeight(14 * self.fontMetrics().height())
        self._folded.hide()
        self.reader.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self._body = QWidget()
        self._column = column = QVBoxLayout(self._body)
        column.setContentsMargins(0, 4, 0, 0)
        column.setSpacing(6)
        column.addLayout(under)
        column.addLayout(top)
        column.addWidget(self.dispute)
        column.addWidget(self.reader, 1000)
        column.addWidget(self.fold)
        column.addWidget(self._folded, 1000)
        column.addStretch(1)
        column.addLayout(bottom)
        outer = QVBoxLayout(self)
        outer.setContentsMargins(14, 0, 0, 0)
        outer.addWidget(self.problem, 0, Qt.AlignmentFlag.AlignTop)
        outer.addWidget(self._body, 1)
        self._body.hide()
        self.reveal.hide()

    def _connect(self) -> None:
        actions = self._actions
        self.back.clicked.connect(self._go_back)
        self.copy.clicked.connect(self._copy)
        self.more.clicked.connect(lambda: self.menu.popup(self.more.mapToGlobal(self.more.rect().bottomLeft())))
        self.merge.triggered.connect(self.merge_wanted)
        self.next_match.clicked.connect(self._show_next_match)
        self.original.clicked.connect(self._open_original)
        self.pin.clicked.connect(self._on_memory(actions.toggle_pin))
        self.edit.clicked.connect(self._on_memory(lambda memory: actions.edit(memory.id)))
        self.forget.clicked.connect(lambda: actions.forget(self._shown(whole=True)))
        self.forget_part.triggered.connect(lambda: actions.forget(self._shown(whole=False)))
        self.bring_back.clicked.connect(lambda: actions.bring_back(self._shown(whole=True)))
        self.bring_part_back.triggered.connect(lambda: actions.bring_back(self._shown(whole=False)))
        self.erase.triggered.connect(lambda: actions.erase(*self._shown(whole=True)))
        self.erase_part.triggered.connect(lambda: actions.erase(*self._shown(whole=False)))
        self.reveal.toggled.connect(self.reader.set_revealed)
        self.reveal.toggled.connect(self._show_details)
        self.fold.toggled.connect(self._show_details)
        self.reader.secret_seen.connect(self.reveal.show)
        self.reader.part_chosen.connect(self._choose_part)
        self.reader.note_wanted.connect(lambda part, target: actions.find_note(part, target, self.visit))
        self._completer.completed.connect(self._complete)
        self._completer.failed.connect(self._fail)
        self.strength.rehearsal_wanted.connect(self._on_memory(actions.rehearse))
        self.versions.restore_wanted.connect(actions.restore_text)
        actions.rehearsed.connect(self.strength.reload)
        for section in self._sections:
            section.visited.connect(self.visit)

    def _on_memory(self, act: Callable[[Memory], None]) -> Callable[[], None]:
        return lambda: act(self.memory) if self.memory else None

    def _shown(self, *, whole: bool) -> list[Target]:
        return [Target(self.memory.id, whole and has_parts(self.whole))] if self.memory else []

    def _go_back(self) -> None:
        if self.is_visiting:
            self._follow(self._trail[:-1])
        else:
            self.left.emit()

    def _follow(self, trail: list[str]) -> None:
        self._trail, self._part, self._must_scroll = trail, None, True
        self._load()

    def _choose_part(self, part_id: str) -> None:
        if part_id != self.wanted_id:
            self._part = part_id
            self._load()

    def _show_next_match(self) -> None:
        ids = [hit.id for hit in self._hits]
        self._must_scroll = True
        self._choose_part(ids[(ids.index(self.wanted_id) + 1) % len(ids) if self.wanted_id in ids else 0])

    def _load(self) -> None:
        self._is_stale = False
        if not (memory_id := self.wanted_id):
            self._tasks.cancel()
            self._show(None, None)
            return

        def work() -> tuple[Memory, Content]:
            return get_memory(self._session, memory_id), read_page(self._session, ReadWhole(id=memory_id))

        self._tasks.replace(work, lambda loaded: self._take(*loaded), self._fail)

    def _take(self, memory: Memory, content: Content) -> None:
        if self._part and self.memory and memory.status != self.memory.status:  # that part has left the others
            self._part = None
            self._load()
            return
        self._show(memory, content)
        if self._is_stale:
            self.refresh()

    def _fail(self, error: RemoryError) -> None:
        # An erased memory is about to leave the list, which needs no alarm.
        if isinstance(error, NotFound) and (self._part or self.is_visiting):
            self._follow(self._trail if self._part else self._trail[:-1])
            return
        self._show(None, None)
        if not isinstance(error, NotFound):
            self.problem.report(error)

    def _show(self, memory: Memory | None, content: Content | None) -> None:
        self.problem.clear()
        if not (memory and self.memory and memory.id == self.memory.id):
            self._folded.verticalScrollBar().setValue(0)
        was_disputed, self.memory = self.dispute.isVisibleTo(self._body), memory
        self._body.setVisible(memory is not None)
        before, self._content = self._content, content
        self._show_heading()
        if not (memory and memory.disputed):
            self.dispute.clear()
        elif not was_disputed:
            offer = self.tr("Settle it"), self._on_memory(self._actions.settle)
            self.dispute.say(self.tr("Another memory contradicts this one."), tone="warning", offer=offer)
        if memory:
            self._offer_what_applies(memory)
        self._show_content(before)
        self._show_details()

    def _show_heading(self) -> None:
        memory, whole = self.memory, self.whole
        self.title.setText(brief(title_of(memory, whole), 160) if memory else "")
        self.title.setVisible(bool(self.title.text()))
        facts = []
        if memory:
            self.icon.set_name(icon_of(memory, whole))
            facts = [size_of(whole) if whole else kind_name(memory.kind), brief_time(memory.time)]
            facts += [scope_name(memory.scope)] * (memory.scope != "global")
            tags = " ".join(f"#{tag}" for tag in memory.tags)
            facts.append(conceal_title(tags) if memory.scope == PRIVATE else tags)
        self.byline.setText(brief(" · ".join(filter(None, facts))))

    def _show_content(self, before: Content | None) -> None:
        memory, content = self.memory, self._content
        is_same = bool(before and content and before.identity == content.identity)
        if not is_same:
            self.reader.show_blocks([], None)
            self.reveal.hide()
            self.reveal.setChecked(False)
            self._completer.tasks.cancel()
        if not (memory and content):
            return
        hit = self._hit()
        self.reader.mark(memory.id, hit.matched if hit else self._hits[0].matched if self._is_searched() else ())
        has_changed = not (is_same and before and before.page.version == content.page.version)
        is_complete = len(content.page.parts) == (content.whole.parts if content.whole else 1)
        if (has_changed and is_complete) or find_block(self.reader.blocks, memory.id, None) is None:
            self.reader.show_blocks(content.blocks, content.whole)
            has_changed = True
        if has_changed and not is_complete:
            self._completer.start(memory.id)
        if self._must_scroll and (number := find_block(self.reader.blocks, memory.id, hit)) is not None:
            self._must_scroll = False
            self._column.activate()
            self.reader.go_to(number)

    def _complete(self, blocks: list[Block]) -> None:
        self.reader.show_blocks(blocks, self.whole)
        if self._is_stale:
            self.refresh()

    def _is_searched(self) -> bool:
        return bool(self._hits) and not self.is_visiting

    def _hit(self) -> Hit | None:
        return next((hit for hit in self._hits if self.memory and hit.id == self.memory.id), None)

    def _show_details(self) -> None:
        """Loads the details while they are unfolded. Those that quote a secret wait until it is revealed."""
        memory = self.memory if self.fold.isChecked() else None
        is_secret = self.reveal.isVisibleTo(self._body) and not self.reveal.isChecked()
        self._folded.setVisible(self.fold.isChecked())
        self.ranking.show_hit(self._hit() if memory else None)
        for section in self._sections:
            is_left_out = (is_secret and section in (self.versions, self.drawn)) or (
                section in (self.strength, self.links) and memory is not None and memory.status != "active"
            )
            section.setVisible(not is_left_out)
            section.follow(None if is_left_out else memory)

    def _offer_what_applies(self, memory: Memory) -> None:
        is_active, whole = memory.status == "active", self.whole
        self.stand_alone(self._stands_alone)
        self.status.say(reason_name(memory.reason) if memory.reason else "", "warning")
        self.pin.set_label(self.tr("Unpin") if is_pinned(memory) else self.tr("Pin"))
        for part in (self.pin, self.edit, self.forget):
            part.setVisible(is_active)
        self.bring_back.setVisible(not is_active)
        self.original.setVisible(bool(chat_page(memory) or (self._content and self._content.page.location)))
        ids = [hit.id for hit in self._hits]
        self.next_match.setVisible(len(ids) > 1 and self._is_searched())
        place = ids.index(memory.id) + 1 if memory.id in ids else 1
        self.next_match.setText(self.tr("Match {number} of {count} ›").format(number=place, count=len(ids)))
        self.next_match.setShortcut(QKeySequence("F3"))
        is_chat, is_several = bool(whole and whole.kind == "conversation"), has_parts(whole)
        self.merge.setVisible(is_active and not is_several)
        self.erase.setText(self.tr("Erase all of it…") if is_several else self.tr("Erase…"))
        offers: dict[QAction, tuple[bool, str, str]] = {
            self.forget_part: (is_active, self.tr("Forget this message"), self.tr("Forget this section")),
            self.bring_part_back: (
                not is_active,
                self.tr("Bring back this message"),
                self.tr("Bring back this section"),
            ),
            self.erase_part: (True, self.tr("Erase this message…"), self.tr("Erase this section…")),
        }
        for action, (applies, of_message, of_section) in offers.items():
            action.setVisible(applies and is_several)
            action.setText(of_message if is_chat else of_section)

    def _copy(self) -> None:
        parts = {block.part.id: block.part for block in self.reader.blocks}.values()
        is_chat = has_parts(self.whole) and self.whole and self.whole.kind == "conversation"
        texts = [f"{caption_of(part, None, self.whole)}\n{part.text}" if is_chat else part.text for part in parts]
        if any(part.scope == PRIVATE for part in parts):
            copy_secret("\n\n".join(texts))
        else:
            QApplication.clipboard().setText("\n\n".join(texts))

    def _open_original(self) -> None:
        if self.memory and self._content:
            self._actions.open_original(self.memory, self._content.page.location)
