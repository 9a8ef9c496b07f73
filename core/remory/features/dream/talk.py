"""What the findings share: the latest turns and notes, and what the models make of them."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from remory.features.dream.gather import is_evidence
from remory.features.dream.run import DreamRun
from remory.features.dream.senses import Sense
from remory.features.dream.similarity import Similarity
from remory.features.review.proposals import oldest_first
from remory.language import spans
from remory.language.own_words import speakers_words
from remory.language.prose import sentences
from remory.language.statements.verdict import compare
from remory.models.base import Relation, Tokens, Turn
from remory.search.selection import slots_within
from remory.store.extracted_facts import facts_of, is_assistants
from remory.store.origins import is_owners_words
from remory.store.reach import AGENTS
from remory.store.records import ORDINARY_PRIORITY, MemoryRecord, memories_by_number
from remory.store.withheld import hidden_among
from remory.text.words import content_terms

LONGEST_STATEMENT = 400
_MOST_TURNS, _MOST_STATEMENTS = 3000, 2000
_STATED = ("preference", "decision", "fact", "task")
_READ_CHARACTERS = 2000
_NAMED = 0.3
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]{2,}")


class Exchange(NamedTuple):
    """One of the owner's turns, with the assistant's turns beside it."""

    before: MemoryRecord | None
    turn: MemoryRecord
    after: MemoryRecord | None


def by_scope(memories: Iterable[MemoryRecord]) -> dict[str, list[MemoryRecord]]:
    groups: dict[str, list[MemoryRecord]] = {}
    for memory in memories:
        groups.setdefault(memory.scope, []).append(memory)
    return groups


def sentences_in(turn: MemoryRecord) -> list[str]:
    """Returns the first sentences that the turn's speaker wrote themselves."""
    return sentences(speakers_words(turn, _READ_CHARACTERS))


class Talk:
    """Holds only what agents may see. Each part is read when it is first asked for."""

    def __init__(self, run: DreamRun, similarity: Similarity) -> None:
        self.run = run
        self.similarity = similarity
        self.embedder = run.vault.models.embedder if run.vault.embedding.can_run else None
        self.reader = run.vault.models.reader
        self.terms = cache(content_terms)
        self._labelled: dict[tuple[str, bool], Tokens] = {}

    @cached_property
    def turns(self) -> list[MemoryRecord]:
        """The owner's latest turns and the assistant's, oldest first."""
        return self._latest(("message",), _MOST_TURNS, "by_owner", "by_assistant")

    @cached_property
    def statements(self) -> list[MemoryRecord]:
        """The latest short notes of the owner's words, and memories that were stored on purpose, oldest first."""
        found = self._latest(_STATED, _MOST_STATEMENTS, "by_owner")
        short = (each for each in found if len(each.text) <= LONGEST_STATEMENT and not (each.conversation or each.path))
        return [each for each in short if is_evidence(each) and each.priority >= ORDINARY_PRIORITY]

    @cached_property
    def conversations(self) -> dict[tuple[str | None, str], list[MemoryRecord]]:
        """The turns, by conversation and scope."""
        held: dict[tuple[str | None, str], list[MemoryRecord]] = {}
        for turn in self.turns:
            held.setdefault((turn.conversation, turn.scope), []).append(turn)
        return held

    @cached_property
    def exchanges(self) -> list[Exchange]:
        """The owner's short turns that hold nothing pasted, oldest first."""
        found = []
        for turns in self.conversations.values():
            replies = [None, *(each if is_assistants(each) else None for each in turns), None]
            found += [
                Exchange(replies[place], turn, replies[place + 2])
                for place, turn in enumerate(turns)
                if is_owners_words(turn) and len(turn.text) <= LONGEST_STATEMENT and is_evidence(turn)
            ]
        return sorted(found, key=lambda each: each.turn.time)

    @cached_property
    def noted(self) -> dict[int, list[int]]:
        """The notes of each of the owner's turns that gave any."""
        numbers = [each.n for each in self.turns if is_owners_words(each)]
        with self.run.vault.database.read() as connection:
            return facts_of(connection, numbers)

    def sensed(self, sense: Sense, memories: list[MemoryRecord]) -> NDArray[np.float32]:
        """Returns how much of the sense each memory's stored vector has. 0 without a vector or an embedder."""
        rows = self.similarity.rows(memories)
        if not (self.embedder and rows.any()):
            return np.zeros(len(memories), np.float32)
        return np.where(rows.any(1), sense.of_vectors(self.embedder, rows), np.float32(0))

    def reads_as(self, memory: MemoryRecord, *labels: str) -> float:
        """Returns the reader's probability that a sentence of it has one of the labels, or 0 without a reader."""
        text = speakers_words(memory, LONGEST_STATEMENT)
        tokens = self._tokens(text, by_assistant=is_assistants(memory))
        return spans.highest_probability(text, tokens, labels) if tokens else 0.0

    def announces_change(self, memory: MemoryRecord) -> float:
        """Returns the reader's probability that it says that something is now otherwise, or 0 without a reader.

        A sentence must say so alone too: what went wrong, followed by what should be, reads like a change.
        """

        def change_in(text: str) -> float:
            tokens = self._tokens(text)
            return float(tokens.probability("change", "yes").max()) if tokens else 0.0

        whole = change_in(speakers_words(memory, LONGEST_STATEMENT))
        return min(whole, max(map(change_in, sentences_in(memory)), default=0.0))

    def names_in(self, text: str) -> frozenset[str]:
        """Returns the terms that tell one subject from another: names, and words too rare to be one token."""
        if not (tokens := self._tokens(text)):
            return frozenset()
        named, starts = 1 - tokens.probability("name", "none"), np.array(tokens.starts)
        words = []
        for word in _WORD.finditer(text, 0, tokens.starts[-1]):
            own = named[(starts[1:] > word.start()) & (starts[:-1] < word.end())]
            words += [word[0]] if len(own) > 1 or own.max(initial=0) >= _NAMED else []
        return content_terms(" ".join(words))

    def relation(self, older: str, newer: str) -> Relation:
        """Returns the reader's verdict on two statements, but for a plain repeat, which it may take for a change."""
        assert self.reader
        self.run.checkpoint()
        if compare(older, newer).relation == "duplicate":
            return Relation(stands=0, outdates=0, same=1)
        return self.reader.compare([(older, newer)])[0]

    def _tokens(self, text: str, *, by_assistant: bool = False) -> Tokens | None:
        if self.reader and text and (text, by_assistant) not in self._labelled:
            self.run.checkpoint()
            (labelled,) = self.reader.label([Turn(text, "assistant" if by_assistant else "user")])
            self._labelled[text, by_assistant] = labelled.turn
        return self._labelled.get((text, by_assistant))

    def _latest(self, kinds: tuple[str, ...], most: int, *speakers: str) -> list[MemoryRecord]:
        """Returns the latest `most` of each speaker, named by the index's column."""
        self.run.checkpoint()
        index, numbers = self.run.vault.index, []
        with index.current() as connection:
            eligible = index.live(self.run.now) & index.among("kind", kinds) & slots_within(index, connection, AGENTS)
            for speaker in speakers:
                slots = np.flatnonzero(eligible & getattr(index.columns, speaker))
                numbers += slots[np.argsort(index.columns.time[slots])[-most:]].tolist()
        with self.run.vault.database.read() as connection:
            visible = set(numbers) - hidden_among(connection, numbers)
            return oldest_first(memories_by_number(connection, visible).values())
