"""The default models, pinned to the byte."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Role = Literal["embedder", "reader", "reranker", "chat"]

# What makes the reader of Granite: changes to its weights, and the heads.
ADAPTER = Path(__file__).with_name("reader.safetensors")
# The fingerprint of paraphrase-multilingual-MiniLM-L12-v2, which earlier versions installed as the embedder.
FORMER_EMBEDDER = "gguf:8fa840fd046ca0301f11bb6029510a1a"

INSTALL_COMMANDS: dict[Role, str] = {
    "embedder": "remory models install",
    "reader": "remory models install",
    "reranker": "remory models install --reranker",
    "chat": "remory models install --chat",
}


def title(role: Role) -> str:
    """Return what messages call the role."""
    return "chat model" if role == "chat" else role


def default_name(role: Role) -> str:
    if role == "reader":
        return f"reader-{hashlib.sha256(ADAPTER.read_bytes()).hexdigest()[:8]}"
    return DEFAULTS[role].name


@dataclass(frozen=True)
class PublishedFile:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class PublishedModel:
    repository: str
    revision: str
    files: tuple[PublishedFile, ...]
    installed_size: int  # roughly, of the converted copy if one is made
    is_tried: bool = True
    """Whether Remory has ever been run with it."""

    @property
    def gguf(self) -> str | None:
        """Its file, if it is published ready to run."""
        return next((file.name for file in self.files if file.name.endswith(".gguf")), None)

    @property
    def name(self) -> str:
        return self.gguf.removesuffix(".gguf") if self.gguf else self.repository.rpartition("/")[2]

    @property
    def download_size(self) -> int:
        return sum(file.size for file in self.files)


GRANITE = PublishedModel(
    repository="ibm-granite/granite-embedding-97m-multilingual-r2",
    revision="d0638e6c9b1f30388df3fd3187951b547c422883",
    files=(
        PublishedFile("config.json", 1216, "de948b0bdc6f356afad7a84b276d8dd7e7fe10fb9add1bb5e610621c28e41ebc"),
        PublishedFile("1_Pooling/config.json", 313, "8bc5c9a40814fcf48d2fbe7cfeff4bee6736c3c2a823ba0ce098985c59d12ab7"),
        PublishedFile("tokenizer.json", 25_301_672, "4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f"),
        PublishedFile(
            "model.safetensors", 194_889_568, "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be"
        ),
    ),
    installed_size=111_000_000,
)

DEFAULTS: dict[Role, PublishedModel] = {
    "embedder": GRANITE,
    "reader": GRANITE,
    "reranker": PublishedModel(
        repository="cross-encoder/ms-marco-MiniLM-L6-v2",
        revision="233902d25c440f23af6f7d6e94d2946bac0bee0a",
        files=(
            PublishedFile("config.json", 794, "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc"),
            PublishedFile(
                "tokenizer.json", 711_396, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"
            ),
            PublishedFile(
                "model.safetensors", 90_870_598, "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"
            ),
        ),
        installed_size=40_000_000,
    ),
    "chat": PublishedModel(
        repository="unsloth/Qwen3-4B-Instruct-2507-GGUF",
        revision="a06e946bb6b655725eafa393f4a9745d460374c9",
        files=(
            PublishedFile(
                "Qwen3-4B-Instruct-2507-Q4_K_M.gguf",
                2_497_281_120,
                "3605803b982cb64aead44f6c1b2ae36e3acdb41d8e46c8a94c6533bc4c67e597",
            ),
        ),
        installed_size=0,
        is_tried=False,
    ),
}
