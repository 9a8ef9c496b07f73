"""What agents keep searching for and not finding. Only `recall` counts: a hook searches for every prompt."""

import json
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from remory.base.clock import DAY
from remory.features.recall.settings import MIN_DISPLAY_SCORE
from remory.features.review import items
from remory.features.review.changes import Create
from remory.features.review.proposals import Option, Proposal
from remory.search.searcher import Searcher
from remory.search.selection import Filter
from remory.store.database import Connection, scalar
from remory.store.disputes import OPEN
from remory.text.words import content_stems, is_chatter
from remory.vault.vault import Vault

_RECENT = 30 * DAY
_MOST_MISSES = 500
_LONGEST_QUERY = 200
_SHARED_TERMS = 0.6
_RETRY_WINDOW = DAY // 48
_TIMES, _TIMES_IN_ONE_SITTING = 3, 5
_MOST_SEARCHES = 12


class _Miss(NamedTuple):
    read: int
    time: int
    actor: str
    scope: str | None
    query: str
    terms: frozenset[str]


@dataclass
class _Need:
    """Searches for the same thing, newest first."""

    misses: list[_Miss] = field(default_factory=list)

    def is_like(self, miss: _Miss) -> bool:
        terms = self.misses[0].terms
        return len(terms & miss.terms) >= _SHARED_TERMS * len(terms | miss.terms)

    @property
    def recurs(self) -> bool:
        """Whether it was searched for often enough to ask about.

        An agent that finds nothing tries again at once, which shows little.
        """
        newest, oldest = self.misses[0], self.misses[-1]
        is_one_sitting = newest.time - oldest.time < _RETRY_WINDOW and len({each.actor for each in self.misses}) == 1
        return len(self.misses) >= (_TIMES_IN_ONE_SITTING if is_one_sitting else _TIMES)


def unanswered(vault: Vault, most: int) -> list[Proposal]:
    """Returns the open gap questions that are gaps still, and up to `most` new ones."""
    now, bar = vault.clock(), vault.settings[MIN_DISPLAY_SCORE]
    with vault.database.read() as connection:
        standing = [
            (_proposal(connection, _Need([_miss(*row)])), row[-1])
            for row in connection.execute(
                "SELECT read.n, time, actor, read.scope, query FROM review_item CROSS JOIN read ON read.n = read "
                "WHERE read NOT NULL AND +template = 'unanswered' AND answer IS NULL"
            ).fetchall()
        ]
        fresh = [
            (_proposal(connection, need), need.misses[0].query)
            for need in _needs(connection, now, bar)
            if need.recurs and not _was_asked(connection, need, now)
        ]
    searcher = Searcher(vault.index, vault.models, vault.settings, now)

    def is_missing(query: str) -> bool:
        """Whether the search still finds nothing.

        It may have been stored since, or have been hidden by the agent's own filters.
        """
        return all(found.score < bar for found in searcher.search(query, Filter(), 1).found)

    still = [proposal for proposal, query in standing if is_missing(query)]
    fresh = fresh[:_MOST_SEARCHES] if most else []
    return still + [proposal for proposal, query in fresh if is_missing(query)][:most]


def _miss(read: int, time: int, actor: str, scope: str | None, query: str) -> _Miss:
    return _Miss(read, time, actor, scope, query, frozenset(content_stems(query) - {"user"}))


def _needs(connection: Connection, now: int, bar: float) -> list[_Need]:
    rows = connection.execute(
        "SELECT n, time, actor, scope, query FROM read WHERE operation = 'recall' AND actor GLOB 'agent:*' "
        "AND time > ? AND length(query) <= ? "
        "AND NOT EXISTS (SELECT 1 FROM read_result WHERE read = n AND (opened OR score >= ?)) "
        "ORDER BY n DESC LIMIT ?",
        (now - _RECENT, _LONGEST_QUERY, bar, _MOST_MISSES),
    ).fetchall()
    needs: list[_Need] = []
    by_term: dict[str, list[_Need]] = {}
    for miss in (_miss(*row) for row in rows if not is_chatter(row[-1])):
        near = (need for term in sorted(miss.terms) for need in by_term.get(term, ()))
        if (need := next((each for each in near if each.is_like(miss)), None)) is None:
            needs.append(need := _Need())
            for term in miss.terms:
                by_term.setdefault(term, []).append(need)
        need.misses.append(miss)
    return sorted(needs, key=lambda need: -len(need.misses))


def _key(miss: _Miss) -> str:
    return " ".join(sorted(miss.terms))


def _was_asked(connection: Connection, need: _Need, now: int) -> bool:
    """Whether it has been asked about, or a dream proposes keywords for the memory that was meant."""
    fixing = (
        f"SELECT 1 FROM review_item WHERE read IN (SELECT value FROM json_each(?)) AND +kind = 'keywords' AND +{OPEN}"
    )
    if scalar(connection, fixing, json.dumps([miss.read for miss in need.misses]), now):
        return True
    blank = Proposal("gap", "", (), ())
    return not all(items.is_new(connection, replace(blank, key=key), now) for key in set(map(_key, need.misses)))


def _proposal(connection: Connection, need: _Need) -> Proposal:
    """Returns the question about a need. Its answer goes where the agents that searched will find it."""
    miss, times = need.misses[0], len(need.misses)
    limited_to = scalar(connection, "SELECT scopes FROM agent WHERE name = ?", miss.actor.removeprefix("agent:"))
    scopes = json.loads(limited_to or "[]")
    project = miss.scope if all(each.scope == miss.scope for each in need.misses) else None
    scope = next(each for each in (project, "global", *scopes) if each and (not scopes or each in scopes))
    options = (Option("tell", [Create("", None, "fact", scope)]), Option("dismiss"))
    rank = 1 - 1 / times
    return Proposal("gap", scope, (), options, rank, {"times": times}, "unanswered", _key(miss), read=miss.read)
