from tests.cli.conftest import Remory
from tests.cli.terminal import Terminal
from tests.features.review.asking import NEW, OLD, TWINS


def test_commands_are_up_to_date_with_no_engine_running():
    remory = Remory()
    remory.remember(OLD)
    remory.remember(NEW)
    listed = remory.text("review")
    assert OLD in listed and "keep_new | keep_old | keep_both" in listed
    assert "hidden until" in remory.text("snooze", listed[:8])
    assert "remory undo" in remory.text("answer", listed[:8], "keep_old")
    assert [hit["text"] for hit in remory.json("recall", "port")["results"]] == [OLD]


def test_review_at_a_terminal(engine):
    for text in (OLD, NEW, *TWINS):
        engine.remember(text)
    engine.engine.close()
    with Terminal("review") as terminal:
        terminal.expect("Which is true now")
        terminal.answer("> ", "7")
        terminal.answer("not one of the choices", "2")
        terminal.answer("become one memory", "u")
        terminal.answer("Which is true now", "The staging port is 7070.")
        terminal.answer("become one memory", "s")
        terminal.expect("That is all")
        assert terminal.finish() == 0
    listed = [memory["text"] for memory in Remory().json("list")["memories"]]
    assert listed == ["The staging port is 7070.", *reversed(TWINS)]
