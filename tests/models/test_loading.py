import shutil

import pytest

from remory.errors import ModelError
from remory.models.files import find_installed
from remory.models.install import install
from remory.models.local import open_embedder, open_reranker


def test_with_nothing_installed_there_is_no_model(home):
    assert open_embedder(home.models) is None
    assert open_reranker(home.models) is None


def test_an_endpoint_comes_before_a_file_and_a_file_before_the_installed_model(models, make_checkpoint, home):
    file = str(install("embedder", home.models, source=make_checkpoint()).path)
    assert open_embedder(models).name == "granite-embedding-97m-multilingual-r2"
    assert open_embedder(models, file=file).name == "tiny"
    assert open_embedder(models, file=file, endpoint="http://127.0.0.1", endpoint_model="remote").name == "remote"


@pytest.mark.parametrize(
    "name, cause", [("absent.gguf", "No such file"), ("notes.txt", "not a GGUF file"), ("", "not a file")]
)
def test_a_wrong_file_is_refused(tmp_path, name, cause):
    (tmp_path / "notes.txt").write_text("notes")
    with pytest.raises(ModelError, match=cause):
        open_embedder(tmp_path, file=str(tmp_path / name))


def test_the_fingerprint_follows_the_model_and_not_its_place(make_checkpoint, home, tmp_path):
    def fingerprint_of(name, **settings):
        install("embedder", home.models, source=make_checkpoint(name, **settings))
        return open_embedder(home.models).fingerprint

    first = fingerprint_of("a/tiny")
    moved = shutil.move(find_installed("embedder", home.models).path, tmp_path / "moved.gguf")
    assert open_embedder(home.models, file=str(moved)).fingerprint == first
    assert fingerprint_of("renamed") == first
    assert len({first, fingerprint_of("b/tiny", seed=1), fingerprint_of("c/tiny", pooling="cls")}) == 3


def test_the_fingerprint_sees_a_change_in_the_last_layers_alone(models, tmp_path):
    copy = shutil.copy(find_installed("reranker", models).path, tmp_path / "copy.gguf")
    before = open_embedder(tmp_path, file=str(copy)).fingerprint
    with copy.open("rb+") as file:
        file.seek(-3_000_000, 2)
        file.write(bytes(1_000_000))
    assert open_embedder(tmp_path, file=str(copy)).fingerprint != before
