import pytest
from PySide6.QtCore import Qt

from remory_desktop.dreams.insights import InsightDialog
from remory_desktop.window.sizing import _LEAST_WIDTH
from tests.desktop.driving import click, faults_of, press, shown_dialog, text_in_any_widget, type_in, until

OLD, NEW = "The staging database listens on port 5432.", "The staging database listens on port 6432."
TROUBLE = "The <b>nightly</b> export timed out."


@pytest.fixture
def page(quick_window, engine):
    engine.remember(OLD, time="2025-01-01T12:00:00Z")
    engine.remember(NEW, time="2025-02-01T12:00:00Z")
    for day in (3, 11, 19):
        engine.remember(TROUBLE, kind="event", time=f"2025-03-{day:02}T12:00:00Z")
    engine.settle()
    quick_window.commands.go("dreams")
    return quick_window.workspace.dreams


def dream(page):
    click(page.dream)
    until(lambda: len(page.diaries.view.cards) == 2)
    return page.diaries.view


def states(view):
    return {card.proposal.kind: card.proposal.status for card in view.cards}


def card_of(view, kind):
    return next(card for card in view.cards if card.proposal.kind == kind)


def sides(card):
    return {side.caption: [text.toPlainText() for text in side.texts] for side in card.sides}


def test_a_proposal_fits_the_narrowest_window_and_scrolls_on_a_smaller_screen(page, quick_window):
    bar = dream(page).horizontalScrollBar()
    quick_window.setFixedWidth(_LEAST_WIDTH - 150)
    until(bar.isVisible, 10)
    quick_window.setFixedWidth(_LEAST_WIDTH)
    until(lambda: bar.maximum() == 0, 10)


def test_a_proposal_shows_its_change_and_sources_and_is_answered_and_taken_back(page, engine, quick_window):
    until(page.diaries.empty_state.isVisible)
    view = dream(page)
    conflict, insight = card_of(view, "conflict"), card_of(view, "insight")
    assert view.summary.text() == "Proposed 1 changed fact and 1 insight."
    assert sides(conflict) == {"Before": [OLD], "After": [NEW]}
    assert [side.texts[0].accessibleDescription() for side in conflict.sides] == [
        "Differs in: 5432",
        "Differs in: 6432",
    ]
    assert TROUBLE in sides(insight)["New memory"][0]
    click(insight.sources.toggle)
    assert [panel.text.toPlainText() for panel in insight.sources.panels] == [TROUBLE] * 3
    assert faults_of(page) == []

    view.undo_night.setFocus()
    for _ in range(6):  # both texts, the sources and two other answers come first
        press(Qt.Key.Key_Tab)
    assert conflict.approve.hasFocus()
    press(Qt.Key.Key_Return)
    until(lambda: states(view) == {"conflict": "approved", "insight": "pending"})
    press(Qt.Key.Key_Return)  # a second press must answer nothing
    assert OLD not in engine.listed() and insight.sources.isVisible()
    click(conflict.undo)
    until(lambda: states(view)["conflict"] == "pending")
    assert OLD in engine.listed()

    click(insight.reject)
    until(lambda: states(view) == {"conflict": "pending", "insight": "rejected"})
    assert engine.listed(kind="insight") == []
    click(conflict.more)
    review = quick_window.workspace.review
    until(lambda: review.isVisible() and review.card and review.card.content.question.kind == "conflict")


def test_a_night_is_approved_undone_and_had_back(page, engine):
    before, view = set(engine.listed()), dream(page)
    click(view.approve_all)
    until(lambda: set(states(view).values()) == {"approved"})
    after = set(engine.listed())
    assert before - after == {OLD} and len(after - before) == 1
    assert not view.approve_all.isVisible() and not any(card.undo.isVisible() for card in view.cards)

    click(view.undo_night)
    until(lambda: view.diary.undone and page.diaries.nights.items[0].byline == "Undone")
    assert set(engine.listed()) == before and not view.undo_night.isVisible()
    click(page.feedback.button)
    until(lambda: not view.diary.undone)
    assert set(engine.listed()) == after


def test_a_night_is_not_undone_over_a_later_edit(page, engine):
    view = dream(page)
    click(view.approve_all)
    until(lambda: not view.diary.open)
    engine.call("update", id=engine.call("insights")["insights"][0]["memory"]["id"], text="Exports are slow.")
    click(view.undo_night)
    until(lambda: page.feedback.property("role") == "error")
    assert "Exports are slow." in engine.listed() and OLD not in engine.listed()


def test_it_follows_dreams_and_answers_from_elsewhere_and_opens_any_night(page, engine, quick_window):
    view, nights = page.diaries.view, page.diaries.nights
    first = engine.call("dream", wait=True)["batch"]
    until(lambda: len(view.cards) == 2)
    engine.call("answer", id=card_of(view, "conflict").proposal.question.id, option="keep_old")
    until(lambda: states(view)["conflict"] == "answered")
    click(view.reject_all)
    until(lambda: states(view)["insight"] == "rejected")

    second = engine.call("dream", wait=True)["batch"]
    until(lambda: [item.byline for item in nights.items] == ["Quiet", "Settled"])
    assert view.diary.batch == nights.current.key == first
    nights.setFocus()
    press(Qt.Key.Key_Up)
    until(lambda: view.diary.batch == second)
    assert view.cards == [] and not view.undo_night.isVisible()

    quick_window.commands.go("memories")
    quick_window.commands.go("dreams", first)
    until(lambda: view.diary.batch == first and nights.current.key == first)
    quick_window.commands.go("dreams", "ffffffffffffffff")
    until(lambda: view.diary.batch == second)
    assert page.feedback.message.text() == "That diary is no longer kept."


def test_an_insight_is_edited_deleted_and_brought_back(page, engine, quick_window):
    insights = page.insights
    quick_window.commands.go("dreams", "insights")
    until(insights.empty_state.isVisible)
    engine.call("dream", wait=True)
    engine.call("answer_dream", option="approve")
    click(until(lambda: insights.cards)[0].edit)
    dialog = shown_dialog(page, InsightDialog)
    assert TROUBLE in dialog.field.words
    type_in(dialog.field, " ")
    assert not dialog.confirm.isEnabled()
    type_in(dialog.field, "The export needs an index.")
    click(dialog.confirm)
    until(lambda: insights.cards[0].text.toPlainText() == "The export needs an index.")
    assert engine.listed(kind="insight") == ["The export needs an index."] and faults_of(page) == []

    click(insights.cards[0].delete)
    until(insights.empty_state.isVisible)
    assert engine.listed(kind="insight") == []
    until(lambda: "Deleted" in text_in_any_widget(page.feedback))
    click(page.feedback.button)
    click(until(lambda: insights.cards)[0].sources.toggle)
    click(insights.cards[0].sources.panels[0].link)
    until(quick_window.workspace.memories.isVisible)
