"""Every entity, the most named first."""

from collections import Counter

from remory.features.graph.aliases import Directory, commonest_kind
from remory.language.relations.names import key_of

# The index on a memory's state answers the inner query, so no text is read.
_TALLY = (
    "SELECT entity, count(DISTINCT memory), group_concat(DISTINCT sort) FROM mention "
    "WHERE sort != '' AND memory NOT IN (SELECT n FROM memory WHERE NOT (KNOWN)) GROUP BY entity"
)


def entity_keys(directory: Directory, query: str | None, kind: str | None) -> list[str]:
    rows = directory.sight.rows(_TALLY)
    named = {key for key, _, _ in rows}
    first_names = {key.partition(" ")[0] for key in named if " " in key} & named
    wanted, counts = key_of(query or ""), Counter[str]()
    its_kind: str | None
    for key, count, listed in rows:
        # Most keys stand alone, and need no look-up.
        if (kind and "," in listed) or directory.has_aliases(key) or key.partition(" ")[0] in first_names:
            if not (entity := directory.entity(key)):
                continue
            head, its_kind, keys = entity.key, entity.kind, entity.keys
        else:
            head, its_kind, keys = key, commonest_kind(listed.split(",")) if kind else None, frozenset([key])
        if kind in (None, its_kind) and any(wanted in each for each in keys):
            counts[head] += count
    return sorted(counts, key=lambda key: (key != wanted, -counts[key], key))
