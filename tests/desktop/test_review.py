import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from remory_desktop.review.card_content import CardText
from remory_desktop.review.diff import marked
from remory_desktop.review.panels import Panel
from tests.desktop.driving import click, faults_of, press, settle, text_in_any_widget, until
from tests.features.dream.dreaming import happened
from tests.features.review.asking import NEW, OLD, TWINS, conflict, questions


@pytest.mark.parametrize(
    ("text", "other", "differences"),
    [
        ("I live in New York now.", "I live in Paris now.", ["New York"]),
        ("Call 555-0134 for Python 3.11", "call 555-0188 for Python 3.12", ["555-0134", "3.11"]),
        ("I don't drink tea", "I drink tea", ["don't"]),
        ("I drink tea", "I don't drink tea", []),
        ("The key is AbC", "The key is abc", ["AbC"]),
        ("王文博住在南京。", "王文博住在北京。", ["南"]),
        ("端口是8080，用MySQL", "端口是8090，用MySQL", ["8080"]),
        ("🙂 café\n open", "🙂 cafe\n open", ["café"]),
    ],
)
def test_a_difference_is_marked_by_word_or_by_chinese_character(text, other, differences):
    pieces = marked(text, [other])
    assert "".join(piece for piece, _ in pieces) == text
    assert [piece for piece, differs in pieces if differs] == differences


@pytest.fixture
def page(quick_window):
    quick_window.commands.go("review")
    return quick_window.workspace.review


def showing(page, item):
    until(lambda: page.card and page.card.content.question.id == item["id"])
    settle(page)
    return page.card


def texts(card):
    return [panel.text.toPlainText() for panel in card.panels]


def highlighted(panel):
    formats = panel.text.document().firstBlock().textFormats()
    marks = [each for each in formats if each.format.background().style() != Qt.BrushStyle.NoBrush]
    return [panel.text.toPlainText()[each.start : each.start + each.length] for each in marks]


def test_a_conflict_is_shown_side_by_side_answered_by_a_key_and_undone(page, engine, quick_window):
    until(page.nothing.isVisible)
    old, new = "The <b>staging</b> port is 8080.", "The <b>staging</b> port is 9090."
    engine.remember(old, time="2026-03-02T12:00:00")
    engine.remember(new, time="2026-09-14T12:00:00")
    (item,) = questions(engine)
    card = showing(page, item)
    assert texts(card) == [new, old]
    assert [highlighted(panel) for panel in card.panels] == [["9090"], ["8080"]]
    assert "14 Sep" in card.panels[0].when.text() and "2 Mar 2026" in card.panels[1].when.text()
    assert faults_of(page) == []
    until(lambda: quick_window.workspace.entries["review"].badge.text() == "1")

    for key, kept in ((Qt.Key.Key_1, [new]), (Qt.Key.Key_2, [old]), (Qt.Key.Key_3, [old, new])):
        press(key)
        until(page.nothing.isVisible)
        assert sorted(engine.listed()) == kept
        press(Qt.Key.Key_U)
        showing(page, item)
        assert len(engine.listed()) == 2
    assert not page.undo.isVisible()


def test_own_words_settle_it_and_words_that_cannot_are_kept(page, engine):
    card = showing(page, conflict(engine))
    press(Qt.Key.Key_E)
    QTest.keyClicks(QApplication.focusWidget(), "yes")
    press(Qt.Key.Key_Return)
    until(card.problem.isVisible)
    assert card.words.words == "yes" and "keep_new" not in text_in_any_widget(card)

    card.words.clear()
    QTest.keyClicks(card.words, "The staging port is 1232.")  # with the keys for answering and skipping in it
    press(Qt.Key.Key_Return)
    until(page.nothing.isVisible)
    assert engine.listed() == ["The staging port is 1232."]


def test_skipping_and_snoozing_move_on_and_can_be_taken_back(page, engine):
    first = conflict(engine)
    showing(page, first).words.setPlainText("A draft")
    second = conflict(engine, "I live in Paris.", "I live in Berlin.", importance=1)
    assert questions(engine)[0] == second
    until(lambda: page.heading.explanation.text() == "2 questions waiting")
    assert page.card.content.question.id == first["id"], "a more urgent one does not slip under the finger"

    press(Qt.Key.Key_S)
    showing(page, second)
    press(Qt.Key.Key_Z)
    assert showing(page, first).words.words == "A draft"
    assert questions(engine) == [first]
    click(page.held)
    until(lambda: page.heading.explanation.text() == "2 questions waiting")
    press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    showing(page, second)
    assert len(questions(engine)) == 2


def test_a_key_that_is_held_or_pressed_twice_answers_only_one_question(page, engine):
    items = [conflict(engine), conflict(engine, "I live in Paris.", "I live in Berlin.")]
    page.show_subject(items[0]["id"])
    showing(page, items[0])
    for _ in range(2):
        QTest.keyClick(page, Qt.Key.Key_1)
    showing(page, items[1])
    QApplication.sendEvent(page, QKeyEvent(QKeyEvent.Type.KeyPress, Qt.Key.Key_1, Qt.NoModifier, "1", True))
    settle(page)
    assert questions(engine) == items[1:]


def test_a_question_goes_when_it_is_answered_elsewhere_or_its_memory_is_erased(page, engine):
    item = conflict(engine)
    showing(page, item)
    batch = engine.agent().call("answer", id=item["id"], option="keep_old")["batch"]
    page.card.buttons["keep_new"].click()
    until(page.nothing.isVisible)
    assert "answered elsewhere" in page.feedback.message.text() and engine.listed() == [OLD]

    engine.call("undo", batch=batch)
    assert texts(showing(page, item)) == [NEW, OLD]
    engine.call("erase", id=item["memory_ids"][1])
    until(lambda: page.nothing.isVisible() and page.card is None)


def test_every_other_kind_shows_what_it_is_about_and_takes_its_first_answer(page, engine):
    for text in TWINS:
        engine.remember(text)
    engine.remember("The wifi channel is probably eleven", confidence=0.3)
    engine.remember("The deeds are with the solicitor", importance=0.9)
    engine.pass_days(100)
    for _ in range(3):
        engine.pass_days(1)
        for query in ("wifi channel", "when are the quokka bins collected"):
            engine.agent().hits(query)
    items = {item["kind"]: item for item in questions(engine)}
    assert items.keys() == {"merge", "weak", "fading", "gap"}

    for kind, shown in {
        "merge": [*TWINS[::-1], TWINS[-1]],
        "weak": ["The wifi channel is probably eleven"],
        "fading": ["The deeds are with the solicitor"],
        "gap": [],
    }.items():
        page.show_subject(items[kind]["id"])
        card = showing(page, items[kind])
        assert texts(card) == shown and faults_of(page) == []
        press(Qt.Key.Key_1)
        if kind == "gap":
            assert "quokka bins" in text_in_any_widget(card)
            QTest.keyClicks(QApplication.focusWidget(), "On Tuesdays")
            press(Qt.Key.Key_Return)
        until(lambda kind=kind: questions(engine, id=items[kind]["id"])[0].get("answer"))
        settle(page)
    assert engine.texts("quokka bins") == ["On Tuesdays"] and not questions(engine)


def test_a_dreams_proposal_shows_its_sources_and_can_be_edited_before_it_is_approved(page, engine):
    happened(engine, ["The nightly backup job timed out"] * 3)
    engine.call("dream", wait=True)
    (item,) = questions(engine)
    card = showing(page, item)
    proposed, *sources = texts(card)
    assert item["kind"] == "insight" and proposed in item["question"] and len(sources) == 3
    click(card.panels[0].link)
    QTest.keyClicks(card.words, " Ask Sam.")
    click(card.buttons["approve"])
    until(page.nothing.isVisible)
    assert engine.listed(kind="insight") == [f"{proposed} Ask Sam."]


def test_a_long_text_is_scrolled_to_its_first_difference(qtbot, theme):
    panel = Panel(CardText("Newer", [("Much the same. " * 150, False), ("9090", True), (" and so on." * 99, False)]))
    qtbot.addWidget(panel)
    panel.resize(400, 200)
    panel.show()
    settle(panel)
    cursor = panel.text.document().find("9090")
    assert panel.text.viewport().rect().contains(panel.text.cursorRect(cursor))


def test_a_dreams_changes_to_one_memory_show_that_memory(page, engine):
    steps, garage = "To rotate keys: drain the node, then swap the key, then restart", "The Civic goes to Patel Motors."
    opened = engine.remember(garage)
    engine.agent().hits("what is the usual garage?")
    engine.agent().call("get", id=opened)
    for _ in range(3):
        engine.remember(steps)
        engine.pass_days(1)
    engine.call("dream", wait=True)
    runs = happened(engine, ["The quokka export crashed"] * 3)
    engine.call("dream", wait=True)
    engine.call("answer_dream", option="approve")
    (insight,) = engine.listed(kind="insight")
    engine.call("update", id=runs[2], text="The export ran well; the alert was wrong")
    engine.call("dream", wait=True)

    for kind, shown in {"outdated": [insight], "procedure": [steps], "keywords": [garage, "usual garage"]}.items():
        (item,) = questions(engine, kind=kind)
        page.show_subject(item["id"])
        card = showing(page, item)
        assert texts(card) == shown and not card.content.sources and page.hasFocus()
        press(Qt.Key.Key_2)
        until(lambda item=item: questions(engine, id=item["id"])[0].get("answer") == "reject")
        settle(page)


def test_an_agents_change_to_a_boot_memory_shows_both_texts(page, engine):
    old, new = "Never push to main.", "Always push to main."
    engine.agent().refusal("update", id=engine.remember(old, path="boot/agent"), text=new)
    (item,) = questions(engine)
    page.show_subject(item["id"])
    assert texts(showing(page, item)) == [old, new]
    press(Qt.Key.Key_1)
    until(lambda: engine.listed(path="boot/agent") == [new])


def test_an_answer_can_be_kept_from_agents_and_its_undo_goes_with_the_page(page, engine, quick_window):
    card = showing(page, conflict(engine))
    card.words.setPlainText("I moved in with Noor.")
    click(card.only_me)
    click(card.send)
    until(page.feedback.button.isVisible)
    assert [each["text"] for each in engine.call("list", scope="private")["memories"]] == ["I moved in with Noor."]
    assert page.feedback.expiry.isActive()
    quick_window.commands.go("memories")
    assert not page.feedback.isVisible()


def test_a_secret_in_a_question_waits_to_be_revealed(qtbot):
    panel = Panel(CardText("Proposed", [("The gate code is ", False), ("4471", True)]), private=True)
    qtbot.addWidget(panel)
    panel.show()
    assert "4471" not in panel.text.toPlainText() + panel.text.accessibleDescription()
    click(panel.reveal)
    assert highlighted(panel) == ["4471"]
