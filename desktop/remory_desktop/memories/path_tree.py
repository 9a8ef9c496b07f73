"""The paths as a tree, each level loaded when it is opened."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from remory.errors import RemoryError
from remory.operations.paths import Branch, Tree
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.wording import one_line

_PATH = Qt.ItemDataRole.UserRole
_MOST_BRANCHES = 1000


def _branches(session: Session, parent: str) -> list[Branch]:
    return session.run(Tree(path=parent or None, limit=_MOST_BRANCHES)).branches


class PathTree(QTreeWidget):
    chosen = Signal()
    loaded = Signal()
    failed = Signal(RemoryError)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._tasks = Tasks(self)
        self._opened: set[str] = set()
        self.setAccessibleName(self.tr("Paths"))
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.currentItemChanged.connect(self.chosen)
        self.itemExpanded.connect(self._open)
        self.itemCollapsed.connect(lambda item: self._opened.discard(item.data(0, _PATH)))

    @property
    def path(self) -> str | None:
        return item.data(0, _PATH) if (item := self.currentItem()) else None

    def refresh(self) -> None:
        parents = ["", *self._opened]
        self._tasks.replace(
            lambda: {parent: _branches(self._session, parent) for parent in parents}, self._take, self.failed.emit
        )

    def _open(self, item: QTreeWidgetItem) -> None:
        self._opened.add(item.data(0, _PATH))
        self.refresh()

    def _take(self, levels: dict[str, list[Branch]]) -> None:
        self._fill(self.invisibleRootItem(), "", levels)
        if not self.currentItem() and (first := self.topLevelItem(0)):
            self.setCurrentItem(first)
        self.loaded.emit()

    def _fill(self, parent: QTreeWidgetItem, path: str, levels: dict[str, list[Branch]]) -> None:
        """Updates one level. Items that stay are kept, and with them the choice and the scroll position."""
        items = {item.data(0, _PATH): item for number in range(parent.childCount()) if (item := parent.child(number))}
        for gone in items.keys() - {branch.path for branch in levels[path]}:
            self._opened.discard(gone)
            parent.removeChild(items[gone])
        policies = QTreeWidgetItem.ChildIndicatorPolicy
        for number, branch in enumerate(levels[path]):
            if not (item := items.get(branch.path)):
                item = QTreeWidgetItem([one_line(branch.name)])
                item.setData(0, _PATH, branch.path)
                item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                parent.insertChild(min(number, parent.childCount()), item)
            item.setText(1, f"{branch.below + len(branch.memories):,}")
            item.setChildIndicatorPolicy(policies.ShowIndicator if branch.below else policies.DontShowIndicator)
            if branch.path != path and branch.path in levels:
                self._fill(item, branch.path, levels)
