"""Finding memories: the long list, search, filters, groups, and dropping files."""

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from remory_desktop.memories.highlight import matches, qt_matches
from remory_desktop.memories.model import HELD_ROWS
from tests.desktop.driving import being_read, click, faults_of, listed, pick, press, settle, text_in_any_widget, until


@pytest.fixture
def page(quick_window):
    return quick_window.workspace.memories


def add_turns(engine, numbers):
    turns = [{"id": str(n), "conversation": f"c{n}", "role": "assistant", "text": f"turn {n}"} for n in numbers]
    engine.call("add_messages", messages=turns)


def chosen(page):
    return [row.text for row in page.browser.list.chosen_rows]


def test_the_list_holds_only_what_is_near_and_keeps_its_place_when_an_agent_writes(page, engine):
    model, view = page.browser.model, page.browser.list
    add_turns(engine, range(600))
    click(page.see_conversations)
    until(lambda: model.total == 600)
    view.setFocus()
    press(Qt.Key.Key_End)
    until(lambda: chosen(page) == ["turn 0"])
    assert len(model.rows) <= HELD_ROWS
    view.setCurrentIndex(model.index(300))
    until(lambda: chosen(page) == ["turn 299"] and not model.busy)

    def place():
        top = view.indexAt(QPoint(0, 0))
        return (
            view.chosen_rows[0].id,
            view.currentIndex().row() - top.row(),
            model.row(top.row()).id,
            view.visualRect(top).top(),
        )

    before = place()
    add_turns(engine, range(600, 900))
    until(lambda: model.total == 900 and not model.busy)
    assert place() == before
    engine.call("update", id=before[0], text="corrected")
    until(lambda: being_read(page) == "corrected")
    assert place() == before

    view.scrollToTop()
    until(lambda: model.offset == 0)
    add_turns(engine, range(900, 905))
    until(lambda: view.indexAt(QPoint(0, 0)).data() == "turn 904")
    assert chosen(page) == ["corrected"] and view.currentIndex().row() == 605

    view.setCurrentIndex(model.index(1))
    press(Qt.Key.Key_Delete)
    until(lambda: chosen(page) == ["turn 902"])
    press(Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    assert len(view.selectedIndexes()) == len(chosen(page)) <= HELD_ROWS


def test_a_search_marks_its_matches_says_why_and_leaves_no_trace(page, engine):
    long = "Plenty of other words come first here. " * 4 + "Then 🚀 we are <b>deploying</b> on Fridays."
    memory = engine.call("remember", text=long)["id"]
    engine.call("remember", text="Mira drinks jasmine tea")
    until(lambda: len(listed(page)) == 2)
    for typed in ("depl", "oy", " friday"):
        QTest.keyClicks(page.search, typed)
        page._search()
        settle(page)
    assert listed(page) == [long]
    assert page.browser.model.rows[0].excerpt.startswith("…")
    marks = page.browser.detail.reader.views[0].text.extraSelections()
    assert [mark.cursor.selectedText() for mark in marks] == ["deploying", "Fridays"]
    assert not page.browser.detail.ranking.isVisible()
    click(page.browser.detail.fold)
    assert "Matching words" in text_in_any_widget(page.browser.detail.ranking)
    assert faults_of(page) == []
    assert engine.call("recall_log")["reads"] == [] and engine.call("strength", id=memory)["uses"] == 0


def test_marks_keep_to_whole_words_and_join_chinese_pairs():
    assert matches("tea, steam and tea_pot", ["tea"]) == [(0, 3), (15, 18)]
    assert matches("不部署生产环境的db", ["生产", "产环", "环境", "db"]) == [(3, 7), (8, 10)]
    assert qt_matches("🚀 a+b", ["a"]) == [(3, 1)]


def test_filters_narrow_the_list_and_the_search_until_they_are_put_away(page, engine):
    engine.call("remember", text="Old rota", kind="decision", time="2020-01-01T10:00:00Z", tags=["team"])
    engine.call("remember", text="New rota", kind="decision", priority=1, scope="project:harbour")
    engine.call("remember", text="A rota note", kind="note")
    click(page.filter)
    until(lambda: page.filters.tag.findData("team") > 0)
    for choice, value, expected in (
        (page.filters.tag, "team", ["Old rota"]),
        (page.filters.scope, "project:harbour", ["New rota"]),
        (page.filters.days, 1, ["A rota note", "New rota"]),
        (page.filters.order, "pinned", ["New rota"]),
        (page.filters.order, "oldest", ["Old rota", "New rota", "A rota note"]),
        (page.filters.kind, "note", ["A rota note"]),
    ):
        page.filters.reset()
        pick(choice, value)
        settle(page)
        assert listed(page) == expected
    page.search.setText("old")
    until(
        lambda: page.browser.empty_state.isVisible() and page.browser.empty_state.heading.text() == "Nothing found here"
    )
    click(page.filter)
    until(lambda: listed(page) == ["Old rota"])


def test_browsing_by_scope_topic_path_and_conversation(page, engine):
    for tab, heading in ((3, "No topics yet"), (4, "No paths yet"), (1, "No conversations yet")):
        page.tabs.setCurrentIndex(tab)
        until(lambda heading=heading: page.browser.empty_state.heading.text() == heading)
    engine.say("c1", "Good morning", "Hello again")
    allergy = "I am allergic to penicillin, my doctor says"
    engine.call("remember", text=allergy)
    engine.call("remember", text="Restore the dump", path="ops/db/restore", scope="project:harbour", topic="Ops")
    engine.call("remember", text="Restore the router", path="ops/network", topic="Ops")
    until(lambda: listed(page) == ["Good morning"] and "Hello again" in being_read(page))

    engine.call("extract_again", wait=True)
    for tab, key, expected in ((2, "project:harbour", "Restore the dump"), (3, "health", allergy)):
        page.tabs.setCurrentIndex(tab)
        until(lambda key=key: page.groups.has_loaded and page.groups.list.choose(key))
        until(lambda expected=expected: listed(page) == [expected])

    page.tabs.setCurrentIndex(4)
    until(lambda: listed(page) == ["Restore the router", "Restore the dump"])
    page.groups.tree.setFocus()
    press(Qt.Key.Key_Right)
    until(lambda: page.groups.tree.topLevelItem(0).childCount() == 2)
    press(Qt.Key.Key_Down)
    page.search.setText("restore")
    until(lambda: page.caption.text() == "Best matches first")
    assert listed(page) == ["Restore the dump"] and faults_of(page) == []

    page.commands.show_memory(engine.hits("again")[0]["id"])
    until(lambda: listed(page) == ["Hello again"])
    until(lambda: being_read(page) == "Good morning\nHello again")
    click(page.show_all)
    until(lambda: page.caption.text() == "3 items")


def drag(page, *urls):
    """Drops them, if the page takes them."""
    data, keys = QMimeData(), (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
    data.setUrls(urls)
    offered = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    entering, dropping = (
        QDragEnterEvent(QPointF(9, 9), offered, data, *keys),
        QDropEvent(QPointF(9, 9), offered, data, *keys),
    )
    QApplication.sendEvent(page, entering)
    if page.drop_zone.isVisible():
        QApplication.sendEvent(page, dropping)
        assert dropping.dropAction() == Qt.DropAction.CopyAction and not page.drop_zone.isVisible()
    return entering.isAccepted()


def test_dropped_files_are_imported_and_can_be_taken_back(page, tmp_path):
    (tmp_path / "笔记").mkdir()
    (tmp_path / "笔记" / "ferns.md").write_text("Water the ferns on Sunday.")
    (tmp_path / "bins.txt").write_text("The bins go out on Monday.")
    (tmp_path / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    assert not drag(page, QUrl("https://example.invalid/notes.md"))
    assert drag(page, *(QUrl.fromLocalFile(tmp_path / name) for name in ("笔记", "bins.txt")))
    (row,) = until(lambda: list(page.importer.rows.values()))
    until(lambda: len(listed(page)) == 2 and row.chip.text() == "Done")
    assert "Added: 2" in row.note.text() and faults_of(page) == []
    click(row.undo)
    until(lambda: listed(page) == [] and row.chip.text() == "Undone")

    drag(page, QUrl.fromLocalFile(tmp_path / "photo.png"))
    until(lambda: [row.chip.text() for row in page.importer.rows.values()] == ["Failed"])
