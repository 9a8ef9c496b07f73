"""Splitting a memory into clauses, each of which states one thing."""

import re
from collections.abc import Iterator

from remory.base.unicode import normalised
from remory.language.statements.frames import Frame
from remory.language.statements.lexicon.entries import VERBS
from remory.language.statements.parser import find_verb, frame_of
from remory.language.statements.words import Word, words_of
from remory.text.patterns import regex
from remory.text.sentences import sentences_of
from remory.text.terms import fold

_MOST_CLAUSES = 60
_CODE = regex(r"```.*?(?:```|\Z)", re.S)
_BULLET = regex(
    r"^\s*(?:(?:[-*+>]|\d+[.)])\s+|(?:\w+ )?(?:notes?|reminder|update|fyi|decision|fact|rule): |(?:注意|备注|记住):)",
    re.I,
)
_BREAKS = frozenset({",", "~and", "~but", "~why", "~instead"})


class ParsedText:
    """A text parsed into words, and into a frame for each clause. With a `speaker`, "I" is that person."""

    MOST_CHARACTERS = 4000
    SENTENCE = 300
    """A longer sentence is beyond the rules."""

    def __init__(self, text: str, speaker: str | None = None) -> None:
        self.text = text
        self.speaker = speaker
        self.words: list[Word] = []
        self.frames: list[Frame] = []
        self.is_whole = len(text) <= self.MOST_CHARACTERS and "```" not in text
        """Whether the frames leave nothing of the text out."""
        self.sentences = list(_sentences(_CODE.sub("\n", text[: self.MOST_CHARACTERS])))
        for sentence in self.sentences:
            is_full = len(self.frames) >= _MOST_CLAUSES
            if is_full or len(sentence) > self.SENTENCE or sentence.endswith(("?", "吗")):
                self.is_whole = False
            else:
                self._read(_spoken_by(speaker, words_of(sentence)))

    def _read(self, words: list[Word]) -> None:
        self.words += words
        for position, clause in enumerate(_clauses(words)):
            frame = frame_of(clause, self.frames[-1] if self.frames else None, continues=position > 0)
            if frame.words:
                self.frames.append(frame)


def _sentences(prose: str) -> Iterator[str]:
    """Yield the sentences folded, cut at semicolons too, and without list marks and full stops."""
    for sentence in sentences_of(fold(normalised("NFKC", prose))):
        for part in sentence.split(";"):
            if bare := _BULLET.sub("", part).rstrip(".!。 ").strip():
                yield bare


def _spoken_by(speaker: str | None, words: list[Word]) -> list[Word]:
    if not speaker:
        return words
    spoken = []
    for word in words:
        spoken += words_of(speaker.title()) if word.key in ("~i", "~we") else [word]
    return spoken


def _clauses(words: list[Word]) -> Iterator[list[Word]]:
    pieces: list[list[Word]] = [[]]
    for word in words:
        if word.key in _BREAKS and any(each.key not in _BREAKS for each in pieces[-1]):
            pieces.append([])
        pieces[-1].append(word)
    clause = pieces[0]
    for piece in pieces[1:]:
        if _starts_clause(piece) and _is_complete(clause):
            yield clause
            clause = piece
        else:
            clause = clause + piece
    yield clause


def _is_complete(words: list[Word]) -> bool:
    first = words[0]
    if any(word.key == "~if" for word in words) or words[-1].key == "@when":
        return False
    is_fronted = first.key[0] == "@" or first.key in ("before", "after")
    return (not is_fronted or any(word.key == "," for word in words)) and find_verb(words) is not None


def _starts_clause(piece: list[Word]) -> bool:
    body = [word for word in piece if word.key not in _BREAKS]
    if not body or body[0].key == "~if":
        return False
    if piece[0].key in ("~why", "~instead") or body[0].key == "~not":
        return True
    if piece[0].key == "~and" and piece[0].is_chinese:
        return False
    verb = find_verb(body, imperative=False)
    return verb is not None or (len(body) > 1 and body[0].key in VERBS and not body[0].is_name)
