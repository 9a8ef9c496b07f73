import itertools

import pytest
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from remory.language.relations.attributes import ALIAS, ATTRIBUTES
from remory.language.relations.names import KINDS
from remory.operations.entities import Fact
from remory_desktop.assets import resource
from remory_desktop.graph.names_dialog import NamesDialog
from remory_desktop.graph.phrases import relation
from remory_desktop.graph.ring_layout import NodeBox, arrange
from remory_desktop.language import set_language
from remory_desktop.widgets.controls import Button
from tests.desktop.driving import click, faults_of, press, settle, shown_dialog, text_in_any_widget, type_in, until

Key = Qt.Key


@pytest.fixture
def ids(engine):
    told = {
        "payments": ("Alice joined the payments team.", "2024-03-01"),
        "platform": ("Alice transferred to the platform team.", "2025-06-01"),
        "berlin": ("Alice lives in Berlin <b>now</b>.", "2025-07-01"),
        "bob": ("Bob leads the platform team.", "2025-08-01"),
    }
    return {name: engine.remember(text, time=f"{day}T12:00:00Z") for name, (text, day) in told.items()}


@pytest.fixture
def page(ids, quick_window):
    quick_window.commands.go("graph")
    page = quick_window.workspace.graph
    until(lambda: page.entity_view)
    return page


def centre(page):
    return page.entity_view and page.timeline.heading.title.text()


def drawn(page):
    return {name: node.relation for name, node in page.picture.nodes.items() if node.isVisible()}


def claims(page):
    return [claim.accessibleName().split(". ")[0] for claim in page.timeline.claims if claim.fact]


def test_it_is_clicked_through_and_back_and_each_claim_leads_to_its_memory(page, ids, quick_window):
    assert centre(page) == "Alice"
    assert drawn(page) == {"Alice": "", "platform team": "Team", "Berlin": "Home", "Bob": "platform team: Led by"}
    assert claims(page) == ["Home: Berlin", "Team: platform team", "Team: payments team"]
    assert "<b>now</b>" in text_in_any_widget(page.timeline) and faults_of(page) == []
    assert not page.back.isEnabled()

    click(page.picture.nodes["platform team"])
    until(lambda: centre(page) == "platform team")
    assert claims(page) == ["Led by: Bob", "Member: Alice"]
    click(page.back)
    until(lambda: centre(page) == "Alice")

    destinations = []
    quick_window.commands.destination_chosen.connect(lambda *place: destinations.append(place))
    ended = page.timeline.claims[2]
    for button in (ended, ended.findChild(Button)):
        quick_window.workspace.go("graph")
        click(button)
    assert destinations == [("memories", ids["payments"]), ("memories", ids["platform"])]


def test_the_keyboard_finds_a_name_and_walks_the_picture(page):
    QTest.keyClicks(until(QApplication.focusWidget), "berl")
    press(Key.Key_Return)
    until(lambda: centre(page) == "Berlin" and page.picture.nodes["Berlin"].hasFocus())
    press(Key.Key_Up)
    assert page.picture.nodes["Alice"].hasFocus()
    press(Key.Key_Return)
    until(lambda: centre(page) == "Alice" and page.picture.nodes["Alice"].hasFocus())
    press(Key.Key_Backspace)
    until(lambda: centre(page) == "Berlin")

    settle(page)  # new claims are shown and placed a turn of the event loop later
    page.as_of.setFocus()
    stops = [*(node for node in page.picture.nodes.values() if node.isVisible()), page.with_ended, page.timeline.names]
    assert {press(Key.Key_Tab) or QApplication.focusWidget() for _ in stops} == set(stops)
    press(Key.Key_Tab)
    assert page.timeline.claims[0].hasFocus()

    press(Key.Key_Escape)
    QTest.keyClicks(page.search, "team")
    until(lambda: page.found.isVisible())
    assert [item.text for item in page.found.items] == ["platform team", "payments team"]
    for key in (Key.Key_Down, Key.Key_Down, Key.Key_Return):
        press(key)
    until(lambda: centre(page) == "payments team")

    QTest.keyClicks(page.search, "nobody")
    until(lambda: page.empty_state.isVisible() and page.empty_state.heading.text() == "No such name")
    press(Key.Key_Escape)
    until(page.picture.isVisible)
    click(page.browse)
    until(lambda: page.found.isVisible() and len(page.found.items) == 5)


def test_it_shows_things_as_they_stood(page):
    click(page.with_ended)
    until(lambda: drawn(page).get("payments team") == "Team (past)")
    type_in(page.as_of, "January 2025")
    until(lambda: drawn(page) == {"Alice": "", "payments team": "Team"})
    type_in(page.as_of, "2020-01-01")
    until(lambda: page.empty_state.isVisible())
    assert page.empty_state.heading.text() == "Nothing was known of Alice then"
    type_in(page.as_of, "whenever")
    until(lambda: page.problem.isVisible() and "Berlin" in drawn(page))
    assert "March 2025" in page.problem.hint.text()
    page.as_of.clear()
    assert not page.problem.isVisible()


def test_two_names_are_joined_and_parted(page, engine):
    engine.remember("Lissy works at Globex.")
    click(page.timeline.names)
    dialog = shown_dialog(page, NamesDialog)
    type_in(dialog.field, "Lissy")
    until(lambda: "Globex" in drawn(page))
    assert "Also called Lissy" in page.timeline.heading.explanation.text()
    click(dialog.rows["Lissy"].findChild(Button))
    until(lambda: "Globex" not in drawn(page))
    type_in(dialog.field, "ghp_" + "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx")
    until(dialog.problem.isVisible)
    assert "aliases" not in engine.call("entity", name="Alice")["entity"]


def test_it_follows_what_agents_remember_and_forget(quick_window, engine):
    quick_window.commands.go("graph")
    page = quick_window.workspace.graph
    until(lambda: page.empty_state.isVisible() and page.empty_state.heading.text() == "No names yet")
    id = engine.remember("I live in Paris.")
    until(lambda: page.entity_view)
    quick_window.commands.go("graph", "me")
    until(lambda: centre(page) == "You" and "Paris" in drawn(page))
    engine.call("forget", id=id)
    until(lambda: page.empty_state.isVisible() and "Paris" not in text_in_any_widget(page))


def test_a_crowd_is_cut_short_and_says_so(quick_window, engine):
    for number in range(30):
        engine.remember(f"Atlas depends on Lib{chr(97 + number // 26)}{chr(97 + number % 26)}.")
    engine.remember("Zoe maintains Atlas.")
    quick_window.commands.go("graph", "Atlas")
    page = quick_window.workspace.graph
    until(lambda: len(claims(page)) == 25)
    settle(page)
    assert 6 < len(drawn(page)) < 31 and "Zoe" in drawn(page) and page.crowded.isVisible()
    page.timeline.earlier.click()
    until(lambda: len(claims(page)) == 31)
    assert not page.timeline.earlier.isVisible()


@pytest.mark.parametrize("area", [QSizeF(280, 280), QSizeF(500, 560), QSizeF(1400, 800)])
@pytest.mark.parametrize("count", [0, 1, 2, 7, 40])
def test_nothing_in_the_picture_overlaps_or_leaves_it(area, count):
    ring = [NodeBox(f"{number}", QSizeF(50 + number * 17 % 60, 80)) for number in range(count)]
    outer = [NodeBox(f"{each.name}.{number}", QSizeF(70, 50), each.name) for each in ring for number in range(4)]
    places = arrange(area, NodeBox("middle", QSizeF(90, 80)), ring, outer)
    assert len(places) > min(count, 1)
    assert all(QRectF(-0.01, -0.01, area.width() + 1, area.height() + 1).contains(each) for each in places.values())
    assert not any(one.intersects(other) for one, other in itertools.combinations(places.values(), 2))
    assert all(each.beside in places for each in outer if each.name in places)


def test_every_attribute_and_kind_of_the_engine_has_its_words_and_picture(qapp):
    set_language("zh")
    for attribute in ATTRIBUTES.keys() - {ALIAS}:
        fact = Fact(subject="甲", attribute=attribute, value="乙", current=True, memory_id="", quote="")
        assert not any(relation(fact, end).isascii() for end in "甲乙"), attribute
    assert all(resource(f"icons/glyphs/kinds/{kind}.svg").exists() for kind in KINDS)
