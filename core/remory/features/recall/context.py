"""The handler of context, and the sources that it shares with hooks."""

from dataclasses import replace

from remory.features.recall.context_block import Block
from remory.features.recall.key_memories import (
    EPISODE,
    included_instructions,
    instructions_loaded_by,
    key_memories,
    latest_handoff,
)
from remory.features.recall.searching import log_read, order_memories_by_dispute, order_results_by_dispute, searcher
from remory.features.recall.settings import CONTEXT_TOKENS, MAX_DISPLAY_ITEMS, MIN_DISPLAY_SCORE
from remory.language.own_words import typed_text, written_text
from remory.operations.recall import Context, ContextBlock
from remory.search.searcher import Found, Outcome
from remory.search.selection import Filter
from remory.store.boot import SHARED_PATHS, boot_memories, path_for_agent
from remory.store.database import column
from remory.store.kept_secrets import KEPT_SECRET, keeps_secret
from remory.store.origins import is_owners_words, is_relayed
from remory.text.terms import analyse
from remory.text.tokens import estimate_tokens
from remory.text.words import content_terms, is_chatter
from remory.vault.call import GLOBAL, Call
from remory.vault.feature import handles

_DEEP_RESULTS = 10
_SPARE_RESULTS = 25
_MOST_SEARCHES = 3
_FROM_TRANSCRIPTS = ("capture", "import")
_COMPARED_CHARACTERS = 2000


@handles(Context)
def context(call: Call, request: Context) -> ContextBlock:
    sources = ContextSources(call, request.client or call.caller.agent, scope=request.scope)
    block = Block(request.max_tokens or call.vault.settings[CONTEXT_TOKENS])
    sources.add_opening(block)
    notice = None
    if request.query:
        outcome = sources.search(request.query, deep=request.deep)
        related = sources.add_related(block, outcome)
        if request.deep:
            block.add_found("Possibly related", outcome, outcome.found[len(related) :])
        notice = outcome.notice
    sources.log(block, request.query)
    related_ids = [found.memory.id for found in block.related]
    return ContextBlock(text=block.text, related=related_ids, tokens=estimate_tokens(block.text), notice=notice)


class ContextSources:
    """What one caller's context is drawn from, for `context` and for hooks. It keeps to where the caller works."""

    def __init__(self, call: Call, agent: str | None, *, client: str | None = None, scope: str | None = None) -> None:
        self._call = call
        self._agent = agent
        self._disputed: set[int] = set()
        self._settings = call.vault.settings
        with call.read() as connection:
            project = call.named_scope(connection, scope) if scope else call.project(connection)
            included = included_instructions(connection, client or agent, call.directory)
            muted = column(connection, "SELECT memory FROM mute WHERE scope = ?", project or GLOBAL)
            boot = boot_memories(connection, call.now) if call.caller.may_see(GLOBAL) else {}
        own_boot = [boot.pop(path) for path in (*SHARED_PATHS, path_for_agent(agent or "")) if path in boot]
        self._boot = [each for each in own_boot if not keeps_secret(each) and each.n not in muted]
        # A limited agent that works nowhere gets its own scopes.
        here = (project,) if project else (GLOBAL, *call.caller.scopes)
        self._handoff_scopes = [each for each in here if call.caller.may_see(each)]
        self._wanted = Filter(
            visible_scopes=call.caller.scopes,
            scopes=(*here, GLOBAL, call.caller.actor),
            without_sources=instructions_loaded_by(client or agent),
            without_memories=included.union(muted, (other_agents.n for other_agents in boot.values())),
            without_tag=KEPT_SECRET,  # a secret is given when asked for, never unasked
        )

    def add_opening(self, block: Block) -> None:
        call = self._call
        with call.read() as connection:
            handoff = latest_handoff(connection, self._handoff_scopes, call.now)
        if handoff and handoff.n in self._wanted.without_memories:
            handoff = None
        memories = key_memories(call.vault.index, self._wanted, self._settings, call.now)
        memories, disputed = order_memories_by_dispute(call, memories, self._wanted)
        memories = [each for each in memories if each not in self._boot]
        block.disputed |= disputed
        block.add_opening(self._settings, self._agent, self._boot, memories, handoff)

    def search(
        self, query: str, *, deep: bool = False, conversation: str | None = None, given: frozenset[int] = frozenset()
    ) -> Outcome:
        """Searches for related memories, leaving out `conversation` and `given`, which the caller has already."""
        wanted = replace(
            self._wanted,
            without_sources=(*self._wanted.without_sources, EPISODE),  # the opening has the latest handoff
            without_conversation=conversation,
            without_memories=self._wanted.without_memories | given,
        )
        limit = self._settings[MAX_DISPLAY_ITEMS] + deep * _DEEP_RESULTS
        for _ in range(_MOST_SEARCHES):
            outcome = searcher(self._call, deep).search(query, wanted, limit + _SPARE_RESULTS, deep=deep)
            said = list(map(_without_pastes, outcome.found))
            useless = _useless(query, said) | _found_by_paste(query, outcome.found, said)
            outcome.found = said
            if useless.isdisjoint(found.memory.n for found in outcome.found[:limit]):
                break
            # They also set the scale for the others, so the search is made again without them.
            wanted = replace(wanted, without_memories=wanted.without_memories | useless)
        useful = [found for found in outcome.found if found.memory.n not in useless][:limit]
        arranged, self._disputed = order_results_by_dispute(self._call, useful, wanted)
        outcome.found = arranged[:limit]
        return outcome

    def add_related(self, block: Block, outcome: Outcome) -> list[Found]:
        leaders = outcome.found[: self._settings[MAX_DISPLAY_ITEMS]]
        related = [found for found in leaders if found.score >= self._settings[MIN_DISPLAY_SCORE]]
        block.disputed |= self._disputed
        block.add_found("Related to the request", outcome, related)
        return related

    def log(self, block: Block, query: str | None, conversation: str | None = None) -> None:
        log_read(self._call, query, block.related, block.key, conversation)


def _without_pastes(found: Found) -> Found:
    """Returns a turn with only its speaker's own words. What they pasted is given when asked for, never unasked."""
    memory = found.memory
    if memory.kind != "message":
        return found
    own = (typed_text if is_owners_words(memory) else written_text)(memory.text)
    return found if own == memory.text.strip() else replace(found, memory=memory._replace(text=own), closest_span=None)


def _found_by_paste(query: str, results: list[Found], said: list[Found]) -> frozenset[int]:
    """Returns the turns whose own words, once a paste is taken out, have nothing to do with the query."""
    asked = content_terms(query)
    cut = (own.memory for whole, own in zip(results, said, strict=True) if own is not whole)
    return frozenset(memory.n for memory in cut if asked.isdisjoint(content_terms(memory.text)))


def _useless(query: str, results: list[Found]) -> frozenset[int]:
    """Returns the results to leave out: stale or relayed ones, chatter, the same prompt from another day, repeats."""
    asked = _terms_of(query)
    seen, useless = set(), {found.memory.n for found in results if found.stale or found.memory.status != "active"}
    useless |= {found.memory.n for found in results if is_relayed(found.memory)}
    for memory in (found.memory for found in results if found.memory.n not in useless):
        terms = _terms_of(memory.text)
        echoes_prompt = memory.origin in _FROM_TRANSCRIPTS and terms <= asked and len(terms) >= 0.6 * len(asked)
        if memory.kind == "message" and (terms in seen or echoes_prompt or is_chatter(memory.text)):
            useless.add(memory.n)
        seen.add(terms)
    return frozenset(useless)


def _terms_of(text: str) -> frozenset[str]:
    return frozenset(analyse(text[:_COMPARED_CHARACTERS]).terms.split())
