"""Finding an entity, and moving from it to its neighbours and back."""

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QShortcut
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QSplitter, QStackedWidget, QVBoxLayout, QWidget

from remory.base.unicode import well_formed
from remory.errors import InvalidInput, RemoryError
from remory.operations.entities import Entities
from remory_desktop.graph.canvas import GraphCanvas
from remory_desktop.graph.entity_view import EntityQuery, EntityView, fetch_entity
from remory_desktop.graph.names_dialog import NamesDialog
from remory_desktop.graph.phrases import display_name, kind_name
from remory_desktop.graph.timeline import TimelinePane
from remory_desktop.page import Page, PageContext
from remory_desktop.widgets.banner import Banner
from remory_desktop.widgets.controls import Button, Label, SearchField, set_tip
from remory_desktop.widgets.empty_state import EmptyState
from remory_desktop.widgets.lazy_list import Item, LazyList
from remory_desktop.wording import memory_count

_TYPING_PAUSE_MS = 150
_LONGEST_ENTRY = 80
_FACTS_AT_A_TIME, _MOST_FACTS = 25, 1000


class GraphPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.entity_view: EntityView | None = None
        self._name = ""
        self._trail: list[str] = []
        self._as_of: str | None = None
        self._facts = _FACTS_AT_A_TIME
        self._opens_first_found = self._wants_focus = False
        self._build_bar()
        self._build_body()
        self.setFocusProxy(self.search)

        self._typing_pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._typing_pause.timeout.connect(self._find)
        self.search.textEdited.connect(self._follow_typing)
        self.browse.clicked.connect(lambda: self._find() if self.browse.isChecked() else self._stop_finding())
        self.found.loaded.connect(self._show_found)
        self.found.failed.connect(self.feedback.report)
        self.found.clicked.connect(self._open_found)
        self.session.changed.connect(self.mark_stale)  # a new alias changes no memory, and so is no revision
        self.back.clicked.connect(self._go_back)
        QShortcut(QKeySequence.StandardKey.Back, self).activated.connect(self.back.click)
        self.as_of.editingFinished.connect(self._change_date)
        self.as_of.textChanged.connect(lambda text: None if text else self._change_date())
        self.with_ended.clicked.connect(self.refresh)
        self.picture.chosen.connect(self.show_subject)
        self.picture.arranged.connect(self.crowded.setVisible)
        self.timeline.memory_chosen.connect(self.commands.show_memory)
        self.timeline.earlier.clicked.connect(self._show_earlier)
        self.timeline.names.clicked.connect(self._edit_names)

    def _build_bar(self) -> None:
        self.back = Button(role="flat", icon="back")
        self.back.setAccessibleName(self.tr("Back"))
        self.back.setEnabled(False)
        set_tip(self.back, self.tr("Back"))
        self.search = SearchField(self.tr("Find a person, team, project or place"))
        self.browse = Button(self.tr("List all"))
        self.browse.setCheckable(True)
        self.as_of = QLineEdit(placeholderText=self.tr("today"), clearButtonEnabled=True)
        self.as_of.setAccessibleName(self.tr("As of"))
        self.as_of.setFixedWidth(self.fontMetrics().horizontalAdvance("x") * 22)
        set_tip(self.as_of, self._date_advice())
        self.problem = Banner()
        bar = QHBoxLayout()
        bar.setSpacing(8)
        bar.addWidget(self.back)
        bar.addWidget(self.search, 1)
        bar.addWidget(self.browse)
        bar.addSpacing(10)
        bar.addWidget(Label(self.tr("As of"), role="muted"))
        bar.addWidget(self.as_of)
        for field in (self.search, self.as_of):
            field.setMaxLength(_LONGEST_ENTRY)
        self.column.addLayout(bar)
        self.column.addWidget(self.problem)

    def _build_body(self) -> None:
        self.picture, self.timeline = GraphCanvas(self.as_of), TimelinePane()
        self.with_ended = QCheckBox(self.tr("Show relations that have ended"))
        self.crowded = Label(self.tr("Not every neighbour fits"), role="small")
        self.crowded.hide()
        foot = QHBoxLayout()
        foot.addWidget(self.with_ended)
        foot.addStretch()
        foot.addWidget(self.crowded)
        drawing = QWidget()
        column = QVBoxLayout(drawing)
        column.setContentsMargins(0, 0, 8, 0)
        column.addWidget(self.picture, 1)
        column.addLayout(foot)
        self._panes = QSplitter(childrenCollapsible=False)
        self._panes.addWidget(drawing)
        self._panes.addWidget(self.timeline)
        self._panes.setSizes([1950, 1050])
        self.found = LazyList(self.tr("Names found"), lines=1)
        self.empty_state = EmptyState("graph")
        self._stack = QStackedWidget()
        for part in (QWidget(), self._panes, self.found, self.empty_state):  # blank until the first answer
            self._stack.addWidget(part)
        self.column.addWidget(self._stack, 1)

    def show_subject(self, subject: str) -> None:
        if self._name not in ("", subject):
            self._trail.append(self._name)
        self._go_to(subject)

    def refresh(self) -> None:
        if self.browse.isChecked():
            self.found.refresh()
        session, entity_query = (
            self.session,
            EntityQuery(self._name, self._as_of, self.with_ended.isChecked(), self._facts),
        )
        self.reads.replace(lambda: fetch_entity(session, entity_query), self._take, self._fail)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Handles the keys that the fields, the list and the picture have no use for."""
        key, is_enter = event.key(), event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if key == Qt.Key.Key_Escape:
            self._stop_finding()
            self.search.setFocus()
        elif key == Qt.Key.Key_Backspace:
            self.back.click()
        elif is_enter and self.found.hasFocus():
            self._open_found(self.found.currentIndex())
        elif is_enter and self.search.hasFocus() and self.search.text().strip():
            self._find()
            self._opens_first_found = True
        elif key == Qt.Key.Key_Down and self.search.hasFocus():
            self.found.setFocus() if self.found.isVisible() else self.picture.take_focus()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.BackButton:
            self.back.click()

    def _go_to(self, name: str) -> None:
        self._name, self._facts, self._wants_focus = name, _FACTS_AT_A_TIME, True
        self.back.setEnabled(bool(self._trail))
        self._stop_finding()

    def _go_back(self) -> None:
        self._go_to(self._trail.pop())

    def _take(self, entity_view: EntityView | None) -> None:
        self.entity_view = entity_view
        if entity_view:
            self._name = entity_view.portrait.entity.name
            self.picture.show_neighbourhood(entity_view.neighbourhood)
            self.timeline.show_entity(entity_view.portrait, entity_view.chronicle)
            if entity_view.neighbourhood.unread:
                self.mark_stale()
        else:  # what has been erased must not linger, even unseen
            self.picture.clear()
            self.timeline.clear()
        if self.browse.isChecked():
            return
        self._stack.setCurrentWidget(self._panes if entity_view else self.empty_state)
        if not entity_view:
            self._explain_absence()
        elif self._wants_focus:
            self.picture.take_focus()
        self._wants_focus = False

    def _explain_absence(self) -> None:
        name = display_name(self._name)
        if self._as_of:
            heading = self.tr("Nothing was known of {name} then") if name else self.tr("Nothing was known then")
            advice = self.tr("Try a later date, or clear it to come back to today.")
        elif name:
            heading = self.tr("No memory names {name} now")
            advice = self.tr("Its memories may have been forgotten. Go back, or find another name.")
        else:
            heading = self.tr("No names yet")
            advice = self.tr(
                "People, teams, projects and places appear here as your memories name them. "
                "Try remembering “Alice joined the platform team in March”."
            )
        self.empty_state.say("graph", heading.format(name=name), advice)

    def _fail(self, error: RemoryError) -> None:
        if self._as_of and isinstance(error, InvalidInput):
            self.problem.say(self.tr("Remory cannot read that as a date."), self._date_advice(), tone="error")
            self._as_of = None
            self.refresh()
        else:
            self.feedback.report(error)

    def _date_advice(self) -> str:
        return self.tr("Write a day or a period, such as 2025-06-30, March 2025 or last month.")

    def _change_date(self) -> None:
        self.problem.clear()
        self._as_of = well_formed(self.as_of.text()).strip() or None
        self.refresh()

    def _follow_typing(self, text: str) -> None:
        self._typing_pause.start() if text.strip() else self._stop_finding()

    def _find(self) -> None:
        self._typing_pause.stop()
        self._opens_first_found = False
        self.browse.setChecked(True)
        session, query = self.session, well_formed(self.search.text()).strip() or None

        def fetch(offset: int, limit: int) -> list[Item]:
            return [
                Item(
                    each.name,
                    display_name(each.name),
                    " · ".join([kind_name(each.kind), memory_count(each.memories), *each.aliases]),
                )
                for each in session.run(Entities(query=query, offset=offset, limit=limit)).entities
            ]

        self.found.load(fetch)

    def _show_found(self) -> None:
        if not self.browse.isChecked():
            return
        if self.found.items and self._opens_first_found:
            self.show_subject(self.found.items[0].key)
            return
        self._stack.setCurrentWidget(self.found if self.found.items else self.empty_state)
        if self.search.text().strip():
            advice = self.tr("Try part of the name. The Memories page searches every word.")
            self.empty_state.say("search", self.tr("No such name"), advice)
        elif not self.found.items:
            self._stop_finding()

    def _open_found(self, index: QModelIndex) -> None:
        if index.isValid():
            self.show_subject(self.found.items[index.row()].key)

    def _stop_finding(self) -> None:
        self._typing_pause.stop()
        self.browse.setChecked(False)
        self.search.clear()
        self.refresh()

    def _show_earlier(self) -> None:
        self._facts = min(self._facts + _FACTS_AT_A_TIME, _MOST_FACTS)
        self.refresh()

    def _edit_names(self) -> None:
        if self.entity_view:
            dialog = NamesDialog(self.session, self.entity_view.portrait.entity, self)
            dialog.renamed.connect(self._follow_name)
            dialog.open()

    def _follow_name(self, name: str) -> None:
        self._name = name
        self.refresh()
