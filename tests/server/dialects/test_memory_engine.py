"""What Memory Engine got wrong, and what its clients rely on."""

import contextlib
import sqlite3

import pytest

from remory.errors import Forbidden
from remory.server.dialects.memory_engine import DIALECT
from tests.support.dialects import Speaking
from tests.support.engine import HIDDEN, MINE


@pytest.fixture
def tool(engine):
    return Speaking(DIALECT, engine, "helper")


def ids(atoms):
    return [atom["id"] for atom in atoms]


def test_the_better_match_comes_first_and_scores_higher(tool):
    tool("remember", title="Shed", body="The mower is in the shed, beside the paint and a ladder")
    tool("remember", title="Mower blade", body="Sharpen the mower blade each spring")
    first, second = tool("recall", query="sharpen mower blade")
    assert ids([first, second]) == ["mower_blade", "shed"] and first["rank_score"] > second["rank_score"]


def test_a_repeated_title_adds_an_atom(tool):
    bodies = ["Oolong", "Jasmine", "Jasmine"]
    made = [tool("remember", title="Tea at Four!", body=body) for body in bodies]
    assert {each["status"] for each in made} == {"created"} and made[0]["id"] == "tea_at_four"
    assert [tool("get_atom", atom_id=each["id"])["body"] for each in made] == bodies
    assert tool("stats")["total_atoms"] == 3


def test_titles_with_one_id_never_overwrite_each_other(tool):
    given = [("升级 redis", "a"), ("卸载 redis", "a"), ("升级 redis", "b"), ("备份", "a"), ("恢复", "a")]
    given += [("x" * 70 + "1", "a"), ("x" * 70 + "2", "a")]
    made = [tool("remember", title=title, domain=domain, body="the same body")["id"] for title, domain in given]
    assert len(set(made)) == len(given) and made[0] == "redis" and max(map(len, made)) == 60
    assert [tool("get_atom", atom_id=id)["title"] for id in made] == [title for title, _ in given]


def test_a_secret_in_a_title_is_not_kept_in_the_id(tool, engine):
    key = "q7Zp3Lk9Xw2Rb8Nv5Tc1Yh6Jm4Fd0Gs8AeUi"
    tool("remember", title=f"Token ghp_{key}", body="For the mirror")
    assert key.lower()[:20] not in engine.everything_stored()


def test_a_word_inside_a_chinese_sentence_is_found(tool):
    id = tool("remember", title="缓存", body="我们决定把会话缓存迁移到内存数据库里")["id"]
    assert ids(tool("recall", query="迁移")) == [id]


def test_an_expired_atom_is_gone_without_any_cleanup(tool, engine):
    tool("remember", title="Door code", body="The door code is on the fridge", ttl_days=2)
    assert ids(tool("recall", query="door")) == ["door_code"]
    engine.pass_days(3)
    assert tool("recall", query="door") == tool("list_atoms") == []
    assert tool("get_atom", atom_id="door_code")["status"] == "archived"


def test_filters_apply_before_the_limit(tool, engine):
    engine.say("loud", *(f"schema schema change {n}" for n in range(40)))
    engine.say("quiet", "Among many other things, we once talked over the schema of the orders table")
    engine.call("remember", text="schema schema", topic="loud")
    for domain in ("work", "general"):
        tool(
            "remember", title=domain, body=f"Many words on other things, with the schema last, {domain}", domain=domain
        )
    (hit,) = tool("recall_session", session_id="quiet", query="schema", limit=1)
    assert (hit["domain"], hit["type"]) == ("session/quiet", "session_msg")
    assert ids(tool("recall", query="schema", domain="session/quiet", limit=1)) == [hit["id"]]
    assert ids(tool("recall", query="schema", domain="work", limit=1)) == ["work"]
    assert "loud" not in {atom["domain"] for atom in tool("recall", query="schema", domain="general", limit=500)}
    assert ids(tool("list_atoms", domain="general", type="fact")) == ["general"]
    heavy = engine.remember("After much else, a remark on the schema of the parcels table", importance=0.9)
    assert ids(tool("recall", query="schema", min_weight=1.5, limit=1)) == [heavy]


def test_a_merge_keeps_the_primarys_id_and_the_secondarys_words_and_bonds(tool):
    for title, body in (("Bike", "It hangs in the cellar"), ("Velocipede", "Its lock opens with a key"), ("Pump", "")):
        tool("remember", title=title, body=body)
    tool("link", from_id="velocipede", to_id="pump", relation="depends_on")
    merged = tool("merge_atoms", primary_id="bike", secondary_id="velocipede")
    assert merged == {"status": "merged", "primary": "bike", "merged_into": "velocipede", "new_confidence": 0.6}
    assert ids(tool("recall", query="lock")) == ids(tool("recall", query="velocipede")) == ["bike"]
    assert [bond["to_id"] for bond in tool("get_atom", atom_id="bike")["bonds_out"]] == ["pump"]
    assert tool("get_atom", atom_id="velocipede")["status"] == "merged"
    assert "is merged" in tool.refusal("merge_atoms", primary_id="bike", secondary_id="velocipede").message


def test_decay_follows_time_and_a_recall_counts_as_access(tool, engine):
    tool("remember", title="Used", body="The boiler is serviced in October")
    tool("remember", title="Idle", body="The attic key is blue")
    assert [tool("decay_run")["atoms_decayed"] for _ in range(40)] == [0] * 40
    engine.pass_days(40)
    tool("recall", query="boiler serviced in October")
    engine.pass_days(40)
    assert tool("decay_run")["atoms_decayed"] == 1 and ids(tool("list_atoms", status="stale")) == ["idle"]
    assert {atom["id"]: atom["access_count"] for atom in tool("list_atoms")} == {"used": 1, "idle": 0}


def test_likeness_is_no_contradiction(tool):
    tool("remember", title="Team lunch day", body="The team eats noodles together", tags=["team"])
    tool("remember", title="Team lunch day out", body="Bring a hat for the picnic", tags=["team"])
    assert tool("learning_run")["questions"] == []


@pytest.mark.parametrize("answer", ["reject", "Delete"])
def test_an_answer_is_never_matched_by_a_part_of_it(tool, engine, answer):
    tool("remember", title="Backups", body="The backups run on Sunday night", confidence=0.3)
    for _ in range(5):
        tool("get_atom", atom_id="backups")
        engine.pass_days(1)
    (question,) = tool("ask_pending")
    assert (question["type"], question["atom_ids"], question["options"]) == (
        "weak",
        ["backups"],
        ["It is right", "Forget it"],
    )
    assert "nothing was changed" in tool.refusal("answer_human", qid=question["id"], answer="Needs correction").message
    assert tool("answer_human", qid=question["id"], answer=answer) == {"status": "processed", "result": "forget"}
    assert "body" not in tool("get_atom", atom_id="backups")
    (atom,) = engine.call("list", status="any")["memories"]
    assert (atom["status"], atom["confidence"], atom["text"]) == ("archived", 0.3, "The backups run on Sunday night")


def test_types_that_are_no_kind_are_kept(tool):
    tool("remember", title="Greenhouse", type="project")
    tool("remember", title="Seeds", type="note")
    assert [(atom["id"], atom["type"]) for atom in tool("list_atoms", type="project")] == [("greenhouse", "project")]


def test_an_agent_reads_no_file_and_keeps_to_its_scopes(tool, engine, tmp_path):
    (tmp_path / "private.md").write_text("# Private\n\nzanzibar")
    assert isinstance(tool.refusal("import_markdown", filepath=str(tmp_path / "private.md")), Forbidden)
    assert isinstance(tool.refusal("cleanup_sessions"), Forbidden)
    tool("remember", title="Plan", body="zanzibar")
    hidden = engine.remember("zanzibar plan", scope=HIDDEN, path="plan", topic="zanzibar")
    engine.call("limit_agent", name="helper", scopes=[MINE])
    assert tool("get_atom", atom_id="plan").keys() == tool("get_atom", atom_id=hidden).keys() == {"error"}
    assert tool("remember", title="Plan", body="mine")["id"] == "plan"
    seen = [tool("recall", query="plan zanzibar"), tool("list_atoms"), tool("stats"), tool("get_atom", atom_id="plan")]
    assert "zanzibar" not in str(seen) and len(engine.listed()) == 3
    engine.call("limit_agent", name="helper", read_only=True)
    assert "read-only" in tool.refusal("remember", title="More").message


def test_an_imported_atom_keeps_its_id(tool, engine, tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "memory.db")) as database, database:
        database.execute("CREATE TABLE atoms (id, type, domain, title, body, status, created_at, updated_at)")
        row = ("pear_tree", "fact", "general", "Pear tree", "Prune it in March", "active", 1780000000, 1780000000)
        chinese = ("3fa85f64", "fact", "果园", "梨树", *row[4:])
        database.executemany("INSERT INTO atoms VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [row, chinese])
    engine.call("import", path=str(tmp_path / "memory.db"))
    assert ids(tool("list_atoms", domain="general")) == ["pear_tree"]
    assert tool("remember", title="Pear tree", body="Prune it in February")["id"].startswith("pear_tree_")
    tool("remember", title="梨树", body="二月修剪", domain="果园")
    assert {tool("get_atom", atom_id=id)["body"] for id in ("pear_tree", "3fa85f64")} == {"Prune it in March"}
    assert (
        sorted(engine.listed(title="梨树")) == ["Prune it in March", "二月修剪"] and engine.listed(title="Pear") == []
    )


def test_an_id_keeps_the_underscores_of_its_title(tool):
    assert tool("remember", title="pool_size is 20")["id"] == "pool_size_is_20"


def test_tags_may_come_as_json_text_and_a_walk_gives_bodies(tool):
    tool("remember", title="Pump", body="In the cellar", tags='["bike", "工具"]')
    (node,) = tool("search_graph", atom_id="pump")["nodes"]
    assert (node["body"], node["tags"]) == ("In the cellar", ["bike", "工具"])
    assert "`tags`" in tool.refusal("remember", title="Pump", tags="bike").message
