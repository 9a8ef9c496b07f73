"""A note or a conversation of any length in one scroll."""

import bisect
import itertools
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QScrollBar

from remory.operations.reading import Whole
from remory_desktop.memories.block_view import BlockView
from remory_desktop.memories.blocks import Block, caption_of
from remory_desktop.memories.row import has_parts
from remory_desktop.widgets.markdown import as_plain_text

_Action = QScrollBar.SliderAction
_KEYS: dict[int, QScrollBar.SliderAction] = {
    Qt.Key.Key_Up: _Action.SliderSingleStepSub,
    Qt.Key.Key_Down: _Action.SliderSingleStepAdd,
    Qt.Key.Key_PageUp: _Action.SliderPageStepSub,
    Qt.Key.Key_PageDown: _Action.SliderPageStepAdd,
    Qt.Key.Key_Space: _Action.SliderPageStepAdd,
    Qt.Key.Key_Home: _Action.SliderToMinimum,
    Qt.Key.Key_End: _Action.SliderToMaximum,
}
_PAST_ANY_END = 1 << 20


class Reader(QAbstractScrollArea):
    """Lays out only the blocks in view, and guesses the height of the others. Its place is a block and a distance
    into it, so that nothing jumps when a guess is put right."""

    part_chosen = Signal(str)
    note_wanted = Signal(str, str)
    """The id of the part that holds a wikilink, and the link's target."""
    secret_seen = Signal()

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.views: dict[int, BlockView] = {}
        super().__init__()
        self._whole: Whole | None = None
        self._words: Sequence[str] = ()
        self._current = ""
        self._is_revealed = False
        self._heights: list[int] = []
        self._spare: list[BlockView] = []
        self._filled: set[int] = set()
        self._top, self._into, self._value = 0, 0, 0
        self._pressed: tuple[int, int] | None = None
        self._selected: dict[int, str] = {}
        """What is selected in each block, once a selection has left its first."""
        self.setAccessibleName(self.tr("Reading area"))
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # or the text would wrap anew
        self.verticalScrollBar().setStyleSheet("QScrollBar::handle:disabled { background: transparent; }")
        self.verticalScrollBar().setSingleStep(3 * self.fontMetrics().height() // 2)
        self.verticalScrollBar().valueChanged.connect(self._scroll_to)

    def show_blocks(self, blocks: list[Block], whole: Whole | None) -> None:
        """Shows the blocks, and stays at the same one if it is still among them."""
        place = self.blocks[self._top].key if self.blocks else None
        top = next((number for number, block in enumerate(blocks) if block.key == place), None)
        shift = 0 if top is None else top - self._top
        if top is None:
            self._into = 0
        self._top = top or 0
        self.views = {number + shift: view for number, view in self.views.items()}
        self.blocks, self._whole, self._selected, self._pressed = blocks, whole, {}, None
        line = 3 * self.fontMetrics().height() // 2
        self._heights = [line * (block.lines + 1) for block in blocks]
        self._refill()

    def mark(self, part_id: str, words: Sequence[str]) -> None:
        """Marks the part that the buttons act on, and the words that a search matched."""
        if (part_id, words) != (self._current, self._words):
            if words != self._words:
                self._filled.clear()
            self._current, self._words = part_id, words
            self._arrange()

    def go_to(self, number: int) -> None:
        """Scrolls to a block, and on to its first match if that would be far down."""
        room = self.viewport().height()
        match = self._view(number).first_mark_top()
        self._top, self._into = number, match - room // 4 if match > room // 2 else -room // 8
        self._arrange()

    def set_revealed(self, is_revealed: bool) -> None:
        self._is_revealed = is_revealed
        self._refill()

    def sizeHint(self) -> QSize:
        return QSize(200, min(sum(self._heights), 2000))

    def minimumSizeHint(self) -> QSize:
        return QSize(100, min(sum(self._heights[:5]), 4 * self.fontMetrics().height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._filled.clear()
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.FontChange) and self.blocks:
            QTimer.singleShot(0, self, self._refill)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._take_key(event):
            event.ignore()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Takes from the blocks the keys that scroll, and the drags that select across them."""
        if isinstance(event, QKeyEvent):
            return event.type() == QEvent.Type.KeyPress and self._take_key(event)
        if event.type() == QEvent.Type.MouseButtonRelease:
            self._pressed = None
        elif isinstance(event, QMouseEvent) and event.buttons() & Qt.MouseButton.LeftButton and self.views:
            if event.type() == QEvent.Type.MouseButtonPress:
                self._press(event.globalPosition().toPoint())
            elif event.type() == QEvent.Type.MouseMove and self._pressed:
                return self._drag(self._pressed, event.globalPosition().toPoint())
        return False

    def _take_key(self, event: QKeyEvent) -> bool:
        if event.matches(QKeySequence.StandardKey.Copy) and self._selected:
            parts = (self._selected[number] for number in sorted(self._selected))
            QApplication.clipboard().setText("\n\n".join(filter(None, parts)))
        elif (
            event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and event.modifiers() & Qt.KeyboardModifier.ControlModifier
        ):
            self._choose_neighbour(1 if event.key() == Qt.Key.Key_Down else -1)
        elif event.key() in _KEYS:
            self.verticalScrollBar().triggerAction(_KEYS[event.key()])
        else:
            return False
        return True

    def _choose_neighbour(self, step: int) -> None:
        starts = {block.part.id: number for number, block in enumerate(self.blocks) if not block.number}
        ids = list(starts)
        if self._current in starts and 0 <= (place := ids.index(self._current) + step) < len(ids):
            self.go_to(starts[ids[place]])
            self.part_chosen.emit(ids[place])

    def _block_at(self, point: QPoint) -> tuple[int, int]:
        """Returns the block nearest to a point of the screen, and the place in its text."""
        y = self.viewport().mapFromGlobal(point).y()
        number = max(
            (each for each, view in self.views.items() if each >= self._top and view.y() <= y), default=self._top
        )
        return number, self.views[number].position_at(point)

    def _press(self, point: QPoint) -> None:
        self._pressed, self._selected = self._block_at(point), {}
        for number, view in self.views.items():
            if number != self._pressed[0]:
                view.select(0, 0)
        self.part_chosen.emit(self.blocks[self._pressed[0]].part.id)

    def _drag(self, pressed: tuple[int, int], point: QPoint) -> bool:
        y, bar = self.viewport().mapFromGlobal(point).y(), self.verticalScrollBar()
        bar.setValue(bar.value() + min(y, 0) + max(y - self.viewport().height(), 0))
        (first, start), (last, end) = sorted([pressed, self._block_at(point)])
        if first == last and not self._selected:
            return False
        for number in range(first, last + 1):
            if view := self.views.get(number):
                self._selected[number] = view.select(start if number == first else 0, end if number == last else None)
            elif number not in self._selected:
                block = self.blocks[number]
                self._selected[number] = as_plain_text(block.markdown if self._is_revealed else block.concealed)
        for number in self._selected.keys() - range(first, last + 1):
            del self._selected[number]
            if view := self.views.get(number):
                view.select(0, 0)
        return True

    def _scroll_to(self, value: int) -> None:
        if value == self._value:
            return
        if value == self.verticalScrollBar().maximum():
            self._top, self._into = len(self.blocks) - 1, _PAST_ANY_END
        elif value and abs(value - self._value) <= self.viewport().height():
            self._into += value - self._value
        else:
            tops = [0, *itertools.accumulate(self._heights[:-1])]
            self._top = bisect.bisect_right(tops, value) - 1
            self._into = value - tops[self._top]
        self._arrange()

    def _refill(self) -> None:
        self._filled.clear()
        self._arrange()

    def _arrange(self) -> None:
        """Places the blocks in view, and brings the scroll bar in line with them."""
        room, placed, height = self.viewport().height(), self._settle(), sum(self._heights)
        for number in self.views.keys() - placed.keys():
            if self._pressed and self._pressed[0] == number:  # hidden, it would lose the pointer
                self.views[number].move(0, room + _PAST_ANY_END)
                continue
            self._spare.append(view := self.views.pop(number))
            self._filled.discard(number)
            if view.text.hasFocus():
                self.setFocus()
            view.hide()
            view.fill("", "", (), view.width(), is_part=False)
        for number, y in placed.items():
            view, part = self.views[number], self.blocks[number].part
            view.is_current = part.id == self._current and has_parts(self._whole)
            view.is_shaded = part.role == "user" and has_parts(self._whole)
            view.move(0, y)
            view.show()
            view.update()
        self._value = sum(self._heights[: self._top]) + self._into
        bar = self.verticalScrollBar()
        bar.blockSignals(True)
        bar.setRange(0, max(height - room, 0))
        bar.setPageStep(max(room - bar.singleStep(), 1))
        bar.setValue(self._value)
        bar.blockSignals(False)
        bar.setEnabled(bar.maximum() > 0)
        self.updateGeometry()

    def _settle(self) -> dict[int, int]:
        """Makes the first block in view the top one, with no gap at either end. Returns where each in view goes."""
        if not self.blocks:
            return {}
        last, room = len(self.blocks) - 1, self.viewport().height()
        while self._top < last and self._into >= self._view(self._top).height():
            self._into -= self._heights[self._top]
            self._top += 1
        bottom, number = -self._into, self._top
        while bottom < room and number <= last:
            bottom += self._view(number).height()
            number += 1
        self._into -= max(room - bottom, 0)
        while self._into < 0 and self._top:
            self._top -= 1
            self._into += self._view(self._top).height()
        self._into = max(self._into, 0)
        placed, y = {}, -self._into
        for number in range(self._top, last + 1):
            placed[number] = y
            if (y := y + self._view(number).height()) >= room:
                break
        return placed

    def _view(self, number: int) -> BlockView:
        if number not in self.views:
            self.views[number] = self._spare.pop() if self._spare else self._new_view()
        view, block = self.views[number], self.blocks[number]
        if number not in self._filled:
            self._filled.add(number)
            html, width = block.html(revealed=self._is_revealed), self.viewport().width()
            caption = caption_of(block.part, self.blocks[number - 1].part if number else None, self._whole)
            view.fill(caption, html, self._words, width, is_part=has_parts(self._whole))
            self._heights[number] = view.height()
            if block.concealed != block.markdown:
                self.secret_seen.emit()
        return view

    def _new_view(self) -> BlockView:
        view = BlockView(self.viewport())
        view.text.ensurePolished()
        view.text.installEventFilter(self)
        view.text.viewport().installEventFilter(self)
        view.text.note_wanted.connect(lambda target: self._follow(view, target))
        return view

    def _follow(self, holder: BlockView, target: str) -> None:
        number = next(number for number, view in self.views.items() if view is holder)
        self.note_wanted.emit(self.blocks[number].part.id, target)
