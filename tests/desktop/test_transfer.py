"""The Import menu: following a folder, what was skipped, the history, and the export."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from remory_desktop.transfer.export_dialog import ExportDialog
from remory_desktop.transfer.history import ImportsDialog
from remory_desktop.transfer.skipped_files import SkippedFiles
from tests.desktop.driving import choose_path, click, faults_of, shown_dialog, text_in_any_widget, until
from tests.features.transfer.imports.files import write


def choose(window, label):
    window.commands.go("memories")
    page = window.workspace.memories
    (action,) = (each for each in page.importer.menu(page).actions() if each.text() == label)
    action.trigger()


def test_a_file_may_be_dropped_on_any_page(quick_window, engine, tmp_path):
    quick_window.commands.go("settings")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(write(tmp_path, {"bins.txt": "The bins go out on Monday."}) / "bins.txt")])
    for kind in (QDragEnterEvent, QDropEvent):
        offered = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
        event = kind(QPointF(9, 9), offered, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
        QApplication.sendEvent(quick_window, event)
        assert event.dropAction() == Qt.DropAction.CopyAction
    (row,) = until(lambda: quick_window.workspace.memories.importer.rows).values()
    until(lambda: row.isVisible() and (row.title.text(), row.chip.text()) == ("bins.txt", "Done"))


def test_a_followed_folder_is_listed_by_name_with_what_it_skipped(quick_window, engine, tmp_path):
    choose(quick_window, "Follow a folder…")
    choose_path(quick_window, write(tmp_path / "Papers", {"a.md": "Apples.", "old/sheet.xlsx": b"PK\3\4"}))
    until(lambda: engine.call("imports")["watched"])
    choose(quick_window, "All imports…")
    dialog = shown_dialog(quick_window, ImportsDialog)
    (row,) = until(lambda: dialog.history.folder_rows and dialog.history.rows).values()
    until(lambda: row.title.text() == "Papers" and row.skipped.isVisible())
    click(row.skipped)
    shown = str(text_in_any_widget(shown_dialog(quick_window, SkippedFiles)))
    assert "old/sheet.xlsx" in shown and "save it as PDF" in shown and faults_of(dialog) == []


def test_the_export_leaves_out_only_me_unless_it_is_ticked(quick_window, engine, tmp_path):
    engine.remember("The gate opens with 4711", scope="private")
    for is_ticked in (False, True):
        (folder := tmp_path / f"out-{is_ticked}").mkdir()
        choose(quick_window, "Export as Markdown…")
        dialog = shown_dialog(quick_window, ExportDialog)
        assert "not encrypted" in str(text_in_any_widget(dialog)) and not dialog.private.isChecked()
        dialog.private.setChecked(is_ticked)
        click(dialog.confirm)
        choose_path(quick_window, folder)
        until(lambda: folder.name in str(text_in_any_widget(quick_window.workspace.feedback)))
        assert any("4711" in path.read_text() for path in folder.rglob("*.md")) == is_ticked
