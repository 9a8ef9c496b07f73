"""The memories that were marked as wrong in a project."""

from remory.operations.muting import Mute, Muted, MutedMemories, Mutes
from remory_desktop.memories.scope_names import scope_name
from remory_desktop.page import Page, PageContext
from remory_desktop.widgets.cards import Card, Row, ScrollArea
from remory_desktop.widgets.controls import Button
from remory_desktop.widgets.empty_state import EmptyState
from remory_desktop.wording import one_line


class MutedList(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.rows: dict[str, Row] = {}
        self._card = Card()
        self._list = ScrollArea(self._card)
        advice = self.tr(
            "If a memory misleads an agent in one project, mark it under Activity. It then waits here, and agents "
            "in that project get it only by searching."
        )
        self._empty_state = EmptyState("activity", self.tr("Nothing is marked as wrong"), advice)
        self.column.addWidget(self._list)
        self.column.addWidget(self._empty_state)
        self._empty_state.hide()

    def refresh(self) -> None:
        self.read(lambda: self.session.run(Mutes()), self._show)

    def _show(self, listed: MutedMemories) -> None:
        mutes = {f"{muted.scope} {muted.id} {muted.text}": muted for muted in listed.mutes}
        self._card.keep_rows(self.rows, mutes, lambda key: self._row(mutes[key]))
        self._list.setVisible(bool(mutes))
        self._empty_state.setVisible(not mutes)

    def _row(self, muted: Muted) -> Row:
        allow = Button(self.tr("Allow again"))
        allow.clicked.connect(lambda: self.write(Mute(id=muted.id, scope=muted.scope, muted=False), self._show))
        return Row(
            self.tr("Outside any project") if muted.scope == "global" else scope_name(muted.scope),
            one_line(muted.text),
            allow,
        )
