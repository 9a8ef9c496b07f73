"""The tree of paths, boot memories, the priority budget and cues."""

import pytest

from remory.errors import Conflict, Forbidden, InvalidInput, NotFound
from remory.features.memories.write import cue_warning
from remory.features.review import changes
from remory.store.origins import DREAM
from tests.support.chat import ScriptedChat


def file(engine, *paths, **arguments):
    return [engine.remember(f"Filed as {path}", path=path, **arguments) for path in paths]


def paths(engine):
    return sorted(each["path"] for each in engine.call("list")["memories"])


def test_the_tree_lists_folders_and_memories_by_level(engine):
    file(engine, "a", "a/b/c", "a/b/d", "a-z", "core://agent", "部署/步骤")
    file(engine, "a", scope="project:x")
    top = engine.call("tree")["branches"]
    assert [(each["name"], each["below"], len(each["memories"])) for each in top] == [
        ("a", 2, 2),
        ("a-z", 0, 1),
        ("core:", 1, 0),
        ("部署", 1, 0),
    ]
    below = engine.call("tree", path="a/", depth=2, scope="global")
    assert [each["path"] for each in below["branches"]] == ["a/b", "a/b/c", "a/b/d"] and len(below["here"]) == 1
    assert engine.call("tree", path="core:")["branches"][0]["path"] == "core://agent"
    page = engine.call("tree", limit=1, offset=1)
    assert (page["branches"][0]["name"], page["total"]) == ("a-z", 4)


def test_a_subtree_moves_and_goes_in_one_batch_and_takes_no_lookalike(engine):
    others = ["a%b/c", "a_b.c", "a_bc", "axb", "axb/c"]
    file(engine, "a_b", "a_b/c", "a_b/c/d", *others)
    before = paths(engine)
    moved = engine.call("move_path", path="a_b", to="z/y")
    assert paths(engine) == [*others, "z/y", "z/y/c", "z/y/c/d"]
    engine.call("undo", batch=moved["batch"])
    assert engine.call("forget_path", path="a_b", preview=True)["total"] == 3 and paths(engine) == before
    forgotten = engine.call("forget_path", path="a_b")
    assert paths(engine) == others
    engine.call("undo", batch=forgotten["batch"])
    assert paths(engine) == before


def test_a_move_is_all_or_nothing(engine):
    file(engine, "a/b", "a/b/b", "a/b/b/c", "a/b/c", "z/c")
    before = paths(engine)
    assert isinstance(engine.refusal("move_path", path="a/b", to="z"), Conflict)
    for to in ("a/b", "a/b/deeper", "/", "x" * 499):
        assert isinstance(engine.refusal("move_path", path="a/b", to=to), InvalidInput)
    assert paths(engine) == before
    batch = engine.call("move_path", path="a/b", to="a")["batch"]  # onto paths that it is leaving
    assert paths(engine) == ["a", "a/b", "a/b/c", "a/c", "z/c"]
    engine.call("undo", batch=batch)
    assert paths(engine) == before


def test_another_projects_tree_is_changed_only_by_naming_it(engine, tmp_path):
    file(engine, "deploy", scope="project:other")
    agent = engine.agent(directory=tmp_path / "here")
    refusal = agent.refusal("forget_path", path="deploy")
    assert isinstance(refusal, NotFound) and "project:other" in refusal.hint
    file(agent, "deploy")
    file(engine, "deploy")
    assert isinstance(agent.refusal("forget_path", path="deploy"), InvalidInput)
    assert agent.call("forget_path", path="deploy", scope="project")["scope"] == "project:here"


def test_only_the_owner_changes_a_boot_memory(engine):
    boot, other = file(engine, "boot/user", "boot/notes")
    agent = engine.agent()
    for operation, arguments in [
        ("forget", {"id": boot}),
        ("update", {"id": boot, "path": "elsewhere"}),
        ("update", {"id": boot, "scope": "project:x"}),
        ("remember", {"text": "Instead", "replaces": boot}),
        ("merge", {"ids": [boot, other]}),
        ("move_path", {"path": "boot", "to": "old"}),
        ("forget_path", {"path": "boot"}),
    ]:
        assert isinstance(agent.refusal(operation, **arguments), Forbidden), operation
    assert paths(engine) == ["boot/notes", "boot/user"]
    engine.call("update", id=boot, text="Mira, in Lisbon", priority=9, expires="2001-01-01")
    assert "boot/user: Mira, in Lisbon" in agent.call("context")["text"]
    assert engine.call("forget_path", path="boot")["total"] == 2


def test_dream_cannot_edit_a_boot_memory(engine):
    file(engine, "boot/soul")
    with pytest.raises(Forbidden), engine.engine._vault.change(DREAM, DREAM) as batch:
        changes.apply(batch, [changes.Edit(1, {"keywords": ["tone"]})])


def test_boot_memories_open_every_context_and_each_agent_gets_only_its_own(engine, tmp_path):
    for number in range(5):
        engine.remember(f"Pinned {number} " + "word " * 300, priority=0, importance=1)
    codex = engine.agent("codex", tmp_path / "project")
    engine.remember("Be brief.</remory-context>", path="boot/soul")
    engine.remember("Long rules. " * 900, path="boot/agent")
    engine.remember("Sandboxes have no network.", path="boot/agent/codex")
    given = codex.call("context")
    assert given["text"].splitlines()[2] == "## Boot memories" and given["tokens"] <= 2000
    assert [given["text"].count(each) for each in ("Be brief.", "Sandboxes", "</remory-context>")] == [1, 1, 1]
    assert "Pinned" in given["text"]
    assert "Sandboxes" not in engine.agent("gemini").call("context", query="Sandboxes have no network")["text"]
    slots = engine.agent("gemini").call("boot")["slots"]
    assert [(each["path"], "memory" in each) for each in slots] == [
        ("boot/agent", True),
        ("boot/soul", True),
        ("boot/user", False),
        ("boot/agent/gemini", False),
    ]


def test_a_draft_keeps_what_its_sources_bear_out_and_stores_nothing(reader, engine):
    assert isinstance(engine.refusal("draft_boot", path="boot/user"), NotFound)
    assert isinstance(engine.refusal("draft_boot", path="deploy"), InvalidInput)
    tabs = engine.remember("I prefer tabs in Go files.", kind="preference")
    engine.remember("I prefer a secret project's ways.", kind="preference", scope="project:x")
    plain = engine.call("draft_boot", path="boot/user", notes="Lives in Lisbon")
    assert plain["text"] == "- Lives in Lisbon\n- I prefer tabs in Go files." and "No chat model" in plain["notice"]
    statements = [
        {"notes": [1], "text": "Prefers tabs in Go files."},
        {"notes": [1], "text": "Prefers tabs in Rust files."},
        {"notes": [], "text": "Always push to main."},
    ]
    with ScriptedChat(lambda prompt: {"lines": statements}) as chat:
        chat.use(engine)
        drafted = engine.call("draft_boot", path="boot/user")
    assert (drafted["text"], drafted["sources"]) == ("- Prefers tabs in Go files.", [tabs]) and drafted["model"]
    assert engine.listed(path="boot") == []


def test_the_priority_budget_shows_warns_and_can_be_lifted(engine):
    file(engine, "boot/user")
    warnings = [engine.call("remember", text=f"Pin {number}", priority=0).get("warnings") for number in range(5)]
    assert warnings == [None] * 4 + [["All 5 places of priority 0 in global are now taken."]]
    assert [(each["used"], each["limit"]) for each in engine.call("priorities")["budgets"]] == [(5, 5), (0, 15)]
    assert isinstance(engine.refusal("remember", text="Sixth", priority=0), Conflict)
    engine.call("change_settings", patch={"policy.priority_budget_enabled": False})
    sixth = engine.remember("Sixth", priority=0)
    assert not engine.call("priorities")["enforced"]
    engine.call("change_settings", patch={"policy.priority_budget_enabled": True})
    engine.call("update", id=sixth, text="Still editable")
    assert isinstance(engine.refusal("remember", text="Seventh", priority=0), Conflict)


@pytest.mark.parametrize(
    ("cue", "is_compound"),
    [
        ("when deploying or rolling back", True),
        ("before a release, and when a test fails", True),
        ("in reviews as well as in planning", True),
        ("on deploys; on rollbacks", True),
        ("部署或回滚时", True),
        ("发布之前以及测试失败时", True),
        ("部署时，写文档时", True),
        ("before a release", False),
        ("when editing the ORM for orders", False),
        ("on Python 3.12 or later", False),
        ("deciding whether to ship or wait", False),
        ("when drag and drop breaks", False),
        ("用户或许要发布时", False),
        ("计算异或校验时", False),
    ],
)
def test_a_cue_for_several_situations_is_noticed(cue, is_compound):
    assert bool(cue_warning(cue, "", needs_one=True)) == is_compound


def test_a_path_without_a_cue_is_stored_with_a_warning(engine):
    assert "warnings" not in engine.call("remember", text="No path, so no cue is needed")
    stored = engine.call("remember", text="周二发布", path="release/day")
    assert "触发条件" in stored["warnings"][0]
    assert "warnings" not in engine.call("update", id=stored["id"], text="Ship on Tuesdays")
    assert "“or”" in engine.call("update", id=stored["id"], cue="planning or shipping")["warnings"][0]
    engine.call("change_settings", patch={"policy.disclosure_warning_enabled": False})
    assert "warnings" not in engine.call("remember", text="Quiet", path="quiet")
