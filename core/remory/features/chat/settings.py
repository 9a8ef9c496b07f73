"""Which chat model is used, and how."""

from typing import Any

from remory.base.settings import Setting

ENABLED = Setting("view_llm.enabled", True, "Use a chat model, if one is installed or named here")
FILE = Setting("view_llm.file", "", "The full path of a GGUF file to chat with, instead of the installed one")
URL = Setting("view_llm.base_url", "", "An endpoint to chat with, instead of a file. Memories are sent to it")
PROVIDER = Setting(
    "view_llm.provider",
    "openai_compatible",
    "That endpoint's protocol",
    choices=("openai_compatible", "openai_responses", "anthropic"),
)
MODEL = Setting("view_llm.model", "", "The model's name at that endpoint")
KEY = Setting("view_llm.api_key", "", "That endpoint's API key", secret=True)
API_VERSION = Setting("view_llm.api_version", "", "That endpoint's API version, if it wants a particular one")

TEMPERATURE = Setting("view_llm.temperature", 0.0, "How freely the chat model picks its words", 0, 2)
TIMEOUT = Setting("view_llm.timeout_ms", 600_000, "How long one answer may take", 1000, 1_800_000)
CONTEXT_TOKENS = Setting("view_llm.context_tokens", 4096, "The most tokens of a prompt and its answer", 1024, 131_072)
GPU_LAYERS = Setting("view_llm.gpu_layers", -1, "Layers on the GPU, if llama.cpp was built for one; -1 is all", -1, 999)
IDLE_SECONDS = Setting("view_llm.idle_seconds", 120, "How long an unused chat model stays in memory", 1, 86_400)

MODEL_SETTINGS: tuple[Setting[Any], ...] = (
    ENABLED,
    FILE,
    URL,
    PROVIDER,
    MODEL,
    KEY,
    API_VERSION,
    CONTEXT_TOKENS,
    GPU_LAYERS,
    IDLE_SECONDS,
)
"""A change to one of these opens the model anew."""
