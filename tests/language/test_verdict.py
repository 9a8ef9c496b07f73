from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from remory.language.statements.verdict import compare
from tests.support.statements import PAIRS, load_pairs

DEVELOPMENT = [pair for file in sorted(PAIRS.glob("development-*.txt")) for pair in load_pairs(file)]


def all_alike(first, second):
    """The worst that an embedder could do to a merge."""
    return 1.0


def test_the_rules_alone_keep_their_figures():
    counts = Counter((pair.label, compare(pair.older, pair.newer).relation) for pair in DEVELOPMENT)
    labels = Counter(pair.label for pair in DEVELOPMENT)
    found = counts["conflict", "conflict"]
    assert found >= 0.88 * labels["conflict"]
    assert found >= 0.99 * (found + counts["compatible", "conflict"] + counts["duplicate", "conflict"])
    assert counts["duplicate", "duplicate"] >= 0.8 * labels["duplicate"]
    assert counts["conflict", "duplicate"] == counts["compatible", "duplicate"] == 0


def test_no_conflict_is_a_duplicate_in_the_other_order():
    conflicts = [pair for pair in DEVELOPMENT if pair.label == "conflict"]
    assert [pair for pair in conflicts if compare(pair.newer, pair.older).relation == "duplicate"] == []


@pytest.mark.parametrize(
    ("older", "newer", "reason"),
    [
        ("I own a Civic", "I sold the Civic", "ended"),
        ("I live in Leeds.", "I moved to Bristol last month.", "changed"),
        ("We use Jest.", "We switched from Jest to Vitest.", "replaced"),
        ("I like coriander.", "I don't like cilantro.", "denied"),
        ("Logs are kept for a week.", "Logs are kept for 8 days.", "another value"),
        ("I am a baker", "I am a pilot", "another value"),
        ("接口支持批量删除", "接口暂不支持批量删除", "denied"),
        ("I am vegetarian.", "I eat chicken.", "ruled out"),
        ("Ann reports to Bob.", "Bob reports to Ann.", "reversed"),
        ("预算是五万元。", "预算是80000元。", "another value"),
        ("I live in Beijing.", "我搬到了杭州。", "changed"),
    ],
)
def test_each_kind_of_conflict_is_named(older, newer, reason):
    verdict = compare(older, newer, all_alike)
    assert (verdict.relation, verdict.reason) == ("conflict", reason)


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("Ann works at Acme", "Ann runs Acme's GitHub org"),
        ("Will lives in Leeds.", "I live in Bristol."),
        ("Old logs are deleted weekly.", "Old logs are compressed."),
        ("The cat stays in at night.", "The cat stays out at night."),
        ("The value must be > 0.", "The value must be < 0."),
        ("The job imports the ledger.", "The job exports the ledger."),
        ("The token is [masked:api-key].", "The token is [masked:api-key]."),
        ("Build it with:\n```\nmake all\n```", "Build it with:\n```\nmake test\n```"),
    ],
)
def test_both_stand_whatever_the_embedder_says(older, newer):
    assert compare(older, newer, all_alike).relation == "compatible"


@pytest.mark.parametrize(
    "pair",
    [
        ("房租是我付的", "房租是我室友付的"),
        ("我借给小李一本书", "我借了小李一本书"),
        ("我把房子租给了他", "我租了他的房子"),
        ("服务器已经升级", "服务器将要升级"),
        ("服务器正在升级", "服务器已经升级"),
        ("我喜欢吃辣", "我有点喜欢吃辣"),
        ("小王是我老师", "我是小王老师"),
        ("A服务调用B服务", "A服务被B服务调用"),
        ("Tom is my boss", "I am Tom's boss"),
        ("The oven is at 200 °C", "The oven is at 200 °F"),
        ("The report is for Ann", "The report is by Ann"),
        ("I work with Tom", "I work for Tom"),
        ("Do the backup by Friday", "Do the backup on Friday"),
        ("The link speed is 100 Mb/s", "The link speed is 100 MB/s"),
        ("The variable is API_KEY", "The variable is api_key"),
        ("We should use Docker", "We use Docker"),
        ("All users are admins", "All admins are users"),
    ],
)
def test_a_statement_turned_round_is_no_duplicate(pair):
    assert "duplicate" not in (compare(*pair, all_alike).relation, compare(*pair[::-1], all_alike).relation)


def test_the_embedder_settles_synonyms_that_no_table_has():
    pair = "The gardener trims the hedge in June.", "The gardener clips the hedge in June."
    assert compare(*pair).relation == "compatible"
    assert compare(*pair, all_alike).relation == "duplicate"


def test_a_conflict_is_found_inside_a_note():
    note = "Notes on the shop.\n- Tests use pytest.\n- The API listens on port 8000.\n- Ask Tom for access.\n" * 2
    assert compare(note, "The API listens on port 9000.").relation == "conflict"
    assert compare(note, "The admin site listens on port 9000.").relation == "compatible"


def test_notes_that_differ_beyond_what_is_read_are_not_merged():
    opening = "The garden faces south. " * 400
    assert compare(f"{opening}We keep bees.", f"{opening}We keep no bees.").relation == "compatible"


FRAGMENTS = sorted({word for pair in DEVELOPMENT for word in f"{pair.older} {pair.newer}".split()})
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=4), max_size=9).map(" ".join)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(TEXTS, TEXTS)
def test_any_text_is_judged_and_none_disputes_itself(first, second):
    assert 0 < compare(first, second, all_alike).confidence <= 1
    assert compare(first, first).relation != "conflict"
