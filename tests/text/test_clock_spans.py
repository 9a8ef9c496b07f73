import pytest

from remory.errors import InvalidInput
from remory.text.periods import parse_bounds

NOW = 1_780_000_000_000_000
MINUTE = 60_000_000
MINUTES = {
    1440: ["last 24 hours", "the past twenty-four hours", "24h", "1d", "过去24小时", "最近二十四个小时", "24小時內"],
    90: ["past 90 minutes", "in the last 1.5 hrs", "最近一个半小时"],
    60: ["last hour", "Past Hour"],
    30: ["the last half hour", "最近半小时"],
    120: ["last couple of hours", "过去两小时"],
}


@pytest.mark.parametrize("minutes", MINUTES)
def test_hours_and_minutes_count_back_from_now(minutes):
    assert {parse_bounds("since", words, NOW) for words in MINUTES[minutes]} == {(NOW - minutes * MINUTE, NOW + 1)}


def test_ago_is_a_moment_and_nonsense_is_refused():
    for words in ("half an hour ago", "30 mins ago", "30分钟前"):
        assert parse_bounds("until", words, NOW) == (NOW - 30 * MINUTE, NOW - 30 * MINUTE + 1)
    with pytest.raises(InvalidInput):
        parse_bounds("since", "last many hours", NOW)
