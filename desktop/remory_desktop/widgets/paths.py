"""Asking for a file or a folder."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QDir, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

_MODES = {
    "file": QFileDialog.FileMode.ExistingFile,
    "folder": QFileDialog.FileMode.Directory,
    "new file": QFileDialog.FileMode.AnyFile,
}


def ask_for_path(
    parent: QWidget,
    title: str,
    what: Literal["file", "folder", "new file"],
    on_chosen: Callable[[str], object],
    *,
    name: str = "",
) -> None:
    """Opens a file dialog and returns at once, unlike Qt's own functions, which nest an event loop."""
    dialog = _dialog(parent, title, _MODES[what])
    if what == "new file":
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(name)
    dialog.fileSelected.connect(lambda path: on_chosen(QDir.toNativeSeparators(path)))
    dialog.open()


def ask_for_paths(parent: QWidget, title: str, on_chosen: Callable[..., object]) -> None:
    """Asks for one file or more, which become the arguments of `on_chosen`."""
    dialog = _dialog(parent, title, QFileDialog.FileMode.ExistingFiles)
    dialog.filesSelected.connect(lambda paths: on_chosen(*map(QDir.toNativeSeparators, paths)))
    dialog.open()


def _dialog(parent: QWidget, title: str, mode: QFileDialog.FileMode) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(Path.home()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    return dialog


def short_path(path: str) -> str:
    home = Path.home()
    return str("~" / Path(path).relative_to(home)) if Path(path).is_relative_to(home) else path
