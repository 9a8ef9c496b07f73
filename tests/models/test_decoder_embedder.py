"""Larger embedders are often decoders: they keep a cache between calls, and frame a text differently."""

from contextlib import closing

import numpy as np
import pytest
from gguf import GGUFWriter, PoolingType, TokenType

from remory.errors import ModelError
from remory.models.install import install
from remory.models.local import open_embedder

WIDTH = 32


def write_decoder(path, pooling=None):
    writer = GGUFWriter(path, "llama")
    writer.add_context_length(32_768)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(WIDTH)
    writer.add_block_count(1)
    writer.add_head_count(1)
    writer.add_layer_norm_rms_eps(1e-5)
    if pooling:
        writer.add_pooling_type(pooling)
    writer.add_tokenizer_model("llama")
    writer.add_token_list(["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))])
    writer.add_token_types([TokenType.UNKNOWN, TokenType.CONTROL, TokenType.CONTROL] + [TokenType.BYTE] * 256)
    writer.add_add_bos_token(False)
    shapes = {"token_embd": (259, WIDTH), "output_norm": WIDTH, "blk.0.attn_norm": WIDTH, "blk.0.ffn_norm": WIDTH}
    for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
        shapes[f"blk.0.{name}"] = (WIDTH, WIDTH)
    random = np.random.default_rng(0)
    for name, shape in shapes.items():
        writer.add_tensor(f"{name}.weight", random.normal(size=shape).astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def test_a_decoder_embeds_each_text_on_its_own(tmp_path):
    file = write_decoder(tmp_path / "decoder.gguf", PoolingType.LAST)
    with closing(open_embedder(tmp_path, file=str(file))) as embedder:
        first = embedder.embed_query("a text")
        assert not np.allclose(embedder.embed_query("another text"), first)
        assert np.array_equal(embedder.embed_query("a text"), first)
        empty, chinese = embedder.embed_texts(["", "杭州" * 3000])
    assert len(empty) == 1
    assert max(chunk.end - chunk.start for chunk in chinese) <= 512 // 3  # a token for each byte


def test_a_chat_model_is_refused(tmp_path, home):
    with pytest.raises(ModelError, match="not an embedding model"):
        install("embedder", home.models, source=write_decoder(tmp_path / "chat.gguf"))
