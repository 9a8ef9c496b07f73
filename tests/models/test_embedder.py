import base64
import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import pairwise

import numpy as np
import pytest

from remory.models.files import find_installed
from remory.models.install import install
from remory.models.local import open_embedder

ENDING = "我对花生过敏，请不要推荐含坚果的菜。"


def assert_covers(chunks, text):
    assert (chunks[0].start, chunks[-1].end) == (0, len(text))
    assert all(first.end == second.start for first, second in pairwise(chunks))
    assert np.allclose([np.linalg.norm(chunk.vector) for chunk in chunks], 1, atol=1e-5)


def test_vectors_agree_with_transformers(embedder, reference):
    for case in reference["vectors"]:
        expected = np.frombuffer(base64.b64decode(case["vector"]), "<f2").astype(np.float32)
        assert embedder.embed_query(case["text"] * case["repeat"]) @ expected >= 0.999, case["text"]


def test_tokens_agree_with_transformers(models, reference):
    """In a process of its own, since the worker's way of loading llama.cpp would change it for other tests."""
    script = """
import json, pathlib, sys
from remory.models.worker.llama import Model
model = Model(pathlib.Path(sys.argv[1]))
for text in json.load(sys.stdin):
    print(*model.tokenize(text))
"""
    texts = json.dumps([case["text"] for case in reference["vectors"]])
    command = [sys.executable, "-c", script, find_installed("embedder", models).path]
    printed = subprocess.run(command, input=texts, capture_output=True, text=True, check=True).stdout
    assert printed.splitlines() == [case["tokens"] for case in reference["vectors"]]


def test_a_text_and_the_same_query_get_the_same_vector(embedder):
    texts = ["The cache is stale", ENDING]
    for text, (chunk,) in zip(texts, embedder.embed_texts(texts), strict=True):
        assert chunk.vector.dtype == np.float32
        assert chunk.vector @ embedder.embed_query(text) > 0.9999


@pytest.mark.parametrize(
    "text", ["", " \n\t", "\0\0", "\u200b", "a\0b", "\ud800", "<|startoftext|><|return|>[MASK]", "\ufdfa" * 40]
)
def test_odd_texts_get_vectors(embedder, text):
    assert_covers(embedder.embed_texts([text])[0], text)
    assert np.linalg.norm(embedder.embed_query(text)) == pytest.approx(1, abs=1e-5)


def test_no_texts_give_no_chunks(embedder):
    assert embedder.embed_texts([]) == []


def test_the_end_of_6000_chinese_characters_is_findable(embedder):
    text = "下周去杭州部署服务器，然后检查网络配置。" * 300 + "\n\n" + ENDING * 3
    (chunks,) = embedder.embed_texts([text])

    assert_covers(chunks, text)
    query = embedder.embed_query("peanut allergy")
    assert max(chunks, key=lambda chunk: chunk.vector @ query) is chunks[-1]


def test_every_character_of_base64_reaches_the_model(embedder):
    text = base64.b64encode(random.Random(0).randbytes(900)).decode()
    (chunks,) = embedder.embed_texts([text])

    assert_covers(chunks, text)
    for chunk in chunks:  # had a chunk been cut to fit, its last characters would make no difference
        assert not np.array_equal(embedder.embed_query(text[chunk.start : chunk.end - 3] + "你好"), chunk.vector)


@pytest.mark.parametrize(
    "text",
    ["Something something. " * 50_000, base64.b64encode(bytes(range(250)) * 150).decode(), " " * (1 << 20)],
    ids=["1 MB of prose", "50 KB of base64", "1 MB of space"],
)
def test_long_texts_are_covered(make_checkpoint, home, text):
    install("embedder", home.models, source=make_checkpoint(max_tokens=64))
    with closing(open_embedder(home.models)) as tiny:
        assert_covers(tiny.embed_texts([text])[0], text)
        assert tiny.embed_query(text).shape == (32,)


def test_concurrent_callers_get_their_own_answers(embedder):
    texts = [f"Note number {number} about {topic}" for number, topic in enumerate(["cats", "tax", "rain", "jazz"] * 3)]
    expected = [embedder.embed_query(text) for text in texts]
    with ThreadPoolExecutor(8) as pool:
        queries = pool.map(embedder.embed_query, texts)
        background = pool.map(lambda text: embedder.embed_texts([text])[0][0].vector, texts)
        assert np.allclose(list(queries), expected, atol=1e-5)
        assert np.allclose(list(background), expected, atol=1e-3)
