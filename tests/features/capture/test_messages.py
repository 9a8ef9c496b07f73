def counts(result):
    return result["added"], result["updated"], result["skipped"]


def test_messages_are_told_apart_by_identity_not_text(engine):
    assert counts(engine.say("a", "yes", "yes")) == (2, 0, 0)
    assert counts(engine.say("b", "yes")) == (1, 0, 0)
    assert counts(engine.say("a", "yes", "yes", "no")) == (1, 0, 2)
    assert counts(engine.agent().say("a", "yes")) == (1, 0, 0)
    assert engine.call("remember", text="yes")["status"] == "created"


def test_a_source_can_replace_its_message(engine):
    engine.say("a", "We meet at noon", speaker="Ann")
    assert counts(engine.say("a", "We meet at dusk", speaker="Ann")) == (0, 1, 0)
    (hit,) = engine.hits("meet")
    assert (hit["text"], hit["source_id"], hit["speaker"]) == ("We meet at dusk", "0", "Ann")


def test_reading_a_source_again_respects_what_the_owner_did(engine):
    engine.say("a", "wrong", "my pin is 1234")
    corrected, forgotten = engine.call("list", order="oldest")["memories"]
    engine.call("update", id=corrected["id"], text="right")
    engine.call("forget", id=forgotten["id"])
    assert counts(engine.say("a", "wrong", "my pin is 1234")) == (0, 0, 2)
    assert engine.listed() == ["right"]


def test_an_undone_import_can_be_run_again(engine):
    engine.call("undo", batch=engine.say("a", "one", "two")["batch"])
    assert engine.listed() == []
    assert counts(engine.say("a", "one", "two")) == (2, 0, 0)


def test_one_bad_message_is_named_and_none_is_stored(engine):
    good = {"id": "1", "conversation": "c", "role": "user", "text": "fine"}
    assert "`messages[1].text`" in engine.refusal("add_messages", messages=[good, good | {"text": ""}]).message
    assert "1000" in engine.refusal("add_messages", messages=[good] * 1001).message
    assert engine.listed() == []


def test_a_repeat_within_one_call_keeps_the_last(engine):
    assert counts(engine.say("a", {"id": "x", "text": "draft"}, {"id": "x", "text": "final"})) == (1, 0, 1)
    assert engine.listed() == ["final"]
