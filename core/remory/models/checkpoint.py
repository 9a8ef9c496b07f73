"""Reads and checks the description of a model in a Hugging Face folder."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from remory.errors import ModelError
from remory.models.catalogue import Role

_POOLING_FLAGS = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls"}
_PLAIN_MODULES = {"Transformer", "Pooling", "Normalize"}
# A model that was trained on whole documents is given shorter chunks, which are quicker and blur less.
_MODERN_CHUNK_TOKENS = 128
_READER_TOKENS = 512


@dataclass(frozen=True)
class ModernLayout:
    """What ModernBERT adds: rotary positions, and layers that see only a window of tokens."""

    activation: str
    window: int
    global_every: int
    global_rope_base: float
    local_rope_base: float


@dataclass(frozen=True)
class Checkpoint:
    """A Hugging Face model's files and dimensions."""

    weights: Path
    tokenizer: dict[str, Any]
    layers: int
    heads: int
    width: int
    feed_forward_width: int
    epsilon: float
    first_position: int  # XLM-RoBERTa skips the first rows of its position table
    max_tokens: int
    pooling: str  # mean, cls, rank or none
    modern: ModernLayout | None


def unsupported(reason: str) -> ModelError:
    return ModelError(
        "Cannot convert this model: {reason}.",
        "Remory converts BERT, XLM-RoBERTa and ModernBERT models. For any other, give a GGUF file.",
        reason=reason,
    )


def read_checkpoint(folder: Path, role: Role) -> Checkpoint:
    config = _read_object(folder / "config.json")
    family = config.get("model_type")
    if family not in ("bert", "xlm-roberta", "modernbert"):
        raise unsupported(f"its model_type is {family!r}")
    for key, supported in (("hidden_act", "gelu"), ("position_embedding_type", "absolute")):
        if config.get(key, supported) != supported:
            raise unsupported(f"its {key} is {config[key]!r}")
    is_classifier = "ForSequenceClassification" in str(config.get("architectures"))
    if is_classifier != (role == "reranker"):
        found, remedy = ("a reranker", "with") if is_classifier else ("an embedder", "without")
        raise ModelError(
            "{folder} holds {found}.", "Install it {remedy} --reranker.", folder=folder, found=found, remedy=remedy
        )
    modern = _modern_layout(config, role) if family == "modernbert" else None
    first_position = _number(config, "pad_token_id", least=0) + 1 if family == "xlm-roberta" else 0
    positions = _number(config, "max_position_embeddings") - first_position
    max_tokens = min(positions, _trained_length(folder) or positions)
    if modern:
        max_tokens = min(max_tokens, _READER_TOKENS if role == "reader" else _MODERN_CHUNK_TOKENS)
    return Checkpoint(
        weights=_required(folder / "model.safetensors"),
        tokenizer=_read_object(folder / "tokenizer.json"),
        layers=_number(config, "num_hidden_layers"),
        heads=_number(config, "num_attention_heads"),
        width=_number(config, "hidden_size"),
        feed_forward_width=_number(config, "intermediate_size"),
        epsilon=float(config.get("norm_eps", 1e-5) if modern else config.get("layer_norm_eps", 1e-12)),
        first_position=first_position,
        max_tokens=max_tokens,
        pooling={"reranker": "rank", "reader": "none"}.get(role) or _pooling(folder),
        modern=modern,
    )


def _modern_layout(config: dict[str, Any], role: Role) -> ModernLayout:
    if role == "reranker":
        raise unsupported("it is a ModernBERT reranker")
    for key in ("attention_bias", "mlp_bias", "norm_bias"):
        if config.get(key):
            raise unsupported(f"its {key} is {config[key]!r}")
    if (activation := config.get("hidden_activation", "gelu")) not in ("gelu", "silu"):
        raise unsupported(f"its hidden_activation is {activation!r}")
    if ropes := config.get("rope_parameters"):  # as transformers 5 saves them
        bases = ropes["full_attention"]["rope_theta"], ropes["sliding_attention"]["rope_theta"]
    else:
        bases = config["global_rope_theta"], config["local_rope_theta"]
    window, global_every = _number(config, "local_attention"), _number(config, "global_attn_every_n_layers")
    return ModernLayout(activation, window, global_every, *map(float, bases))


def _trained_length(folder: Path) -> int | None:
    # Newer versions of sentence-transformers keep the length with the tokenizer.
    for name, key in (("sentence_bert_config.json", "max_seq_length"), ("tokenizer_config.json", "model_max_length")):
        settings = _read_object(folder / name) if (folder / name).exists() else {}
        if settings.get(key) is not None:
            return _number(settings, key, least=16)
    return None


def _pooling(folder: Path) -> str:
    """What sentence-transformers would use: the mean, unless the folder says otherwise."""
    settings = folder / "1_Pooling" / "config.json"
    if (folder / "modules.json").exists():
        for module in _read_json(folder / "modules.json"):
            kind = module["type"].rpartition(".")[2]
            if kind not in _PLAIN_MODULES:
                raise unsupported(f"it has a {kind} module")
            if kind == "Pooling":
                settings = _required(folder / module["path"] / "config.json")
    if not settings.exists():
        return "mean"
    pooling = _read_object(settings)
    modes = [key for key, value in pooling.items() if key.startswith("pooling_mode_") and _flag(key, value)]
    mode = pooling.get("pooling_mode") or " and ".join(_POOLING_FLAGS.get(key, key) for key in modes)
    if mode not in _POOLING_FLAGS.values():
        raise unsupported(f"it pools by {mode or 'nothing'}, not by the mean or the first token")
    return str(mode)


def _flag(key: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise unsupported(f"its {key} is {value!r}, not true or false")
    return value


def _number(settings: dict[str, Any], key: str, least: int = 1) -> int:
    value = settings.get(key)
    if not isinstance(value, int | float) or value < least or value % 1:
        raise unsupported(f"its {key} is {value!r}, not a whole number of at least {least}")
    return int(value)


def _required(path: Path) -> Path:
    if not path.is_file():
        raise ModelError(
            "{parent} has no {name}.",
            "Give a GGUF file, or a whole model folder with config.json, tokenizer.json and model.safetensors.",
            parent=path.parent,
            name=path.name,
        )
    return path


def _read_json(path: Path) -> Any:
    try:
        return json.loads(_required(path).read_bytes())
    except ValueError as error:
        raise ModelError(
            "{path} is not valid JSON: {error}.", "Download the model again.", path=path, error=error
        ) from error


def _read_object(path: Path) -> dict[str, Any]:
    content = _read_json(path)
    if not isinstance(content, dict):
        raise ModelError("{path} does not hold a JSON object.", "Download the model again.", path=path)
    return content
