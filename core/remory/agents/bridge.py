"""MCP over standard input and output, relayed to the engine. It imports none of the server, so it starts quickly."""

import codecs
import json
import threading
import traceback
from pathlib import Path

from remory.agents.relay import INVALID_REQUEST, PARSE_ERROR, Relay, Upstream, refusal
from remory.agents.stdio import OversizedLine, Stdio
from remory.agents.workspace import Workspace
from remory.base.endpoint import DEFAULT_AGENT
from remory.base.home import Home
from remory.base.limits import MAX_REQUEST_BYTES
from remory.base.roots import folder_at
from remory.base.unicode import ENVELOPE_BYTES, request_id
from remory.errors import InvalidInput, TooLarge
from remory.operations import TOOL_SET_NAMES
from remory.operations.fields import check_agent_name

_THREADS = 9  # for eight requests at once, and one more to hear the answer that they may wait for


def run_bridge(home: Home, *, tools: str, agent: str | None, started_in: Path | None, directory: str = "") -> None:
    """Serves MCP until the input has ended and every request has its reply, or nobody reads the output."""
    path, agent, given = _mcp_path(tools), _checked_agent(agent or DEFAULT_AGENT), folder_at(directory)
    stdio = Stdio()
    workspace = Workspace(given or started_in, stdio.send, is_given=given is not None)
    relay = Relay(Upstream(home, path, agent, workspace.folder))
    threading.Thread(target=_Bridge(stdio, relay, workspace).run, name="read-input", daemon=True).start()
    stdio.closed.wait()


def _mcp_path(tools: str) -> str:
    if tools not in TOOL_SET_NAMES:
        raise InvalidInput(
            "There is no tool set named {tools!r}.",
            "The sets are {tool_set_names}.",
            tools=tools,
            tool_set_names=", ".join(TOOL_SET_NAMES),
        )
    return "/mcp" if tools == "default" else f"/{tools}/mcp"


def _checked_agent(agent: str) -> str:
    try:
        return check_agent_name(agent)
    except ValueError as error:
        raise InvalidInput(
            "Cannot act as {agent!r}: {error}.", "Try a name such as claude-code.", agent=agent, error=error
        ) from None


class _Bridge:
    def __init__(self, stdio: Stdio, relay: Relay, workspace: Workspace) -> None:
        self._workspace = workspace
        self._stdio = stdio
        self._relay = relay
        self._lines = stdio.lines()
        self._reading = threading.Lock()

    def run(self) -> None:
        """Has threads take turns at the input. Each answers what it has read, so that no request waits for a thread."""
        try:
            threads = [threading.Thread(target=self._serve, daemon=True) for _ in range(_THREADS)]
            for thread in threads:
                thread.start()
            for thread in threads:
                thread.join()
        finally:
            self._stdio.closed.set()

    def _serve(self) -> None:
        while request := self._next_request():
            try:
                self._answer(*request)
            except Exception:  # the thread has more to answer
                traceback.print_exc()
        self._workspace.stop_waiting()

    def _next_request(self) -> tuple[object, bytes] | None:
        """Returns the next message with its text, or None when the input has ended."""
        with self._reading:
            for line in self._lines:
                if isinstance(line, OversizedLine):
                    self._refuse_oversized(line)
                elif request := self._accept(line.removeprefix(codecs.BOM_UTF8)):
                    return request
        return None

    def _refuse_oversized(self, line: OversizedLine) -> None:
        error = TooLarge(
            "The request is over the limit of {megabytes} MB.",
            "Split it into smaller parts.",
            megabytes=MAX_REQUEST_BYTES >> 20,
        )
        self._stdio.send(refusal(request_id(line.head, line.tail), INVALID_REQUEST, error))

    def _accept(self, line: bytes) -> tuple[object, bytes] | None:
        try:
            message = json.loads(line.decode("utf-8", "surrogatepass"))
        except (ValueError, RecursionError) as problem:
            form = "UTF-8" if isinstance(problem, UnicodeError) else "JSON"
            error = InvalidInput(
                "The request is not valid {form} ({problem}).",
                "Send one JSON object a line.",
                form=form,
                problem=problem,
            )
            self._stdio.send(refusal(request_id(line[:ENVELOPE_BYTES], line[-ENVELOPE_BYTES:]), PARSE_ERROR, error))
            return None
        self._workspace.hear(message)
        if isinstance(message, dict) and message.get("method") == "initialize":
            self._answer(message, line)  # what follows needs the version that this settles
            return None
        return message, line

    def _answer(self, message: object, line: bytes) -> None:
        reply: object
        if isinstance(message, list) and message:  # a batch, which version 2025-03-26 allows
            replies = (self._relay.answer(part, json.dumps(part).encode()) for part in message)
            reply = [part for part in replies if part]
        else:
            reply = self._relay.answer(message, line)
        if reply:
            self._stdio.send(reply)
