from remory.cli.doctor import chat, real_vault
from tests.support.chat import ScriptedChat
from tests.support.engine import InProcess
from tests.support.models import smollm


def findings(home):
    observed = real_vault.Observed()
    list(real_vault.check_vault(home, observed))
    return " ".join(f"{each.status}: {each.message}" for each in chat.check_chat(home, observed.chat))


def test_an_endpoint_is_described_and_not_called(home):
    assert findings(home).startswith("ok: None is chosen")
    with ScriptedChat(lambda prompt: {}) as server:
        with InProcess() as engine:
            engine.call("change_settings", patch={"view_llm.base_url": server.url})
        assert findings(home).startswith("warning") and not server.requests


def test_a_file_is_run_and_missed_when_it_is_gone(home, tmp_path):
    (file := tmp_path / "small.gguf").symlink_to(smollm())
    with InProcess() as engine:
        engine.call("choose_chat_model", file=str(file), insist=True)
    assert findings(home) == "ok: small is used because you insisted, and answers."
    file.unlink()
    assert findings(home).startswith("failed: Cannot read the model")
