"""What a chat model adds to a dream: insights from related memories."""

from collections.abc import Iterator, Sequence

from remory.errors import ModelError
from remory.features.chat import Chat
from remory.features.chat.conclusions import insight_from
from remory.features.dream.gather import is_evidence
from remory.features.dream.patterns import LONGEST_OCCASION
from remory.features.dream.plans import INSIGHT, Plan, propose_memory
from remory.features.dream.run import DreamRun
from remory.features.dream.similarity import RELATED, Similarity
from remory.features.review.proposals import oldest_first
from remory.store import extracted_facts
from remory.store.records import MemoryRecord

_MOST_QUESTIONS = 4
_SMALLEST_GROUP, _LARGEST_GROUP = 3, 8


class Reflection:
    """Asks the chat model about groups of related memories. `read` gathers those that it answered for."""

    def __init__(self, run: DreamRun, similarity: Similarity) -> None:
        self._run = run
        self._similarity = similarity
        self._chat = run.vault.service(Chat)
        self.read: list[MemoryRecord] = []

    def plans(self, memories: Sequence[MemoryRecord], unread: set[int]) -> Iterator[Plan]:
        """Yields the insights that have passed the one check."""
        readable = [each for each in memories if self._chat.can("insight", each.text)]
        writer = self._chat.writer(self._run.vault.closing)
        for _, group in zip(range(_MOST_QUESTIONS), self._groups(readable, unread), strict=False):
            self._run.counts["model_questions"] += 1
            try:
                insight = insight_from(writer, oldest_first(group))
            except ModelError:
                self._run.checkpoint()
                self._run.counts["model_failures"] += 1
                continue
            self.read += group
            if insight:
                quotes = {each.n: each.text for each in insight.sources}
                yield Plan(propose_memory(INSIGHT, insight.text, insight.sources, by_model=True), quotes=quotes)

    def _groups(self, memories: Sequence[MemoryRecord], unread: set[int]) -> Iterator[list[MemoryRecord]]:
        """Related memories of one scope, mostly unread ones, in the sample's shuffled order."""
        left = [each for each in memories if is_evidence(each) and len(each.text) <= LONGEST_OCCASION]
        with self._run.vault.database.read() as connection:
            noted = extracted_facts.facts_of(connection, [each.n for each in left])
        # A turn and the note taken from it are one piece of evidence.
        left = [each for each in left if each.n not in noted]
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
