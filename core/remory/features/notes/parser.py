"""From a note's text to its sections, with their titles, tags and wikilinks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt

from remory.base.unicode import normalised, well_formed
from remory.features.notes import hidden_text
from remory.masking import mask, part_private, screened
from remory.masking.private_spans import REASONS
from remory.text.front_matter import (
    FrontMatter,
    date_in_name,
    dated_name,
    has_ambiguous_date,
    parse_time,
    split_front_matter,
)
from remory.text.hashtags import tags_in
from remory.text.tagged_spans import TaggedSpans

SECTION_CHARACTERS = 20_000
_LABEL_CHARACTERS = 200
_MOST_LABELS = 100

# Only the blocks are parsed. With HTML on, a heading right after a line such as </details> would be missed.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("inline")
_RECALLED = TaggedSpans("remory-context")
_LINE_END = re.compile(r"\r\r?\n|\r")
_CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`).{1,2000}?(?<!`)\1(?!`)", re.DOTALL)
_HTML_OR_ADDRESS = re.compile(r"<[a-zA-Z/!][^<>\n]{0,500}>|\]\([^()\n]{0,500}\)|://\S+")
_WIKILINK = re.compile(r"\[\[([^\[\]|\n]{1,300}?)(?:\\?\|[^\[\]\n]{0,300})?\]\]")
_LINK_IN_TITLE = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]|\[([^\[\]]*)\]\([^()]*\)")
_NOTE_SUFFIX = re.compile(r"\.(?:md|markdown|txt)$")


class Reference(NamedTuple):
    """A wikilink's target. An empty name means the note that it is in."""

    name: str
    folder: str
    heading: str


class Section(NamedTuple):
    heading: str
    text: str
    body: str
    """The text without its headings, by which it is known when they are reworded."""
    tags: list[str]
    references: list[Reference]
    title: str = ""
    """In place of its heading."""


@dataclass
class Note:
    title: str
    stem: str
    aliases: list[str]
    description: str
    time: int | None
    sections: list[Section] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    is_remorys_own: bool = False
    hidden: tuple[str, ...] = ()
    """What its private spans hold, which earlier versions of its sections may too."""


@dataclass
class _Span:
    heading: str
    start: int
    body_start: int
    prose: list[str] = field(default_factory=list)


def name_key(name: str) -> str:
    """Normalises a name for matching. Wikilinks ignore case and spacing, and macOS writes file names decomposed."""
    return " ".join(normalised("NFKC", name).casefold().split())


def parse_note(text: str, location: str) -> Note:
    path = PurePath(location)
    text = _RECALLED.remove(_LINE_END.sub("\n", text).replace("\0", ""))
    whole, text = text, hidden_text.without_drawing(text)
    is_drawing = text != whole
    # On the whole text, as a private span or a key can hold what looks like a heading.
    text, hidden, span_kinds = part_private(text, has_sections=True)
    front, body = split_front_matter(mask(text))
    stem, name = label(path.stem), dated_name(path)
    if path.parent.name == "pages":  # Logseq's way to write a page's title as a file's name
        name = unquote(name.replace("___", "/"))
    note = Note(
        title=label(front.one("title")) or label(name),
        stem=stem,
        aliases=_labels(front.several("aliases", "[,，]")),
        description=label(front.one("description")),
        time=None,
        problems=[REASONS[kind] for kind in span_kinds],
        hidden=hidden,
        is_remorys_own=front.one("generator").lower() == "remory",
    )
    if front.is_broken:
        note.problems.append("a broken field of front matter (the rest of the note was read)")
    if is_drawing:
        note.problems.append(hidden_text.DRAWING)
    if path.suffix.lower() not in (".txt", ".text") and (shown := hidden_text.without_comments(body)) != body:
        note.problems.append(hidden_text.COMMENTS)
        body = shown
    body = hidden_text.without_logseqs_own(body)
    stored_as_labels = {"tags", _set_time(note, front, name)}
    labels = {"title": [note.title], "name": [note.title], "description": [note.description], "aliases": note.aliases}
    stored_as_labels |= {key for key, values in labels.items() if front.one(key) == ", ".join(values) != ""}
    shared_tags = _labels(tag.strip().lstrip("#") for tag in front.several("tags", r"[,，、\s]+"))
    if body.strip():
        note.sections = _with_properties(list(_sections(body, shared_tags)), front.without(stored_as_labels))
    elif not is_drawing:
        note.sections = list(_sections(front.text, shared_tags))
    return note


def _set_time(note: Note, front: FrontMatter, name: str) -> str:
    """Dates the note, and returns the field of front matter that gave the date, if one did."""
    times = {"date": parse_time(front.one("date")), "": date_in_name(name), "created": parse_time(front.one("created"))}
    used = next((key for key, time in times.items() if time is not None), "")
    note.time = times[used]
    if note.time is None and (front.one("date") or front.one("created")):
        note.problems.append("a date in front matter that is not written like 2026-03-31 (the file's time was used)")
    elif note.time is None and has_ambiguous_date(name):
        note.problems.append("a date in a file's name whose day and month could be swapped (the file's time was used)")
    return used


def _with_properties(sections: list[Section], properties: str) -> list[Section]:
    """Puts front matter above the first section's text. Its body stays, so it is still known as the same section."""
    if not properties:
        return sections
    first, block = sections[0], f"---\n{properties}\n---\n"
    references = _tags_and_references([properties])[1]
    if len(block) + len(first.text) > SECTION_CHARACTERS:
        return [*sections, *(Section("", part, part, [], references) for part in _parts(properties))]
    references = list(dict.fromkeys([*first.references, *references]))
    return [first._replace(text=block + first.text, references=references), *sections[1:]]


def _sections(body: str, shared_tags: list[str]) -> Iterator[Section]:
    lines = body.split("\n")
    spans = _spans(body)
    waiting: _Span | None = None
    for span, end in zip(spans, [*(span.start for span in spans[1:]), len(lines)], strict=True):
        if waiting:
            waiting.prose += span.prose
            span.start, span.prose = waiting.start, waiting.prose
        own = _joined(lines[span.body_start : end])
        # A heading with nothing under it goes with the section that follows.
        waiting = span if not own and end < len(lines) else None
        if waiting or not (text := _joined(lines[span.start : end])):
            continue
        tags, references = _tags_and_references(span.prose)
        if len(text) <= SECTION_CHARACTERS:
            yield Section(span.heading, text, own or text, _distinct([*shared_tags, *tags]), references)
            continue
        named = [(f"#{tag}", tag) for tag in tags]
        for part in _parts(text):
            folded = name_key(part)
            yield Section(
                *(span.heading, part, part),
                _distinct([*shared_tags, *(tag for written, tag in named if written in part)]),
                [reference for reference in references if reference.name in folded],
            )


def _spans(body: str) -> list[_Span]:
    spans = [_Span("", 0, 0)]
    tokens = _MARKDOWN.parse(body)
    for opening, token in pairwise(tokens):
        if token.type != "inline":
            continue
        if opening.type == "heading_open" and opening.level == 0 and opening.map:
            spans.append(_Span(label_of_heading(token.content), opening.map[0], opening.map[1]))
        spans[-1].prose.append(token.content)
    return spans


def _joined(lines: list[str]) -> str:
    """Joins lines without the leading blank ones, but with the indentation that makes a code block."""
    text = "\n".join(lines).rstrip()
    return text[text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 :]


def _parts(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = start + SECTION_CHARACTERS
        if end < len(text):
            breaks = (text.rfind(mark, start + SECTION_CHARACTERS // 2, end) + 1 for mark in ("\n\n", "\n", "。", " "))
            end = next(filter(None, breaks), end)
        if part := text[start:end].strip():
            yield part
        start = end


def _tags_and_references(prose: list[str]) -> tuple[list[str], list[Reference]]:
    tags: list[str] = []
    references: list[Reference] = []
    for paragraph in prose:
        if "#" in paragraph or "[[" in paragraph:
            paragraph = _CODE_SPAN.sub(" ", normalised("NFC", paragraph))
            references += map(_reference, _WIKILINK.findall(paragraph))
            tags += tags_in(_HTML_OR_ADDRESS.sub(" ", _WIKILINK.sub(" ", paragraph)))
    return list(dict.fromkeys(tags))[: 10 * _MOST_LABELS], list(dict.fromkeys(references))[: 10 * _MOST_LABELS]


def _reference(target: str) -> Reference:
    path, _, headings = name_key(target).partition("#")
    folder, _, name = path.strip().rpartition("/")
    return Reference(_NOTE_SUFFIX.sub("", name), folder.strip("./"), headings.rpartition("#")[2].strip())


def label_of_heading(heading: str) -> str:
    plain = _LINK_IN_TITLE.sub(lambda link: link[1] or link[2] or "", heading[:1000])
    return label(plain.replace("**", "").replace("`", ""))


def label(text: str) -> str:
    """Returns a text as one short line, with nothing secret or private in it."""
    return " ".join(screened(well_formed(text)).split())[:_LABEL_CHARACTERS]


def _labels(texts: Iterable[str]) -> list[str]:
    return _distinct(normalised("NFC", each) for each in map(label, texts) if each)


def _distinct(labels: Iterable[str]) -> list[str]:
    first_spellings: dict[str, str] = {}
    for each in labels:
        first_spellings.setdefault(each.casefold(), each)
    return list(first_spellings.values())[:_MOST_LABELS]
