"""The handler of context, and the sources that it shares with hooks."""

from dataclasses import replace

from remory.features.recall.brief import EPISODE, key_memories, latest_handoff
from remory.features.recall.context_block import GUIDANCE, IDENTITY, Block
from remory.features.recall.instructions import included_instructions, instructions_loaded_by
from remory.features.recall.related import find_related, is_current, without_contradicted, without_pastes
from remory.features.recall.searching import log_read, order_memories_by_dispute, order_results_by_dispute, searcher
from remory.features.recall.settings import (
    CONTEXT_CLIENTS,
    CONTEXT_GUIDANCE,
    CONTEXT_IDENTITY,
    CONTEXT_TOKENS,
    MAX_DISPLAY_ITEMS,
)
from remory.operations.recall import Context, ContextBlock
from remory.search.searcher import Outcome
from remory.search.selection import Filter, select_memories
from remory.store.boot import SHARED_PATHS, boot_memories, path_for_agent
from remory.store.database import column
from remory.store.records import MemoryRecord, memories_by_number
from remory.text.tokens import estimate_tokens
from remory.vault.call import GLOBAL, Call
from remory.vault.feature import handles

_DEEP_RESULTS = 10
_QUERY_SHARE, _QUERY_TOKENS = 0.35, 500


@handles(Context)
def context(call: Call, request: Context) -> ContextBlock:
    with call.read() as connection:
        scope = call.named_scope(connection, request.scope) if request.scope else None
    sources = ContextSources(call, request.client or call.caller.agent, scope=scope)
    tokens = request.max_tokens or call.vault.settings[CONTEXT_TOKENS]
    block = Block(tokens)
    sources.add_brief(block, min(int(tokens * _QUERY_SHARE), _QUERY_TOKENS))
    notice = None
    if request.query:
        outcome = sources.search(request.query, deep=request.deep)
        sources.add_related(block, outcome)
        if request.deep:
            sources.add_wider(block, request.query)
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
            project = scope or call.project(connection)
            included = included_instructions(connection, client or agent, call.directory)
            muted = column(connection, "SELECT memory FROM mute WHERE scope = ?", project or GLOBAL)
            boot = boot_memories(connection, call.now) if call.caller.may_see(GLOBAL) else {}
        own_boot = [boot.pop(path) for path in (*SHARED_PATHS, path_for_agent(agent or "")) if path in boot]
        self._boot = [each for each in own_boot if each.n not in muted]
        # A limited agent that works nowhere gets its own scopes.
        here = (project,) if project else (GLOBAL, *call.caller.scopes)
        self._here = project or GLOBAL
        self._handoff_scopes = [each for each in here if call.caller.may_see(each)]
        self._wanted = Filter(
            visible_scopes=call.caller.scopes,
            scopes=(*here, GLOBAL, call.caller.actor),
            without_sources=instructions_loaded_by(client or agent),
            without_memories=included.union(muted, (other_agents.n for other_agents in boot.values())),
        )

    def add_brief(self, block: Block, kept_for_query: int = 0) -> None:
        call = self._call
        with call.read() as connection:
            handoff = latest_handoff(connection, self._handoff_scopes, call.now)
            if handoff and not call.visible_among(connection, {handoff.n} - self._wanted.without_memories):
                handoff = None
        memories = key_memories(call.vault.index, self._wanted, self._here, self._settings, call.now)
        memories, disputed = order_memories_by_dispute(call, memories, self._wanted)
        memories = [each for each in without_contradicted(call, memories) if each not in self._boot]
        block.disputed |= disputed
        settings = self._settings
        owners_texts = (
            (IDENTITY, CONTEXT_IDENTITY.key, settings[CONTEXT_IDENTITY] if call.caller.may_see(GLOBAL) else ""),
            (GUIDANCE, CONTEXT_GUIDANCE.key, settings[CONTEXT_GUIDANCE]),
            (GUIDANCE, CONTEXT_CLIENTS.key, settings[CONTEXT_CLIENTS].get(self._agent or "", "")),
        )
        block.add_brief(owners_texts, self._boot, memories, handoff, kept_for_query)

    def search(
        self, query: str, *, deep: bool = False, conversation: str | None = None, given: frozenset[int] = frozenset()
    ) -> Outcome:
        """Returns what bears on a prompt, leaving out `conversation` and `given`, which the caller has already."""
        wanted = replace(
            self._wanted,
            without_sources=(*self._wanted.without_sources, EPISODE),  # the brief has the latest handoff
            without_conversation=conversation,
            without_memories=self._wanted.without_memories | given,
        )
        outcome = find_related(self._call, query, wanted, deep=deep)
        arranged, self._disputed = order_results_by_dispute(self._call, outcome.found, wanted)
        current = without_contradicted(self._call, [found.memory for found in arranged])
        outcome.found = [found for found in arranged if found.memory in current][: self._settings[MAX_DISPLAY_ITEMS]]
        return outcome

    def admitted(self, numbers: list[int]) -> list[MemoryRecord]:
        """Returns those of these memories that may be given here."""
        index = self._call.vault.index
        with index.current() as connection:
            returnable = select_memories(index, connection, self._wanted, self._call.now).returnable
            return list(memories_by_number(connection, (n for n in numbers if returnable[n])).values())

    def add_related(self, block: Block, outcome: Outcome) -> None:
        block.disputed |= self._disputed
        block.add_found("Related to the request", outcome, outcome.found)

    def add_wider(self, block: Block, query: str) -> None:
        """Adds the next results, whatever their kind and score."""
        given = self._wanted.without_memories | {found.memory.n for found in block.related}
        wanted = replace(self._wanted, without_sources=(*self._wanted.without_sources, EPISODE), without_memories=given)
        outcome = searcher(self._call, deep=True).search(query, wanted, _DEEP_RESULTS, deep=True)
        block.add_found("Possibly related", outcome, list(filter(is_current, without_pastes(query, outcome.found))))

    def log(self, block: Block, query: str | None, conversation: str | None = None) -> None:
        log_read(self._call, query, block.related, block.key, conversation)
