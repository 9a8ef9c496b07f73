import json
import os
import socket
import subprocess
import tempfile

import pytest

from remory.cli.doctor import real_vault
from remory.models.catalogue import default_name
from tests.features.connect.disk import put, read, snapshot, trust_codex_hooks
from tests.support.desktop import Keyring
from tests.support.served import REMORY


def findings_in(output, exit_code):
    report = json.loads(output)
    assert exit_code == (0 if report["ok"] else 1)
    assert report["ok"] == all(each["status"] != "failed" for each in report["checks"])
    assert all(each.get("hint") for each in report["checks"] if each["status"] != "ok")
    findings = {}
    for each in report["checks"]:
        findings[each["check"]] = findings.get(each["check"], "") + f"{each['status']}: {each['message']} "
    return findings


@pytest.fixture
def doctor(remory):
    def run():
        result = remory.run("doctor", "--json")
        return findings_in(result.stdout, result.exit_code)

    return run


def test_a_new_machine_gets_advice_and_no_vault(remory, doctor, home, tmp_path, monkeypatch):
    monkeypatch.delenv("REMORY_PASSPHRASE")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "user"))
    findings = doctor()
    assert findings["write and recall"].startswith("ok") and findings["file events"].startswith("ok")
    assert all(
        findings[check].startswith("warning") for check in ("vault", "keyring", "models", "reader", "connections")
    )
    assert "Run `remory init`." in remory.text("doctor")
    assert list(tmp_path.rglob("*")) == [tmp_path / "user"]


def test_the_real_embedder_recalls_by_meaning(with_models, doctor):
    findings = doctor()
    assert findings["models"].startswith("ok") and findings["reader"].startswith("ok")


def test_a_damaged_model_fails(doctor, home):
    for name in ("embedder/broken.gguf", f"reader/{default_name('reader')}.gguf"):
        put(home.models / name, b"GGUF and nothing more")
    findings = doctor()
    assert findings["reader"].startswith("failed")
    assert findings["models"].startswith("failed") and findings["write and recall"].startswith("ok")


def test_a_closed_vault_is_read_and_not_changed(remory, doctor, home, user):
    (user / ".codex/sessions").mkdir(parents=True)
    remory.json("connect", "codex")
    trust_codex_hooks(user / ".codex")
    remory.json("capture", "on", "codex")
    before = snapshot(home.folder)
    findings = doctor()
    assert snapshot(home.folder) == before
    assert findings["vault"].startswith("ok") and findings["codex"].startswith("ok")
    assert "No hook has run yet" in findings["codex"]
    assert findings["recovery key"].startswith("warning") and "not running" in findings["watchers"]


def test_a_vault_with_no_sound_backup_is_warned_of(engine, home):
    def finding():
        observed = real_vault._read_closed_vault(home, real_vault.Observed())
        return next(f"{each.status}: {each.message}" for each in observed if each.check == "backups")

    engine.remember("Deploys need the VPN")
    engine.call("lock")
    assert finding().startswith("warning: There is none")
    path = engine.call("backup")["path"]
    assert finding().startswith("ok") and path in finding()
    os.truncate(path, 9000)
    assert "cut short" in finding()


def test_a_vault_that_does_not_open(remory, doctor, home, monkeypatch):
    remory.remember("Deploys need the VPN")
    monkeypatch.delenv("REMORY_PASSPHRASE")
    assert doctor()["vault"].startswith("warning: The vault is locked with a passphrase")
    monkeypatch.setenv("REMORY_PASSPHRASE", "not the passphrase")
    assert doctor()["vault"].startswith("failed: Wrong passphrase")
    home.vault.write_bytes(b"junk")
    assert "is not a Remory vault" in doctor()["vault"]


def test_a_running_engine_is_asked(remory, doctor, user, served):
    (user / ".codex/sessions").mkdir(parents=True)
    served.call("change_capture", on=["codex"])
    served.call("recovery_key", saved=True)
    served.settle()
    remory.json("connect", "cline", "--http")
    findings = doctor()
    assert served.url in findings["port"] and findings["watchers"].startswith("ok: codex is being watched")
    assert all(findings[check].startswith("ok") for check in ("vault", "recovery key", "cline"))
    served.call("issue_token", name="cline")
    assert doctor()["cline"].startswith("failed: Its token has been replaced")
    served.call("lock")
    assert doctor()["vault"].startswith("warning: The vault was locked")


def test_a_taken_port_fails_and_is_not_contacted(doctor, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as other:
        monkeypatch.setenv("REMORY_PORT", str(other.getsockname()[1]))
        assert doctor()["port"].startswith("failed: Remory cannot listen")
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()
    assert doctor()["port"].startswith("ok")


def test_broken_connections_fail_and_the_remedy_mends_them(remory, doctor, user):
    names = ("claude-code", "codex", "cursor", "lm-studio")
    for name in names:
        remory.json("connect", name)
    put(user / ".claude/settings.json", "{}")
    remory.json("agents", "revoke", "codex")
    (user / ".cursor/mcp.json").unlink()
    settings = read(user / ".lmstudio/mcp.json")
    settings["mcpServers"]["remory"]["command"] = str(user / "gone/remory")
    put(user / ".lmstudio/mcp.json", json.dumps(settings))
    findings = doctor()
    for name, said in zip(names, ("hooks for SessionStart", "revoked", "no entry", "gone/remory"), strict=True):
        assert findings[name].startswith("failed") and said in findings[name]
        remory.json("connect", name)
    assert doctor()["codex"].startswith("failed: Its hooks for SessionStart")
    trust_codex_hooks(user / ".codex")
    findings = doctor()
    assert all(findings[name].startswith("ok") for name in names)


def test_the_real_keyring_is_tried_and_left_as_it_was(tmp_path):
    def doctor(environment):
        done = subprocess.run([*REMORY, "doctor", "--json"], env=environment, capture_output=True)
        return findings_in(done.stdout, done.returncode)

    count = "import secretstorage as s; print(len(list(s.get_default_collection(s.dbus_init()).get_all_items())))"
    with Keyring(tmp_path / "session") as keyring:
        assert doctor(keyring.env)["keyring"].startswith("ok")
        assert keyring.output(REMORY[0], "-c", count) == "0\n"
        assert keyring.output(*REMORY, "remember", "Deploys need the VPN")
        findings = doctor(keyring.env)
        assert findings["keyring"].startswith("ok: It holds") and findings["vault"].startswith("ok")
    findings = doctor(keyring.env)
    assert findings["keyring"].startswith("failed") and findings["vault"].startswith("failed")
