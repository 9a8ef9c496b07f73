"""The reader's worker: llama.cpp gives each token's state, and the heads make probabilities of them."""

import base64
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load

from remory.models.files import HEADS_KEY
from remory.models.protocol import Request, Task
from remory.models.reader_format import TOKEN_HEADS, Framing, Speaker, pair_features
from remory.models.worker.encoders import ThreadContexts, thread_count
from remory.models.worker.llama import Context, LlamaFailure, Model
from remory.text.chunks import sanitised

_Floats = NDArray[np.float32]
_Labels = tuple[list[int], dict[str, _Floats]]


class ReaderService:
    def __init__(self, model: Model) -> None:
        if not (heads := model.metadata(HEADS_KEY)):
            raise LlamaFailure("it is not a reader")
        self._model = model
        self._heads = {name: each.astype(np.float32) for name, each in load(base64.b64decode(heads)).items()}
        self._framing = Framing(model.tokenize, *model.opening, *model.closing)
        self._contexts = ThreadContexts(lambda: Context(model, gives="states"))
        self._executor = ThreadPoolExecutor(thread_count())

    def executor(self, task: Task) -> ThreadPoolExecutor:
        return self._executor

    def run(self, request: Request, report_progress: Callable[[], None]) -> Any:
        # Not stripped: the answer points into the text.
        texts = [sanitised(text) for text in request.texts]
        return self._compare(*texts) if request.task == "compare" else self._label(*texts)

    def _compare(self, older: str, newer: str) -> list[float]:
        framed = self._framing.pair(older, newer)
        features = np.concatenate(pair_features(self._states(framed.tokens), framed))
        return [float(each) for each in self._head("pair", np.maximum(self._linear("pair_hidden", features), 0))]

    def _label(self, speaker: str, text: str, before: str, context: str) -> tuple[_Labels, _Labels]:
        own, earlier = self._model.tokenize(text), self._model.tokenize(before)
        framed = self._framing.turn(earlier, cast(Speaker, speaker), own, int(context))
        states = self._states(framed.tokens)
        turn, lead = states[framed.second], states[framed.first]
        return (
            (self._starts(text, own)[: len(turn) + 1], {name: self._head(name, turn) for name in TOKEN_HEADS}),
            (self._starts(before, earlier)[-len(lead) - 1 :], {"turn": self._head("turn", lead)}),
        )

    def _states(self, tokens: list[int]) -> _Floats:
        return np.frombuffer(self._contexts.encode(tokens), np.float32).reshape(len(tokens), -1)

    def _linear(self, name: str, states: _Floats) -> _Floats:
        return states @ self._heads[f"head.{name}.weight"].T + self._heads[f"head.{name}.bias"]

    def _head(self, name: str, states: _Floats) -> _Floats:
        logits = self._linear(name, states)
        odds: _Floats = np.exp(logits - logits.max(-1, keepdims=True))
        odds /= odds.sum(-1, keepdims=True)
        return odds

    def _starts(self, text: str, tokens: list[int]) -> list[int]:
        """Return each token's start in characters. Tokens are runs of bytes, and one may end inside a character."""
        begins_character = np.frombuffer(text.encode(), np.uint8) >> 6 != 0b10
        characters = np.concatenate([[0], np.cumsum(begins_character)])
        offsets = list(accumulate(map(self._model.byte_length, tokens), initial=0))
        return [int(each) for each in characters.take(offsets, mode="clip")]
