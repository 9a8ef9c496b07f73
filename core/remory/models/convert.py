"""Converts a BERT-family model from a Hugging Face folder into an 8-bit GGUF file."""

import base64
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import safetensors.numpy
from gguf import GGMLQuantizationType, GGUFWriter, LlamaFileType, PoolingType, quantize
from safetensors import SafetensorError

from remory.errors import ModelError
from remory.models import catalogue
from remory.models.catalogue import Role
from remory.models.checkpoint import Checkpoint, ModernLayout, read_checkpoint, unsupported
from remory.models.files import HEADS_KEY, SECOND_SEGMENT_KEY
from remory.models.vocabulary import write_vocabulary
from remory.models.weights import Tensor, Weights

_LAYER_PARTS = {
    "attn_output": "attention.output.dense",
    "attn_output_norm": "attention.output.LayerNorm",
    "ffn_up": "intermediate.dense",
    "ffn_down": "output.dense",
    "layer_output_norm": "output.LayerNorm",
}
_MODERN_LAYER_PARTS = {
    "attn_norm": "attn_norm",
    "attn_qkv": "attn.Wqkv",
    "attn_output": "attn.Wo",
    "ffn_norm": "mlp_norm",
    "ffn_up": "mlp.Wi",
    "ffn_down": "mlp.Wo",
}
_Q8_BLOCK = 32
_ROWS_AT_ONCE = 16_384  # bounds the memory that a large embedding table takes


def convert(folder: Path, role: Role, target: Path, progress: Callable[[int, int], None]) -> None:
    """Write the folder's model to `target`. The same weights give the same bytes, and so keep their fingerprint."""
    adapter, heads = _read_adapter() if role == "reader" else ({}, "")
    try:
        checkpoint = read_checkpoint(folder, role)
        weights = Weights(checkpoint.weights, adapter)
        if adapter:  # the reader has only the layers that were trained
            checkpoint = replace(checkpoint, layers=1 + max(int(name.split(".")[1]) for name in adapter))
        _write(checkpoint, weights, heads, target, progress)
    except SafetensorError as error:
        raise ModelError(
            "The weights in {folder} are damaged: {error}.", "Download the model again.", folder=folder, error=error
        ) from error
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise unsupported(f"its files are not laid out as expected ({error!r})") from error


def _read_adapter() -> tuple[dict[str, Tensor], str]:
    """Return the adapter's changes to the weights, and its heads as they are kept in a GGUF file."""
    try:
        tensors = safetensors.numpy.load(catalogue.ADAPTER.read_bytes())
    except SafetensorError as error:
        raise ModelError(
            "{adapter} is damaged: {error}.", "Install Remory again.", adapter=catalogue.ADAPTER, error=error
        ) from error
    heads = {name: tensors.pop(name) for name in sorted(tensors) if name.startswith("head.")}
    return tensors, base64.b64encode(safetensors.numpy.save(heads)).decode()


def _write(
    checkpoint: Checkpoint, weights: Weights, heads: str, target: Path, progress: Callable[[int, int], None]
) -> None:
    steps = checkpoint.layers + 2
    progress(0, steps)
    writer = GGUFWriter(target, "modern-bert" if checkpoint.modern else "bert")
    try:
        _describe(writer, checkpoint)
        if heads:
            writer.add_string(HEADS_KEY, heads)
        if checkpoint.modern:
            _describe_modern(writer, checkpoint.modern)
            rows, add_layer = _add_modern_ends(writer, weights), _add_modern_layer
        else:
            rows, add_layer = _add_embeddings(writer, checkpoint, weights), _add_layer
        write_vocabulary(writer, checkpoint.tokenizer, rows)
        for layer in range(checkpoint.layers):
            progress(layer + 1, steps)
            add_layer(writer, weights, layer)
        if checkpoint.pooling == "rank":
            _add_ranking_head(writer, weights)
        progress(steps - 1, steps)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()
    progress(steps, steps)


def _describe(writer: GGUFWriter, checkpoint: Checkpoint) -> None:
    writer.add_file_type(LlamaFileType.MOSTLY_Q8_0)
    writer.add_context_length(checkpoint.max_tokens)
    writer.add_embedding_length(checkpoint.width)
    writer.add_feed_forward_length(checkpoint.feed_forward_width)
    writer.add_block_count(checkpoint.layers)
    writer.add_head_count(checkpoint.heads)
    writer.add_layer_norm_eps(checkpoint.epsilon)
    writer.add_causal_attention(False)
    writer.add_pooling_type(PoolingType[checkpoint.pooling.upper()])


def _add_embeddings(writer: GGUFWriter, checkpoint: Checkpoint, weights: Weights) -> int:
    """Add the input tables, and return how many rows the tokens' table has."""
    words = "embeddings.word_embeddings.weight"
    count = weights.row_count(words)
    segments = weights["embeddings.token_type_embeddings.weight"]
    shifts = [np.zeros_like(segments[0])]
    if checkpoint.pooling == "rank" and len(segments) > 1:
        # llama.cpp adds the first segment's embedding to every token. A second copy of the table,
        # shifted by the difference, gives a passage's tokens the segment that they were trained with.
        shifts.append(segments[1] - segments[0])
        writer.add_uint32(SECOND_SEGMENT_KEY, count)
    parts = [
        _compact(weights.rows(words, start, start + _ROWS_AT_ONCE) + shift)
        for shift in shifts
        for start in range(0, count, _ROWS_AT_ONCE)
    ]
    _add(writer, "token_embd.weight", np.concatenate(parts))
    writer.add_token_type_count(len(segments))
    _add(writer, "token_types.weight", segments)
    positions = weights["embeddings.position_embeddings.weight"][checkpoint.first_position :]
    _add(writer, "position_embd.weight", positions[: checkpoint.max_tokens])
    for part in ("weight", "bias"):
        _add(writer, f"token_embd_norm.{part}", weights[f"embeddings.LayerNorm.{part}"])
    return count * len(shifts)


def _add_layer(writer: GGUFWriter, weights: Weights, layer: int) -> None:
    source = f"encoder.layer.{layer}"
    for part in ("weight", "bias"):
        projections = [weights[f"{source}.attention.self.{name}.{part}"] for name in ("query", "key", "value")]
        _add(writer, f"blk.{layer}.attn_qkv.{part}", _compact(np.concatenate(projections)))
        for name, stored in _LAYER_PARTS.items():
            _add(writer, f"blk.{layer}.{name}.{part}", _compact(weights[f"{source}.{stored}.{part}"]))


def _describe_modern(writer: GGUFWriter, layout: ModernLayout) -> None:
    writer.add_string("modern-bert.hidden_activation", layout.activation)
    writer.add_sliding_window(layout.window)
    writer.add_uint32("modern-bert.attention.sliding_window_pattern", layout.global_every)
    writer.add_rope_freq_base(layout.global_rope_base)
    writer.add_float32("modern-bert.rope.freq_base_swa", layout.local_rope_base)


def _add_modern_ends(writer: GGUFWriter, weights: Weights) -> int:
    """Add what lies before and after the layers, and return how many rows the tokens' table has."""
    words = "embeddings.tok_embeddings.weight"
    count = weights.row_count(words)
    parts = [_compact(weights.rows(words, start, start + _ROWS_AT_ONCE)) for start in range(0, count, _ROWS_AT_ONCE)]
    _add(writer, "token_embd.weight", np.concatenate(parts))
    _add(writer, "token_embd_norm.weight", weights["embeddings.norm.weight"])
    _add(writer, "output_norm.weight", weights["final_norm.weight"])
    return count


def _add_modern_layer(writer: GGUFWriter, weights: Weights, layer: int) -> None:
    for name, stored in _MODERN_LAYER_PARTS.items():
        if layer or name != "attn_norm":  # the first layer's input is normalised already
            _add(writer, f"blk.{layer}.{name}.weight", _compact(weights[f"layers.{layer}.{stored}.weight"]))


def _add_ranking_head(writer: GGUFWriter, weights: Weights) -> None:
    is_roberta = "classifier.out_proj.weight" in weights
    hidden, output = ("classifier.dense", "classifier.out_proj") if is_roberta else ("pooler.dense", "classifier")
    if (labels := len(weights[f"{output}.bias"])) != 1:
        raise unsupported(f"it gives {labels} scores where a reranker gives one")
    for part in ("weight", "bias"):
        _add(writer, f"cls.{part}", weights[f"{hidden}.{part}"])
        _add(writer, f"cls.output.{part}", weights[f"{output}.{part}"])


def _compact(tensor: Tensor) -> Tensor:
    """Quantise a matrix to 8 bits, if its width allows."""
    if tensor.ndim == 2 and tensor.shape[1] % _Q8_BLOCK == 0:
        return quantize(tensor, GGMLQuantizationType.Q8_0)
    return tensor


def _add(writer: GGUFWriter, name: str, tensor: Tensor) -> None:
    writer.add_tensor(name, tensor, raw_dtype=GGMLQuantizationType.Q8_0 if tensor.dtype == np.uint8 else None)
