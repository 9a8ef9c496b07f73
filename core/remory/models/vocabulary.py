"""Translates a tokenizer.json into the metadata that llama.cpp's own tokenizers read."""

import base64
import itertools
from typing import Any

from gguf import GGUFWriter, TokenType

from remory.models.checkpoint import unsupported

_WORD_START = "\u2581"
# llama.cpp cannot be given the pattern that cuts a text into words. It knows some by name.
_WORD_PATTERNS = {
    r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+"
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?|"
    r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*"
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?|"
    r"\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+": "granite-embed-multi-97m"
}


def write_vocabulary(writer: GGUFWriter, tokenizer: dict[str, Any], rows: int) -> None:
    """Describe the tokenizer, padding its vocabulary to the `rows` of the embedding table."""
    model = tokenizer["model"]
    # Old files leave the type out.
    kind = model.get("type") or ("WordPiece" if "max_input_chars_per_word" in model else "Unigram")
    special = {token["id"] for token in tokenizer["added_tokens"] if token["special"]}
    if kind == "Unigram":
        pieces, unknown = _write_unigram(writer, tokenizer, rows), model["unk_id"]
    elif kind == "WordPiece":
        pieces, unknown = _write_word_piece(writer, tokenizer, special), model["vocab"][model["unk_token"]]
    elif kind == "BPE":
        pieces, unknown = _write_byte_pairs(writer, tokenizer), None
    else:
        raise unsupported(f"its tokenizer is {kind}, not Unigram, WordPiece or BPE")
    if len(pieces) > rows:
        raise unsupported("its tokenizer has more tokens than its weights")
    types = [TokenType.CONTROL if index in special else TokenType.NORMAL for index in range(len(pieces))]
    if unknown is not None:
        types[unknown] = TokenType.UNKNOWN
    # No text can produce a token with a space in it.
    padding = [f"unused {index}" for index in range(len(pieces), rows)]
    writer.add_token_list(pieces + padding)
    writer.add_token_types(types + [TokenType.UNUSED] * len(padding))
    first, last = _framing_tokens(tokenizer["post_processor"])
    if unknown is not None:
        writer.add_unk_token_id(unknown)
    writer.add_bos_token_id(first)
    writer.add_eos_token_id(last)
    writer.add_sep_token_id(last)
    writer.add_add_bos_token(True)
    writer.add_add_eos_token(True)


def _write_unigram(writer: GGUFWriter, tokenizer: dict[str, Any], rows: int) -> list[str]:
    writer.add_tokenizer_model("t5")
    writer.add_add_space_prefix(True)
    writer.add_remove_extra_whitespaces(True)
    for step in _normalizers(tokenizer):
        if step["type"] == "Precompiled":
            writer.add_precompiled_charsmap(base64.b64decode(step["precompiled_charsmap"]))
        elif not _only_tidies_spaces(step):
            raise unsupported(f"its tokenizer normalises with {step['type']}")
    vocabulary = tokenizer["model"]["vocab"]
    writer.add_token_scores([float(score) for _, score in vocabulary] + [0.0] * (rows - len(vocabulary)))
    return [piece for piece, _ in vocabulary]


def _write_word_piece(writer: GGUFWriter, tokenizer: dict[str, Any], special: set[int]) -> list[str]:
    steps = _normalizers(tokenizer)
    if [step["type"] for step in steps] != ["BertNormalizer"]:
        raise unsupported("its WordPiece tokenizer does not normalise as BERT does")
    lowercase, strip_accents = steps[0]["lowercase"], steps[0]["strip_accents"]
    writer.add_tokenizer_model("bert")
    writer.add_bool("tokenizer.ggml.normalizer.lowercase", lowercase)
    writer.add_bool("tokenizer.ggml.normalizer.strip_accents", lowercase if strip_accents is None else strip_accents)
    # BERT marks the pieces that continue a word; llama.cpp marks those that start one.
    continuing = tokenizer["model"]["continuing_subword_prefix"]
    by_id = {
        index: piece
        if index in special
        else piece.removeprefix(continuing)
        if piece.startswith(continuing)
        else _WORD_START + piece
        for piece, index in tokenizer["model"]["vocab"].items()
    }
    return [by_id.get(index, f"unused {index}") for index in range(max(by_id) + 1)]


def _write_byte_pairs(writer: GGUFWriter, tokenizer: dict[str, Any]) -> list[str]:
    model, steps = tokenizer["model"], (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])
    is_plain = [step["type"] for step in steps] == ["Split", "ByteLevel"] and not _normalizers(tokenizer)
    name = is_plain and model.get("ignore_merges") and _WORD_PATTERNS.get(steps[0]["pattern"].get("Regex"))
    if not name:
        raise unsupported("its tokenizer is BPE of another kind than Granite's")
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(name)
    merges = [tuple(merge.split(" ") if isinstance(merge, str) else merge) for merge in model["merges"]]
    writer.add_token_merges([" ".join(merge) for merge in _merges_in_use(merges)])
    by_id = {index: piece for piece, index in model["vocab"].items()}
    by_id |= {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    return [by_id.get(index, f"unused {index}") for index in range(max(by_id) + 1)]


def _merges_in_use(merges: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Keep only the merge by which each token's own text is joined. No other is taken, and each costs memory."""
    ranks: dict[tuple[str, ...], int] = {merge: rank for rank, merge in enumerate(merges)}
    used = []
    for token in {"".join(merge) for merge in merges}:
        parts = list(token)
        while len(parts) > 1:
            pairs = [ranks.get(pair, len(merges)) for pair in itertools.pairwise(parts)]
            if (rank := min(pairs)) == len(merges):
                break
            place = pairs.index(rank)
            parts[place : place + 2] = [parts[place] + parts[place + 1]]
        else:
            used.append(rank)
    return [merges[rank] for rank in sorted(used)]


def _normalizers(tokenizer: dict[str, Any]) -> list[dict[str, Any]]:
    normalizer = tokenizer["normalizer"]
    return list(normalizer.get("normalizers", [normalizer])) if normalizer else []


def _only_tidies_spaces(step: dict[str, Any]) -> bool:
    return bool(step["type"] == "Strip" or (step["type"] == "Replace" and step["pattern"] == {"Regex": " {2,}"}))


def _framing_tokens(processor: dict[str, Any]) -> tuple[int, int]:
    """The tokens that go before and after a text."""
    if processor["type"] != "TemplateProcessing":
        return processor["cls"][1], processor["sep"][1]
    first, _, last = processor["single"]
    ids = {name: token["ids"][0] for name, token in processor["special_tokens"].items()}
    return ids[first["SpecialToken"]["id"]], ids[last["SpecialToken"]["id"]]
