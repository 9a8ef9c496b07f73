"""What a chat model may add to the graph, and what the graph holds of a memory."""

from collections.abc import Iterable
from typing import NamedTuple

from remory.features.graph.rows import BY_CHAT_MODEL, store
from remory.language.relations.attributes import attribute_named
from remory.language.relations.dating import moments_in
from remory.language.relations.findings import Findings, is_evidence
from remory.language.relations.names import kind_of
from remory.store.database import Connection, scalar
from remory.store.records import MemoryRecord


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
    findings, text = Findings(memory.speaker), _plain(memory.text)
    for claim in claims if is_evidence(memory) else ():
        if not claim.quote.strip() or _plain(claim.quote) not in text:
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
    """From every source: the names, then what the memory says is so. What it says has ended is left out."""
    sql = "SELECT entity, name, sort FROM mention WHERE memory = ? AND sort != '' ORDER BY sort != 'other'"
    names = {key: Mention(name, kind, name) for key, name, kind in connection.execute(sql, (memory_n,)).fetchall()}
    sql = "SELECT subject, attribute, value, object, quote FROM claim WHERE memory = ? AND change != 'ends' ORDER BY n"
    claims: list[Claim] = [*names.values()]
    for subject, attribute, value, target, quote in connection.execute(sql, (memory_n,)).fetchall():
        claims.append((Relation if target else State)(names[subject].name, attribute, value, quote))
    return list(dict.fromkeys(claims))


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
