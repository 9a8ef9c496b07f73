"""Files and conversations as wholes."""


def test_moving_a_file_leaves_its_private_section_private(engine, tmp_path):
    (tmp_path / "House.md").write_text("# Roof\nSlate.\n# Safe\nBehind the mirror.\n# Cellar\nDamp.")
    engine.call("import", path=[str(tmp_path / "House.md")])
    (entry,) = engine.call("browse")["entries"]
    assert (entry["title"], entry["whole"]["title"], entry["whole"]["parts"]) == ("Roof", "House", 3)
    safe = engine.call("follow_wikilink", id=entry["id"], target="house#SAFE")["id"]
    engine.call("update", id=safe, scope="private")
    engine.call("change_whole", id=entry["id"], action="move", scope="project:home")
    scopes = [part["scope"] for part in engine.call("read_whole", id=safe)["parts"]]
    assert scopes == ["project:home", "private", "project:home"]
    assert engine.agent().refusal("read_whole", id=entry["id"]).code == "forbidden"


def test_a_conversation_made_private_takes_its_notes_along(engine, reader):
    reader.marks = {"I am allergic to penicillin.": "personal"}
    engine.call("change_settings", patch={"extraction.facts_from": "all"})
    engine.say("c1", "Book the clinic for me. I am allergic to penicillin.", "Thanks")
    engine.call("extract_again", wait=True)
    (note,) = engine.call("browse", conversations=False)["entries"]
    (conversation,) = engine.call("browse", kind="message")["entries"]
    assert "penicillin" in note["text"] and conversation["whole"]["title"].startswith("Book")
    engine.call("change_whole", id=conversation["id"], action="move", scope="private")
    assert engine.agent().call("list")["total"] == 0

    reader.marks = {"I take warfarin.": "personal"}
    for name, text in (("c1", "I take warfarin."), ("c2", "Hello")):
        engine.call("add_messages", messages=[{"conversation": name, "id": "9", "role": "user", "text": text}])
    engine.call("extract_again", wait=True)
    assert [each["text"] for each in engine.agent().call("list")["memories"]] == ["Hello"]
    assert "I take warfarin." in [each["text"] for each in engine.call("list", scope="private")["memories"]]


def test_what_left_recall_comes_back_by_the_reason_for_which_it_left(engine):
    engine.say("c1", "One", "Two", "Three")
    first, second, _ = (turn["id"] for turn in engine.call("list", order="oldest")["memories"])
    engine.call("update", id=first, expires="2001-01-01")
    engine.call("change_whole", id=second, action="forget")
    left = engine.call("browse", inactive=True)["entries"]
    assert [(entry["reason"], entry["whole"]["parts"]) for entry in left] == [("forgotten", 2), ("expired", 1)]
    assert engine.call("browse", inactive=True, containing="THR")["total"] == 1
    engine.call("change_whole", id=second, action="bring_back")
    assert [turn["text"] for turn in engine.call("list", order="oldest")["memories"]] == ["Two", "Three"]


def test_a_wikilink_also_finds_a_memory_by_its_title_or_path(engine):
    titled = engine.call("remember", text="Slate", title="Roof")["id"]
    filed = engine.call("remember", text="Damp", path="house/cellar")["id"]
    found = [engine.call("follow_wikilink", id=titled, target=each) for each in ("roof", "house/cellar", "x", "]]")]
    assert found == [{"id": titled}, {"id": filed}, {}, {}]
