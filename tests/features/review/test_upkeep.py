from tests.features.review.asking import only, option_ids, questions
from tests.support.engine import MINE, InProcess
from tests.support.served import wait_for

UNSURE = "The wifi channel is probably eleven"
SEARCH = "when are the quokka bins collected"


def use(engine, query, days=3):
    for _ in range(days):
        engine.pass_days(1)
        engine.agent().hits(query)


def test_a_weak_memory_is_asked_about_once_it_is_often_used(engine):
    id = engine.remember(UNSURE, confidence=0.3)
    engine.remember("The wifi router is in the hall")
    assert not questions(engine)
    use(engine, "wifi channel")
    item = only(engine)
    assert (item["kind"], item["memory_ids"], option_ids(item)) == ("weak", [id], ["confirm", "forget"])
    for text, listed, confidence in (
        ("对", UNSURE, 0.95),
        ("不对", None, 0.3),
        ("不对，wifi channel 是六", "wifi channel 是六", 0.95),
    ):
        batch = engine.call("answer", id=item["id"], text=text)["batch"]
        memory = engine.call("get", id=id)
        assert (memory["text"] if memory["status"] == "active" else None, memory["confidence"]) == (listed, confidence)
        assert not questions(engine)
        engine.call("undo", batch=batch)
        assert only(engine)["id"] == item["id"]
    engine.call("update", id=id, confidence=0.9)
    assert not questions(engine)


def test_an_important_memory_that_fades_is_asked_about_once(engine):
    id = engine.remember("The deeds are with the solicitor", importance=0.9)
    engine.remember("The spare key is with Ann", importance=0.9, priority=1)
    engine.remember("The kettle is blue")
    engine.pass_days(60)
    assert not questions(engine)
    engine.pass_days(40)
    item = only(engine)
    assert (item["kind"], item["memory_ids"]) == ("fading", [id])
    engine.call("answer", id=item["id"], option="keep")
    assert engine.call("strength", id=id)["strength"] > 0.99
    engine.pass_days(400)
    assert not questions(engine)


def test_upkeep_comes_a_few_a_day_and_goes_when_the_memory_is_used(engine):
    for text in ("Quokkas smile", "Rome has hills", "Tea needs boiling water", "Owls hunt at dusk", "Ann plays oboe"):
        engine.remember(text, importance=0.8)
    engine.pass_days(100)
    first, *others = questions(engine)
    assert len(others) == 2
    engine.call("answer", id=first["id"], option="forget")
    assert questions(engine) == others
    engine.pass_days(1.1)
    assert len(questions(engine)) == 3
    engine.call("get", id=others[0]["memory_ids"][0])
    assert others[0] not in questions(engine)


def test_a_running_engine_looks_by_itself(home):
    with InProcess(serving=True) as engine:
        engine.remember("The deeds are with the solicitor", importance=0.9)
        engine.pass_days(100)
        engine.remember("The kettle is blue")
        wait_for(lambda: engine.call("status")["questions"] == 1, "a question about the fading memory")


def test_a_mere_heading_that_is_often_used_can_be_filled_in(engine):
    id = engine.remember("Redis migration")
    engine.remember("I use Redis")
    use(engine, "redis")
    item = only(engine)
    assert (item["kind"], item["memory_ids"], item["options"][0]["needs_text"]) == ("gap", [id], True)
    assert "text" in engine.refusal("answer", id=item["id"], option="tell").hint
    engine.call("answer", id=item["id"], option="tell", text="Due in May")
    assert engine.call("get", id=id)["text"] == "Redis migration\nDue in May"


def test_what_agents_keep_missing_is_asked_and_then_found(engine):
    engine.call("limit_agent", name="helper", scopes=[MINE])
    use(engine, SEARCH, days=2)
    assert not questions(engine)
    use(engine, "When are quokka bins collected here?", days=1)
    item = only(engine)
    assert item["kind"] == "gap"
    assert "quokka bins" in item["question"] and "3 times" in item["question"]
    assert only(engine.agent()) == item
    assert not questions(engine.agent("another"))
    engine.call("answer", id=item["id"], text="On Tuesdays")
    assert engine.agent().texts(SEARCH) == ["On Tuesdays"]
    assert not questions(engine)


def test_a_dismissed_gap_is_not_asked_again_even_after_the_log_has_moved_on(engine):
    use(engine, SEARCH)
    engine.call("answer", id=only(engine)["id"], option="dismiss")
    engine.pass_days(60)
    assert not questions(engine)
    use(engine, SEARCH)
    assert not questions(engine)


def test_a_gap_goes_when_it_is_filled_and_its_words_go_with_an_erased_memory(engine):
    use(engine, SEARCH)
    assert only(engine)
    id = engine.remember("The quokka bins are collected on Tuesdays")
    assert not questions(engine)
    engine.call("forget", id=id)
    assert only(engine)
    engine.call("erase", id=id)
    assert not questions(engine)
    assert "quokka" not in engine.everything_stored()


def test_prompts_retries_and_the_owners_searches_are_no_gaps(engine):
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": SEARCH}
    for _ in range(5):
        engine.pass_days(1)
        engine.hits(SEARCH)
        engine.agent().call("context", query=SEARCH)
        engine.agent().call("hook", client="claude-code", event=event)
    for _ in range(3):
        engine.agent().hits(SEARCH)
    assert not questions(engine)
