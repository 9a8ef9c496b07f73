import json
import shutil
from pathlib import Path

import pytest

from tests.features.review.asking import conflict, questions
from tests.formats.making import PASSPHRASE
from tests.store.test_projects import git, repository, scope_in
from tests.support.engine import InProcess

TABLES = "mute episode lifted note_file note_folder tool_event reference agent review_item review_source"


def state(engine):
    """All that a change of projects touches, with the projects' numbers left out."""
    rows = {table: sorted(engine.sql(f"SELECT * FROM {table}"), key=repr) for table in TABLES.split()}
    rows["episode"] = engine.sql("SELECT conversation, scope FROM episode ORDER BY n")
    return rows, engine.sql("SELECT id, scope, path, priority, status FROM memory"), engine.call("projects")


def scopes(engine):
    return {memory["text"]: memory["scope"] for memory in engine.call("list", limit=100)["memories"]}


def assert_sound(engine):
    assert not engine.call("verify").get("problems")


def test_a_rename_takes_everything_along_and_so_does_its_undo(engine, tmp_path):
    shop = repository(tmp_path / "shop")
    agent, tip = engine.agent(directory=shop), engine.remember("Tip in cash")
    agent.remember("Orders are in cents", path="money", priority=0)
    agent.call("offload", text="A long log")
    engine.owner_in(shop).call("mute", id=tip)
    engine.call("limit_agent", name="helper", scopes=["global", "project:shop"])
    engine.sql("INSERT INTO note_folder VALUES (?, 'project:shop', ?, 'x')", str(shop), str(shop.stat().st_ino))
    before = state(engine)

    preview = engine.call("rename_project", project="shop", name="商店", preview=True)
    assert state(engine) == before
    done = engine.call("rename_project", project="shop", name="商店")
    assert done == preview | {"batch": done["batch"]} and done["agents"] == ["helper"]
    assert "project:shop" not in repr(state(engine))
    opening = agent.call("context", query="tip in cash")["text"]
    assert "cents" in opening and "cash" not in opening

    undone = engine.call("undo")
    assert state(engine) == before
    redone = engine.call("undo", batch=undone["batch"])
    agent.remember("Refunds take a week")
    engine.call("undo", batch=redone["batch"])
    assert scopes(engine)["Refunds take a week"] == scope_in(engine, shop) == "project:shop"
    assert [each["scope"] for each in engine.call("projects")["projects"]] == ["project:shop"]
    assert_sound(engine)


def test_a_merge_keeps_both_sides_of_a_clash(engine, tmp_path):
    old, new = repository(tmp_path / "old", "https://example.org/old"), repository(tmp_path / "new")
    for folder, pins in ((old, 5), (new, 1)):
        for number in range(pins):
            engine.owner_in(folder).remember(f"Rule {number} of {folder.name}", priority=0, path=f"rules/{number}")
    before = state(engine)
    done = engine.call("merge_projects", project="new", into="project:old")
    assert [(each["path"], each["priority"]) for each in done["adjusted"]] == [("rules/0-new", 1)]
    assert list(scopes(engine).values()) == ["project:old"] * 6
    assert engine.owner_in(new).call("status")["project"] == "project:old"
    assert_sound(engine)
    engine.call("undo", batch=done["batch"])
    assert state(engine) == before


def test_undoing_a_merge_leaves_what_the_target_had(engine, tmp_path):
    scope_in(engine, repository(tmp_path / "shop"))
    engine.remember("Its own", scope="project:named")
    before = state(engine)
    engine.call("undo", batch=engine.call("merge_projects", project="shop", into="named")["batch"])
    assert state(engine) == before


def converse(engine, folder, text, day):
    turn = {"type": "user", "sessionId": text, "cwd": str(folder), "message": {"role": "user", "content": text}}
    file = folder.parent / f"{day}.jsonl"
    file.write_text(
        json.dumps(turn | {"uuid": text, "parentUuid": None, "timestamp": f"2026-03-{day}T10:00:00Z"}) + "\n"
    )
    engine.call("import", path=str(file), wait=True)
    engine.settle()


@pytest.mark.parametrize("by", ["folder", "remote"])
def test_a_split_mends_two_clones_that_ran_together(engine, tmp_path, by):
    bakery, clinic = (repository(tmp_path / name, "https://example.org/starter") for name in ("bakery", "clinic"))
    converse(engine, bakery, "Bread is baked at four", 10)
    converse(engine, clinic, "Patients wait ten minutes", 11)
    engine.agent("claude-code", clinic).remember("Charts are private", time="2026-03-11T10:00:00Z")
    engine.owner_in(bakery).remember("Flour is local")
    # As format 1 left it: one project with both remotes.
    git(clinic, "remote", "set-url", "origin", "git@example.org:ines/clinic.git")
    engine.sql("UPDATE project_alias SET remote = NULL")
    engine.sql("INSERT INTO project_alias (alias, project) VALUES ('remote:example.org/ines/clinic', 1)")
    before = state(engine)

    given = {by: str(clinic) if by == "folder" else "https://example.org/ines/clinic"}
    done = engine.call("split_project", project="bakery", **given)
    moved = {text for text, scope in scopes(engine).items() if scope == "project:clinic"}
    assert moved == {"Patients wait ten minutes", "Charts are private"}
    assert [engine.owner_in(each).call("status")["project"] for each in (bakery, clinic)] == [
        "project:bakery",
        "project:clinic",
    ]
    assert "remote:example.org/ines/clinic" in done["aliases"]
    assert_sound(engine)
    engine.call("undo", batch=done["batch"])
    assert state(engine) == before


def test_a_split_by_time_conversation_and_id(engine):
    for text, time in (("January", "2026-01-10"), ("February", "2026-02-10"), ("April", "2026-04-10")):
        id = engine.remember(text, scope="project:api", time=time)
    turn = {"id": "1", "conversation": "c", "role": "user", "text": "Hello", "time": "2025-01-01"}
    engine.call("add_messages", messages=[turn], scope="project:api")
    chosen = {"since": "February 2026", "until": "March 2026", "conversations": ["c"], "ids": [id]}
    engine.call("split_project", project="api", into="billing", **chosen)
    assert [text for text, scope in scopes(engine).items() if scope == "project:api"] == ["January"]


def test_mistakes_are_refused_with_their_cause(engine, tmp_path):
    shop = repository(tmp_path / "shop")
    scope_in(engine, shop)
    engine.remember("x", scope="project:other")
    for operation, arguments, cause in (
        ("rename_project", {"name": "other"}, "already"),
        ("rename_project", {"name": "global"}, "project's name"),
        ("merge_projects", {"into": "shop"}, "same project"),
        ("merge_projects", {"into": "typo"}, "no project"),
        ("split_project", {"into": "new"}, "Nothing"),
        ("split_project", {"folder": str(shop / "src")}, "inside a repository"),
        ("split_project", {"folder": str(tmp_path / "typo")}, "Nothing"),
        ("split_project", {"remote": "https://example.org/x"}, "not known"),
    ):
        assert cause in engine.refusal(operation, project="shop", **arguments).message


def test_a_split_takes_a_folders_files_and_they_stay_there_when_edited(engine, tmp_path):
    for name in ("thesis", "divorce"):
        (folder := tmp_path / "Documents" / name).mkdir(parents=True)
        (folder / "plan.md").write_text(f"Finish the {name}")
    engine.call("import", path=str(folder.parent), scope="project:Documents", wait=True)
    engine.call("split_project", project="Documents", folder=str(folder))
    (folder / "plan.md").write_text("Settle for the house")
    engine.call("import", path=str(folder.parent), wait=True)
    assert scopes(engine) == {"Finish the thesis": "project:Documents", "Settle for the house": "project:divorce"}


def test_an_open_question_follows_its_project(engine):
    asked = conflict(engine, scope="project:old")["id"]
    done = engine.call("rename_project", project="old", name="new")
    assert [item["id"] for item in questions(engine)] == [asked]
    assert engine.sql("SELECT scope FROM review_item") == [("project:new",)]
    engine.call("undo", batch=done["batch"])
    assert [item["id"] for item in questions(engine)] == [asked]


def test_documents_claims_no_subfolder_in_a_vault_of_format_1(home, tmp_path, monkeypatch):
    monkeypatch.setenv("REMORY_PASSPHRASE", PASSPHRASE)
    shutil.copytree(Path(__file__).parents[2] / "formats/1", home.folder)
    with InProcess() as engine:
        engine.sql("INSERT INTO project VALUES (99, 'project:Documents')")
        engine.sql("INSERT INTO project_alias (alias, project) VALUES (?, 99)", f"path:{tmp_path / 'Documents'}")
        assert scope_in(engine, tmp_path / "Documents/thesis") == "project:thesis"
        engine.call("merge_projects", project="thesis", into="Documents")
        assert scope_in(engine, tmp_path / "Documents/thesis") == "project:Documents"
        assert_sound(engine)
