"""Searching, and the four layers of context."""

from typing import Annotated, get_args

from pydantic import Field

from remory.features.recall.context_block import CLOSING, OPENING, inert
from remory.operations.fields import Kind, Query, RequiredQuery
from remory.operations.memories import Memory
from remory.server.dialects.dialect import Caller, HitCount, Json, tool
from remory.server.dialects.vecrecall.shapes import shown, shown_hit
from remory.store.boot import BOOT_SCOPE, SHARED_PATHS, is_boot_path, path_for_agent
from remory.store.kept_secrets import KEPT_SECRET
from remory.text.tokens import estimate_tokens, fitting_length

_MOMENTS, _RELATED, _DEEP = 15, 8, 20
_SPARE_MOMENTS = 50
_IDENTITY_TOKENS = 200
_OPENING_TOKENS = 650
"""For the identity and the key moments together."""
_RELATED_TOKENS, _DEEP_TOKENS = 300, 1500
_HEADINGS = {"l1": "Key moments", "l2": "Related to the request", "l3": "Possibly related"}

# As in VecRecall, the schema names a default, and leaving it out means that of mp_set_l2_threshold.
_Threshold = Annotated[float | None, Field(json_schema_extra={"default": 0.55})]


def _suits_context(caller: Caller, memory: Memory) -> bool:
    """A secret that the owner kept, or another agent's boot memory, is given only when it is searched for."""
    if memory.scope == BOOT_SCOPE and is_boot_path(memory.path) and memory.path not in SHARED_PATHS:
        return memory.path == path_for_agent(caller.own.agent or "") and KEPT_SECRET not in memory.tags
    return KEPT_SECRET not in memory.tags


def _search(
    caller: Caller, query: str, n: int, layer: str, least: float = 0, *, deep: bool = False, unasked: bool = False
) -> list[Json]:
    hits = [hit for hit in caller.recall(query, limit=n, deep=deep).results if hit.score >= least]
    found = caller.with_memories(hits)
    return [shown_hit(hit, memory, layer) for hit, memory in found if not unasked or _suits_context(caller, memory)]


@tool("reads")
def mp_search(
    caller: Caller, query: RequiredQuery, n: HitCount = 10, min_score: float = 0.0, hybrid: bool = False
) -> list[Json]:
    """Search every wing by meaning and keyword. A score of 0.5 or more is probably relevant."""
    return _search(caller, query, n, "l3", min_score)


@tool("reads")
def mp_l1_moments(caller: Caller, n: HitCount = _MOMENTS) -> Json:
    """List the most important memories."""
    # One conversation's turns would take the place of all that was stored with the usual importance.
    kinds = [kind for kind in get_args(Kind) if kind != "message"]
    pages = (caller.list(kind=kind, order="importance", limit=n + _SPARE_MOMENTS, max_characters=200) for kind in kinds)
    moments = [memory for page in pages for memory in page.memories if _suits_context(caller, memory)]
    moments.sort(key=lambda memory: (memory.importance, memory.created), reverse=True)
    return {"moments": [shown(memory) for memory in moments[:n]]}


@tool("reads")
def mp_l2_context(caller: Caller, query: RequiredQuery, threshold: _Threshold = None) -> list[Json]:
    """Give up to 8 memories whose score for the query reaches the threshold."""
    least = caller.own.min_score if threshold is None else threshold
    return _search(caller, query, _RELATED, "l2", least, unasked=True)


@tool("reads")
def mp_l3_deep(caller: Caller, query: RequiredQuery, n: HitCount = _DEEP) -> list[Json]:
    """Search more slowly and more exactly."""
    return _search(caller, query, n, "l3", deep=True)


@tool("reads")
def mp_fuzzy_recall(caller: Caller, hint: RequiredQuery, n: HitCount = 5) -> Json:
    """Give the memories nearest to a vague hint, whole."""
    found = caller.with_memories(caller.recall(hint, limit=n).results)
    whole = [shown(memory, full=True) | {"score": hit.score} for hit, memory in found]
    return {"results": [{name: each[name] for name in ("id", "score", "content", "wing", "topic")} for each in whole]}


@tool("reads")
def mp_build_context(caller: Caller, current_query: Query = "", load_l2: bool = True, load_l3: bool = False) -> Json:
    """Get what to know before you start: the identity (l0), key moments (l1), what is related to the query (l2) and,
    if asked for, a deep search (l3)."""
    identity = _cut(caller.own.identity, _IDENTITY_TOKENS)
    moments = [each | {"score": each["importance"], "layer": "l1"} for each in mp_l1_moments(caller)["moments"]]
    related, deep = [], []
    if current_query and load_l2:
        related = mp_l2_context(caller, current_query)
    if current_query and load_l3:
        deep = _search(caller, current_query, _DEEP, "l3", deep=True, unasked=True)
    layers = {
        "l1": _fitted(moments, _OPENING_TOKENS - estimate_tokens(identity)),
        "l2": _fitted(related, _RELATED_TOKENS),
        "l3": _fitted(deep, _DEEP_TOKENS),
    }
    texts = [identity, *(each["content_preview"] for layer in layers.values() for each in layer)]
    return {"l0": identity, **layers, "total_tokens_estimate": sum(map(estimate_tokens, texts))}


@tool("reads")
def mp_format_prompt(caller: Caller, current_query: Query = "", load_l2: bool = True) -> Json:
    """Give the same context as one text to put in a prompt."""
    context = mp_build_context(caller, current_query, load_l2)
    lines = [f"## Identity\n{inert(context['l0'])}\n"] if context["l0"] else []
    for layer, heading in _HEADINGS.items():
        lines += [f"## {heading}\n"] if context[layer] else []
        lines += [f"- [{each['id'][:8]}] {inert(each['content_preview'])}\n" for each in context[layer]]
    # In Remory's own block, which capture leaves out.
    return {"prompt": "".join((OPENING, *lines, CLOSING))}


def _fitted(entries: list[Json], tokens: int) -> list[Json]:
    """Shortest first, so that what a short text leaves over goes to the longer ones."""
    for done, entry in enumerate(sorted(entries, key=lambda each: estimate_tokens(each["content_preview"]))):
        entry["content_preview"] = _cut(entry["content_preview"], tokens // (len(entries) - done))
        tokens -= estimate_tokens(entry["content_preview"])
    return entries


def _cut(text: str, tokens: int) -> str:
    return text[: fitting_length(text, tokens)]
