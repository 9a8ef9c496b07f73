"""The files that an import skipped, under their reasons."""

from pathlib import PurePath

from PySide6.QtWidgets import QWidget

from remory.operations.imports import Skip
from remory_desktop.error_text import localised
from remory_desktop.widgets.cards import Card, Row, ScrollArea
from remory_desktop.widgets.controls import Button, Label
from remory_desktop.widgets.dialog import Dialog
from remory_desktop.widgets.paths import short_path


def reason_of(skip: Skip) -> str:
    reason = localised(skip.reason) or skip.reason
    return reason[:1].upper() + reason[1:]


class SkippedFiles(Dialog):
    """`paths` are the imported ones. The rarest reason comes first, as the commonest is mostly clutter."""

    def __init__(self, parent: QWidget, paths: list[str], skipped: list[Skip]) -> None:
        super().__init__(parent, Button())
        self.set_words(title=self.tr("What was skipped"), confirm=self.tr("Close"))
        card = Card()
        for skip in sorted(skipped, key=lambda skip: skip.count):
            row = Row()
            row.title.hide()
            reason = reason_of(skip) + (f" · {skip.count:,}" if skip.count != len(skip.examples) else "")
            row.column.insertWidget(0, Label(reason, role="name", wrap=True))
            row.column.setSpacing(0)
            row.set_note("\n".join(_below(paths, file) for file in skip.examples))
            card.add_row(row)
        self.body.addWidget(ScrollArea(card))
        self.cancel.hide()
        self.confirm.clicked.connect(self.accept)
        self.resize(self.minimumWidth(), 420)


def _below(paths: list[str], file: str) -> str:
    """Returns a file's path from the imported folder or ZIP on."""
    if file in paths:
        return PurePath(file).name
    holder = next((path for path in paths if file.startswith(path)), None)
    return file[len(holder) :].lstrip("!/\\") if holder else short_path(file)
