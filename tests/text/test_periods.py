import time
from datetime import datetime

import pytest

from remory.base.clock import to_micros
from remory.text.periods import find_periods

FRIDAY = to_micros(datetime.fromisoformat("2026-04-17T12:00:00").astimezone())


@pytest.fixture
def zone(monkeypatch):
    def move_to(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()

    yield move_to
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize(
    ("phrases", "first", "last"),
    [
        ("what broke yesterday?|last night|昨天做了什么|1 day ago", "2026-04-16", "2026-04-16"),
        ("the day before yesterday|前天|two days ago|两天前|on Wednesday|这周三", "2026-04-15", "2026-04-15"),
        ("last week|上周的会议|上週|上个星期|a week ago", "2026-04-06", "2026-04-12"),
        ("last Friday|上周五", "2026-04-10", "2026-04-10"),
        ("last weekend|上周末", "2026-04-11", "2026-04-12"),
        (
            "in March|March|last month|上个月|三月|3月份|March 2026|2026-03|2026年3月|last March",
            "2026-03-01",
            "2026-03-31",
        ),
        ("in May|May, 2025|去年五月", "2025-05-01", "2025-05-31"),
        ("2026-03-31|2026/3/31|March 31st, 2026|31 March 2026|on Mar 31|3月31号", "2026-03-31", "2026-03-31"),
        ("the last 3 days|past three days|最近三天", "2026-04-14", "2026-04-17"),
        ("in 2025|last year|去年|2025年|2025", "2025-01-01", "2025-12-31"),
        ("last summer|summer of 2025", "2025-06-01", "2025-08-31"),
        ("in Q1|Q1 2026", "2026-01-01", "2026-03-31"),
        ("next week|下周", "2026-04-20", "2026-04-26"),
    ],
)
def test_phrases_name_their_period(phrases, first, last):
    for phrase in phrases.split("|"):
        assert [(str(each.first), str(each.last)) for each in find_periods(phrase, FRIDAY)] == [(first, last)], phrase


@pytest.mark.parametrize(
    "text",
    ["you may go", "this may fail", "step 2 may fail", "port 2024", "v1.2024.3", "the last month of it", "2026-06-31"],
)
def test_lookalikes_name_none(text):
    assert find_periods(text, FRIDAY) == []


def test_days_are_local_just_after_midnight(zone, engine):
    zone("CST-8")
    engine.set_time("2026-04-17T09:00:00+08:00")
    engine.remember("late note", time="2026-04-17T00:30:00+08:00")
    engine.remember("early note", time="2026-04-16T23:30:00")
    assert engine.texts("note", since="today") == ["late note"]
    assert engine.listed(since="yesterday", until="yesterday") == ["early note"]
    assert "2026-04-17 fact] late note" in engine.call("context", query="late note")["text"]


def test_the_day_that_the_clocks_change_has_23_hours(zone):
    zone("CET-1CEST,M3.5.0,M10.5.0/3")
    (day,) = find_periods("2026-03-29", FRIDAY)
    start, end = day.bounds()
    assert end - start == 23 * 3_600_000_000
