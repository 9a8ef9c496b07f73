"""The base class of the transcript readers, and helpers for the loosely typed values in their records."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Any, ClassVar, NamedTuple

from remory.base.clock import to_micros
from remory.features.capture.formats.lines import Record, parse
from remory.features.capture.ingest import Turn
from remory.store.origins import EXTERNAL

_LONGEST_NAME = 200
_MOST_TOOL_USES = 1000
_LATEST_TIME = 200_000_000_000 * 10**6
_LONGEST_STEP_BACK = 3600 * 10**6


class Undone(NamedTuple):
    """A turn that its conversation no longer holds, if it ever did."""

    conversation: str
    id: str


class Remaining(NamedTuple):
    """The records that a conversation still has. Any other turn of it from up to `until` was taken back."""

    conversation: str
    ids: frozenset[str]
    until: int


class Draft(NamedTuple):
    """An earlier version of a turn. It keeps the turn's place, and never replaces what is stored."""

    turn: Turn


class Placed(NamedTuple):
    """A turn with its record's number in its conversation, by which a `Rewind` may withdraw it."""

    turn: Turn
    ordinal: int


class Rewind(NamedTuple):
    """Withdraws the turns from `ordinal` on that were said before `time`, in whichever file they are."""

    conversation: str
    ordinal: int
    time: int


class Copy(NamedTuple):
    """A turn that a fork repeats under a new id."""

    turn: Turn
    parent: str
    number: int | None
    """Its place in the parent, or None if only an equal turn there can show that it is a copy."""


Event = Turn | Draft | Undone | Remaining | Placed | Rewind | Copy


class Said(NamedTuple):
    """A part of a record that has one origin."""

    role: str
    text: str


class ToolUse(NamedTuple):
    """A tool call that has ended, for the event log."""

    after: Turn
    """The last turn before it."""
    time: int
    folder: str | None
    event: Record
    """Its fields, as a hook would have been sent them."""


class NeedsRescan(Exception):
    """A record changes what earlier ones meant, so the transcript has to be prescanned and read from its start."""


class Reader:
    """Turns one transcript's records into turns.

    `state` is all that is needed to go on after a restart: JSON of a fixed size, which never holds anything that was
    said. `prescan` sees every record before a read from the start, so that undone turns are never stored.
    """

    source: ClassVar[str]
    forks_keep_ids: ClassVar[bool] = False
    """Whether a fork repeats its history in a new session, under the same ids."""

    def __init__(self, state: dict[str, Any]) -> None:
        self.state = state
        self.is_prescanned = False
        self.title = ""
        """The client's name for the conversation, if this reading came upon one."""
        self.tool_uses: deque[ToolUse] = deque(maxlen=_MOST_TOOL_USES)
        """The latest, of a read from the start."""
        self._open_calls: dict[str | None, Record] = {}
        self._last_turn: Turn | None = None

    def prescan(self, record: Record) -> None:
        """Looks at a record in the first pass.

        Readers keep ids as hashes here, so a long transcript needs little memory.
        """

    def end_prescan(self) -> None:
        self.is_prescanned = True

    def read(self, record: Record) -> Iterator[Event]:
        raise NotImplementedError

    @property
    def conversation(self) -> str:
        return str(self.state["conversation"])

    @property
    def folder(self) -> str | None:
        """The working directory, as of the last record."""
        return self.state.get("folder")

    def _require_prescan(self) -> None:
        if not self.is_prescanned:
            raise NeedsRescan

    def _note_session(self, conversation: object, folder: object) -> None:
        if name := name_of(conversation):
            self.state["conversation"] = name
        if isinstance(folder, str) and 0 < len(folder) < 4096 and "\0" not in folder:
            self.state["folder"] = folder

    def _turn(self, id: str, role: str, text: str, stamp: object, speaker: str | None = None) -> Turn:
        """Builds a turn.

        A reply that is stamped just before its prompt takes the prompt's time, to keep their order.
        """
        time, last = time_of(stamp), self.state.get("time")
        if time is None or (last is not None and 0 < last - time < _LONGEST_STEP_BACK):
            time = last
        self.state["time"] = time
        self._last_turn = Turn(self.conversation, id, role, "", time, speaker)
        return self._last_turn._replace(text=text)

    def _call_tool(self, id: object, tool: str, given: Record) -> None:
        if self.is_prescanned:
            self._open_calls[name_of(id)] = {"tool_name": tool, "tool_input": given}

    def _end_tool(self, id: object, stamp: object, outcome: Record) -> None:
        call = self._open_calls.pop(name_of(id), None)
        if call and self._last_turn and (time := time_of(stamp)):
            self.tool_uses.append(ToolUse(self._last_turn, time, self.folder, call | outcome))

    def _turns(self, id: str, said: Iterable[Said], stamp: object, speaker: str | None = None) -> Iterator[Turn]:
        """Builds a turn of each part that has text. The first has the record's id, and the others add their role."""
        for place, (role, text) in enumerate(each for each in said if each.text):
            yield self._turn(f"{id}#{role}" if place else id, role, text, stamp, None if role == EXTERNAL else speaker)


def object_in(record: Record, key: str) -> Record:
    """Returns the JSON object at `key`, or an empty one."""
    value = record.get(key)
    return value if isinstance(value, dict) else {}


def answers_in(output: object) -> str:
    """Returns the person's answers in the JSON that a client's tool for asking questions gave."""
    records = parse(output.encode())[0] if isinstance(output, str) else []
    answers = [answer for record in records for answer in object_in(record, "answers").values()]
    texts = (text_of(each.get("answers") if isinstance(each, dict) else each) for each in answers)
    return text_of([text.replace("user_note: ", "") for text in texts])


def name_of(value: object) -> str | None:
    """Returns the value as an id that can be stored, or None."""
    if type(value) is int:
        value = str(value)
    return value[:_LONGEST_NAME].replace("\0", "") or None if isinstance(value, str) else None


def time_of(stamp: object) -> int | None:
    """Parses ISO 8601, or seconds or milliseconds since the epoch, into microseconds. Returns None if it is neither."""
    time = None
    with contextlib.suppress(ValueError, OverflowError, OSError):
        if isinstance(stamp, str):
            moment = datetime.fromisoformat(stamp.strip())
            time = to_micros(moment if moment.tzinfo else moment.astimezone())
        elif isinstance(stamp, int | float) and not isinstance(stamp, bool):
            time = int(stamp * (1000 if stamp > 1e11 else 10**6))
    return time if time is not None and 0 < time < _LATEST_TIME else None


def chat_content(content: object) -> object:
    """Returns a chat API's `content` as text if it is a list of parts, or null as for a turn that only called a
    tool."""
    return text_of(content) if content is None or isinstance(content, list) else content


def text_of(content: object, clean: Callable[[str], str] = str) -> str:
    """Returns a string as it is, or the text blocks of a list joined by blank lines."""
    texts = []
    for block in content if isinstance(content, list) else [content]:
        if isinstance(block, dict) and block.get("type", "text") in ("text", "Text") and not block.get("thought"):
            block = block.get("text")
        if isinstance(block, str) and (text := clean(block)) and not text.isspace():
            texts.append(text)
    return "\n\n".join(texts).strip()
