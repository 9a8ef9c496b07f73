"""remember, recall, get_atom, list_atoms, merge_atoms, export_atom and import_markdown."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from remory.errors import InvalidInput
from remory.features.transfer.systems.values import decoded
from remory.masking import mask
from remory.operations.fields import Id, Label, RequiredQuery, Share, Word, Words
from remory.operations.imports import FullPath
from remory.operations.recall import Hit
from remory.server.dialects.dialect import Caller, HitCount, Json, RowCount, tool, topic_filter, topic_to_store
from remory.server.dialects.memory_engine import atoms
from remory.server.dialects.memory_engine.atoms import find, heading
from remory.server.dialects.memory_engine.bonds import bonds_of

_MERGE_BONUS = 0.1
_MOST_HITS = 100


@tool("changes")
def remember(
    caller: Caller,
    title: Annotated[Label, Field(min_length=1)],
    body: str = "",
    type: Word = "fact",
    domain: Label = "general",
    confidence: Share = 0.5,
    tags: Annotated[Words | None, BeforeValidator(decoded)] = None,  # some clients send a list as JSON text
    ttl_days: Annotated[int, Field(ge=-36_500, le=36_500)] | None = None,
) -> Json:
    """Store an atom, or update the one with this title. Its id is the title in lower case, with underscores. Types:
    fact, decision, event, preference, log, procedure, note, project."""
    title = mask(title)  # or a secret in it would live on in the id
    kind, type_tag = atoms.kind_of(type)
    stored = caller.remember(
        body if body.strip() else title,
        title=title,
        kind=kind,
        scope=atoms.home_scope(caller),
        path=atoms.place_for(caller, title, domain),
        topic=topic_to_store(domain),
        confidence=confidence,
        tags=[*(tags or []), type_tag] if type_tag else tags,
        expires=datetime.now(UTC) + timedelta(days=ttl_days) if ttl_days else None,
        dedup=False,  # the title tells atoms apart, and two may have one body
    )
    shown = heading(caller, caller.whole([stored.id])[stored.id])
    return {"status": stored.status, **{name: shown[name] for name in ("id", "title", "domain")}, "type": type}


@tool("reads")
def recall(
    caller: Caller,
    query: RequiredQuery,
    limit: HitCount = 5,
    min_weight: float = 0.0,
    domain: Label | None = None,
    semantic: bool = True,
) -> list[Json]:
    """Search atoms by meaning and keyword, best first."""
    session = domain.removeprefix("session/") if domain and domain.startswith("session/") else None
    found = caller.recall(
        query,
        limit=_MOST_HITS if min_weight > 0 else limit,
        topic=None if session else topic_filter(domain),
        conversation=session,
    )
    return [atom for atom in ranked(caller, found.results) if atom["weight"] >= min_weight][:limit]


def ranked(caller: Caller, hits: list[Hit]) -> list[Json]:
    return [
        heading(caller, memory) | {"body": atoms.body_of(memory), "rank_score": hit.score, "tags": memory.tags}
        for hit, memory in caller.with_memories(hits)
    ]


@tool("reads")
def get_atom(caller: Caller, atom_id: Id) -> Json:
    """Read an atom whole, with its bonds."""
    memory = caller.get(find(caller, atom_id).id)
    curve = caller.strength(memory.id)
    return {
        **heading(caller, memory),
        **({"id": atom_id} if atom_id == memory.path else {}),
        "body": atoms.body_of(memory),
        "body_compact": None,
        "status": atoms.status_name(memory),
        "source": memory.source or memory.origin,
        "source_path": None,
        "created_at": int(memory.created.timestamp()),
        "updated_at": int(memory.updated.timestamp()),
        "accessed_at": int(curve.since.timestamp()),
        "access_count": curve.uses,
        "ttl": memory.expires and int(memory.expires.timestamp()),
        "tags": memory.tags,
        "meta": {"memory_id": memory.id, "scope": memory.scope},
        **bonds_of(caller, memory),
    }


@tool("reads")
def list_atoms(
    caller: Caller,
    domain: Label | None = None,
    type: Label | None = None,
    status: Literal["active", "archived", "merged", "stale"] = "active",
    limit: RowCount = 20,
) -> list[Json]:
    """List atoms, heaviest first. The stale ones are those that have faded from want of use."""
    session = domain.removeprefix("session/") if domain and domain.startswith("session/") else None
    kind, tag = atoms.kind_of(type) if type else (None, None)
    filters: Json = {"topic": None if session else topic_filter(domain), "conversation": session}
    filters |= {"kind": kind, "tag": tag, "limit": limit}
    if status == "stale":
        filters["ids"] = [memory.id for memory in caller.fading(**filters).memories]
    else:
        filters["status"] = "superseded" if status == "merged" else status
    page = caller.list(**filters, order="importance", max_characters=200)
    return [heading(caller, each) | {"access_count": caller.strength(each.id).uses} for each in page.memories]


@tool("changes")
def merge_atoms(caller: Caller, primary_id: Id, secondary_id: Id) -> Json:
    """Merge the secondary atom into the primary, which takes over its text, tags and bonds."""
    primary, secondary = (atoms.require_active(find(caller, id), id) for id in (primary_id, secondary_id))
    merged = caller.merge([primary.id, secondary.id]).id
    confidence = min(round(primary.confidence + _MERGE_BONUS, 6), 1.0)
    # The secondary's title may hold the only words that it is searched by.
    keywords = [*caller.whole([merged])[merged].keywords[:99], *([secondary.title[:200]] if secondary.title else [])]
    caller.update(merged, confidence=confidence, keywords=keywords)
    caller.link(merged, secondary.id, relation="derived_from", weight=1.0)
    shown = atoms.id_of(caller, caller.whole([merged])[merged])
    return {"status": "merged", "primary": shown, "merged_into": secondary_id, "new_confidence": confidence}


@tool("reads")
def export_atom(caller: Caller, atom_id: Id) -> str:
    """Give an atom as Markdown."""
    return caller.export_memory(find(caller, atom_id).id).text


@tool("adds")
def import_markdown(caller: Caller, filepath: FullPath | None = None) -> Json:
    """Import a Markdown file, a folder, or by default the watched folders of notes. Only the owner may."""
    paths = [filepath] if filepath else [folder.path for folder in caller.imports().watched]
    if not paths:
        raise InvalidInput(
            "No folder of notes is watched.", "Give `filepath`, or run `remory import FOLDER --watch` once."
        )
    report = caller.import_(paths)
    if filepath and not Path(filepath).expanduser().is_dir():
        action = "updated" if report.updated or (report.added and report.known) else "created"
        if not (report.added or report.updated):
            return {"file": filepath, "action": "skipped", "atom_id": None}
        changed = [id for batch in caller.changes(actor="import", limit=1).batches for id in batch.memory_ids]
        return {"file": filepath, "action": action, "atom_id": next(iter(changed), None)}
    return {
        "imported": report.added + report.updated,
        "skipped": report.known,
        "errors": sum(skip.count for skip in report.skipped),
        "files": sum(report.files.values()),
        "auto_bonds_created": report.links,
    }
