import pytest
from PySide6.QtCore import Qt

from remory.features.learning.note_worker import NoteWorker
from remory_desktop.home.brief_lines import LineButton
from remory_desktop.widgets.controls import Button
from tests.desktop.driving import click, faults_of, pick, press, settle, text_in_any_widget, until
from tests.features.hooks.clients import Conversation, context_of, repository
from tests.features.learning.support import talk

RULE, DOUBT = "Always run the linter here", "indent with tabs here"


@pytest.fixture
def page(reader, quick_window):
    quick_window.commands.go("home")
    return quick_window.workspace.home


@pytest.fixture
def shop(tmp_path):
    return repository(tmp_path / "shop")


def lesson(page, text):
    return until(lambda: next((row for row in page.learned.rows.values() if row.text.text() == text), None))


def line(page, text):
    def shown():  # one that is not shown yet takes no focus
        return (each for each in page.findChildren(LineButton) if each.isVisible() and each.label.text() == text)

    return until(lambda: next(shown(), None))


def save(part, text):
    until(lambda: part.editor).field.setPlainText(text)
    press(Qt.Key.Key_Return)
    until(lambda: not part.editor)


def test_what_is_learned_appears_and_is_kept_corrected_and_forgotten_undoably(page, engine, reader, shop):
    def told():
        return engine.agent("codex", shop).call("context")["text"]

    until(page.learned.empty.isVisible)
    engine.engine._vault.service(NoteWorker)
    reader.marks = {RULE: "rule", DOUBT: ("rule", 0.5)}
    talk(engine, "one", RULE, DOUBT, directory=shop)
    engine.remember("My own words")
    doubt, _ = lesson(page, DOUBT), lesson(page, RULE)
    assert len(page.learned.rows) == 2 and doubt.chip.text() == "Not sure yet" and DOUBT not in told()
    assert "shop" in doubt.byline.text() and "Claude Code" in doubt.byline.text() and faults_of(page) == []

    click(doubt.keep)
    line(page, DOUBT)
    assert DOUBT in told()
    click(page.feedback.button)
    until(lambda: DOUBT not in told() and doubt.keep.isVisible())

    click(doubt.correct)
    until(lambda: page.learned.editor).field.setPlainText("A draft")
    press(Qt.Key.Key_Escape)
    click(doubt.correct)
    assert until(lambda: page.learned.editor).field.words == "A draft"
    save(page.learned, "Indent with spaces")
    assert "Indent with spaces" in told()

    click(lesson(page, RULE).forget)
    until(lambda: len(page.learned.rows) == 1)
    assert RULE not in told()
    click(page.feedback.button)

    click(lesson(page, RULE).correct)
    until(lambda: page.learned.editor).only_me.setChecked(True)
    save(page.learned, RULE)
    assert engine.agent("codex", shop).texts("linter") == []


def test_an_edited_brief_is_what_the_next_conversation_opens_with(page, engine, shop):
    def opening():
        return context_of(Conversation(engine, shop, "codex").send("SessionStart"))

    for text in ("Deploy on Mondays", "The till is blue"):
        engine.agent("codex", shop).remember(text)
    engine.remember("The gate password is hunter2", scope="private")
    brief = page.brief
    until(lambda: brief.project.findData("project:shop") >= 0)
    pick(brief.project, "project:shop")
    click(line(page, "Deploy on Mondays"))
    save(brief, "Deploy on Tuesdays")
    click(line(page, "The till is blue"))
    click(next(each for each in until(lambda: brief.editor).findChildren(Button) if each.text() == "Remove"))
    until(lambda: "blue" not in brief.text.text)
    click(brief.add)
    save(brief, "Never push to main")
    line(page, "Never push to main")
    assert brief.text.text == opening() and "hunter2" not in text_in_any_widget(page)
    assert [each in opening() for each in ("Mondays", "Tuesdays", "blue", "Never push")] == [False, True, False, True]

    line(page, "Never push to main").setFocus()
    press(Qt.Key.Key_Delete)
    until(lambda: "Never push" not in brief.text.text)
    click(page.feedback.button)
    until(lambda: "Never push" in opening())

    click(brief.add)
    click(brief.editor.only_me)
    brief.editor.setFocus()
    save(brief, "The spare key is under the mat")
    settle(page)
    assert "spare key" not in opening() and len(engine.listed(scope="private")) == 2
