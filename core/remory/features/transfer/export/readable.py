"""Everything as Markdown for a person: a folder to a scope, and in it a file to a kind, document or conversation."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import PurePath
from urllib.parse import quote

from markdown_it import MarkdownIt

from remory.base.clock import to_datetime
from remory.base.unicode import normalised
from remory.features.notes.documents.paging import page_in
from remory.features.transfer.export.markdown import front_matter, harmless, inline
from remory.operations.fields import PRIVATE
from remory.store.database import Checkpoint, Connection, column, scalar
from remory.store.reach import Reach
from remory.store.records import LIVE, MemoryRecord, select, unpack

_FOLDERS = {"global": "Everywhere", PRIVATE: "Only me"}
_TITLE_CHARACTERS = 60
_NOT_IN_NAMES = re.compile(r'[\0-\x1f\x7f<>:"/\\|?*#^\[\]]')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.IGNORECASE)  # of Windows
_BLOCKS = MarkdownIt("commonmark", {"html": False}).disable("inline")
_CODE_SPAN = re.compile(r"((?<![`\\])`[^`\n|]{1,500}`(?!`))")
_IS_TURN = "(kind = 'message' AND conversation NOT NULL)"


class Pages:
    """The current memories. Without `has_private`, these are the ones that an agent could see."""

    def __init__(
        self, connection: Connection, scope: str | None, now: int, checkpoint: Checkpoint, *, has_private: bool
    ) -> None:
        self._connection, self._scope, self._now, self._checkpoint = connection, scope, now, checkpoint
        within, scopes = Reach((scope,) if scope else (), is_agents=not has_private).memory_sql()
        self._shown, self._parameters = f"{LIVE} AND {within}", (now, *scopes)
        self._taken: set[str] = set()
        self.count = self.memories = 0

    def private(self) -> int:
        sql = f"SELECT count(*) FROM memory WHERE scope = '{PRIVATE}' AND {LIVE}"
        return int(scalar(self._connection, sql, self._now)) if self._scope in (None, PRIVATE) else 0

    def files(self) -> Iterator[tuple[PurePath, Iterable[str]]]:
        """Yields each file's path and text. The last is an index."""
        index, group = [front_matter({"view": "index"}), "# Remory\n"], None
        sql = f"SELECT DISTINCT scope FROM memory WHERE {self._shown} ORDER BY scope != 'global', scope"
        for scope in column(self._connection, sql, *self._parameters):
            folder = self._free(PurePath(), _FOLDERS.get(scope) or scope.removeprefix("project:"), "")
            for below, title, pieces in self._of_scope(scope):
                path = self._free(folder / below, title, ".md")
                if group != (group := path.parent):
                    index.append(f"\n## {inline(': '.join(group.parts))}\n\n")
                index.append(f"- [{inline(title)}]({quote(path.as_posix())})\n")
                self.count += 1
                yield path, pieces
        self.count += 1
        yield PurePath("Index.md"), index

    def _of_scope(self, scope: str) -> Iterator[tuple[str, str, Iterator[str]]]:
        """Yields each file's subfolder, title and text."""
        groups: dict[tuple[str, object], list[int]] = {}
        sql = (
            f"SELECT n, kind, file, iif({_IS_TURN}, json_array(source, conversation), NULL) FROM memory LEFT JOIN "
            f"note_section ON note_section.memory = n WHERE {self._shown} AND scope = ? ORDER BY position, time, n"
        )
        for n, kind, file, conversation in self._connection.execute(sql, (*self._parameters, scope)):
            key = ("Documents", file) if file else ("Conversations", conversation) if conversation else ("", kind)
            groups.setdefault(key, []).append(n)
        for below, name in sorted(groups, key=lambda key: key[0]):
            numbers = groups[below, name]
            (first,) = self._memories(numbers[:1])
            if below == "Documents":
                title = first.topic or first.title or "Note"
                yield below, title, self._document(first, numbers)
            elif below:
                words = " ".join((first.title or first.text[:1000]).split())[:_TITLE_CHARACTERS]
                yield below, f"{_local(first.time)[:10]} {words}", self._conversation(first, words, numbers)
            else:
                title = f"{first.kind.capitalize()}s"
                yield below, title, self._statements(title, numbers[::-1])
            self.memories += len(numbers)

    def _memories(self, numbers: list[int]) -> Iterator[MemoryRecord]:
        for n in numbers:
            self._checkpoint()
            yield from select(self._connection, MemoryRecord, "n = ?", n)

    def _statements(self, title: str, numbers: list[int]) -> Iterator[str]:
        yield f"{front_matter({'title': title})}# {title}\n"
        for memory in self._memories(numbers):
            heading = f"## {inline(memory.title)}\n\n" if memory.title else ""
            labels = filter(None, (_local(memory.time)[:10], memory.path, memory.topic))
            tags = (f"#{'-'.join(harmless(tag).split())}" for tag in unpack(memory.tags))
            yield f"\n{heading}{_contained(memory.text)}\n{' · '.join((*map(inline, labels), *tags))}\n\n---\n"

    def _document(self, first: MemoryRecord, numbers: list[int]) -> Iterator[str]:
        yield front_matter({"title": first.topic, "date": _local(first.time)[:10], "tags": unpack(first.tags)})
        page = None
        for memory in self._memories(numbers):
            if page != (page := page_in(memory.title or "")) and page:
                yield f"*p. {page}*\n\n"
            yield f"{_contained(memory.text)}\n"

    def _conversation(self, first: MemoryRecord, title: str, numbers: list[int]) -> Iterator[str]:
        yield f"{front_matter({'title': title, 'source': first.source})}# {inline(title)}\n"
        for turn in self._memories(numbers):
            speaker = turn.speaker or (turn.role or "user").capitalize()
            yield f"\n**{inline(speaker)}** · {_local(turn.time)}\n\n{_contained(turn.text)}"

    def _free(self, folder: PurePath, title: str, suffix: str) -> PurePath:
        """Returns a path that every system allows, and that differs from the others in more than letter case."""
        words = " ".join(_NOT_IN_NAMES.sub(" ", normalised("NFC", title)).split())
        name = words.encode()[:200].decode(errors="ignore").strip(". ") or "Untitled"
        name = f"_{name}" if _DEVICE.fullmatch(name) else name
        paths = (folder / (f"{name} ({number}){suffix}" if number > 1 else name + suffix) for number in count(1))
        path = next(each for each in paths if str(each).casefold() not in self._taken)
        self._taken.add(str(path).casefold())
        return path


def _local(time: int) -> str:
    return f"{to_datetime(time).astimezone():%Y-%m-%d %H:%M}"


def _contained(text: str) -> str:
    """Returns Markdown that fetches nothing and leaves no code block open. Code stays as it is."""
    lines = re.split(r"\r\n?|\n", text.strip())
    blocks = _BLOCKS.parse("\n".join((*lines, "", "end"))) if "```" in text or "~~~" in text else []
    fences = [(block.map, block.markup) for block in blocks if block.type == "fence" and block.map]
    in_code = {number for span, _ in fences for number in range(*span)}
    kept = [line if number in in_code else _outside_code(line) for number, line in enumerate(lines)]
    return "\n".join((*kept, *(mark for span, mark in fences if span[1] > len(lines) + 1), ""))


def _outside_code(line: str) -> str:
    pieces = _CODE_SPAN.split(line)
    if any("`" in piece for piece in pieces[::2]):  # where its code ends is not sure
        return harmless(line)
    return "".join(piece if number % 2 else harmless(piece) for number, piece in enumerate(pieces))
