"""The YAML or TOML block at the top of a note, and the dates in it or in the note's name."""

import contextlib
import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePath

import yaml

from remory.base.clock import to_micros
from remory.text.months import MONTH, NUMBER_OF_MONTH

_LONGEST = 64_000
_BLOCK = re.compile(r"\s*(---|\+\+\+)[ \t]*\n((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)")
_STARTS_WITH_FIELD = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+(?:\Z|[\"']?\w[\w .-]{0,60}[\"']?[ \t]*[:=])")
_TOP_LEVEL_KEY = re.compile(r"^(?=[\"']?\w[^:\n]{0,60}(?::| =))", re.MULTILINE)
_BOOKKEEPING = re.compile(r"excalidraw-[\w-]+:|cssclass(?:es)?:|metadata:\s+node_type: memory")
_PAGE_PROPERTIES = re.compile(r"\s*(?:- )?((?: *[\w-]+:: .*(?:\n|\Z))+)")
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_CLOCK = r"(?:[ T,]+(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::\d\d)? ?(?P<half>[ap]m)?)?"
_DATES = [
    re.compile(rf"(?<!\d){form}(?!\d)日?{_CLOCK}", re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-/._ 年]+(?P<month>\d{{1,2}})(?:[-_ ](?:{MONTH}))?[-/._ 月]+{_DAY}",
        rf"{_YEAR}[-/._ ](?P<month>{MONTH})[-/._ ]{_DAY}",
        rf"(?<![a-z]){_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:\d{{4}}|\d{{6}})?",
        rf"(?<![a-z])(?P<month>{MONTH})[-._ ]+{_DAY}[-,._ ]+{_YEAR}",
        rf"{_DAY}[-._ ]*(?:of )?(?P<month>{MONTH})[-,._ ]*{_YEAR}",
    )
]
_YEAR_LAST = re.compile(
    rf"(?<!\d)(?P<day>\d{{1,2}})[-/._](?P<month>\d{{1,2}})[-/._]{_YEAR}(?!\d){_CLOCK}", re.IGNORECASE
)
_PART_OF_DATE = re.compile(r"(?:\d\d?[-_月])?\d\d?日?(?:[-_ ]+(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)?", re.IGNORECASE)
_FIELD_OF = {
    **{name: name for name in ("title", "name", "tags", "aliases", "date", "created", "description", "generator")},
    "tag": "tags",
    "alias": "aliases",
}


@dataclass
class FrontMatter:
    fields: dict[str, list[str]] = field(default_factory=dict)
    text: str = ""
    is_broken: bool = False

    def one(self, name: str) -> str:
        """Return a field's values as one line."""
        return ", ".join(self.fields.get(name, []))

    def without(self, names: Collection[str]) -> str:
        """Returns the fields as written, but for those named, the empty ones, and what an app keeps for itself."""
        kept = []
        for entry in _TOP_LEVEL_KEY.split(self.text):
            key, *value = re.split("[:=]", entry, maxsplit=1)
            is_empty = value and value[0].strip() in ("", "[]", '""')
            if not (is_empty or _FIELD_OF.get(key.strip("\"' ").lower()) in names or _BOOKKEEPING.match(entry)):
                kept.append(entry)
        return "".join(kept).strip()

    def several(self, name: str, separator: str) -> list[str]:
        """Return a field's values, whether they are a list or one line with separators."""
        values = self.fields.get(name, [])
        return [each.strip() for each in (re.split(separator, values[0]) if len(values) == 1 else values)]


def split_front_matter(text: str) -> tuple[FrontMatter, str]:
    """Return the front matter and the body. Prose between two horizontal rules stays in the body."""
    block = _BLOCK.match(text[:_LONGEST])
    if not block or not _STARTS_WITH_FIELD.match(block[2]):
        return FrontMatter(_page_properties(text)), text
    front = FrontMatter(text=block[2].strip())
    for name, value in (_yaml_fields if block[1] == "---" else _toml_fields)(front).items():
        if wanted := _FIELD_OF.get(name.lower()):
            values = value if isinstance(value, list) else [value]
            front.fields.setdefault(wanted, [str(each) for each in values if not isinstance(each, list | dict)])
    return front, text[block.end() :]


def _page_properties(text: str) -> dict[str, list[str]]:
    """Returns the wanted fields among the `name:: value` lines that start a Logseq page."""
    block = _PAGE_PROPERTIES.match(text[:_LONGEST])
    fields = {}
    for line in block[1].splitlines() if block else ():
        name, _, value = line.strip().partition(":: ")
        if wanted := _FIELD_OF.get(name.lower()):
            value = re.sub(r"\[\[|\]\]", "", value)
            fields[wanted] = [*value.split(","), ""] if wanted == "tags" else [value]
    return fields


def _yaml_fields(front: FrontMatter) -> dict[str, object]:
    """Parse the wanted fields as text, each by itself, so that a broken one costs no other."""
    fields: dict[str, object] = {}
    for entry in _TOP_LEVEL_KEY.split(front.text):
        if entry.partition(":")[0].strip("\"' ").lower() in _FIELD_OF:
            try:
                fields.update(yaml.load(entry.expandtabs(2), yaml.BaseLoader))
            except (yaml.YAMLError, RecursionError, ValueError, TypeError):
                front.is_broken = True
    return fields


def _toml_fields(front: FrontMatter) -> dict[str, object]:
    try:
        return tomllib.loads(front.text)
    except (ValueError, RecursionError):
        front.is_broken = True
        return {}


def parse_time(written: str) -> int | None:
    """Return a written date in microseconds, as local time unless it has a zone.

    None if ambiguous, as 01/02/2026 is.
    """
    with contextlib.suppress(ValueError, OverflowError, OSError):
        if (moment := _moment(written.strip())) and 1000 <= moment.year <= 9000:
            return to_micros(moment.astimezone())
    return None


def date_in_name(name: str) -> int | None:
    """The date in the name of a daily note."""
    return parse_time(match[0]) if (match := _find_date(name)) else None


def has_ambiguous_date(name: str) -> bool:
    """Whether a name has a date such as 06-03-2026, which is March in some countries and June in others."""
    match = _YEAR_LAST.search(name)
    return bool(match and max(int(match["day"]), int(match["month"])) <= 12 and match["day"] != match["month"])


def dated_name(path: PurePath) -> str:
    """Returns a file's name without its ending, and with the folders that start its date, as in 2026/03/08."""
    if _PART_OF_DATE.fullmatch(path.stem):
        for depth in (1, 2):
            if _find_date(name := "-".join((*path.parent.parts[-depth:], path.stem))):
                return name
    return path.stem


def _find_date(text: str) -> re.Match[str] | None:
    return next(filter(None, (form.search(text) for form in (*_DATES, _YEAR_LAST))), None)


def _moment(written: str) -> datetime | None:
    with contextlib.suppress(ValueError):
        return datetime.fromisoformat(re.sub(r" (?=[+-]\d\d:?\d\d$)", "", written))
    if not (match := _find_date(written)) or has_ambiguous_date(match[0]):
        return None
    day, month = int(match["day"]), NUMBER_OF_MONTH.get(match["month"][:3].lower()) or int(match["month"])
    if match.re is _YEAR_LAST and month > 12:
        day, month = month, day
    hour = int(match["hour"] or 0)
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"].lower() == "pm")
    return datetime(int(match["year"]), month, day, hour, int(match["minute"] or 0)).astimezone()
