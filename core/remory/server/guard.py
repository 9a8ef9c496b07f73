"""The one guard in front of every route: Host, Origin, bearer token and size."""

import asyncio
import hmac
import os
import re
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from remory.base.endpoint import AGENT_HEADER, DIRECTORY_HEADER
from remory.base.limits import MAX_REQUEST_BYTES
from remory.base.unicode import ENVELOPE_BYTES, request_id, well_formed_json
from remory.engine.engine import Engine
from remory.errors import Forbidden, InvalidInput, RemoryError, TooLarge, Unauthorized
from remory.operations.fields import check_agent_name
from remory.server import oversize
from remory.vault.access import Credentials, token_digest

CREDENTIALS = "remory.credentials"
VECRECALL_REST = "/vecrecall/"
_OPEN_ROUTES = ("/health", f"{VECRECALL_REST}health")
_LOOPBACK = r"(?:127\.0\.0\.1|localhost|\[::1\])"
_MOST_DRAINED = 16 * MAX_REQUEST_BYTES
_DRAIN_PAUSE_SECONDS = 1


def error_response(error: RemoryError, path: str, status: int | None = None) -> JSONResponse:
    headers = {"WWW-Authenticate": "Bearer"} if isinstance(error, Unauthorized) else None
    is_vecrecall = path.startswith(VECRECALL_REST) and not path.endswith(("/mcp", "/sse", "/messages/"))
    body = {"error": str(error)} if is_vecrecall else error.to_json(templates=path.startswith("/api/"))
    return JSONResponse(body, status or error.http_status, headers)


class Guard:
    """ASGI middleware that refuses bad requests, and puts the caller's `Credentials` into the scope of the rest."""

    def __init__(self, app: ASGIApp, engine: Engine, owner_token: str, port: int) -> None:
        self._app = app
        self._engine = engine
        self._owner_digest = token_digest(owner_token)
        self._host = re.compile(rf"{_LOOPBACK}(?::\d+)?", re.IGNORECASE)
        # Remory serves no pages, and a page on another local port is a stranger's.
        self._origin = re.compile(rf"http://{_LOOPBACK}:{port}", re.IGNORECASE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        try:
            self._check_address(headers)
            if scope["path"] in _OPEN_ROUTES and scope["method"] in ("GET", "HEAD"):
                return await self._app(scope, receive, send)
            scope[CREDENTIALS] = self._authenticate(headers)
            body = await _read_body(scope, headers, receive)
        except TooLarge:
            is_mcp = scope["path"].endswith("/mcp")
            refusal = oversize.refusal() if is_mcp else error_response(oversize.too_large(), scope["path"])
            return await refusal(scope, receive, send)
        except RemoryError as error:
            return await error_response(error, scope["path"])(scope, receive, send)
        except ClientDisconnect:
            return None
        kept = [
            (name, value) for name, value in scope["headers"] if name not in (b"content-length", b"transfer-encoding")
        ]
        scope["headers"] = [*kept, (b"content-length", b"%d" % len(body))]
        return await self._app(scope, replaying(body, receive), send)

    def _check_address(self, headers: Headers) -> None:
        if not self._host.fullmatch(", ".join(headers.getlist("host"))):
            raise Forbidden("Remory answers only to the host 127.0.0.1 or localhost.", "Use the url in endpoint.json.")
        if not all(map(self._origin.fullmatch, headers.getlist("origin"))):
            raise Forbidden("Web pages may not call Remory.", "Send the request without an Origin header.")

    def _authenticate(self, headers: Headers) -> Credentials:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        hint = "Send `Authorization: Bearer TOKEN`; `remory agents token NAME` issues one."
        if scheme.lower() != "bearer" or not token.strip():
            raise Unauthorized("The request has no token.", hint)
        digest = token_digest(token.strip())
        if hmac.compare_digest(digest, self._owner_digest):
            return Credentials(agent=_agent(headers), directory=_directory(headers))
        if self._engine.knows_token(digest):
            return Credentials(token_digest=digest, directory=_directory(headers))
        raise Unauthorized("The token is wrong, revoked, or from an earlier start.", hint)


def _agent(headers: Headers) -> str | None:
    try:
        return check_agent_name(unquote(headers[AGENT_HEADER])) if AGENT_HEADER in headers else None
    except ValueError as error:
        raise InvalidInput(
            "{agent_header} is wrong: {error}.",
            "Use a name such as claude-code.",
            agent_header=AGENT_HEADER,
            error=error,
        ) from None


def _directory(headers: Headers) -> Path | None:
    path = unquote_to_bytes(headers.get(DIRECTORY_HEADER, "").encode("latin-1"))
    if b"\0" in path or len(path) > 4096:
        raise InvalidInput(
            "{directory_header} is not a folder's path.",
            "Send a full path, percent-encoded.",
            directory_header=DIRECTORY_HEADER,
        )
    return Path(os.fsdecode(path)) if path else None


async def _read_body(scope: Scope, headers: Headers, receive: Receive) -> bytes:
    """Returns the body, as valid Unicode.

    What is over the limit is read and dropped: a client that is cut off while sending never sees the reason.
    """
    declared = int(headers.get("content-length", 0))
    if declared > _MOST_DRAINED or (declared > MAX_REQUEST_BYTES and "expect" in headers):
        raise oversize.too_large()
    kept = ENVELOPE_BYTES if declared > MAX_REQUEST_BYTES else MAX_REQUEST_BYTES
    body, tail, size, more = bytearray(), b"", 0, True
    while more and size <= _MOST_DRAINED:
        try:
            async with asyncio.timeout(_DRAIN_PAUSE_SECONDS if max(declared, size) > MAX_REQUEST_BYTES else None):
                message = await receive()
        except TimeoutError:
            raise oversize.too_large() from None
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        part, more = message.get("body", b""), message.get("more_body", False)
        size += len(part)
        tail = (tail + part[-ENVELOPE_BYTES:])[-ENVELOPE_BYTES:]
        if len(body) < kept:
            body += part
    if size <= MAX_REQUEST_BYTES:
        return well_formed_json(bytes(body))
    return oversize.stand_in(scope["path"], request_id(bytes(body[:ENVELOPE_BYTES]), tail))


def replaying(body: bytes, receive: Receive) -> Receive:
    pending: list[Message] = [{"type": "http.request", "body": body, "more_body": False}]

    async def replay() -> Message:
        return pending.pop() if pending else await receive()

    return replay
