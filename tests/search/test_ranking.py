import pytest

from remory.search.settings import WEIGHTS
from remory.text.tokens import estimate_tokens
from tests.support.engine import InProcess


@pytest.fixture(params=["keywords", "embedder"])
def engine(request, home):
    """Each signal must work both with and without an embedder."""
    with InProcess(request.getfixturevalue("with_models") if request.param == "embedder" else home) as running:
        for text in ("The cat sleeps on the printer", "Invoices go out monthly", "Use tabs in Makefiles"):
            running.remember(text)
        yield running


def first(engine, query, **arguments):
    engine.settle()
    return engine.hits(query, **arguments)[0]


def test_a_replacement_is_found_by_the_words_of_what_it_replaced(engine):
    lyon = engine.remember("I live in Lyon", time="2020-01-01")
    paris = engine.remember("I live in Paris", time="2023-01-01", replaces=lyon)
    berlin = engine.remember("I moved to Berlin", time="2025-01-01", replaces=paris)
    assert first(engine, "where do I live")["id"] == berlin
    assert not {lyon, paris} & {hit["id"] for hit in engine.hits("where do I live")}
    assert first(engine, "where do I live", archived=True)["id"] == berlin
    assert [first(engine, "where do I live", as_of=year)["id"] for year in ("2021", "2024")] == [lyon, paris]
    engine.call("forget", id=berlin)
    assert not {lyon, paris, berlin} & {hit["id"] for hit in engine.hits("where do I live")}


def test_as_of_shows_the_text_that_a_path_had(engine):
    engine.set_time("2026-01-10T12:00:00Z")
    engine.remember("Releases ship on Tuesday", path="release")
    engine.pass_days(60)
    engine.remember("Releases ship on Friday", path="release")
    assert first(engine, "releases", as_of="January 2026")["text"] == "Releases ship on Tuesday"
    assert engine.hits("releases", as_of="2025") == []


def test_a_filter_applies_before_the_cut(engine):
    engine.say("noise", *[f"heron heron sighting {number}" for number in range(90)])
    wanted = engine.remember("A long note that mentions a heron only in passing", scope="project:x")
    assert first(engine, "heron sighting", scope="project:x", limit=1)["id"] == wanted


def test_an_answer_is_found_through_its_question_and_never_passes_an_exact_match(engine):
    engine.say("chat", "Morning!", "Which framework did you pick for the dashboard?", "Svelte, in the end.", "Nice.")
    engine.settle()
    assert engine.texts("dashboard framework")[:2] == [
        "Which framework did you pick for the dashboard?",
        "Svelte, in the end.",
    ]
    assert first(engine, "svelte")["text"] == "Svelte, in the end."


def test_a_named_speaker_counts(engine):
    engine.say("a", "I adopted a greyhound", speaker="Ann")
    engine.say("b", "I adopted a greyhound", speaker="李明")
    assert first(engine, "what did ann adopt?")["speaker"] == "Ann"
    assert first(engine, "李明的greyhound")["speaker"] == "李明"


def test_the_persons_words_lead_unless_the_assistants_are_asked_for(engine):
    engine.say("a", "Put Redis in front of the cache layer")
    engine.say("b", "Put Redis in front of the cache layer, with a Redis cache timeout", role="assistant")
    assert first(engine, "redis cache")["role"] == "user"
    assert first(engine, "what did you suggest for the redis cache timeout?")["role"] == "assistant"


@pytest.mark.parametrize(("when", "day"), [("last week", "04-08"), ("上周", "04-08"), ("in March", "03-11")])
def test_a_date_in_the_query_counts(engine, when, day):
    engine.set_time("2026-04-17T12:00:00Z")
    for each in ("02-04", "03-11", "04-08", "04-16"):
        engine.remember("Standup about the billing outage", kind="event", time=f"2026-{each}T12:00:00Z")
    assert first(engine, f"billing standup {when}")["time"].startswith(f"2026-{day}")


def test_a_date_that_a_message_refers_to_counts(engine):
    engine.say("a", "I went climbing last month", time="2026-04-20T12:00:00Z")
    engine.say("b", "I went climbing last month", time="2026-07-20T12:00:00Z")
    assert first(engine, "climbing in March 2026")["conversation"] == "a"


def test_paths_keywords_and_cues_find_their_memory(engine):
    engine.remember("How we handle the release checklist and blue harbour paint, in passing")
    by_path = engine.remember("Tag, build, announce", path="release/checklist")
    by_keyword = engine.remember("The new billing system", keywords=["blue harbour"])
    by_cue = engine.remember("Ask Priya first", cue="before dropping a database table")
    assert first(engine, "release/checklist")["id"] == by_path
    assert first(engine, "how is Blue Harbour going?")["id"] == by_keyword
    assert first(engine, "drop the users table")["id"] == by_cue


def test_a_second_pass_finds_the_other_half_of_the_evidence(engine):
    halves = ["The workshop in Tromsø is called Polarlight", "Polarlight starts at nine"]
    for text in (*halves, *(f"{name} starts at ten" for name in ("Lunch", "Yoga", "Chess", "Choir"))):
        engine.remember(text)
    engine.settle()
    assert engine.texts("what time does the workshop in Tromsø start")[:2] == halves


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ({"importance": 0.9}, {"importance": 0.2}),
        ({"confidence": 1}, {"confidence": 0.3}),
        ({"priority": 1}, {}),
        ({}, {"time": "2020-01-01"}),
    ],
)
def test_standing_settles_a_tie(engine, better, worse):
    winner = engine.remember("Backups run at night", **better)
    engine.remember("Backups run at night", dedup=False, **worse)
    assert first(engine, "backups")["id"] == winner


def test_use_settles_a_tie(engine):
    used = engine.remember("Backups run at night")
    engine.remember("Backups run at night", dedup=False)
    engine.pass_days(60)
    engine.call("get", id=used)
    engine.call("recall_log")
    assert first(engine, "backups")["id"] == used


def test_standing_never_buries_a_better_match(engine):
    faint = {"importance": 0, "confidence": 0, "priority": 9, "time": "2001-01-01"}
    better = engine.remember("The staging database password rotates monthly", **faint)
    engine.remember("The staging site is public", importance=1, confidence=1, priority=0)
    assert first(engine, "how often does the staging password change")["id"] == better


def test_explain_shows_the_parts_that_the_weights_set(engine):
    engine.settle()
    hits = engine.hits("cat printer invoices", explain=True)
    totals = [sum(hit["explain"].values()) for hit in hits]
    assert totals == sorted(totals, reverse=True)
    assert {"keyword", "importance"} <= hits[0]["explain"].keys() <= WEIGHTS.keys()
    engine.call("change_settings", patch={WEIGHTS["keyword"].key: 0})
    assert "keyword" not in first(engine, "cat printer invoices", explain=True)["explain"]


def test_scores_fall_with_rank_and_do_not_depend_on_the_limit(engine):
    engine.say("a", *[f"The printer on floor {number} is jammed" for number in range(30)])
    engine.settle()
    scores = [hit["score"] for hit in engine.hits("jammed printer cat", limit=100)]
    assert scores == sorted(scores, reverse=True)
    assert 0 <= scores[-1] <= scores[0] <= 1
    for limit in (1, 10):
        assert [hit["score"] for hit in engine.hits("jammed printer cat", limit=limit)] == scores[:limit]


def test_a_long_text_is_cut_to_its_matching_passage(engine):
    filler = "Nothing much happened on that day. " * 300
    text = f"{filler}The fuse box is behind the mirror. {filler}"
    engine.remember(text)
    hit = first(engine, "where is the fuse box")
    assert hit["truncated"]
    assert "The fuse box is behind the mirror." in hit["text"]
    assert hit["text"] in text
    assert len(hit["text"]) <= 800


def test_a_token_budget_holds_for_all_results_together(engine):
    for number in range(8):
        engine.remember(f"{'Words before it. ' * 40}Heron number {number} landed. {'之后的话。' * 40}")
    engine.settle()
    for budget, count in ((400, 8), (45, 2)):
        texts = engine.texts("heron", limit=8, max_tokens=budget)
        assert len(texts) == count
        assert all("Heron" in text for text in texts)
        assert sum(map(estimate_tokens, texts)) <= budget


@pytest.mark.parametrize(
    ("query", "month"),
    [("budget before April 2026", "02"), ("budget after April 2026", "08"), ("budget 2026年4月之前", "02")],
)
def test_before_and_after_mean_that_side_of_a_date(engine, query, month):
    for each in ("02", "04", "08"):
        engine.remember("Budget review meeting", kind="event", time=f"2026-{each}-10T12:00:00Z")
    assert first(engine, query)["time"].startswith(f"2026-{month}")


def test_one_everyday_word_does_not_tie_a_memory_to_the_top_hit(engine):
    engine.remember("I am allergic to peanuts and need an EpiPen")
    engine.remember("Staging deploys need the VPN")
    engine.settle()
    best, *others = engine.hits("am I allergic to peanuts?", explain=True)
    assert best["score"] > 0.5
    assert all(hit["score"] < 0.2 and hit["explain"].get("likeness", 0) < 1 for hit in others)


def test_as_of_shows_a_corrected_memory_as_it_was(engine):
    engine.set_time("2026-01-10T12:00:00Z")
    id = engine.remember("The service port is 8080")
    engine.pass_days(60)
    engine.call("update", id=id, text="The service port is 9090")
    assert first(engine, "service port", as_of="January 2026")["text"] == "The service port is 8080"


def test_a_name_that_is_addressed_or_is_a_verb_names_no_speaker(engine):
    engine.say("a", "I bought new shoes for my ticket inspector job", speaker="Mark")
    assert "speaker" in first(engine, "what ticket did Mark buy", explain=True)["explain"]
    for prompt in ("Mark my ticket as done", "Hi Mark, where is the ticket?"):
        assert "speaker" not in first(engine, prompt, explain=True)["explain"]


@pytest.mark.parametrize(
    ("instruction", "remark", "advice", "past"),
    [
        (
            "Always give prices in euros.",
            "The prices for the fair went up",
            "How should I list the fair's prices?",
            "What were the fair's prices?",
        ),
        ("以后报价一律用欧元。", "展会的报价涨得很多", "展会的报价应该怎么写？", "展会的报价涨过吗？"),
    ],
)
def test_a_standing_instruction_counts_when_help_is_asked_for(engine, instruction, remark, advice, past):
    engine.say("a", instruction)
    engine.say("b", remark)
    engine.settle()
    gains = [
        {hit["text"]: hit["explain"].get("role", 0) for hit in engine.hits(query, explain=True)}
        for query in (advice, past)
    ]
    assert [(each[instruction] > 0, each[remark]) for each in gains] == [(True, 0), (False, 0)]


def test_words_about_the_asking_do_not_outweigh_its_subject(engine):
    engine.say("a", "Nobody mentioned it during our conversations")
    engine.say("b", "The ferry leaves from the north pier")
    assert "ferry" in first(engine, "Have I mentioned a ferry in our conversations?")["text"]
