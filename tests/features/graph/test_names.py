"""What the reader, titles and wikilinks put in the graph."""

import pytest

from remory.errors import ModelError
from remory.features.graph import name_worker
from remory.store.queue import MAX_ATTEMPTS
from tests.support.engine import HIDDEN, MINE, InProcess

JANUARY, JUNE = "2025-01-15T12:00:00Z", "2025-06-15T12:00:00Z"


def kinds(engine):
    return {entity["name"]: entity["kind"] for entity in engine.call("entities")["entities"]}


def tell(engine, reader, text, names, **arguments):
    """Each of `names` is a name and its label, as in "ann person:owner"."""
    reader.names = dict(each.rsplit(" ", 1) for each in names.split(", "))
    id = engine.remember(text, **arguments)
    assert not engine.call("entities").get("unread")
    return id


def holders(engine, name, **arguments):
    return sorted(fact["subject"] for fact in engine.call("entity", name=name, **arguments)["facts"])


def test_spellings_meet_and_people_get_capitals(reader, engine):
    tell(engine, reader, "ask ingrid about terraform on Fridays", "ingrid person, terraform tool")
    tell(engine, reader, "mcadam's away, so is jo42", "mcadam person, jo42 person")
    tell(engine, reader, "McAdam and mcadam are one", "mcadam person, McAdam person")
    assert kinds(engine) == {"Ingrid": "person", "terraform": "tool", "McAdam": "person", "jo42": "person"}
    assert engine.call("entity", name="MCADAM")["entity"]["memories"] == 2


def test_a_doubtful_name_or_part_of_a_word_is_none(reader, engine):
    reader.names = {"Open": ("tool", 0.6), "ann": "person", "Bo": ("person", 0.6), "Oslo": ("place", 0.6)}
    engine.remember("Open the planning file. Bo lives in Oslo.")
    assert kinds(engine) == {"Bo": "person", "Oslo": "place"}


def test_a_thing_has_one_owner_at_a_time(reader, engine):
    tell(engine, reader, "ines looks after billing", "ines person:owner, billing project:owned", time=JANUARY)
    later = tell(engine, reader, "billing is with Raj now", "Raj person:owner, billing project:owned", time=JUNE)
    assert (holders(engine, "billing"), holders(engine, "billing", as_of="March 2025")) == (["Raj"], ["Ines"])
    (fact,) = engine.call("timeline", name="ines")["facts"]
    assert (fact["attribute"], fact["until"][:7], fact["ended_by"]) == ("owns", "2025-06", later)
    engine.call("forget", id=later)
    assert holders(engine, "billing") == ["Ines"]


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        ("ines and raj share billing", "ines person:owner, raj person:owner, billing project:owned", ["Ines", "Raj"]),
        ("raj has billing too", "raj person:owner, billing project:owned", ["Ines", "Raj"]),
        ("ines is off billing", "ines person:former, billing project:owned", []),
        ("ines has gone", "ines person:former", []),
        ("does raj have billing?", "raj person:owner, billing project:owned", ["Ines"]),
        ("raj broke billing", "raj person, billing project", ["Ines"]),
        (
            "bo has search and raj has billing",
            "bo person:owner, search project:owned, raj person:owner, billing project:owned",
            ["Raj"],
        ),
        (
            "bo has search, billing goes to raj",
            "bo person:owner, search project:owned, raj person:owner, billing project:owned",
            ["Raj"],
        ),
        ("老周走了，billing以后归小马管", "老周 person:former, billing project:owned, 小马 person:owner", ["小马"]),
    ],
)
def test_what_a_later_word_does_to_an_owner(reader, engine, text, names, expected):
    tell(engine, reader, "ines looks after billing", "ines person:owner, billing project:owned")
    tell(engine, reader, text, names)
    assert holders(engine, "billing") == expected
    assert engine.call("verify")["problems"] == []


def test_a_handover_in_a_turn_that_gives_no_note_counts(reader, engine):
    tell(engine, reader, "ines looks after billing", "ines person:owner, billing project:owned")
    reader.names = {"raj": "person:owner", "billing": "project:owned"}
    engine.say("talk", "raj has billing now, so ask him", {"role": "assistant", "text": "raj owns billing, noted"})
    assert [fact["quote"] for fact in engine.call("entity", name="billing")["facts"]] == [reader.turns[-1].text]
    assert holders(engine, "billing") == ["Raj"]


def test_late_news_of_a_handover_beats_a_stale_statement(reader, engine):
    tell(engine, reader, "ines looks after billing", "ines person:owner, billing project:owned")
    tell(engine, reader, "billing went to raj last month", "raj person:owner, billing project:owned")
    assert holders(engine, "billing") == ["Raj"]


def test_a_new_lead_ends_the_old_one_but_not_the_maintainer(reader, engine):
    for who, verb in (("Ines", "leads"), ("Bo", "maintains"), ("Raj", "leads")):
        tell(engine, reader, f"{who} {verb} the billing service", f"{who} person:owner, billing project:owned")
    assert holders(engine, "billing service") == ["Bo", "Raj"] and "billing" not in kinds(engine)


def test_an_owner_in_another_project_ends_nothing_and_is_not_seen(reader, engine):
    tell(engine, reader, "ines has frontend", "ines person:owner, frontend project:owned", scope=MINE)
    tell(engine, reader, "raj has frontend", "raj person:owner, frontend project:owned", scope=HIDDEN)
    assert holders(engine, "frontend") == ["Ines", "Raj"]
    tell(engine, reader, "bo has frontend", "bo person:owner, frontend project:owned", scope="global")
    engine.call("limit_agent", name="helper", scopes=[MINE])
    assert (holders(engine, "frontend"), holders(engine.agent(), "frontend")) == (["Bo"], ["Ines"])


def test_a_relation_needs_a_name_at_each_end(reader, engine):
    reader.names = {"Zoom": "tool", "noor": "person", "leeds": "place", "York": "place"}
    id = engine.remember("Standup moved to Zoom. " + "Nothing more to tell. " * 100 + "Noor, or noor, is here.")
    engine.remember("noor lives in leeds")
    engine.say("talk", "Lunch moved to York", "I moved to York", "nothing about noor")
    expected = {"Zoom": "tool", "Noor": "person", "Leeds": "place", "York": "place", "me": "person"}
    assert kinds(engine) == expected
    assert (holders(engine, "Zoom"), holders(engine, "Leeds"), holders(engine, "York")) == ([], ["Noor"], ["me"])
    read = [turn.text for turn in reader.turns]
    assert "nothing about noor" not in read and not any("is here" in text for text in read)
    engine.call("update", id=id, importance=0.9)
    assert kinds(engine) == expected and len(reader.turns) == len(read)
    engine.call("reindex")
    assert kinds(engine) == expected and engine.call("verify")["problems"] == []


def test_a_noun_makes_a_name_of_a_team_and_of_what_someone_is_in_charge_of(reader, engine):
    text = "Bo joined the data team. Bo maintains the tax service. The build system uses Redis."
    tell(engine, reader, text, "Bo person, Redis tool")
    assert kinds(engine).keys() == {"Bo", "data team", "tax service", "Redis"}


def test_edits_and_erasing_reach_the_readers_names(reader, engine):
    reader.names = {"quillon": "person", "ystrad": "place"}
    id = engine.remember("ask quillon")
    assert kinds(engine) == {"Quillon": "person"}
    engine.call("update", id=id, text="ask in ystrad")
    assert kinds(engine) == {"Ystrad": "place"}
    engine.call("update", id=id, kind="insight")
    assert kinds(engine) == {}
    engine.call("update", id=id, kind="fact")
    assert kinds(engine) == {"Ystrad": "place"}
    engine.call("erase", id=id)
    assert "ystrad" not in engine.everything_stored() and not engine.sql("SELECT * FROM mention")


def test_a_memory_erased_while_the_reader_has_it_leaves_nothing(reader, engine, monkeypatch):
    reader.names = {"quillon": "person"}
    id, recognise = engine.remember("ask quillon"), name_worker.recognise
    monkeypatch.setattr(name_worker, "recognise", lambda *given: (recognise(*given), engine.call("erase", id=id))[0])
    assert kinds(engine) == {} and "quillon" not in engine.everything_stored()


def test_a_text_that_the_reader_fails_on_is_set_aside_and_said_to_be(reader, engine):
    reader.names, reader.failure = {"ines": "person"}, ModelError("It broke.", "Try again.")
    engine.remember("ask ines")
    assert kinds(engine) == {}
    assert engine.sql("SELECT attempts FROM extraction_job WHERE reader = 'names'") == [(MAX_ATTEMPTS,)]
    assert "names_set_aside" in str(engine.call("status")["notices"])
    reader.failure = None
    engine.call("retry_jobs")
    assert kinds(engine) == {"Ines": "person"}


def test_titles_and_wikilinks_need_no_reader_and_one_that_comes_later_reads_the_rest(home, tmp_path, request):
    notes = {
        "Heron.md": "[[people/Ines Roth|Ines]] or raj.\n\n# Usage\n\nSee [[Kiln#Firing]] and `[[code]]`. ![[a.png]]",
        "README.md": "Click Open on Fridays.\n\n```\n[[bin]]\n```",
        "first-steps.md": "Light it.",
        "2026-03-01.md": "[[Ines Roth]] works at [[Acme]].",
        "Why we gave up on the old kiln.md": "It cracked. See [[2026-03-01]].",
    }
    (folder := tmp_path / "notes").mkdir()
    for name, text in notes.items():
        (folder / name).write_text(text)
    expected = {"Heron": "other", "Ines Roth": "person", "Kiln": "other", "Acme": "organisation"}
    with InProcess() as engine:
        engine.call("import", path=str(folder))
        engine.settle()
        assert kinds(engine) == expected
    request.getfixturevalue("reader").names = {"raj": "person", "Heron": "project"}
    with InProcess(serving=True) as engine:
        engine.settle()
        assert kinds(engine) == expected | {"Raj": "person"}
        assert holders(engine, "Acme") == ["Ines Roth"] and engine.call("verify")["problems"] == []


def test_nobody_owns_a_person(reader, engine):
    tell(engine, reader, "Tom works with Maya", "Tom person:owner, Maya person:owned")
    assert "owns" not in repr(engine.call("entity", name="Tom")) and kinds(engine)["Maya"] == "person"
