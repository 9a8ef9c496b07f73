"""The handler of hook: answers a client's events with context or warnings, and logs what its tools did."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from remory.base.clock import to_datetime
from remory.base.hook_events import STEPS
from remory.base.limits import MAX_QUERY_CHARACTERS
from remory.features.capture import settings as capture_settings
from remory.features.capture.cleaning import cleaned
from remory.features.capture.event_log import Activity
from remory.features.capture.formats.prompts import typed_part
from remory.features.capture.settings import EVENT_DAYS
from remory.features.capture.tool_signals import Signal, signals_of
from remory.features.hooks.constraints import check_tool_call
from remory.features.hooks.injected import Injected
from remory.features.hooks.opening import fitted_block
from remory.features.hooks.remedies import earlier_remedy
from remory.features.hooks.settings import PROMPT_TOKENS, START_TOKENS, TIMEOUT_MS
from remory.features.hooks.tool_calls import WorkingDirectory, as_signals, parse_tool_call
from remory.features.hooks.worker import EpisodeWorker
from remory.features.recall.context import ContextSources
from remory.features.recall.context_block import CLOSING, OPENING, Block, entry_label, sanitise_line
from remory.operations.hooks import Hook, HookAnswer
from remory.search.searcher import Found, Outcome
from remory.store.database import column
from remory.store.projects import find_project, place_of
from remory.store.records import MemoryRecord
from remory.text.words import one_line
from remory.vault.call import GLOBAL, Call
from remory.vault.feature import handles

_LINE_CHARACTERS = 150
_MOST_WARNINGS, _WARNING_CHARACTERS = 5, 400

_FAILED_BEFORE = "This failed before"
_LONGEST_ID = 200
_HANDOFF_WAIT_SECONDS = 0.3
_DELIVERED_SHARE = 0.9
# Gemini announces an automatic compression before every turn, whether or not one follows.
_GEMINI_PROMPTS_BETWEEN_COMPRESSIONS = 20


@handles(Hook)
def hook(call: Call, request: Hook) -> HookAnswer:
    # Cursor also runs the hooks that are set up for Claude Code.
    if request.client != "cursor" and "cursor_version" in request.event:
        return HookAnswer()
    return HookAnswer(output=_Event(call, request).handle())


def _context_output(client: str, event_name: str, step: str, block: Block) -> dict[str, Any]:
    """Returns the hook output that gives the block to the client."""
    if client == "cursor":  # it shows a hook's message only when the hook blocks
        return {"additional_context": block.text} | ({"continue": True} if step == "prompt" else {})
    output: dict[str, Any] = {"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": block.text}}
    return output | ({"systemMessage": line} if (line := _recall_message(block)) else {})


def _recall_message(block: Block) -> str:
    """Returns one line that tells the person what was recalled."""
    if related := [found.memory for found in block.related]:
        named = related[:3]
        starts = (
            one_line(sanitise_line(each.title or each.text[:1000]), _LINE_CHARACTERS // len(named)) for each in named
        )
        return f"Remory recalled {_memories(len(related))}: {' | '.join(starts)}"
    handoff = any(memory.kind == "handoff" for memory in block.key)
    others = len(block.key) - handoff
    parts = [*([_memories(others, "key ")] if others else []), *(["the last handoff"] if handoff else [])]
    return f"Remory recalled {' and '.join(parts)}." if parts else ""


def _memories(count: int, adjective: str = "") -> str:
    return f"{count} {adjective}{'memory' if count == 1 else 'memories'}"


def _warning_output(client: str, event_name: str, step: str, constraints: Sequence[MemoryRecord]) -> dict[str, Any]:
    """Returns the hook output that warns of constraints. With no decision in it, the client acts as usual."""
    shown = constraints[:_MOST_WARNINGS]
    lines = [one_line(sanitise_line(cleaned(each.text, 1000)), _WARNING_CHARACTERS) for each in shown]
    entries = "".join(f"{entry_label(each)}{line}\n" for each, line in zip(shown, lines, strict=True))
    text = f"{OPENING}## Constraints that this tool call goes against\n{entries}{CLOSING}"
    if client == "cursor":
        return {"additional_context": text}
    for_agent = {"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": text}}
    for_person = {"systemMessage": f"Remory warns: {one_line(' | '.join(lines), 2 * _LINE_CHARACTERS)}"}
    if client == "gemini":  # it takes context only after a tool has run
        return for_person if step == "before" else for_agent
    return for_agent | for_person


class _Event:
    """Handles one hook event."""

    def __init__(self, call: Call, request: Hook) -> None:
        self._call = call
        self._client = request.client
        self._fields = request.event
        self._settings = call.vault.settings
        self._episodes = call.vault.service(EpisodeWorker)
        self._name = self._text("hook_event_name")
        self._step = STEPS[self._client].get(self._name, "")
        self._conversation = (self._text("conversation_id") or self._text("session_id"))[:_LONGEST_ID]
        self._key = (call.caller.actor, self._conversation)

    def handle(self) -> dict[str, Any] | None:
        match self._step:
            case "start":
                return self._start()
            case "subagent":
                return self._start_subagent()
            case "prompt":
                return self._prompt()
            case "compact":
                self._compact()
            case "before":
                return self._check_call(is_logged=False)
            case "tool":
                # Cursor has no event before a call, and Gemini gives its model no word from that one.
                is_late = self._client in ("cursor", "gemini")
                warned = self._check_call(is_logged=self._client == "gemini") if is_late else None
                remedy = self._use_tool()
                return warned or remedy
            case "end":
                self._end()
        return None

    def _start(self) -> dict[str, Any] | None:
        source = self._text("source")
        if source != "compact" and (activity := self._activity()):
            self._episodes.bring_up_to_date(activity.scope, self._conversation, _HANDOFF_WAIT_SECONDS)
        else:
            self._episodes.wait_for_handoff(_HANDOFF_WAIT_SECONDS)
        injected = self._episodes.injected.get(self._key)
        # A resumed conversation still holds what it was given.
        kept = injected.memories if source == "resume" and not injected.compacted else frozenset()
        holds_since = self._call.now if source == "compact" else injected.holds_since
        return self._inject(Injected(kept, holds_since=holds_since), with_opening=True)

    def _start_subagent(self) -> dict[str, Any] | None:
        """Gives the opening. The event has the parent's id, and the parent's conversation gets none of this."""
        output = self._inject(Injected(), with_opening=True)
        return output and {"hookSpecificOutput": output["hookSpecificOutput"]}

    def _prompt(self) -> dict[str, Any] | None:
        injected = self._episodes.injected.get(self._key)
        if activity := self._activity():
            self._episodes.note(activity)
        if self._text("agent_id"):  # a sub-agent's task, which must not use up what its parent is due
            return None
        query = cleaned(typed_part(self._text("prompt")), MAX_QUERY_CHARACTERS)
        prompted = injected._replace(prompts=injected.prompts + 1, compacted=False)
        return self._inject(prompted, with_opening=injected.compacted, query=query)

    def _compact(self) -> None:
        is_doubtful = self._client == "gemini" and self._text("trigger") != "manual"
        if not is_doubtful or self._episodes.injected.get(self._key).prompts >= _GEMINI_PROMPTS_BETWEEN_COMPRESSIONS:
            self._set_injected(Injected(compacted=True, holds_since=self._call.now))

    def _check_call(self, *, is_logged: bool) -> dict[str, Any] | None:
        where = WorkingDirectory.of(self._call.directory)
        if (tool_call := parse_tool_call(self._fields, where)) is None:
            return None
        signals = as_signals(tool_call, where, self._is_excluded)
        broken = check_tool_call(self._call, tool_call, self._conversation, logged=signals if is_logged else ())
        if signals and not is_logged and self._settings[EVENT_DAYS] and (activity := self._activity(signals)):
            self._episodes.note(activity)
        memories = list(dict.fromkeys(each.memory for each in broken))
        return _warning_output(self._client, self._name, self._step, memories) if memories else None

    def _use_tool(self) -> dict[str, Any] | None:
        if not self._settings[EVENT_DAYS]:
            return None
        signals = signals_of(self._fields, self._call.directory, self._is_excluded)
        if not (activity := self._activity(signals)):
            return None
        failure = next((signal for signal in signals if signal.kind == "failure"), None)
        output = failure and self._offer_remedy(failure, activity.scope)
        self._episodes.note(activity)
        return output

    def _offer_remedy(self, failure: Signal, scope: str) -> dict[str, Any] | None:
        """Returns the hook output that says what mended this failure before, if anything did."""
        with self._call.read() as connection:
            remedy = earlier_remedy(connection, failure, scope, self._conversation)
        if not (remedy and (tokens := self._settings[PROMPT_TOKENS[self._client]])):
            return None
        block = Block(tokens)
        if remedy.steps:
            day = to_datetime(remedy.time).date()
            block.add_line(_FAILED_BEFORE, f"It failed like this on {day}, and worked after {', '.join(remedy.steps)}.")
        sources = ContextSources(self._call, self._call.caller.agent, client=self._client)
        block.add_found(
            _FAILED_BEFORE, Outcome([]), [Found(note, 1, {}) for note in sources.admitted(remedy.notes)[:2]]
        )
        sources.log(block, None)
        return _context_output(self._client, self._name, self._step, block) if remedy.steps or block.related else None

    def _end(self) -> None:
        if activity := self._activity():
            self._episodes.end(activity._replace(ends=True))

    def _inject(self, injected: Injected, *, with_opening: bool, query: str = "") -> dict[str, Any] | None:
        """Builds the context to add, records what the conversation now has, and returns the hook output."""
        opening_tokens = self._settings[START_TOKENS[self._client]] if with_opening else 0
        related_tokens = self._settings[PROMPT_TOKENS[self._client]] if query else 0
        sources = ContextSources(self._call, self._call.caller.agent, client=self._client)
        outcome = self._search(sources, query, injected) if related_tokens else None

        def fill(block: Block, tokens: int) -> None:
            if opening_tokens:
                sources.add_brief(block, tokens * related_tokens // (opening_tokens + related_tokens))
            if outcome:
                sources.add_related(block, outcome)

        block = fitted_block(opening_tokens + related_tokens, fill)
        if opening_tokens or related_tokens:
            if outcome and self._may_record():
                sources.log(block, query, self._conversation or None)
            else:
                sources.log(block, None)
        new = {memory.n for memory in (*block.key, *(found.memory for found in block.related))}
        if self._is_in_time():
            self._set_injected(injected._replace(memories=injected.memories | new))
        elif with_opening:
            self._set_injected(Injected(compacted=True, holds_since=injected.holds_since))
        has_content = block.related or (opening_tokens and block.text)
        return _context_output(self._client, self._name, self._step, block) if has_content else None

    def _search(self, sources: ContextSources, query: str, injected: Injected) -> Outcome:
        """Searches for the prompt, leaving out what the conversation has already."""
        with self._call.read() as connection:
            held = injected.memories
            if not injected.holds_since:
                whole = self._conversation
            else:
                sql = "SELECT n FROM memory WHERE conversation = ? AND +time >= ?"
                whole, held = None, held.union(column(connection, sql, self._conversation, injected.holds_since))
        return sources.search(query, conversation=whole, given=held)

    def _is_in_time(self) -> bool:
        """Whether the hook is still waiting. What is ready after it has given up is never delivered."""
        milliseconds = (self._call.vault.clock() - self._call.now) / 1000
        return milliseconds < _DELIVERED_SHARE * self._settings[TIMEOUT_MS]

    def _set_injected(self, injected: Injected) -> None:
        if self._conversation and self._step != "subagent":
            self._episodes.injected.set(self._key, injected, durably=not self._call.caller.read_only)
            self._episodes.wake()

    def _activity(self, signals: list[Signal] | None = None) -> Activity | None:
        """Returns the activity to log, or None if nothing of this conversation may be kept."""
        call = self._call
        if call.caller.read_only or not self._conversation or not self._may_record():
            return None
        with call.read() as connection:
            scope = call.project(connection) or GLOBAL
            place = place_of(call.directory) if signals and call.directory else None
            is_new = place is not None and find_project(connection, place) is None
        if not call.caller.may_see(scope):
            return None
        if is_new:
            with call.vault.database.write() as connection:
                scope = call.scope_to_write(connection, None, None)
        return Activity(call.now, self._client, self._conversation, scope, signals or ())

    def _may_record(self) -> bool:
        """Whether capture is allowed here. A visit to an excluded folder is noted, and excludes the conversation."""
        call, conversation = self._call, self._conversation
        with call.read() as connection:
            if capture_settings.has_been_in_excluded(connection, self._settings, conversation):
                return False
        if not self._is_excluded(call.directory):
            return not self._settings[capture_settings.PAUSED]
        if conversation and not call.caller.read_only:
            with call.vault.database.write() as connection:
                capture_settings.note_excluded_visit(connection, conversation, str(call.directory))
        return False

    def _is_excluded(self, path: Path | None) -> bool:
        return path is not None and capture_settings.is_excluded(self._settings, str(path))

    def _text(self, name: str) -> str:
        value = self._fields.get(name)
        return value if isinstance(value, str) else ""
