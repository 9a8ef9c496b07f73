"""Summing up a topic's fragments before they fade."""

from collections.abc import Iterator, Sequence

from remory.features.dream import records
from remory.features.dream.gather import is_evidence
from remory.features.dream.plans import DISTILLATION, Plan, propose_memory
from remory.features.dream.run import DreamRun
from remory.features.dream.similarity import Similarity
from remory.features.review import items
from remory.features.strength.distil import LONGEST_FRAGMENT, MOST_FRAGMENTS, already_distilled, distilled_text
from remory.search.strength import FADED, strength_of
from remory.store import descriptions, keywords
from remory.store.descriptions import NO_DESCRIPTION
from remory.store.records import LIVE, MemoryRecord, select
from remory.text.words import language_of

_FEWEST_FRAGMENTS = 5
_FADING = 2 * FADED
_MOST_A_NIGHT = 2
_MOST_READ = 500
_ONE_SUBJECT = 0.55
# Preferences are in every context already, and a procedure is of use only whole.
_FRAGMENT = (
    f"kind IN ('fact', 'decision', 'note', 'event', 'log') AND length(text) <= {LONGEST_FRAGMENT} AND path IS NULL"
)
_TITLES = {"en": "{topic}: summary of {count} memories", "zh": "{topic}：{count} 条记忆的总结"}


def distillations(
    run: DreamRun, similarity: Similarity, memories: Sequence[MemoryRecord], taken: set[int]
) -> Iterator[Plan]:
    """Yields plans to sum up these memories' topics, leaving out the memories that are `taken` by another plan."""
    with run.vault.database.read() as connection:
        described = descriptions.load(connection, (memory.n for memory in memories if not memory.topic))
    named = ((each.scope, each.topic or described.get(each.n, NO_DESCRIPTION).topic) for each in memories)
    topics = {(scope, topic.casefold()): topic for scope, topic in named if topic}
    made = 0
    for (scope, _), topic in topics.items():
        run.checkpoint()
        fading = [each for each in _fragments(run, scope, topic) if each.n not in taken]
        fragments = max([each for each in fading if each.topic], _closest(similarity, fading), key=len)[:MOST_FRAGMENTS]
        if len(fragments) >= _FEWEST_FRAGMENTS:
            text = distilled_text(run.vault, fragments, run.vault.closing)
            title = _TITLES[language_of(text)].format(topic=topic, count=len(fragments))
            yield Plan(propose_memory(DISTILLATION, text, fragments, topic=topic, title=title))
            if (made := made + 1) == _MOST_A_NIGHT:
                return


def _closest(similarity: Similarity, memories: list[MemoryRecord]) -> list[MemoryRecord]:
    """Returns the largest group on one subject, as a topic that rules gave, such as "travel", is too wide to sum up."""
    compared = memories[: 2 * MOST_FRAGMENTS]
    circles = (
        [each for each in compared if similarity.relatedness(centre, each) >= _ONE_SUBJECT] for centre in compared
    )
    return max(circles, key=len, default=[])


def _fragments(run: DreamRun, scope: str, topic: str) -> list[MemoryRecord]:
    with run.vault.database.read() as connection:
        labelled = f"n IN ({keywords.POSTINGS} UNION {keywords.POSTINGS})"
        where = f"{labelled} AND +scope = ? AND {_FRAGMENT} AND +{LIVE} ORDER BY n DESC LIMIT {_MOST_READ}"
        terms = keywords.label_term("topic", topic), keywords.derived_topic_term(topic)
        found = select(connection, MemoryRecord, where, *terms, scope, run.now)
        strengths = strength_of(connection, found, run.now)
        fading = [each for each in reversed(found) if strengths[each.n] < _FADING and is_evidence(each)]
        if len(fading) < _FEWEST_FRAGMENTS:
            return []
        numbers = [each.n for each in fading]
        done = already_distilled(connection, fading) | records.covered(connection, DISTILLATION, numbers, run.now)
        disputed = {n for item in items.pending_about(connection, numbers, run.now, "conflict") for n in item.sources}
    return [each for each in fading if each.n not in done | disputed]
