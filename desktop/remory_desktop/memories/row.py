"""What a row of a list says about a memory, a file or a conversation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QCoreApplication, QDate, QLocale

from remory.operations.fields import PRIVATE
from remory.operations.memories import Memory
from remory.operations.reading import Entry, Part, Whole
from remory.operations.recall import Hit
from remory_desktop.concealing import conceal, conceal_title
from remory_desktop.memories.highlight import matches
from remory_desktop.memories.scope_names import scope_name
from remory_desktop.widgets.markdown import as_plain_text
from remory_desktop.wording import brief_time, kind_name, one_line, reason_name

translate = QCoreApplication.translate

READ_CHARACTERS = 600
_EXCERPT_CHARACTERS = 240
_LATEST_MATCH = 40
_LEAD_IN = 16
_HEADING = re.compile(r"^#+ (.+)", re.MULTILINE)
# A section of a document has a title such as "Lease, p. 3: Rent".
_PAGE_IN_TITLE = re.compile(r", p\. (?P<page>[^\s:]+)(?:: (?P<heading>.*))?$")


@dataclass
class Row:
    entry: Entry
    hits: Sequence[Hit] = ()
    """What a search found in it, the best first."""
    is_dated: bool = False
    """Whether its list is in the order of `entry.date`."""

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def status(self) -> str:
        return self.entry.status

    @property
    def text(self) -> str:
        return self.hits[0].text if self.hits else self.entry.text

    @property
    def words(self) -> Sequence[str]:
        return self.hits[0].matched if self.hits else ()

    @property
    def has_parts(self) -> bool:
        return has_parts(self.entry.whole)

    @property
    def is_pinned(self) -> bool:
        return self.entry.whole.pinned if self.entry.whole else is_pinned(self.entry)

    @cached_property
    def title(self) -> str:
        return title_of(self.entry, self.entry.whole)

    @cached_property
    def concealed(self) -> str:
        return conceal(self.text, self.entry.title) if self.entry.scope == PRIVATE else self.text

    @cached_property
    def excerpt(self) -> str:
        """Its words without markup or secrets, from late enough for the first match to be seen."""
        lines = as_plain_text(self.concealed[: 4 * READ_CHARACTERS]).splitlines()
        *before, last = (lines[1:] if lines[1:] and lines[0] == self.title else lines) or [""]
        headings = _HEADING.findall(self.concealed[: 4 * READ_CHARACTERS])
        text = one_line(" ".join([*(f"{line} ·" if line in headings else line for line in before), last]))
        if self.entry.whole and self.entry.whole.kind == "conversation" and not self.hits:
            return "" if text.startswith(self.title.rstrip("…")) else text[:_EXCERPT_CHARACTERS]
        first = next((start for start, _ in matches(text, self.words)), 0)
        # In bytes, since a Chinese character is as wide as two or three letters.
        if len(text[:first].encode()) > _LATEST_MATCH and (self.title or len(text.encode()) > 2 * _LATEST_MATCH):
            start = max(first - _LEAD_IN, 0)
            text = f"…{text[max(text.find(' ', start, first) + 1, start) :]}"
        return text[:_EXCERPT_CHARACTERS]

    @property
    def byline(self) -> str:
        entry, whole = self.entry, self.entry.whole
        what = size_of(whole) if whole else kind_name(entry.kind)
        if whole and self.hits:
            what = place_in(whole, entry)
        is_chat = whole and whole.kind == "conversation" and not self.hits
        parts = [what, brief_time(entry.date if is_chat else entry.time), entry.path]
        parts += [scope_name(entry.scope)] * (entry.scope != "global")
        return " · ".join(one_line(part) for part in parts if part)

    @property
    def flag(self) -> str:
        """A warning in a word or two, or nothing."""
        if self.hits and self.hits[0].stale:
            return {
                "outdated": translate("rows", "Outdated"),
                "corrected": translate("rows", "Corrected"),
                "forgotten": translate("rows", "Note forgotten"),
            }[self.hits[0].stale]
        if self.entry.reason:
            return reason_name(self.entry.reason)
        return translate("rows", "Disputed") if self.entry.disputed else ""

    @cached_property
    def group(self) -> str:
        """The heading of its date group, or nothing in a list that is not by date."""
        if not self.is_dated:
            return ""
        local = self.entry.date.astimezone()
        day = QDate(local.year, local.month, local.day)
        days = day.daysTo(QDate.currentDate())
        if days in (0, 1):
            return translate("rows", "Yesterday") if days else translate("rows", "Today")
        if 0 < days < 7:
            return translate("rows", "Last 7 days")
        return QLocale().toString(day, translate("rows", "MMMM yyyy"))


def is_pinned(memory: Memory) -> bool:
    return memory.status == "active" and memory.priority < 2


def has_parts(whole: Whole | None) -> bool:
    return whole is not None and whole.parts > 1


def icon_of(memory: Memory, whole: Whole | None) -> str:
    return f"memory_kinds/{'file' if whole and whole.kind == 'file' else memory.kind}"


def title_of(memory: Memory, whole: Whole | None) -> str:
    if whole and whole.kind == "file":
        return one_line(whole.title)
    title = as_plain_text(whole.title) if whole else memory.title or ""
    return one_line(conceal_title(title) if memory.scope == PRIVATE else title)


def size_of(whole: Whole) -> str:
    if whole.kind == "file":
        many = translate("rows", "{count} sections")
        return many.format(count=f"{whole.parts:,}") if whole.parts > 1 else kind_name("note")
    many = translate("rows", "{count} messages")
    return many.format(count=f"{whole.parts:,}") if whole.parts > 1 else kind_name("message")


def place_in(whole: Whole, part: Memory | Part) -> str:
    """Returns who said a turn, or a section's heading or page if that says more than its file's title."""
    if whole.kind == "conversation":
        return part.speaker or role_name(part.role or "")
    heading = (part.title or "").removeprefix(f"{whole.title}: ")
    if paged := _PAGE_IN_TITLE.search(heading):
        heading = paged["heading"] or ""
    return " · ".join(filter(None, [page_of(part), heading if heading != whole.title else ""]))


def page_of(part: Memory | Part) -> str:
    paged = _PAGE_IN_TITLE.search(part.title or "")
    return translate("rows", "Page {page}").format(page=paged["page"]) if paged else ""


def role_name(role: str) -> str:
    return {"user": translate("rows", "You"), "assistant": translate("rows", "Assistant")}.get(role, role)


def topic_name(topic: str) -> str:
    """Returns a topic's name, translated if Remory found it by itself: those are stored in English."""
    return {
        "code": translate("topics", "code"),
        "testing": translate("topics", "testing"),
        "infrastructure": translate("topics", "infrastructure"),
        "data": translate("topics", "data"),
        "security": translate("topics", "security"),
        "tools": translate("topics", "tools"),
        "work": translate("topics", "work"),
        "family": translate("topics", "family"),
        "health": translate("topics", "health"),
        "food": translate("topics", "food"),
        "travel": translate("topics", "travel"),
        "home": translate("topics", "home"),
        "money": translate("topics", "money"),
        "learning": translate("topics", "learning"),
        "leisure": translate("topics", "leisure"),
        "pets": translate("topics", "pets"),
        "version control": translate("topics", "version control"),
    }.get(topic) or one_line(topic)
