"""Fitting a block into a hook's answer, and the handler of brief, which shows the owner what a hook opens with."""

from collections.abc import Callable
from dataclasses import replace

from remory.features.hooks.settings import START_TOKENS
from remory.features.recall.context import ContextSources
from remory.features.recall.context_block import Block
from remory.features.recall.settings import BRIEF_TOKENS
from remory.operations.recall import Brief, BriefLine, BriefText
from remory.store.records import AgentRecord, select_one, unpack
from remory.text.tokens import estimate_tokens
from remory.vault.access import Caller
from remory.vault.call import GLOBAL, Call
from remory.vault.feature import handles

_LONGEST_CONTEXT_BYTES = 9500
"""Claude Code and Cursor take 10,000 characters, and Codex 2,500 tokens of 4 bytes."""


def fitted_block(tokens: int, fill: Callable[[Block, int], None]) -> Block:
    """Returns a block that `fill` has filled, given as many of the tokens as a client takes from a hook."""
    while True:
        fill(block := Block(tokens), tokens)
        if len(block.text.encode()) <= _LONGEST_CONTEXT_BYTES:
            return block
        tokens = tokens * 4 // 5


@handles(Brief)
def brief(call: Call, request: Brief) -> BriefText:
    with call.read() as connection:
        scope = call.named_scope(connection, request.scope) if request.scope else call.project(connection)
        agent = select_one(connection, AgentRecord, "name = ?", request.client)
    if request.client:
        caller = Caller(request.client, scopes=tuple(unpack(agent.scopes)) if agent else ())
        call = replace(call, caller=caller, directory=call.directory if scope not in (None, GLOBAL) else None)
        scope = None if scope == GLOBAL else scope
    sources = ContextSources(call, request.client, scope=scope)
    if request.max_tokens:
        sources.add_brief(block := Block(request.max_tokens))
    else:
        setting = START_TOKENS.get(request.client or "")
        tokens = call.vault.settings[setting] if setting else BRIEF_TOKENS
        block = fitted_block(tokens, lambda block, _: sources.add_brief(block))
    disputed = {memory.id for memory in block.key if memory.n in block.disputed}
    lines = [
        BriefLine(heading=heading, text=entry.text, id=entry.id, setting=entry.setting, disputed=entry.id in disputed)
        for heading, entries in block.sections.items()
        for entry in entries
    ]
    return BriefText(text=block.text, lines=lines, tokens=estimate_tokens(block.text))
