"""A stand-in for the reader, for tests of what Remory does with its answers. Each character is a token."""

import re

import numpy as np

from remory.models.base import Labelled, Relation, Tokens
from remory.models.reader_format import TOKEN_HEADS


class ScriptedReader:
    """`marks` gives words a label, or a label and its probability, wherever they stand. The rest is passing.

    `names` does the same for names, with labels such as "tool" and "person:owner".
    `changes` are the texts that announce one.
    `relations` has a `Relation` for an older and a newer text; any other pair stands. `failure` is raised if set.
    """

    name = fingerprint = "scripted"

    def __init__(self):
        self.marks, self.relations, self.turns, self.failure = {}, {}, [], None
        self.names = {}
        self.changes = set()

    def label(self, turns):
        if self.failure and turns:
            raise self.failure
        self.turns += turns
        return [Labelled(self._tokens(turn.text), self._tokens(turn.before)) for turn in turns]

    def compare(self, pairs):
        return [self.relations.get(pair, Relation(0.7, 0.15, 0.15)) for pair in pairs]

    def close(self):
        pass

    def _tokens(self, text):
        heads = {name: np.zeros((len(text), len(labels)), np.float32) for name, labels in TOKEN_HEADS.items()}
        for head in heads.values():
            head[:, 0] = 1
        if text in self.changes:
            heads["change"][:] = 0, 1
        for words, mark in self.marks.items():
            if (start := text.find(words)) >= 0:
                label, probability = (mark, 0.99) if isinstance(mark, str) else mark
                rows = heads["turn"][start : start + len(words)]
                rows[:, 0], rows[:, TOKEN_HEADS["turn"].index(label)] = 1 - probability, probability
                heads["span_start"][start] = 0, 1
        for words, mark in self.names.items():
            label, probability = (mark, 0.99) if isinstance(mark, str) else mark
            kind, _, charge = label.partition(":")
            for found in re.finditer(re.escape(words), text):
                for head, value in (("name", kind), ("charge", charge or "none")):
                    rows = heads[head][slice(*found.span())]
                    rows[:] = 0
                    rows[:, 0], rows[:, TOKEN_HEADS[head].index(value)] = 1 - probability, probability
                heads["name_start"][found.start()] = 0, 1
        return Tokens(list(range(len(text) + 1)), heads)


def give_reader(engine, marks):
    """For an engine that is open, where the `reader` fixture is not to hand. It has the reader until it closes."""
    models = engine.engine._vault.models
    models.reader, models._choose_reader = ScriptedReader(), lambda: None
    models.reader.marks = marks


OUTDATES, PERHAPS_OUTDATES = Relation(0.01, 0.98, 0.01), Relation(0.3, 0.7, 0)
SAME, STANDS = Relation(0.02, 0.01, 0.97), Relation(0.998, 0.001, 0.001)
