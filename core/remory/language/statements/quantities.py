"""Numbers, amounts, times and identifiers, each brought to one spelling so that equal values compare equal."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from remory.text.months import MONTH, MONTHS, NUMBER_OF_MONTH
from remory.text.patterns import regex
from remory.text.terms import HAN

CALENDAR = frozenset({"weekday", "month", "day", "year", "quarter", "season", "coming"})
TIMES = CALENDAR | {"clock", "daypart", "frequency", "when"}
"""`when` is a time in the past, told from the day of writing."""


class Quantity(NamedTuple):
    kind: str
    value: str


_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_NUMBERS = {word: n for n, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
_TENS = {
    word: 10 * n for n, word in enumerate(re.split(" ", "twenty thirty forty fifty sixty seventy eighty ninety"), 2)
}
_ORDINALS = re.split(" ", "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth")
_NUMBER_WORD = regex(rf"\b(?:({'|'.join(_TENS)})(?:[- ]({'|'.join(_NUMBERS)}))?|({'|'.join(_NUMBERS)}))\b", re.I)
_ORDINAL = regex(rf"(?<!\d )(?<!per )\b({'|'.join(_ORDINALS)})\b", re.I)
_DIGITS = dict(zip("零一二三四五六七八九两", (*range(10), 2), strict=True))
_POWERS = {"十": 10, "百": 100, "千": 1000}
_SCALES = {"k": 1e3, "thousand": 1e3, "hundred": 100, "million": 1e6, "billion": 1e9, "千": 1e3, "万": 1e4, "亿": 1e8}
# One with a classifier is only an article.
_CHINESE_NUMBER = regex(
    r"(?<![周期拜统唯\d])(?!一[个只辆台名位条部家份](?!月|小时|星期))([一二两三四五六七八九十][零一二两三四五六七八九十百千]*)"
    r"(?:(?<=[一二两三四五六七八九][十百千])|(?=[万亿个只辆台名位条部家份次天周月年日号点岁元块楼层人分秒小公斤米杯口室间倍季星级期]|美元|欧元|$|[,。]))"
)
_WEEKDAYS = ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun")

_UNITS_TABLE = """
duration 0.001 ms millisecond 毫秒; duration 1 s sec second 秒 秒钟; duration 60 min minute 分钟;
duration 3600 h hr hour 小时 个小时; duration 86400 day 天; duration 604800 week 周 星期 个星期;
duration 2592000 month 个月; duration 31104000 year yr 年; bytes 1 kb kib; bytes 1024 mb mib; bytes 1048576 gb gib g;
bytes 1073741824 tb tib; percent 1 % percent; length 1 m metre meter 米; length 0.01 cm centimetre 厘米;
length 1000 km kilometre kilometer 公里; length 1609 mile; weight 1 kg kilo kilogram 公斤 千克; weight 0.5 斤;
weight 0.4536 lb; weight 0.000001 mg milligram 毫克; number 1 岁; degrees 1 degree °c °f ° 度;
$ 1 $ dollar usd buck 美元; € 1 € euro eur 欧元; £ 1 £ pound gbp 英镑; ¥ 1 ¥ yuan rmb 元 块 块钱
"""
_UNITS = {unit: (kind, float(size)) for kind, size, *units in map(str.split, _UNITS_TABLE.split(";")) for unit in units}
_NAMED_TABLE = """
frequency daily: daily, every day, each day, a day, per day, everyday, once a day, 每天, 每日, 天天;
frequency weekly: weekly, every week, each week, a week, per week, once a week, 每周, 每星期, 每个星期;
frequency monthly: monthly, every month, each month, of the month, a month, per month, once a month, 每月, 每个月;
frequency annual: yearly, annual, annually, every year, each year, a year, per year, once a year, 每年;
frequency hourly: hourly, every hour, an hour, per hour, 每小时; frequency quarterly: quarterly, every quarter, 每季度;
frequency fortnightly: fortnightly, biweekly, every other week, every other, every 2 weeks, every 2th,
 每2周, 隔周;
frequency minutely: per minute, 每分钟; frequency secondly: per second, 每秒;
daypart morning: morning, mornings, 早上, 上午, 早晨, 清晨; daypart afternoon: afternoon, afternoons, 下午;
daypart night: evening, evenings, night, nights, nightly, overnight, 晚上, 每晚, 夜里, 傍晚, 夜间, 凌晨;
clock 12:00: noon, midday, 中午; clock 00:00: midnight, 午夜;
weekday weekend: weekend, weekends, 周末; weekday workday: weekday, weekdays, 工作日;
season spring: spring, 春天, 春季; season summer: summer, summers, 夏天, 夏季; season autumn: autumn, 秋天, 秋季;
season winter: winter, winters, 冬天, 冬季; coming tomorrow: tomorrow, 明天; coming week: next week, 下周, 下星期;
coming month: next month, 下个月, 下月; coming year: next year, 明年;
when yesterday: yesterday, last night, 昨天, 昨晚; when today: today, this morning, 今天;
when lately: recently, lately, this week, this month, this year, 最近, 刚刚, 这周, 本周, 这个月, 本月;
when week: last week, 上周, 上星期; when month: last month, 上个月, 上月; when year: last year, 去年;
when earlier: 前天, 前年
"""
_NAMED = {
    form.strip(): Quantity(*meaning.split())
    for meaning, _, forms in (entry.partition(": ") for entry in _NAMED_TABLE.split(";"))
    for form in forms.split(",")
}
_EVERYDAY_PERIOD = regex(
    r"\b(?:(is|are|was|for|to|of|after|within|takes?|lasts?) an? (?=minute|hour|day|week|month|year)|every (?=minute))"
)
_START, _END = r"(?<![a-z\d_])", r"(?![a-z\d_])"
_NUMBER = r"\d{1,15}(?:,\d{3})*(?:\.\d+)?"


def in_digits(text: str) -> str:
    """Rewrite English and Chinese number words as digits."""
    text = _NUMBER_WORD.sub(_english_number, text)
    text = _ORDINAL.sub(lambda match: f"{_ORDINALS.index(match[1].lower()) + 1}th", text)
    text = _EVERYDAY_PERIOD.sub(r"\1 1 ", text).replace("twice", "2 times").replace("half an hour", "30 minutes")
    if text.isascii():
        return text
    text = re.sub("(?<=每周)([一两二三四五六七])(?=[次天])", lambda match: f" {_DIGITS[match[1]]}", text)
    text = re.sub("([周期拜][一二三四五六])", r"\1 ", text).replace("半小时", "30分钟").replace("半年", "6个月")
    text = _CHINESE_NUMBER.sub(lambda match: str(_chinese_number(match[1])), text)
    return re.sub(r"(\d)万([一二三四五六七八九])千?", lambda match: f"{match[1]}.{_DIGITS[match[2]]}万", text)


def _english_number(match: re.Match[str]) -> str:
    return str(_TENS.get((match[1] or "").lower(), 0) + _NUMBERS.get((match[2] or match[3] or "").lower(), 0))


def _chinese_number(written: str) -> int:
    total, digit, power = 0, 0, 10
    for character in written:
        if character in _POWERS:
            power = _POWERS[character]
            total, digit = total + (digit or 1) * power, 0
        elif character == "零":
            digit, power = 10 * digit, 10
        else:
            digit = 10 * digit + _DIGITS[character]
    # 三千五 is 3,500.
    return total + digit * power // 10


def _amount(sign: str | None, digits: str, scale: str | None, unit: str | None) -> list[Quantity]:
    kind, size = _UNITS.get(sign or unit or "", ("number", 1))
    if kind == "number" and not (scale or unit):
        is_year = len(digits) == 4 and digits.isdigit() and 1900 < int(digits) < 2080 and digits not in ("2000", "2048")
        return [Quantity("year" if is_year else "number", digits.replace(",", ""))]
    value = f"{float(digits.replace(',', '')) * _SCALES.get(scale or '', 1) * size:.12g}"
    return [Quantity("money", value + kind) if kind in "$€£¥" else Quantity(kind, value)]


def _clock(half: str | None, hour: str, minute: str | None) -> list[Quantity]:
    """Read a time of day. One that could be in either half of the day ends with a question mark."""
    minutes = "30" if minute == "半" else (minute or "0").zfill(2)
    if half:
        is_late = half[0] in "p下晚傍" or (half == "中午" and int(hour) != 11)
        return [Quantity("clock", f"{int(hour) % 12 + 12 * is_late:02}:{minutes}")]
    is_vague = int(hour) <= 12 and not hour.startswith("0")
    return [Quantity("clock", f"{int(hour):02}:{minutes}{'?' * is_vague}")]


def _date(year: str | None = None, month: str | None = None, day: str | None = None) -> list[Quantity]:
    if month and not month.isdigit():
        month = str(NUMBER_OF_MONTH[month[:3]])
    parts = {"year": year, "month": month, "day": day}
    return [Quantity(kind, str(int(value))) for kind, value in parts.items() if value]


def _weekday(past: str | None, name: str) -> list[Quantity]:
    number = _WEEKDAYS.index(name) if name.isascii() else min("一二三四五六日天".index(name), 6)
    return [Quantity("when" if past else "weekday", _WEEKDAYS[number])]


def _alternatives(words: list[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


def _identifier(kind: str) -> Callable[[str], list[Quantity]]:
    return lambda written: [Quantity(kind, written.rstrip("/"))]


_NTH = r"(?:st|nd|rd|th)"
_READERS: list[tuple[str, Callable[..., list[Quantity]]]] = [
    (r"([a-z\d][a-z\d._+-]{0,63}@[a-z\d-]+(?:\.[a-z\d-]+)+)", _identifier("email")),
    (rf"((?:[a-z]{{2,10}}://|~/|\.{{0,2}}/(?=[a-z.]))[^\s,;{HAN}]*[a-z\d/])", _identifier("path")),
    (rf"(\d{{4}})[-/](\d\d?)[-/](\d\d?){_END}", _date),
    (r"(\d{4}) ?年", _date),
    (r"(\d\d?) ?月份? ?(?:(\d\d?) ?[日号])?", lambda month, day: _date(None, month, day)),
    (r"(\d\d?) ?[日号](?![楼线房会])", lambda day: _date(day=day)),
    (rf"(\d\d?){_NTH}?(?: of)? ({MONTH}){_END}", lambda day, month: _date(None, month, day)),
    (rf"({MONTH})\.? (?:the )?(\d\d?){_NTH}?{_END}(?!:)", lambda month, day: _date(None, month, day)),
    (rf"last ({MONTH}|spring|summer|autumn|fall|winter|weekend|night|quarter){_END}", _identifier("when")),
    (r"((?:\d+|a|an|a few) [a-z]+ ago|\d+ ?个?[天周月年]前)", _identifier("when")),
    (
        rf"({'|'.join(MONTHS).replace('may', '(?:(?<=in )|(?<=to )|(?<=is )|(?<=of ))may')}){_END}",
        lambda m: _date(None, m),
    ),
    (rf"(last )?({'|'.join(_WEEKDAYS)})days?{_END}", _weekday),
    (r"(?:(上)个?|[每下本这]个?)?(?:周|星期|礼拜)([一二三四五六日天])", _weekday),
    (rf"(?:q|第)([1-4])(?:季度|(?<=q.){_END})", _identifier("quarter")),
    (rf"(\d\d?)(?:[:.](\d\d))? ?([ap])\.?m{_END}", lambda hour, minute, half: _clock(half, hour, minute)),
    (
        r"(早上|上午|早晨|凌晨|中午|下午|晚上|傍晚|(?<=每)[早晚])? ?(\d\d?) ?(?:点钟?|:(?=\d\d(?!\d)))(半|\d\d?)?分?",
        _clock,
    ),
    (
        r"(?<=\bat )(1?\d|2[0-3])(?![\d%]|[.,]\d)"
        r"(?= *$|[,.;]| (?:o'clock|on|in|every|each|now|and|at|sharp|instead|i|we|the|most)\b)",
        lambda hour: _clock(None, hour, None),
    ),
    (r"(\+?\d{2,4}(?:[- ]\d{3,8}){1,3})(?!\d)", lambda digits: [Quantity("number", re.sub(r"\D", "", digits))]),
    (rf"(?:v(?=\d)|(?=\d+\.\d+\.\d))(\d+(?:\.\d+)*){_END}", _identifier("number")),
    (rf"(\d+){_NTH}{_END}", _identifier("number")),
    (
        rf"([$€£¥])? ?((?:(?<![\d] )(?<![\d)])-)?{_NUMBER})(?: ?({'|'.join(_SCALES)})(?![a-z克]))?"
        rf"(?:[ -]?({_alternatives([*_UNITS])})s?)?{_END}",
        _amount,
    ),
    (rf"({_alternatives([*_NAMED])})(?:(?<![a-z])|{_END})", lambda form: [_NAMED[form]]),
]
_PATTERNS = [regex(pattern) for pattern, _ in _READERS]
_ANY = regex(
    rf"(?:{_START}(?! )|(?=[{HAN}]))(?:" + "|".join(f"(?P<r{n}>{p})" for n, (p, _) in enumerate(_READERS)) + ")"
)


def scan(text: str) -> Iterator[str | Quantity]:
    """Yield the text's quantities, and the stretches of text between them."""
    lowered = text.lower()
    if len(lowered) != len(text):
        text = lowered
    position = 0
    for match in _ANY.finditer(lowered):
        reader = int(str(match.lastgroup)[1:])
        first = _ANY.groupindex[f"r{reader}"]
        yield text[position : match.start()]
        yield from _READERS[reader][1](*match.groups()[first : first + _PATTERNS[reader].groups])
        position = match.end()
    yield text[position:]


def same_clock(first: str, second: str) -> bool:
    hours = 12 if "?" in first + second else 24
    return first[3:5] == second[3:5] and (int(first[:2]) - int(second[:2])) % hours == 0
