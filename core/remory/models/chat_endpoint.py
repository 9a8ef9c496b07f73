"""A chat model behind a web address."""

import asyncio
import contextlib
import hashlib
import json
import re
import ssl
from collections.abc import Callable
from functools import cached_property

import httpx2

from remory.errors import ModelError
from remory.models.base import BadAnswer, CutOff, ModelUnavailable
from remory.models.chat_protocols import PROTOCOLS, Body, Exchange, Fallback
from remory.models.json_answers import parse_answer
from remory.models.network import can_be_tunnelled, endpoint_url, remote_host, without_secrets
from remory.models.prompt import Question, escape_special_tokens
from remory.phrase import Phrase
from remory.text.chunks import readable
from remory.text.tokens import estimate_tokens

_CHECK_IN_SECONDS = 0.05
_LARGEST_REPLY = 4 << 20
_FRAMING_TOKENS = 64
_LEAST_ROOM = 256
_THINKING_TOKENS = 8000
_REFUSED = (400, 422)
_UNBROKEN = re.compile(r"[!-~]{24,}")
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|too long|too many tokens")
_CHECK_SETTINGS = "Check that it is running, and the settings view_llm.base_url, view_llm.provider and view_llm.model."
_CHECK_KEY = "Check the setting view_llm.api_key."
_STATUS_HINTS = {
    401: _CHECK_KEY,
    402: "Its credit is spent.",
    403: _CHECK_KEY,
    404: _CHECK_SETTINGS,
    405: _CHECK_SETTINGS,
    **dict.fromkeys((429, 502, 503, 504, 529), "It is busy, or its quota is spent. Remory tries again later."),
    **dict.fromkeys((301, 302, 303, 307, 308), "Remory follows no redirect. Put the new address in view_llm.base_url."),
}


class EndpointChat:
    """A chat model behind an HTTP API. It remembers the fallbacks, and the room to think, that it needed."""

    def __init__(
        self, base_url: str, model: str, *, provider: str, api_key: str, api_version: str, context_tokens: int
    ) -> None:
        self._protocol = PROTOCOLS[provider]
        self._url = endpoint_url(base_url, self._protocol.route, "view_llm.base_url")
        if not all(value.isascii() and value.strip().isprintable() for value in (api_key, api_version)):
            raise ModelError("The API key or version holds characters that HTTP cannot carry.", _CHECK_KEY)
        headers = self._protocol.headers(api_key.strip(), api_version.strip())
        self._headers = {name: value for name, value in headers.items() if value}
        self._model = readable(model)
        self._context_tokens = context_tokens
        self._applied: set[Fallback] = set()
        self._asks_not_to_think, self._thinking_tokens = True, 0
        self._is_closed = False
        self.name = self._model or self._url.netloc.decode()
        self.location = without_secrets(self._url)
        self.remote_host = remote_host(self._url)
        self.fingerprint = "endpoint:" + hashlib.sha256(f"{self.location} {self._model}".encode()).hexdigest()[:32]

    def answer(self, question: Question, check_in: Callable[[], None]) -> str:
        # Only a coroutine can be stopped halfway, which drops the connection and so stops the server too.
        with contextlib.closing(asyncio.new_event_loop()) as loop:
            try:
                return loop.run_until_complete(self._watched(question, check_in))
            finally:
                loop.run_until_complete(loop.shutdown_asyncgens())

    def close(self) -> None:
        self._is_closed = True

    async def _watched(self, question: Question, check_in: Callable[[], None]) -> str:
        work = asyncio.ensure_future(self._ask(question))
        try:
            while not work.done():
                check_in()
                if self._is_closed:
                    raise ModelUnavailable("The chat model was closed.", "Try again.")
                await asyncio.wait([work], timeout=_CHECK_IN_SECONDS)
            return work.result()
        finally:
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)

    async def _ask(self, question: Question) -> str:
        """Ask, and if the answer is cut off, once more with room to think: not every model can be told not to."""
        try:
            return await self._ask_with(question, self._thinking_tokens)
        except CutOff:
            if self._thinking_tokens:
                raise
        try:
            answer = await self._ask_with(question, _THINKING_TOKENS)
        except ModelUnavailable:
            raise
        except ModelError as error:  # such as that the server has no such room
            raise error if isinstance(error, BadAnswer) else CutOff() from None
        self._thinking_tokens = _THINKING_TOKENS
        return answer

    async def _ask_with(self, question: Question, thinking_tokens: int) -> str:
        is_wrapped = question.schema.get("type") != "object"  # providers take no other kind at the top
        schema = _wrapped(question.schema) if is_wrapped else question.schema
        described = escape_special_tokens(readable(json.dumps(schema, ensure_ascii=False)))
        system = f"Answer with one JSON object that follows this schema, and nothing else: {described}"
        room = self._context_tokens - min(question.max_tokens, self._context_tokens // 2) - _FRAMING_TOKENS
        room -= min(count_tokens(system), room // 2)
        applied, asks_not_to_think = set(self._applied), self._asks_not_to_think
        while True:
            exchange = Exchange(
                system, question.turns(count_tokens, room), schema, question.max_tokens + thinking_tokens
            )
            body = self._body(exchange, question.temperature, applied)
            status, reply = await self._post(body | self._protocol.no_thinking if asks_not_to_think else body)
            if status == httpx2.codes.OK:
                self._applied, self._asks_not_to_think = applied, asks_not_to_think
                return _unwrapped(self._read(reply)) if is_wrapped else self._read(reply)
            # The complaint stays out of every message, since it may quote the text.
            message = Phrase(
                "The chat endpoint {location} answered with status {status}.", location=self.location, status=status
            )
            if status in _STATUS_HINTS:
                raise ModelUnavailable(message, _STATUS_HINTS[status])
            complaint = reply.decode(errors="replace").lower()
            left = [each for each in self._protocol.fallbacks if each not in applied]
            if (status == httpx2.codes.CONTENT_TOO_LARGE or _TOO_LONG.search(complaint)) and room > _LEAST_ROOM:
                room //= 2
            elif fitting := [each for each in left if any(word in complaint for word in each.words)]:
                applied.add(fitting[0])
            elif asks_not_to_think and status in _REFUSED:  # servers word that in too many ways to match
                asks_not_to_think = False
            else:
                raise ModelError(
                    message, Phrase("Its log may say why. {check_settings}", check_settings=Phrase(_CHECK_SETTINGS))
                )

    def _body(self, exchange: Exchange, temperature: float, applied: set[Fallback]) -> Body:
        body = {"model": self._model, "temperature": temperature} | self._protocol.request(exchange)
        for fallback in self._protocol.fallbacks:
            if fallback in applied:
                fallback.apply(body)
        return body

    async def _post(self, body: Body) -> tuple[int, bytes]:
        content, received = json.dumps(body).encode(), bytearray()
        headers = self._headers | {"Content-Type": "application/json"}
        try:
            async with (
                self._client() as client,
                client.stream("POST", self._url, content=content, headers=headers) as response,
            ):
                async for block in response.aiter_bytes():
                    received += block
                    if len(received) > _LARGEST_REPLY:
                        raise BadAnswer("The chat endpoint's reply is far too long.")
        except (httpx2.HTTPError, ImportError, OSError, ValueError) as error:  # the last three: proxies, certificates
            message = Phrase(
                "Cannot reach the chat endpoint {location}: {kind}.", location=self.location, kind=type(error).__name__
            )
            raise ModelUnavailable(message, _CHECK_SETTINGS) from None
        return response.status_code, bytes(received)

    def _client(self) -> httpx2.AsyncClient:
        """Make a client that uses a proxy only to tunnel HTTPS to another machine, since it could read plain HTTP."""
        return httpx2.AsyncClient(
            transport=None if can_be_tunnelled(self._url) else httpx2.AsyncHTTPTransport(verify=self._certificates),
            verify=self._certificates,
            timeout=httpx2.Timeout(None, connect=10),
            follow_redirects=False,
        )

    @cached_property
    def _certificates(self) -> ssl.SSLContext:
        return httpx2.create_ssl_context()

    def _read(self, reply: bytes) -> str:
        try:
            return self._protocol.read(json.loads(reply))
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
            raise ModelUnavailable(
                "{location} did not answer as a chat model does.", _CHECK_SETTINGS, location=self.location
            ) from None


def count_tokens(text: str) -> int:
    """Estimate tokens for an unknown tokenizer. Keys, hashes and base64 take up to one for each character."""
    return estimate_tokens(text) + sum(map(len, _UNBROKEN.findall(text))) * 3 // 4


def _wrapped(schema: Body) -> Body:
    definitions: Body = {key: schema[key] for key in ("$defs", "definitions") if key in schema}
    return {"type": "object", "properties": {"answer": schema}, "required": ["answer"], **definitions}


def _unwrapped(text: str) -> str:
    value = parse_answer(text)
    return json.dumps(value["answer"] if isinstance(value, dict) and list(value) == ["answer"] else value)
