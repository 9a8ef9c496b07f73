from remory.operations.review import Question
from remory_desktop.notifications.messages import about_question
from remory_desktop.review.card_content import content_of


def test_a_card_shows_what_goes_and_who_said_each_source(reader, engine, qapp):
    agent = engine.agent("codex")
    engine.say("a", "how do I release the shop", {"text": "There is a script.", "role": "assistant"})
    agent.say("b", "release it")
    turns = [each["id"] for each in engine.call("list", kind="message")["memories"]]
    note, text = engine.remember("run ship.sh for that"), "Run ship.sh to release the shop."
    agent.call("propose", proposals=[{"kind": "rewrite", "text": text, "sources": turns, "replaces": [note]}])
    question = Question.model_validate(engine.call("review", detail=True)["items"][0])
    content = content_of(question)
    assert ([side.text for side in content.sides], content.proposal.text) == (["run ship.sh for that"], text)
    assert [source.caption for source in content.sources] == ["You", "Assistant", ""]
    assert not about_question(question, show_text=True).answers
