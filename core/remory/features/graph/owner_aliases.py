"""The owner's word on which names are one entity."""

from remory.features.graph.aliases import Directory, Known
from remory.language.relations.names import key_of

_EITHER_WAY = "(entity = ?1 AND other = ?2 OR entity = ?2 AND other = ?1)"


def join(directory: Directory, entity: Known, name: str) -> None:
    connection, key = directory.sight.connection, key_of(name)
    if key in entity.keys:
        return
    other = directory.entity(key)
    for own in entity.keys:
        for theirs in other.keys if other else (key,):
            connection.execute(f"DELETE FROM naming WHERE {_EITHER_WAY}", (own, theirs))
    if key not in (Directory(directory.sight).entity(entity.key) or entity).keys:
        row = (entity.key, other.key if other else key, other.name if other else name, other is not None)
        connection.execute("INSERT INTO naming VALUES (?, ?, ?, 1, ?)", row)


def part(directory: Directory, entity: Known, key: str) -> None:
    """Cuts the ties that lead from `key` towards the entity, so that it keeps any aliases of its own."""
    connection = directory.sight.connection
    on_its_side = frontier = {entity.key}
    while frontier := {other for each in frontier for other in directory.joined_to(each)} - on_its_side - {key}:
        on_its_side = on_its_side | frontier
    for other in directory.joined_to(key) & on_its_side:
        connection.execute(f"DELETE FROM naming WHERE {_EITHER_WAY}", (key, other))
        if other in Directory(directory.sight).joined_to(key):  # the rules join them too
            connection.execute("INSERT INTO naming VALUES (?, ?, '', 0, 1)", (other, key))
