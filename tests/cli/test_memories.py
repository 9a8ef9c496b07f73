"""Each command on a real vault, as a person reads it and as a script does."""

import json
import subprocess

HOSTILE = "[bold red]x[/] [/oops] :smile: \x1b]0;title\x07 \x1b[2J \x9b1m back\rwards"


def test_json_is_what_rest_returns(served, remory):
    stored = remory.json(
        *("remember", "Deploy", "with", "make", "--kind", "procedure", "--scope", "project:shop", "--title", "Deploy"),
        *("--tag", "ops", "--tag", "a, b", "--keyword", "ship", "--importance", "0.9", "--priority", "0"),
        *("--time", "2026-03-31T09:30:00+08:00"),
    )
    memory = remory.json("get", stored["id"][:8])
    assert memory == served.call("get", id=stored["id"])
    assert (memory["text"], sorted(memory["tags"]), memory["priority"]) == ("Deploy with make", ["a, b", "ops"], 0)
    for command, operation in [("list", "list"), ("stats", "stats"), ("changes", "changes"), ("projects", "projects")]:
        assert remory.json(command) == served.call(operation)
    refused = served.request("POST", "/api/get", {"id": "ffffffff"})[1]["error"]
    assert refused.pop("templates") and remory.error("get", "ffffffff") == refused

    remory.json("update", stored["id"], "--tag", "", "--title", "", input="this belongs to the loop around it\n")
    assert remory.json("get", stored["id"]).keys() == memory.keys() - {"tags", "title"}
    assert remory.json("get", stored["id"])["text"] == "Deploy with make"


def test_the_life_of_a_memory(remory):
    words = remory.text("remember", input="The office is on floor 3\nRing the bell\n").split()
    short = words[1]
    assert (words[0], len(short)) == ("Remembered", 8)
    assert remory.text("remember", "the office is on floor 3 ring the bell").startswith(f"Already known as {short}")

    remory.text("update", short, input="The office is on floor 4\nRing the bell\n")
    remory.text("update", short, "--topic", "work")
    history = remory.text("history", short)
    assert "- The office is on floor 3\n  + The office is on floor 4\n" in history
    assert "topic: (none) -> work" in history
    assert "topic: (none) -> work" in remory.text("history", short, "--limit", "1")

    hint = remory.text("forget", short).partition("(remory ")[2].rstrip(")\n")
    assert remory.text("recall", "office") == ""
    assert "(forgotten) The office is on floor 4 Ring" in remory.text("list", "--status", "archived")
    remory.text(*hint.split())
    assert "  The office is on floor 4\n" in remory.text("recall", "where", "is", "the", "office")
    assert remory.text("get", short).startswith("The office is on floor 4\nRing the bell\n")

    remory.text("forget", short)
    assert remory.text("bring-back", short).startswith(f"Brought back {short}")
    assert "floor 4" in remory.text("context", "-", input="office floor")
    assert "where is the office" in remory.text("recall-log")

    assert "floor 4" in remory.text("erase", short, "--preview")
    assert remory.text("erase", short, "--yes").startswith("Erased 1 memory")
    assert remory.error("get", short)["code"] == "not_found"


def test_a_change_that_changes_nothing_says_so_and_offers_no_undo(remory):
    identifier = remory.json("remember", "The kettle is blue")["id"]
    for command in ("forget", "bring-back"):
        assert "remory undo" in remory.text(command, identifier)
        assert remory.text(command, identifier) == f"Nothing changed: {identifier[:8]} was so already.\n"


def test_undo_alone_walks_back_one_batch_at_a_time(remory):
    remory.remember("first")
    remory.remember("second")
    assert "remember by owner" in remory.text("undo")
    assert [memory["text"] for memory in remory.json("list")["memories"]] == ["first"]
    redo = remory.json("undo")["batch"]
    assert remory.text("changes").count("remember (undone)") == 2
    assert remory.error("undo")["message"] == "There is nothing to undo."
    remory.text("undo", redo[:8])
    assert remory.json("list")["total"] == 1


def test_links_merges_and_figures(remory):
    api, database = remory.remember("The API", "--tag", "core"), remory.remember("The database")
    assert remory.text("link", api, database, "--relation", "depends_on", "--note", "for orders").startswith("Linked")
    assert [api[:8], "depends_on", database[:8]] in [row.split()[:3] for row in remory.text("graph", api).splitlines()]
    assert remory.text("unlink", api, database).startswith("Removed 1 link")
    assert ["core", "1"] in [row.split() for row in remory.text("stats").splitlines()]

    assert "For more: --offset 1" in remory.run("list", "-n", "1").stderr
    merged = remory.json("merge", api, database, "--text", "-", input="The API and its database\n")
    assert remory.json("get", merged["id"])["text"] == "The API and its database"
    assert remory.text("retry-jobs") == "Queued 0 jobs again.\n"


def test_stored_text_is_neither_markup_nor_terminal_codes(remory):
    identifier = remory.remember(HOSTILE, "--title", HOSTILE, "--tag", HOSTILE, "--priority", "0")
    for command in (["get", identifier], ["list"], ["recall", "wards"], ["history", identifier], ["stats"]):
        shown = remory.text(*command)
        assert "[bold red]x[/] [/oops] :smile: \\x1b]0;title\\x07" in shown
        assert not set(shown) & set("\x1b\x07\x9b\r")
    as_json = remory.text("get", identifier, "--json")
    assert json.loads(as_json)["text"] == HOSTILE and "\x9b" not in as_json


def test_the_working_directory_decides_the_project(remory, tmp_path, monkeypatch):
    subprocess.run(["git", "init", "--quiet", tmp_path / "shop"], check=True)
    monkeypatch.chdir(tmp_path / "shop")
    assert remory.json("remember", "Orders are in cents")["scope"] == "project:shop"
    assert "project:shop" in remory.text("projects")


def test_a_deleted_working_directory_is_no_project(remory, tmp_path, monkeypatch):
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    (tmp_path / "gone").rmdir()
    assert remory.json("remember", "Still works")["scope"] == "global"


def test_messages_go_in_batches_and_a_broken_file_stores_none(remory, tmp_path):
    turns = [{"id": str(n), "conversation": "c", "role": "user", "text": f"第 {n} turn"} for n in range(1200)]
    path = tmp_path / "chat.jsonl"
    path.write_text("\r\n".join(map(json.dumps, turns)) + "\r\n{broken", encoding="utf-16")
    assert "Line 1201" in remory.error("add-messages", path)["message"]
    assert remory.json("status")["memories"] == 0

    added = remory.json("add-messages", "--source", "desk", input=json.dumps(turns))
    assert (added["added"], len(added["batches"])) == (1200, 2)
    again = remory.text("add-messages", "-", input=json.dumps({"messages": turns[:3], "source": "desk"}))
    assert again == "Added 0 messages, updated 0, skipped 3\n"


def test_with_no_engine_running_recall_first_embeds_what_is_pending(with_models, remory):
    turns = [
        {"id": str(n), "conversation": str(n), "role": "user", "text": text}
        for n, text in enumerate(["Lunch is at noon", "The app crashes on launch when the cache is stale", "I ski"])
    ]
    remory.json("add-messages", input=json.dumps(turns))
    assert remory.json("recall", "program fails during startup")["results"][0]["source_id"] == "1"
    remory.remember("One more to embed")
    assert remory.json("status", "--wait")["pending_jobs"] == 0
    assert remory.json("stats")["embedded"] == 4


def test_recall_names_a_turns_conversation_but_not_the_key_of_a_notes_file(remory, tmp_path):
    (note := tmp_path / "garden.md").write_text("# Garden\n\nWater the roses on Sunday.\n")
    remory.text("import", note)
    remory.json(
        "add-messages", input=json.dumps([{"id": "1", "conversation": "weekend", "role": "user", "text": "roses"}])
    )
    keys = {hit["kind"]: hit["conversation"] for hit in remory.json("recall", "roses")["results"]}
    shown = remory.text("recall", "roses")
    assert "Water the roses" in shown and keys["note"] not in shown and "weekend" in shown
