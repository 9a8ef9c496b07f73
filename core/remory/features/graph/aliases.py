"""Which names are one entity. It is worked out for each call, from the memories that the caller may see."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from remory.features.graph.visibility import Visibility
from remory.language.relations.names import OWNER, PROPER_KINDS, EntityKind, capitalised, key_of, kind_of, team_name
from remory.store.records import as_json

_MENTIONS = "mention CROSS JOIN memory ON memory.n = mention.memory"
AMONG_KEYS = "IN (SELECT value FROM json_each(:keys))"
_SPELLINGS_COMPARED = 30

_EITHER_WAY = "(entity = ?1 AND other = ?2 OR entity = ?2 AND other = ?1)"
# The index on a memory's state answers the inner query, so no text is read.
_TALLY = (
    "SELECT entity, count(DISTINCT memory), group_concat(DISTINCT sort) FROM mention "
    "WHERE sort != '' AND memory NOT IN (SELECT n FROM memory WHERE NOT (KNOWN)) GROUP BY entity"
)


class Spelling(NamedTuple):
    name: str
    kind: EntityKind


class ResolvedEntity(NamedTuple):
    """An entity with all its names. `key` is that of its main name, and `keys` has its aliases' too."""

    key: str
    keys: frozenset[str]
    name: str
    kind: EntityKind
    aliases: tuple[str, ...]


class EntityResolver:
    """Resolves names to entities, joining aliases, first names and what the owner has joined."""

    def __init__(self, visibility: Visibility) -> None:
        self.visibility = visibility
        self._spellings: dict[str, Spelling | None] = {}
        self._entities: dict[str, ResolvedEntity | None] = {}
        self._full_names: dict[str, list[str]] = {}
        self._same: dict[str, set[str]] = defaultdict(set)
        self._second_names: set[str] = set()
        self._given: dict[str, str] = {}
        self._apart: set[frozenset[str]] = set()
        self._read_namings()
        self._read_aliases()

    def find(self, name: str) -> ResolvedEntity | None:
        return self.entity(key_of(name)) or self.entity(key_of(team_name(name)))

    def entity(self, key: str) -> ResolvedEntity | None:
        if key not in self._entities:
            keys = frontier = {key}
            while frontier := {other for each in frontier for other in self.joined_to(each)} - keys:
                keys = keys | frontier
            self._entities |= dict.fromkeys(keys, self._described(keys))
        return self._entities[key]

    def key(self, key: str) -> str:
        """Returns the main key of the entity that has this one."""
        return entity.key if (entity := self.entity(key)) else key

    def has_aliases(self, key: str) -> bool:
        return key in self._same

    def joined_to(self, key: str) -> set[str]:
        """Returns the keys that are directly known to name the same entity."""
        first, space, _ = key.partition(" ")
        others = set(self._same.get(key, ()))
        if (full := self._only_full_name(first)) and (not space or full == key):
            others.add(first if space else full)
        return others

    def spelling(self, key: str) -> Spelling | None:
        """Returns a key's commonest recent spelling and kind. None if no memory names it."""
        if key not in self._spellings:
            sql = f"SELECT name, sort FROM {_MENTIONS} WHERE entity = :key AND sort != '' AND SEEN"
            rows = self.visibility.rows(f"{sql} ORDER BY mention.memory DESC LIMIT {_SPELLINGS_COMPARED}", key=key)
            self._spellings[key] = None
            if rows:
                counts, kind = Counter(name for name, _ in rows), _commonest_kind(sort for _, sort in rows)
                if kind in PROPER_KINDS:
                    name = capitalised(max(counts, key=lambda name: (not name.islower(), counts[name])))
                else:
                    name = counts.most_common(1)[0][0]
                self._spellings[key] = Spelling(name, kind)
        return self._spellings[key]

    def count(self, entity: ResolvedEntity) -> int:
        """Returns how many memories name the entity."""
        sql = f"SELECT count(DISTINCT memory.n) FROM {_MENTIONS} WHERE entity {AMONG_KEYS} AND KNOWN"
        return int(self.visibility.rows(sql, keys=as_json(entity.keys))[0][0])

    def memories(self, entity: ResolvedEntity, limit: int) -> list[int]:
        """Returns the active memories that name the entity, the latest stored first."""
        sql = f"SELECT memory.n FROM {_MENTIONS} WHERE entity = :key AND KNOWN AND coalesce(retired > :moment, 1)"
        sql += " ORDER BY mention.memory DESC LIMIT :limit"
        found = {n for key in entity.keys for (n,) in self.visibility.rows(sql, key=key, limit=2 * limit)}
        return sorted(found, reverse=True)[:limit]

    def named_in(self, memories: Iterable[int]) -> dict[int, list[ResolvedEntity]]:
        """Returns the entities that each memory names."""
        sql = "SELECT memory, entity FROM mention WHERE memory IN (SELECT value FROM json_each(:memories))"
        sql += " AND sort != ''"
        named: dict[int, list[ResolvedEntity]] = defaultdict(list)
        for n, key in self.visibility.rows(sql, memories=as_json(memories)):
            if (entity := self.entity(key)) and entity not in named[n]:
                named[n].append(entity)
        return named

    def _described(self, keys: set[str]) -> ResolvedEntity | None:
        spelled = {key: spelling for key in keys if (spelling := self.spelling(key))}
        if not spelled:
            return None
        second = {key for key in spelled if key in self._second_names}
        head = max(spelled, key=lambda key: (key == OWNER, key not in second, len(key), key))
        names = {key: self._given[key] for key in keys & self._given.keys()}
        names |= {key: spelling.name for key, spelling in spelled.items()}
        kind = _commonest_kind([spelled[head].kind, *(spelled[key].kind for key in sorted(spelled))])
        return ResolvedEntity(head, frozenset(keys), names.pop(head), kind, tuple(sorted(names.values())))

    def _join(self, key: str, other: str) -> None:
        self._same[key].add(other)
        self._same[other].add(key)
        self._second_names.add(other)

    def _read_namings(self) -> None:
        for key, other, name, is_same, was_entity in self.visibility.rows("SELECT * FROM naming"):
            if not is_same:
                self._apart.add(frozenset((key, other)))
            # A name that the caller's own memories do not hold is not the caller's to learn.
            elif self.spelling(other) or not (was_entity or self.visibility.reach.scopes):
                self._join(key, other)
                self._given[other] = name

    def _read_aliases(self) -> None:
        bearers: dict[str, set[str]] = defaultdict(set)
        for key, alias in self.visibility.rows(
            "SELECT subject, object FROM claim INDEXED BY claim_of_alias CROSS JOIN memory ON memory.n = claim.memory "
            "WHERE attribute = 'alias' AND change != 'ends' AND object IS NOT NULL AND status = 'active' AND SEEN"
        ):
            if frozenset((key, alias)) not in self._apart:
                bearers[alias].add(key)
        for alias, keys in bearers.items():
            if len(keys - {key.partition(" ")[0] for key in keys if " " in key}) == 1:
                for key in keys:
                    self._join(key, alias)

    def _only_full_name(self, first: str) -> str | None:
        """Returns the one full name with this first name: "Ann" is "Ann Lee" while there is no other Ann."""
        if first == OWNER or first in self._second_names:
            return None
        if first not in self._full_names:
            self._full_names[first] = [
                key
                for (key,) in self.visibility.rows(
                    f"SELECT DISTINCT entity FROM {_MENTIONS} WHERE entity > :first || ' ' AND entity < :first || '!' "
                    "AND sort IN ('person', 'other') AND SEEN LIMIT 20",
                    first=first,
                )
                if "'s " not in key and frozenset((first, key)) not in self._apart
            ]
        if len(self._full_names[first]) != 1:
            return None
        (full,) = self._full_names[first]
        kinds = {spelling.kind for key in (first, full) if (spelling := self.spelling(key))}
        return full if kinds - {"other"} == {"person"} else None


def _commonest_kind(sorts: Iterable[str]) -> EntityKind:
    counted = Counter(sort for sort in sorts if sort and sort != "other")
    return kind_of(counted.most_common(1)[0][0]) if counted else "other"


def join_names(resolver: EntityResolver, entity: ResolvedEntity, name: str) -> None:
    """Stores that `name` is an alias of the entity."""
    connection, key = resolver.visibility.connection, key_of(name)
    if key in entity.keys:
        return
    other = resolver.entity(key)
    for own in entity.keys:
        for theirs in other.keys if other else (key,):
            connection.execute(f"DELETE FROM naming WHERE {_EITHER_WAY}", (own, theirs))
    if key not in (EntityResolver(resolver.visibility).entity(entity.key) or entity).keys:
        row = (entity.key, other.key if other else key, other.name if other else name, other is not None)
        connection.execute("INSERT INTO naming VALUES (?, ?, ?, 1, ?)", row)


def separate_names(resolver: EntityResolver, entity: ResolvedEntity, key: str) -> None:
    """Stores that `key` is no alias of the entity. Only its ties towards the entity go, so it keeps its own aliases."""
    connection = resolver.visibility.connection
    on_its_side = frontier = {entity.key}
    while frontier := {other for each in frontier for other in resolver.joined_to(each)} - on_its_side - {key}:
        on_its_side = on_its_side | frontier
    for other in resolver.joined_to(key) & on_its_side:
        connection.execute(f"DELETE FROM naming WHERE {_EITHER_WAY}", (key, other))
        if other in EntityResolver(resolver.visibility).joined_to(key):  # the rules join them too
            connection.execute("INSERT INTO naming VALUES (?, ?, '', 0, 1)", (other, key))


def entity_keys(resolver: EntityResolver, query: str | None, kind: str | None) -> list[str]:
    """Returns the main keys of the matching entities: an exact match first, then the most often named."""
    rows = resolver.visibility.rows(_TALLY)
    named = {key for key, _, _ in rows}
    first_names = {key.partition(" ")[0] for key in named if " " in key} & named
    wanted, counts = key_of(query or ""), Counter[str]()
    its_kind: str | None
    for key, count, listed in rows:
        # Most keys stand alone, and need no look-up.
        if (kind and "," in listed) or resolver.has_aliases(key) or key.partition(" ")[0] in first_names:
            if not (entity := resolver.entity(key)):
                continue
            head, its_kind, keys = entity.key, entity.kind, entity.keys
        else:
            head, its_kind, keys = key, _commonest_kind(listed.split(",")) if kind else None, frozenset([key])
        if kind in (None, its_kind) and any(wanted in each for each in keys):
            counts[head] += count
    return sorted(counts, key=lambda key: (key != wanted, -counts[key], key))
