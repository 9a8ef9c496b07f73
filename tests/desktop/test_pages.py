"""What holds for every page."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget

from remory_desktop.engine.snapshot import Phase, Snapshot
from remory_desktop.memories.actions import Actions
from remory_desktop.memories.edit_dialog import EditDialog
from remory_desktop.page import Page, PageContext
from remory_desktop.widgets.cards import ScrollArea
from remory_desktop.widgets.lazy_list import Item, LazyList
from remory_desktop.window.main_window import MainWindow
from tests.desktop.driving import click, faults_of, listed, press, settle, shown_dialog, text_in_any_widget, until


def too_wide(page):
    """What in it would be cut off at the right, or have to be scrolled sideways."""
    scrolled = [
        each for each in page.findChildren(ScrollArea) if each.isVisible() and each.horizontalScrollBar().maximum()
    ]
    return scrolled + [page] * (page.minimumSizeHint().width() > page.width())


def test_every_page_fits_half_a_screen_and_has_named_controls_a_keyboard_and_no_markup(quick_window, engine):
    window = quick_window
    window.resize(640, 700)
    engine.call("remember", text="<b>Bold</b> claims")
    faults = []
    for name, page in window.workspace.pages.items():
        window.commands.go(name)
        settle(window)
        for tabs in page.findChildren(QTabWidget):
            for number in range(tabs.count()):
                tabs.setCurrentIndex(number)
                settle(window)
                faults += faults_of(tabs) + too_wide(page)
        faults += too_wide(page)
        faults += [f"{name}: {fault}" for fault in faults_of(page)]
    assert faults + faults_of(window) == []


def test_a_page_loads_only_while_seen_and_can_be_counted_and_jumped_to(quick_window, engine, session):
    class Counted(Page):
        refreshes = 0

        def refresh(self):
            self.refreshes += 1

        @staticmethod
        def count(session):
            return session.snapshot.status.memories

    window, workspace = quick_window, quick_window.workspace
    page = workspace._add_page("key", "Counted", Counted(PageContext(session, window.commands, workspace.feedback)))
    first = engine.call("remember", text="The first")["id"]
    until(lambda: workspace.entries["key"].badge.text() == "1")
    assert page.refreshes == 0
    window.commands.go("key")
    engine.call("remember", text="The second")
    until(lambda: page.refreshes >= 2)

    window.commands.show_memory(first)
    until(lambda: listed(workspace.memories) == ["The first"])
    press(Qt.Key.Key_Escape)
    until(lambda: len(listed(workspace.memories)) == 2)


def test_a_lazy_list_loads_as_it_is_scrolled_and_keeps_its_place(qtbot):
    numbers = list(range(250))
    view = LazyList("numbers")
    qtbot.addWidget(view)
    view.show()
    view.load(lambda offset, limit: [Item(str(n), str(n), "") for n in numbers[offset : offset + limit]])
    assert len(until(lambda: view.items)) == 100
    until(lambda: view.scrollToBottom() or len(view.items) == 250)
    view.choose("120")
    numbers.insert(0, -1)
    view.refresh()
    until(lambda: view.items[0].key == "-1")
    assert view.current.key == "120"


def test_the_window_fits_its_screen_and_ctrl_f_stays_on_a_page_that_can_be_searched(quick_window):
    room, workspace = quick_window.screen().availableSize(), quick_window.workspace
    assert quick_window.size().boundedTo(room) == quick_window.size() and quick_window.minimumWidth() <= 640
    for start, end in (("graph", "graph"), ("settings", "settings"), ("home", "memories")):
        quick_window.commands.go(start)
        workspace.entries[start].setFocus()
        press(Qt.Key.Key_F, Qt.KeyboardModifier.ControlModifier)
        assert workspace.current == end and quick_window.focusWidget() is workspace.pages[end].search


def test_an_edit_and_the_open_page_outlive_a_crash_but_the_edit_not_a_lock(quick_window, engine, session):
    window, memory = quick_window, engine.call("remember", text="Tea is at four")["id"]

    def edit_through_a_crash(text):
        window.commands.show_memory(memory)
        window.workspace.memories.findChild(Actions).edit(memory)
        dialog = shown_dialog(window, EditDialog)
        dialog.text.setPlainText(text)
        window.workspace.go("dreams")
        running = session.snapshot
        session._take(Snapshot(Phase.CRASHED))
        session._take(running)
        settle(window)
        assert window.workspace.current == "dreams"
        return dialog

    click(edit_through_a_crash("Tea is at five").confirm)
    until(lambda: not window.findChild(EditDialog))
    assert engine.call("get", id=memory)["text"] == "Tea is at five"
    edit_through_a_crash("Tea is at six")
    engine.call("lock")
    until(lambda: "Tea is at" not in text_in_any_widget(window))


def test_tab_reaches_rows_that_arrive_late_where_they_stand(quick_window):
    quick_window.commands.go("agents", "capture")
    sources = quick_window.workspace.agents.sources
    first = until(lambda: sources.rows)["claude-code"]
    settle(quick_window)
    sources.with_history.setFocus()
    press(Qt.Key.Key_Tab)
    assert first.isAncestorOf(quick_window.focusWidget())


def test_the_pages_are_built_when_the_window_is_first_wanted(qtbot, theme, served, session, home):
    served.call("remember", text="The boiler was serviced in March.")
    qtbot.addWidget(window := MainWindow(session, home))
    session.start()
    until(lambda: session.snapshot.phase is Phase.OPEN)
    assert window.workspace is None
    window.commands.go("review")
    assert window.currentWidget() is window.workspace and window.workspace.pages["review"].isVisible()
