"""Reading whole files and conversations, their links, and what is only the owner's."""

import json

import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from remory.errors import InvalidInput, NotFound
from remory_desktop.concealing import DOTS, conceal
from remory_desktop.memories.edit_dialog import EditDialog
from remory_desktop.memories.erase_dialog import EraseDialog
from remory_desktop.memories.merge_dialog import MergeDialog
from remory_desktop.memories.original import document_at
from remory_desktop.widgets.markdown import PIECE_CHARACTERS, as_html, link_definitions, pieces
from tests.desktop.driving import (
    being_read,
    click,
    faults_of,
    listed,
    press,
    settle,
    shown_dialog,
    text_in_any_widget,
    until,
)

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def page(quick_window):
    return quick_window.workspace.memories


@pytest.fixture
def opened(monkeypatch):
    """The addresses that are handed to the desktop."""
    addresses = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda address: not addresses.append(address))
    return addresses


@pytest.fixture
def notes(engine, tmp_path):
    folder = tmp_path / "notes"
    folder.mkdir()
    (folder / "Garden.md").write_text("# Garden\nIt faces south.\n## Roses\nPrune in March.\n## Pond\nNo fish.")
    (folder / "Jobs.md").write_text("[[Garden#Roses|Prune]] [[Nowhere]] [shop](https://example.invalid/a)")
    engine.call("import", path=[str(folder)])
    return folder


def choose(page, title):
    rows = until(lambda: [row.title for row in page.browser.model.rows if row.title] and page.browser.model.rows)
    page.browser.list.setCurrentIndex(page.browser.model.index([row.title for row in rows].index(title)))
    until(lambda: page.browser.detail.title.text() == title)
    settle(page)


def follow(page, words):
    text = page.browser.detail.reader.views[0].text
    cursor = text.document().find(words)
    cursor.setPosition(cursor.selectionStart() + 2)
    QTest.mouseClick(text.viewport(), Qt.MouseButton.LeftButton, pos=text.cursorRect(cursor).center())


def test_markdown_names_nothing_to_load_and_links_only_to_the_web_and_notes():
    rendered = as_html(
        '<img src="/etc/a.png"> ![map](/home/a.png) ![](https://example.invalid/b.png) [a](javascript:x) '
        '[b](file:///bin/sh) [c](smb://host/x.md) [d](run.sh) [e](note:x) [f](//host/x.md) [g](b%20c.md) [[h"><img>]]'
    )
    addresses = [part.partition('"')[0] for part in rendered.split('href="')[1:]]
    assert addresses == ["https://example.invalid/b.png", "note:b%20c.md", "note:h%22%3E%3Cimg%3E"]
    assert "<img" not in rendered and "[map]" in rendered
    assert "__init__.py <b>重点：</b>内容" in as_html("__init__.py **重点：**内容")


def test_a_piece_of_a_long_text_reads_alone():
    text = "```\n" + "# code\n" * 99 + "```\n\n| a |\n|---|\n" + "| b |\n" * 99 + "\n[c][d]\n\n" + "字" * 9000
    text += "\n\n[d]: https://example.invalid"
    cut = pieces(text, link_definitions([text]))
    rendered = "".join(map(as_html, cut))
    assert max(map(len, cut)) < 2.1 * PIECE_CHARACTERS and "<h1" not in rendered and "|" not in rendered
    assert (rendered.count("# code"), rendered.count(">b<"), rendered.count("字")) == (99, 99, 9000)
    assert '<a href="https://example.invalid">c</a>' in rendered


def test_a_file_is_one_row_and_one_scroll_with_links_that_work(page, notes, opened):
    choose(page, "Jobs")
    detail = page.browser.detail
    assert len(listed(page)) == 2 and [page.browser.model.heading(row) for row in (0, 1)] == ["Today", ""]
    follow(page, "shop")
    follow(page, "Nowhere")
    until(lambda: "no note named “Nowhere”" in page.feedback.message.text())
    follow(page, "Prune")
    until(lambda: detail.title.text() == "Garden" and detail.memory.title == "Roses")
    settle(page)
    assert being_read(page) == "It faces south.\nRoses\nPrune in March.\nPond\nNo fish." and faults_of(page) == []
    click(detail.original)
    until(lambda: opened == [QUrl("https://example.invalid/a"), QUrl.fromLocalFile(notes / "Garden.md")])

    first, last = (detail.reader.views[number].text.viewport() for number in (0, 2))
    QTest.mousePress(first, Qt.MouseButton.LeftButton, pos=QPoint(0, 5))
    QTest.mouseMove(first, first.mapFromGlobal(last.mapToGlobal(last.rect().bottomRight())))
    QTest.mouseRelease(first, Qt.MouseButton.LeftButton)
    press(Qt.Key.Key_C, CONTROL)
    assert QApplication.clipboard().text().split() == being_read(page).split()
    click(detail.back)
    until(lambda: detail.title.text() == "Jobs")


def test_a_whole_file_is_made_private_forgotten_and_erased_at_once(page, notes, engine):
    choose(page, "Garden")
    detail = page.browser.detail
    click(detail.edit)
    dialog = shown_dialog(page, EditDialog)
    click(dialog.filing.only_me)
    click(dialog.confirm)
    until(lambda: engine.call("list", scope="private")["total"] == 3 and page.feedback.button.isVisible())
    assert engine.agent().call("list")["total"] == 1
    click(page.feedback.button)
    until(lambda: engine.agent().call("list")["total"] == 4)

    QTest.keyClick(detail.reader, Qt.Key.Key_Down, CONTROL)
    until(lambda: detail.memory.title == "Roses")
    detail.forget_part.trigger()
    until(lambda: being_read(page) == "It faces south.\nPond\nNo fish.")
    click(detail.forget)
    until(lambda: len(listed(page)) == 1)
    page.commands.go("forgotten")
    forgotten = page.window().workspace.forgotten
    until(lambda: len(listed(forgotten)) == 1 and "Roses" in being_read(forgotten))
    forgotten.browser.detail.erase.trigger()
    click(shown_dialog(forgotten, EraseDialog).confirm)
    until(lambda: engine.call("list", status="any")["total"] == 1)


def test_only_a_document_is_opened(tmp_path):
    for name, content in (("run.sh", "ls"), ("a.desktop", "[Desktop Entry]"), ("script.txt", "#!/bin/sh")):
        (tmp_path / name).write_text(content)
        (tmp_path / name).chmod(0o755)
        with pytest.raises(InvalidInput):
            document_at(str(tmp_path / name))
    (tmp_path / "link.md").symlink_to(tmp_path / "run.sh")
    with pytest.raises(InvalidInput):
        document_at(str(tmp_path / "link.md"))
    with pytest.raises(NotFound):
        document_at(str(tmp_path / "gone.md"))


def test_a_long_conversation_opens_at_the_match_under_its_title(page, engine, tmp_path):
    said = [f"Turn {n} of many." for n in range(400)]
    said[300] = "Filler comes first.\n\n" * 300 + "The heron nests here."
    turns = [{"uuid": f"t{n}", "sender": ("human", "assistant")[n % 2], "text": text} for n, text in enumerate(said)]
    export = tmp_path / "conversations.json"
    export.write_text(json.dumps([{"uuid": "c", "name": "Birds", "chat_messages": turns}]))
    engine.call("import", path=[str(export)])
    page.search.setText("heron")
    reader = page.browser.detail.reader
    until(lambda: len(reader.blocks) > 400)
    assert [row.title for row in page.browser.model.rows] == ["Birds"] and len(reader.views) < 20
    (view,) = [view for view in reader.views.values() if view.text.extraSelections()]
    assert 0 <= view.y() + view.first_mark_top() < reader.height()

    before = being_read(page), view.y()
    engine.call("update", id=reader.blocks[0].part.id, text="Corrected")
    until(lambda: reader.blocks[0].markdown == "Corrected")
    assert (being_read(page), view.y()) == before
    reader.setFocus()
    press(Qt.Key.Key_End)
    last = reader.views[len(reader.blocks) - 1]
    assert last.text.toPlainText() == said[-1] and last.y() + last.height() == reader.viewport().height()
    press(Qt.Key.Key_Home)
    assert being_read(page).startswith("Corrected\nTurn 1 ")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("The gate password is open sesame. Bins on Monday.", "The gate password is #. Bins on Monday."),
        ("open sesame is the gate password", "# gate password"),
        ("大门密码是芝麻开门，别外传", "大门密码是#，别外传"),
        ("Side door 4471, safe 12-34-56", "Side door #, safe #"),
        ("swordfish", "#"),
        ("Therapy at 10:30 since 2026-03-01", "Therapy at 10:30 since 2026-03-01"),
    ],
)
def test_what_is_put_behind_dots(text, shown):
    assert conceal(text) == shown.replace("#", DOTS)


def test_a_secret_shows_only_while_it_is_revealed(page, engine):
    secret = "blue*heron*42"
    engine.call("remember", text="The gate squeaks")
    engine.call("remember", text=f"The gate password is {secret}")
    page.search.setText("gate password")
    detail = page.browser.detail
    click(detail.fold)
    until(lambda: page.caption.text() == "Best matches first" and DOTS in being_read(page))
    settle(page)
    assert "heron" not in text_in_any_widget(page) + page.browser.model.index(0).data()
    click(detail.reveal)
    assert being_read(page).endswith(secret)
    page.commands.go("forgotten")
    assert "heron" not in text_in_any_widget(page)

    page.commands.go("memories")
    page.browser.list.selectAll()
    click(page.browser.merge)
    dialog = shown_dialog(page, MergeDialog)
    until(dialog.cover.isVisible)
    assert dialog.only_me.isChecked() and not dialog.text.isVisible()
    click(dialog.confirm)
    until(lambda: engine.call("list")["total"] == 1)
    assert engine.agent().call("list", status="any")["total"] == 0


def test_half_a_screen_shows_the_list_and_then_what_is_opened(page, notes, quick_window):
    quick_window.resize(640, 600)
    browser = page.browser
    click(page.filter)
    until(lambda: len(listed(page)) == 2 and not browser.detail.isVisible())
    browser.list.setFocus()
    press(Qt.Key.Key_Return)
    until(lambda: browser.detail.reader.isVisible() and not browser.list.isVisible())
    assert page.minimumSizeHint().width() <= page.width() < quick_window.width() == 640
    press(Qt.Key.Key_Escape)
    assert browser.list.hasFocus() and not browser.detail.isVisible()
