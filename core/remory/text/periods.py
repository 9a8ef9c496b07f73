"""The periods that a text names, in English or Chinese: "last week", "in March", "2026-03-31", "上周五".

Date libraries give a moment rather than a period, and take milliseconds a text; this runs on every query.
"""

import contextlib
import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from remory.base.clock import to_datetime, to_micros
from remory.errors import InvalidInput
from remory.text.months import MONTH, NUMBER_OF_MONTH


class Period(NamedTuple):
    """A run of days, with both ends included."""

    first: date
    last: date
    any_year: bool = False
    """No year was named; the dates are the latest that have begun."""
    side: str | None = None
    """`before`, `after` or `since`, where the text means the time on that side of it."""

    def bounds(self) -> tuple[int, int]:
        """Return the start and the excluded end in microseconds, each at local midnight."""
        return _midnight(self.first), _midnight(self.last + timedelta(1))

    def in_year(self, year: int) -> "Period":
        months = 12 * (year - self.first.year)
        return Period(_add_months(self.first, months), _add_months(self.last + timedelta(1), months) - timedelta(1))


_WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_COUNTS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_VAGUE_COUNTS = {
    "a": 1,
    "an": 1,
    "a couple of": 2,
    "a couple": 2,
    "couple of": 2,
    "a few": 3,
    "few": 3,
    "几": 3,
    "两": 2,
}
_HAN_DIGITS = "零一二三四五六七八九"
_STEPS = {"last": -1, "past": -1, "previous": -1, "this": 0, "next": 1, "上上": -2, "上": -1, "这": 0, "本": 0, "下": 1}
_YEAR_STEPS = {"前": -2, "去": -1, "今": 0, "明": 1}
_DAY_STEPS = {
    "the day before yesterday": -2,
    "yesterday": -1,
    "last night": -1,
    "today": 0,
    "tonight": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
    "tomorrow": 1,
    "the day after tomorrow": 2,
    "前天": -2,
    "昨天": -1,
    "昨晚": -1,
    "昨日": -1,
    "今天": 0,
    "今晚": 0,
    "今日": 0,
    "明天": 1,
    "后天": 2,
}
_HAN_SIDES = {"前": "before", "后": "after", "来": "since"}
_SIMPLIFIED = str.maketrans("週這個禮後來號兩幾過時鐘內", "周这个礼后来号两几过时钟内")
_HAN_UNITS = {"天": "day", "周": "week", "星期": "week", "礼拜": "week", "月": "month", "年": "year"}

_MONTH = rf"(?P<month>{MONTH})\b"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_COUNT = rf"(?P<count>\d{{1,3}}|a couple of|a couple|a few|few|an?|{'|'.join(_COUNTS)})"
_UNIT = r"(?P<unit>day|week|month|year)s?\b"
_WEEKDAY = r"(?P<weekday>mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b"
_HAN_NUMBER = r"(?:\d{1,3}|[一二两三四五六七八九十几]{1,3})"
_HAN_YEAR = rf"(?:{_YEAR}\s*年|(?P<year_step>[前去今明])年)"
_HAN_WEEK = r"(?:周|星期|礼拜)"

_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_TEENS = ["thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
_LARGER_COUNTS = dict(zip(_TEENS + _TENS, (*range(13, 20), *range(20, 100, 10)), strict=True))
# By the unit's first letter.
_UNIT_SECONDS = {"s": 1, "秒": 1, "m": 60, "分": 60, "h": 3600, "小": 3600, "钟": 3600, "d": 86_400, "w": 604_800}
_CLOCK_SPAN = re.compile(
    r"(?:(?:in|within|over|during|for|since) )?(?:the )?(?:last|past|previous|最近的?|过去的?|近|前)? ?"
    rf"(?P<count>\d{{1,5}}(?:\.\d+)?|half(?: an?)?|{'|'.join(_VAGUE_COUNTS)}|{_HAN_NUMBER}(?:个?半)?|半"
    rf"|(?:(?:{'|'.join(_TENS)})[ -])?(?:{'|'.join([*_COUNTS, *_LARGER_COUNTS])}))?[ -]?个?"
    r"(?P<unit>(?:hour|hr|minute|min|second|sec)s?|(?<=[\d ])[hmsdw]|小时|钟头|分钟|秒钟?)"
    r"(?:(?P<ago> ago|[以之]?前)|[以之]?内)?"
)

_Fields = dict[str, str]


def _midnight(day: date) -> int:
    return to_micros(datetime.combine(day, time()).astimezone())


def _add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, 1) + timedelta(day.day - 1)


def _number(word: str) -> int:
    if word.isdigit():
        return int(word)
    if word in _VAGUE_COUNTS:
        return _VAGUE_COUNTS[word]
    if word in _COUNTS:
        return _COUNTS.index(word) + 1
    if word[:3] in NUMBER_OF_MONTH:
        return NUMBER_OF_MONTH[word[:3]]
    tens, ten, ones = word.rpartition("十")
    return (10 * _HAN_DIGITS.index(tens or "一") if ten else 0) + _HAN_DIGITS.index(ones or "零")


def _months_from(first: date, months: int) -> Period:
    return Period(first, _add_months(first, months) - timedelta(1))


def _unit_at(unit: str, step: int, today: date) -> Period:
    """The calendar day, week, weekend, month or year that lies `step` of them from today's."""
    unit = _HAN_UNITS.get(unit, unit)
    if unit == "day":
        return Period(today + timedelta(step), today + timedelta(step))
    if unit == "month":
        return _months_from(_add_months(today.replace(day=1), step), 1)
    if unit == "year":
        return _months_from(date(today.year + step, 1, 1), 12)
    monday = today + timedelta(7 * step - today.weekday())
    return Period(monday + timedelta(0 if unit == "week" else 5), monday + timedelta(6))


def _calendar(fields: _Fields, today: date) -> Period:
    """Resolve a day, month, quarter, season or year that the text names."""

    def in_year(year: int) -> Period:
        if "season" in fields:
            return _months_from(date(year, _SEASONS[fields["season"]], 1), 3)
        if "quarter" in fields:
            return _months_from(date(year, 3 * int(fields["quarter"]) - 2, 1), 3)
        if "month" not in fields:
            return _months_from(date(year, 1, 1), 12)
        first = date(year, _number(fields["month"]), _number(fields.get("day", "1")))
        return Period(first, first) if "day" in fields else _months_from(first, 1)

    if "year" in fields:
        return in_year(int(fields["year"]))
    if "year_step" in fields:
        return in_year(today.year + _YEAR_STEPS[fields["year_step"]])
    period = in_year(today.year)
    if "step" not in fields:
        return (period if period.first <= today else in_year(today.year - 1))._replace(any_year=True)
    step = _STEPS[fields["step"]]
    moves = period.last >= today if step < 0 else period.first <= today
    return in_year(today.year + step) if moves else period


def _named_day(fields: _Fields, today: date) -> Period:
    return _unit_at("day", _DAY_STEPS[fields["name"]], today)


def _stepped(fields: _Fields, today: date) -> Period:
    return _unit_at(fields["unit"], _STEPS[fields["step"]], today)


def _ago(fields: _Fields, today: date) -> Period:
    return _unit_at(fields["unit"], -_number(fields["count"]), today)


def _recent(fields: _Fields, today: date) -> Period:
    days = {"day": 1, "week": 7, "month": 31, "year": 365}[_HAN_UNITS.get(fields["unit"], fields["unit"])]
    return Period(today - timedelta(days * _number(fields.get("count", "1"))), today)


def _weekday(fields: _Fields, today: date) -> Period:
    ahead = _WEEKDAYS.index(fields["weekday"][:3]) - today.weekday()
    step = _STEPS[fields.get("step", "last")]
    return _unit_at("day", ahead if not step else step * ((step * ahead) % 7 or 7), today)


def _han_weekday(fields: _Fields, today: date) -> Period:
    weekday = min("一二三四五六日天".index(fields["weekday"]), 6)
    return _unit_at("day", 7 * _STEPS[fields["step"]] + weekday - today.weekday(), today)


# The more exact forms come first, and a later one never takes the same characters.
_FORMS: list[tuple[str, Callable[[_Fields, date], Period]]] = [
    (rf"(?<![\d.]){_YEAR}[-/.](?P<month>[01]?\d)[-/.](?P<day>[0-3]?\d)(?!\d)", _calendar),
    (rf"(?<![\d.]){_YEAR}[-/](?P<month>[01]\d)(?![-/\d])", _calendar),
    (rf"\b{_DAY} (?:of )?{_MONTH},? {_YEAR}", _calendar),
    (rf"\b{_MONTH}\.? (?:the )?{_DAY}(?:,? ?{_YEAR})?", _calendar),
    (rf"\b{_MONTH},? (?:of )?{_YEAR}", _calendar),
    (rf"\b{_DAY} (?:of )?(?!may [a-z]){_MONTH}", _calendar),
    (rf"\bq(?P<quarter>[1-4]),? (?:of )?{_YEAR}", _calendar),
    (r"(?:^(?=..$)|\b(?:in|during|since|before|after) )q(?P<quarter>[1-4])\b", _calendar),
    (rf"\b(?P<season>{'|'.join(_SEASONS)}),? (?:of )?{_YEAR}", _calendar),
    (rf"\b(?P<step>last|next|this) (?:(?!may [a-z]){_MONTH}|(?P<season>{'|'.join(_SEASONS)})\b)", _calendar),
    (rf"(?:^(?=\w+$)|\b(?:in|during|since|until|of|from|before|after|by|early|late|mid)[ -]){_MONTH}", _calendar),
    (rf"(?:^(?=\d+$)|\b(?:in|during|since|until|before|after) ){_YEAR}", _calendar),
    (rf"(?<![a-z])(?<!以|之|目)(?P<name>{'|'.join(_DAY_STEPS)})(?![a-z])", _named_day),
    (rf"\b(?:last|past) {_COUNT} {_UNIT}", _recent),
    (rf"\b(?:past|(?:in|over|during) the last) {_UNIT}(?! of)", _recent),
    (r"(?<!the )\b(?P<step>last|this|next) (?P<unit>weekend|week|month|year)\b", _stepped),
    (rf"\b{_COUNT} {_UNIT} ago\b", _ago),
    (rf"\b(?P<step>last|this|next) {_WEEKDAY}", _weekday),
    (rf"(?:^(?=\w+day$)|\b(?:on|since|before|after) (?=\w+day\b)){_WEEKDAY}", _weekday),
    (rf"(?:最近|过去|近)\s*(?P<count>{_HAN_NUMBER})\s*个?(?P<unit>天|周|星期|礼拜|月|年)", _recent),
    (rf"(?<!\d)(?P<count>{_HAN_NUMBER})\s*个?(?P<unit>天|周|星期|礼拜|(?<=个)月|年)[以之]?前", _ago),
    (rf"(?P<step>上上|上|这|本|下)个?{_HAN_WEEK}(?P<weekday>[一二三四五六日天])", _han_weekday),
    (r"(?P<step>上上|上|这|本|下)个?(?P<unit>周末|周(?!期)|星期|礼拜|月)", _stepped),
    (rf"{_HAN_YEAR}?\s*(?P<month>{_HAN_NUMBER})\s*月份?(?:\s*(?P<day>{_HAN_NUMBER})\s*[日号])?", _calendar),
    (rf"(?<!以|之|目|过){_HAN_YEAR}", _calendar),
]
_COMPILED = [(re.compile(pattern), resolve) for pattern, resolve in _FORMS]


def find_periods(text: str, now: int) -> list[Period]:
    return split_periods(text, now)[0]


def _side(match: re.Match[str]) -> str | None:
    """Return `before`, `after` or `since`, if such a word goes with the match."""
    before, after = match.string[max(match.start() - 8, 0) : match.start()], match.string[match.end() :]
    found = re.match(r"before|after|since", match[0]) or re.search(r"\b(?:before|after|since)(?= $)", before)
    found = found or re.match(r"[之以][前后来]", after)
    return _HAN_SIDES.get(found[0][-1], found[0]) if found else None


def split_periods(text: str, now: int) -> tuple[list[Period], str]:
    """The periods, and the rest of the text. Words such as "yesterday" count from the local day of `now`."""
    today = to_datetime(now).date()
    remaining = " ".join(text.lower().split()).translate(_SIMPLIFIED)
    found = []
    for pattern, resolve in _COMPILED:
        for match in pattern.finditer(remaining):
            with contextlib.suppress(ValueError, OverflowError):  # such as the 31st of June
                period = resolve({name: value for name, value in match.groupdict().items() if value}, today)
                found.append(period._replace(side=_side(match)))
            remaining = remaining[: match.start()] + "|" * len(match[0]) + remaining[match.end() :]
    return found, remaining


def _exact_count(words: str) -> float:
    """Reads "90", "1.5", "twenty-four", "half an" or "一个半"."""
    if words[0].isdigit() and "半" not in words:
        return float(words)
    if words in _VAGUE_COUNTS:
        return _VAGUE_COUNTS[words]
    whole = re.sub(r"half(?: an?)?|个?半", "", words).replace("-", " ").split()
    return sum(_LARGER_COUNTS.get(word) or _number(word) for word in whole) + (
        0.5 if re.search("half|半", words) else 0
    )


def _clock_bounds(value: str, now: int) -> tuple[int, int] | None:
    """The bounds of "last 24 hours", "90 minutes ago", "7d" or "过去24小时", which are no whole days."""
    if not (match := _CLOCK_SPAN.fullmatch(" ".join(value.lower().split()).translate(_SIMPLIFIED))):
        return None
    seconds = _exact_count(match["count"] or "1") * _UNIT_SECONDS[match["unit"][0]]
    start = now - round(seconds * 1_000_000)
    return start, (start if match["ago"] else now) + 1


def parse_bounds(argument: str, value: str, now: int) -> tuple[int, int]:
    """The start and the excluded end of what an argument such as `since` names: a moment, or a period in words."""
    try:
        if ":" in value:
            moment = datetime.fromisoformat(value)
            micros = to_micros(moment if moment.tzinfo else moment.astimezone())
            return micros, micros + 1
        if value.lower() == "now":
            return now, now + 1
        if bounds := _clock_bounds(value, now):
            return bounds
        (period,) = find_periods(value, now)
        return period.bounds()
    except (ValueError, OverflowError, OSError):
        raise InvalidInput(
            "`{argument}`: {value!r} is not a time that Remory understands.",
            "Use ISO 8601, such as 2026-03-31, or words such as yesterday, last week, March 2026, 上周.",
            argument=argument,
            value=value,
        ) from None
