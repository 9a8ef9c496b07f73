"""The embedder and the reader, which are made from one download, and what they replace."""

import hashlib
import shutil

import pytest
import safetensors.numpy

from remory.errors import ModelError
from remory.models import catalogue, files
from remory.models.catalogue import GRANITE
from remory.models.files import BASE_FOLDER, CHOICE_FILE, find_installed, fingerprint
from remory.models.install import install, install_with_reader, installed
from tests.support.engine import InProcess
from tests.support.models import LoopbackServer, QuietHandler


class _HubHandler(QuietHandler):
    def do_GET(self):
        name = self.path.partition(f"{GRANITE.revision}/")[2]
        self.server.asked.append(name)
        self.reply(200, (self.server.folder / name).read_bytes())


@pytest.fixture(autouse=True)
def hub(models, monkeypatch):
    with LoopbackServer(_HubHandler) as server:
        vars(server).update(folder=models / BASE_FOLDER, asked=[])
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        yield server


@pytest.fixture
def former_default(make_checkpoint, home, monkeypatch):
    """A tiny model, installed as an earlier version's default was."""
    model = install("embedder", home.models, source=make_checkpoint("former"))
    monkeypatch.setattr(files, "FORMER_EMBEDDER", fingerprint(model.path))
    return model


def listed(engine, role):
    return next(each for each in engine.call("models")["models"] if each["role"] == role and each["installed"])


def notices(engine):
    return [notice["code"] for notice in engine.call("status")["notices"]]


def test_granites_folder_gives_both_models_and_a_new_adapter_needs_no_network(hub, home, models, tmp_path, monkeypatch):
    source = shutil.copytree(models / BASE_FOLDER, tmp_path / "from a stick")
    embedder, reader = install_with_reader("embedder", home.models, source=source)
    assert embedder.name == GRANITE.name
    assert reader.name == f"reader-{hashlib.sha256(catalogue.ADAPTER.read_bytes()).hexdigest()[:8]}"
    for model in (embedder, reader):
        assert fingerprint(model.path) == fingerprint(find_installed(model.role, models).path)
    shutil.rmtree(source)

    before, adapter = fingerprint(reader.path), safetensors.numpy.load_file(catalogue.ADAPTER)
    changed = {name: tensor * 2 if name.endswith(".up") else tensor for name, tensor in adapter.items()}
    safetensors.numpy.save_file(changed, tmp_path / "adapter")
    monkeypatch.setattr(catalogue, "ADAPTER", tmp_path / "adapter")
    kept, remade = install_with_reader("embedder", home.models)
    assert installed(home.models) == [kept, remade] and kept == embedder
    assert remade.name != reader.name and fingerprint(remade.path) != before
    assert not reader.path.exists() and hub.asked == []


def test_the_owners_embedder_stays_and_gets_a_reader_once_a_download_is_asked_for(hub, make_checkpoint, home, remory):
    assert "downloads it" in remory.run("models", "install", "--from", make_checkpoint()).stderr
    assert hub.asked == []
    said = remory.text("models", "install")
    assert "Already installed: the embedder tiny" in said and "Installed the reader" in said
    assert [model.role for model in installed(home.models)] == ["embedder", "reader"]


def test_the_reader_is_made_from_nothing_but_granite(make_checkpoint, home, models, tmp_path):
    altered = shutil.copytree(models / BASE_FOLDER, tmp_path / "altered")
    with (altered / "model.safetensors").open("rb+") as file:
        file.seek(-100, 2)
        file.write(bytes(100))
    for source in (make_checkpoint(), altered):
        with pytest.raises(ModelError, match=r"cannot be made from.*ibm-granite"):
            install("reader", home.models, source=source)
    assert installed(home.models) == []


def test_the_former_default_works_until_it_is_replaced_and_memories_are_embedded_again(former_default, hub, remory):
    assert f"A newer embedder is on offer: {GRANITE.name}" in remory.run("models", "list").stderr
    with InProcess() as engine:
        for text in ("The veterinarian vaccinated our puppy", "Invoices are due within thirty days"):
            engine.remember(text)
        engine.settle()
        model = listed(engine, "embedder")
        assert model["in_use"] and model["successor"] == {"name": GRANITE.name, "size": GRANITE.download_size}
        assert "newer_embedder" in notices(engine) and hub.asked == []

        engine.call("install_model")
        engine.settle()
        assert engine.call("status")["embedder"] == GRANITE.name and "newer_embedder" not in notices(engine)
        assert engine.sql("SELECT length(data) FROM vector") == [(384,), (384,)]
        assert engine.texts("dog doctor")[0] == "The veterinarian vaccinated our puppy"
        assert listed(engine, "reader")["in_use"] and not former_default.path.exists()
    assert hub.asked == [file.name for file in GRANITE.files]


def test_the_former_default_stays_if_the_owner_chose_it(former_default, engine, home, tmp_path):
    engine.call("change_settings", patch={"embedding.file": str(shutil.copy(former_default.path, tmp_path))})
    assert "newer_embedder" not in notices(engine)
    engine.call("change_settings", patch={"embedding.file": None})
    assert "newer_embedder" in notices(engine)

    chosen = install("embedder", home.models, source=tmp_path / "former.gguf")
    assert install("embedder", home.models) == chosen
    assert "newer_embedder" not in notices(engine) and "successor" not in listed(engine, "embedder")
    chosen.path.with_name(CHOICE_FILE).unlink()
    assert "newer_embedder" in notices(engine)
