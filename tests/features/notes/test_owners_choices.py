"""What the owner did to a note in Remory outlasts reading its file again."""

import pytest

from tests.features.transfer.imports.files import claude_code_line, run_import, skips, write

GIVEN = {"scope": "project:health", "priority": 1, "title": "Pills", "cue": "at the doctor", "importance": 0.9}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "notes"


@pytest.fixture
def save(engine, folder):
    return lambda files, **arguments: run_import(engine, write(folder, files), **arguments)


def note(engine, words):
    (found,) = [each for each in engine.call("list")["memories"] if words in each["text"]]
    return engine.call("get", id=found["id"])


def test_attributes_outlast_edits_renames_and_moves_to_another_file(engine, save, folder):
    save({"h.md": "# Health\nI take sertraline evry day. #old #draft\n# Car\nblue"})
    id = note(engine, "sertraline")["id"]
    engine.call("update", id=id, tags=["old", "mine"], **GIVEN)
    section = "# Medicine\nI take sertraline every day. #new #draft"
    save({"h.md": f"{section}\n# Car\nblue"}, scope="project:notes")
    (folder / "h.md").rename(folder / "i.md")
    save({})
    save({"a.md": section, "i.md": "# Car\nblue"})
    kept = note(engine, "sertraline every")
    assert (kept["id"], kept["tags"], {name: kept[name] for name in GIVEN}) == (id, ["new", "mine"], GIVEN)
    assert note(engine, "blue")["scope"] == "project:notes"


@pytest.mark.parametrize(("other", "scope"), [("", "project:health"), ("\n# Car\nblue", "global")])
def test_a_new_section_follows_a_moved_file_or_the_section_it_was_split_from(engine, save, other, scope):
    save({"h.md": f"# Health\nSertraline.\nIron.{other}"})
    engine.call("update", id=note(engine, "Iron")["id"], scope="project:health")
    for edit in ("badly", "well"):
        save({"h.md": f"# Health\nSertraline.\n# More\nIron.{other}\n# Sleep\nI sleep {edit}."})
        assert [note(engine, words)["scope"] for words in ("Iron", edit)] == ["project:health", scope]


def test_new_text_under_a_forgotten_heading_is_stored_without_the_forgotten(engine, save):
    save({"a.md": "# Diet\nNo nuts."})
    engine.call("forget", id=note(engine, "nuts")["id"])
    assert save({})["added"] == 0
    for new in ("More fish.", "More beans."):
        save({"a.md": f"# Diet\nNo nuts. {new}"})
        save({})
        assert engine.listed() == [f"# Diet\n{new}"]


def test_an_undone_import_can_be_made_again_from_anywhere(engine, save, folder, tmp_path):
    files = {"boiler.md": "# Boiler\nThe code is on the lid."}
    for place in (write(tmp_path / "old", files), write(folder, files), folder):
        report = run_import(engine, place, **({} if place == folder else {"scope": "project:wrong"}))
        assert report["added"] == 1 and (place != folder or note(engine, "lid")["scope"] == "global")
        engine.call("undo_import", id=report["id"])


def test_notes_in_an_excluded_folder_stay_out(engine, save):
    engine.call("change_settings", patch={"capture.exclude": ["client-*"]})
    save({"client-a/rates.md": "secret", "client-a/CLAUDE.md": "rule", "mine.md": "mine"})
    assert engine.listed() == ["mine"]


def test_what_was_said_during_a_pause_is_not_imported(engine, save):
    engine.sql("INSERT INTO capture_pause (start, until) VALUES (0, NULL)")
    report = save({"s.jsonl": claude_code_line(1, "off the record")})
    assert (engine.listed(), skips(report)) == ([], {"said while capture was paused": 1})
