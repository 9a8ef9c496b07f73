import errno
import json
import os
from contextlib import closing

import pytest

from remory.errors import ModelError, StorageError
from remory.models.install import install, installed
from remory.models.local import open_embedder, open_reranker


def files_in(folder):
    return sorted(str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file() and file.stat().st_size)


def test_a_folder_replaces_the_installed_model(make_checkpoint, home):
    install("embedder", home.models, source=make_checkpoint("first"))
    model = install("embedder", home.models, source=make_checkpoint("second v1.5", seed=1))

    assert installed(home.models) == [model]
    assert (model.role, model.name, model.size) == ("embedder", "second v1.5", model.path.stat().st_size)
    assert files_in(home.models) == ["embedder/second v1.5.gguf"]


def test_the_folders_length_is_honoured(make_checkpoint, home):
    install("embedder", home.models, source=make_checkpoint(max_tokens=22))
    with closing(open_embedder(home.models)) as embedder:
        assert [len(chunks) for chunks in embedder.embed_texts(["a" * 20, "a" * 21])] == [1, 2]


def test_xlm_roberta_is_cut_into_unigram_pieces_and_skips_two_positions(make_checkpoint, home):
    folder = make_checkpoint(model_type="xlm-roberta", pad_token_id=1, max_tokens=512)
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", "▁word", *"word"]
    tokenizer = {
        "added_tokens": [{"id": index, "special": True} for index in range(4)],
        "normalizer": None,
        "post_processor": {"type": "RobertaProcessing", "cls": ["<s>", 0], "sep": ["</s>", 2]},
        "model": {"type": "Unigram", "unk_id": 3, "vocab": [[piece, -1] for piece in pieces]},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    install("embedder", home.models, source=folder)
    with closing(open_embedder(home.models)) as embedder:  # of 64 positions, two more go to the framing tokens
        assert [len(chunks) for chunks in embedder.embed_texts(["word " * 60, "word " * 61])] == [1, 2]


@pytest.mark.parametrize("role", ["embedder", "reranker"])
def test_a_gguf_file_is_copied_in_and_can_be_installed_over_itself(make_checkpoint, home, tmp_path, role):
    original = install(role, tmp_path / "other", source=make_checkpoint(reranker=role == "reranker")).path
    copy = install(role, home.models, source=original).path
    assert install(role, home.models, source=copy).path.read_bytes() == original.read_bytes()
    assert (open_reranker if role == "reranker" else open_embedder)(home.models).name == "tiny"


def test_a_model_of_the_other_role_is_refused(make_checkpoint, home, tmp_path):
    folders = {"embedder": make_checkpoint("e"), "reranker": make_checkpoint("r", reranker=True)}
    files = {role: install(role, tmp_path / "other", source=folder).path for role, folder in folders.items()}
    for role, source, cause in [
        ("embedder", folders["reranker"], "with --reranker"),
        ("reranker", folders["embedder"], "without --reranker"),
        ("embedder", files["reranker"], "not an embedding model"),
        ("reranker", files["embedder"], "not a reranker"),
    ]:
        with pytest.raises(ModelError, match=cause):
            install(role, home.models, source=source)
    assert installed(home.models) == []


@pytest.mark.parametrize(
    "settings, cause",
    [
        ({"model_type": "mpnet"}, "model_type is 'mpnet'"),
        ({"hidden_act": "relu"}, "hidden_act is 'relu'"),
        ({"model_type": "modernbert", "mlp_bias": True}, "mlp_bias is True"),
        ({"model_type": "modernbert", "hidden_activation": "relu"}, "hidden_activation is 'relu'"),
        ({"pooling": "max"}, "pools by max"),
        ({"hidden_size": "wide"}, "hidden_size is 'wide'"),
        ({"num_hidden_layers": 2}, "weights lack encoder.layer.1"),
        ({"intermediate_size": 64}, "Cannot load"),
    ],
)
def test_an_unsupported_model_is_refused(make_checkpoint, home, settings, cause):
    with pytest.raises(ModelError, match=cause):
        install("embedder", home.models, source=make_checkpoint(**settings))
    assert files_in(home.models) == []


@pytest.mark.parametrize(
    "file, content, cause",
    [
        ("config.json", None, "has no config.json"),
        ("model.safetensors", None, "has no model.safetensors"),
        ("config.json", "{", "not valid JSON"),
        ("config.json", "[]", "not hold a JSON object"),
        ("model.safetensors", "version https://git-lfs", "damaged"),
        ("tokenizer.json", "{}", "not laid out as expected"),
        ("tokenizer.json", json.dumps({"model": {"type": "BPE"}, "added_tokens": []}), "tokenizer is BPE"),
        ("modules.json", json.dumps([{"type": "sentence_transformers.models.Dense"}]), "Dense module"),
    ],
)
def test_a_broken_folder_leaves_the_installed_model_alone(make_checkpoint, home, file, content, cause):
    working = install("embedder", home.models, source=make_checkpoint("working"))
    broken = make_checkpoint("broken")
    if content is None:
        (broken / file).unlink()
    else:
        (broken / file).write_text(content)
    with pytest.raises(ModelError, match=cause):
        install("embedder", home.models, source=broken)
    assert installed(home.models) == [working]


@pytest.mark.parametrize("role", ["embedder", "reranker"])
@pytest.mark.parametrize("content, cause", [(None, "nothing at"), (b"text", "not a GGUF"), (b"GGUF\3\0", "given.gguf")])
def test_a_wrong_file_is_refused(home, tmp_path, role, content, cause):
    if content:
        (tmp_path / "given.gguf").write_bytes(content)
    with pytest.raises(ModelError, match=cause):
        install(role, home.models, source=tmp_path / "given.gguf")
    assert installed(home.models) == []


def test_a_disk_that_fills_up_is_reported_and_cleaned(make_checkpoint, home, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorageError, match="No space left"):
        install("embedder", home.models, source=make_checkpoint())
    assert files_in(home.models) == []
