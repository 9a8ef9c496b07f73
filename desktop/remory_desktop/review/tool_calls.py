"""The logged commands that a proposal rests on, which its source memories do not show."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from remory_desktop.widgets.controls import Label
from remory_desktop.widgets.fitted_label import FittedLabel


class ToolCalls(QWidget):
    def __init__(self, lines: list[str]) -> None:
        super().__init__()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(Label(self.tr("What your agents ran"), role="small"))
        for line in lines:
            column.addWidget(FittedLabel(line, role="muted", wrap=True, selectable=True))
