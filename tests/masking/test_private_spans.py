"""`<private>` spans on each way in, and text that is made private after it was stored."""

import pytest

from remory.masking import drop_private, part_private

BEFORE = "Ann is on leave for quokka surgery until May."
AFTER = "Ann is on leave <private>for quokka surgery </private>until May."
PUBLIC = "Ann is on leave until May."


def is_stored(engine, word):
    return word in str(engine.everything_stored())


def assert_gone(engine):
    assert not is_stored(engine, "quokka")
    assert engine.call("verify")["problems"] == []


def imported(engine, path):
    return engine.call("import", path=str(path), wait=True)


@pytest.mark.parametrize(
    "text",
    [
        "Run `keygen <public> <private>` first",
        "Use ``a ` <private>`` here",
        "```sh\nkeygen <private>\n```\nThen wait",
        "- step\n  ~~~\n  <private>x</private>\n  ~~~\nDone",
        "````\n```\n<private>\n````\nDone",
    ],
)
def test_a_tag_in_code_is_text(text):
    assert drop_private(text) == text


@pytest.mark.parametrize(
    "text", ["it`s <private>x</private> and `b`", "```\nopen <private>x</private>", "<private>`</private>` x</private>"]
)
def test_stray_backticks_give_nothing_away(text):
    assert "x" not in drop_private(text)


def test_an_unclosed_tag_in_a_note_hides_to_the_end_of_its_section():
    note = "# A\na <private>x\n```\n# x\n```\nx\n# B\nb <private>x\n# x\n</private>c"
    parted = part_private(note, has_sections=True)
    assert parted.public == "# A\na \n\n# B\nb c"
    assert parted.kinds == ("unclosed-private-span", "private-span")


def test_every_write_leaves_a_span_out_and_says_so(engine):
    ids = [engine.remember("Tea is at four"), engine.remember("Cake is at five")]
    for operation, arguments in (
        ("remember", {"text": AFTER, "title": AFTER, "cue": AFTER, "tags": ["<private>quokka</private>"]}),
        ("update", {"id": ids[0], "topic": AFTER}),
        ("merge", {"ids": ids, "text": f"Tea. {AFTER}"}),
        ("offload", {"text": AFTER}),
        ("add_messages", {"messages": [{"id": "1", "conversation": "c", "role": "user", "text": AFTER}]}),
    ):
        assert engine.call(operation, **arguments)["masked"] == ["private-span"]
    assert engine.call("remember", text="Bo left <private>quokka")["masked"] == ["unclosed-private-span"]
    assert "is private" in engine.refusal("remember", text="<private>quokka</private>").message
    assert_gone(engine)


def test_the_scope_private_keeps_a_span(engine):
    id = engine.remember(AFTER, scope="private")
    engine.call("update", id=id, text=f"{AFTER} Or June.")
    assert engine.listed(scope="private") == [f"{AFTER} Or June."]


@pytest.mark.parametrize("after", [AFTER, AFTER.replace("for quokka", "for her quokka knee")])
def test_an_update_takes_the_words_out_of_history_and_keeps_the_rest(engine, after):
    id = engine.remember("Ann is at work.")
    engine.call("update", id=id, text=BEFORE)
    engine.hits("quokka surgery")
    batch = engine.call("update", id=id, text=after)["batch"]
    versions = engine.call("history", id=id)["versions"]
    assert [each["operation"] for each in versions] == ["update", "update", "remember"]
    assert [versions[at]["memory"]["text"] for at in (0, 2)] == [PUBLIC, "Ann is at work."]
    assert "erased" in engine.refusal("undo", batch=batch).message
    assert_gone(engine)


def test_a_span_that_was_never_stored_leaves_the_change_undoable(engine):
    id = engine.remember("Ann is at work.")
    engine.call("undo", batch=engine.call("update", id=id, text=AFTER)["batch"])
    assert engine.listed() == ["Ann is at work."]


def test_what_was_replaced_or_merged_loses_the_words(engine):
    old = engine.remember("安下周做quokka手术。她五月回来。")
    new = engine.remember("<private>安下周做quokka手术。</private>她五月回来。", replaces=old)
    engine.call("merge", ids=[new, engine.remember(BEFORE)], text=AFTER)
    assert not is_stored(engine, "手术")
    assert_gone(engine)


def test_an_agent_cannot_destroy_the_owners_words_by_hiding_them(engine):
    agent, id = engine.agent(), engine.remember(BEFORE)
    agent.call("update", id=id, text=AFTER)
    assert "quokka" not in str((agent.call("history", id=id), agent.hits("Ann quokka"), agent.call("changes")))
    assert engine.listed(scope="private") == [BEFORE]


@pytest.mark.parametrize("after", [AFTER, f"<private>{BEFORE}</private>"])
def test_a_turn_that_is_sent_again_loses_the_words(engine, after):
    engine.say("c", BEFORE)
    assert is_stored(engine, "quokka")
    engine.say("c", after)
    assert_gone(engine)


def test_reading_a_transcript_again_does_not_bring_back_what_an_update_hid(engine):
    engine.say("c", BEFORE)
    engine.call("update", id=engine.hits("Ann")[0]["id"], text=AFTER)
    engine.say("c", BEFORE)
    assert_gone(engine)


def test_an_edited_note_loses_the_words_and_keeps_the_owners_tags(engine, tmp_path):
    note = tmp_path / "ann.md"
    note.write_text(f"# Leave\n{BEFORE}\n# Quokka\nThe ward is B.\n# Desk\nBy the window.\n")
    imported(engine, note)
    engine.call("update", id=(id := engine.hits("Ann leave")[0]["id"]), tags=["mine"])
    note.write_text(f"# Leave\n{AFTER}\n<private>\n# Quokka\nThe ward is B.\n</private>\n# Desk\nBy the door.\n")
    assert ["<private>" in each["reason"] for each in imported(engine, note)["skipped"]] == [True]
    note.write_text(note.read_text().replace("May", "June"))
    imported(engine, note)
    assert engine.call("history", id=id)["versions"][0]["memory"]["tags"] == ["mine"]
    assert_gone(engine)
