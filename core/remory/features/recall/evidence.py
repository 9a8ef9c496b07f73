"""The handlers of evidence, which quotes the sentences that answer a question, and of anchor_timeline."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from remory.base.clock import to_datetime
from remory.errors import ModelError
from remory.features.memories.views import memory_views
from remory.features.recall.searching import log_read, order_results_by_dispute, search_filter, searcher
from remory.models.base import Embedder
from remory.operations.memories import Filters, MemoryPage
from remory.operations.recall import Recall
from remory.operations.working import AnchorTimeline, Evidence, Gathered, Testimony
from remory.search.passages import passage
from remory.search.searcher import Found, Outcome
from remory.store import withheld
from remory.store.database import scalar
from remory.store.extracted_facts import is_assistants
from remory.store.origins import is_own_output, is_relayed
from remory.store.records import MemoryRecord, select, wording_of
from remory.store.vectors import Space
from remory.text.sentences import sentence_spans
from remory.text.terms import analyse
from remory.text.tokens import estimate_tokens
from remory.vault.call import Call
from remory.vault.feature import handles

_SOURCE_TOKENS = 12
"""What naming a sentence's source costs of the budget."""

_LONGEST_SENTENCE = 4000
_READ_TOKENS = 400  # of a long text, around its best match
_SHORTEST_CUT = 12
_MOST_SOURCES, _MOST_EMBEDDED = 12, 64
_SHARE_OF_BEST_SOURCE, _SHARE_OF_BEST_SENTENCE = 0.4, 0.65
_LEAST_SCORE = 0.05  # a search by meaning always finds something
_CONTINUATION = re.compile(r"(?:It|They|This|That|Because|The reason)\b|因为|由于|原因是|它|这是因为|这样")
_SHARE_OF_PREVIOUS_SENTENCE = 0.7

_SEARCHED = 60  # many may be an assistant's turns


@handles(Evidence)
def evidence(call: Call, request: Evidence) -> Gathered:
    filters = {name: getattr(request, name) for name in Filters.model_fields}
    wanted = search_filter(call, Recall(query=request.query, **filters))
    outcome = searcher(call, request.deep).search(request.query, wanted, _SEARCHED, deep=request.deep)
    outcome.found, disputed = order_results_by_dispute(call, outcome.found, wanted)
    embedder, space = call.vault.models.embedder, call.vault.index.space
    if embedder and embedder.remote_host:
        with call.read() as connection:
            if withheld.hidden_among(connection, (found.memory.n for found in outcome.found)):
                embedder = None
    sentences, truncated = _select_sentences(request.query, outcome, embedder, space, request.max_tokens)
    log_read(call, request.query, [each.found for each in sentences])
    testimonies = [
        Testimony.model_validate(
            each.found.memory._asdict()
            | {"text": each.text, "start": each.start, "truncated": each.is_cut, "score": each.found.score}
            | {"time": to_datetime(each.found.memory.time), "disputed": each.found.memory.n in disputed}
        )
        for each in sentences
    ]
    tokens = sum(estimate_tokens(each.text) + _SOURCE_TOKENS for each in sentences)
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


@dataclass
class _Sentence:
    found: Found
    text: str
    start: int
    fit: float = 0
    """To the question, as a share of the best sentence's in its memory."""
    is_cut: bool = False


def _is_citable(memory: MemoryRecord) -> bool:
    return not (is_own_output(memory) or is_assistants(memory) or is_relayed(memory))


def _select_sentences(
    question: str, outcome: Outcome, embedder: Embedder | None, space: Space, max_tokens: int
) -> tuple[list[_Sentence], bool]:
    """Returns the sentences to quote, grouped by source with the best first, and whether the budget left any out."""
    sources = [found for found in outcome.found if _is_citable(found.memory)][:_MOST_SOURCES]
    sources = [found for found in sources if found.score >= max(_SHARE_OF_BEST_SOURCE * sources[0].score, _LEAST_SCORE)]
    groups = [_sentences(outcome, found) for found in sources]
    _score_sentences(question, outcome, groups, embedder, space)
    candidates = [each for group in groups for each in group if each.fit >= _SHARE_OF_BEST_SENTENCE]
    chosen: dict[str, _Sentence] = {}
    room, is_short = max_tokens, False
    for sentence in sorted(candidates, key=lambda each: -each.found.score * each.fit):
        if (wording := wording_of(sentence.text)) in chosen:
            continue
        if estimate_tokens(sentence.text) + _SOURCE_TOKENS > room:
            is_short = True
            # A part of a sentence can lose its "not", so only the best is cut, rather than give nothing.
            if chosen or room - _SOURCE_TOKENS < _SHORTEST_CUT:
                continue
            part = passage(sentence.text, room - _SOURCE_TOKENS, outcome.term_weights, None)
            sentence = _Sentence(sentence.found, part, sentence.start + sentence.text.find(part), sentence.fit, True)
        chosen[wording] = sentence
        room -= estimate_tokens(sentence.text) + _SOURCE_TOKENS
    places = {found.memory.n: place for place, found in enumerate(sources)}
    return sorted(chosen.values(), key=lambda each: (places[each.found.memory.n], each.start)), is_short


def _sentences(outcome: Outcome, found: Found) -> list[_Sentence]:
    """Returns the whole sentences that a result's best passage touches, without questions."""
    text = found.memory.text
    start = max(text.find(best := outcome.passage(found, _READ_TOKENS)), 0)
    end = start + len(best)
    nearest, furthest = max(start - _LONGEST_SENTENCE, 0), end + _LONGEST_SENTENCE
    offset, line_end = text.rfind("\n", nearest, start) + 1 or nearest, text.find("\n", end, furthest)
    lines = text[offset : line_end if line_end >= 0 else furthest]
    return [
        _Sentence(found, words, offset + first)
        for first, last in sentence_spans(lines)
        if offset + last > start and offset + first < end
        if not (words := lines[first:last]).endswith(("?", "？")) and any(map(str.isalnum, words))
    ]


def _score_sentences(
    question: str, outcome: Outcome, groups: Sequence[list[_Sentence]], embedder: Embedder | None, space: Space
) -> None:
    """Sets each sentence's `fit`, from keywords and, where a source has several sentences, embeddings."""
    weights = outcome.term_weights
    for group in groups:
        for sentence in group:
            held = weights.keys() & analyse(sentence.text).terms.split()
            sentence.fit = sum(weights[term] for term in held) / (sum(weights.values()) or 1)
    to_embed: list[_Sentence] = []
    for group in groups:
        if len(group) > 1 and len(to_embed) + len(group) <= _MOST_EMBEDDED:
            to_embed += group
    if embedder and to_embed:
        with contextlib.suppress(ModelError):  # keywords decide
            asked = embedder.embed_query(question)
            for sentence, chunks in zip(
                to_embed, embedder.embed_texts([each.text[:1000] for each in to_embed]), strict=True
            ):
                sentence.fit += max([0, *(space.likeness(float(np.dot(asked, chunk.vector))) for chunk in chunks)])
    for group in groups:
        best = max((sentence.fit for sentence in group), default=0)
        for place, sentence in enumerate(group):
            # A memory that was found by its title or cue is stood for by its first sentence.
            sentence.fit = sentence.fit / best if best else float(place == 0)
            # "It needs no server" answers why, and has none of the question's words.
            if place and _CONTINUATION.match(sentence.text):
                sentence.fit = max(sentence.fit, _SHARE_OF_PREVIOUS_SENTENCE * group[place - 1].fit)
