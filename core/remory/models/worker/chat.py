"""The chat model's worker: frames a question with the model's own template, and decodes within a grammar."""

import contextlib
import ctypes
import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from itertools import chain
from typing import Any, NoReturn

import numpy as np
from jinja2.ext import Extension
from jinja2.nodes import Node
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment
from numpy.typing import NDArray

from remory.models.prompt import Question
from remory.models.protocol import Request, Task
from remory.models.worker import system
from remory.models.worker.grammar import to_grammar
from remory.models.worker.llama import LlamaFailure, Model, native

_BATCH = 256
_LIKELIEST = 40  # the grammar is slow on a whole vocabulary, and one of these nearly always suits it
_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])
_SLOT = "REMORY-QUESTION"
_PREFIXES_KEPT = 3  # each takes about 100 MB


class ChatService:
    def __init__(self, model: Model, context_tokens: int) -> None:
        self._model = model
        self._frames = {1: _frame(model, 1)}
        settings = native.llama_context_default_params()
        settings.n_ctx = self._size = min(context_tokens, native.llama_model_n_ctx_train(model.handle))
        settings.n_batch = settings.n_ubatch = _BATCH
        # Half of the cores: the rest are for embedding, and for the owner.
        settings.n_threads = settings.n_threads_batch = max(1, min(system.core_count() // 2, 8))
        self._context = native.llama_init_from_model(model.handle, settings)
        if not self._context:
            raise LlamaFailure("llama.cpp could not set aside memory to run it; lower view_llm.context_tokens")
        self._prefixes: dict[tuple[int, ...], ctypes.Array[ctypes.c_uint8]] = {}
        self._random = np.random.default_rng()
        self._executor = ThreadPoolExecutor(1)

    def executor(self, task: Task) -> ThreadPoolExecutor:
        return self._executor

    def run(self, request: Request, report_progress: Callable[[], None]) -> str | None:
        """Return the answer, or None if it does not end within its limit."""
        question = Question(**json.loads(request.texts[0]))
        limit = min(question.max_tokens, self._size // 2)
        prefix, rest = self.tokens_of(question, self._size - limit)
        self._start_from(tuple(prefix))
        self._decode(rest)
        answer = b""
        with self._grammar(question.schema) as grammar:
            for _ in range(limit):
                token = self._pick(grammar, question.temperature)
                if native.llama_vocab_is_eog(self._model.vocabulary, token):
                    return answer.decode(errors="replace")
                native.llama_sampler_accept(grammar, token)
                answer += _piece(self._model, token)
                self._decode([token])
        return None

    def tokens_of(self, question: Question, room: int) -> tuple[list[int], list[int]]:
        """Tokenise a question within its frame: what comes before the material, and the rest.

        Only the chat template's own text can become a special token.
        """
        tokenize = self._model.tokenize
        turns = question.turns(lambda part: len(tokenize(part)), room - sum(map(len, self._frames[1])))
        if len(turns) not in self._frames:
            self._frames[len(turns)] = _frame(self._model, len(turns))
        prefix, *closings = self._frames[len(turns)]
        *examples, last = (tokenize(turn) + closing for turn, closing in zip(turns, closings, strict=True))
        return list(chain(prefix, *examples)), last

    def _start_from(self, prefix: tuple[int, ...]) -> None:
        """Put the model in the state of having read the prefix. The latest such states are kept, as tasks alternate."""
        native.llama_memory_clear(native.llama_get_memory(self._context), False)
        state = self._prefixes.pop(prefix, None)
        if not (state and native.llama_state_seq_set_data(self._context, state, len(state), 0)):
            self._decode(prefix)
            state = (ctypes.c_uint8 * native.llama_state_seq_get_size(self._context, 0))()
            native.llama_state_seq_get_data(self._context, state, len(state), 0)
        self._prefixes = dict([*self._prefixes.items(), (prefix, state)][-_PREFIXES_KEPT:])

    def _decode(self, tokens: Sequence[int]) -> None:
        for start in range(0, len(tokens), _BATCH):
            batch = tokens[start : start + _BATCH]
            array = (native.llama_token * len(batch))(*batch)
            if status := native.llama_decode(self._context, native.llama_batch_get_one(array, len(batch))):
                raise LlamaFailure(f"llama.cpp failed with status {status}")

    @contextlib.contextmanager
    def _grammar(self, schema: dict[str, Any]) -> Iterator[Any]:
        grammar = native.llama_sampler_init_grammar(self._model.vocabulary, to_grammar(schema).encode(), b"root")
        if not grammar:
            raise LlamaFailure("llama.cpp refused the grammar of the answer")
        try:
            yield grammar
        finally:
            native.llama_sampler_free(grammar)

    def _pick(self, grammar: Any, temperature: float) -> int:
        count = native.llama_vocab_n_tokens(self._model.vocabulary)
        logits = np.ctypeslib.as_array(native.llama_get_logits_ith(self._context, -1), shape=(count,))
        for tokens in (np.argpartition(logits, -_LIKELIEST)[-_LIKELIEST:], np.arange(count)):
            if len(allowed := _allowed(grammar, tokens, logits)):
                # With Gumbel noise, taking the largest is drawing from the softmax.
                noise = temperature * self._random.gumbel(size=len(allowed))
                return int(allowed["id"][np.argmax(allowed["logit"] + noise)])
        raise LlamaFailure("it has no token that the answer could go on with")


def _allowed(grammar: Any, tokens: NDArray[Any], logits: NDArray[Any]) -> NDArray[Any]:
    candidates = np.zeros(len(tokens), dtype=_CANDIDATE)
    candidates["id"], candidates["logit"] = tokens, logits[tokens]
    pointer = candidates.ctypes.data_as(native.llama_token_data_p)
    array = native.llama_token_data_array(data=pointer, size=len(tokens), selected=-1, sorted=False)
    native.llama_sampler_apply(grammar, ctypes.pointer(array))
    return candidates.compress(np.isfinite(candidates["logit"]))


def _piece(model: Model, token: int) -> bytes:
    if token == native.LLAMA_TOKEN_NULL:
        return b""
    room = ctypes.create_string_buffer(1024)
    length = native.llama_token_to_piece(model.vocabulary, token, room, len(room), 0, True)
    return room.raw[: max(length, 0)]


class _Generation(Extension):
    """`{% generation %}`, by which a template marks the model's words for training."""

    tags = {"generation"}  # noqa: RUF012

    def parse(self, parser: Parser) -> list[Node]:
        next(parser.stream)
        return parser.parse_statements(("name:endgeneration",), drop_needle=True)


def frame_texts(template: str, turns: int, first_token: str, last_token: str) -> list[str]:
    """Return what a chat template puts before, between and after that many turns. It never sees a memory."""
    environment = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols", _Generation]
    )
    try:
        text = environment.from_string(template).render(
            messages=[{"role": ("user", "assistant")[place % 2], "content": _SLOT} for place in range(turns)],
            add_generation_prompt=True,
            enable_thinking=False,
            bos_token=first_token,
            eos_token=last_token,
            strftime_now=datetime.now(UTC).strftime,
            raise_exception=_refuse,
        )
        if text.count(_SLOT) != turns:
            _refuse("it drops or repeats a message")
    except Exception as error:
        raise LlamaFailure(f"its chat template does not work ({error})") from error
    is_made_to_think = text.rstrip().endswith("<think>")
    return (f"{text}\n</think>\n\n" if is_made_to_think else text).split(_SLOT)


def _frame(model: Model, turns: int) -> list[list[int]]:
    template = native.llama_model_chat_template(model.handle, None)
    if not template:
        raise LlamaFailure("it is not a chat model, since it has no chat template")
    first, last = native.llama_vocab_bos(model.vocabulary), native.llama_vocab_eos(model.vocabulary)
    texts = frame_texts(template.decode(), turns, _piece(model, first).decode(), _piece(model, last).decode())
    frame = [model.tokenize(text, special=True) for text in texts]
    if native.llama_vocab_get_add_bos(model.vocabulary) and frame[0][:1] != [first]:
        frame[0].insert(0, first)
    return frame


def _refuse(message: str) -> NoReturn:
    raise ValueError(message)
