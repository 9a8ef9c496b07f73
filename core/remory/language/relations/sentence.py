"""One sentence as the rules read it: its dates set aside, and a way to say what it claims."""

from dataclasses import dataclass

from remory.language.relations.findings import Change, Findings
from remory.text.months import MONTH
from remory.text.patterns import regex
from remory.text.periods import find_periods
from remory.text.words import has_han

_MONTH = rf"(?:{MONTH.title()})\b"
_YEAR = r"(?:19|20)\d\d(?![\d]|\.\d)"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?\b"
_WEEKDAY = r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
_LEAD = r"(?i:(?:back )?in|on|since|from|to|until|till|as of|between|during|starting|effective) "
_HAN_COUNT = r"(?:\d{1,2}|[一二两三四五六七八九十几]{1,3})"
_HAN_MONTH = rf"{_HAN_COUNT} ?月份?(?: ?{_HAN_COUNT} ?[日号])?"
_ENGLISH_DATE = regex(
    rf"(?:^| )(?P<lead>{_LEAD})?(?:early |late |mid-)?(?P<date>{_YEAR}[-/]\d\d?(?:[-/]\d\d?)?\b"
    rf"|(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})(?:,? {_YEAR})?|(?:{_MONTH}|Q[1-4]|spring|summer|autumn|fall|winter)"
    rf",? (?:of )?{_YEAR}|(?(lead)(?:{_YEAR}|{_WEEKDAY}|(?<!to ){_MONTH}(?! [A-Z][a-z]))|(?!))"
    rf"|(?i:last|this|next) (?:weekend|week|month|year|night|morning|spring|summer|autumn|fall|winter|{_WEEKDAY}"
    rf"|{_MONTH})|(?i:yesterday|today|(?:a couple of|a few|\w+) (?:day|week|month|year)s? ago))"
    r"(?![\w'’])(?:,(?= [A-Z]))?"
)
_HAN_DATE = regex(
    rf"(?P<lead>自从|直到|[从自于]|(?<=[年月日号])[到至]|在(?=\d|[去前今]年))? ?(?P<date>{_YEAR}[-/]\d\d?(?:[-/]\d\d?)?"
    rf"|(?:{_YEAR} ?年|(?<![以之目])[去前今]年)(?: ?{_HAN_MONTH})?|{_HAN_COUNT}个?(?:天|周|月|年)前|{_HAN_MONTH}"
    rf"|(?:上上|上|这|本|下)个?(?:(?:周|星期)[一二三四五六日]?|月)|[前昨今]天)(?:[初底]|起|开始|以来|期?间|的时候)? ?"
)
_UP_TO = ("until", "till", "直到")


@dataclass
class Antecedents:
    """Whom a text has been speaking of, for "she" and "it"."""

    person: str | None = None
    thing: str | None = None


class Sentence:
    """A sentence being read. The rules rewrite `text` as they go, and `quote` stays as it was written."""

    def __init__(self, quote: str, findings: Findings, antecedents: Antecedents, said: int, *, is_chat: bool) -> None:
        self.quote = quote
        self.findings = findings
        self.antecedents = antecedents
        self.is_chat = is_chat
        """Chat is full of passing remarks, so only the surer rules apply."""
        self.text = quote
        self._said = said
        self._dates: list[tuple[int, str, str]] = []

    @property
    def is_chinese(self) -> bool:
        return has_han(self.text)

    def extract_dates(self) -> None:
        """Take the dates out of `text`, and remember where each stood."""
        kept, last = "", 0
        for match in (_HAN_DATE if self.is_chinese else _ENGLISH_DATE).finditer(self.text):
            kept += self.text[last : match.start()]
            self._dates.append((len(kept), (match["lead"] or "").strip().lower(), match["date"]))
            last = match.end()
        self.text = kept + self.text[last:]

    def claim(
        self,
        subject: str,
        attribute: str,
        value: str,
        change: Change = "holds",
        clause: range = range(0),
        *,
        is_past: bool = False,
    ) -> None:
        """Record a claim, dated by the dates that stood in `clause`. `is_past`: it was so, and is no longer."""
        dates = [(lead, words) for place, lead, words in self._dates if place in clause]
        starts = self._moments([words for lead, words in dates if lead not in _UP_TO])
        ends = self._moments([words for lead, words in dates if lead in _UP_TO]) or starts[1:]
        start = starts[0] if starts else None
        if not is_past or start is not None:
            self.findings.claim(subject, attribute, value, self.quote, change, start)
        if is_past:
            self.findings.claim(subject, attribute, value, self.quote, "ends", ends[0] if ends else None)

    def _moments(self, dates: list[str]) -> list[int | None]:
        return [
            moment for words in dates for moment in moments_in(f"in {words}" if words.isascii() else words, self._said)
        ]


def moments_in(words: str, said: int) -> list[int | None]:
    """Return the start of each period named, in order. None for one still running when it was said, such as "today"."""
    try:
        bounds = sorted(period.bounds() for period in find_periods(words, said))
    except (ValueError, OverflowError, OSError):  # a year that the system's calendar lacks
        return []
    return [None if start <= said < end else start for start, end in bounds]
