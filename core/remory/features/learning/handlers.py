"""The handlers of extracted, topics and extract_again."""

import numpy as np

from remory.features.chat import Chat
from remory.features.graph.rows import Mention, Relation, claims_of
from remory.features.learning import chat_descriptions, requeue
from remory.features.memories.views import memory_preview, status_of
from remory.language.describe import describe
from remory.operations.extraction import (
    Cited,
    Derived,
    DerivedClaim,
    DerivedEntity,
    ExtractAgain,
    Extracted,
    Extraction,
    Filed,
    Requeued,
    Topic,
    TopicList,
    Topics,
)
from remory.search.selection import slots_within
from remory.store import descriptions, keywords
from remory.store.database import Connection, column
from remory.store.descriptions import Aspect
from remory.store.queue import MODEL_DESCRIPTIONS
from remory.store.records import LIVE, MemoryRecord, as_json, memories_by_number
from remory.vault.call import Call
from remory.vault.feature import handles

_MOST_CITED = 50


@handles(Extracted)
def extracted(call: Call, request: Extracted) -> Extraction:
    has_model = any(map(call.vault.service(Chat).can, chat_descriptions.TASKS))
    with call.read() as connection:
        memory = call.memory(connection, request.id)
        description = descriptions.load_one(connection, memory.n)
        if not description.findings:
            description = describe(memory.text)  # a message's is never stored

        def derived(aspect: Aspect) -> list[Derived]:
            return [Derived(value=each.value, quote=each.quote, by=each.by) for each in description.all(aspect)]

        result = Extraction(
            id=memory.id,
            title=next(iter(derived("title")), None),
            topic=next(iter(derived("topic")), None),
            importance=next(iter(derived("importance")), None),
            gist=next(iter(derived("gist")), None),
            keywords=derived("keyword"),
            questions=derived("question"),
            facts=_cited(call, connection, "fact", "message", memory),
            sources=_cited(call, connection, "message", "fact", memory),
            awaits_model=has_model and MODEL_DESCRIPTIONS.is_waiting(connection, memory.n),
        )
        for claim in claims_of(connection, memory.n):
            if isinstance(claim, Mention):
                result.entities.append(DerivedEntity(name=claim.name, kind=claim.kind))
            else:
                claims = result.relations if isinstance(claim, Relation) else result.states
                claims.append(DerivedClaim(subject=claim[0], name=claim[1], value=claim[2], quote=claim.quote))
    return result


def _cited(call: Call, connection: Connection, wanted: str, given: str, memory: MemoryRecord) -> list[Cited]:
    sql = f"SELECT {wanted}, quote FROM lifted WHERE {given} = ? ORDER BY 1 DESC LIMIT ?"
    quotes = dict(connection.execute(sql, (memory.n, _MOST_CITED)).fetchall())
    return [
        Cited(**dict(memory_preview(other)), status=status_of(other, call.now), quote=quotes[n])
        for n, other in sorted(memories_by_number(connection, call.visible_among(connection, quotes)).items())
    ]


@handles(Topics)
def topics(call: Call, request: Topics) -> TopicList:
    visible, scopes = call.caller.visible()
    with call.read() as connection:
        scope = call.named_scope(connection, request.scope) if request.scope else None
        where, parameters = f"{LIVE} AND {visible} AND coalesce(scope = ?, TRUE)", (call.now, *scopes, scope)
        if request.topic:
            return _one_topic(connection, request.topic, request, where, parameters)
    index = call.vault.index
    with index.current() as connection:
        wanted = slots_within(index, connection, call.caller.reach) & index.live(call.now)
        wanted &= index.among("scope", [scope]) if scope else True
        masks = (index.columns.labelled, ~index.among("kind", ["message"]))
        labelled, described = (as_json(np.flatnonzero(wanted & each).tolist()) for each in masks)
        rows = connection.execute(
            "WITH given AS (SELECT n, topic FROM json_each(?) CROSS JOIN memory ON n = value WHERE topic NOT NULL) "
            "SELECT min(topic), count(*), sum(derived) FROM (SELECT topic, 0 AS derived FROM given UNION ALL "
            "SELECT topic, 1 FROM description INDEXED BY description_by_topic WHERE topic NOT NULL "
            "AND +memory IN (SELECT value FROM json_each(?)) AND +memory NOT IN (SELECT n FROM given)"
            ") GROUP BY lower(topic) ORDER BY 2 DESC, 1 LIMIT ? OFFSET ?",
            (labelled, described, request.limit, request.offset),
        ).fetchall()
    return TopicList(topics=[Topic(name=name, memories=count, derived=derived) for name, count, derived in rows])


def _one_topic(
    connection: Connection, name: str, request: Topics, where: str, parameters: tuple[object, ...]
) -> TopicList:
    filed = f"FROM memory WHERE n IN ({keywords.POSTINGS} UNION {keywords.POSTINGS}) AND ({where}) IS TRUE"
    parameters = (keywords.label_term("topic", name), keywords.derived_topic_term(name), *parameters)
    count, given = connection.execute(f"SELECT count(*), count(topic) {filed}", parameters).fetchone()
    page = f"SELECT n {filed} ORDER BY n DESC LIMIT ? OFFSET ?"
    numbers = column(connection, page, *parameters, request.limit, request.offset)
    memories, described = memories_by_number(connection, numbers), descriptions.load(connection, numbers)
    titles = {n: str(title.value) for n, each in described.items() if (title := each.first("title"))}
    return TopicList(
        topics=[Topic(name=name, memories=count, derived=count - given)] if count else [],
        memories=[
            Filed(
                **dict(memory_preview(memories[n])),
                title=memories[n].title or titles.get(n),
                derived=not memories[n].topic,
            )
            for n in numbers
        ],
    )


@handles(ExtractAgain)
def extract_again(call: Call, request: ExtractAgain) -> Requeued:
    with call.read() as connection:
        only = call.memory(connection, request.id).n if request.id else None
    queued = requeue.queue_again(call.vault, only)
    if request.wait:
        requeue.wait_until_read(call.vault)
    return Requeued(queued=queued)
