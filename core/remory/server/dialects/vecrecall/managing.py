"""Figures, checks, files and defaults."""

from typing import Annotated

from pydantic import Field

from remory.operations.fields import Share, Word
from remory.operations.imports import FullPath
from remory.server.dialects.dialect import Caller, Json, tool
from remory.server.dialects.vecrecall.browsing import mp_list_wings
from remory.server.dialects.vecrecall.shapes import Wing, scope_of, wing_of


@tool("reads")
def mp_stats(caller: Caller) -> Json:
    """Count memories, the memories of each wing, links and entities."""
    figures = caller.stats()
    return {
        "total_memories": figures.by_status["active"],
        "wings": {wing_of(scope): count for scope, count in figures.by_scope.items()},
        "cross_links": figures.links,
        "graph": {"entities": caller.entities(limit=1).total},
    }


@tool("reads")
def mp_health(caller: Caller) -> Json:
    """Give the figures, and the models in use."""
    status = caller.status()
    backends = {"vector": "remory", "embedding": status.embedder, "reranker": status.reranker}
    return {"status": "ok", "stats": mp_stats(caller), "backends": backends}


@tool("reads")
def mp_verify(caller: Caller, wing: Wing | None = None) -> Json:
    """Check that no memory was altered behind Remory's back. Only the owner may."""
    verified = caller.verify()
    # One journal covers every wing, and a fault in it leaves none of them proven.
    problems = " ".join(problem.message for problem in verified.problems[:5])
    verdict = {"valid": verified.ok, "message": problems or f"{verified.journal_entries} journal entries hold."}
    wings = [wing] if wing else mp_list_wings(caller)["wings"] or [wing_of("global")]
    return {"enabled": True, "wings": dict.fromkeys(wings, verdict)}


@tool("adds")
def mp_reindex(caller: Caller) -> Json:
    """Build the indexes again from the memories. Only the owner may."""
    return {"reindexed": caller.reindex().memories}


@tool("changes")
def mp_export_wing(caller: Caller, wing: Word, output_path: FullPath | None = None) -> Json:
    """Write a wing to an unencrypted file, by default in the home folder. Only the owner may."""
    exported = caller.export(output_path or "~", scope=scope_of(wing))
    return {"exported": exported.memories, "path": exported.path}


@tool("adds")
def mp_import_json(caller: Caller, path: FullPath) -> Json:
    """Import an export of VecRecall or of Remory. Only the owner may."""
    return {"imported": caller.import_(path).added}


@tool("changes")
def mp_set_identity(caller: Caller, identity: Annotated[str, Field(max_length=5000)]) -> Json:
    """Set the text that your contexts start with."""
    caller.change_dialect_settings(identity=identity)
    return {"ok": True}


@tool("changes")
def mp_set_wing(caller: Caller, wing: Word) -> Json:
    """Set the wing that your memories go to when you name none."""
    caller.change_dialect_settings(scope=scope_of(wing))
    return {"ok": True, "wing": wing}


@tool("changes")
def mp_set_l2_threshold(caller: Caller, threshold: Share) -> Json:
    """Set the score that a memory needs to join your contexts as related."""
    caller.change_dialect_settings(min_score=threshold)
    return {"ok": True, "threshold": threshold}
