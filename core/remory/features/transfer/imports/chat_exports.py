"""Storing the conversations of a ChatGPT or Claude.ai export."""

from collections.abc import Callable
from typing import IO

from remory.features.capture import ingest
from remory.features.capture.formats import chatgpt, claude_ai
from remory.features.capture.ingest import Tally, Turn
from remory.features.notes.importer import ACTOR
from remory.features.transfer.imports.json_array import Conversations
from remory.vault.vault import Vault

EXPORTS = {module.SOURCE: module for module in (chatgpt, claude_ai)}
NO_TURNS = "conversation with nothing that the person or the assistant said"

_TURNS_AT_ONCE = 400
_CHARACTERS_AT_ONCE = 200_000


def read_export(
    vault: Vault, source: str, stream: IO[bytes], scope: str, tally: Tally, pause: Callable[[], None]
) -> None:
    """`pause` is called often, outside any transaction, and may raise to stop."""
    export, waiting = EXPORTS[source], _Waiting(vault, source, scope, tally, pause)
    try:
        for conversation in Conversations(stream, pause).having(export.MESSAGES, tally.skipped):
            if (name := export.conversation_id(conversation)) is None:
                tally.skipped["conversation without an id"] += 1
                continue
            turns: list[Turn] = list(export.turns(conversation, name))
            if not turns:
                tally.skipped[NO_TURNS] += 1
                continue
            # An earlier export may have ended in a branch that has been replaced since.
            waiting.off_branch[name] = set(export.message_ids(conversation)) - {turn.id for turn in turns}
            for turn in ingest.prepared(turns, tally):
                waiting.add(turn)
    finally:
        waiting.store()


class _Waiting:
    def __init__(self, vault: Vault, source: str, scope: str, tally: Tally, pause: Callable[[], None]) -> None:
        self._vault, self._source, self._scope, self._tally, self._pause = vault, source, scope, tally, pause
        self.off_branch: dict[str, set[str]] = {}
        self._turns: list[Turn] = []
        self._characters = 0

    def add(self, turn: Turn) -> None:
        self._turns.append(turn)
        self._characters += len(turn.text)
        if len(self._turns) >= _TURNS_AT_ONCE or self._characters >= _CHARACTERS_AT_ONCE:
            self.store()
            self._pause()

    def store(self) -> None:
        turns, off_branch = self._turns, self.off_branch
        self._turns, self.off_branch, self._characters = [], {}, 0
        if turns:
            with self._vault.change(ACTOR, ACTOR) as batch:
                for conversation, ids in off_branch.items():
                    ingest.roll_back(batch, self._source, conversation, ids, self._tally)
                ingest.store_prepared(batch, self._source, self._scope, turns, self._tally)
