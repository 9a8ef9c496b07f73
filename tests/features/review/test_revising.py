"""One current truth: Remory revises its own notes, asks about the rest, and marks the messages behind them."""

import pytest

from tests.features.learning.support import fact_texts, facts, message_ids, talk
from tests.support.engine import InProcess
from tests.support.reader import OUTDATES, PERHAPS_OUTDATES, SAME, STANDS

OLD, NEW = "map tiles come from mapbox", "we dropped mapbox, the county serves map tiles"
AGAIN = "mapbox has the map tiles"


@pytest.fixture
def engine(home, reader):
    reader.marks = dict.fromkeys((OLD, NEW, AGAIN), "fact")
    reader.changes = {OLD, NEW, AGAIN}
    reader.relations = {(OLD, NEW): OUTDATES, (NEW, OLD): OUTDATES, (OLD, AGAIN): SAME, (AGAIN, NEW): OUTDATES}
    with InProcess(serving=True) as running:
        yield running


def say(engine, text, month):
    talk(engine, f"month-{month}", f"Zoom in. {text}", day=f"2026-{month:02}-10")


def marks(engine, query, **arguments):
    return [(hit["text"].removeprefix("Zoom in. "), hit.get("stale")) for hit in engine.hits(query, **arguments)]


def revision(engine):
    (batch,) = (each["batch"] for each in engine.call("changes")["batches"] if each["operation"] == "revise")
    return batch


def questions(engine):
    return [item["kind"] for item in engine.call("review")["items"]]


def volunteered(engine, query="map tiles mapbox"):
    engine.call("change_settings", patch={"recall.display.min_display_score": 0})
    return engine.call("context", query=query)["text"]


@pytest.mark.parametrize("order", [1, -1], ids=["as it is said", "newest first"])
def test_a_change_supersedes_the_older_note_with_no_question(engine, order):
    for text, month in [(OLD, 1), (NEW, 6)][::order]:
        say(engine, text, month)
    assert (fact_texts(engine), questions(engine)) == ([NEW], [])
    assert marks(engine, "map tiles come from") == [(NEW, None), (OLD, "outdated")]
    assert NEW in volunteered(engine) and OLD not in volunteered(engine)
    assert engine.call("verify")["problems"] == []


def test_undoing_it_keeps_both_for_good(engine):
    say(engine, OLD, 1)
    say(engine, NEW, 6)
    engine.call("undo", batch=revision(engine))
    engine.call("extract_again", wait=True)
    engine.settle()
    engine.call("dream", wait=True)
    assert (fact_texts(engine), questions(engine)) == ([OLD, NEW], [])
    assert all(stale is None for _, stale in marks(engine, "map tiles"))


def test_what_was_said_last_holds_even_if_it_was_also_said_first(engine):
    for text, month in ((OLD, 1), (OLD, 9), (NEW, 6)):
        say(engine, text, month)
    assert fact_texts(engine) == [OLD]


def test_a_question_about_a_past_date_gets_that_dates_answer(engine):
    say(engine, OLD, 1)
    say(engine, NEW, 6)
    assert marks(engine, "did the county serve map tiles in March 2026")[0] == (OLD, "outdated")
    assert marks(engine, "where did map tiles come from in August 2026")[0] == (NEW, None)
    assert marks(engine, "map tiles", as_of="March 2026") == [(OLD, None)]
    assert OLD not in volunteered(engine, "map tiles in March 2026")


def test_a_replaced_memory_also_answers_for_its_time_within_the_filters(engine):
    paris = engine.remember("I live in Paris", time="2024-01-10T12:00:00Z")
    engine.remember("I live in Berlin", time="2026-01-10T12:00:00Z", replaces=paris, tags=["home"])
    assert engine.texts("where did I live in May 2025") == ["I live in Paris", "I live in Berlin"]
    assert engine.texts("where did I live in May 2025", tag="home") == engine.texts("live") == ["I live in Berlin"]


@pytest.mark.parametrize("why", ["unsure", "unannounced", "remembered", "pinned", "reworded"])
def test_it_asks_when_unsure_or_when_the_older_is_somebodys(engine, reader, why):
    if why == "remembered":
        engine.agent().remember(OLD, scope="global", time="2026-01-10T12:00:00Z")
    else:
        say(engine, AGAIN if why == "reworded" else OLD, 1)
    if why == "unsure":
        reader.relations[OLD, NEW] = PERHAPS_OUTDATES
    elif why == "unannounced":
        reader.changes.clear()
    elif why != "remembered":
        engine.call("update", id=facts(engine)[0]["id"], **({"priority": 1} if why == "pinned" else {"text": OLD}))
    say(engine, NEW, 6)
    assert questions(engine) == ["conflict"]
    assert {OLD, NEW} <= set(engine.listed())


@pytest.mark.parametrize("doubted", [OLD, NEW])
def test_a_doubtful_conflict_with_an_unsure_note_is_no_question(engine, reader, doubted):
    reader.marks[doubted], reader.relations[OLD, NEW] = ("fact", 0.45), PERHAPS_OUTDATES
    say(engine, OLD, 1)
    say(engine, NEW, 6)
    assert sorted(note["confidence"] for note in facts(engine)) == [0.45, 0.8]
    assert questions(engine) == []


def test_a_question_replaces_no_note(engine, reader):
    asked = "How do we bill the county for our map tiles?"
    reader.marks[asked], reader.relations[OLD, asked] = "fact", OUTDATES
    reader.changes.add(asked)
    say(engine, OLD, 1)
    say(engine, asked, 6)
    assert (fact_texts(engine), questions(engine)) == ([OLD, asked], [])


def test_a_repeat_in_other_words_strengthens_the_note_and_is_outdated_with_it(engine):
    say(engine, OLD, 1)
    say(engine, AGAIN, 2)
    (note,) = facts(engine)
    assert (note["text"], note["occurrences"], questions(engine)) == (OLD, 2, [])
    assert len(engine.call("extracted", id=note["id"])["sources"]) == 2
    say(engine, NEW, 6)
    assert set(marks(engine, "mapbox")) == {(NEW, None), (OLD, "outdated"), (AGAIN, "outdated")}
    assert engine.call("verify")["problems"] == []


def test_a_note_gives_way_to_the_same_thing_remembered_on_purpose(engine):
    id = engine.agent().remember(OLD, scope="global", time="2026-01-10T12:00:00Z")
    say(engine, AGAIN, 2)
    assert (facts(engine), questions(engine), engine.call("history", id=id)["total"]) == ([], [], 1)
    engine.call("update", id=id, text="tiles are from Thunderforest")
    assert marks(engine, "mapbox") == [("tiles are from Thunderforest", None), (AGAIN, "corrected")]
    assert engine.call("verify")["problems"] == []
    engine.call("erase", id=message_ids(engine)[0])
    assert engine.listed() == ["tiles are from Thunderforest"]


def test_undoing_a_fold_parts_the_two_notes_sources(engine):
    say(engine, OLD, 1)
    say(engine, AGAIN, 2)
    (kept,), batch = facts(engine), revision(engine)
    for sources in (1, 2, 1):
        batch = engine.call("undo", batch=batch)["batch"]
        assert len(engine.call("extracted", id=kept["id"])["sources"]) == sources
    engine.call("erase", id=message_ids(engine)[1])
    assert fact_texts(engine) == [OLD] and engine.call("verify")["problems"] == []


def test_a_change_is_not_folded_into_what_it_left_behind(engine, reader):
    reader.changes, reader.relations = {NEW}, {(NEW, OLD): SAME}
    say(engine, NEW, 1)
    say(engine, OLD, 2)
    assert fact_texts(engine) == [NEW, OLD]


def test_what_else_a_superseded_note_says_stays(engine, reader):
    rest = "the comments are stored in Firebase"
    both = f"{OLD}, and {rest}"
    reader.marks = {rest: "fact", both: "fact", NEW: "fact"}
    reader.relations[both, NEW] = OUTDATES
    say(engine, both, 1)
    say(engine, NEW, 6)
    engine.call("extract_again", wait=True)
    assert set(fact_texts(engine)) == {rest, NEW} and rest in volunteered(engine, "comments stored")
    assert engine.call("verify")["problems"] == []
    engine.call("undo", batch=revision(engine))
    assert set(fact_texts(engine)) == {both, NEW}


def test_the_message_behind_a_corrected_or_forgotten_note_is_marked_and_never_volunteered(engine):
    say(engine, OLD, 1)
    (note,) = facts(engine)
    engine.call("update", id=note["id"], text="tiles are from Thunderforest")
    engine.settle()
    assert marks(engine, "mapbox") == [("tiles are from Thunderforest", None), (OLD, "corrected")]
    assert "mapbox" not in volunteered(engine)
    for removal in ("forget", "erase"):
        engine.call(removal, id=note["id"])
        assert marks(engine, "mapbox") == [(OLD, "forgotten")]
        assert "mapbox" not in volunteered(engine)


def test_the_reader_overrules_the_rules(engine, reader):
    pair = ("The hall is painted green", "The hall is painted blue")
    reader.relations[pair] = STANDS
    for text in (*pair, "The API port is 8000", "The API port is 9000"):
        engine.remember(text)
    engine.settle()
    assert ["9000" in item["question"] for item in engine.call("review")["items"]] == [True]


def test_sections_are_not_disputed_with_each_other_and_a_journal_with_nothing(engine, tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (folder / "ports.md").write_text("# Old\nThe API port is 8000.\n\n# New\nThe API port is 8100.\n")
    (folder / "2025-01-03.md").write_text("My weight is 63 kg.\n")
    engine.call("import", path=str(folder), scope="global")
    engine.remember("My weight is 70 kg.")
    engine.settle()
    assert questions(engine) == []
    engine.remember("The API port is 9000.")
    engine.settle()
    assert set(questions(engine)) == {"conflict"}


@pytest.mark.parametrize("months", [[1], [1, 9]], ids=["said once", "said again last"])
def test_each_side_of_a_question_keeps_what_is_not_disputed(engine, reader, months):
    reader.relations = {}
    for text, month in [*((OLD, month) for month in months), (NEW, 6)]:
        say(engine, text, month)
    older, newer = "Mapbox draws the map tiles.", "County servers handle those map tiles."
    rest_of_older = "Lunch arrives around noon from a small bakery beside the river. " * 5 + "Nobody minds the queue."
    rest_of_newer = "Quarterly invoices go to accounting in a sealed brown envelope. " * 5 + "Postage is prepaid."
    reader.marks |= {older: "fact", newer: "fact"}
    reader.relations = {(older, newer): OUTDATES, (newer, older): OUTDATES}
    for note, text in zip(facts(engine), (f"{rest_of_older} {older}", f"{newer} {rest_of_newer}"), strict=True):
        engine.call("update", id=note["id"], text=text)
    engine.settle()
    (question,) = engine.call("review", detail=True)["items"]
    kept = [option["effects"][0]["after"][-1]["text"] for option in question["options"][:2]]
    assert kept == [rest_of_older, rest_of_newer]
