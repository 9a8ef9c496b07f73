from typing import get_args

import pytest
from PySide6.QtGui import QColor, QPalette

from remory.base.limits import MAX_TEXT_BYTES
from remory.features.transfer.export.lines import Reason
from remory_desktop.assets import glyph, resource, state_icon
from remory_desktop.widgets.cards import Card, Chip, Row
from remory_desktop.widgets.controls import Button
from remory_desktop.widgets.fitted_label import FittedLabel
from remory_desktop.widgets.long_text import LongText
from remory_desktop.widgets.theme import Colours, set_theme
from remory_desktop.wording import reason_name
from tests.desktop.driving import until


@pytest.mark.parametrize("unit", ["没有空格🙂", "a line\n" + "some words " * 1000], ids=["unbroken", "long lines"])
def test_a_megabyte_is_shown_in_steps_and_copies_unchanged(qtbot, unit):
    text = unit * (MAX_TEXT_BYTES // len(unit.encode()))
    view = LongText("text")
    qtbot.addWidget(view)
    view.show()
    view.set_text(text)
    assert 0 < len(view.toPlainText()) < 10_000
    until(lambda: not view.loading)
    assert view.verticalScrollBar().value() == 0
    view.selectAll()
    is_unchanged = view.createMimeDataFromSelection().text() == text  # spares pytest a diff of a megabyte
    assert is_unchanged


def test_the_look_follows_the_system_palette(qapp, theme):
    dark = QPalette(QColor("#303030"))
    dark.setColor(QPalette.ColorRole.Base, QColor("#1b1c1d"))
    qapp.setPalette(dark)
    try:
        until(lambda: "#1b1c1d" in qapp.styleSheet())
    finally:
        theme.follow("system")
    until(lambda: "#1b1c1d" not in qapp.styleSheet())


def contrast(first, second):
    """The ratio that WCAG 2 defines."""

    def luminance(colour):
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour.getRgbF()[:3]]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    return max(luminance(first), luminance(second)) / min(luminance(first), luminance(second))


@pytest.mark.parametrize("name", ["light", "dark"])
def test_text_and_the_focus_ring_stand_out_in_both_themes(qapp, name):
    set_theme(name)
    colours = Colours.current()
    set_theme("system")
    assert (colours.base.lightnessF() < 0.5) == (name == "dark")
    for ground in (colours.base, colours.window, colours.selected, colours.info):
        assert contrast(colours.accent, ground) >= 3
        assert min(contrast(ink, ground) for ink in (colours.text, colours.muted, colours.link)) >= 4.5
    assert min(contrast(colours.on_accent, colours.accent), contrast(colours.danger, colours.base)) >= 4.5


def test_every_icon_draws_something_of_its_own(qapp):
    icons = [state_icon(state) for state in ("starting", "idle", "working", "locked", "trouble")]
    icons += [glyph(path.stem, QColor("black")) for path in resource("icons/glyphs").glob("*.svg")]
    icons += [glyph(f"kinds/{path.stem}", QColor("black")) for path in resource("icons/glyphs/kinds").iterdir()]
    images = [icon.pixmap(16).toImage() for icon in icons]
    drawings = {bytes(image.constBits()) for image in images}
    assert len(drawings) == len(icons) and all(any(drawing) for drawing in drawings)


def test_a_chip_is_no_window_of_its_own_and_appears_with_its_parent(qtbot):
    card, said, silent = Card(), Chip(), Chip()
    qtbot.addWidget(card)
    said.say("Connected")
    assert not said.isVisible()
    card.column.addWidget(said)
    card.column.addWidget(silent)
    card.show()
    assert said.isVisible() and not silent.isVisible()


def test_the_focus_stays_in_its_row_when_one_button_gives_way_to_another(qtbot):
    card, download, cancel = Card(), Button("Download"), Button("Cancel")
    qtbot.addWidget(card)
    row = Row("Search model", "", download, cancel)
    card.add_row(row)
    card.add_row(Row("Chat model", "", Button("Download")))
    row.offer({download: True, cancel: False})
    card.show()
    download.setFocus()
    row.offer({download: False, cancel: True})
    assert card.focusWidget() is cancel


def test_a_word_wider_than_its_label_is_broken(qapp):
    label = FittedLabel("project:" + "long" * 30, wrap=True)
    width = label.fontMetrics().horizontalAdvance(label.text())
    assert label.heightForWidth(width // 3) >= 3 * label.heightForWidth(width + 10)


def test_every_reason_for_leaving_recall_has_a_name(qapp):
    assert [reason for reason in get_args(Reason) if reason_name(reason) == reason] == []
