import pytest
from typer.testing import CliRunner

from remory.cli.app import app
from remory.errors import NotFound

OFFICE = [
    "Alice joined the search team",
    "Alice transferred to the platform team",
    "Alice reports to Carol",
    "Alice lives in Leeds",
    "Carol lives in Lisbon",
    "Carol works at Acme",
    "Carol drinks oolong tea",
    "Dan leads the platform team",
    "Dan leads the chess club meetings with Alice",
    "Erik leads the search team",
    "My manager is Dan",
    "Dan lives in Oslo",
    "张伟的经理是李娜",
    "张伟住在北京",
    "李娜住在上海",
]


@pytest.fixture
def office(reader, engine):
    reader.names = dict.fromkeys(("Alice", "Carol", "Dan", "Erik", "张伟", "李娜"), "person")
    reader.names |= dict.fromkeys(("Leeds", "Lisbon", "Oslo", "北京", "上海"), "place")
    reader.names |= dict.fromkeys(("Acme", "search", "platform team"), "org")
    for text in OFFICE:
        engine.remember(text)
    return engine


def test_search_follows_the_hops_that_a_question_asks_for(office):
    for question, path, answer in [
        ("Where does Alice's manager live?", ["manager", "home"], "Carol lives in Lisbon"),
        ("Who leads Alice's team?", ["team", "leads"], "Dan leads the platform team"),
        ("where does my boss live", ["manager", "home"], "Dan lives in Oslo"),
        ("What tea does the manager of Alice drink?", ["manager"], "Carol drinks oolong tea"),
        ("张伟的经理住在哪里？", ["manager", "home"], "李娜住在上海"),
        ("How is Alice connected to Acme?", ["manager", "employer"], "Carol works at Acme"),
    ]:
        best = office.call("graph_search", query=question)["results"][0]
        assert ([hop["attribute"] for hop in best["path"]], best["memory"]["text"]) == (path, answer), question
        assert all(office.call("get", id=hop["memory_id"])["text"] == hop["quote"] for hop in best["path"])
    assert [each["name"] for each in office.call("graph_search", query="oolong")["entities"]] == ["Carol"]
    assert office.call("graph_search", query="xylophone")["results"] == []


def test_neighbours_go_by_depth_and_attribute(office):
    def around(**arguments):
        return {
            each["name"]: each["depth"] for each in office.call("neighbours", name="Alice", **arguments)["entities"]
        }

    assert around() == {"Alice": 0, "platform team": 1, "Carol": 1, "Leeds": 1, "Dan": 1}
    assert around(depth=2)["Lisbon"] == 2
    assert around(attribute="team", past=True) == {"Alice": 0, "search team": 1, "platform team": 1}
    cut = office.call("neighbours", name="Alice", depth=3, limit=3)
    shown = {each["name"] for each in cut["entities"]}
    assert cut["truncated"] and {end for fact in cut["facts"] for end in (fact["subject"], fact["value"])} == shown


def test_graph_takes_a_name(office):
    found = office.call("graph", id="alice", relation="team")
    assert [(fact["value"], fact["current"]) for fact in found["facts"]] == [
        ("platform team", True),
        ("search team", False),
    ]
    assert len(found["nodes"]) == 5
    assert isinstance(office.refusal("graph", id="Nobody"), NotFound)


def linked(engine, id):
    return {node["text"] for node in engine.call("graph", id=id)["nodes"][1:]}


def test_memories_that_share_an_entity_are_linked_until_that_is_dismissed(reader, engine):
    reader.names = {"Ann": "person"}
    one, other = engine.remember("Ann works at Acme"), engine.remember("Ann hates queues")
    engine.remember("Ann likes tea", scope="project:elsewhere")
    changes = engine.call("changes")
    (edge,) = engine.call("graph", id=one)["edges"]
    assert (edge["to_id"], edge["automatic"], edge["note"]) == (other, True, "Both name Ann")
    assert engine.call("unlink", from_id=other, to_id=one)["dismissed"]
    assert linked(engine, one) == linked(engine, other) == set()
    assert engine.call("changes") == changes


def test_links_are_few_and_hubs_give_none(reader, engine):
    reader.names = {"Ann": "person"}
    ids = [engine.remember(f"Ann likes number {number}") for number in range(10)]
    assert len(linked(engine, ids[0])) == 5
    for number in range(10, 30):
        engine.remember(f"Ann likes number {number}")
    assert linked(engine, ids[0]) == set()


def test_memories_of_like_meaning_are_linked(with_models, engine):
    texts = [
        "the cat sleeps on the sofa all afternoon",
        "our kitten naps on the couch after lunch",
        "invoices are due monthly",
    ]
    ids = [engine.remember(text) for text in texts]
    engine.settle()
    assert [linked(engine, id) for id in ids] == [{texts[1]}, {texts[0]}, set()]


def test_commands_are_up_to_date_with_no_engine_running():
    def remory(*words):
        result = CliRunner().invoke(app, words, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    remory(
        "remember", "Alice joined the search team in 2024. She moved to the ads team in 2025. Dan leads the ads team."
    )
    assert "2024-01-01  2025-01-01  Alice" in remory("timeline", "Alice")
    assert "Dan > leads > ads team" in remory("graph-search", "Who leads Alice's team?")
    assert "also Al" in remory("alias", "Alice", "Al")
    for command in ("entities", "entity", "neighbours", "graph"):
        assert "Alice" in remory(command, "Al")
