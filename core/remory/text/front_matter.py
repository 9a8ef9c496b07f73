"""The YAML or TOML block at the top of a note, and the dates in it or in the note's name."""

import contextlib
import re
import tomllib
from dataclasses import dataclass, field
from datetime import datetime

import yaml

from remory.base.clock import to_micros

_LONGEST = 64_000
_BLOCK = re.compile(r"\s*(---|\+\+\+)[ \t]*\n((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)")
_STARTS_WITH_FIELD = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+(?:\Z|[\"']?\w[\w .-]{0,60}[\"']?[ \t]*[:=])")
_TOP_LEVEL_KEY = re.compile(r"^(?=[\"']?\w[^:\n]{0,60}:)", re.MULTILINE)
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})(?!\d)日?(?:[ T]+(\d{1,2}):(\d\d))?")
_DATES_IN_WORDS = ("%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y")
_FIELD_OF = {
    **{name: name for name in ("title", "tags", "aliases", "date", "description", "generator")},
    "tag": "tags",
    "alias": "aliases",
    "created": "date",
}


@dataclass
class FrontMatter:
    fields: dict[str, list[str]] = field(default_factory=dict)
    text: str = ""
    is_broken: bool = False

    def one(self, name: str) -> str:
        """Return a field's values as one line."""
        return ", ".join(self.fields.get(name, []))

    def several(self, name: str, separator: str) -> list[str]:
        """Return a field's values, whether they are a list or one line with separators."""
        values = self.fields.get(name, [])
        return [each.strip() for each in (re.split(separator, values[0]) if len(values) == 1 else values)]


def split_front_matter(text: str) -> tuple[FrontMatter, str]:
    """Return the front matter and the body. Prose between two horizontal rules stays in the body."""
    block = _BLOCK.match(text[:_LONGEST])
    if not block or not _STARTS_WITH_FIELD.match(block[2]):
        return FrontMatter(), text
    front = FrontMatter(text=block[2].strip())
    for name, value in (_yaml_fields if block[1] == "---" else _toml_fields)(front).items():
        if wanted := _FIELD_OF.get(name.lower()):
            values = value if isinstance(value, list) else [value]
            front.fields.setdefault(wanted, [str(each) for each in values if not isinstance(each, list | dict)])
    return front, text[block.end() :]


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
    match = _YEAR_FIRST.search(name)
    return parse_time(match[0]) if match and match[1].startswith(("19", "20")) else None


def _moment(written: str) -> datetime | None:
    with contextlib.suppress(ValueError):
        return datetime.fromisoformat(re.sub(r" (?=[+-]\d\d:?\d\d$)", "", written))
    if match := _YEAR_FIRST.match(written):
        year, month, day, hour, minute = (int(part or 0) for part in match.groups())
        return datetime(year, month, day, hour, minute).astimezone()
    for form in _DATES_IN_WORDS:
        with contextlib.suppress(ValueError):
            return datetime.strptime(written.replace(",", ""), form).astimezone()
    return None
