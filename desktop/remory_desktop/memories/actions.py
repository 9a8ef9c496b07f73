"""What the owner does to memories. Each change offers to be undone."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from remory.errors import InvalidInput, RemoryError
from remory.operations.base import Operation
from remory.operations.fields import PRIVATE
from remory.operations.history import Undo
from remory.operations.memories import BringBack, Changed, Forget, Memory, Merged, Update
from remory.operations.reading import Browse, ChangeWhole, Followed, FollowWikilink
from remory.operations.review import Review
from remory.operations.strength import Rehearse
from remory_desktop.engine.tasks import Tasks
from remory_desktop.error_text import localised
from remory_desktop.memories.edit_dialog import EditDialog
from remory_desktop.memories.erase_dialog import EraseDialog
from remory_desktop.memories.merge_dialog import MergeDialog
from remory_desktop.memories.original import chat_page, document_at
from remory_desktop.memories.row import Row, has_parts, is_pinned
from remory_desktop.memories.scope_names import kept_private
from remory_desktop.memories.sources import get_memory
from remory_desktop.page import PageContext
from remory_desktop.wording import brief, left_out

_PINNED, _ORDINARY = 1, 2
_MOST_MERGED = 50


class Target(NamedTuple):
    id: str
    is_whole: bool
    """Whether it stands for all of its file or conversation."""


class Actions(QObject):
    rehearsed = Signal()
    merged = Signal(str)
    erased = Signal()

    def __init__(self, context: PageContext, page: QWidget) -> None:
        super().__init__(page)
        self._page = page
        self._session, self._commands, self._feedback = context.session, context.commands, context.feedback
        self._tasks = Tasks(self)

    def forget(self, targets: Sequence[Target]) -> None:
        one, many = self.tr("Forgotten. Agents no longer recall it."), self.tr("Forgot {count} memories.")
        if len(targets) == 1 and targets[0].is_whole:
            one = self.tr("All of it is forgotten. Agents no longer recall it.")
        requests = [ChangeWhole(id=id, action="forget") if whole else Forget(id=id) for id, whole in targets]
        self._change(requests, one if len(targets) == 1 else many)

    def bring_back(self, targets: Sequence[Target]) -> None:
        one, many = self.tr("The memory is back."), self.tr("Brought back {count} memories.")
        requests = [ChangeWhole(id=id, action="bring_back") if whole else BringBack(id=id) for id, whole in targets]
        self._change(requests, one if len(targets) == 1 else many)

    def find_note(self, memory_id: str, target: str, on_found: Callable[[str], None]) -> None:
        def take(followed: Followed) -> None:
            if followed.id:
                on_found(followed.id)
            else:
                self._feedback.confirm(self.tr("Remory has no note named “{name}”.").format(name=brief(target, 80)))

        arguments = {"id": memory_id, "target": target[:500]}
        self._tasks.submit(lambda: self._session.run(FollowWikilink.parse(arguments)), take, self._feedback.report)

    def open_original(self, memory: Memory, location: str | None) -> None:
        def open_it(address: QUrl) -> None:
            if not QDesktopServices.openUrl(address):
                self._feedback.say(self.tr("No program on this computer opens it."), tone="warning")

        self._tasks.submit(lambda: chat_page(memory) or document_at(location or ""), open_it, self._feedback.report)

    def toggle_pin(self, memory: Memory) -> None:
        if is_pinned(memory):
            self._change([Update(id=memory.id, priority=_ORDINARY)], self.tr("No longer pinned."))
        elif memory.scope == PRIVATE:
            self._change([Update(id=memory.id, priority=_PINNED)], self.tr("Pinned. Agents still cannot see it."))
        else:
            said = self.tr("Pinned. Agents get it at the start of every conversation that it applies to.")
            self._change([Update(id=memory.id, priority=_PINNED)], said)

    def restore_text(self, earlier: Memory) -> None:
        self._change([Update(id=earlier.id, text=earlier.text)], self.tr("The earlier text is back."))

    def rehearse(self, memory: Memory) -> None:
        self._tasks.submit(
            lambda: self._session.run(Rehearse(id=memory.id)), lambda _: self.rehearsed.emit(), self._feedback.report
        )

    def edit(self, memory_id: str) -> None:
        def work() -> tuple[Memory, bool]:
            entries = self._session.run(Browse(ids=[memory_id], max_characters=1)).entries
            return get_memory(self._session, memory_id), any(has_parts(entry.whole) for entry in entries)

        def ask(found: tuple[Memory, bool]) -> None:
            if not self._page.findChild(EditDialog):
                dialog = EditDialog(self._session, found[0], self._page, is_part=found[1])
                dialog.saved.connect(self._confirm_saved)
                dialog.open()

        self._tasks.submit(work, ask, self._feedback.report)

    def merge(self, rows: Sequence[Row]) -> None:
        if len(rows) < 2:
            self._feedback.confirm(
                self.tr("First choose two or more: Ctrl-click them, or hold Shift and use the arrows.")
            )
        elif len(rows) > _MOST_MERGED:
            cause = self.tr("At most {count} memories can be merged at once.").format(count=_MOST_MERGED)
            self._feedback.say(cause, self.tr("Choose fewer."), tone="warning")
        elif any(row.has_parts for row in rows):
            cause = self.tr("A whole file or conversation cannot be merged.")
            self._feedback.report(InvalidInput(cause, self.tr("Choose single memories.")))
        elif len(scopes := {row.entry.scope for row in rows}) > 1 and PRIVATE not in scopes:
            cause = self.tr("Memories of different projects cannot be merged.")
            self._feedback.report(InvalidInput(cause, self.tr("Edit them to be in one project first.")))
        else:
            dialog = MergeDialog(self._session, [row.id for row in rows], self._page)
            dialog.merged.connect(self._confirm_merged)
            dialog.open()

    def erase(self, target: Target) -> None:
        dialog = EraseDialog(self._session, target.id, self._page, whole=target.is_whole)
        dialog.accepted.connect(self._confirm_erased)
        dialog.open()

    def settle(self, memory: Memory) -> None:
        """Opens the question that disputes the memory."""

        def find() -> str:
            asked = self._session.run(Review(kind="conflict", held=True, limit=1000))
            return next((each.id for each in asked.items if memory.id in each.memory_ids), "")

        self._tasks.submit(find, lambda question: self._commands.go("review", question), self._feedback.report)

    def _confirm_saved(self, changed: Changed | None, batches: list[str]) -> None:
        remark = changed and (kept_private() if changed.made_private else left_out(changed.masked))
        self._offer_undo(remark or self.tr("Saved."), batches)

    def _confirm_merged(self, merged: Merged) -> None:
        message = self.tr("Merged {count} memories into one.").format(count=len(merged.merged))
        remark = kept_private() if merged.made_private else left_out(merged.masked)
        self._offer_undo(f"{message} {remark}".strip(), [merged.batch])
        self.merged.emit(merged.id)

    def _confirm_erased(self) -> None:
        self._feedback.confirm(self.tr("Erased for good."))
        self.erased.emit()

    def _change(self, requests: Sequence[Operation[Any]], said: str) -> None:
        def work() -> tuple[list[str], RemoryError | None]:
            batches = []
            for request in requests:
                try:
                    batches.append(self._session.run(request).batch)
                except RemoryError as error:
                    return batches, error
            return batches, None

        def finish(outcome: tuple[list[str], RemoryError | None]) -> None:
            batches, error = outcome
            if error and not batches:
                self._feedback.report(error)
            else:
                rest = f" {self.tr('The rest were left.')} {localised(error.message)}" if error else ""
                self._offer_undo(said.format(count=len(batches)) + rest, batches)

        if requests:
            self._tasks.submit(work, finish, self._feedback.report)

    def _offer_undo(self, said: str, batches: Sequence[str]) -> None:
        def undo() -> None:
            self._tasks.submit(
                lambda: [self._session.run(Undo(batch=batch)) for batch in reversed(batches)],
                lambda _: self._feedback.confirm(self.tr("Undone.")),
                self._feedback.report,
            )

        self._feedback.confirm(said, undo=undo)
