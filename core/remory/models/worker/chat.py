"""The chat model's worker: frames a question with the model's own template, and decodes within a grammar."""

import contextlib
import ctypes
import json
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any, NoReturn

import numpy as np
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


class ChatService:
    def __init__(self, model: Model, context_tokens: int) -> None:
        self._model = model
        self._opening, self._closing = _frame(model)
        settings = native.llama_context_default_params()
        settings.n_ctx = self._size = min(context_tokens, native.llama_model_n_ctx_train(model.handle))
        settings.n_batch = settings.n_ubatch = _BATCH
        # Half of the cores: the rest are for embedding, and for the owner.
        settings.n_threads = settings.n_threads_batch = max(1, min(system.core_count() // 2, 8))
        self._context = native.llama_init_from_model(model.handle, settings)
        if not self._context:
            raise LlamaFailure("llama.cpp could not set aside memory to run it; lower view_llm.context_tokens")
        self._seen: list[int] = []
        self._random = np.random.default_rng()
        self._executor = ThreadPoolExecutor(1)

    def executor(self, task: Task) -> ThreadPoolExecutor:
        return self._executor

    def run(self, request: Request, report_progress: Callable[[], None]) -> str | None:
        """Return the answer, or None if it does not end within its limit."""
        question = Question(**json.loads(request.texts[0]))
        limit = min(question.max_tokens, self._size * 3 // 4)
        self._read(self.tokens_of(question, self._size - limit))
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

    def tokens_of(self, question: Question, room: int) -> list[int]:
        """Tokenise a question within its frame. Only the template's own text can become a special token."""
        tokenize = self._model.tokenize
        text = question.fitted(lambda part: len(tokenize(part)), room - len(self._opening) - len(self._closing))
        return self._opening + tokenize(text) + self._closing

    def _read(self, tokens: list[int]) -> None:
        """Feed the prompt to the model, skipping the beginning that it shares with the last one."""
        pairs = zip(self._seen, tokens[:-1], strict=False)
        shared = next((place for place, (old, new) in enumerate(pairs) if old != new), None)
        shared = min(len(self._seen), len(tokens) - 1) if shared is None else shared
        memory = native.llama_get_memory(self._context)
        if not (shared and native.llama_memory_seq_rm(memory, 0, shared, -1)):  # a recurrent model cannot go back
            native.llama_memory_clear(memory, False)
            shared = 0
        del self._seen[shared:]
        for start in range(shared, len(tokens), _BATCH):
            self._decode(tokens[start : start + _BATCH])

    def _decode(self, tokens: list[int]) -> None:
        array = (native.llama_token * len(tokens))(*tokens)
        if status := native.llama_decode(self._context, native.llama_batch_get_one(array, len(tokens))):
            self._seen = []
            raise LlamaFailure(f"llama.cpp failed with status {status}")
        self._seen += tokens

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


def _frame(model: Model) -> tuple[list[int], list[int]]:
    """The tokens before and after a user's message. The template is the file's, so it never sees a memory."""
    template = native.llama_model_chat_template(model.handle, None)
    if not template:
        raise LlamaFailure("it is not a chat model, since it has no chat template")
    first = native.llama_vocab_bos(model.vocabulary)
    environment = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    try:
        text = environment.from_string(template.decode()).render(
            messages=[{"role": "user", "content": _SLOT}],
            add_generation_prompt=True,
            enable_thinking=False,
            bos_token=_piece(model, first).decode(),
            eos_token=_piece(model, native.llama_vocab_eos(model.vocabulary)).decode(),
            strftime_now=datetime.now(UTC).strftime,
            raise_exception=_refuse,
        )
        before, after = text.split(_SLOT)
    except Exception as error:
        raise LlamaFailure(f"its chat template does not work ({error})") from error
    opening = model.tokenize(before, special=True)
    if native.llama_vocab_get_add_bos(model.vocabulary) and opening[:1] != [first]:
        opening.insert(0, first)
    return opening, model.tokenize(after, special=True)


def _refuse(message: str) -> NoReturn:
    raise ValueError(message)
