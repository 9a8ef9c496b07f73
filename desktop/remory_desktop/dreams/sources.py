"""The memories that a proposal or an insight rests on, folded away until they are asked for."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from remory.operations.memories import Memory
from remory_desktop.review.card_content import CardText
from remory_desktop.review.panels import Panel
from remory_desktop.widgets.controls import Button
from remory_desktop.widgets.tab_order import tab_from


class Sources(QWidget):
    """A folded list of memories. The caller places `toggle`, the button that unfolds it."""

    memory_chosen = Signal(str)

    def __init__(self, memories: list[Memory]) -> None:
        super().__init__()
        self._memories = memories
        self.panels: list[Panel] = []
        self.toggle = Button(role="aside")
        self.toggle.setCheckable(True)
        self.toggle.setEnabled(bool(memories))
        self.toggle.toggled.connect(self._unfold)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(6)
        self._unfold(False)

    def _unfold(self, is_open: bool) -> None:
        words = self.tr("Hide the sources ({count})") if is_open else self.tr("Show the sources ({count})")
        self.toggle.setText(words.format(count=len(self._memories)))
        if is_open and not self.panels:
            for memory in self._memories:
                panel = Panel(CardText("", [(memory.text, False)], memory))
                panel.followed.connect(lambda id=memory.id: self.memory_chosen.emit(id))
                self.panels.append(panel)
                self._column.addWidget(panel)
            tab_from(self.toggle, self.panels)
        self.setVisible(is_open)
