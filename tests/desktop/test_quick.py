"""The box to ask or note, inside the test process."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSystemTrayIcon, QTextEdit

from remory_desktop.quick.draft import Draft
from remory_desktop.quick.quick_window import QuickWindow
from remory_desktop.tray import Tray
from tests.desktop.driving import click, faults_of, press, text_in_any_widget, until
from tests.support.chat import by_task

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def quick(quick_window, session, qtbot):
    quick_window.hide()
    quick = QuickWindow(session, quick_window.commands)
    qtbot.addWidget(quick)
    return quick


def enter(quick, text, modifiers=Qt.KeyboardModifier.NoModifier):
    quick.reveal()
    until(quick.box.field.hasFocus)
    quick.box.field.insertPlainText(text)
    press(Qt.Key.Key_Return, modifiers)


def shown(quick):
    return text_in_any_widget(quick) + "".join(each.toPlainText() for each in quick.findChildren(QTextEdit))


@pytest.mark.parametrize(
    ("typed", "is_note", "text", "tags", "is_secret"),
    [
        ("where did I park", False, None, [], False),
        ("can I bring a dog to the flat", False, None, [], False),
        ("gate password", False, None, [], False),
        ("what is the password for the gate #home", False, "what is the password for the gate", ["home"], False),
        ("车停在哪里", False, None, [], False),
        ("#home", False, None, ["home"], False),
        ("When the boiler clicks, top it up", True, None, [], False),
        ("Buy milk #shop #today", True, "Buy milk", ["shop", "today"], False),
        ("The #design review fixed issue #12", True, None, ["design"], False),
        ("周五交房租#生活", True, "周五交房租", ["生活"], False),
        ("The password reset page is slow", True, None, [], False),
        ("gate password is bluefinch #home", True, "gate password is bluefinch", ["home"], True),
        ("gate password is #bluefinch", True, None, [], True),
        ("gate pw bluefinch", True, None, [], True),
        ("The code for the allotment, from May, 4471", True, None, [], True),
        ("大门密码是8842", True, None, [], True),
    ],
)
def test_what_is_typed_is_read_as_a_question_or_a_note(typed, is_note, text, tags, is_secret):
    draft = Draft(typed)
    assert (draft.looks_like_note, draft.text, draft.tags) == (is_note, text or typed, tags)
    assert draft.gives_secret == is_secret


def test_a_draft_outlasts_esc_and_a_change_of_language_but_not_the_lock(quick, quick_window, engine, session):
    tray = Tray(session, quick_window.commands)
    tray.icon.activated.emit(QSystemTrayIcon.ActivationReason.MiddleClick)
    tray.hide()
    until(quick.box.field.hasFocus)
    assert faults_of(quick) == []
    QTest.keyClicks(quick.box.field, "Bins go out")
    press(Qt.Key.Key_Escape)
    assert quick.isHidden()
    engine.call("change_settings", patch={"language": "zh"})
    until(lambda: quick.windowTitle() != "Ask or note")
    enter(quick, " on Tuesdays #home")
    until(quick.isHidden)
    assert engine.listed(kind="note", tag="home", scope="global") == ["Bins go out on Tuesdays"]
    assert quick_window.isHidden()

    quick.reveal()
    quick.box.field.insertPlainText("A draft about the heron")
    engine.call("lock")
    until(quick.isHidden)
    quick.reveal()
    click(quick.unlock_page.submit)
    until(quick.box.field.hasFocus)
    quick.box.field.undo()
    assert "heron" not in text_in_any_widget(quick.box)


def test_a_password_is_kept_whole_from_agents_and_comes_back_behind_the_button(quick, engine):
    enter(quick, "gate pw blue*finch*7")
    until(lambda: "No agent can see it" in quick.box.banner.message.text())
    assert engine.listed(scope="private") == ["gate pw blue*finch*7"] and not engine.agent().hits("gate")
    assert not quick.box.only_me.isChecked()

    enter(quick, "gate pw?")
    until(lambda: quick.box.replies.texts and quick.box.replies.texts[0].isVisible())
    assert quick.box.replies.findChildren(type(quick.box.ask))[-1].text() == "Your note" and faults_of(quick) == []
    assert "finch" not in shown(quick.box.replies)
    press(Qt.Key.Key_R, CONTROL)
    assert "blue*finch*7" in shown(quick.box.replies)

    enter(quick, "who is my optician?")  # typed over the last question
    until(lambda: "nothing on that" in quick.box.replies.remark.text())
    assert not quick.box.replies.texts


def test_the_switch_undo_and_a_refusal_all_keep_the_note_private(quick, engine):
    quick.reveal()
    click(quick.box.only_me)
    enter(quick, "Ring Ana?", CONTROL)
    until(quick.box.banner.isVisible)
    assert engine.listed(scope="private") == ["Ring Ana?"]
    click(quick.box.banner.button)
    until(lambda: quick.box.field.words == "Ring Ana?")
    assert engine.listed() == [] and quick.box.only_me.isChecked()

    enter(quick, "".join(f" #tag{number}" for number in range(101)), CONTROL)
    until(lambda: quick.box.banner.property("role") == "error" and quick.box.banner.isVisible())
    assert quick.box.field.words.startswith("Ring Ana? #tag0") and quick.box.only_me.isChecked()


def test_the_found_sentence_shows_while_the_chat_model_writes(reader, quick, engine):
    engine.remember("The shed opens with the blue key.")
    with by_task(answer={"notes": [1], "text": "It opens with the blue key."}) as server:
        server.use(engine)
        server.released.clear()
        enter(quick, "shed key?")
        until(lambda: "The shed opens" in shown(quick) and "is writing" in shown(quick))
        server.released.set()
        until(lambda: quick.box.replies.written.text() == "It opens with the blue key. [1]")
