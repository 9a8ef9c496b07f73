"""A thin layer over llama.cpp's C interface: a model, its tokenizer, and contexts that encode one sequence."""

import ctypes
import os
import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from remory.base.unicode import normalised

# The package would also import its high-level half, with NumPy and Jinja, which we do not use:
# that costs a quarter of a second and 25 MB in every worker.
sys.modules.setdefault("llama_cpp.llama", types.ModuleType("llama_cpp.llama"))

from llama_cpp import llama_cpp as native  # noqa: E402

__all__ = ["Context", "LlamaFailure", "Model", "native"]

_MOST_TOKENS = 512  # longer inputs cost quadratic time, and blur a vector
_ERROR_LEVEL = 4
_UNPOOLED = {"score": native.LLAMA_POOLING_TYPE_RANK, "states": native.LLAMA_POOLING_TYPE_NONE}


class LlamaFailure(Exception):
    """A failure in llama.cpp. Its message is safe to show: it never holds the text that was being worked on."""


_load_errors: list[bytes] = []


@native.llama_log_callback  # type: ignore[untyped-decorator]
def _keep_errors(level: int, text: bytes, _: object) -> None:
    if level == _ERROR_LEVEL and not _load_errors:
        _load_errors.append(text)


class Model:
    def __init__(self, path: Path, gpu_layers: int = 0) -> None:
        """Load a GGUF file. Only work on the CPU can be paused, so only the chat model is given layers on a GPU."""
        native.llama_log_set(_keep_errors, ctypes.c_void_p())
        native.llama_backend_init()
        settings = native.llama_model_default_params()
        settings.n_gpu_layers = gpu_layers if gpu_layers and native.llama_supports_gpu_offload() else 0
        handle = native.llama_model_load_from_file(os.fsencode(path), settings)
        if not handle and settings.n_gpu_layers:  # the GPU may have too little memory
            settings.n_gpu_layers = 0
            handle = native.llama_model_load_from_file(os.fsencode(path), settings)
        if not handle:
            reason = b"".join(_load_errors).decode(errors="replace").rpartition("error loading model: ")[2]
            raise LlamaFailure(reason.strip() or "llama.cpp refused it")
        self.handle = handle
        vocabulary = native.llama_model_get_vocab(handle)
        if not vocabulary or native.llama_vocab_type(vocabulary) == native.LLAMA_VOCAB_TYPE_NONE:
            raise LlamaFailure("it has no tokenizer")
        self.vocabulary = vocabulary
        self.max_tokens: int = min(native.llama_model_n_ctx_train(handle), _MOST_TOKENS)
        self.is_word_piece: bool = native.llama_vocab_type(vocabulary) == native.LLAMA_VOCAB_TYPE_WPM
        self._decomposes = self.is_word_piece and self.metadata("tokenizer.ggml.normalizer.strip_accents") != "false"
        bare, framed = self.tokenize("a"), self.tokenize("a", framed=True)
        position = framed.index(bare[0])
        self.opening, self.closing = framed[:position], framed[position + len(bare) :]

    def tokenize(self, text: str, *, framed: bool = False, special: bool = False) -> list[int]:
        # llama.cpp keeps only the first part of a decomposed character, which loses most of a Korean syllable.
        encoded = (normalised("NFD", text) if self._decomposes else text).encode()
        room = len(encoded) + 4
        while True:
            tokens = (native.llama_token * room)()
            count = native.llama_tokenize(self.vocabulary, encoded, len(encoded), tokens, room, framed, special)
            if count >= 0:
                return tokens[:count]
            room = -count  # normalising made the text longer

    def metadata(self, key: str) -> str:
        length = native.llama_model_meta_val_str(self.handle, key.encode(), b"", 0)
        value = ctypes.create_string_buffer(max(length, 0) + 1)
        native.llama_model_meta_val_str(self.handle, key.encode(), value, len(value))
        return value.value.decode(errors="replace")

    def byte_length(self, token: int) -> int:
        """Return the length of a token's text, which llama.cpp reports when it is given no room."""
        return -int(native.llama_token_to_piece(self.vocabulary, token, b"", 0, 0, True))


class Context:
    """Encodes texts, for one thread at a time. `between_steps` runs after every operation, and may block."""

    def __init__(
        self,
        model: Model,
        *,
        gives: Literal["vector", "score", "states"] = "vector",
        between_steps: Callable[[], None] | None = None,
    ) -> None:
        settings = native.llama_context_default_params()
        settings.n_ctx = settings.n_batch = settings.n_ubatch = model.max_tokens
        settings.n_threads = settings.n_threads_batch = 1
        settings.embeddings = True
        settings.op_offload = False
        if gives != "vector":
            settings.pooling_type = _UNPOOLED[gives]
        if between_steps:
            self._callback = native.ggml_abort_callback(lambda _: bool(between_steps()))
            settings.abort_callback = self._callback
        handle = native.llama_init_from_model(model.handle, settings)
        if not handle:
            raise LlamaFailure("llama.cpp could not set aside memory to run it")
        self._handle = handle
        if gives == "vector" and native.llama_pooling_type(handle) in _UNPOOLED.values():
            raise LlamaFailure("it is not an embedding model")
        self._gives = gives
        self._width = 1 if gives == "score" else native.llama_model_n_embd_out(model.handle)

    def encode(self, tokens: list[int], threads: int = 1) -> bytes:
        """The sequence's vector, its score, or each token's state, as float32."""
        native.llama_set_n_threads(self._handle, threads, threads)
        if memory := native.llama_get_memory(self._handle):  # a decoder would see the last text otherwise
            native.llama_memory_clear(memory, False)
        array = (native.llama_token * len(tokens))(*tokens)
        status = native.llama_decode(self._handle, native.llama_batch_get_one(array, len(tokens)))
        if self._gives == "states":
            rows, values = len(tokens), native.llama_get_embeddings(self._handle)
        else:
            rows, values = 1, native.llama_get_embeddings_seq(self._handle, 0)
        if status != 0 or not values:
            raise LlamaFailure(f"llama.cpp failed with status {status}")
        return ctypes.string_at(values, rows * self._width * ctypes.sizeof(ctypes.c_float))
