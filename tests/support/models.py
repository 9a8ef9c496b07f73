"""The real models, installed once for all test runs, and a stand-in for an embedding endpoint."""

import hashlib
import json
import os
import re
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self

import filelock
import numpy as np

from remory.errors import RemoryError
from remory.models.catalogue import PublishedFile, PublishedModel
from remory.models.download import download
from remory.models.install import install, install_with_reader, installed

# Resolved on import, because tests move HOME and the XDG folders.
_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
_MODELS = Path(os.environ.get("REMORY_TEST_MODELS") or _CACHE / "remory" / "test-models").absolute()
_SMOLLM = PublishedModel(
    repository="HuggingFaceTB/SmolLM2-135M-Instruct",
    revision="12fd25f77366fa6b3b4b768ec3050bf629380bac",
    files=(
        PublishedFile("config.json", 861, "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"),
        PublishedFile("tokenizer.json", 2_104_556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
        PublishedFile(
            "tokenizer_config.json", 3764, "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df"
        ),
        PublishedFile(
            "model.safetensors", 269_060_552, "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"
        ),
    ),
    installed_size=145_000_000,
)


def shared_models() -> Path:
    """A model folder with the default embedder, reader and reranker. Tests must not change it."""
    install_with_reader("embedder", _MODELS)
    install("reranker", _MODELS)
    return _MODELS


def smollm() -> Path:
    """A real chat model. It is not installed as one, so only the tests that ask for it run it."""
    target = _MODELS / "decoders" / f"{_SMOLLM.name}.gguf"
    target.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(target.with_suffix(".lock")):
        if not target.exists():
            from tests.support.decoder import convert_decoder

            folder = target.with_suffix(".download")
            download(_SMOLLM, folder, lambda done, total: None)
            convert_decoder(folder, folder / target.name)
            (folder / target.name).replace(target)
            shutil.rmtree(folder)
    return target


class QuietHandler(BaseHTTPRequestHandler):
    def reply(self, status: int, body: bytes = b"", headers: dict[str, str] | None = None) -> None:
        self.send_response(status)
        for name, value in ({"Content-Length": str(len(body))} | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:  # the client may give up first
            self.close_connection = True

    def log_message(self, format: str, *args: Any) -> None:
        pass


class LoopbackServer(ThreadingHTTPServer):
    """Serves at `url` for the length of a `with` block."""

    def __init__(self, handler: type[BaseHTTPRequestHandler]) -> None:
        super().__init__(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class EmbeddingServer(LoopbackServer):
    """An OpenAI-compatible `/v1/embeddings`. Texts that share words get similar vectors, in a space for each model.

    Its attributes may be changed while it runs:
    `failure` is a status for every request; `refused_word` gets any request that holds it a 500 that quotes it;
    `raw_reply` replaces the body; clearing `released` holds replies back. `requests` has the bodies received.
    """

    def __init__(self, dimension: int = 64, model: str = "mock-embedder", failure: int = 0, api_key: str = "") -> None:
        super().__init__(_EmbeddingHandler)
        self.dimension = dimension
        self.model = model
        self.failure = failure
        self.api_key = api_key
        self.refused_word = ""
        self.raw_reply = b""
        self.most_inputs = 2048
        self.requests: list[dict[str, Any]] = []
        self.released = threading.Event()
        self.released.set()

    def __exit__(self, *_: object) -> None:
        self.released.set()
        super().__exit__()

    @property
    def texts(self) -> list[str]:
        return [text for request in self.requests for text in request["input"]]

    def vector(self, text: str) -> list[float]:
        total = np.zeros(self.dimension)
        for word in re.findall(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+", text.lower()) or [""]:
            seed = hashlib.sha256(f"{self.model} {word}".encode()).digest()
            total += np.random.default_rng(int.from_bytes(seed[:8])).standard_normal(self.dimension)
        return total.tolist()


class _EmbeddingHandler(QuietHandler):
    server: EmbeddingServer

    def do_POST(self) -> None:
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        server.released.wait()
        if status := self._refusal(request):
            self.reply(status, json.dumps({"error": {"message": f"cannot embed {request['input']}"}}).encode())
            return
        data = [{"index": index, "embedding": server.vector(text)} for index, text in enumerate(request["input"])]
        body = {"object": "list", "model": server.model, "data": data[::-1]}  # the order is not promised
        self.reply(200, server.raw_reply or json.dumps(body).encode(), {"Content-Type": "application/json"})

    def _refusal(self, request: dict[str, Any]) -> int:
        server = self.server
        if server.api_key and self.headers["Authorization"] != f"Bearer {server.api_key}":
            return 401
        if self.path != "/v1/embeddings" or request["model"] != server.model:
            return 404
        if not all(request["input"]) or len(request["input"]) > server.most_inputs:
            return 400
        if server.refused_word and any(server.refused_word in text for text in request["input"]):
            return 500
        return server.failure


if __name__ == "__main__":
    if len(installed(_MODELS)) < 3:
        print(f"Downloading the tests' models into {_MODELS}")
    try:
        shared_models()
        smollm()
    except RemoryError as error:
        raise SystemExit(str(error)) from error
