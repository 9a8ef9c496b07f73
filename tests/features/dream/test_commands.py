from tests.cli.conftest import Remory
from tests.features.dream.dreaming import untidy
from tests.support.engine import InProcess
from tests.support.served import wait_for


def test_a_night_from_the_command_line_and_its_diary_in_a_watched_folder(tmp_path):
    with InProcess() as engine:
        untidy(engine)
    remory, notes = Remory(), tmp_path / "notes"
    shown = remory.text("dream", "--no-wait")
    assert "- The office wifi is on channel 6\n  + The office wifi is on channel 11" in shown
    assert "Approved 3 proposals" in remory.text("answer-dream", "approve")
    assert "Keeps happening" in remory.text("insights")
    diary = remory.text("diary")
    (night,) = remory.json("dreams")["dreams"]
    remory.text("undo", night["batch"][:8])
    assert "(undone)" in remory.text("dreams")
    assert "no dream" in remory.error("diary", "abcdef")["message"]

    notes.mkdir()
    (notes / "first.md").write_text("Lentils")
    with InProcess(serving=True) as engine:
        engine.call("import", path=str(notes), watch=True)
        before = engine.listed()
        for name in ("dream.md", "dream.txt"):
            (notes / name).write_text(diary, encoding="utf-8")
        (notes / "last.md").write_text("Lemons")
        wait_for(lambda: "Lemons" in engine.listed(), "the watcher", 60)
        engine.settle()
        assert engine.listed() == ["Lemons", *before]
