from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from remory.base.limits import MAX_TEXT_BYTES
from remory_desktop.memories.add_dialog import AddDialog
from remory_desktop.memories.erase_dialog import EraseDialog
from tests.desktop.driving import being_read, click, listed, press, text_in_any_widget, until

CONTROL = Qt.KeyboardModifier.ControlModifier
TEA, DEPLOY = "Mira drinks jasmine tea", "周五不部署生产环境"


def assert_tab_reaches_every_button(window):
    reached = set()
    for _ in range(50):
        press(Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    for control in window.findChildren(QPushButton) + window.findChildren(QComboBox):
        assert control in reached or not control.isVisible(), control


def begin_adding(window, text):
    window.commands.add.trigger()
    dialog = window.findChild(AddDialog)
    dialog.text.setPlainText(text)
    return dialog


def test_typing_a_code_turns_only_me_on_until_the_person_turns_it_off(quick_window):
    until(lambda: quick_window.workspace)
    dialog = begin_adding(quick_window, "Front door code 4821#")
    assert dialog.filing.scope() == "private"
    click(dialog.filing.only_me)
    dialog.text.setPlainText("Front door code 4822#")
    assert dialog.filing.scope() == "global"


def test_search_read_forget_and_undo_by_keyboard(window, served):
    page = window.workspace.memories
    until(lambda: page.browser.empty_state.isVisible())
    assert page.browser.empty_state.heading.text() == "No memories yet"
    tea = served.call("remember", text=TEA, kind="preference", tags=["drinks", "mira"])["id"]
    served.call("remember", text=DEPLOY)
    until(lambda: listed(page) == [DEPLOY, TEA])

    until(page.search.hasFocus)
    QTest.keyClicks(page.search, "jasmine")
    until(lambda: listed(page) == [TEA] and being_read(page) == TEA)
    assert "#drinks #mira" in page.browser.detail.byline.text() and tea not in text_in_any_widget(page)
    click(page.browser.detail.fold)
    facts = {"Everywhere", "You", "drinks, mira", tea}
    until(lambda: facts <= {label.text() for label in page.browser.detail.findChildren(QLabel)})

    press(Qt.Key.Key_Down)
    press(Qt.Key.Key_Delete)
    until(lambda: page.browser.empty_state.isVisible() and window.workspace.feedback.button.isVisible())
    assert page.browser.empty_state.heading.text() == "Nothing found"
    assert served.call("get", id=tea)["status"] == "archived"
    press(Qt.Key.Key_Z, CONTROL)
    until(lambda: listed(page) == [TEA])
    assert_tab_reaches_every_button(window)
    press(Qt.Key.Key_F, CONTROL)
    press(Qt.Key.Key_Escape)
    until(lambda: listed(page) == [DEPLOY, TEA])


def test_adding_keeps_the_draft_on_failure_and_tells_of_a_duplicate(quick_window, engine):
    window = quick_window
    dialog = begin_adding(window, "  ")
    assert not dialog.confirm.isEnabled()
    dialog.text.setPlainText("many words\n" * (MAX_TEXT_BYTES // 10))
    click(dialog.confirm)
    assert "1 MB" in dialog.problem.message.text() and dialog.problem.hint.text()
    dialog.text.setPlainText(TEA)
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    assert dialog.isVisible() and dialog.problem.button.text() == "&Discard" and not dialog.kind.isVisible()
    dialog.filing.project.setCurrentText("kitchen")
    dialog.filing.tags.setText("#tea #guests")
    dialog.kind.setCurrentText("Fact")
    click(dialog.confirm)
    until(lambda: listed(window.workspace.memories) == [TEA] and not window.findChild(AddDialog))
    (stored,) = engine.call("list")["memories"]
    assert (stored["kind"], stored["scope"], stored["tags"]) == ("fact", "project:kitchen", ["tea", "guests"])

    dialog = begin_adding(window, TEA)
    until(lambda: dialog.filing.project.findText("kitchen") >= 0)
    dialog.filing.project.setCurrentText("Kitchen")
    click(dialog.confirm)
    until(lambda: "already" in window.workspace.feedback.message.text())
    assert engine.call("list")["total"] == 1


def test_forgotten_memories_are_brought_back_or_erased_after_a_preview(quick_window, engine):
    window = quick_window
    tea, deploy = (engine.call("remember", text=text)["id"] for text in (TEA, DEPLOY))
    engine.call("forget", id=tea)
    engine.call("remember", text="Fridays are fine now", replaces=deploy)
    page = window.workspace.forgotten
    press(Qt.Key(Qt.Key.Key_1 + list(window.workspace.pages).index("forgotten")), CONTROL)
    until(lambda: listed(page) == [DEPLOY, TEA])
    page.search.setText("生产")
    until(lambda: listed(page) == [DEPLOY] and page.browser.model.rows[0].flag == "Replaced")
    page.search.clear()
    until(lambda: len(listed(page)) == 2 and page.browser.detail.bring_back.isVisible())
    assert_tab_reaches_every_button(window)
    click(page.browser.detail.bring_back)
    until(lambda: listed(page) == [TEA] == [being_read(page)])
    assert engine.call("get", id=deploy)["status"] == "active"

    page.browser.detail.erase.trigger()
    dialog = page.findChild(EraseDialog)
    until(lambda: TEA in dialog.doomed.toPlainText())
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    until(lambda: not page.findChild(EraseDialog))
    assert engine.call("get", id=tea)["status"] == "archived", "Enter must not erase"

    page.browser.detail.erase.trigger()
    click(page.findChild(EraseDialog).confirm)
    until(lambda: page.browser.empty_state.isVisible() and TEA not in text_in_any_widget())
    assert engine.refusal("get", id=tea).code == "not_found"


def test_an_undo_that_the_engine_refuses_shows_why(quick_window, engine):
    window = quick_window
    page, feedback = window.workspace.memories, window.workspace.feedback
    tea = engine.call("remember", text=TEA)["id"]
    click(page.browser.detail.forget)
    until(feedback.button.isVisible)
    engine.call("erase", id=tea)
    click(feedback.button)
    until(lambda: feedback.isVisible() and feedback.property("role") == "error")
    assert feedback.message.text() and feedback.hint.text()


def test_stored_text_is_shown_whole_and_plain_and_every_control_has_a_name(quick_window, engine):
    window = quick_window
    markup = '<b>bold</b> & <img src="x.png">'
    text = markup + " and more" * 5000
    engine.call("remember", text=text, title=markup, tags=[markup], scope=f"project:{markup}")
    detail = window.workspace.memories.browser.detail
    until(lambda: detail.memory)
    assert detail.title.text() == markup
    assert being_read(window.workspace.memories).startswith(markup)
    click(detail.copy)
    assert window.workspace.memories.browser.model.rows[0].entry.truncated
    assert QApplication.clipboard().text() == text

    begin_adding(window, "")
    assert {label.textFormat() for label in window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    for widget in window.findChildren(QWidget):
        assert "bold" not in widget.toolTip()
        is_control = isinstance(widget, QAbstractButton | QComboBox | QLineEdit | QPlainTextEdit)
        is_part_of_one = isinstance(widget.parent(), QComboBox | QLineEdit)
        if is_control and widget.isVisible() and not is_part_of_one:
            assert widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()), widget
