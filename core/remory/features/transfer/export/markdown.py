"""Memories as Markdown. The same memories give the same bytes: there is no time of writing, and dates are in UTC."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import yaml

from remory.features.transfer.export.lines import TIMES, in_utc
from remory.operations.fields import PRIVATE
from remory.store.database import Connection, scalar
from remory.store.reach import Reach
from remory.store.records import LIVE, MemoryRecord, select, unpack
from remory.text.words import shortened
from remory.vault.access import Caller

OWN_START = "---\ngenerator: remory\n"
"""An import, or a watched folder, passes over a note that starts like this."""

_KIND_OF_VIEW = {
    "decisions": "decision",
    "procedures": "procedure",
    "handoffs": "handoff",
    "profiles": "profile",
    "insights": "insight",
}
VIEWS = ("index", *_KIND_OF_VIEW, "links")

_HEADING_CHARACTERS = 80
_MARKUP = re.compile(r"[\\`*_\[\]<>|#&~]")
_LOADS_SOMETHING = re.compile(r"(\\*)(<(?=[A-Za-z/!?])|(?<=!)\[)")
_LINE_END = re.compile(r"\r\n?|\n")
_NOT_IN_FRONT_MATTER = ("n", "text", "successor", "wording")
_NOTHING = "Nothing yet.\n"


def inline(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _heading(memory: MemoryRecord) -> str:
    words = memory.title or memory.text.strip().partition("\n")[0]
    return inline(shortened(words, _HEADING_CHARACTERS))


def harmless(text: str) -> str:
    """Returns Markdown with its images and HTML escaped."""
    return _LOADS_SOMETHING.sub(r"\1\1\\\2", text)


def _quoted(text: str) -> str:
    """Formats text as a block quote, which closes any open fence, with no image or HTML for a viewer to fetch."""
    return "".join(f"> {line}".rstrip() + "\n" for line in _LINE_END.split(harmless(text.strip())))


def front_matter(fields: dict[str, object]) -> str:
    given = {name: value for name, value in fields.items() if value not in (None, [])}
    return f"{OWN_START}{yaml.safe_dump(given, allow_unicode=True, sort_keys=False, width=1 << 30)}---\n\n"


def _memory(connection: Connection, n: int) -> MemoryRecord:
    return select(connection, MemoryRecord, "n = ?", n)[0]


def memory_as_markdown(connection: Connection, memory: MemoryRecord, caller: Caller, now: int) -> str:
    """Renders one memory with its text verbatim, and its links to current memories that the caller may see."""
    if memory.status == "active" and memory.has_expired(now):
        memory = memory._replace(status="archived", reason="expired")
    fields = {name: value for name, value in memory._asdict().items() if name not in _NOT_IN_FRONT_MATTER}
    fields |= {name: in_utc(fields[name]) for name in TIMES if fields[name] is not None}
    fields |= {"tags": unpack(memory.tags), "keywords": unpack(memory.keywords)}
    visible, scopes = caller.visible()
    shown = f"SELECT id FROM memory WHERE n = ? AND {visible}"
    fields["superseded_by"] = scalar(connection, shown, memory.successor, *scopes)
    title = f"# {inline(memory.title)}\n\n" if memory.title else ""
    links = []
    sql = "SELECT source, target, relation FROM link WHERE source = ?1 OR target = ?1 ORDER BY n"
    for source, target, relation in connection.execute(sql, (memory.n,)).fetchall():
        other = _memory(connection, target if source == memory.n else source)
        if other.is_live(now) and scalar(connection, shown, other.n, *scopes):
            arrow = "→" if source == memory.n else "←"
            links.append(f"- {inline(relation)} {arrow} {_heading(other)} (`{other.id}`)\n")
    listed = "\n## Links\n\n" + "".join(links) if links else ""
    return f"{front_matter(fields)}{title}{memory.text.rstrip()}\n{listed}"


@dataclass
class Views:
    """Renders the current memories in `scopes`, or if there are none, all that an agent could see."""

    connection: Connection
    scopes: tuple[str, ...]
    now: int

    def pieces(self, view: str) -> Iterator[str]:
        yield front_matter({"view": view, "scopes": list(self.scopes)})
        yield f"# {view.capitalize()}\n\n"
        body = self._index() if view == "index" else self._links() if view == "links" else self._of_kind(view)
        yield next(body, _NOTHING)
        yield from body

    @property
    def _shown(self) -> tuple[str, tuple[object, ...]]:
        within, scopes = Reach(self.scopes, is_agents=PRIVATE not in self.scopes).memory_sql()
        return f"{LIVE} AND {within}", (self.now, *scopes)

    def _memories(self, condition: str, order: str) -> Iterator[MemoryRecord]:
        shown, parameters = self._shown
        sql = f"SELECT n FROM memory WHERE {shown} AND {condition} ORDER BY {order}, id"
        return (_memory(self.connection, n) for (n,) in self.connection.execute(sql, parameters))

    def _index(self) -> Iterator[str]:
        yield " · ".join(f"[{view.capitalize()}]({view}.md)" for view in VIEWS[1:]) + "\n\n"
        yield "| Scope | Kind | Memories |\n|---|---|---|\n"
        shown, parameters = self._shown
        sql = f"SELECT scope, kind, count(*) FROM memory WHERE {shown} GROUP BY 1, 2 ORDER BY 1, 2"
        for scope, kind, count in self.connection.execute(sql, parameters).fetchall():
            yield f"| {inline(scope)} | {kind} | {count:,} |\n"
        group = None
        for memory in self._memories("kind != 'message'", "scope, kind, time DESC"):
            if group != (group := (memory.scope, memory.kind)):
                yield f"\n## {inline(memory.scope)}: {memory.kind}\n\n"
            yield f"- {in_utc(memory.time)[:10]} {_heading(memory)} (`{memory.id}`)\n"

    def _of_kind(self, view: str) -> Iterator[str]:
        for number, memory in enumerate(self._memories(f"kind = '{_KIND_OF_VIEW[view]}'", "time DESC")):
            labels = filter(None, (memory.scope, memory.path, memory.topic, *unpack(memory.tags)))
            facts = " · ".join((in_utc(memory.time)[:10], *(inline(label) for label in labels)))
            gap = "\n" if number else ""
            yield f"{gap}## {_heading(memory)}\n\n{facts} · `{memory.id}`\n\n{_quoted(memory.text)}"

    def _links(self) -> Iterator[str]:
        shown, parameters = self._shown
        ends = f"(SELECT n, id FROM memory WHERE {shown})"
        for source, target, relation, weight, note in self.connection.execute(
            f"SELECT source, target, relation, weight, note FROM link CROSS JOIN {ends} AS one ON one.n = source "
            f"CROSS JOIN {ends} AS other ON other.n = target ORDER BY one.id, relation, other.id",
            parameters * 2,
        ):
            one, other = (
                f"{_heading(end)} (`{end.id}`)" for end in (_memory(self.connection, n) for n in (source, target))
            )
            yield f"- {one} **{inline(relation)}** {other}, weight {weight:g}{f': {inline(note)}' if note else ''}\n"
