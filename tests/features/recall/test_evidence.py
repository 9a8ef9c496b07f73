"""Evidence, and anchors."""

TRIP = (
    "We met on Monday. Dr. Reyes brought cake. We chose SQLite because it needs no server. "
    "The office plants need water. Should we drop SQLite?"
)


def quoted(engine, query, **arguments):
    return [each["text"] for each in engine.call("evidence", query=query, **arguments)["evidence"]]


def test_evidence_is_the_telling_sentence_with_its_place(engine):
    meeting = engine.remember(TRIP)
    engine.remember("SQLite was chosen for its looks.", kind="insight")
    engine.say("c", *({"role": role, "text": "You chose SQLite for speed."} for role in ("assistant", "Assistant")))
    engine.remember("今天天气很好。我们选择北京的机房，因为延迟最低。晚上吃了饺子。")
    (found,) = engine.call("evidence", query="Why did we choose SQLite?")["evidence"]
    assert (found["id"], found["text"]) == (meeting, "We chose SQLite because it needs no server.")
    assert TRIP[found["start"] :].startswith(found["text"])
    assert quoted(engine, "Who brought cake?") == ["Dr. Reyes brought cake."]
    assert quoted(engine, "为什么选择北京的机房？") == ["我们选择北京的机房，因为延迟最低。"]
    assert quoted(engine, "volcano") == []


def test_meaning_finds_a_sentence_that_shares_no_word(with_models, engine):
    engine.remember("The invoice is due on Friday. My cat is called Miso. The train was late again.")
    engine.settle()
    assert quoted(engine, "我的猫叫什么名字？") == ["My cat is called Miso."]
    assert quoted(engine, "Who won the world cup?") == []


def test_evidence_keeps_to_its_budget(engine):
    for number in range(10):
        engine.remember(f"Backup number {number} goes to the cellar.")
    engine.remember("Filler comes first. " * 2000 + "The lighthouse " + "stands and " * 100 + "shines.")
    gathered = engine.call("evidence", query="backup cellar", max_tokens=70)
    assert len(gathered["evidence"]) == 3 and gathered["tokens"] <= 70 and gathered["truncated"]
    gathered = engine.call("evidence", query="lighthouse", max_tokens=40)
    (cut,) = gathered["evidence"]
    assert cut["truncated"] and "lighthouse" in cut["text"] and gathered["tokens"] <= 40


def test_anchors_filter_exactly_and_make_a_timeline(engine):
    started = engine.remember("The task is open", anchor="T-7", time="2026-01-01")
    assert engine.remember("The task is open", anchor="t-7") != started
    engine.remember("The task is done", replaces=started, time="2026-03-01")
    engine.remember("Blocked by review", anchor="T-7", time="2026-02-01")
    engine.call("forget", id=engine.remember("A mistake", anchor="T-7"))
    assert engine.texts("task", anchor="T-7") == ["The task is done"]
    assert sorted(engine.listed(anchor="T-7")) == ["Blocked by review", "The task is done"]
    timeline = engine.call("anchor_timeline", anchor="T-7")["memories"]
    assert [each["text"] for each in timeline] == ["The task is open", "Blocked by review", "The task is done"]
    engine.call("update", id=timeline[1]["id"], anchor="")
    assert engine.listed(anchor="T-7") == ["The task is done"]


def test_a_reason_in_the_next_sentence_is_quoted_too(engine):
    engine.remember("We chose SQLite. It needs no server. It has a feather for a logo. Lunch was late.")
    engine.remember("我们选择了北京的机房。因为延迟最低。晚上吃了饺子。")
    assert quoted(engine, "Why SQLite?") == ["We chose SQLite.", "It needs no server."]
    assert quoted(engine, "为什么选择北京的机房？") == ["我们选择了北京的机房。", "因为延迟最低。"]
