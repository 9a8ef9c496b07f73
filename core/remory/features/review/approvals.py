"""Putting to the owner a change that an agent may not make alone. `store/pins.py` says which those are."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NoReturn

from remory.errors import Forbidden
from remory.features.review import items
from remory.features.review.changes import NEW, Archive, Change, Create, Edit, Merge, Supersede, to_json
from remory.features.review.proposals import APPROVAL, Proposal, approval
from remory.store.database import Connection, column
from remory.store.pins import NeedsApproval, Step
from remory.store.records import ORDINARY_PRIORITY, MemoryRecord, as_json, memories_by_number
from remory.vault.call import GLOBAL, Call

MOST_OF_AN_AGENT, MOST_IN_ALL = 5, 20
# More than this is too much to read before approving.
_MOST_MEMORIES, LONGEST_CHANGE = 20, 20_000

_FILING = ("title", "topic", "tags", "keywords", "cue", "anchor", "importance", "confidence", "expires", "time")
_PLACE = ("path", "priority")


def ask_about(call: Call, held: NeedsApproval) -> NoReturn:
    """Turns a batch that was rolled back for want of approval into a question."""
    steps = [step for step in held.steps if step.after.reason != "expired"]  # it only gave up its path
    sources = {step.before.n: step.before for step in steps if step.before}
    heirs = {step.after.successor for step in steps} - {None, *(step.after.n for step in steps)}
    with call.read() as connection:
        sources |= memories_by_number(connection, filter(None, heirs))
    changes = list(_changes(steps))
    if len(sources) > _MOST_MEMORIES or len(as_json(to_json(changes))) > LONGEST_CHANGE:
        raise held
    if not all(each.is_live(call.now) for each in sources.values()):
        raise held
    ask(call, list(sources.values()), changes)


def ask(call: Call, sources: Sequence[MemoryRecord], changes: Sequence[Change]) -> NoReturn:
    """Stores the question, and raises the error that tells the agent so."""
    scope = next((each.scope for each in sources), GLOBAL)
    key = as_json((call.caller.actor, [each.text for each in sources], to_json(list(map(_timeless, changes)))))
    proposal = approval(APPROVAL, scope, sources, changes, key=key, agent=call.caller.agent)
    with call.vault.database.write() as connection:
        id = _stored(connection, proposal, call.now)
    call.vault.announce()
    raise Forbidden(
        "That changes what the owner gives every conversation, so it waits for their approval, as the question {id}. "
        "Until then the old text stands.",
        "Do not try again. Tell the user that it waits on Remory's Review page, or in `remory review`.",
        id=id[:8],
    )


def _timeless(change: Change) -> Change:
    """The time of a write differs with each try, and the request is still the same."""
    return replace(change, fields=change.fields | {"time": 0}) if isinstance(change, Create | Edit) else change


def _stored(connection: Connection, proposal: Proposal, now: int) -> str:
    """Returns the id of the question, which may be waiting already. Raises if it was rejected, or too many wait."""
    unanswered = f"kind = '{APPROVAL}' AND answer IS NULL"
    connection.execute(f"DELETE FROM review_item WHERE {unanswered} AND (stale OR expires <= ?)", (now,))
    for same in items.select_items(connection, "key = ?", items.key_of(proposal)):
        if same.answer is None:
            return same.id
        if same.answer == "reject":
            raise Forbidden("The owner has rejected that change. Nothing was changed.", "Do not try again.")
        connection.execute("UPDATE review_item SET key = id WHERE n = ?", (same.n,))  # it was since changed back
    askers = column(connection, f"SELECT json_extract(parameters, '$.agent') FROM review_item WHERE {unanswered}")
    if len(askers) >= MOST_IN_ALL or askers.count(proposal.parameters["agent"]) >= MOST_OF_AN_AGENT:
        raise Forbidden(
            "That needs the owner's approval, and too many changes wait for it already. Nothing was changed.",
            "Ask the user to answer them on Remory's Review page, or in `remory review`.",
        )
    if not (id := items.propose(connection, proposal, now)):
        raise NeedsApproval([])  # a memory changed meanwhile
    return id


def _changes(steps: Sequence[Step]) -> Iterator[Change]:
    """Yields changes that do what the steps did, in an order in which no path is taken twice."""
    made = {step.after.n: step.after for step in steps if not step.before}
    retired = [step.after for step in steps if step.before and step.after.status != "active"]
    rests = _take_rests(made, retired)
    for old in retired:
        if old.successor is None:
            yield Archive(old.n, rests.get(old.n))
        elif old.successor not in made:
            yield Supersede(old.n, old.successor, rests.get(old.n))
    for before, after in steps:
        if before and after.status == "active" and (fields := _differences(before, after)):
            yield Edit(after.n, fields)
    for new in made.values():
        yield from _making(new, [old for old in retired if old.successor == new.n], rests)


def _take_rests(made: dict[int, MemoryRecord], retired: Sequence[MemoryRecord]) -> dict[int, str]:
    """Takes out of `made` what an answer kept of each retired memory, and returns those texts by its number."""
    heirs, rests = {old.successor for old in retired}, {}
    for old in retired:
        for new in [each for each in made.values() if each.n not in heirs]:
            if (new.origin, new.time) == (old.origin, old.time) and old.n not in rests:
                rests[old.n] = made.pop(new.n).text
    return rests


def _making(new: MemoryRecord, replaced: Sequence[MemoryRecord], rests: dict[int, str]) -> Iterator[Change]:
    if any(old.reason == "merged" for old in replaced):
        yield Merge([old.n for old in sorted(replaced, key=lambda old: old.path != new.path)], new.text)
        return
    # The path and the pin are free only once their holder is superseded, which hands them on.
    fields = {name: getattr(new, name) for name in (_FILING if replaced else (*_FILING, *_PLACE))}
    yield Create(new.text, new.origin, new.kind, new.scope, fields=fields)
    yield from (Supersede(old.n, NEW, rests.get(old.n)) for old in replaced)
    givers = [old for old in replaced if old.scope == new.scope and old.n not in rests]
    path = next((old.path for old in givers if old.path), None)
    inherited = new._replace(path=path, priority=min((old.priority for old in givers), default=ORDINARY_PRIORITY))
    if replaced and (place := _differences(inherited, new)):
        yield Edit(NEW, place)


def _differences(before: MemoryRecord, after: MemoryRecord) -> dict[str, Any]:
    names = ("text", "kind", "scope", *_PLACE, *_FILING)
    return {name: getattr(after, name) for name in names if getattr(after, name) != getattr(before, name)}
