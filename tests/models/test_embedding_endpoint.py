import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import numpy as np
import pytest

from remory.errors import ModelError
from remory.models.base import ModelUnavailable
from remory.models.local import open_embedder
from tests.support.models import EmbeddingServer


@pytest.fixture
def server():
    with EmbeddingServer() as running:
        yield running


@pytest.fixture
def connect(server, home):
    with ExitStack() as opened:

        def connect(url=server.url, model=server.model, key=""):
            embedder = open_embedder(home.models, endpoint=url, endpoint_model=model, api_key=key)
            return opened.enter_context(closing(embedder))

        yield connect


def expected_vector(server, text):
    return np.array(server.vector(text)) / np.linalg.norm(server.vector(text))


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/embeddings"])
def test_every_spelling_of_the_address_is_the_same_embedder(server, connect, path):
    embedder = connect(server.url + path)
    assert embedder.fingerprint == connect().fingerprint != connect(model="another").fingerprint
    assert server.requests == []
    assert np.allclose(embedder.embed_query("hello"), expected_vector(server, "hello"), atol=1e-6)


@pytest.mark.parametrize("url", ["localhost:11434", "ftp://localhost", "http://", "http://localhost:port"])
def test_a_malformed_address_is_refused(connect, url):
    with pytest.raises(ModelError, match="not a web address"):
        connect(url)


def test_long_texts_are_cut_and_each_chunk_gets_its_own_vector(server, connect):
    texts = [" ".join(f"Sentence {number}." for number in range(2000)), "杭州" * 3000, "", "a\0b\ud800"]
    embedder = connect()
    results = embedder.embed_texts(texts)
    embedder.embed_query(texts[0])

    assert max(len(text.encode()) for text in server.texts) <= 600
    for text, chunks in zip(texts, results, strict=True):
        assert "".join(text[chunk.start : chunk.end] for chunk in chunks) == text
        for chunk in chunks:
            assert np.allclose(chunk.vector, expected_vector(server, text[chunk.start : chunk.end]), atol=1e-6)


def test_the_key_is_sent_and_never_shown(server, connect):
    server.api_key = "right"
    assert connect(key="right\n").embed_query("a").shape == (64,)
    with pytest.raises(ModelUnavailable, match=r"embedding\.api_key") as refusal:
        connect(server.url.replace("//", "//me:hunter2@"), key="hunter2").embed_query("a")
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("is_loopback", [True, False])
def test_plain_http_bypasses_the_proxy(connect, monkeypatch, is_loopback):
    monkeypatch.setattr("remory.models.network._is_loopback", lambda host: is_loopback)
    with EmbeddingServer() as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url)
        assert connect().embed_query("private").shape == (64,)
        assert proxy.requests == []


@pytest.mark.parametrize("status", [400, 404, 429, 500, 503])
def test_a_failing_endpoint_is_unavailable_until_it_recovers(server, connect, status):
    embedder, server.failure = connect(), status
    with pytest.raises(ModelUnavailable, match=f"status {status}"):
        embedder.embed_texts(["a"])
    server.failure = 0
    assert len(embedder.embed_texts(["a"])[0]) == 1


def test_one_refused_text_is_told_from_a_failing_endpoint_and_not_quoted(server, connect):
    server.refused_word = "private"
    with pytest.raises(ModelError) as refusal:
        connect().embed_texts(["a private text"])
    assert type(refusal.value) is ModelError
    assert "private" not in str(refusal.value)


@pytest.mark.parametrize("limit", [10, 5, 1])
def test_a_refused_batch_is_split_and_later_ones_fit(server, connect, limit):
    embedder, texts, server.most_inputs = connect(), [f"text {number}" for number in range(37)], limit
    for text, (chunk,) in zip(texts, embedder.embed_texts(texts), strict=True):
        assert np.allclose(chunk.vector, expected_vector(server, text), atol=1e-6)
    server.requests.clear()
    embedder.embed_texts(texts)
    assert server.texts == texts


def test_a_stopped_endpoint_is_unavailable(server, connect):
    server.shutdown()
    server.server_close()
    with pytest.raises(ModelUnavailable, match="Cannot reach"):
        connect().embed_query("a")


@pytest.mark.parametrize(
    "reply", [b"<html>", b"[]", b'{"data": []}', b'{"data": [{"embedding": []}]}', b'{"data": [{"embedding": "x"}]}']
)
def test_a_reply_without_embeddings_is_refused(server, connect, reply):
    server.raw_reply = reply
    with pytest.raises(ModelUnavailable, match="one embedding for each text"):
        connect().embed_query("a")


@pytest.mark.parametrize("values", [b"[0, 0]", b"[NaN, 1]", b"[null, 1]"])
def test_an_unusable_vector_is_refused(server, connect, values):
    server.raw_reply = b'{"data": [{"embedding": ' + values + b"}]}"
    with pytest.raises(ModelError, match="unusable vector"):
        connect().embed_query("a")


def test_a_change_of_dimension_is_refused(server, connect):
    embedder = connect()
    embedder.embed_query("a")
    server.dimension = 32
    with pytest.raises(ModelUnavailable, match="32 dimensions where it gave 64"):
        embedder.embed_query("a")


def test_closing_ends_a_call_that_the_server_sits_on(server, connect):
    embedder = connect()
    server.released.clear()
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(embedder.embed_texts, ["a"])
        while not server.requests:
            time.sleep(0.01)
        embedder.close()
        with pytest.raises(ModelUnavailable, match="closed"):
            call.result()
