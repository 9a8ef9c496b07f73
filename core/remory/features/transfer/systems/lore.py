"""Lore's JSON backup. Its settings, which hold keys and passwords, are never read."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from remory.features.capture.formats.lines import Record
from remory.features.transfer.systems import json_source
from remory.features.transfer.systems.records import ImportRecord, Link, VersionedMemory
from remory.features.transfer.systems.values import ImportSource, clamped_int, label, text_of, time_of, word, words
from remory.store import boot

DELETED = "node that was deleted in Lore"

_LOWEST_PRIORITY = 9
_BOOT_PATHS = {
    "core/agent": "boot/agent",
    "core/soul": "boot/soul",
    "preferences/user": "boot/user",
    "core/agent/claudecode": boot.path_for_agent("claude-code"),
    **{f"core/agent/{name}": boot.path_for_agent(name) for name in ("codex", "openclaw", "hermes", "pi", "opencode")},
}


def _table(source: ImportSource, name: str) -> Iterator[Record]:
    return json_source.records(source, f"tables.{name}.item")


def read(source: ImportSource) -> Iterator[ImportRecord]:
    """Yields the memories and their links.

    The tree is held in memory, and a node's texts only until its last is read.
    """
    edges = {text_of(edge.get("id")): edge for edge in _table(source, "edges")}
    places: dict[str, list[tuple[str, Record]]] = defaultdict(list)
    for row in _table(source, "paths"):
        if edge := edges.get(text_of(row.get("edge_id"))):
            path = "/".join(filter(None, (word(row.get("domain")) or "core", label(row.get("path")))))
            places[text_of(edge.get("child_uuid"))].append((path, edge))
    glossary: dict[str, list[object]] = defaultdict(list)
    for row in _table(source, "glossary_keywords"):
        glossary[text_of(row.get("node_uuid"))].append(row.get("keyword"))
    unread = Counter(
        text_of(row.get("node_uuid")) for row in json_source.records(source, "tables.memories.item", reports=False)
    )
    source.skipped[DELETED] += len(unread.keys() - places.keys())
    texts: dict[str, list[Record]] = defaultdict(list)
    for row in _table(source, "memories"):
        if (node := text_of(row.get("node_uuid"))) in places:
            texts[node].append(row)
            if len(texts[node]) == unread[node]:
                yield from _versioned(source, node, texts.pop(node), places[node], glossary[node])
    for node, own in places.items():
        for _, edge in own:
            if (parent := text_of(edge.get("parent_uuid"))) in places:
                yield Link(source.id_of(node), source.id_of(parent), "part_of")


def _is_history(row: Record) -> bool:
    return row.get("deprecated") in (True, "true", "t")


def _versioned(
    source: ImportSource, node: str, rows: list[Record], places: list[tuple[str, Record]], glossary: list[object]
) -> list[VersionedMemory]:
    """Builds a node's memory. It is stored at the node's first path, and the other paths become keywords."""
    *earlier, latest = rows = sorted(
        rows,
        key=lambda row: (
            not _is_history(row),
            time_of(row.get("created_at")) or 0,
            clamped_int(row.get("id"), 1 << 62) or 0,
        ),
    )
    (path, edge), *others = sorted(places, key=lambda place: clamped_int(place[1].get("id"), 1 << 62) or 0)
    fields: Record = {
        "text": latest.get("content"),
        "kind": "preference" if path.startswith("preferences/") else "note",
        "path": label(path),
        "cue": label(edge.get("disclosure")),
        "priority": clamped_int(edge.get("priority"), _LOWEST_PRIORITY),
        "keywords": words([*glossary, *(other for other, _ in others)]),
        "created": source.time(rows[0].get("created_at")),
        "updated": time_of(latest.get("created_at")),
        "source_id": label(node),
    }
    if source.scope in (None, boot.BOOT_SCOPE) and (boot_path := _BOOT_PATHS.get(path)):
        fields |= {"path": boot_path, "priority": 0, "kind": "profile"}
    if _is_history(latest):
        fields |= {"status": "archived", "reason": "deleted", "retired": fields["updated"]}
    past = [(time_of(row.get("created_at")), {"text": row.get("content")}) for row in earlier]
    return source.versioned(source.id_of(node), fields, past)
