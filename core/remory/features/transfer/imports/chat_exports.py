"""Storing the conversations of a ChatGPT or Claude.ai export."""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import IO

from remory.features.capture import ingest
from remory.features.capture.formats import chatgpt, claude_ai, lines
from remory.features.capture.formats.base import text_of
from remory.features.capture.formats.lines import MAX_RECORD_BYTES, Record, Unreadable
from remory.features.capture.ingest import Tally, Turn
from remory.features.notes.importer import ACTOR
from remory.features.notes.parser import label
from remory.vault.vault import Vault

CUT_SHORT = "conversation that is cut short or broken (the download may be incomplete)"

_BLOCK = 1 << 18
_MOST_WASTED_BYTES = 8 * MAX_RECORD_BYTES
_ANY_OBJECT = re.compile(rb"\{")
_FIRST_KEY = re.compile(rb'\{\s{0,100}("\w{1,60}")')
_START_BYTES = 300
_DEEP_ENOUGH_TO_REFUSE = 1000
# Up to the next brace, or to a string that is not complete yet.
_UP_TO_BRACE = re.compile(rb'(?:[^"{}]++|"(?:[^"\\]++|\\.)*+")*+', re.DOTALL)
_OPENING, _CLOSING = b"{}"
EXPORTS = {module.SOURCE: module for module in (chatgpt, claude_ai)}
NO_TURNS = "conversation with nothing that the person or the assistant said"
_TURNS_AT_ONCE = 2000
_CHARACTERS_AT_ONCE = 1_500_000


def read_export(
    vault: Vault, source: str, stream: IO[bytes], scope: str, tally: Tally, pause: Callable[[], None]
) -> None:
    """Stores an export's conversations. `pause` is called often, outside any transaction, and may raise to stop."""
    export, waiting = EXPORTS[source], _TurnBuffer(vault, source, scope, tally, pause)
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
            title = label(text_of(conversation.get("title") or conversation.get("name"))) or None
            for number, turn in enumerate(ingest.prepared(turns, tally)):
                waiting.add(turn if number else turn._replace(title=title))
    finally:
        waiting.store()


class Conversations:
    """The conversations in an export's JSON array, one in memory at a time.

    A streaming JSON parser gives up at the first fault. This finds each conversation's braces, parses it by itself, and
    after a broken one looks for the next object that starts with the same key.
    """

    def __init__(self, stream: IO[bytes], pause: Callable[[], None]) -> None:
        self._stream, self._pause = stream, pause
        first = stream.read(_BLOCK)
        encoding = lines.wide_encoding(first)
        self._decoder = codecs.getincrementaldecoder(encoding)("replace") if encoding else None
        self._buffer = bytearray(self._as_utf8(first))

    def having(self, key: str, skipped: Counter[str]) -> Iterator[Record]:
        """Yields the objects that have `key`, and counts the broken ones in `skipped`."""
        start, same_start, wasted = _ANY_OBJECT, None, 0
        while self._advance_to(start):
            size = self._object_size()
            if same_start is None and (first := _FIRST_KEY.match(self._buffer)):
                same_start = re.compile(rb"\{\s{0,100}" + bytes(first[1]) + rb"\s{0,100}:")
            found, problem = lines.parse(bytes(self._buffer[:size])) if size else ([], self._why_no_end())
            if size and not problem and key in found[0]:
                del self._buffer[:size]
                start, wasted = _ANY_OBJECT, max(0, wasted - size)
                yield found.pop()
                continue
            if start is _ANY_OBJECT:
                skipped[(problem or "record of an unexpected shape").replace("record", "conversation")] += 1
            if problem and (wasted := wasted + max(size or len(self._buffer), 1000)) > _MOST_WASTED_BYTES:
                raise Unreadable("too much of the file is broken to read the rest")
            del self._buffer[: 1 if problem else size]
            start = same_start or re.compile(rb'\{\s{0,100}"')

    def _why_no_end(self) -> str:
        return lines.TOO_LONG if len(self._buffer) > MAX_RECORD_BYTES else CUT_SHORT

    def _advance_to(self, start: re.Pattern[bytes]) -> bool:
        while not (found := start.search(self._buffer)):
            del self._buffer[:-_START_BYTES]
            if not self._read(_BLOCK):
                return False
        del self._buffer[: found.start()]
        return True

    def _object_size(self) -> int | None:
        buffer, position, depth = self._buffer, 0, 0
        while passed := _UP_TO_BRACE.match(buffer, position):
            position = passed.end()
            if position < len(buffer) and buffer[position] in (_OPENING, _CLOSING):
                depth += 1 if buffer[position] == _OPENING else -1
                position += 1
                if not 0 < depth < _DEEP_ENOUGH_TO_REFUSE:
                    return position
            # Reading as much again keeps a long string from being scanned over and over.
            elif len(buffer) > MAX_RECORD_BYTES or not self._read(max(_BLOCK, min(len(buffer) - position, 4 << 20))):
                break
        return None

    def _read(self, size: int) -> bool:
        self._pause()
        block = self._stream.read(size)
        self._buffer += self._as_utf8(block)
        return bool(block)

    def _as_utf8(self, block: bytes) -> bytes:
        return self._decoder.decode(block).encode() if self._decoder else block


class _TurnBuffer:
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
