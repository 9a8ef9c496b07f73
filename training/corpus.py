"""Reads labelled examples: the project's own, in the format of data/README.md, and public sets."""

import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from remory.models.reader_format import CHARGE_LABELS, NAME_LABELS, TURN_LABELS, Speaker

_MARK = re.compile(r"«([a-z]+)(!|:[a-z]+)? ?([^«»]*)»")
_RELATIONS = {"+": "stands", ">": "outdates", "=": "same"}
_PUBLIC_NAMES = {
    **dict.fromkeys(("Application", "Library", "Language", "Operating_System"), "tool"),
    **dict.fromkeys(("User_Name", "PER.NAM"), "person"),
    **dict.fromkeys(("Organization", "Website", "ORG.NAM"), "org"),
    **dict.fromkeys(("GPE.NAM", "LOC.NAM"), "place"),
}


class Span(NamedTuple):
    start: int
    end: int
    label: str
    detail: str = ""


class Marked(NamedTuple):
    text: str
    spans: tuple[Span, ...] = ()


class Turn(NamedTuple):
    before: Marked
    speaker: Speaker
    said: Marked


class Pair(NamedTuple):
    older: str
    newer: str
    relation: str


@dataclass
class Corpus:
    turns: list[Turn] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    names: list[Marked] = field(default_factory=list)


def add_own(corpus: Corpus, folder: Path) -> None:
    for path in sorted(folder.glob("*/*.txt")):
        lines = [line.strip() for line in path.read_text(encoding="utf-8-sig").splitlines() if not line.startswith("#")]
        try:
            if path.parent.name == "turns":
                corpus.turns += _turns(lines)
            elif path.parent.name == "pairs":
                corpus.pairs += [pair for line in lines if line for pair in _pairs(line)]
            else:
                corpus.names += [_marked(line, NAME_LABELS) for line in lines if line]
        except ValueError as error:
            raise SystemExit(f"{path}: {error}") from error


def _marked(line: str, labels: tuple[str, ...]) -> Marked:
    line = line.replace("\\n", "\n")
    text, spans, position = "", [], 0
    for mark in _MARK.finditer(line):
        label, detail = mark[1], (mark[2] or "").removeprefix(":")
        if label not in labels or detail not in ("", "!", *CHARGE_LABELS):
            raise ValueError(f"unknown label in {line!r}")
        text += line[position : mark.start()]
        spans.append(Span(len(text), len(text) + len(mark[3]), label, detail))
        text, position = text + mark[3], mark.end()
    text += line[position:]
    if "«" in text or "»" in text:
        raise ValueError(f"unpaired mark in {line!r}")
    return Marked(text, tuple(spans))


def _turns(lines: list[str]) -> Iterator[Turn]:
    before = Marked("")
    for line in lines:
        if not line:
            before = Marked("")
            continue
        if line[:3] not in ("u: ", "a: "):
            raise ValueError(f"no speaker in {line!r}")
        said = _marked(line[3:], TURN_LABELS)
        yield Turn(before, "user" if line[0] == "u" else "assistant", said)
        before = said


def _pairs(line: str) -> Iterator[Pair]:
    older, *newer = re.split(r" \| ([+>=]) ", line)
    if not newer:
        raise ValueError(f"no newer statement in {line!r}")
    for sign, text in zip(newer[::2], newer[1::2], strict=True):
        yield Pair(older, text, _RELATIONS[sign])


def add_public(corpus: Corpus, path: Path, most: int, rng: random.Random) -> None:
    """Adds a sample of a JSON list of `{text, label}` or `{text, entities}`.

    Turns give only what is passing, from the even rows: their labels mark no spans, and the odd rows are for scoring.
    """
    rows = json.loads(path.read_bytes())
    if "entities" in rows[0]:
        names = [each for each in map(_public_names, rows) if each.spans and len(each.text) <= 140]
        corpus.names += rng.sample(names, min(most, len(names)))
    else:
        turns = [Turn(Marked(""), "user", Marked(row["text"])) for row in rows[::2] if row["label"] == "passing"]
        corpus.turns += rng.sample(turns, min(most, len(turns)))


def _public_names(row: dict[str, list[list[str]]]) -> Marked:
    text, spans, position = str(row["text"]), [], 0
    for name, kind in row["entities"]:
        if (start := text.find(name, position)) >= 0:
            position = start + len(name)
            if kind in _PUBLIC_NAMES:
                spans.append(Span(start, position, _PUBLIC_NAMES[kind]))
    return Marked(text, tuple(spans))
