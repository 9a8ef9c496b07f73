"""Installing through the engine, as the desktop app does."""

import hashlib
import threading

import pytest

from remory.features.chat.check_cases import all_cases
from remory.models.catalogue import DEFAULTS, PublishedFile, PublishedModel
from tests.support.models import LoopbackServer, QuietHandler, smollm
from tests.support.served import wait_for

FIRST_PART = 1 << 20


class _HubHandler(QuietHandler):
    def do_GET(self):
        hub = self.server
        start = int((self.headers["Range"] or "bytes=0-")[6:-1])
        hub.starts.append(start)
        rest = memoryview(hub.content)[start:]
        self.reply(206 if start else 200, rest[:FIRST_PART], {"Content-Length": str(len(rest))})
        hub.released.wait()
        self.wfile.write(rest[FIRST_PART:])


@pytest.fixture
def hub(monkeypatch):
    """Offers SmolLM2 as the catalogue's chat model, and stalls after the first part until released."""
    content = smollm().read_bytes()
    file = PublishedFile("small-Q8.gguf", len(content), hashlib.sha256(content).hexdigest())
    monkeypatch.setitem(DEFAULTS, "chat", PublishedModel("maker/small-GGUF", "abc", (file,), installed_size=0))
    with LoopbackServer(_HubHandler) as server:
        vars(server).update(content=content, starts=[], released=threading.Event())
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        yield server
        server.released.set()


def listed(engine, role):
    (model,) = [each for each in engine.call("models")["models"] if each["role"] == role]
    return model


def test_a_chat_model_downloads_with_progress_is_cancelled_resumes_and_is_checked(reader, engine, hub, home):
    offer = listed(engine, "chat")
    assert (offer["name"], offer["source"], offer["size"]) == ("small-Q8", "catalogue", len(hub.content))
    engine.call("install_model", role="chat")
    wait_for(lambda: listed(engine, "chat")["activity"]["done"] == FIRST_PART, "the first part")
    assert engine.call("status")["pending_jobs"] == 1
    assert engine.refusal("install_model", role="chat", source=str(smollm())).code == "conflict"

    engine.call("cancel_install", role="chat")
    assert listed(engine, "chat") == offer and engine.call("status")["pending_jobs"] == 0
    engine.call("install_model", role="chat")
    wait_for(lambda: listed(engine, "chat")["activity"]["stage"] == "Waiting", "the cancelled one")
    hub.released.set()
    cases = len(all_cases())
    wait_for(lambda: listed(engine, "chat").get("activity", {}).get("total") == cases, "the check to begin", 120)
    model = listed(engine, "chat")
    assert (model["installed"], model["chosen"], model["in_use"]) == (True, True, False)
    assert len(hub.starts) == 2 and hub.starts[1] >= FIRST_PART
    assert [file.name for file in home.models.rglob("*.gguf")] == ["small-Q8.gguf"]


def test_an_installed_embedder_is_taken_up_and_a_failure_is_shown(engine, make_checkpoint, tmp_path):
    assert "full path" in engine.refusal("install_model", source="tiny").message
    engine.call("install_model", source=str(tmp_path / "absent"))
    engine.settle()
    assert "There is nothing at" in listed(engine, "embedder")["problem"]
    assert "install_failed" in [notice["code"] for notice in engine.call("status")["notices"]]

    engine.call("install_model", source=str(make_checkpoint()))
    engine.settle()
    model = listed(engine, "embedder")
    assert (model["name"], model["in_use"], model.get("problem")) == ("tiny", True, None)
