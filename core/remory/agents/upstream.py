"""Posting to whichever engine is running now, across its restarts."""

import contextlib
import http.client
import threading
import time
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

from remory.base.endpoint import Endpoint, find_engine
from remory.base.home import Home
from remory.client.launch import ensure_engine
from remory.errors import Unreachable

_NETWORK_ERRORS = (OSError, http.client.HTTPException)
_ANSWER_SECONDS = 300
_RECONNECT_SECONDS = 30
_PAUSE_SECONDS = 0.1
# A request that itself brings the engine down must not do so for ever.
_MAX_DELIVERIES = 3


@dataclass(frozen=True)
class Answer:
    status: int
    body: bytes


class _NotDelivered(Exception):
    """The engine cannot have acted on the request."""


class _NotAnswered(Exception):
    """The engine may have acted on the request."""


class Upstream:
    def __init__(self, home: Home, path: str, agent: str, directory: Path | None) -> None:
        self._home = home
        self._path = path
        self._agent = agent
        self._directory = directory
        self._finding = threading.Lock()

    def post(self, body: bytes, headers: dict[str, str], *, repeatable: bool) -> Answer:
        deadline = None
        deliveries = 0
        while True:
            try:
                return self._post_once(body, headers)
            except _NotDelivered as error:
                deadline = deadline or time.monotonic() + _RECONNECT_SECONDS
                if time.monotonic() > deadline:
                    raise Unreachable(
                        f"Remory's engine takes no requests ({error}).", "Ask the user to restart Remory."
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
                        "Remory's engine keeps stopping before it answers.", f"The log is {self._home.log}."
                    ) from error
            time.sleep(_PAUSE_SECONDS)

    def _post_once(self, body: bytes, headers: dict[str, str]) -> Answer:
        endpoint = self._current_endpoint()
        headers = headers | endpoint.headers(agent=self._agent, directory=self._directory)
        with contextlib.closing(endpoint.connection(_ANSWER_SECONDS)) as connection:
            try:
                connection.request("POST", self._path, body, headers)
            except _NETWORK_ERRORS as error:
                raise _NotDelivered(error) from error
            try:
                with connection.getresponse() as response:
                    answer = Answer(response.status, response.read())
            except TimeoutError as error:
                raise Unreachable(
                    f"Remory's engine gave no answer in {_ANSWER_SECONDS} seconds, and may still carry this out.",
                    "Ask the user to restart Remory.",
                ) from error
            except _NETWORK_ERRORS as error:
                raise _NotAnswered from error
        if answer.status == HTTPStatus.UNAUTHORIZED and find_engine(self._home) != endpoint:
            raise _NotDelivered("its token has changed")
        return answer

    def _current_endpoint(self) -> Endpoint:
        """Never cached: once an engine has gone, anyone might be listening on its port."""
        with self._finding:
            return ensure_engine(self._home).endpoint
