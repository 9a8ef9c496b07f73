"""Storing what was found in memories, as mentions and claims."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from remory.language.relations.attributes import attribute_named
from remory.language.relations.findings import Findings, Names, is_evidence
from remory.language.relations.names import EntityKind, kind_of
from remory.language.relations.sentence import moments_in
from remory.store.database import Connection, scalar
from remory.store.records import MemoryRecord, as_json

BY_RULES, BY_CHAT_MODEL, BY_READER = range(3)
"""The values of `by_model`."""


def store(connection: Connection, found: Mapping[int, Findings], by: int) -> None:
    """Stores the names and claims found in memories, replacing what the same source found before.

    An empty mention marks a text that the reader has read, even if it found no name there.
    """
    drop(connection, found.keys(), by)
    connection.executemany(
        "INSERT INTO mention VALUES (?, ?, ?, ?, ?)",
        [(key, n, by, *named) for n, each in found.items() for key, named in each.names.items()]
        + [("", n, by, "", "") for n in found if by == BY_READER],
    )
    connection.executemany(
        "INSERT INTO claim VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(n, by, *claim) for n, each in found.items() for claim in each.claims],
    )


def drop(connection: Connection, memories: Collection[int], by: int) -> None:
    for table in ("mention", "claim"):
        sql = f"DELETE FROM {table} WHERE memory IN (SELECT value FROM json_each(?)) AND by_model = ?"
        connection.execute(sql, (as_json(memories), by))


def readers_names(connection: Connection, memories: Iterable[int]) -> dict[int, Names]:
    """Returns the names that the reader found, for each of the memories that it has read."""
    sql = "SELECT memory, entity, name, sort FROM mention INDEXED BY mention_by_memory"
    sql += " WHERE memory IN (SELECT value FROM json_each(?)) AND by_model = ?"
    read: dict[int, dict[str, tuple[str, EntityKind]]] = {}
    for n, key, name, kind in connection.execute(sql, (as_json(memories), BY_READER)).fetchall():
        read.setdefault(n, {}).update({key: (name, kind)} if key else {})
    return {**read}


class Mention(NamedTuple):
    name: str
    kind: str
    """One of `names.KINDS`; anything else counts as `other`."""
    quote: str


class Relation(NamedTuple):
    subject: str
    relation: str
    object: str
    quote: str


class State(NamedTuple):
    entity: str
    attribute: str
    value: str
    quote: str


Claim = Mention | Relation | State


def store_model_claims(connection: Connection, memory: MemoryRecord, claims: Iterable[Claim]) -> None:
    """Replaces the memory's earlier claims from a model. One whose quote is not in the text is dropped."""
    if scalar(connection, "SELECT text FROM memory WHERE n = ?", memory.n) != memory.text:
        return  # erased or edited while the model was reading
    findings, text = Findings(memory.speaker), normalised(memory.text)
    for claim in claims if is_evidence(memory) else ():
        if not claim.quote.strip() or normalised(claim.quote) not in text:
            continue
        if isinstance(claim, Mention):
            findings.name(claim.name, kind_of(claim.kind))
            continue
        subject, attribute, value, quote = claim
        moments = moments_in(quote, memory.time)
        dated = moments[0] if len(moments) == 1 and not moments_in(value, memory.time) else None
        is_relation = isinstance(claim, Relation)
        findings.claim(subject, attribute_named(attribute), value, quote, dated=dated, to_entity=is_relation)
    store(connection, {memory.n: findings}, BY_CHAT_MODEL)


def claims_of(connection: Connection, memory_n: int) -> list[Claim]:
    """Returns a memory's names and then its claims, from every source. What it says has ended is left out."""
    sql = "SELECT entity, name, sort FROM mention WHERE memory = ? AND sort != '' ORDER BY sort != 'other'"
    names = {key: Mention(name, kind, name) for key, name, kind in connection.execute(sql, (memory_n,)).fetchall()}
    sql = "SELECT subject, attribute, value, object, quote FROM claim WHERE memory = ? AND change != 'ends' ORDER BY n"
    claims: list[Claim] = [*names.values()]
    for subject, attribute, value, target, quote in connection.execute(sql, (memory_n,)).fetchall():
        claims.append((Relation if target else State)(names[subject].name, attribute, value, quote))
    return list(dict.fromkeys(claims))


def normalised(text: str) -> str:
    return " ".join(text.casefold().split())
