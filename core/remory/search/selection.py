"""Which memories a search may return. Filters apply here, before anything is ranked."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from remory.operations.fields import NO_TOPIC
from remory.search.index import ABSENT, ARCHIVED, SUPERSEDED, Index
from remory.search.vector_table import Slots
from remory.store import extracted_facts, keywords
from remory.store.database import Connection, column, scalar
from remory.store.reach import Reach

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Filter:
    visible_scopes: tuple[str, ...] = ()
    """What the caller may see; empty for everything."""
    for_owner: bool = False
    """Whether it may return what no agent is given."""
    scopes: tuple[str, ...] | None = None
    kind: str | None = None
    topic: str | None = None
    tag: str | None = None
    anchor: str | None = None
    path: str | None = None
    conversation: str | None = None
    since: int | None = None
    until: int | None = None
    as_of: int | None = None
    archived: bool = False
    without_sources: tuple[str, ...] = ()
    without_messages: bool = False
    without_unsure_notes: bool = False
    without_conversation: str | None = None
    without_memories: frozenset[int] = frozenset()

    @property
    def reach(self) -> Reach:
        return Reach(self.visible_scopes, is_agents=not self.for_owner)


@dataclass(frozen=True)
class Selection:
    """Masks by slot of what one search may match and return, and the successor of each superseded memory."""

    returnable: Mask
    searchable: Mask
    """Also the superseded memories that lead to a returnable one: old words still find the new fact."""
    superseded: Slots
    successors: Slots
    visible: Mask
    admitted: Mask
    """What the caller may see and the filters let through, whatever its status."""
    moment: int
    """The time at which `returnable` held."""

    def successor_of(self, slot: int) -> int:
        """Returns the current memory that took this one's place, or the slot itself."""
        place = int(np.searchsorted(self.superseded, slot))
        return int(self.successors[place]) if place < len(self.superseded) and self.superseded[place] == slot else slot


def select_memories(index: Index, connection: Connection, wanted: Filter, now: int) -> Selection:
    columns = index.columns
    if wanted.as_of is None:
        current = index.live(now)
    else:
        # What was forgotten or has been erased stays out of every recall, also of the past.
        held = (columns.known <= wanted.as_of) & (columns.retired > wanted.as_of) & (columns.expires > wanted.as_of)
        current = held & (columns.status != ABSENT) & (columns.status != ARCHIVED)
    visible = slots_within(index, connection, wanted.reach)
    admitted = visible.copy()
    _narrow(admitted, index, connection, wanted)
    returnable = admitted & (columns.status != ABSENT if wanted.archived else current)

    superseded = np.flatnonzero(columns.status == SUPERSEDED)
    superseded = superseded[visible[superseded] & ~current[superseded]]
    successors = _final_successors(index, superseded, current)
    leads_somewhere = returnable[successors]
    searchable = returnable.copy()
    searchable[superseded[leads_somewhere]] = True
    moment = now if wanted.as_of is None else wanted.as_of
    superseded, successors = superseded[leads_somewhere], successors[leads_somewhere]
    return Selection(returnable, searchable, superseded, successors, visible, admitted, moment)


def slots_within(index: Index, connection: Connection, reach: Reach) -> Mask:
    """Which slots hold a memory that is in reach."""
    within = index.among("scope", [scope for scope in index.codes["scope"] if scope and reach.has_scope(scope)])
    if reach.is_agents:
        sql = f"SELECT group_concat(memory, ' ') FROM ({reach.withheld_sql}) WHERE memory < ?"
        withheld = scalar(connection, sql, index.size)
        within[np.fromstring(withheld or "", np.intp, sep=" ")] = False
    within &= index.columns.status != ABSENT
    return within


def _narrow(mask: Mask, index: Index, connection: Connection, wanted: Filter) -> None:
    """Clears from `mask` the memories that the filter excludes."""
    if wanted.scopes is not None:
        mask &= index.among("scope", wanted.scopes)
    if wanted.kind:
        mask &= index.among("kind", [wanted.kind])
    if wanted.without_messages:
        mask &= ~index.among("kind", ["message"])
    if wanted.without_unsure_notes:
        mask &= ~index.columns.unsure
    if wanted.conversation:
        mask &= _in_conversation(index, wanted.conversation)
    if wanted.without_conversation:
        mask &= ~_in_conversation(index, wanted.without_conversation)
        mask[extracted_facts.facts_of_conversation(connection, wanted.without_conversation)] = False
    if wanted.without_sources:
        mask &= ~index.among("source", wanted.without_sources)
    mask[[slot for slot in wanted.without_memories if slot < index.size]] = False
    for field, value in (("topic", wanted.topic), ("tag", wanted.tag)):
        if (field, value) == ("topic", NO_TOPIC):
            mask[column(connection, "SELECT n FROM memory WHERE topic NOT NULL AND n < ?", index.size)] = False
        elif value:
            labelled = np.zeros(index.size, bool)
            labelled[keywords.postings(connection, keywords.label_term(field, value))[0]] = True
            if field == "topic":
                labelled[keywords.postings(connection, keywords.derived_topic_term(value))[0]] = True
            mask &= labelled
    if wanted.anchor:
        anchored, sql = np.zeros(index.size, bool), "SELECT n FROM memory WHERE anchor = ? AND +n < ?"
        anchored[column(connection, sql, wanted.anchor, index.size)] = True
        mask &= anchored
    if wanted.path:
        mask &= _below_path(index, connection, wanted.path.rstrip("/"), wanted)
    if wanted.since is not None:
        mask &= index.columns.time >= wanted.since
    if wanted.until is not None:
        mask &= index.columns.time < wanted.until
    if wanted.as_of is not None and wanted.archived:
        mask &= index.columns.known <= wanted.as_of


def _below_path(index: Index, connection: Connection, parent: str, wanted: Filter) -> Mask:
    # Only the active memories' paths are indexed. "0" is the character after "/".
    active = "" if wanted.archived or wanted.as_of else "AND status = 'active'"
    sql = f"SELECT n FROM memory WHERE path IS NOT NULL {active} AND (path = ? OR path >= ? AND path < ?) AND +n < ?"
    below = np.zeros(index.size, bool)
    below[column(connection, sql, parent, f"{parent}/", f"{parent}0", index.size)] = True
    return below


def _in_conversation(index: Index, conversation: str) -> Mask:
    ending = f"\0{conversation}"
    return index.among("conversation", [name for name in index.codes["conversation"] if name and name.endswith(ending)])


def _final_successors(index: Index, superseded: Slots, current: Mask) -> Slots:
    """Returns the current memory at the end of each one's line of successors, or 0."""
    if not len(superseded):
        return superseded
    successors = index.columns.successor[superseded].astype(np.intp)
    # Each round doubles how far the lines have been followed.
    for _ in range(len(superseded).bit_length()):
        places = np.searchsorted(superseded, successors).clip(max=len(superseded) - 1)
        successors = np.where(superseded[places] == successors, successors[places], successors)
    return np.where(current[successors], successors, 0)
