"""An embedder behind an OpenAI-compatible `/v1/embeddings`, such as Ollama's."""

import hashlib
import threading
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice

import httpx2
import numpy as np

from remory.errors import ModelError
from remory.models.base import ModelUnavailable, unit_length
from remory.models.network import endpoint_url, http_client, remote_host, without_secrets
from remory.phrase import Phrase
from remory.text.chunks import Chunk, Vector, readable, split

# The model's tokenizer is unknown. This many bytes of prose in any language fit 256 tokens, and of base64, 512.
_CHUNK_BYTES = 600
_BATCH = 16  # small, because a query waits behind a batch on a server that does one thing at a time
_QUERY_TIMEOUT = 30  # the server may have to load its model first
_BATCH_TIMEOUT = 120
_CHECK_SETTINGS = "Check that it is running, and the settings embedding.base_url and embedding.model."
_STATUS_HINTS = {
    401: "Check the setting embedding.api_key.",
    403: "Check the setting embedding.api_key.",
    404: _CHECK_SETTINGS,
    429: "It is busy, or its quota is spent. Try again later.",
}


class EndpointEmbedder:
    def __init__(self, base_url: str, model: str, api_key: str) -> None:
        self._url = endpoint_url(base_url, "/embeddings", "embedding.base_url")
        self._address = without_secrets(self._url)
        self.remote_host = remote_host(self._url)
        self._model = model
        if not (api_key.isascii() and api_key.strip().isprintable()):
            raise ModelError("The API key holds characters that HTTP cannot carry.", _STATUS_HINTS[401])
        self._headers = {"Authorization": f"Bearer {api_key.strip()}"} if api_key.strip() else {}
        self.name = model or self._url.netloc.decode()
        # The address counts too: some servers answer with their one model, whichever is asked for.
        self.fingerprint = "endpoint:" + hashlib.sha256(f"{self._address} {model}".encode()).hexdigest()[:32]
        self._lock = threading.Lock()
        self._client: httpx2.Client | None = None
        self._closed: Future[httpx2.Response] = Future()
        self._dimension = 0
        self._batch = _BATCH

    def warm_up(self) -> None:
        """Nothing to do: the model is the server's to load."""

    def embed_query(self, text: str) -> Vector:
        _, end = next(split(text, _CHUNK_BYTES, _fits))
        return self._embed([text[:end]], _QUERY_TIMEOUT)[0]

    def embed_texts(self, texts: Sequence[str]) -> list[list[Chunk]]:
        spans = [(index, *span) for index, text in enumerate(texts) for span in split(text, _CHUNK_BYTES, _fits)]
        chunks: list[list[Chunk]] = [[] for _ in texts]
        remaining = iter(spans)
        while batch := list(islice(remaining, self._batch)):
            vectors = self._embed([texts[index][start:end] for index, start, end in batch], _BATCH_TIMEOUT)
            for (index, start, end), vector in zip(batch, vectors, strict=True):
                chunks[index].append(Chunk(start, end, vector))
        return chunks

    def close(self) -> None:
        with self._lock:
            if not self._closed.done():
                self._closed.set_exception(ModelUnavailable("The embedder was closed.", "Try again."))
            if self._client:
                self._client.close()

    def _embed(self, texts: list[str], timeout: float) -> list[Vector]:
        response = self._post([readable(text) or "." for text in texts], timeout)  # servers refuse empty input
        if response.is_success:
            return self._vectors(response, len(texts))
        if response.status_code not in _STATUS_HINTS and len(texts) > 1:
            # Some servers limit the inputs or tokens of a request, and each says so in its own way.
            half = (len(texts) + 1) // 2
            vectors = self._embed(texts[:half], timeout) + self._embed(texts[half:], timeout)
            if response.is_client_error:
                self._batch = min(self._batch, half)
            return vectors
        # The body stays out of the message, since it may quote the text.
        message = Phrase(
            "The embedding endpoint {address} answered with status {status_code}.",
            address=self._address,
            status_code=response.status_code,
        )
        # Servers disagree on which status blames the input, so see whether a harmless one gets through.
        if response.status_code not in _STATUS_HINTS and self._post(["hello"], timeout).is_success:
            raise ModelError(message, "It accepts other texts. Its log may say what is wrong with this one.")
        raise ModelUnavailable(message, _STATUS_HINTS.get(response.status_code, _CHECK_SETTINGS))

    def _post(self, texts: list[str], timeout: float) -> httpx2.Response:
        """Sends from another thread, because nothing portable interrupts a blocked socket on `close`."""
        reply: Future[httpx2.Response] = Future()
        body = {"model": self._model, "input": texts, "encoding_format": "float"}

        def send() -> None:
            try:
                reply.set_result(self._connect().post(self._url, json=body, headers=self._headers, timeout=timeout))
            except Exception as error:
                message = Phrase(
                    "Cannot reach the embedding endpoint {address}: {kind}.",
                    address=self._address,
                    kind=type(error).__name__,
                )
                reply.set_exception(ModelUnavailable(message, _CHECK_SETTINGS))

        threading.Thread(target=send, name="remory-endpoint", daemon=True).start()
        wait([reply, self._closed], return_when=FIRST_COMPLETED)
        return (self._closed if self._closed.done() else reply).result()

    def _connect(self) -> httpx2.Client:
        with self._lock:
            if self._closed.done():
                self._closed.result()
            self._client = self._client or http_client(self._url, _BATCH_TIMEOUT)
            return self._client

    def _vectors(self, response: httpx2.Response, count: int) -> list[Vector]:
        try:
            items = sorted(response.json()["data"], key=lambda item: item.get("index", 0))
            vectors = np.array([item["embedding"] for item in items], dtype=np.float32)
        except (AttributeError, LookupError, TypeError, ValueError):
            vectors = np.empty(0, dtype=np.float32)
        if vectors.ndim != 2 or len(vectors) != count or not vectors.size:
            raise ModelUnavailable(
                "{address} did not answer with one embedding for each text.", _CHECK_SETTINGS, address=self._address
            )
        self._dimension = self._dimension or vectors.shape[1]
        if vectors.shape[1] != self._dimension:
            raise ModelUnavailable(
                "{address} now gives {shape} dimensions where it gave {dimension}.",
                "Its model has changed. Put the new model's name in the setting embedding.model.",
                address=self._address,
                shape=vectors.shape[1],
                dimension=self._dimension,
            )
        return [unit_length(vector) for vector in vectors]


def _fits(text: str) -> bool:
    return len(text.encode(errors="replace")) <= _CHUNK_BYTES
