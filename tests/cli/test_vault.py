"""Keys, locks and the engine's life, with no terminal to ask at."""

import os
import subprocess

from remory.base.endpoint import find_engine
from tests.conftest import PASSPHRASE
from tests.support.desktop import Keyring
from tests.support.served import REMORY, Served


def test_without_a_keyring_or_terminal_a_new_vault_fails_with_the_remedy(remory, home, monkeypatch):
    monkeypatch.delenv("REMORY_PASSPHRASE")
    assert remory.json("status")["state"] == "new"
    assert "not created yet" in remory.text("status")
    assert "remory init" in remory.error("remember", "tea")["hint"]
    assert remory.error("init")["code"] == "needs_passphrase"
    assert "remory init" in remory.error("unlock")["hint"]
    assert "8 to" in remory.error("init", "--passphrase", input="short\n")["message"]
    assert not home.vault.exists()

    created = remory.run("init", "--passphrase", input=" spaces are meant \r\n")
    assert "Created the vault" in created.stdout and "remory recovery-key" in created.stderr
    assert "REMORY_PASSPHRASE" not in os.environ
    assert remory.json("status")["state"] == "locked"
    assert remory.error("init", "--passphrase", input="another one\n")["code"] == "conflict"
    assert remory.error("unlock")["code"] == "needs_passphrase"
    assert "will ask again" in remory.run("unlock", input=" spaces are meant \r\n").stderr


def test_a_running_engine_is_unlocked_by_passphrase_or_recovery_key(remory, home, monkeypatch):
    reminded = remory.run("init")
    key = remory.text("recovery-key").strip()
    assert "recovery-key" in remory.run("status").stderr and key not in reminded.output
    assert remory.json("recovery-key", "--saved") == {"recovery_key": key, "saved": True}
    assert "recovery-key" not in remory.run("status").stderr

    monkeypatch.delenv("REMORY_PASSPHRASE")
    with Served(home) as served:
        assert remory.error("list")["code"] == "locked"
        assert remory.error("unlock", input="not the passphrase\n")["code"] == "wrong_key"
        unlocked = remory.run("unlock", input=f"  {PASSPHRASE} \r\n".encode("utf-16"))
        assert (unlocked.stdout, unlocked.stderr) == ("The vault is open.\n", "")
        assert served.url in remory.text("status")

        remory.text("passphrase", input="a new passphrase\n")
        for secret in ("a new passphrase\n", f"\n {key} \r\n"):
            assert remory.json("lock")["locked_by_owner"]
            assert remory.json("unlock", input=secret)["state"] == "open"
        assert key not in served.output.read_text()


def test_a_wrong_passphrase_in_the_environment_is_named(remory, monkeypatch):
    remory.text("init")
    monkeypatch.setenv("REMORY_PASSPHRASE", "not the passphrase")
    error = remory.error("list")
    assert error["code"] == "wrong_key" and "REMORY_PASSPHRASE" in error["message"] + error["hint"]


def test_the_keyring_unlocks_unless_the_vault_was_made_with_a_passphrase(tmp_path):
    def run(*arguments, input="", folder):
        env = keyring.env | {"REMORY_HOME": str(tmp_path / folder)}
        return subprocess.run([*REMORY, *arguments], input=input, env=env, capture_output=True, text=True).returncode

    with Keyring(tmp_path / "keyring") as keyring:
        assert [run(command, folder="one") for command in ("lock", "list", "unlock", "list")] == [0, 1, 0, 0]
        assert run("init", "--passphrase", input=PASSPHRASE, folder="two") == 0
        assert run("unlock", folder="two") == 1


def test_serve_announces_itself_refuses_a_second_and_stops(served, remory, home):
    second = subprocess.run([*REMORY, "serve"], capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert second.returncode == 1 and second.stderr.startswith("Error: ") and "Traceback" not in second.stderr

    assert remory.json("stop") == {"pid": served.process.pid}
    assert find_engine(home) is None
    assert served.process.wait(30) == 0
    assert served.url in served.output.read_text() and "recovery-key" in served.output.read_text()
    assert remory.text("stop") == "Remory is not running.\n"
