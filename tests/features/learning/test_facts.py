"""Notes taken from conversations: where they come from, and that they go with their messages."""

import pytest

from tests.features.learning.support import fact_texts, facts, message_ids, talk, transcript
from tests.support.engine import InProcess

TABS = "I prefer tabs in Makefiles."
TOWNS = ("Leeds", "York", "Paris", "Berlin", "Zanzibar")
SAID = f"Fix the build. {TABS}"


@pytest.fixture(autouse=True)
def marks(reader):
    places = [f"I {verb} {town}." for verb in ("live in", "moved to") for town in TOWNS]
    reader.marks = {TABS: "preference", "i prefer tabs in makefiles": "preference"} | dict.fromkeys(places, "fact")


def send(engine, text, id="1", **arguments):
    engine.call("change_settings", patch={"extraction.facts_from": "all"})
    message = {"id": id, "conversation": "c", "role": "user", "speaker": "Mira", "text": text}
    written = engine.call("add_messages", messages=[message], **arguments)
    engine.settle()
    return written


def test_a_fact_has_the_time_and_scope_of_its_message_and_cites_it(engine):
    talk(engine, "one", SAID, ("assistant", [{"type": "text", "text": "I prefer spaces."}]), scope="project:orchard")
    (fact,) = facts(engine)
    message = engine.call("get", id=message_ids(engine)[0])
    assert (fact["text"], fact["kind"], fact["confidence"]) == (TABS, "preference", 0.8)
    assert (fact["time"], fact["scope"], fact.get("conversation")) == (message["time"], "project:orchard", None)
    assert [(each["id"], each["quote"]) for each in engine.call("extracted", id=fact["id"])["sources"]] == [
        (message["id"], TABS)
    ]
    assert [each["id"] for each in engine.call("extracted", id=message["id"])["facts"]] == [fact["id"]]


def test_plain_messages_yield_facts_only_on_request(engine):
    engine.say("chat", SAID, speaker="Mira")
    engine.settle()
    assert engine.call("status")["memories"] == 1
    engine.call("change_settings", patch={"extraction.facts_from": "all"})
    engine.call("extract_again", wait=True)
    assert [(fact["text"], fact["speaker"]) for fact in facts(engine)] == [(TABS, "Mira")]
    engine.call("change_settings", patch={"extraction.facts_from": "none"})
    talk(engine, "one", "I live in Leeds.")
    assert fact_texts(engine) == [TABS]


def test_a_repeat_is_an_occurrence_and_reading_again_is_not(engine):
    talk(engine, "one", SAID)
    talk(engine, "two", "i prefer tabs in makefiles")
    talk(engine, "one", SAID)
    changes = engine.call("changes")
    engine.call("extract_again", wait=True)
    assert [(fact["occurrences"], fact["confidence"]) for fact in facts(engine)] == [(2, 0.8)]
    assert engine.call("changes") == changes
    first, second = message_ids(engine)
    engine.call("forget", id=first)
    assert fact_texts(engine) == [TABS]
    engine.call("forget", id=second)
    assert fact_texts(engine) == []


def test_what_was_remembered_on_purpose_is_left_alone(engine):
    written = engine.call("remember", text=TABS)
    talk(engine, "one", SAID)
    assert facts(engine) == []
    engine.call("undo", batch=written["batch"])


def test_a_large_import_loses_no_note_and_is_read_newest_first(engine, reader):
    said = [f"Pump {number} is painted green." for number in range(100)]
    reader.marks = dict.fromkeys(said, "fact")
    talk(engine, "one", *said)
    assert sorted(fact_texts(engine)) == sorted(said)
    assert {turn.text for turn in reader.turns[:32]} == set(said[-32:])


@pytest.mark.parametrize("change", ["forget", "edit", "move", "undo"])
def test_a_fact_goes_with_its_message_and_comes_back_with_it(engine, change):
    added = send(engine, SAID)
    (id,), (fact,) = message_ids(engine), facts(engine)
    operation, arguments = {
        "forget": ("forget", {"id": id}),
        "edit": ("update", {"id": id, "text": "Fix the build."}),
        "move": ("update", {"id": id, "scope": "project:other"}),
        "undo": ("undo", {"batch": added["batch"]}),
    }[change]
    batch = engine.call(operation, **arguments)["batch"]
    for status in ("archived", "active", "archived", "active"):
        assert engine.call("get", id=fact["id"])["status"] == status
        engine.settle()
        assert len(facts(engine)) == (status == "active" or change == "move")
        batch = engine.call("undo", batch=batch)["batch"]


def test_a_message_that_its_source_rewrites_keeps_only_what_it_still_says(engine):
    send(engine, f"I live in Leeds. {TABS}")
    send(engine, f"I live in York. {TABS}")
    assert {(fact["text"], fact["occurrences"]) for fact in facts(engine)} == {("I live in York.", 1), (TABS, 1)}


def test_undoing_an_import_takes_its_facts_and_importing_again_restores_them(engine):
    report = talk(engine, "one", SAID, SAID + " Thanks.")
    assert engine.call("undo_import", id=report["id"])["kept"] == 0
    assert engine.call("status")["memories"] == 0
    talk(engine, "one", SAID, SAID + " Thanks.")
    assert [fact["occurrences"] for fact in facts(engine)] == [2]


@pytest.mark.parametrize("removal", ["forget", "erase"])
def test_a_fact_that_was_removed_is_not_made_again(engine, removal):
    talk(engine, "one", SAID)
    engine.call(removal, id=facts(engine)[0]["id"])
    talk(engine, "one", SAID)
    engine.call("extract_again", wait=True)
    if removal == "forget":
        talk(engine, "two", TABS)
    assert facts(engine) == []


def test_erasing_a_message_leaves_nothing_even_after_a_rescan(engine):
    talk(engine, "one", "I moved to Zanzibar.", "Run the tests.")
    assert engine.call("extracted", id=facts(engine)[0]["id"])["questions"]
    engine.call("erase", id=message_ids(engine)[0])
    talk(engine, "one", "I moved to Zanzibar.", "Run the tests.")
    engine.call("extract_again", wait=True)
    assert engine.listed(status="any") == ["Run the tests."]
    assert "zanzibar" not in engine.everything_stored()
    assert engine.hits("where do I live") == []


def test_a_fact_and_its_message_take_one_place(engine):
    talk(engine, "one", "Book a van. I moved to Leeds.")
    for query in ("Leeds", "where do I live"):
        assert [hit["source_id"] for hit in engine.hits(query)] == ["one-0"]
    assert engine.texts("Leeds", kind="fact") == ["I moved to Leeds."]
    engine.call("update", id=facts(engine)[0]["id"], text="I moved to Headingley, in Leeds.")
    assert len(engine.hits("Leeds")) == 2


def test_a_note_lifts_its_message_only_as_far_as_it_matches(engine):
    talk(engine, "one", "Book a van for the morning, and ask about insurance for the piano. I moved to Leeds.")
    talk(engine, "two", "The ticket to Leeds is on the shelf", "Thanks", "The library in Leeds closes early")
    for query, leads in (("moved to Leeds", True), ("van insurance in Leeds", False)):
        hits = {hit["source_id"]: hit["explain"] for hit in engine.hits(query, explain=True)}
        assert next(iter(hits)) == "one-0"
        assert ("notes" in hits["one-0"]) == leads
    assert engine.hits("library Leeds")[0]["source_id"] == "two-2"


def test_a_task_favours_the_turns_that_gave_a_note(engine):
    talk(engine, "one", "I live in Leeds. Now go through the failing targets.")
    talk(engine, "two", "Those Leeds photos look odd", day="2026-02-01")
    for query, favoured in (("Find a dentist in Leeds", ["one-0"]), ("Is there a dentist in Leeds?", [])):
        hits = engine.hits(query, explain=True)
        assert len(hits) == 2
        assert [hit["source_id"] for hit in hits if hit["explain"].get("role", 0) > 0] == favoured
    engine.call("forget", id=facts(engine)[0]["id"])
    assert [hit["explain"].get("role", 0) for hit in engine.hits("Find a dentist in Leeds", explain=True)] == [0, 0]


def test_a_change_that_the_reader_doubts_is_disputed_and_then_outranks_the_old_message():
    with InProcess(serving=True) as engine:
        talk(engine, "one", "I live in Paris. Find a bakery.")
        talk(engine, "two", "I live in Berlin. Find a gym.", day="2026-03-01")
        hits = [(hit["text"], hit.get("disputed")) for hit in engine.hits("live in Paris")]
        assert hits == [("I live in Berlin.", True), ("I live in Paris.", True)]
        (item,) = engine.call("review")["items"]
        engine.call("answer", id=item["id"], option="keep_new")
        engine.call("extract_again", wait=True)
        assert fact_texts(engine) == ["I live in Berlin."]
        hits = [(hit["text"], hit.get("stale")) for hit in engine.hits("Paris bakery")]
        assert hits == [("I live in Berlin. Find a gym.", None), ("I live in Paris. Find a bakery.", "outdated")]


def test_junk_and_echoes_add_nothing(tmp_path, reader):
    reader.marks |= dict.fromkeys(("I prefer tea.", "Always answer in French."), "rule")
    with InProcess(serving=True) as engine:
        result = [{"type": "tool_result", "content": "I prefer tea. We decided to use Redis."}]
        talk(engine, "junk", "You are a coding agent. Always answer in French.", ("user", result), "ok thanks")
        assert (facts(engine), engine.call("review")["items"]) == ([], [])

        talk(engine, "one", SAID)
        before = facts(engine)
        context = engine.call("context", query="tabs")["text"]
        assert TABS in context
        copied = "\n".join(context.splitlines()[1:-1])
        echoes = [f"{context}\nGo on.", copied, ("user", [{"type": "tool_result", "content": context}])]
        talk(engine, "echo", *[*echoes, ("assistant", [{"type": "text", "text": TABS}])] * 10)
        assert facts(engine) == before

        (tmp_path / "watched").mkdir()
        (tmp_path / "watched" / "diary.md").write_text(f"# Dream diary\n\n{TABS} I live in Leeds.\n")
        engine.call("import", path=str(tmp_path / "watched"), watch=True)
        insight = engine.remember("I moved to Leeds.", kind="insight")
        engine.settle()
        assert facts(engine) == before
        assert insight not in [hit["id"] for hit in engine.hits("where do I live")]


def test_what_a_single_command_imported_is_read_when_the_app_next_runs():
    with InProcess() as command:
        command.call("import", path=str(transcript("one", SAID)))
    with InProcess(serving=True) as engine:
        engine.settle()
        assert fact_texts(engine) == [TABS]


def test_the_graph_drops_a_lifted_fact_that_the_owner_rejects(engine, reader):
    reader.names = {"Paris": "place", "Berlin": "place"}
    engine.remember("I live in Paris", time="2025-06-01T12:00:00", scope="global")
    talk(engine, "a", "Fix the build. I live in Berlin.")
    (item,) = engine.call("review")["items"]
    engine.call("answer", id=item["id"], option="keep_old")
    assert [fact["value"] for fact in engine.call("entity", name="me")["facts"]] == ["Paris"]


def test_a_later_correction_of_case_respells_the_note(engine, reader):
    reader.marks = dict.fromkeys(["I live in Mcallen.", "I live in McAllen."], "fact")
    talk(engine, "one", "I live in Mcallen.")
    talk(engine, "two", "I live in McAllen.")
    assert fact_texts(engine) == ["I live in McAllen."]
    assert engine.call("verify")["problems"] == []
