"""What the person can ask for from anywhere. The tray's menu and the window share these actions."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence

from remory_desktop.engine.session import Session
from remory_desktop.engine.snapshot import Phase, Snapshot
from remory_desktop.shortcut.global_shortcut import GlobalShortcut


class Commands(QObject):
    destination_chosen = Signal(str, str)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.open = self._action()
        self.search = self._action()
        self.quick = self._action()
        self.shortcut = GlobalShortcut(session, self)
        self.shortcut.changed.connect(self._name_actions)
        self.add = self._action("Ctrl+N")
        self.settings = self._action("Ctrl+,")
        self.first_run = self._action()
        self.save_recovery_key = self._action()
        self.lock = self._action("Ctrl+L")
        self.unlock = self._action()
        self.restart = self._action()
        self.quit = self._action("Ctrl+Q")
        # A dialog is a window of its own, and Quit must work there too.
        self.quit.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
        self.settings.triggered.connect(lambda: self.go("settings"))
        session.language_changed.connect(self._name_actions)
        self._name_actions()
        session.changed.connect(self._offer_what_applies)
        self._offer_what_applies(session.snapshot)

    def go(self, page: str, subject: str = "") -> None:
        """Bring the window forward on a page of the workspace, and pass `subject` to its `show_subject`."""
        self.destination_chosen.emit(page, subject)

    def show_memory(self, memory_id: str) -> None:
        self.go("memories", memory_id)

    def show_recovery_key(self) -> None:
        """Shows the recovery key, even once it has been saved and the menu no longer offers it."""
        self.save_recovery_key.triggered.emit()

    def _action(self, keys: str = "") -> QAction:
        action = QAction(self)
        action.setShortcut(QKeySequence(keys))
        action.setShortcutVisibleInContextMenu(False)
        return action

    def _name_actions(self) -> None:
        self.open.setText(self.tr("&Open Remory"))
        self.search.setText(self.tr("&Search memories"))
        keys = f"\t{name}" if (name := self.shortcut.name) else ""
        self.quick.setText(self.tr("Ask or &note…") + keys)
        self.add.setText(self.tr("&Add a memory…"))
        self.settings.setText(self.tr("S&ettings"))
        self.first_run.setText(self.tr("&Get started"))
        self.save_recovery_key.setText(self.tr("Save your &recovery key…"))
        self.lock.setText(self.tr("&Lock"))
        self.unlock.setText(self.tr("&Unlock…"))
        self.restart.setText(self.tr("S&tart again"))
        self.quit.setText(self.tr("&Quit Remory"))

    def _offer_what_applies(self, snapshot: Snapshot) -> None:
        is_open = snapshot.phase is Phase.OPEN
        self.open.setVisible(not is_open)
        self.search.setVisible(is_open)
        self.settings.setVisible(is_open)
        self.quick.setVisible(is_open)
        self.add.setEnabled(is_open)
        self.save_recovery_key.setVisible(any(notice.code == "recovery_key" for notice in snapshot.notices))
        self.lock.setVisible(is_open)
        self.unlock.setVisible(snapshot.phase is Phase.LOCKED)
        self.restart.setVisible(snapshot.phase in (Phase.STOPPED, Phase.CRASHED, Phase.FAILED))
