"""A note's kind, scope and standing, and how the worker fares without its reader."""

import pytest

from remory.errors import ModelError
from remory.store import editing, extracted_facts
from remory.store.origins import EXTRACTION
from remory.store.records import MemoryRecord, select
from tests.features.learning.support import fact_texts, facts, message_ids, talk
from tests.support.engine import InProcess

RULE, ME = "tabs only in this repo", "im left handed"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "mill" / ".git").mkdir(parents=True)
    return tmp_path / "mill"


def notices(engine):
    return {notice["code"]: notice["message"] for notice in engine.call("status")["notices"]}


def test_a_note_about_the_person_is_global_and_any_other_is_the_projects(engine, reader, project):
    cause = "The wheel squeaked because the axle was dry, so I added a greasing step."
    reader.marks = {RULE: "rule", ME: "personal", cause: "cause"}
    talk(engine, "one", RULE, ("assistant", cause), ME, directory=project)
    assert [(each["text"], each["kind"], each["scope"], each.get("role")) for each in facts(engine)] == [
        (RULE, "preference", "project:mill", None),
        (cause, "fact", "project:mill", "assistant"),
        (ME, "profile", "global", None),
    ]
    assert engine.call("verify")["problems"] == []


@pytest.mark.parametrize(
    ("label", "words", "after", "scope"),
    [
        ("rule", "sign the commits, in all of my repos", "", "global"),
        ("rule", "Ask before you delete a branch.", " That goes for every project.", "global"),
        ("rule", "提交前先给我看 diff。", "不管哪个项目都这样。", "global"),
        ("rule", "Ask before you delete a branch.", " Can that be set in every repo?", "project:mill"),
        ("rule", "squash merges only here, not in all my repos", "", "project:mill"),
        ("rule", "the dashboard shows an owner for every project", "", "project:mill"),
        ("rule", "所有项目都要有负责人字段", "", "project:mill"),
        ("personal", "Her tablet cannot be updated", "", "project:mill"),
        ("personal", "She is my daughter and keeps bees", "", "global"),
    ],
)
def test_a_notes_words_can_widen_or_narrow_its_scope(engine, reader, project, label, words, after, scope):
    reader.marks = {words: label}
    talk(engine, "one", words + after, directory=project)
    assert [(each["text"], each["scope"]) for each in facts(engine)] == [(words, scope)]


@pytest.mark.parametrize(
    ("before", "words", "is_noted"),
    [
        ("Suppose the budget doubled, ", "we move the mill to Postgres", False),
        ("", "if we ever open a shop we'd need card payments", False),
        ("要是哪天用户多了，", "就得上分库分表", False),
        ("", "Skip the linter for this commit only", False),
        ("", "if we ever change the schema, ask me first", True),
        ("Suppose so. ", "We move the mill to Postgres.", True),
    ],
)
def test_a_daydream_or_an_exception_is_no_note_whatever_the_reader_says(engine, reader, before, words, is_noted):
    reader.marks = {words: "decision"}
    talk(engine, "one", before + words)
    assert fact_texts(engine) == [words] * is_noted


@pytest.mark.parametrize(
    ("words", "confidences"),
    [
        ("Which editor do you like best?", []),
        ("这种写法有什么好处？", []),
        ("How do I water the ferns that my aunt left me?", [0.45]),
        ("Would you mind answering in French?", [0.8]),
        ("No tabs in these files, ok?", [0.8]),
        ("回答可以短一点吗？", [0.8]),
    ],
)
def test_a_question_is_no_sure_note_unless_it_is_a_request(engine, reader, words, confidences):
    reader.marks = {words: "preference"}
    talk(engine, "one", words)
    assert [note["confidence"] for note in facts(engine)] == confidences


@pytest.mark.parametrize(
    ("marks", "note"),
    [
        (
            {"page by key,": ("rule", 0.45), "offsets crawl on big tables": "rule"},
            "page by key, offsets crawl on big tables",
        ),
        ({"每次发版之前，": "rule"}, "每次发版之前，先跑一遍回归"),
    ],
)
def test_a_note_is_not_cut_from_the_clause_that_it_needs(engine, reader, marks, note):
    reader.marks = marks
    talk(engine, "one", note)
    assert fact_texts(engine) == [note]


def test_a_scope_that_the_owner_chose_keeps_its_personal_notes(engine, reader):
    reader.marks = {ME: "personal"}
    talk(engine, "one", ME, scope="project:diary")
    assert [each["scope"] for each in facts(engine)] == ["project:diary"]


def test_an_unsure_note_is_found_but_opens_no_conversation_until_it_is_said_again(engine, reader):
    reader.marks = {(rule := "indent with tabs here"): ("rule", 0.5)}
    talk(engine, "one", rule)
    assert engine.texts("tabs", kind="preference") == [rule]
    assert rule not in engine.call("context")["text"]
    talk(engine, "two", rule)
    assert rule in engine.call("context")["text"]


def test_a_choice_is_a_decision_that_cites_the_proposal_and_goes_with_the_choice(engine, reader):
    reader.marks = {"2": "accept"}
    talk(engine, "one", "how do we store tiles?", ("assistant", "1. On disk. 2. In SQLite, with no server."), "2")
    request, offer, choice = message_ids(engine)
    (note,) = facts(engine)
    assert (note["kind"], note["title"], note["text"]) == (
        *("decision", "how do we store tiles?"),
        "In SQLite, with no server.",
    )
    assert {each["id"] for each in engine.call("extracted", id=note["id"])["sources"]} == {offer, choice}
    engine.call("extract_again", wait=True)
    assert facts(engine) == [note] and engine.call("verify")["problems"] == []
    engine.call("forget", id=choice)
    assert facts(engine) == []
    engine.call("erase", id=request)
    assert "store tiles" not in engine.everything_stored()


def test_history_is_read_once_there_is_a_reader_and_what_rules_drew_wrongly_is_retired(request, project):
    said = ("i hate make so much", "I always use tabs here", "I love this bug", ME)
    with InProcess() as engine:
        talk(engine, "one", *said, directory=project)
        assert "not learning" in notices(engine)["no_embedder"]
        with engine.engine._vault.change(EXTRACTION, "extract") as batch:  # as the first release stored them
            for message in select(batch.connection, MemoryRecord, "kind = 'message'")[:3]:
                draft = editing.blank(EXTRACTION, batch.now, message.scope, message.text)
                fact = batch.insert(draft._replace(kind="fact", confidence=0.6, time=message.time))
                extracted_facts.cite(batch.connection, fact, message, message.text, 1)
        _, kept, pinned = (each["id"] for each in facts(engine))
        engine.call("update", id=pinned, priority=1)
    request.getfixturevalue("reader").marks = {said[1]: "rule", ME: "personal"}
    with InProcess(serving=True) as engine:
        engine.settle()
        assert fact_texts(engine) == list(said[1:])
        assert (engine.call("get", id=kept)["kind"], engine.call("get", id=kept)["confidence"]) == ("preference", 0.8)
        assert engine.call("verify")["problems"] == []


def test_turns_that_the_reader_fails_on_are_set_aside_and_can_be_retried(engine, reader):
    reader.marks, reader.failure = {RULE: "rule"}, ModelError("The reader failed on a text.", "Try again.")
    talk(engine, "one", RULE, "and run the tests")
    assert "2 turns" in notices(engine)["learning_set_aside"]
    reader.failure = None
    engine.call("retry_jobs")
    engine.settle()
    assert fact_texts(engine) == [RULE] and "learning_set_aside" not in notices(engine)
