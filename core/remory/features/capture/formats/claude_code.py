"""Claude Code's transcripts. They are read in file order, because compaction breaks the chain of parents."""

import re
import zlib
from array import array
from collections.abc import Iterator
from typing import Any

from remory.features.capture.formats import prompts
from remory.features.capture.formats.base import Reader, Said, Undone, name_of, object_in, text_of, time_of
from remory.features.capture.formats.lines import Record
from remory.features.capture.ingest import Turn
from remory.store.origins import ASSISTANT, EXTERNAL, NOTICE, TEMPLATE, USER
from remory.text.tagged_spans import TaggedSpans

_NOT_DIALOGUE_FLAGS = ("isSidechain", "isCompactSummary", "isApiErrorMessage", "isVisibleInTranscriptOnly")
_INJECTED = TaggedSpans(
    r"system-reminder|(?:local-)?command-[a-z-]{1,30}|bash-[a-z-]{1,30}|ide_[a-z_]{1,30}|task-notification"
    r"|user-prompt-submit-hook|session-start-hook"
)
_INTERRUPTED = re.compile(r"^\[Request interrupted by user[^\]\n]{0,80}\]", re.MULTILINE)
_COMMAND_NAME = re.compile(r"<command-name>/?([^<\s]{1,100})</command-name>")
_RELAYED = ("<channel ", "<teammate-message", "<github-webhook-activity", "<scheduled-task")
_PLAN, _PLAN_FEEDBACK = "Implement the following plan:\n", "\nUser feedback on this plan:"
_REFUSAL = re.compile(
    r"(?:The user doesn't want to (?:proceed with this tool use|take this action)|Permission for this tool use was "
    r"denied)[^\n]{0,300}?(?:the user said|following reason for the rejection):\s*"
)
_ADDED_TO_REFUSAL = re.compile(r"\n\nNote: The user's next message may|\AThe user wants to clarify these questions")
_LOGGED_TOOLS = ("Bash", "PowerShell", "Edit", "MultiEdit", "Write")
_TITLES = {"summary": "summary", "ai-title": "aiTitle", "custom-title": "customTitle"}
"""The field of each record that names a conversation, the best last."""
_MARKS_REFUSALS = [2, 1, 358]
"""From this version on, a tool's own error cannot pass for a refusal."""


class ClaudeCodeReader(Reader):
    source = "claude-code"
    forks_keep_ids = True

    def __init__(self, state: dict[str, Any]) -> None:
        super().__init__(state)
        self._tree = _Tree()
        self._queue = _Queue()
        self._withdrawn: set[int] = set()

    def prescan(self, record: Record) -> None:
        said = _said(record)
        self._queue.follow(record, said)
        if (id := name_of(record.get("uuid"))) and not record.get("isSidechain"):
            self._tree.add(id, name_of(record.get("parentUuid")), is_prompt=_is_prompt(record, said))

    def end_prescan(self) -> None:
        super().end_prescan()
        self._withdrawn = self._tree.withdrawn()

    def read(self, record: Record) -> Iterator[Turn | Undone]:
        yield from self._dialogue(record)
        if not record.get("isSidechain"):
            self._follow_tools(record)

    def _follow_tools(self, record: Record) -> None:
        """Notes the commands and edits. An error without an exit code is a refusal, and nothing ran."""
        for block in _blocks(record, "tool_use"):
            if (tool := block.get("name")) in _LOGGED_TOOLS:
                given = object_in(block, "input")
                self._call_tool(block.get("id"), str(tool), {key: given.get(key) for key in ("command", "file_path")})
        for block in _blocks(record, "tool_result"):
            id, output = block.get("tool_use_id"), text_of(block.get("content"))
            if not block.get("is_error"):  # only a commit's output says anything, and that is at its start
                self._end_tool(id, record.get("timestamp"), {"tool_response": {"stdout": output.partition("\n")[0]}})
            elif output.startswith("Exit code "):
                self._end_tool(id, record.get("timestamp"), {"error": output})

    def _dialogue(self, record: Record) -> Iterator[Turn | Undone]:
        if record.get("type") == "queue-operation":
            yield from self._queue_operation(record)
        self._note_title(record)
        if not (id := name_of(record.get("uuid"))) or record.get("isSidechain"):
            return
        state = self.state
        said = _said(record, follows_command=state.get("command") == record.get("parentUuid", ""))
        if _is_prompt(record, said) and record.get("parentUuid") not in (None, state.get("last")):
            self._require_prescan()
        if _is_delivery(record):
            state["removed"] = max(state.get("removed", 0) - 1, 0)
        elif said and state.pop("removed", 0):
            self._require_prescan()
        state["last"] = id
        if record.get("type") == "user" and _is_command(text_of(_content(record))):
            state["command"] = id
        if not said:
            return
        self._note_session(record.get("sessionId"), record.get("cwd"))
        # One refusal of several tools is written once for each. Too little of the sum is kept to confirm a guess.
        refusal = _refusal(record)
        earlier, state["refusal"] = state.get("refusal"), refusal and zlib.crc32(refusal.encode()) >> 16
        if hash(id) in self._withdrawn:
            yield Undone(self.conversation, id)
        elif not refusal or earlier != state["refusal"]:
            yield from self._turns(id, said, record.get("timestamp"))

    def _note_title(self, record: Record) -> None:
        """Takes the latest title of the best kind. A summary may be that of another conversation."""
        if not (field := _TITLES.get(kind := str(record.get("type")))) or not (title := text_of(record.get(field))):
            return
        rank, leaf = list(_TITLES).index(kind), name_of(record.get("leafUuid"))
        is_its_own = kind != "summary" or leaf == self.state.get("last", "") or leaf in self._tree
        if is_its_own and rank >= self.state.get("title_rank", 0):
            self.title, self.state["title_rank"] = title, rank

    def _queue_operation(self, record: Record) -> Iterator[Turn]:
        if record.get("operation") == "remove":
            self.state["removed"] = self.state.get("removed", 0) + 1
        elif record.get("operation") == "enqueue" and (id := _queued_id(record)) in self._queue.only_here:
            self._note_session(record.get("sessionId"), None)
            said = [each for each in _prompt(text_of(record.get("content"))) if not prompts.is_bare_command(each.text)]
            yield from self._turns(id, said, record.get("timestamp"))


class _Tree:
    """Finds what a rewind withdrew. Nothing marks one, but that the next prompt has the parent of an earlier one."""

    def __init__(self) -> None:
        self._ids, self._parents = array("q"), array("q")
        self._prompts: dict[int, list[int]] = {}
        """Their places, by parent."""

    def add(self, id: str, parent: str | None, *, is_prompt: bool) -> None:
        if is_prompt and parent:
            self._prompts.setdefault(hash(parent), []).append(len(self._ids))
        self._ids.append(hash(id))
        self._parents.append(hash(parent))

    def __contains__(self, id: str | None) -> bool:
        return hash(id) in self._ids

    def withdrawn(self) -> set[int]:
        """Returns the hashes of the ids in each branch that ended before a sibling began."""
        if not (siblings := [places for places in self._prompts.values() if len(places) > 1]):
            return set()
        ends: dict[int, int] = {}
        for place in reversed(range(len(self._ids))):
            end = ends.setdefault(self._ids[place], place)
            ends[self._parents[place]] = max(ends.get(self._parents[place], 0), end)
        found = {self._ids[place] for places in siblings for place in places if ends[self._ids[place]] < places[-1]}
        for id, parent in zip(self._ids, self._parents, strict=True):
            if parent in found:
                found.add(id)
        return found


class _Queue:
    """Finds the prompts that were typed during a turn and sent, but that some versions write only to the queue."""

    def __init__(self) -> None:
        self.only_here: set[str] = set()
        self._waiting: dict[str, int] = {}
        self._removed: dict[str, int] = {}
        """As `_waiting`, the hash of each text by its id."""

    def follow(self, record: Record, said: list[Said]) -> None:
        operation = record.get("operation") if record.get("type") == "queue-operation" else None
        if not (operation or self._waiting or self._removed):
            return
        text = hash(text_of(record.get("content") if operation else _content(record)))
        if operation == "enqueue":
            self._waiting[_queued_id(record)] = text
        elif operation == "popAll":  # back into the editor
            self._waiting.clear()
        elif operation and (id := _find(self._waiting, text) or next(iter(self._waiting), None)):
            text = self._waiting.pop(id)
            if operation == "remove" and record.get("reason") in (None, "absorbed_mid_turn"):
                self._removed[id] = text
        elif _is_delivery(record):
            if id := _find(self._removed, text) or _find(self._waiting, text) or next(iter(self._removed), None):
                (self._removed if id in self._removed else self._waiting).pop(id)
        elif said:
            self.only_here.update(id for id, queued in self._removed.items() if queued != text)
            self._removed.clear()


def _find(queue: dict[str, int], text: int) -> str | None:
    return next((id for id, queued in queue.items() if queued == text), None)


def _queued_id(record: Record) -> str:
    return f"queued-{time_of(record.get('timestamp')) or 0}-{len(text_of(record.get('content')))}"


def _is_delivery(record: Record) -> bool:
    """Whether it hands the assistant something that was queued while it worked."""
    return record.get("type") == "attachment" and object_in(record, "attachment").get("type") == "queued_command"


def _content(record: Record) -> object:
    return record["attachment"].get("prompt") if _is_delivery(record) else object_in(record, "message").get("content")


def _blocks(record: Record, kind: str) -> list[Record]:
    blocks = content if isinstance(content := _content(record), list) else []
    return [block for block in blocks if isinstance(block, dict) and block.get("type") == kind]


def _is_prompt(record: Record, said: list[Said]) -> bool:
    return bool(said) and record.get("type") == "user" and said[0].role == USER and not _blocks(record, "tool_result")


def _said(record: Record, *, follows_command: bool = False) -> list[Said]:
    kind, message = record.get("type"), object_in(record, "message")
    if _is_delivery(record) and record["attachment"].get("commandMode") == "prompt":
        kind, message = "user", record["attachment"]
    parts = (record, message)
    if kind not in ("user", "assistant") or any(part.get(flag) for part in parts for flag in _NOT_DIALOGUE_FLAGS):
        return []
    whole, is_meta = text_of(_content(record)), any(part.get("isMeta") for part in parts)
    if kind == "assistant":
        return [Said(ASSISTANT, whole)] if whole and not is_meta and message.get("model") != "<synthetic>" else []
    origin = (object_in(record, "origin") or object_in(message, "origin")).get("kind")
    text = text_of(_content(record), _without_injected)
    if (plan := text_of(record.get("planContent"))) or (origin != "human" and text.startswith(_PLAN)):
        text, _, feedback = text.partition(_PLAN_FEEDBACK)
        said = [Said(ASSISTANT, plan or text), Said(USER, text_of(record.get("planFeedback") or feedback))]
    elif origin == "channel" or (origin != "human" and text.startswith(_RELAYED)):
        said = [Said(EXTERNAL, text)]
    elif is_meta:
        is_template = follows_command or record.get("turnCompanion") or record.get("sourceToolUseID")
        said = [Said(TEMPLATE, text)] if is_template else []
    elif origin not in (None, "human"):
        said = []
    elif _blocks(record, "tool_result"):
        said = [Said(USER, text_of([_refusal(record), *_answers(record), text]))]
    else:
        said = _prompt(whole, text)
    return [each for each in said if each.text]


def _prompt(whole: str, text: str | None = None) -> list[Said]:
    """Sorts out a prompt. `text` is what is left of it without injected spans."""
    text = _without_injected(whole).strip() if text is None else text
    if _is_command(whole) and (name := _COMMAND_NAME.search(whole)):
        arguments = whole.partition("<command-args>")[2].rpartition("</command-args>")[0]
        typed = f"/{name[1]} {arguments}".strip()
        return [Said(USER, "" if prompts.is_bare_command(typed) else typed), Said(TEMPLATE, text)]
    return [Said(NOTICE if prompts.is_notice(whole) or prompts.is_notice(text) else USER, text)]


def _is_command(text: str) -> bool:
    return text.startswith(("<command-message>", "<command-name>"))


def _refusal(record: Record) -> str:
    """Returns what the person typed when refusing a tool or a plan."""
    if feedback := text_of(record.get("userFeedback")):
        return feedback
    for result in _blocks(record, "tool_result"):
        is_error = result.get("is_error") or text_of(record.get("toolUseResult")).startswith("Error: ")
        if is_error and (refusal := _REFUSAL.match(text := text_of(result.get("content")))):
            version = [int(number) for number in re.findall(r"\d{1,9}", str(record.get("version")))]
            if version < _MARKS_REFUSALS or record.get("toolDenialKind") == "user-rejected":
                return _ADDED_TO_REFUSAL.split(_INJECTED.remove(text[refusal.end() :]))[0].strip()
    return ""


def _answers(record: Record) -> list[str]:
    """Returns what the person chose or typed when asked. The questions are the assistant's words."""
    result = object_in(record, "toolUseResult")
    notes = object_in(result, "annotations")
    return [
        text_of(words)
        for question, answer in object_in(result, "answers").items()
        for words in (answer, object_in(notes, question).get("notes"))
    ]


def _without_injected(text: str) -> str:
    text = _INJECTED.remove(text)
    return _INTERRUPTED.sub("", text) if "[Request interrupted" in text else text
