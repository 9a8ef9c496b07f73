"""Relaying JSON-RPC to the engine's MCP endpoint: `Relay` makes the replies, and `Upstream` sends and retries."""

import base64
import contextlib
import json
import re
import select
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from remory.base.endpoint import KEEP_ALIVE_SECONDS, NETWORK_ERRORS, Endpoint, find_engine
from remory.base.home import Home
from remory.base.unicode import well_formed
from remory.client.launch import ensure_engine
from remory.errors import InvalidInput, RemoryError, Unreachable
from remory.operations import OPERATIONS
from remory.operations.base import Access

_ANSWER_SECONDS = 300
_RECONNECT_SECONDS = 30
_PAUSE_SECONDS = 0.1
# A request that itself brings the engine down must not do so for ever.
_MAX_DELIVERIES = 3

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INTERNAL_ERROR = -32603

_VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
_NAMED_BY = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}
_PLAIN_HEADER_VALUE = re.compile(r"(?!=\?base64\?)[!-~]*")

Reply = dict[str, Any]


@dataclass(frozen=True)
class _Response:
    status: int
    body: bytes


class _NotDelivered(Exception):
    """The engine cannot have acted on the request."""


class _NotAnswered(Exception):
    """The engine may have acted on the request."""


class Upstream:
    """Posts to the engine, starting one if none is running."""

    def __init__(self, home: Home, path: str, agent: str, directory: Callable[[], Path | None]) -> None:
        self._home = home
        self._path = path
        self._agent = agent
        self._directory = directory
        self._finding = threading.Lock()
        self._idle: list[tuple[Endpoint, HTTPConnection, float]] = []

    def post(self, body: bytes, headers: dict[str, str], *, repeatable: bool) -> _Response:
        """Sends a request until it is delivered. One that got no answer is sent again only if `repeatable`."""
        deadline = None
        deliveries = 0
        while True:
            try:
                return self._post_once(body, headers)
            except _NotDelivered as error:
                deadline = deadline or time.monotonic() + _RECONNECT_SECONDS
                if time.monotonic() > deadline:
                    raise Unreachable(
                        "Remory's engine takes no requests ({error}).", "Ask the user to restart Remory.", error=error
                    ) from error
            except _NotAnswered as error:
                deliveries += 1
                if not repeatable:
                    raise Unreachable(
                        "Remory's engine stopped before it answered, so this change may or may not have been made.",
                        "Check with recall or get before you repeat it.",
                    ) from error
                if deliveries == _MAX_DELIVERIES:
                    raise Unreachable(
                        "Remory's engine keeps stopping before it answers.", "The log is {log}.", log=self._home.log
                    ) from error
            time.sleep(_PAUSE_SECONDS)

    def _post_once(self, body: bytes, headers: dict[str, str]) -> _Response:
        directory = self._directory()
        endpoint, connection = self._connection()
        headers = headers | endpoint.headers(agent=self._agent, directory=directory)
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(connection.close)
            try:
                connection.request("POST", self._path, body, headers)
            except NETWORK_ERRORS as error:
                raise _NotDelivered(error) from error
            try:
                with connection.getresponse() as response:
                    answer = _Response(response.status, response.read())
            except TimeoutError as error:
                raise Unreachable(
                    "Remory's engine gave no answer in {answer_seconds} seconds, and may still carry this out.",
                    "Ask the user to restart Remory.",
                    answer_seconds=_ANSWER_SECONDS,
                ) from error
            except NETWORK_ERRORS as error:
                raise _NotAnswered from error
            if answer.status == HTTPStatus.UNAUTHORIZED and find_engine(self._home) != endpoint:
                raise _NotDelivered("its token has changed")
            on_failure.pop_all()
        self._idle.append((endpoint, connection, time.monotonic()))
        return answer

    def _connection(self) -> tuple[Endpoint, HTTPConnection]:
        """Returns a connection that is still open, or else a new one.

        For that the engine is found or started anew: once one has gone, anyone might listen on its port.
        """
        with self._finding:
            while self._idle:
                endpoint, connection, since = self._idle.pop()
                is_recent = time.monotonic() - since < KEEP_ALIVE_SECONDS / 2
                # All that there can be to read is that the engine has closed it.
                if is_recent and connection.sock and not select.select([connection.sock], [], [], 0)[0]:
                    return endpoint, connection
                connection.close()
            endpoint = ensure_engine(self._home).endpoint
            return endpoint, endpoint.connection(_ANSWER_SECONDS)


def refusal(request_id: int | str | None, code: int, error: RemoryError) -> Reply:
    """Returns a JSON-RPC error reply."""
    details = {"code": code, "message": str(error), "data": error.to_json()["error"]}
    return {"jsonrpc": "2.0", "id": request_id, "error": details}


class Relay:
    def __init__(self, upstream: Upstream) -> None:
        self._upstream = upstream
        self._negotiated_version: str | None = None
        self._reading_tools = {name for name, operation in OPERATIONS.items() if operation.access is Access.READ}

    def answer(self, message: object, body: bytes) -> Reply | None:
        """The reply to `message`, whose text is `body`, or None where JSON-RPC wants none."""
        if not isinstance(message, dict):
            return _not_a_request(None)
        # The endpoint keeps no state and asks a bridge nothing, so notifications and responses have nobody to go to.
        if _is_notification_or_response(message):
            return None
        request_id = message.get("id")
        if not isinstance(request_id, int | str) or isinstance(request_id, bool):
            return _not_a_request(None)
        if not isinstance(method := message.get("method"), str):
            return _not_a_request(request_id)
        if method == "subscriptions/listen":
            return refusal(request_id, METHOD_NOT_FOUND, InvalidInput("Remory has no changes to subscribe to."))
        params = message.get("params")
        try:
            reply = self._ask_engine(method, params if isinstance(params, dict) else {}, body)
        except RemoryError as error:
            return refusal(request_id, INTERNAL_ERROR, error)
        except Exception as error:  # the client would otherwise wait for ever
            traceback.print_exc()
            failure = RemoryError(
                "Remory's bridge failed ({kind}).", "See its standard error.", kind=type(error).__name__
            )
            return refusal(request_id, INTERNAL_ERROR, failure)
        # The engine leaves the id out of some refusals, and mends one that is not valid Unicode.
        return reply | {"id": request_id}

    def _ask_engine(self, method: str, params: dict[str, Any], body: bytes) -> Reply:
        is_repeatable = method != "tools/call" or str(params.get("name")) in self._reading_tools
        reply = _reply_in(self._upstream.post(body, self._headers(method, params), repeatable=is_repeatable))
        if method == "tools/list" and "result" in reply:  # a dialect's tools are not in the table
            tools = reply["result"]["tools"]
            self._reading_tools |= {tool["name"] for tool in tools if tool["annotations"].get("readOnlyHint")}
        if method == "initialize" and "result" in reply:
            self._negotiated_version = reply["result"]["protocolVersion"]
        return reply

    def _headers(self, method: str, params: dict[str, Any]) -> dict[str, str]:
        """Returns the HTTP headers for an MCP request.

        Since 2026-07-28 each request names its version, and HTTP repeats its routing; before, a handshake does.
        """
        meta = params.get("_meta")
        mirrored: dict[str, object] = {}
        if isinstance(meta, dict) and _VERSION_KEY in meta:
            mirrored = {"MCP-Protocol-Version": str(meta[_VERSION_KEY]), "Mcp-Method": method}
            if method in _NAMED_BY:
                mirrored["Mcp-Name"] = params.get(_NAMED_BY[method])
        elif method != "initialize":
            mirrored = {"MCP-Protocol-Version": self._negotiated_version}
        headers = {name: _header_value(value) for name, value in mirrored.items() if isinstance(value, str)}
        return headers | {"Accept": "application/json, text/event-stream"}


def _is_notification_or_response(message: dict[str, Any]) -> bool:
    return "id" not in message if "method" in message else "result" in message or "error" in message


def _not_a_request(request_id: int | str | None) -> Reply:
    hint = "Send an object with a `method`, and a string or an integer as its `id`."
    return refusal(request_id, INVALID_REQUEST, InvalidInput("This is not a JSON-RPC request.", hint))


def _header_value(value: str) -> str:
    if _PLAIN_HEADER_VALUE.fullmatch(value):
        return value
    return f"=?base64?{base64.b64encode(well_formed(value).encode()).decode()}?="


def _reply_in(answer: _Response) -> Reply:
    """Returns the JSON-RPC reply in a response, or raises the guard's refusal."""
    try:
        body: Reply = json.loads(answer.body)
        if "jsonrpc" in body:
            return body
        error = RemoryError.from_json(body)
    except (ValueError, KeyError, TypeError):
        error = RemoryError(
            "Remory answered with HTTP status {status}.", "Ask the user to restart it.", status=answer.status
        )
    raise error
