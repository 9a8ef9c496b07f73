"""What a dream looks at: a sample of the memories, and the recent recalls."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from remory.base.clock import DAY
from remory.features.dream import settings
from remory.features.dream.run import DreamRun
from remory.features.recall.settings import MIN_DISPLAY_SCORE
from remory.language.own_words import has_paste
from remory.operations.fields import PRIVATE
from remory.search.selection import slots_within
from remory.store.database import Connection
from remory.store.origins import is_own_output, is_owners_words, is_relayed
from remory.store.reach import AGENTS
from remory.store.records import MemoryRecord, as_json, memories_by_number
from remory.store.withheld import hidden_among
from remory.text.words import is_chatter

_BY_IMPORTANCE = 0.7
_FRESHNESS_HALF_LIFE = 2 * DAY
_SEEN_WEIGHT = 0.05
_RECENT = 7 * DAY
_MOST_READS = 1000
_LEADERS = 3


class Result(NamedTuple):
    memory: int
    score: float
    opened: bool


class Recall(NamedTuple):
    """An entry of the log. A `get` has no query."""

    n: int
    time: int
    actor: str
    operation: str
    query: str
    results: list[Result]

    def used(self, bar: float) -> list[int]:
        """Returns the results that were opened afterwards, or were good enough for a context."""
        return [
            n for place, (n, score, opened) in enumerate(self.results) if opened or (place < _LEADERS and score >= bar)
        ]


def is_evidence(memory: MemoryRecord) -> bool:
    """Whether a dream may cite it: the owner typed all of it, and it is neither Remory's own, chatter nor private."""
    if memory.kind == "message" and (not is_owners_words(memory) or is_chatter(memory.text) or has_paste(memory.text)):
        return False
    return not (is_own_output(memory) or is_relayed(memory)) and memory.scope != PRIVATE


def draw(
    importance: NDArray[np.floating],
    age: NDArray[np.integer],
    odds: NDArray[np.floating],
    size: int,
    rng: np.random.Generator,
) -> NDArray[np.intp]:
    """The places of a sample: 70% drawn by importance and the rest by freshness, each weight times its `odds`."""
    if len(age) <= size:
        return np.arange(len(age))
    # The largest of log-weights plus Gumbel noise are a weighted sample without replacement.
    noise = np.log(odds) + rng.gumbel(size=len(age))
    share = round(size * _BY_IMPORTANCE)
    important = np.argpartition(-(np.log(importance + 0.01) + noise), share)[:share]
    freshness = noise - np.log(2) * age.clip(0) / _FRESHNESS_HALF_LIFE
    freshness[important] = -np.inf
    return np.concatenate((important, np.argpartition(-freshness, size - share)[: size - share]))


def sample(run: DreamRun, seen: Collection[int], recalls: list[Recall]) -> list[MemoryRecord]:
    """Returns the memories to look at, shuffled.

    What an earlier dream has `seen` is drawn less often, so that the nights cover the vault.
    """
    index, size, rng = run.vault.index, run.settings[settings.SAMPLE_SIZE], np.random.default_rng()
    with index.current() as connection:
        columns = index.columns
        eligible = index.live(run.now) & columns.by_owner & ~index.among("kind", ("insight", "handoff"))
        eligible &= slots_within(index, connection, AGENTS)
        is_turn, importance, age = (
            index.among("kind", ("message",)),
            columns.importance.copy(),
            run.now - columns.known,
        )
    odds = np.ones(len(eligible))
    odds[[n for n in seen if n < len(odds)]] = _SEEN_WEIGHT
    stated, turns = np.flatnonzero(eligible & ~is_turn), np.flatnonzero(eligible & is_turn)
    # A thousand turns for each fact would otherwise leave the facts no place.
    for_turns = min(len(turns), max(size // 2, size - len(stated)))
    bar = run.settings[MIN_DISPLAY_SCORE]
    numbers = list(dict.fromkeys(n for recall in reversed(recalls) for n in recall.used(bar)))[: size // 2]
    for slots, places in ((stated, size - for_turns), (turns, for_turns)):
        run.checkpoint()
        numbers += slots[draw(importance[slots], age[slots], odds[slots], places, rng)].tolist()
    with run.vault.database.read() as connection:
        memories = list(memories_by_number(connection, set(numbers) - hidden_among(connection, numbers)).values())
    shuffled = (memories[place] for place in rng.permutation(len(memories)))
    return [memory for memory in shuffled if memory.is_live(run.now) and is_evidence(memory)]


def recent_recalls(run: DreamRun) -> list[Recall]:
    """Returns the last week's reads, oldest first, but for those that the settings exclude."""
    run.vault.write_reads()
    with run.vault.database.read() as connection:
        reads = connection.execute(
            "SELECT n, time, actor, operation, coalesce(query, ''), conversation FROM read "
            "WHERE time BETWEEN ? AND ? AND (query NOT NULL OR operation = 'get') ORDER BY n DESC LIMIT ?",
            (run.now - _RECENT, run.now, _MOST_READS),
        ).fetchall()
        excluded = _excluded(connection, reads, run.settings[settings.EXCLUDED])
        recalls = {n: Recall(n, *fields, []) for n, *fields, _ in reversed(reads) if n not in excluded}  # type: ignore[call-arg]
        for read, memory, score, opened in connection.execute(
            "SELECT read, memory, coalesce(score, 0), opened FROM read_result "
            "WHERE read IN (SELECT value FROM json_each(?)) ORDER BY read, rank",
            (as_json(recalls),),
        ).fetchall():
            recalls[read].results.append(Result(memory, score, bool(opened)))
    run.counts["recalls"] = sum(bool(recall.query) for recall in recalls.values())
    run.counts["recalls_excluded"] = len(excluded)
    return list(recalls.values())


def _excluded(
    connection: Connection, reads: list[tuple[int, int, str, str, str, str | None]], patterns: list[str]
) -> set[int]:
    if not patterns:
        return set()

    def matches(text: str | None) -> bool:
        return bool(text) and any(re.search(pattern, text or "") for pattern in patterns)

    # The query that marks a conversation, such as a heartbeat's opening prompt, may be older than these reads.
    sql = "SELECT DISTINCT conversation, query FROM read WHERE conversation IN (SELECT value FROM json_each(?))"
    asked = connection.execute(sql, (as_json({read[-1] for read in reads} - {None}),)).fetchall()
    marked = {conversation for conversation, query in asked if matches(conversation) or matches(query)}
    return {n for n, *_, query, conversation in reads if conversation in marked or matches(query)}
