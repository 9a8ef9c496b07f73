"""The list of imports: their names, the files that they skipped, and all that undoing one takes back."""

from remory.features.notes import watcher
from tests.features.learning.support import fact_texts, talk
from tests.features.transfer.imports.files import claude_code_line, run_import, write
from tests.support.documents import PICTURE, line, pdf
from tests.support.engine import InProcess
from tests.support.reader import OUTDATES
from tests.support.served import wait_for

OLD, NEW = "map tiles come from mapbox", "we dropped mapbox, the county serves map tiles"


def test_names_and_skipped_files_outlast_a_restart_but_not_erasing(tmp_path):
    folder = write(tmp_path / "文件", {f"{n}.bin": b"\0\1\2" for n in range(5)} | {"a.md": "Apples."})
    write(tmp_path, {"diagnosis.pdf": pdf(line("It is benign."), PICTURE)})
    with InProcess() as engine:
        first = run_import(engine, folder)["id"]
        run_import(engine, tmp_path / "diagnosis.pdf")
    with InProcess() as engine:
        listed = engine.call("imports")["imports"]
        assert [each["name"] for each in listed] == ["diagnosis.pdf", "文件"]
        assert listed[0]["skipped"][0]["reason"].startswith("scanned, with no text: page 2 ")
        (skip,) = engine.call("imports", id=first)["imports"][0]["skipped"]
        assert skip["examples"] == [str(folder / f"{n}.bin") for n in range(5)]
        assert engine.call("imports", limit=1)["total"] == 2
        engine.call("erase", id=engine.hits("benign")[0]["id"])
        assert [each["name"] for each in engine.call("imports")["imports"]] == ["(erased)", "文件"]
        assert "diagnosis" not in engine.everything_stored()


def test_undoing_takes_back_what_was_learned_and_brings_back_what_that_replaced(reader, tmp_path):
    reader.marks, reader.changes, reader.relations = {OLD: "fact", NEW: "fact"}, {NEW}, {(OLD, NEW): OUTDATES}
    with InProcess(serving=True) as engine:
        talk(engine, "earlier", OLD, day="2020-01-10")
        report = run_import(engine, write(tmp_path / "in", {"a.jsonl": claude_code_line(1, NEW)}), scope="global")
        engine.settle()
        assert fact_texts(engine) == [NEW]
        engine.call("undo_import", id=report["id"])
        engine.settle()
        assert fact_texts(engine) == [OLD] and engine.call("verify")["problems"] == []


def test_a_watched_folder_takes_documents_names_its_scans_and_is_undone_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(watcher, "_WITHOUT_EVENTS_SECONDS", 0.1)
    folder = write(tmp_path / "in", {"a.md": "Apples."})
    with InProcess(serving=True) as engine:
        report = run_import(engine, folder, watch=True)
        write(folder, {"a.md": "Apples and pears.", "bill.pdf": pdf(line("Due in May.")), "scan.pdf": pdf(PICTURE)})
        wait_for(lambda: set(engine.listed()) == {"Apples and pears.", "Due in May."}, "the document")
        engine.settle()
        (watched,) = engine.call("imports")["watched"]
        assert watched["skipped"][0]["examples"] == [str(folder / "scan.pdf")] and "problem" not in watched
        assert engine.call("undo_import", id=report["id"])["kept"] == 0
        assert engine.listed() == engine.call("imports")["watched"] == []
