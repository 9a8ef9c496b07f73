"""Where a text's sentences and clauses end."""

from collections.abc import Iterator
from itertools import pairwise

import sentencex

from remory.text.patterns import regex
from remory.text.terms import UNSPACED

Span = tuple[int, int]

_LINE = regex(r"[^\n。！？；]*[。！？；]+[”’」』）]*|[^\n]+")
_QUOTE = regex(r"""["'`«»‹›‘-‟〈-】〔-〟＂＇]""")
_WINDOW, _MOST_QUOTES = 2000, 200
_SURROGATE = regex(r"[\ud800-\udfff]")
_LIST_NUMBER = regex(r"\d{1,3}\.")
_DASH = regex(r"^[-*]\s+")
_WITHIN_A_WORD = regex(r"[!-~]{2}")
_END_OF_EMPHASIS = regex(r"(?<=[.!?])[*_]{1,3}(?!\S)")
# Chinese chat has spaces where commas would be. A Latin word with a space on both sides is merely set off.
_CLAUSE_END = regex(
    r"[,;:!?…]\s+|\.\.+\s*|\s[-—–]+\s|[，：]|——"
    rf"|(?<=[{UNSPACED}])(?: +(?=[!-~]{{0,40}}[{UNSPACED}])|[!-~]{{1,40}} +(?=[{UNSPACED}]))"
)


def sentences_of(text: str, *, at_semicolons: bool = False) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text, at_semicolons=at_semicolons)]


def unbulleted_sentences(text: str) -> list[str]:
    """The sentences without the dashes of a list."""
    return [_DASH.sub("", sentence) for sentence in sentences_of(text)]


def sentence_spans(text: str, *, at_semicolons: bool = False) -> Iterator[Span]:
    """Yield each sentence's span, without the space around it. A line's end ends one, and on request so does "；"."""
    cuts = [0]
    for (start, end), (following, _) in pairwise(segment_spans(text)):
        if closing := _END_OF_EMPHASIS.match(text, end):
            cuts.append(closing.end())
        elif "\n" in text[end:following] or not (
            _WITHIN_A_WORD.match(text, end - 1)
            or _LIST_NUMBER.fullmatch(text, start, end)
            or (text[end - 1] == "；" and not at_semicolons)
        ):
            cuts.append(end)
    return _trimmed(text, [*cuts, len(text)])


def segment_spans(text: str) -> Iterator[Span]:
    """Yield sentencex's own segments, which the reader was trained on. They also end in "System.Text" and at "1."."""
    for line in _LINE.finditer(_SURROGATE.sub("\ufffd", text)):
        yield from _trimmed(text, [line.start() + end for end in (0, *_segment_ends(line[0]))])


def _segment_ends(line: str) -> Iterator[int]:
    """sentencex looks to the line's end for each open quote, so a long line that is full of them is read in windows."""
    start = 0
    is_costly = len(line) > _WINDOW and len(_QUOTE.findall(line)) > _MOST_QUOTES
    while is_costly and len(line) - start > _WINDOW:
        ends = _boundaries(line[start : start + _WINDOW])[:-1]
        yield from (start + end for end in ends)
        start += ends[-1] if ends and ends[-1] > _WINDOW // 2 else _WINDOW
    yield from (start + end for end in _boundaries(line[start:]))


def _boundaries(text: str) -> list[int]:
    return [each["end_index"] for each in sentencex.get_sentence_boundaries("en", text)]


def clause_spans(text: str) -> Iterator[Span]:
    for start, end in segment_spans(text):
        yield from _trimmed(text, [start, *(each.end() for each in _CLAUSE_END.finditer(text, start, end)), end])


def _trimmed(text: str, cuts: list[int]) -> Iterator[Span]:
    for start, end in pairwise(cuts):
        if words := (part := text[start:end]).strip():
            start += len(part) - len(part.lstrip())
            yield start, start + len(words)
