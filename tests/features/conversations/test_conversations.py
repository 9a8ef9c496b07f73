import pytest

from tests.cli.conftest import Remory

DEPLOY = (
    {"role": "assistant", "speaker": "Bot", "text": "Hello!", "time": "2026-03-01T10:00:00Z"},
    {"speaker": "Ann", "text": "Can you fix\nthe nginx certificates?", "time": "2026-03-01T10:01:00Z"},
    {"speaker": "Ann", "text": "Thanks Bot, nginx serves the certificate. Now PostgreSQL", "time": "2026-03-03T10:00Z"},
    {"speaker": "Ann", "text": "Thanks Bot! PostgreSQL is behind nginx", "time": "2026-03-02T10:00:00Z"},
)


def ids(caller, **arguments):
    return [each["conversation"] for each in caller.call("list_conversations", **arguments)["conversations"]]


@pytest.fixture
def talks(engine):
    engine.say("deploy-1", *DEPLOY)
    engine.agent("codex").say("lunch", "Noodles or nginx?", time="2026-04-01T12:00:00Z")
    message = {"id": "1", "conversation": "deploy-2", "role": "user", "text": "Merger", "time": "2026-02-01T12:00Z"}
    engine.call("add_messages", messages=[message], source="desk", scope="project:acme")
    return engine


def test_listing_filters_and_pages(talks):
    page = talks.call("list_conversations", limit=1, offset=1)
    (deploy,) = page["conversations"]
    assert (page["total"], deploy["messages"], deploy["scope"]) == (3, 4, "global")
    assert deploy["opening"] == "Can you fix the nginx certificates?"
    assert deploy["first"] < "2026-03-03" and deploy["first"] < deploy["last"]
    assert ids(talks) == ["lunch", "deploy-1", "deploy-2"]
    assert ids(talks, source="desk") == ids(talks, scope="project:acme") == ["deploy-2"]
    assert ids(talks, conversation="dep") == ["deploy-1", "deploy-2"]
    assert ids(talks, conversation="%") == []
    assert ids(talks, since="2026-03-02", until="2026-03-02") == ["deploy-1"]
    assert talks.call("list_conversations", offset=9) == {"conversations": [], "total": 3}
    talks.refusal("list_conversations", since="whenever")


def test_only_active_messages_count(talks):
    first, second = (turn["id"] for turn in talks.call("read_conversation", conversation="deploy-1")["memories"][:2])
    talks.call("forget", id=first)
    talks.call("update", id=second, kind="note")
    talks.remember("Not from any conversation", kind="message")
    assert [each["messages"] for each in talks.call("list_conversations")["conversations"]] == [1, 2, 1]


def test_reading_goes_by_time_and_takes_the_start_of_an_id(talks):
    page = talks.call("read_conversation", conversation="deploy-1", offset=1, max_characters=11)
    assert ([turn["text"] for turn in page["memories"]], page["total"]) == (
        ["Can you fix", "Thanks Bot!", "Thanks Bot,"],
        4,
    )
    assert talks.call("read_conversation", conversation="lu")["total"] == 1
    assert "deploy-2 (desk)" in talks.refusal("read_conversation", conversation="deploy").message
    assert talks.call("read_conversation", conversation="deploy", source="desk")["total"] == 1
    talks.say("deploy", "A whole id wins over longer ones")
    assert talks.call("read_conversation", conversation="deploy")["total"] == 1


def test_a_summary_counts_and_names_topics(talks):
    summary = talks.call("summarise_conversation", conversation="deploy-1")
    assert (summary["roles"], summary["speakers"]) == ({"user": 3, "assistant": 1}, {"Ann": 3, "Bot": 1})
    assert set(summary["topics"]) == {"nginx", "postgresql", "certificates"}


def test_a_summary_quotes_what_came_of_it_from_the_turns_that_the_caller_may_see(engine):
    engine.say(
        "import", "Let's use ijson for streaming.", "我们决定周五发布。", "We still need to update the changelog."
    )
    hidden = {"id": "9", "conversation": "import", "role": "user", "text": "We decided to buy Acme."}
    engine.call("add_messages", messages=[hidden], scope="project:acme")
    engine.call("issue_token", name="guest", scopes=["global"])
    summary = engine.agent("guest").call("summarise_conversation", conversation="import")
    assert summary["decisions"] == ["Let's use ijson for streaming.", "我们决定周五发布。"]
    assert (summary["open_items"], summary["errors"]) == (["We still need to update the changelog."], [])
    assert hidden["text"] in engine.call("summarise_conversation", conversation="import")["decisions"]


def test_chinese_topics_are_whole_words(engine):
    engine.say(
        "杭州",
        "下周去杭州部署数据库，可以吗？",
        "可以，杭州的机房已经装好数据库了。",
        "负载均衡也需要部署。",
        "好的，我先配置负载均衡。",
    )
    topics = engine.call("summarise_conversation", conversation="杭州")["topics"]
    assert set(topics) == {"杭州", "部署", "数据库", "负载均衡"}


def test_a_conversation_without_words_has_no_topics(engine):
    engine.say("mute", "?!", "ok")
    assert engine.call("summarise_conversation", conversation="mute")["topics"] == []


def test_a_limited_agent_learns_nothing_of_other_scopes(talks):
    hidden = {"id": "9", "conversation": "deploy-1", "role": "user", "speaker": "Eve", "time": "2026-01-01T00:00Z"}
    talks.call("add_messages", messages=[hidden | {"text": "Merger"}], scope="project:acme")
    agent = talks.agent("narrow")
    talks.call("issue_token", name="narrow", scopes=["global"], read_only=True)
    seen = [agent.call(name, conversation="deploy") for name in ("read_conversation", "summarise_conversation")]
    seen.append(agent.call("list_conversations"))
    assert not [word for word in ("merger", "eve'", "acme", "deploy-2", "2026-01") if word in repr(seen).lower()]
    assert agent.refusal("summarise_conversation", conversation="deploy-2").code == "not_found"
    assert agent.refusal("list_conversations", scope="project:acme").code == "forbidden"
    assert talks.agent().refusal("purge_conversations", preview=True).code == "forbidden"


def test_the_commands(talks):
    talks.engine.close()
    remory = Remory()
    assert "Can you fix the nginx" in remory.text("conversations", "list", "--since", "2026-03-01")
    assert "  Can you fix\n  the nginx" in remory.text("conversations", "read", "deploy-1")
    assert "Ann 3, Bot 1" in remory.text("conversations", "summarise", "deploy-1")
    hits = remory.json("recall", "nginx", "--conversation", "lunch")["results"]
    assert [hit["text"] for hit in hits] == ["Noodles or nginx?"]
    assert "sessions.ttl_days is 0" in remory.text("conversations", "purge")
    assert "--yes" in remory.error("conversations", "purge", "--erase")["hint"]
