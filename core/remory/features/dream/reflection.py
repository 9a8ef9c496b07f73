"""What a chat model adds: insights from related memories, and procedures from accounts that rules cannot cut up."""

from collections.abc import Iterator, Sequence
from typing import Any

from remory.base.clock import to_datetime
from remory.errors import ModelError
from remory.features.chat import Chat
from remory.features.dream.gather import is_evidence
from remory.features.dream.patterns import LONGEST_OCCASION
from remory.features.dream.plans import INSIGHT, PROCEDURE, Plan, propose_memory
from remory.features.dream.run import DreamRun
from remory.features.dream.similarity import RELATED, Similarity
from remory.features.review.proposals import oldest_first
from remory.language import grounding
from remory.models.json_answers import list_of, object_of, string
from remory.store.origins import EXTRACTION
from remory.store.records import MemoryRecord

_MOST_QUESTIONS = 4
_SMALLEST_GROUP, _LARGEST_GROUP = 3, 8
_ANSWER_TOKENS = 600


_EVIDENCE = list_of(object_of(note={"type": "integer"}, quote=string(160)), 4)
_INSIGHTS = object_of(insights=list_of(object_of(evidence=_EVIDENCE, text=string(240)), 1))
_PROCEDURE = object_of(evidence=_EVIDENCE, title=string(80), steps=list_of(string(160), 8))


class Reflection:
    """Asks the chat model about groups of related memories. `read` gathers those that it answered for."""

    def __init__(self, run: DreamRun, similarity: Similarity) -> None:
        self._run = run
        self._similarity = similarity
        self._chat = run.vault.service(Chat)
        self.read: list[MemoryRecord] = []

    def plans(self, memories: Sequence[MemoryRecord], unread: set[int]) -> Iterator[Plan]:
        """Yields the model's answers as they came. Preflight decides whether their sources bear them out."""
        if not self._chat.available:
            return
        for _, group in zip(range(_MOST_QUESTIONS), self._groups(memories, unread), strict=False):
            self._run.counts["model_questions"] += 1
            try:
                plans = self._procedure(group) if self._is_one_task(group) else []
                plans = plans or self._insights(group)
            except ModelError:
                self._run.checkpoint()
                self._run.counts["model_failures"] += 1
                continue
            self.read += group
            yield from plans

    def _groups(self, memories: Sequence[MemoryRecord], unread: set[int]) -> Iterator[list[MemoryRecord]]:
        """Related memories of one scope, mostly unread ones, in the sample's shuffled order."""
        left = [each for each in memories if is_evidence(each) and len(each.text) <= LONGEST_OCCASION]
        notes = {each.text for each in left if each.origin == EXTRACTION}
        # A turn and the statement lifted from it are one piece of evidence.
        left = [each for each in left if each.kind != "message" or not any(text in each.text for text in notes)]
        for seed in sorted((each for each in left if each.n in unread), key=lambda each: each.kind == "message"):
            if seed not in left:
                continue
            self._run.checkpoint()
            nearness = {each.n: self._similarity.relatedness(seed, each) for each in left if each.scope == seed.scope}
            nearest = sorted(nearness, key=lambda n: -nearness[n])[:_LARGEST_GROUP]
            chosen = {n for n in nearest if nearness[n] >= RELATED}
            if len(chosen) >= _SMALLEST_GROUP and len(chosen & unread) >= 2:
                yield [each for each in left if each.n in chosen]
                left = [each for each in left if each.n not in chosen]

    def _is_one_task(self, group: Sequence[MemoryRecord]) -> bool:
        alike = [
            each
            for each in group
            if each.kind in ("event", "log", "note") and self._similarity.are_alike(group[0], each)
        ]
        return len({to_datetime(each.time).date() for each in alike}) >= _SMALLEST_GROUP

    def _ask(self, prompt: str, group: Sequence[MemoryRecord], schema: dict[str, Any]) -> Any:
        # On one line each, so that a memory cannot pass for another note.
        notes = (f"{number}. {' '.join(each.text.split())}" for number, each in enumerate(group, 1))
        material = {"notes": "\n".join(notes)}
        return self._chat.ask(prompt, material, schema, max_tokens=_ANSWER_TOKENS, stop=self._run.vault.closing)

    def _insights(self, group: Sequence[MemoryRecord]) -> list[Plan]:
        found = self._ask("dream_insights", group, _INSIGHTS)["insights"]
        plans = (self._plan(INSIGHT, " ".join(each["text"].split()), group, each["evidence"]) for each in found)
        return list(filter(None, plans))

    def _procedure(self, group: Sequence[MemoryRecord]) -> list[Plan]:
        answer = self._ask("dream_procedure", group, _PROCEDURE)
        steps = [step for each in answer["steps"] if (step := " ".join(each.split()))]
        if len(set(steps)) < 2:
            return []
        text = "\n".join((" ".join(answer["title"].split()), *(f"- {step}" for step in steps))).strip()
        plan = self._plan(PROCEDURE, text, group, answer["evidence"])
        return [plan] if plan else []

    def _plan(self, kind: str, text: str, group: Sequence[MemoryRecord], evidence: list[dict[str, Any]]) -> Plan | None:
        """Returns a plan if every quote is found.

        Small models miscount, so a quote is taken for the note that holds it, the named one first.
        """
        quotes: dict[int, str] = {}
        for each in evidence:
            named = [memory for number, memory in enumerate(group, 1) if number == each["note"]]
            holders = (memory for memory in (*named, *group) if grounding.quotes(memory.text, each["quote"]))
            if (holder := next(holders, None)) is None:
                quotes = {}
                break
            quotes[holder.n] = each["quote"]
        if not quotes:
            self._run.counts["unsupported"] += 1
            return None
        sources = oldest_first(each for each in group if each.n in quotes)
        return Plan(propose_memory(kind, text, sources, by_model=True), quotes=quotes)
