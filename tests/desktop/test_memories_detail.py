"""Reading one memory, and changing it."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from remory_desktop.memories.curve import Curve
from remory_desktop.memories.edit_dialog import EditDialog
from remory_desktop.memories.erase_dialog import EraseDialog
from remory_desktop.memories.merge_dialog import MergeDialog
from remory_desktop.memories.section import LinkButton
from remory_desktop.memories.versions import compared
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

SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def page(quick_window):
    return quick_window.workspace.memories


def show(page, memory_id):
    page.commands.show_memory(memory_id)
    until(lambda: page.browser.detail.memory and page.browser.detail.memory.id == memory_id)
    page.browser.detail.fold.setChecked(True)
    settle(page)
    return page.browser.detail


def jumps(section):
    return {jump.words: jump for jump in section.findChildren(LinkButton) if jump.isVisible()}


def test_an_edit_outlasts_an_agents_change_and_overwrites_nothing_unasked(page, engine):
    memory = engine.call("remember", text="Standup is at 9", topic="work", expires="2099-01-01")["id"]
    show(page, memory)
    page.browser.list.setFocus()
    press(Qt.Key.Key_F2)
    dialog = shown_dialog(page, EditDialog)
    dialog.text.setPlainText("Standup is at 10")
    dialog.filing.tags.setText("team，daily, ")
    dialog.lines["expires"].setText("soon")
    click(dialog.confirm)
    assert dialog.problem.message.text() == "That is not a date."
    dialog.lines["expires"].clear()

    engine.agent().call("update", id=memory, text="Standup is at 9:30", topic="rituals")
    until(lambda: listed(page) == ["Standup is at 9:30"])
    click(dialog.confirm)
    until(lambda: "9:30" in dialog.problem.message.text())
    assert engine.call("get", id=memory)["text"] == "Standup is at 9:30"
    click(dialog.confirm)
    until(lambda: listed(page) == ["Standup is at 10"])
    saved = engine.call("get", id=memory)
    assert (saved["topic"], sorted(saved["tags"]), saved.get("expires")) == ("rituals", ["daily", "team"], None)
    click(page.feedback.button)
    until(lambda: listed(page) == ["Standup is at 9:30"])


def test_versions_mark_the_difference_and_an_earlier_text_can_be_restored(page, engine):
    memory = engine.call("remember", text="Deploy on <i>Tuesday</i>")["id"]
    engine.agent("codex").call("update", id=memory, text="Deploy on <i>Thursday</i>", importance=0.9)
    versions = show(page, memory).versions
    shown = text_in_any_widget(versions)
    assert all(part in shown for part in ("codex", "Deploy on <i>Tuesday</i>", "Importance: 50% → 90%"))
    assert faults_of(page) == []
    click(versions.findChild(QPushButton))
    until(lambda: listed(page) == ["Deploy on <i>Tuesday</i>"])

    before, after = compared("word " * 50_000 + "red" + " end" * 999, "word " * 50_000 + "blue" + " end" * 999)
    assert [text for text, differs in before + after if differs] == ["red", "blue"]
    assert sum(len(text) for text, _ in before) < 200


def test_strength_is_drawn_and_follows_rehearsing_and_pinning(page, engine):
    allergy = engine.call("remember", text="I am allergic to penicillin")["id"]
    memory = engine.call("remember", text="Noor came for the spare key", kind="event")["id"]
    engine.pass_days(200)
    detail = show(page, allergy)
    assert "It is kept" in text_in_any_widget(detail) and "fade" not in text_in_any_widget(detail)
    detail = show(page, memory)
    assert "Freshness: 0%" in text_in_any_widget(detail.strength) and not detail.findChild(Curve).grab().isNull()
    click(detail.strength.rehearse)
    until(lambda: "100%" in text_in_any_widget(detail.strength))
    click(detail.pin)
    until(
        lambda: "always counts as fresh" in text_in_any_widget(detail.strength) and detail.pin.text().strip() == "Unpin"
    )
    assert "Pinned" in page.browser.model.index(0).data(Qt.ItemDataRole.AccessibleDescriptionRole)
    click(page.feedback.button)
    until(lambda: detail.pin.text().strip() == "Pin")
    assert engine.call("get", id=memory)["priority"] == 2


def test_links_sources_and_extracted_facts_can_be_followed_and_erasing_leaves_no_text(page, engine, reader):
    reader.marks = {"I am allergic to penicillin.": "personal"}
    said = "Book the clinic for me. I am allergic to penicillin."
    engine.call("change_settings", patch={"extraction.facts_from": "all"})
    engine.say("c1", said)
    engine.call("extract_again", wait=True)
    message = engine.call("list", kind="message")["memories"][0]["id"]
    clinic = engine.call("remember", text="The clinic opens at eight")["id"]
    engine.call("link", from_id=clinic, to_id=message, relation="depends_on")
    detail = show(page, clinic)
    assert jumps(detail.links)[said].caption == "→ depends on"
    click(jumps(detail.links)[said])
    ((fact, jump),) = until(lambda: detail.memory.id == message and jumps(detail.drawn)).items()
    click(jump)
    until(lambda: detail.memory.text == fact and said in jumps(detail.details))
    click(detail.back)
    until(lambda: detail.memory.id == message)

    detail.erase.trigger()
    click(shown_dialog(page, EraseDialog).confirm)
    until(lambda: detail.memory and detail.memory.id == clinic and "penicillin" not in text_in_any_widget(page))


def test_several_are_merged_or_forgotten_together_and_undone(page, engine):
    texts = ["Elsewhere", "Bins go out on Monday", "Glass is collected monthly"]
    for text in texts:
        engine.call("remember", text=text, scope="project:x" if text == "Elsewhere" else "global")
    until(lambda: len(listed(page)) == 3)
    browser = page.browser
    browser.list.setCurrentIndex(browser.model.index(0))
    browser.list.setFocus()
    press(Qt.Key.Key_End, SHIFT)
    click(browser.merge)
    assert "different projects" in page.feedback.message.text()
    browser.list.setFocus()
    press(Qt.Key.Key_Up, SHIFT)
    click(browser.merge)
    dialog = shown_dialog(page, MergeDialog)
    until(lambda: dialog.text.toPlainText() == "\n\n".join(texts[1:]))
    dialog.text.setPlainText("Bins on Monday, glass monthly")
    click(dialog.confirm)
    until(lambda: being_read(page) == "Bins on Monday, glass monthly" and len(listed(page)) == 2)
    click(page.feedback.button)
    until(lambda: listed(page) == texts[::-1])

    browser.list.selectAll()
    click(browser.forget_all)
    until(lambda: listed(page) == [] and page.feedback.message.text() == "Forgot 3 memories.")
    click(page.feedback.button)
    until(lambda: listed(page) == texts[::-1])


def test_a_disputed_memory_is_marked_and_leads_to_its_question(page, engine, qtbot):
    engine.call("remember", text="Mira lives in Lisbon.")
    newer = engine.call("remember", text="Mira lives in Porto.")["id"]
    (question,) = until(lambda: engine.call("review", kind="conflict")["items"])
    detail = show(page, newer)
    assert "Disputed" in page.browser.model.index(0).data(Qt.ItemDataRole.AccessibleDescriptionRole)
    with qtbot.waitSignal(page.commands.destination_chosen, timeout=60_000) as went:
        click(detail.dispute.button)
    assert went.args == ["review", question["id"]]
    page.commands.go("memories")
    engine.call("answer", id=question["id"], option="keep_both")
    until(lambda: not detail.dispute.isVisible())
