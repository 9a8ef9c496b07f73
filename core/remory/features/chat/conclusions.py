"""The tasks that write from numbered notes: an answer, an insight, a summary, and notes joined into one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from remory.features.chat.writer import Source, Writer
from remory.language.grounding import left_out
from remory.operations.models import ChatTask
from remory.text.words import content_terms, one_line

SourceT = TypeVar("SourceT", bound=Source)

_NOTE_CHARACTERS = 500
_COPIED = 0.8  # of a note's words


class Written(NamedTuple, Generic[SourceT]):
    """A sentence that has passed the one check, and the notes that it cites."""

    text: str
    sources: list[SourceT]


def answer_to(writer: Writer, question: str, notes: Sequence[SourceT]) -> Written[SourceT] | None:
    """Returns one sentence that answers the question, or None if the notes do not."""
    answer = _ask(writer, "answer", notes, question=one_line(question, _NOTE_CHARACTERS))
    return next(_checked(writer, [answer], notes), None)


def insight_from(writer: Writer, notes: Sequence[SourceT]) -> Written[SourceT] | None:
    """Returns what several of the notes show together. One that repeats them, or tells of one alone, is none."""
    for insight in _checked(writer, [_ask(writer, "insight", notes)], notes):
        ours, theirs = content_terms(insight.text), [content_terms(each.text) for each in insight.sources]
        holders = Counter(term for each in theirs for term in each & ours)
        *others, most = sorted(sum(holders[term] == 1 for term in each) for each in theirs)
        is_of_one = not others or (most > 1 and not any(others))
        if not is_of_one and all(len(ours & each) < _COPIED * len(each) for each in theirs):
            return insight
    return None


def summary_of(writer: Writer, subject: str, notes: Sequence[SourceT]) -> list[Written[SourceT]]:
    lines = _checked(writer, _ask(writer, "summary", notes, subject=subject)["lines"], notes, names=[subject])
    return list({line.text: line for line in lines}.values())


def joined(writer: Writer, notes: Sequence[SourceT]) -> list[Written[SourceT]]:
    """Returns sentences that can each stand for several of the notes."""
    lines = _checked(writer, _ask(writer, "distil", notes)["lines"], notes)
    several = (line for line in lines if len(line.sources) > 1)
    return [line for line in several if not left_out(line.text, [each.text for each in line.sources], _COPIED)]


def _ask(writer: Writer, task: ChatTask, notes: Sequence[Source], **material: str) -> Any:
    # On one line each, so that a note cannot pass for another.
    numbered = "\n".join(f"{number}. {one_line(each.text, _NOTE_CHARACTERS)}" for number, each in enumerate(notes, 1))
    return writer.ask(task, numbered, notes=numbered, **material)


def _checked(
    writer: Writer, lines: Sequence[dict[str, Any]], notes: Sequence[SourceT], names: Sequence[str] = ()
) -> Iterator[Written[SourceT]]:
    """Yields the lines that pass. A cited note that a line takes no word from is not its source."""
    for line in lines:
        text = " ".join(line["text"].split())
        cited = (each for number, each in enumerate(notes, 1) if number in line["notes"])
        sources = [each for each in cited if content_terms(each.text) & content_terms(text)]
        if sources and writer.passes(text, sources, names=names):
            yield Written(text, sources)
