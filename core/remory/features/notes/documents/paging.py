"""From a converted document to a note: a section for each heading and page, titled with the document and the page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from remory.base.unicode import well_formed
from remory.features.notes.documents.converted import PAGE_MARK, Converted
from remory.features.notes.parser import Note, Section, label, label_of_heading
from remory.masking import mask, part_private
from remory.masking.private_spans import REASONS
from remory.text.chunks import split
from remory.text.front_matter import date_in_name

_SECTION_CHARACTERS = 3000
_TITLE_CHARACTERS = 60
_HEADING = re.compile(r"#{1,6} (.+)")
_PAGE_IN_TITLE = re.compile(r", p\. (\w+)(?:: |$)")
_FENCE = re.compile(r"`{3,}")
_TABLE_RULE = re.compile(r"\|(?: --- \|)+")
_NO_TITLE = re.compile(
    r"\W*(?:untitled|anonymous|unknown|no title|title|document|word document|powerpoint presentation"
    r"|无标题|未命名|文档|演示文稿)?\W*\d*"
    r"|microsoft (?:word|powerpoint) - .*|.*\.(?:docx?|pdf|dvi|tex|indd|odt|rtf|txt|html?|pptx?|xlsx?)|about:blank",
    re.IGNORECASE,
)


@dataclass
class _Part:
    heading: str
    page: str
    lines: list[str] = field(default_factory=list)
    size: int = 0
    """Of what is not a heading."""


def document_note(document: Converted, location: str) -> Note:
    stem = label(PurePath(location).stem)
    # On the whole text, as a private span or a key can run over pages.
    text, hidden, span_kinds = part_private(well_formed(document.markdown), has_sections=True)
    parts = list(_parts(mask(text)))
    opening = parts[0].lines[0] if parts else ""
    candidates = (label(document.title), label_of_heading(opening[2:]) if opening.startswith("# ") else "")
    title = next((each for each in candidates if not _NO_TITLE.fullmatch(each)), stem)
    problems = [*document.problems, *(REASONS[kind] for kind in span_kinds)]
    sections = [_section(part, title) for part in parts]
    return Note(title, stem, [stem] if stem != title else [], "", date_in_name(stem), sections, problems, hidden=hidden)


def _section(part: _Part, title: str) -> Section:
    """Returns a section with a title such as "Lease, p. 3: Rent"."""
    text = "\n".join(part.lines).strip()
    shown = title if len(title) <= _TITLE_CHARACTERS else title[: _TITLE_CHARACTERS - 1].rstrip() + "…"
    shown += f", p. {part.page}" if part.page else ""
    shown += f": {part.heading}" if part.heading not in ("", title) else ""
    return Section(part.heading, text, text, [], [], label(shown))


def page_in(title: str) -> str | None:
    """Returns the page that a section's title names."""
    return found[1] if (found := _PAGE_IN_TITLE.search(title)) else None


def _parts(markdown: str) -> Iterator[_Part]:
    """Cuts at headings, at pages, and where a part grows long. A table or code block that is cut goes on as one."""
    part, fence, table_head, previous = _Part("", ""), "", "", ""
    for page, line in _lines(markdown):
        heading = None if fence else _HEADING.fullmatch(line)
        is_whole = line.strip() and line != fence and not _TABLE_RULE.fullmatch(line)
        if is_whole and part.size and (heading or page != part.page or part.size + len(line) > _SECTION_CHARACTERS):
            part.lines += [fence]
            yield part
            resumed = fence or (table_head if line.startswith("|") else "")
            part = _Part(part.heading, page, [resumed] if resumed else [])
        if line.strip() and not part.size:
            part.page = page
        if line.strip() or part.lines:
            part.lines.append(line)
        if heading:
            part.heading = label_of_heading(heading[1])
        elif _FENCE.fullmatch(line) and fence in ("", line):
            fence = "" if fence else line
        else:
            part.size += len(line.strip())
        if _TABLE_RULE.fullmatch(line):
            table_head = f"{previous}\n{line}"
        elif not line.startswith("|"):
            table_head = ""
        previous = line
    if part.lines:
        yield part


def _lines(markdown: str) -> Iterator[tuple[str, str]]:
    """Yields each line, or piece of a long one, with the page that it starts on."""
    page = ""
    for line in markdown.split("\n"):
        pieces = PAGE_MARK.split(line)
        texts, pages = pieces[::2], [page, *pieces[1::2]]
        first = next((each for each, text in zip(pages, texts, strict=True) if any(map(str.isalnum, text))), pages[-1])
        plain, page = "".join(texts).rstrip(), pages[-1]
        if len(plain) > _SECTION_CHARACTERS:
            yield from ((first, plain[start:end]) for start, end in split(plain, _SECTION_CHARACTERS))
        elif plain or len(pieces) == 1:
            yield first, plain
