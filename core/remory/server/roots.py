"""Asking an MCP client that sends no folder for its roots, in the way that its transport and version allow."""

import asyncio
import contextlib
import dataclasses
import json
import secrets
from pathlib import Path
from typing import Any

import anyio
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
from pydantic import ValidationError
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from remory.base.roots import LIST_ROOTS, ROOTS_CHANGED, WAIT_SECONDS, folder_among, offers_roots
from remory.server.guard import CREDENTIALS, replaying
from remory.store.projects import place_of
from remory.vault.access import Credentials

_SESSION_HEADER = "mcp-session-id"
_SESSIONS_KEPT = 1000
_STREAM_HEADERS = [(b"content-type", b"text/event-stream"), (b"cache-control", b"no-cache")]


async def with_roots(
    context: ServerRequestContext[Any, Any], call: types.InputResponseRequestParams, credentials: Credentials
) -> Credentials | types.InputRequiredResult:
    """Returns the credentials with a folder, or a result that has the client call again with its roots.

    This serves SSE, and the versions without a handshake. `RootsOverHttp` serves the others.
    """
    capabilities = context.session.client_capabilities
    if not capabilities or capabilities.roots is None or (credentials.directory and place_of(credentials.directory)):
        return credentials
    result: object = None
    if context.protocol_version not in HANDSHAKE_PROTOCOL_VERSIONS:
        if call.input_responses is None:
            return types.InputRequiredResult(input_requests={LIST_ROOTS: types.ListRootsRequest()})
        result = call.input_responses.get(LIST_ROOTS)
    elif context.session.can_send_request:
        with anyio.move_on_after(WAIT_SECONDS), contextlib.suppress(MCPError, ValidationError):
            result = await context.session.send_request(types.ListRootsRequest(), types.ListRootsResult)
    if not isinstance(result, types.ListRootsResult):
        return credentials
    return dataclasses.replace(credentials, directory=folder_among(result.model_dump(mode="json")))


class RootsOverHttp:
    """Wraps the stateless endpoint. A client with roots gets a session id, and is asked within its first call.

    Any id is taken, and one that is new is asked again. The SDK's sessions would end with the engine, or when idle.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._folders: dict[tuple[Credentials, str], Path | None] = {}
        self._asked: dict[tuple[Credentials, str], asyncio.Future[object]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        caller: Credentials = scope[CREDENTIALS]
        if caller.directory or scope["method"] != "POST":
            return await self._app(scope, receive, send)
        body = (await receive())["body"]  # the guard gives it whole
        receive, headers = replaying(body, receive), Headers(scope=scope)
        try:
            message = json.loads(body)
        except (ValueError, RecursionError):
            message = None
        if offers_roots(message):
            return await self._app(scope, receive, _with_session_id(send))
        session = (caller, headers.get(_SESSION_HEADER, "")[:100])
        match message if session[1] else None:
            case {"method": "tools/call" | "prompts/get", "id": _}:
                if session not in self._folders and "text/event-stream" in headers.get("accept", ""):
                    send = await self._ask(session, send)
                scope[CREDENTIALS] = dataclasses.replace(caller, directory=self._folders.get(session))
            case {"method": method}:
                if method == ROOTS_CHANGED:
                    self._folders.pop(session, None)
            case {"id": str(id), **rest} if (answer := self._asked.get((caller, id))) and not answer.done():
                answer.set_result(rest.get("result"))
        return await self._app(scope, receive, send)

    async def _ask(self, session: tuple[Credentials, str], send: Send) -> Send:
        """Begins the response as a stream, and asks on it. Returns what sends the call's reply as its last event."""

        async def send_event(data: bytes, *, is_last: bool) -> None:
            event = b"event: message\ndata: %b\n\n" % data
            await send({"type": "http.response.body", "body": event, "more_body": not is_last})

        async def send_reply(message: Message) -> None:
            if message["type"] == "http.response.body":
                await send_event(message["body"], is_last=True)

        question = (session[0], secrets.token_hex(8))
        answer = self._asked[question] = asyncio.get_running_loop().create_future()
        try:
            await send({"type": "http.response.start", "status": 200, "headers": _STREAM_HEADERS})
            request = {"jsonrpc": "2.0", "id": question[1], "method": LIST_ROOTS}
            await send_event(json.dumps(request).encode(), is_last=False)
            await asyncio.wait([answer], timeout=WAIT_SECONDS)
        finally:
            del self._asked[question]
        if len(self._folders) >= _SESSIONS_KEPT:
            del self._folders[next(iter(self._folders))]
        self._folders[session] = folder_among(answer.result() if answer.done() else None)
        return send_reply


def _with_session_id(send: Send) -> Send:
    async def send_with_id(message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*message["headers"], (_SESSION_HEADER.encode(), secrets.token_hex(16).encode())]
        await send(message)

    return send_with_id
