"""The `Client` protocol that every front end uses, and its implementation over HTTP."""

import contextlib
import http.client
import json
import socket
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol, cast

from remory.base.endpoint import NETWORK_ERRORS, Endpoint
from remory.errors import RemoryError, Unreachable
from remory.operations.base import Operation, ResultT
from remory.operations.vault import Event


class Client(Protocol):
    def run(self, request: Operation[ResultT]) -> ResultT:
        """Runs an operation, or raises a RemoryError. Build requests from a person's input with `parse`."""
        ...


class HttpClient:
    """A client for an engine in another process.

    Safe to share between threads: each call has a connection of its own.
    """

    def __init__(
        self,
        endpoint: Endpoint,
        *,
        agent: str | None = None,
        directory: Path | None = None,
        timeout: float | None = None,
    ) -> None:
        self.endpoint, self._timeout = endpoint, timeout
        self._headers = endpoint.headers(agent=agent, directory=directory)

    def run(self, request: Operation[ResultT]) -> ResultT:
        body = request.model_dump_json(exclude_unset=True).encode()
        try:
            with contextlib.closing(self.endpoint.connection(self._timeout)) as connection:
                connection.request("POST", f"/api/{request.operation}", body, self._headers)
                with connection.getresponse() as response:
                    _raise_if_refused(response)
                    return cast(ResultT, request.result.model_validate_json(response.read()))
        except NETWORK_ERRORS as error:
            raise _gone(error) from error

    def acting_as(self, agent: str | None, directory: Path | None) -> "HttpClient":
        return HttpClient(self.endpoint, agent=agent, directory=directory)

    def events(self) -> "EventStream":
        return EventStream(self.endpoint)


class EventStream:
    """The engine's events, to iterate over. It ends when the engine stops, or another thread calls `close`."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._connection = endpoint.connection()
        try:
            self._connection.request("GET", "/api/events", headers=endpoint.headers())
            self._socket = self._connection.sock
            self._response = self._connection.getresponse()
        except NETWORK_ERRORS as error:
            self._connection.close()
            raise _gone(error) from error

    def __iter__(self) -> Iterator[Event]:
        with contextlib.closing(self._connection), self._response, contextlib.suppress(*NETWORK_ERRORS):
            _raise_if_refused(self._response)
            for line in self._response:
                if line.startswith(b"data:") and line.endswith(b"\n"):
                    yield Event.model_validate_json(line.removeprefix(b"data:"))

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)


def _raise_if_refused(response: http.client.HTTPResponse) -> None:
    if response.status < 400:
        return
    try:
        refusal = RemoryError.from_json(json.loads(response.read()))
    except (ValueError, KeyError, TypeError):
        refusal = RemoryError(
            "Remory answered with HTTP status {status}.", "Restart it and try again.", status=response.status
        )
    raise refusal


def _gone(error: Exception) -> Unreachable:
    return Unreachable("Remory's engine stopped answering ({error}).", "Start it again with `remory`.", error=error)
