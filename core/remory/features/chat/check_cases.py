"""Running the examples in check_cases.toml through the real tasks, and marking the results."""

import re
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, Literal

from remory.base.clock import to_micros
from remory.base.locale import Language
from remory.features.chat import conclusions, describing, rewriting
from remory.features.chat.writer import Writer
from remory.language.grounding import Cited
from remory.operations.models import ChatTask
from remory.text.words import language_of

Mark = Literal["right", "missed", "cut_off", "wrong"]
"""A miss leaves things as they are without a model. A wrong text has got past the one check."""


@dataclass(frozen=True)
class Case:
    task: ChatTask
    given: list[str]
    answer: dict[str, Any]
    wants: Sequence[str] = ()
    never: str = ""

    @property
    def language(self) -> Language:
        return language_of(" ".join(self.given))

    def mark(self, writer: Writer) -> Mark:
        result = "\n".join(_RESULTS[self.task](writer, self.given))
        is_wanted = all(re.search(each, result, re.IGNORECASE | re.DOTALL) for each in self.wants)
        is_unwanted = not self.wants or (not is_wanted and self.task in ("answer", "insight", "topic", "relations"))
        if (result and is_unwanted) or (self.never and re.search(self.never, result, re.IGNORECASE)):
            return "wrong"
        return "right" if is_wanted else "missed"


@cache
def all_cases() -> list[Case]:
    by_task: Any = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [Case(task, **fields) for task, cases in by_task.items() for fields in cases]


def _notes(texts: Sequence[str]) -> list[Cited]:
    return list(map(Cited, texts))


def _texts(*written: conclusions.Written[Cited] | None) -> list[str]:
    return [each.text for each in written if each]


def _rewritten(writer: Writer, given: list[str]) -> list[str]:
    said = to_micros(datetime(2026, 3, 10, 12).astimezone())
    return [rewriting.standing_alone(writer, given[-1], said, given[:-1]) or ""]


_RESULTS: dict[ChatTask, Callable[[Writer, list[str]], list[str]]] = {
    "rewrite": _rewritten,
    "answer": lambda writer, given: _texts(conclusions.answer_to(writer, given[-1], _notes(given[:-1]))),
    "summary": lambda writer, given: _texts(*conclusions.summary_of(writer, "The project", _notes(given))),
    "insight": lambda writer, given: _texts(conclusions.insight_from(writer, _notes(given))),
    "topic": lambda writer, given: [describing.topic_of(writer, given[0]) or ""],
    "describe": lambda writer, given: [
        str(each.value) for each in [describing.question_about(writer, given[0])] if each
    ],
    "relations": lambda writer, given: [" ".join(each[:3]) for each in describing.relations_in(writer, given[0])],
    "distil": lambda writer, given: _texts(*conclusions.joined(writer, _notes(given))),
}
