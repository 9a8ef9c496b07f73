import base64
from contextlib import closing

import numpy as np
import pytest

from remory.models.local import open_reranker


@pytest.fixture(scope="module")
def reranker(models):
    with closing(open_reranker(models)) as opened:
        yield opened


def test_logits_agree_with_sentence_transformers(reranker, reference):
    cases = reference["logits"]
    scores = reranker.score(cases[0]["query"], [case["passage"] * case["repeat"] for case in cases])
    assert scores == pytest.approx([case["logit"] for case in cases], abs=0.1)


def test_long_and_odd_input_is_scored(reranker):
    chinese, encoded = "杭州" * 3000, base64.b64encode(bytes(range(250)) * 150).decode()
    scores = reranker.score(chinese, [encoded, ""]) + reranker.score("", [chinese, "\0\ud800"])
    assert len(scores) == 4
    assert np.isfinite(scores).all()


def test_nothing_is_loaded_for_no_passages(models, new_workers):
    with closing(open_reranker(models)) as unused:
        assert unused.score("anything", []) == []
        assert new_workers() == []
