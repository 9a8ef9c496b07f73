"""Making one note of scattered ones: those on one subject, and a topic's fragments before they fade."""

from collections.abc import Iterator, Sequence

from remory.base.clock import DAY
from remory.features.dream import records
from remory.features.dream.gather import is_evidence
from remory.features.dream.plans import DISTILLATION, Plan, propose_memory
from remory.features.dream.run import DreamRun
from remory.features.dream.similarity import Similarity
from remory.features.dream.talk import Talk
from remory.features.review import items
from remory.features.strength.distil import LONGEST_FRAGMENT, MOST_FRAGMENTS, already_distilled, distilled_text
from remory.search.strength import FADED, strength_of
from remory.store import descriptions, keywords
from remory.store.database import Connection
from remory.store.descriptions import NO_DESCRIPTION
from remory.store.extracted_facts import is_unsure
from remory.store.records import LIVE, MemoryRecord, select
from remory.text.sentences import unbulleted_sentences
from remory.text.words import language_of
from remory.vault.call import GLOBAL

_FEWEST_FRAGMENTS = 5
_FADING = 2 * FADED
_MOST_A_NIGHT = 2
_MOST_READ = 500
_ONE_SUBJECT = 0.55
# Preferences are in every context already, and a procedure is of use only whole.
_FRAGMENT = (
    f"kind IN ('fact', 'decision', 'note', 'event', 'log') AND length(text) <= {LONGEST_FRAGMENT} "
    "AND path IS NULL AND conversation IS NULL"  # a document's sections are together already
)
_FEWEST_ON_A_SUBJECT, _MOST_ON_A_SUBJECT, _FEWEST_DAYS = 3, 10, 3
_SUBJECT_CLOSENESS, _MOST_OF_THEM = 0.3, 0.75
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


def subjects(talk: Talk) -> Iterator[Plan]:
    """Yields plans to gather the sure notes, from several days, that name one thing and are close in meaning."""
    sure = [each for each in talk.statements if each.kind != "task" and not is_unsure(each) and not each.topic]
    naming: dict[tuple[str, str], list[MemoryRecord]] = {}
    for note in (each for each in sure if each.scope != GLOBAL):
        for term in sorted(talk.terms(note.text)):
            naming.setdefault((note.scope, term), []).append(note)
    groups = sorted((_about(talk, term, notes) for (_, term), notes in naming.items()), key=len, reverse=True)
    for group in filter(None, groups):
        with talk.run.vault.database.read() as connection:
            is_free = _unsettled(connection, group, talk.run.now) == group
        if is_free:
            text = "\n".join(f"- {sentence}" for each in group for sentence in unbulleted_sentences(each.text))
            yield Plan(propose_memory(DISTILLATION, text, group))


def _about(talk: Talk, term: str, notes: list[MemoryRecord]) -> list[MemoryRecord]:
    """Returns the notes, oldest first, if the term is their subject: most open with it, and most are close."""
    if not _FEWEST_ON_A_SUBJECT <= len(notes) <= _MOST_ON_A_SUBJECT:
        return []
    fewest = max(_FEWEST_ON_A_SUBJECT, _MOST_OF_THEM * len(notes))
    if sum(term in talk.terms(each.text[: len(each.text) // 2]) for each in notes) < fewest:
        return []
    talk.run.checkpoint()
    closeness = (talk.similarity.table(notes, notes).sum(1) - 1) / (len(notes) - 1)
    close = [each for each, near in zip(notes, closeness, strict=True) if near >= _SUBJECT_CLOSENESS]
    return close if len(close) >= fewest and len({each.time // DAY for each in close}) >= _FEWEST_DAYS else []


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
        return _unsettled(connection, fading, run.now) if len(fading) >= _FEWEST_FRAGMENTS else []


def _unsettled(connection: Connection, memories: list[MemoryRecord], now: int) -> list[MemoryRecord]:
    """Returns those that no summary covers, made or proposed, and that are not in dispute."""
    numbers = [each.n for each in memories]
    done = already_distilled(connection, memories) | records.covered(connection, DISTILLATION, numbers, now)
    disputed = {n for item in items.pending_about(connection, numbers, now, "conflict") for n in item.sources}
    return [each for each in memories if each.n not in done | disputed]
