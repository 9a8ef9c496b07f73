"""Importing into a vault that has some of it already."""

import pytest

from remory.features.capture import ingest
from remory.features.transfer.systems.writer import BOTH_CHANGED, NO_ROOM_TO_PIN, PATH_TAKEN
from tests.features.transfer.export.scene import carry, fill, skips, versions
from tests.support.reader import give_reader


def test_no_edit_on_either_side_is_lost(engine, other, file):
    there, here, both, late, gone = (engine.remember(f"{word} 0") for word in ("there", "here", "both", "late", "gone"))
    engine.call("link", from_id=there, to_id=here)
    carry(engine, other, file)
    other.call("unlink", from_id=there, to_id=here)
    other.call("forget", id=gone)
    for id in (here, both):
        other.call("update", id=id, text="ours")
    for id in (there, both, late, gone):
        engine.call("update", id=id, text="theirs")
    other.call("update", id=late, text="ours")

    report = carry(engine, other, file)
    assert (report["updated"], report["known"], report["links"], skips(report)) == (4, 1, 0, {BOTH_CHANGED: 3})
    assert versions(other, there) == ["theirs", "there 0"]
    assert versions(other, here) == ["ours", "here 0"]
    assert versions(other, both) == ["theirs", "ours", "both 0"]
    assert versions(other, late) == ["ours", "theirs", "ours", "late 0"]
    assert other.call("get", id=gone)["status"] == "archived" and "theirs" in versions(other, gone)
    assert other.call("import", path=str(file))["known"] == 5

    other.call("undo_import", id=report["id"])
    assert [versions(other, id)[0] for id in (there, both)] == ["there 0", "ours"]
    other.call("import", path=str(file))
    assert [versions(other, id)[0] for id in (there, both, late)] == ["theirs", "theirs", "ours"]
    assert other.call("verify")["ok"]


def test_a_replacement_takes_the_path_of_what_it_replaced(engine, other, file):
    old = engine.remember("Ship on Tuesdays", path="release", priority=0)
    carry(engine, other, file)
    new = engine.remember("Ship on Fridays", replaces=old)
    assert carry(engine, other, file)["skipped"] == []
    assert (other.call("get", id=new)["path"], other.call("get", id=old)["superseded_by"]) == ("release", new)


def test_a_taken_path_or_pin_costs_no_memory(engine, other, file):
    theirs = engine.remember("theirs", path="plan", priority=0)
    for number in range(5):
        other.remember(f"ours {number}", path=f"plan{number or ''}", priority=0)
    assert skips(carry(engine, other, file)) == {PATH_TAKEN: 1, NO_ROOM_TO_PIN: 1}
    now, before = (each["memory"] for each in other.call("history", id=theirs)["versions"])
    assert (now.get("path"), now["priority"], before["path"], before["priority"]) == (None, 2, "plan", 0)
    assert other.call("import", path=str(file))["known"] == 1


def test_what_was_erased_is_in_no_export_and_no_export_brings_it_back(engine, file, tmp_path):
    ids = fill(engine)
    engine.call("export", path=str(file))
    engine.call("entities")
    for name in ("steps", "part", "bob"):
        engine.call("erase", id=ids[name])
    engine.call("erase", id=ids["fact"], sources=True)
    report = engine.call("import", path=str(file))
    assert (report["added"], report["skipped"]) == (0, [])
    engine.call("export", path=str(file))
    engine.call("export_views", path=str(tmp_path / "views"))
    written = "".join(path.read_text() for path in (file, *(tmp_path / "views").iterdir())).lower()
    for word in ("deploy", "shop uses", "bobby", "robert", "green tea", ids["steps"]):
        assert word not in written
        assert word == ids["steps"] or word not in engine.everything_stored()


def test_what_another_vault_made_from_an_erased_memory_stays_out(engine, other, file):
    parts = [engine.remember(text) for text in ("Ann has asthma", "Ann cycles")]
    carry(engine, other, file)
    other.call("erase", id=parts[0])
    merged = engine.call("merge", ids=parts)["id"]
    engine.call("merge", ids=[merged, engine.remember("Ann sings")])
    carry(engine, other, file)
    assert "asthma" not in other.everything_stored()
    assert sorted(other.listed()) == ["Ann cycles", "Ann sings"]


def test_turns_and_facts_that_both_vaults_stored_are_one(engine, other, file):
    for side in (engine, other):
        side.call("change_settings", patch={"extraction.facts_from": "all"})
        turns = ("I prefer green tea.", "I prefer aisle seats.", "I prefer dark themes.")
        give_reader(side, dict.fromkeys(turns, "preference"))
        side.say("chat", *turns, time="2026-03-01T10:00:00Z")
        side.call("extract_again", wait=True)
    by_text = {(each["kind"], each["text"]): each["id"] for each in other.call("list")["memories"]}
    other.call("erase", id=by_text["message", "I prefer aisle seats."])
    other.call("erase", id=by_text["preference", "I prefer dark themes."])
    (turn,) = (each["id"] for each in engine.call("list", kind="message")["memories"] if "tea" in each["text"])
    engine.call("link", from_id=engine.remember("Order sencha"), to_id=turn)
    before = other.listed()
    report = carry(engine, other, file)
    assert (report["added"], report["updated"], report["links"]) == (1, 0, 1)
    assert other.listed() == ["Order sencha", *before]


def test_projects_are_known_by_their_remotes(engine, other, file):
    for side, projects in ((engine, {"api": "a/api", "web": "a/web"}), (other, {"api": "b/api", "site": "a/web"})):
        for n, (name, remote) in enumerate(projects.items(), 1):
            side.sql("INSERT INTO project VALUES (?, ?)", n, f"project:{name}")
            side.sql("INSERT INTO project_alias (alias, project) VALUES (?, ?)", f"remote:example.org/{remote}", n)
    ids = [engine.remember(f"About the {name}", scope=f"project:{name}") for name in ("api", "web")]
    carry(engine, other, file)
    assert [other.call("get", id=id)["scope"] for id in ids] == ["project:api-2", "project:site"]
    assert other.call("import", path=str(file))["known"] == 2


def test_captured_turns_are_not_summarised_again(engine, other, file):
    with engine.engine._vault.change(ingest.CAPTURE, "capture") as batch:
        ingest.store(batch, "codex", "global", [ingest.Turn("c", "1", "user", "Fix the build")], ingest.Tally())
    carry(engine, other, file)
    assert [side.sql("SELECT pending FROM episode") for side in (engine, other)] == [[(1,)], [(0,)]]


@pytest.mark.parametrize("order", ["export first", "notes first", "notes moved"])
def test_notes_and_an_export_of_them_are_one(engine, other, file, tmp_path, order):
    notes = tmp_path / "notes"
    notes.mkdir()
    (notes / "garden.md").write_text("# Garden\n## Pears\nPrune in March.\n## Plums\nPrune in June. #stone\n")
    engine.call("import", path=str(notes))
    if order == "notes first":
        other.call("import", path=str(notes))
    else:
        engine.call("update", id=engine.hits("plums")[0]["id"], text="Prune plums in July.")
    carry(engine, other, file)
    if order == "notes moved":
        notes = notes.rename(tmp_path / "elsewhere")
    for path in (notes, file, notes):
        assert other.call("import", path=str(path))["added"] == 0
    assert other.listed(status="any") == engine.listed()
