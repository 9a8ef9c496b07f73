"""Multi-hop search: the chains of facts that lead from what a question names to what it asks."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from remory.features.graph.aliases import ResolvedEntity
from remory.features.graph.network import Network
from remory.features.graph.timeline import Span
from remory.language.relations.attributes import ATTRIBUTES
from remory.language.relations.names import OWNER, key_of
from remory.store.records import as_json, memories_by_number
from remory.text.patterns import regex
from remory.text.stop_words import STOP_CHARACTERS, STOP_WORDS
from remory.text.terms import HAN, stem

_TOKEN = regex(rf"[{HAN}]|[^\W{HAN}](?:[^\W{HAN}]|[+#&]|[.-](?=\w))*")
_LONGEST_QUESTION = 120
_LONGEST_NAME = 10
_BEAM = 20
_MEMORIES_AN_ENTITY = 50
_CHARACTERS_COMPARED = 2000
_IN_A_QUOTE = 0.7
_COST_OF_A_HOP = 0.9
_COST_OF_THE_PAST = 0.7
_OF_THE_PAST = regex(r"\b(?:did|was|were|before|used to|previous\w*|former\w*)\b|以前|之前|曾|原来|过", re.IGNORECASE)


class ScoredPath(NamedTuple):
    """A chain of facts from a named entity. `covered` weighs the question's terms that it answers."""

    score: float
    start: ResolvedEntity
    spans: tuple[Span, ...]
    memory: int
    """Where it ends: the last span's memory, or one that names the last entity."""
    visited: tuple[ResolvedEntity | None, ...]
    covered: dict[str, float]


def named_entities(network: Network, question: str) -> tuple[list[ResolvedEntity], str]:
    """Returns the entities that a question names, and the rest of its text. The longest of overlapping names wins."""
    tokens = list(_TOKEN.finditer(question))[:_LONGEST_QUESTION]
    places = [(first, last) for size in range(_LONGEST_NAME, 0, -1) for first, last in _runs(len(tokens), size)]
    keys = {place: key_of(question[tokens[place[0]].start() : tokens[place[1]].end()]) for place in places}
    sql = "SELECT value FROM json_each(:keys) WHERE EXISTS (SELECT 1 FROM mention WHERE entity = value)"
    stored = {key for (key,) in network.visibility.rows(sql, keys=as_json(set(keys.values())))}
    found: dict[int, ResolvedEntity] = {}
    taken: set[int] = set()
    for (first, last), key in keys.items():
        may_be_name = key in stored or network.resolver.has_aliases(key) or tokens[first][0].istitle()
        if not may_be_name or (key in STOP_WORDS and key != OWNER) or not taken.isdisjoint(range(first, last + 1)):
            continue
        if entity := network.resolver.entity(key):
            found[first] = entity
            taken.update(range(first, last + 1))
    rest = list(question)
    for place in taken:
        rest[slice(*tokens[place].span())] = " " * len(tokens[place][0])
    return list(dict.fromkeys(found[place] for place in sorted(found))), "".join(rest)


def _runs(count: int, size: int) -> Iterator[tuple[int, int]]:
    return ((first, first + size - 1) for first in range(count - size + 1))


def _terms(text: str) -> set[str]:
    """Stems, and single Chinese characters."""
    words = _TOKEN.findall(text.casefold().replace("_", " "))
    return {stem(word) for word in words if word not in STOP_WORDS and word not in STOP_CHARACTERS and word != "s"}


def _asking_terms(attribute: str, asked: set[str]) -> set[str]:
    """The terms of the question that ask for this attribute."""
    known = ATTRIBUTES.get(attribute)
    words = f"{attribute}|{known.synonyms}|{known.asked_by}".split("|") if known else [attribute]
    return {term for word in words if (terms := _terms(word)) <= asked or not known for term in terms & asked}


class PathSearch:
    """A beam search from the starting entities, for paths that cover the rest of the question."""

    def __init__(self, network: Network, starts: Sequence[ResolvedEntity], rest: str) -> None:
        self._network = network
        self._starts = starts
        self._asked = _terms(rest) - {"谁", "里", "儿"}
        self._past = 1.0 if _OF_THE_PAST.search(rest) else _COST_OF_THE_PAST
        self._by_attribute: dict[str, set[str]] = {}

    def paths(self, hops: int) -> list[ScoredPath]:
        """The best trail to each memory, best first."""
        beam = [ScoredPath(0, start, (), 0, (start,), {}) for start in self._starts]
        found = [ending for path in beam for ending in self._endings(path)]
        for _ in range(hops):
            longer = sorted((step for path in beam for step in self._steps(path)), key=lambda path: -path.score)
            beam = [path for path in longer if path.visited[-1]][:_BEAM]
            found += longer + [ending for path in beam for ending in self._endings(path)]
        best: dict[int, ScoredPath] = {}
        for path in sorted(found, key=lambda path: (-path.score, len(path.spans), -path.memory)):
            best.setdefault(path.memory, path)
        return list(best.values())

    def _steps(self, path: ScoredPath) -> Iterator[ScoredPath]:
        if not (here := path.visited[-1]):
            return
        for span in self._network.touching(here):
            other, source = self._network.across(span, here), span.source
            if other in path.visited:
                continue
            if source.attribute not in self._by_attribute:
                self._by_attribute[source.attribute] = _asking_terms(source.attribute, self._asked)
            covered = dict.fromkeys(_terms(source.quote) & self._asked, _IN_A_QUOTE) | path.covered
            covered |= dict.fromkeys(self._by_attribute[source.attribute], 1.0)
            if other and other in self._starts:
                covered[f"@{other.key}"] = 1
            spans = (*path.spans, span)
            yield ScoredPath(
                self._score(covered, spans), path.start, spans, source.memory, (*path.visited, other), covered
            )

    def _endings(self, path: ScoredPath) -> Iterator[ScoredPath]:
        """Memories that name the trail's last entity, and answer more of the question."""
        if not (here := path.visited[-1]):
            return
        numbers = set(self._network.resolver.memories(here, _MEMORIES_AN_ENTITY))
        numbers -= {
            event.memory for span in self._network.touching(here) for event in (*span.evidence, span.ending) if event
        }
        for n, memory in memories_by_number(self._network.visibility.connection, numbers).items():
            more = (_terms(memory.text[:_CHARACTERS_COMPARED]) & self._asked) - path.covered.keys()
            if more or not path.spans:
                covered = dict.fromkeys(more, _IN_A_QUOTE) | path.covered
                yield path._replace(score=self._score(covered, path.spans) * _COST_OF_A_HOP, memory=n, covered=covered)

    def _score(self, covered: dict[str, float], spans: Sequence[Span]) -> float:
        score = (0.5 + sum(covered.values())) / (len(self._asked) + len(self._starts) - 0.5)
        past = sum(not self._network.is_current(span) for span in spans)
        return float(score * _COST_OF_A_HOP ** max(len(spans) - 1, 0) * self._past**past)
