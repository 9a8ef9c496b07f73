import pytest

from remory.errors import NotFound
from remory.features.graph import worker
from remory.features.graph.rows import Mention, Relation, State, claims_of, store_model_claims
from remory.store.records import MemoryRecord, select_one
from tests.support.engine import HIDDEN, MINE


def current(engine, name, **arguments):
    return {(fact["attribute"], fact["value"]) for fact in engine.call("entity", name=name, **arguments)["facts"]}


def history(engine, name, **arguments):
    facts = engine.call("timeline", name=name, **arguments)["facts"]
    return [(fact["value"], fact.get("since", "")[:7], fact.get("until", "")[:7]) for fact in facts]


def names(engine, **arguments):
    return [entity["name"] for entity in engine.call("entities", **arguments)["entities"]]


@pytest.mark.parametrize(
    ("name", "joined", "moved", "teams"),
    [
        (
            "alice",
            "Alice joined the microservices team",
            "Alice transferred to the platform team",
            ("microservices team", "platform team"),
        ),
        ("张伟", "张伟加入了微服务团队", "张伟转到了平台团队", ("微服务团队", "平台团队")),
    ],
)
def test_states_are_ordered_by_when_they_happened(engine, name, joined, moved, teams):
    later = engine.remember(moved, time="2025-06-15T12:00:00Z")
    engine.remember(joined, time="2025-01-15T12:00:00Z")
    assert current(engine, name) == {("team", teams[1])}
    assert history(engine, name) == [(teams[0], "2025-01", "2025-06"), (teams[1], "2025-06", "")]
    first = engine.call("timeline", name=name)["facts"][0]
    assert (first["quote"], first["ended_by"], first["current"]) == (joined, later, False)
    assert current(engine, name, as_of="March 2025") == {("team", teams[0])}
    assert history(engine, name, as_of="March 2025") == [(teams[0], "2025-01", "")]
    assert teams[1] not in names(engine, as_of="March 2025")
    assert current(engine, teams[0]) == set()


def test_a_date_in_the_text_counts_and_recent_news_beats_a_stale_statement(engine):
    engine.set_time("2026-06-17T12:00:00+00:00")
    for text in ("I live in Paris", "I moved to Oslo in 2015", "I moved to Berlin last month"):
        engine.remember(text)
    assert [value for value, *_ in history(engine, "me", attribute="home")] == ["Oslo", "Paris", "Berlin"]
    assert current(engine, "我") == {("home", "Berlin")}


def test_facts_that_do_not_exclude_each_other_stay_current(engine):
    for text in ("Ann works at Acme", "Ann runs Acme's GitHub org", "Ann also works at Globex"):
        engine.remember(text)
    assert current(engine, "Ann") == {("employer", "Acme"), ("leads", "Acme's GitHub org"), ("employer", "Globex")}


@pytest.mark.parametrize("leaving", ["Ann left Acme", "Ann resigned", "Ann 离职了"])
def test_leaving_an_employer_ends_the_job(engine, leaving):
    engine.remember("Ann is a designer at Acme. She lives in Leeds.", time="2024-02-15T12:00:00Z")
    engine.remember(leaving, time="2025-02-15T12:00:00Z")
    assert current(engine, "Ann") == {("home", "Leeds")}
    assert history(engine, "Acme") == [("Acme", "2024-02", "2025-02")]


def test_a_new_owner_ends_the_old_one_but_many_may_own_one_of_a_kind(engine):
    for text in ("Ann owns Atlas", "Ann owns a Kindle", "Bob owns Atlas", "Bob owns a Kindle"):
        engine.remember(text)
    assert current(engine, "Ann") == {("owns", "Kindle")}


def test_superseded_is_history_and_forgotten_is_gone(engine):
    old = engine.remember("Atlas uses Redis")
    new = engine.remember("Atlas uses Kafka", replaces=old)
    assert current(engine, "Atlas") == {("uses", "Kafka")}
    assert [value for value, *_ in history(engine, "Atlas")] == ["Redis", "Kafka"]
    batch = engine.call("forget", id=new)["batch"]
    assert [value for value, *_ in history(engine, "Atlas")] == ["Redis"] and "Kafka" not in names(engine)
    engine.call("undo", batch=batch)
    assert current(engine, "Atlas") == {("uses", "Kafka")}


def test_the_older_memory_is_current_again_when_it_is_kept_over_the_newer(engine):
    engine.remember("Ann lives in Leeds")
    engine.remember("Ann lives in Leeds", replaces=engine.remember("Ann lives in York"))
    assert current(engine, "Ann") == {("home", "Leeds")}


def test_edits_and_expiry_are_followed(engine):
    id = engine.remember("Ann lives in Leeds", expires="2030-01-01T00:00:00Z")
    assert current(engine, "Ann") == {("home", "Leeds")}
    engine.call("update", id=id, text="Ann lives in York")
    assert names(engine) == ["Ann", "York"]
    engine.set_time("2031-01-01T00:00:00+00:00")
    assert names(engine) == []


def test_erasing_takes_entities_and_aliases_along_and_a_rescan_brings_none_back(engine):
    engine.remember("Mia works at Acme")
    turn = "Quillon (Quil) joined Acme and moved to Ystradgynlais"
    engine.say("talk", turn)
    engine.call("alias", name="Quillon", alias="Zorblat")
    engine.call("alias", name="Mia", alias="Ystradgynlais")
    engine.call("erase", id=engine.call("list", kind="message")["memories"][0]["id"])
    engine.say("talk", turn)
    assert names(engine) == ["Acme", "Mia"]
    assert not [word for word in ("quil", "zorblat", "ystrad") if word in engine.everything_stored()]


def test_only_the_persons_words_are_evidence(engine):
    engine.say(
        "talk", {"text": "I moved to Leeds", "speaker": "Maya"}, {"text": "Bob works at Acme", "role": "assistant"}
    )
    engine.remember("Carol works at Globex", kind="insight")
    assert names(engine) == ["Leeds", "Maya"]


def test_aliases_and_first_names(engine):
    for text in ("Robert (Bob) works at Acme", "Bob moved to Leeds", "Ann Lee is a nurse", "Ann lives in York"):
        engine.remember(text)
    assert current(engine, "BOB") == current(engine, "robert") == {("employer", "Acme"), ("home", "Leeds")}
    assert current(engine, "Ann") == {("role", "nurse"), ("home", "York")}
    assert engine.call("entities", query="bob")["entities"] == [
        {"name": "Robert", "kind": "person", "aliases": ["Bob"], "memories": 2}
    ]
    engine.remember("Ann Cole is a pilot")
    assert current(engine, "Ann Lee") == {("role", "nurse")}
    assert names(engine, kind="person", limit=2, offset=1) == ["Ann", "Ann Cole"]


def test_the_owner_joins_and_parts_names(engine):
    for text in ("Robert (Bob) works at Acme", "Bob moved to Leeds", "罗伯特加入了平台团队"):
        engine.remember(text)
    assert engine.call("alias", name="Bob", alias="罗伯特")["aliases"] == ["Bob", "罗伯特"]
    engine.call("alias", name="Bob", alias="Chief")
    assert ("team", "平台团队") in current(engine, "chief")
    for alias in ("罗伯特", "Bob", "Chief"):
        engine.call("unalias", name="Robert", alias=alias)
    assert current(engine, "Robert") == {("employer", "Acme")}
    assert isinstance(engine.refusal("unalias", name="Robert", alias="Bob"), NotFound)
    assert engine.call("alias", name="Robert", alias="Bob")["aliases"] == ["Bob"]
    assert "Robert" in engine.refusal("entity", name="Rober").hint
    assert "password" in engine.refusal("alias", name="Bob", alias="postgres://bob:hunter2secret@db/x").message


def test_a_limited_agent_gets_the_graph_of_its_own_memories(engine):
    engine.remember("Ann joined the search team", scope=MINE)
    engine.remember("Ann moved to the stealth team", scope=HIDDEN)
    engine.call("limit_agent", name="helper", scopes=[MINE])
    assert current(engine, "Ann") == {("team", "stealth team")}
    assert current(engine.agent(), "Ann") == current(engine, "Ann", scope=MINE) == {("team", "search team")}
    assert "stealth" not in str(engine.agent().call("graph", id="Ann", depth=3))


def test_a_model_adds_to_the_rules_and_replaces_only_its_own(engine):
    text = "Ann left Acme, and her desk is on floor 3 beside the one of bo"
    engine.remember(text)
    names(engine)

    def from_model(*claims):
        with engine.database.write() as connection:
            memory = select_one(connection, MemoryRecord, "text = ?", text)
            store_model_claims(connection, memory, claims)
            return claims_of(connection, memory.n)

    desk = State("Ann", "desk", "floor 3", "her desk is on floor 3")
    invented = Relation("Ann", "works at", "Globex", "Ann works at Globex")
    assert desk in from_model(desk, invented, Relation("Ann", "works_at", "Acme", "Ann left Acme"))
    assert current(engine, "Ann") == {("desk", "floor 3")}
    from_model(Mention("bo", "person", "bo"))
    worker.rebuild(engine.engine._vault)
    assert (current(engine, "Ann"), names(engine)) == (set(), ["Acme", "Ann", "Bo"])


def test_a_serving_engine_reads_in_the_background(serving):
    serving.remember("Ann works at Acme")
    serving.settle()
    assert serving.sql("SELECT subject, attribute, value FROM claim") == [("ann", "employer", "Acme")]


def test_a_new_memory_goes_ahead_of_an_import(engine, graph_reader):
    engine.say("talk", *["I moved to Leeds"] * 600)
    engine.remember("Ann works at Acme")
    engine.say("more", *["nothing"] * 300)
    assert graph_reader.step()
    assert engine.sql("SELECT count(*) FROM claim WHERE subject = 'ann'") == [(1,)]
    assert engine.call("entity", name="Ann")["unread"] == graph_reader.pending() > 600


def test_a_memory_erased_while_it_is_read_leaves_nothing(engine, monkeypatch):
    id, read = engine.remember("Quillon works at Acme"), worker.read_memory
    monkeypatch.setattr(worker, "read_memory", lambda *given: (read(*given), engine.call("erase", id=id))[0])
    assert names(engine) == [] and "quillon" not in engine.everything_stored()
