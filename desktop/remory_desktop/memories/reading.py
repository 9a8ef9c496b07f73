"""Loads what a memory is a part of: first the page around it, and then all the rest."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from remory.errors import RemoryError
from remory.operations.reading import ReadWhole, Whole, WholePage
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.memories.blocks import Block, blocks_of

_PAGE_PARTS = 1000


@dataclass(frozen=True)
class Content:
    page: WholePage
    blocks: list[Block]

    @property
    def whole(self) -> Whole | None:
        return self.page.whole

    @property
    def identity(self) -> str:
        return self.whole.key if self.whole else self.page.parts[0].id


def read_page(session: Session, request: ReadWhole) -> Content:
    page = session.run(request)
    return Content(page, blocks_of(page.parts, page.whole.title if page.whole else ""))


class Completer(QObject):
    """Reads a whole from its start, a page at a call, so that no answer is long enough to hold up the window."""

    completed = Signal(list)
    failed = Signal(RemoryError)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.tasks = Tasks(self)

    def start(self, memory_id: str) -> None:
        self._read(memory_id, 0, [])

    def _read(self, memory_id: str, offset: int, blocks: list[Block]) -> None:
        def take(content: Content) -> None:
            blocks.extend(content.blocks)
            done = offset + len(content.page.parts)
            if content.page.parts and content.whole and done < content.whole.parts:
                self._read(memory_id, done, blocks)
            else:
                self.completed.emit(blocks)

        request = ReadWhole(id=memory_id, offset=offset, limit=_PAGE_PARTS)
        self.tasks.replace(lambda: read_page(self._session, request), take, self.failed.emit)
