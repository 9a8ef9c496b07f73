"""evidence and anchor_timeline."""

from remory.base.clock import to_datetime
from remory.features.memories.views import memory_views
from remory.features.recall.disputed import arrange_found
from remory.features.recall.evidence_sentences import SOURCE_TOKENS, gather
from remory.features.recall.handlers import log_read, search_filter, searcher
from remory.operations.memories import Filters, MemoryPage
from remory.operations.recall import Recall
from remory.operations.working import AnchorTimeline, Evidence, Gathered, Testimony
from remory.store.database import scalar
from remory.store.records import MemoryRecord, select
from remory.text.tokens import estimate_tokens
from remory.vault.call import Call
from remory.vault.feature import handles

_SEARCHED = 60  # many may be an assistant's turns


@handles(Evidence)
def evidence(call: Call, request: Evidence) -> Gathered:
    filters = {name: getattr(request, name) for name in Filters.model_fields}
    wanted = search_filter(call, Recall(query=request.query, **filters))
    outcome = searcher(call, request.deep).search(request.query, wanted, _SEARCHED, deep=request.deep)
    outcome.found, disputed = arrange_found(call, outcome.found, wanted)
    embedder, space = call.vault.embedding.embedder, call.vault.index.space
    sentences, truncated = gather(request.query, outcome, embedder, space, request.max_tokens)
    log_read(call, request.query, [each.found for each in sentences])
    testimonies = [
        Testimony.model_validate(
            each.found.memory._asdict()
            | {"text": each.text, "start": each.start, "truncated": each.is_cut, "score": each.found.score}
            | {"time": to_datetime(each.found.memory.time), "disputed": each.found.memory.n in disputed}
        )
        for each in sentences
    ]
    tokens = sum(estimate_tokens(each.text) + SOURCE_TOKENS for each in sentences)
    return Gathered(evidence=testimonies, tokens=tokens, truncated=truncated, notice=outcome.notice)


@handles(AnchorTimeline)
def anchor_timeline(call: Call, request: AnchorTimeline) -> MemoryPage:
    visible, scopes = call.caller.visible()
    # The parts of a merge would say again what the merged memory says.
    where = (
        f"anchor = ? AND +scope = coalesce(?, scope) AND {visible} "
        "AND (reason IS NULL OR reason IN ('replaced', 'expired'))"
    )
    with call.read() as connection:
        scope = call.named_scope(connection, request.scope) if request.scope else None
        parameters = (request.anchor, scope, *scopes)
        page = f"{where} ORDER BY time, n LIMIT ? OFFSET ?"
        found = select(connection, MemoryRecord, page, *parameters, request.limit, request.offset)
        total = scalar(connection, f"SELECT count(*) FROM memory WHERE {where}", *parameters)
        return MemoryPage(memories=memory_views(call, connection, found), total=total)
