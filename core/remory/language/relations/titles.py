"""The names that a person gave by writing a note about something, or a wikilink to it."""

from collections.abc import Iterator

from remory.language.relations.names import OWNER, key_of
from remory.store.records import MemoryRecord
from remory.text.patterns import regex
from remory.text.terms import UNSPACED

_WIKILINK = regex(r"`[^`\n]*`|(?<![!\]A-Za-z\d_])\[\[(?:[^\[\]|#\n]*/)?([^\W_][^\[\]|#\\\n]*)[^\[\]\n]*\]\](?!\()")
_FILE_OR_DAY = regex(r"\.(?:md|markdown|txt|png|jpe?g|gif|svg|pdf|canvas)$|\d{4}[-_./年 ]?[WQ]?\d|^\d|[,:?!，：？！]")
_WORD = regex(rf"[{UNSPACED}]{{1,2}}|[^\W_{UNSPACED}]+")
_MOST_WORDS = 4
_FILE_NAME = regex(r"[a-z\d]+(?:[-_]\w+)+|[A-Z_-]{5,}")
"""Such as "getting-started" and "BUILDING", which name a subject only if a wikilink or the reader says so."""
# What a file is called for its place in a folder, and not for its subject.
_USUAL_FILES = regex(
    r"(?:readme|licen[cs]e|copying|notice|changelog|changes|history|news|release.notes|contributing|authors|security"
    r"|code.of.conduct|index|todo|notes?|inbox|untitled|agents|claude|gemini|memory|skill|未命名)(?![^\W_])"
)


def titles_in(memory: MemoryRecord, prose: str) -> Iterator[str]:
    is_section = memory.kind == "note" and memory.conversation
    if is_section and memory.topic and _is_a_name(memory.topic) and not _FILE_NAME.fullmatch(memory.topic):
        yield memory.topic
    if "[[" in prose:
        targets = (target.strip().removesuffix(".md") for target in _WIKILINK.findall(prose))
        yield from filter(_is_a_name, targets)


def _is_a_name(title: str) -> bool:
    """A date, a sentence or "README" is none."""
    if _FILE_OR_DAY.search(title) or _USUAL_FILES.match(title.lower()) or key_of(title) == OWNER:
        return False
    return len(title) > 1 and 0 < len(_WORD.findall(title)) <= _MOST_WORDS
