"""Which questions are shown, to whom, and in what order."""

from typing import NamedTuple

from remory.features.review.items import Item, select_items
from remory.features.review.proposals import FROM_AN_AGENT
from remory.store.database import Connection, scalar
from remory.store.disputes import OPEN
from remory.store.records import as_json
from remory.vault.access import Caller

_URGENCY = (
    "CASE kind WHEN 'approval' THEN -1 WHEN 'conflict' THEN 0 WHEN 'merge' THEN 1 WHEN 'weak' THEN 3 "
    "WHEN 'fading' THEN 4 WHEN 'gap' THEN 5 ELSE 2 END"
)
# Where the cap bites, the latest conflicts and merges show, so that a backlog never hides what was just stored.
_TURN = (
    "row_number() OVER (PARTITION BY kind, scope, snoozed > ? "
    "ORDER BY skipped, iif(kind IN ('conflict', 'merge'), 0, rank) DESC, n DESC)"
)


class Page(NamedTuple):
    items: list[Item]
    total: int
    held: int


def visible_to(caller: Caller) -> tuple[str, tuple[object, ...]]:
    """Returns SQL and parameters for the questions that the caller may see.

    An agent must be able to see every source, and never sees another's search, request or proposal.
    """
    if caller.is_owner:
        return "1", ()
    own_search = (
        f"? IS iif(review_item.kind IN {FROM_AN_AGENT}, 'agent:' || json_extract(parameters, '$.agent'), "
        "iif(read IS NULL, ?, (SELECT actor FROM read WHERE read.n = review_item.read)))"
    )
    in_reach, scopes = caller.reach.scope_sql()
    visible, _ = caller.visible()
    sources = "SELECT 1 FROM review_source CROSS JOIN memory ON memory.n = memory WHERE item = review_item.n"
    parameters = (caller.actor, caller.actor, *scopes, *scopes)
    return f"{own_search} AND {in_reach} AND NOT EXISTS ({sources} AND NOT ({visible}))", parameters


def count(connection: Connection, caller: Caller, now: int, cap: int) -> int:
    """Returns how many questions are shown, at most `cap` of each kind in a scope."""
    visible, parameters = visible_to(caller)
    groups = (
        f"SELECT count(*) AS size FROM review_item WHERE {OPEN} AND snoozed <= ? AND {visible} GROUP BY kind, scope"
    )
    return int(scalar(connection, f"SELECT total(min(size, ?)) FROM ({groups})", cap, now, now, *parameters))


def page(
    connection: Connection,
    caller: Caller,
    now: int,
    cap: int,
    *,
    kind: str | None,
    scope: str | None,
    with_held: bool,
    limit: int,
) -> Page:
    """Returns the open questions, most urgent first. Those snoozed or beyond `cap` are held back unless `with_held`."""
    visible, parameters = visible_to(caller)
    rows = connection.execute(
        f"SELECT n, snoozed > ? OR {_TURN} > ? AS held FROM review_item "
        f"WHERE {OPEN} AND {visible} AND kind = coalesce(?, kind) AND scope = coalesce(?, scope) "
        f"ORDER BY held, skipped, {_URGENCY}, rank DESC, n DESC",
        (now, now, cap, now, *parameters, kind, scope),
    ).fetchall()
    shown = [n for n, held in rows if with_held or not held]
    found = select_items(connection, "n IN (SELECT value FROM json_each(?))", as_json(shown[:limit]))
    by_number = {item.n: item for item in found}
    return Page([by_number[n] for n in shown[:limit]], len(shown), len(rows) - len(shown))
