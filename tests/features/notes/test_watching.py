import shutil

import pytest

from remory.features.notes import parser, sections, watcher
from remory.store.schema import v2
from tests.features.transfer.imports.files import run_import, write
from tests.support.engine import InProcess
from tests.support.served import wait_for

FILES = {"bees.md": "# Hives\nTwo on the roof, see [[honey]]", "sub/honey.md": "# Jars\nIn the shed\n# Price\nEight"}
TEXTS = {"# Hives\nTwo on the roof, see [[honey]]", "# Jars\nIn the shed", "# Price\nEight"}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(watcher, "_WITHOUT_EVENTS_SECONDS", 0.1)
    return write(tmp_path / "notes", FILES)


@pytest.fixture
def engine(folder):
    with InProcess(serving=True) as running:
        run_import(running, folder, watch=True)
        running.settle()
        yield running


def until_listed(engine, texts):
    wait_for(lambda: set(engine.listed()) == texts, f"the notes to be {texts}", 30)
    engine.settle()


def ids(engine):
    return {memory["title"]: memory["id"] for memory in engine.call("list")["memories"]}


def contents(folder):
    return {path: path.stat().st_mtime_ns for path in (folder, *folder.rglob("*"))}


def test_edits_atomic_saves_renames_and_deletions_are_followed(engine, folder):
    before = ids(engine)
    write(folder, {".honey.tmp": FILES["sub/honey.md"].replace("Eight", "Nine")})
    (folder / ".honey.tmp").replace(folder / "sub/honey.md")
    texts = TEXTS - {"# Price\nEight"} | {"# Price\nNine"}
    until_listed(engine, texts)

    (folder / "sub").rename(folder / "pantry")
    (folder / "pantry/honey.md").unlink()
    write(folder, {"pantry/harvest.md": FILES["sub/honey.md"].replace("Eight", "Ten"), "a/b/new.txt": "New"})
    until_listed(engine, texts := texts - {"# Price\nNine"} | {"# Price\nTen", "New"})
    assert before.items() <= ids(engine).items()
    assert [edge["to_id"] for edge in engine.call("graph", id=before["Hives"])["edges"]] == [before["Jars"]]

    shutil.move(folder / "pantry", folder.parent / "trash")
    until_listed(engine, texts - {"# Jars\nIn the shed", "# Price\nTen"})
    assert engine.call("get", id=before["Jars"])["reason"] == "deleted"
    shutil.move(folder.parent / "trash", folder / "back")
    until_listed(engine, texts)
    assert before.items() <= ids(engine).items() and engine.call("graph", id=before["Hives"])["edges"]


def test_it_catches_up_after_downtime_and_never_writes(folder):
    with InProcess() as engine:
        run_import(engine, folder, watch=True)
        before = ids(engine)
    (folder / "bees.md").unlink()
    (folder / "sub/honey.md").rename(folder / "sub/last year.md")
    write(folder, {"wax.md": "Candles", "settings.txt": '{"key": "NOISE"}', "sub/honey.md": "Afresh"})
    untouched = contents(folder)
    with InProcess(serving=True) as engine:
        engine.settle()
        assert set(engine.listed()) == {"# Jars\nIn the shed", "# Price\nEight", "Candles", "Afresh"}
        assert ids(engine)["Jars"] == before["Jars"]
    assert contents(folder) == untouched


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_a_folder_that_vanishes_is_no_mass_deletion(leaves_mount_point, folder):
    with InProcess() as engine:
        run_import(engine, folder, watch=True)
    away = folder.rename(folder.with_name("away"))
    if leaves_mount_point:
        folder.mkdir()
    with InProcess(serving=True) as engine:
        engine.settle()
        assert set(engine.listed()) == TEXTS
        assert "notes_folder" in [notice["code"] for notice in engine.call("status")["notices"]]
        write(away, {"wax.md": "Candles"}).replace(folder)
        until_listed(engine, TEXTS | {"Candles"})
        assert engine.call("imports")["watched"] == [{"path": str(folder)}]


def test_removing_the_whole_folder_keeps_its_notes_but_emptying_it_does_not(engine, folder):
    shutil.rmtree(folder)
    wait_for(lambda: "problem" in engine.call("imports")["watched"][0], "the folder to be missed")
    assert set(engine.listed()) == TEXTS
    write(folder, {"only.md": "Only"})
    until_listed(engine, {"Only"})
    (folder / "only.md").unlink()
    until_listed(engine, set())


def test_a_file_that_turns_unreadable_keeps_its_notes_and_is_named(engine, folder):
    write(folder, {"bees.md": "Пчёлы на крыше".encode()[:-1]})
    problem = wait_for(lambda: engine.call("imports")["watched"][0].get("problem"), "the problem")
    assert "bees.md" in problem and "UTF-8" in problem and set(engine.listed()) == TEXTS


def test_what_format_1_dropped_is_gained_and_what_it_should_have_dropped_goes(folder, monkeypatch):
    write(folder, {"2026_03_06.md": "---\nphone: 555\n---\nGym", "car.md": "---\na: b\n---\nblue", "old/x.md": "Stale"})
    with monkeypatch.context() as earlier, InProcess() as engine:
        earlier.setattr(parser, "_with_properties", lambda sections, properties: sections)
        earlier.setattr(parser, "date_in_name", lambda name: None)
        earlier.setattr(sections, "_TEXT_VERSION", b"")
        run_import(engine, folder, watch=True)
        before = ids(engine)
        engine.call("update", id=before["car"], text="green")
        with engine.database.write() as connection:
            v2.read_notes_again(connection)
    write(folder, {".obsidian/app.json": '{"userIgnoreFilters": ["old/"]}'})
    with InProcess(serving=True) as engine:
        engine.settle()
        assert set(engine.listed()) == TEXTS | {"---\nphone: 555\n---\nGym", "green"}
        assert engine.call("get", id=before["2026_03_06"])["time"].startswith("2026-03-0")
        assert engine.call("verify")["problems"] == []


def test_unwatching_and_undoing_end_it(engine, folder):
    engine.call("unwatch", path=f"{folder}/")
    assert engine.refusal("unwatch", path=str(folder)).code == "not_found"
    assert set(engine.listed()) == TEXTS
    engine.call("undo_import", id=run_import(engine, write(folder, {"wax.md": "Candles"}), watch=True)["id"])
    assert engine.call("imports")["watched"] == [] and set(engine.listed()) == TEXTS
    assert "not a folder" in engine.refusal("import", path=str(folder / "wax.md"), watch=True).message
