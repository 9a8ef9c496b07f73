"""Searching a diary by meaning."""

import pytest

from remory.features.working import diary
from tests.support.models import EmbeddingServer


def found(caller, query):
    return [each["text"] for each in caller.call("read_diary", query=query)["entries"]]


@pytest.fixture
def endpoint(engine):
    with EmbeddingServer() as server:
        engine.call(
            "change_settings", patch={"embedding.base_url": f"{server.url}/v1", "embedding.model": server.model}
        )
        yield server


def test_meaning_finds_an_entry_that_shares_no_word(engine, endpoint):
    by_words = endpoint.vector
    endpoint.vector = lambda text: by_words(text.replace("cache", "缓存问题"))
    codex = engine.agent("codex")
    for text in ("缓存的问题还没解决", "The user prefers short answers"):
        codex.call("write_diary", text=text)
    assert found(codex, "cache") == ["缓存的问题还没解决"]
    assert found(codex, "gardening in spring") == found(engine.agent("gemini"), "cache") == []


def test_a_long_diary_is_embedded_over_several_searches_and_only_once(engine, endpoint, monkeypatch):
    monkeypatch.setattr(diary, "_EMBEDDING_SECONDS", 0)
    codex = engine.agent("codex")
    for text in ("The oldest quokka", *(f"Entry {number}" for number in range(9))):
        written = codex.call("write_diary", text=text)
    first, second, _ = (codex.call("read_diary", query="quokka") for _ in range(3))
    assert "(2)" in first["notice"] and "notice" not in second
    assert first["entries"][0]["text"] == "The oldest quokka" and endpoint.texts.count("The oldest quokka") == 1
    engine.call("erase_diary", id=written["id"])
    codex.call("read_diary", query="quokka")
    assert endpoint.texts.count("Entry 7") == 2, "erasing drops the vectors"


def test_keywords_still_find_an_entry_when_the_embedder_fails(engine, endpoint):
    engine.agent().call("write_diary", text="The flaky test is a race")
    endpoint.failure = 401
    page = engine.agent().call("read_diary", query="flaky")
    assert page["total"] == 1 and "keywords alone" in page["notice"]
