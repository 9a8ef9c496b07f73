"""The one window: it shows the page that suits the engine's state, and carries out the commands."""

import contextlib

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent, QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QStackedWidget, QWidget

from remory.base.home import Home, write_private
from remory.errors import RemoryError, StorageError
from remory.operations.memories import Remembered
from remory.operations.vault import Lock
from remory_desktop.commands import Commands
from remory_desktop.engine.session import Session
from remory_desktop.engine.snapshot import Phase, Snapshot
from remory_desktop.engine.tasks import Tasks
from remory_desktop.first_run.guide import Guide, done_marker, opens_by_itself
from remory_desktop.memories.add_dialog import AddDialog
from remory_desktop.memories.drag_and_drop import local_paths
from remory_desktop.memories.scope_names import kept_private
from remory_desktop.vault.recovery_dialog import RecoveryDialog
from remory_desktop.vault.unlock_page import UnlockPage
from remory_desktop.widgets.dialog import Dialog
from remory_desktop.widgets.tab_order import tab_in_reading_order
from remory_desktop.widgets.theme import load_theme
from remory_desktop.window.engine_page import EnginePage
from remory_desktop.window.sizing import fit_to_screen
from remory_desktop.window.workspace import Workspace


class MainWindow(QStackedWidget):
    closed = Signal()

    def __init__(self, session: Session, home: Home) -> None:
        super().__init__()
        self._session = session
        self._tasks = Tasks(self)
        self._geometry_file = home.folder / "window-geometry"
        self.commands = commands = Commands(session, self)
        self.workspace: Workspace | None = None
        self.guide: Guide | None = None
        self._has_opened = False
        self._is_wanted = False
        self.last_place = "home"
        load_theme(home)
        self._build_pages()
        self.setWindowTitle("Remory")
        self.setAcceptDrops(True)
        fit_to_screen(self, QSize(1040, 700))
        with contextlib.suppress(OSError):
            self.restoreGeometry(QByteArray(self._geometry_file.read_bytes()))

        commands.open.triggered.connect(self.reveal)
        commands.search.triggered.connect(self._search)
        commands.add.triggered.connect(self._add)
        commands.save_recovery_key.triggered.connect(self._show_recovery_key)
        commands.first_run.triggered.connect(self._show_guide)
        commands.lock.triggered.connect(self._lock)
        commands.unlock.triggered.connect(self._unlock)
        commands.restart.triggered.connect(session.retry)
        commands.destination_chosen.connect(self._go)
        self.addActions([commands.add, commands.settings, commands.lock, commands.quit])
        QShortcut(QKeySequence("Ctrl+W"), self).activated.connect(self.close)
        session.language_changed.connect(self._translate)
        session.changed.connect(self._show_state)
        self._show_state(session.snapshot)

    def reveal(self) -> None:
        if not self._is_wanted:  # the pages take memory, and on most days stay unseen
            self._is_wanted = True
            self._show_state(self._session.snapshot)
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        _bring_forward(self)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return tab_in_reading_order(self, forwards) or super().focusNextPrevChild(forwards)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Takes the files that are dragged over any page but Memories, which takes its own."""
        if self.workspace is self.currentWidget() and local_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        if self.workspace:
            self.workspace.memories.dragMoveEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if self.workspace:
            self.commands.go("memories")
            self.workspace.memories.dropEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        # A size that cannot be saved is not worth a complaint.
        with contextlib.suppress(StorageError):
            write_private(self._geometry_file, bytes(self.saveGeometry().data()))

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()

    def _build_pages(self) -> None:
        self.engine_page = EnginePage(self._session.home, self.commands)
        self.unlock_page = UnlockPage(self._session)
        for page in (self.engine_page, self.unlock_page):
            self.addWidget(page)

    def _translate(self) -> None:
        was_open = self.workspace is not None
        step = self.guide.step if self.guide else None
        self._close_workspace()
        self._close_guide()
        for page in (self.engine_page, self.unlock_page):
            self._discard(page)
        self._build_pages()
        if was_open:
            self._open_workspace()
        if step is not None:
            self._open_guide(step)

    def _show_state(self, snapshot: Snapshot) -> None:
        page: QWidget
        if snapshot.phase is Phase.OPEN and not (self._is_wanted or self.guide):
            page = self.engine_page
        elif snapshot.phase is Phase.OPEN:
            workspace = self.workspace or self._open_workspace()
            if not (self._has_opened or self.guide) and opens_by_itself(snapshot, self._session.home):
                self._open_guide()
            self._has_opened = True
            page = self.guide or workspace
        elif snapshot.phase is Phase.NEW:
            page = self.guide or self._open_guide()
        elif snapshot.engine:
            page = self.unlock_page
            self.unlock_page.show_state(snapshot.engine)
            if snapshot.engine.locked_by_owner:
                for dialog in self.findChildren(Dialog):
                    if dialog.holds_draft:
                        dialog.reject()
        else:
            page = self.engine_page
            self.engine_page.show_state(snapshot)
        if page is not self.currentWidget():
            self.setCurrentWidget(page)
            page.setFocus()
        if snapshot.phase is not Phase.OPEN:
            self._close_workspace()
        if snapshot.phase not in (Phase.OPEN, Phase.NEW):
            self._close_guide()

    def _open_guide(self, step: int = 0) -> Guide:
        self.guide = Guide(self._session, self.commands, step)
        self.guide.finished.connect(self._finish_guide)
        self.guide.create_page.failed.connect(lambda: self._show_state(self._session.snapshot))
        self.addWidget(self.guide)
        return self.guide

    def _show_guide(self) -> None:
        self.reveal()
        if self.workspace and not self.guide:
            self._open_guide()
            self._show_state(self._session.snapshot)

    def _finish_guide(self) -> None:
        with contextlib.suppress(StorageError):  # it is then only offered again
            write_private(done_marker(self._session.home), b"")
        self._go("home", "")

    def _close_guide(self) -> None:
        if guide := self.guide:
            self.guide = None
            self._discard(guide)

    def _open_workspace(self) -> Workspace:
        self.workspace = Workspace(self._session, self.commands)
        self.addWidget(self.workspace)
        self.workspace.go(self.last_place)
        return self.workspace

    def _close_workspace(self) -> None:
        if workspace := self.workspace:
            self.workspace, self.last_place = None, workspace.current
            self._rescue_drafts(workspace)
            self._discard(workspace)

    def _rescue_drafts(self, workspace: Workspace) -> None:
        """Keeps dialogs with drafts open when an engine crashes. The owner's own lock has closed them by now."""
        for dialog in workspace.findChildren(Dialog):
            if dialog.holds_draft and dialog.isVisible():
                dialog.setParent(self, dialog.windowFlags())
                dialog.setWindowModality(Qt.WindowModality.NonModal)  # the vault may have to be unlocked first
                dialog.show()

    def _discard(self, page: QWidget) -> None:
        for dialog in page.findChildren(QDialog):
            dialog.reject()
        self.removeWidget(page)
        page.deleteLater()

    def _go(self, page: str, subject: str) -> None:
        self.reveal()
        if self.workspace:
            self.setCurrentWidget(self.workspace)
            self._close_guide()
            self.workspace.go(page, subject)

    def _search(self) -> None:
        self.reveal()
        if self.workspace and not self.guide:
            self.workspace.go("memories")
            self.workspace.search()

    def _add(self) -> None:
        self.reveal()
        if not (dialog := self.findChild(AddDialog)):
            dialog = AddDialog(self._session, self)
            dialog.remembered.connect(self._confirm_added)
        _bring_forward(dialog)

    def _confirm_added(self, remembered: Remembered) -> None:
        if not self.workspace:
            return
        if remembered.made_private:
            self.workspace.feedback.confirm(kept_private())
        elif remembered.status == "duplicate":
            self.workspace.feedback.confirm(self.tr("Remory already had that memory, so it was not stored twice."))
        else:
            self.workspace.feedback.confirm(self.tr("Remembered."))

    def _show_recovery_key(self) -> None:
        self.reveal()
        if self.workspace:
            _bring_forward(self.workspace.findChild(RecoveryDialog) or RecoveryDialog(self._session, self.workspace))

    def _lock(self) -> None:
        self._tasks.submit(lambda: self._session.run(Lock()), lambda _: None, self._report_not_locked)

    def _report_not_locked(self, error: RemoryError) -> None:
        self.reveal()
        if self.workspace:
            self.workspace.feedback.report(error)

    def _unlock(self) -> None:
        self.reveal()
        self.unlock_page.unlock_if_nothing_to_type()


def _bring_forward(window: QWidget) -> None:
    window.show()
    window.raise_()
    window.activateWindow()
