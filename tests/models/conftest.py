import json
import string
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
import pytest
from safetensors.numpy import save_file

from remory.features.chat import Chat, prompt_files
from remory.models.local import open_embedder
from tests.cli.conftest import Remory

WIDTH = 32
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", ".", "something", *string.ascii_lowercase]
PIECES += [f"##{letter}" for letter in string.ascii_lowercase]


@pytest.fixture(scope="session")
def reference():
    return json.loads((Path(__file__).parent / "reference.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def embedder(models):
    with closing(open_embedder(models)) as opened:
        yield opened


@pytest.fixture
def new_workers():
    """Lists the processes that this test has started and that are still there."""
    before = set(psutil.Process().children())
    return lambda: [child for child in psutil.Process().children() if child not in before]


@pytest.fixture
def make_checkpoint(tmp_path):
    """Writes a tiny random BERT that spells words out, in the layout of a Hugging Face folder."""

    def make(name="tiny", *, seed=0, pooling="mean", max_tokens=32, reranker=False, **config):
        folder = tmp_path / name
        (folder / "1_Pooling").mkdir(parents=True)
        files = {
            "config.json": _config(reranker) | config,
            "tokenizer.json": _tokenizer(),
            "sentence_bert_config.json": {"max_seq_length": max_tokens},
            "1_Pooling/config.json": {"pooling_mode": pooling},
        }
        for file, content in files.items():
            (folder / file).write_text(json.dumps(content))
        save_file(_weights(seed, reranker), folder / "model.safetensors")
        return folder

    return make


def _config(reranker):
    return {
        "architectures": ["BertForSequenceClassification" if reranker else "BertModel"],
        "model_type": "bert",
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
        "max_position_embeddings": 64,
    }


def _tokenizer():
    return {
        "added_tokens": [{"id": index, "special": True} for index in range(4)],
        "normalizer": {"type": "BertNormalizer", "lowercase": True, "strip_accents": None},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "vocab": {piece: index for index, piece in enumerate(PIECES)},
        },
    }


def _weights(seed, reranker):
    tables = {"word": len(PIECES), "position": 64, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings.weight": (rows, WIDTH) for name, rows in tables.items()}
    dense = ["attention.self.query", "attention.self.key", "attention.self.value"]
    dense += ["attention.output.dense", "intermediate.dense", "output.dense"]
    for name in [*(f"encoder.layer.0.{part}" for part in dense), "pooler.dense"]:
        shapes |= {f"{name}.weight": (WIDTH, WIDTH), f"{name}.bias": (WIDTH,)}
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        shapes |= {f"{name}.LayerNorm.weight": (WIDTH,), f"{name}.LayerNorm.bias": (WIDTH,)}
    if reranker:
        shapes |= {"classifier.weight": (1, WIDTH), "classifier.bias": (1,)}
    random = np.random.default_rng(seed)
    return {name: random.normal(scale=0.3, size=shape).astype(np.float32) for name, shape in shapes.items()}


@pytest.fixture
def city_prompt(tmp_path, monkeypatch):
    """Makes `city` the one built-in prompt."""
    (tmp_path / "built-in").mkdir()
    monkeypatch.setattr(prompt_files, "BUILT_IN", tmp_path / "built-in")
    file = tmp_path / "built-in" / "city.md"
    file.write_text("Which city does the text name? Answer in JSON.\n\nText: $text\n")
    return file


@pytest.fixture
def chat(engine):
    return engine.engine._vault.service(Chat)


@pytest.fixture
def remory():
    return Remory()
