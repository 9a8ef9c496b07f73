import pytest

from remory.errors import Conflict, Forbidden
from tests.features.dream.dreaming import TRIPLETS, dream, happened, kinds, picture, set_to, untidy, written
from tests.support.engine import MINE, InProcess

CHINESE_TRIPLETS = ("测试服务器的端口是 8443。", "测试服务器的端口是8443", "测试服务器的端口是 8443！")


@pytest.mark.parametrize("texts", [TRIPLETS, CHINESE_TRIPLETS])
@pytest.mark.parametrize("serving", [False, True])
def test_three_near_identical_memories_become_one_and_the_second_dream_proposes_nothing(home, texts, serving):
    with InProcess(serving=serving) as engine:
        for text in texts:
            engine.remember(text)
        engine.settle()
        first = engine.call("dream", wait=True)
        (item,) = engine.call("review")["items"]
        assert (item["kind"], item["dream"], len(item["memory_ids"])) == ("merge", first["batch"], 3)
        engine.call("answer", id=item["id"], option="merge")
        assert engine.call("dream", wait=True)["proposed"] == 0
        assert engine.call("review")["items"] == []
        (kept,) = engine.listed()
        assert kept in texts


def test_nothing_is_live_before_approval_and_each_proposal_shows_its_effect(engine):
    ids = untidy(engine)
    before = picture(engine)
    diary = dream(engine)
    assert picture(engine) == before
    assert kinds(diary) == ["merge", "conflict", "insight"]
    assert diary["summary"] == "Proposed 1 merge, 1 changed fact and 1 insight."
    merge, conflict, insight = diary["proposals"]
    assert [each["text"] for each in merge["changes"][0]["before"]] == list(TRIPLETS)
    assert [each["id"] for each in conflict["changes"][0]["after"]] == [ids[4]]
    assert [source["id"] for source in insight["sources"]] == ids[5:]
    assert [option["id"] for option in insight["question"]["options"]] == ["approve", "reject"]

    engine.call("answer", id=insight["question"]["id"], text="Backups time out while the NAS sleeps")
    assert engine.call("answer_dream", option="approve")["answered"] == 2
    diary = engine.call("diary")
    assert [proposal["status"] for proposal in diary["proposals"]] == ["approved"] * 3
    assert written(diary)[1:] == ["The office wifi is on channel 11", "Backups time out while the NAS sleeps"]
    assert engine.call("get", id=ids[3])["superseded_by"] == ids[4]
    assert isinstance(engine.refusal("answer_dream", option="approve"), Conflict)


def test_nothing_rejected_is_proposed_again_even_when_the_pattern_grows(engine):
    untidy(engine)
    dream(engine)
    before = picture(engine)
    engine.call("answer_dream", option="reject")
    assert picture(engine) == before
    happened(engine, ["The nightly backup job timed out"] * 20, every=3)
    set_to(engine, max_diaries=1)
    assert [kinds(dream(engine)) for _ in range(3)] == [[], [], []]


def test_a_second_dream_over_an_unchanged_vault_proposes_nothing_whatever_it_samples(engine):
    for number in range(30):
        for ending in ("", "!"):
            engine.remember(f"Locker {number} holds the spare cables{ending}", scope=f"project:p{number}")
    set_to(engine, sample_size=10, max_changes=200)
    assert dream(engine)["proposed"] == 5  # the most in a night
    engine.pass_days(0.01)
    quiet = dream(engine)
    assert quiet["diary"] == ["A quiet night: nothing to propose.", "No memory has changed since the last dream."]
    assert engine.call("status")["memories"] == 60


def test_the_cap_bounds_the_inbox_and_the_rest_comes_later(engine):
    set_to(engine, max_changes=2)
    for number in range(5):
        happened(engine, ["The import job crashed on start"] * 3, scope=f"project:p{number}")
    assert dream(engine)["proposed"] == 2
    engine.remember("Something new")
    assert dream(engine)["proposed"] == 0
    proposed = []
    for _ in range(2):
        engine.call("answer_dream", option="approve")
        proposed.append(dream(engine)["proposed"])
    assert proposed == [2, 1]


def test_pinned_memories_are_untouched_even_with_automatic_approval(engine):
    set_to(engine, auto_approve_changes=True)
    pinned = [engine.remember(TRIPLETS[0], priority=1), engine.remember("The wifi is on channel 6", priority=0)]
    for text in (*TRIPLETS[1:], "The wifi is on channel 11"):
        engine.remember(text)
    before = [engine.call("get", id=id)["updated"] for id in pinned]
    diary = dream(engine)
    assert [(each["kind"], each["status"], len(each["sources"])) for each in diary["proposals"]] == [
        ("merge", "approved", 2)
    ]
    assert [engine.call("get", id=id)["updated"] for id in pinned] == before
    assert any("pinned" in line for line in diary["diary"])


def test_a_limited_or_read_only_agent_cannot_dream_and_no_agent_can_undo_one(engine):
    untidy(engine)
    agent = engine.agent()
    batch = agent.call("dream", wait=True)["batch"]
    assert isinstance(agent.refusal("undo", batch=batch), Forbidden)
    for limit in ({"read_only": True}, {"read_only": False, "scopes": [MINE]}):
        engine.call("limit_agent", name="helper", **limit)
        assert isinstance(agent.refusal("dream"), Forbidden)
    assert engine.call("dreams")["total"] == 1


def test_erasing_a_source_reaches_proposals_insights_and_diaries(engine):
    ids = happened(
        engine, ["The quokka export crashed", "The quokka export crashed again", "The quokka export crashed"]
    )
    dream(engine)
    engine.call("answer_dream", option="approve")
    assert engine.call("insights")["total"] == 1
    for id in ids:
        engine.call("erase", id=id)
    assert "quokka" not in engine.everything_stored()
    assert engine.sql("SELECT * FROM dream_source UNION ALL SELECT memory, 0 FROM dream_seen") == []
    assert engine.call("diary")["proposals"][0]["sources"] == []


@pytest.mark.parametrize("change", [("forget", {}), ("update", {"scope": "project:secret"})])
def test_an_insight_leaves_with_a_source_that_is_forgotten_or_moved(engine, change):
    ids = happened(engine, ["The quokka export crashed"] * 3)
    dream(engine)
    engine.call("answer_dream", option="approve")
    assert "Keeps happening" in engine.call("context")["text"]
    batch = engine.call(change[0], id=ids[2], **change[1])["batch"]
    assert "quokka" not in engine.call("context")["text"]
    engine.call("undo", batch=batch)
    assert engine.call("insights")["total"] == 1


def test_an_insight_can_be_edited_or_deleted_and_is_never_sampled(engine):
    ids = happened(engine, ["The quokka export crashed"] * 3)
    dream(engine)
    engine.call("answer_dream", option="approve")
    (insight,) = engine.call("insights")["insights"]
    assert [source["id"] for source in insight["sources"]] == ids
    engine.call("update", id=insight["memory"]["id"], text="The quokka export crashed")
    assert dream(engine)["diary"][:2] == [
        "A quiet night: nothing to propose.",
        "Memories looked at: 3. Recent recalls: 0.",
    ]
    engine.call("forget", id=insight["memory"]["id"])
    assert kinds(dream(engine)) == []
    assert engine.call("insights")["total"] == 0


def test_what_a_dream_wrote_is_offered_for_retirement_when_a_source_is_corrected(engine):
    ids = happened(engine, ["The quokka export crashed"] * 3)
    dream(engine)
    engine.call("answer_dream", option="approve")
    engine.call("update", id=ids[0], importance=0.9)
    assert kinds(dream(engine)) == []
    engine.call("update", id=ids[2], text="The export ran well; the alert was wrong")
    assert kinds(dream(engine)) == ["outdated"]
    assert "Should Remory forget" in engine.call("review", kind="outdated")["items"][0]["question"]
    engine.call("answer_dream", option="approve")
    assert engine.call("insights")["total"] == 0


def test_the_diary_is_in_the_owners_language_and_diaries_are_bounded(engine):
    untidy(engine)
    engine.call("change_settings", patch={"language": "zh", "dream.max_diaries": 3})
    first = dream(engine)
    assert first["summary"] == "提出了 1 项合并、1 处事实变更和 1 条洞察。"
    for _ in range(5):
        dream(engine)
    listed = engine.call("dreams")["dreams"]
    assert [(each["batch"] == first["batch"], each["open"]) for each in listed] == [(False, 0)] * 3 + [(True, 3)]
    engine.call("answer_dream", option="approve")
    dream(engine)
    assert engine.call("dreams")["total"] == 3
    assert engine.call("undo", batch=first["batch"])["reverted"]
    assert not [item for item in engine.call("review")["items"] if item["kind"] == "insight"]
