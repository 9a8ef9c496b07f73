"""The JSON Lines of the official MCP memory server: entities with observations, and relations. It has no times."""

from collections import Counter
from collections.abc import Iterator

from remory.features.capture.formats.lines import Lines, Record
from remory.features.transfer.systems.records import ImportRecord, Link
from remory.features.transfer.systems.values import UNEXPECTED, ImportSource, clean_text, label, text_of, word, words


def _records(source: ImportSource, skipped: Counter[str]) -> Iterator[Record]:
    for records in Lines(source.stream).records(0, None, skipped):
        yield from records


def read(source: ImportSource) -> Iterator[ImportRecord]:
    for record in _records(source, source.skipped):
        if record.get("type") == "entity" and text_of(record.get("name")).strip():
            yield from _entity(source, record)
        elif not _relation(record):
            source.skipped[UNEXPECTED] += 1
    for one, relation, other in filter(None, map(_relation, _records(source, Counter()))):
        # As a sentence too, since recall does not search links.
        sentence = " ".join((_humanised(one), _humanised(relation), _humanised(other)))
        id = source.id_of("relation", one, relation, other)
        yield from source.versioned(id, {"text": sentence, "topic": label(one)})
        yield Link(source.id_of("entity", one), source.id_of("entity", other), word(relation) or "related_to")


def _relation(record: Record) -> tuple[str, str, str] | None:
    one, relation, other = (text_of(record.get(name)) for name in ("from", "relationType", "to"))
    return (one, relation, other) if record.get("type") == "relation" and one and relation and other else None


def _humanised(name: str) -> str:
    """Turns a name such as John_Smith or works_at into words."""
    return clean_text(name).replace("_", " ")


def _entity(source: ImportSource, record: Record) -> Iterator[ImportRecord]:
    name, sort = text_of(record["name"]), word(record.get("entityType"))
    entity, labels = source.id_of("entity", name), {"topic": label(name), "tags": words([sort])}
    described = f"{_humanised(name)} ({sort})" if sort else _humanised(name)
    yield from source.versioned(entity, {"kind": "profile", "text": described, "source_id": word(name), **labels})
    observations = record.get("observations") or []
    for observation in observations if isinstance(observations, list) else [observations]:
        if not (said := clean_text(observation).strip()):
            source.skipped[UNEXPECTED] += not isinstance(observation, str)
            continue
        id = source.id_of("observation", name, said)
        for versioned in source.versioned(id, {"text": f"{_humanised(name)}: {said}", **labels}):
            yield versioned
            yield Link(id, entity, "about")
