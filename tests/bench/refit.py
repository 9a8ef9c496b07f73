"""Recall@10 with the signals' weights learned afresh, and each file left out of the learning that it is scored by."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from remory.search.settings import WEIGHTS

CANDIDATES = 80
_SHRINKAGE = 0.01


class Question(NamedTuple):
    family: str
    file: str
    parts: np.ndarray
    """A row of signals for each candidate."""
    shares: np.ndarray
    """Each candidate's share of the evidence."""


def question_of(family, file, evidence, results):
    parts = [[result["explain"].get(signal, 0) for signal in WEIGHTS] for result in results]
    shares = [(result.get("source_id") in evidence) / len(set(evidence)) for result in results]
    return Question(family, file, np.array(parts), np.array(shares))


def learn(questions):
    """Fits a softmax over each question's candidates by Newton's method, from zero. Each family counts the same."""
    sizes = Counter(question.family for question in questions)

    def evaluate(weights):
        loss, slope = _SHRINKAGE * weights @ weights / 2, _SHRINKAGE * weights
        curvature = _SHRINKAGE * np.eye(len(weights))
        for family, _, parts, shares in questions:
            target, logits = shares / sizes[family] / len(sizes), parts @ weights
            logits -= np.logaddexp.reduce(logits)
            centred = parts - np.exp(logits) @ parts
            loss, slope = loss - target @ logits, slope - target @ centred
            curvature += target.sum() * (centred.T * np.exp(logits)) @ centred
        return loss, np.linalg.solve(curvature, slope)

    weights = np.zeros(len(WEIGHTS))
    loss, step = evaluate(weights)
    while np.abs(step).max() > 1e-3:
        if (tried := evaluate(weights - step))[0] < loss:
            weights, (loss, step) = weights - step, tried
        else:
            step = step / 2
    return weights


def left_out(questions):
    """Yields each question's family, and the share of its evidence among the first ten."""
    for file in sorted({question.file for question in questions}):
        weights = learn([question for question in questions if question.file != file])
        for family, _, parts, shares in (question for question in questions if question.file == file):
            yield family, shares[np.argsort(-parts @ weights, kind="stable")[:10]].sum()
