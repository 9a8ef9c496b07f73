import json
import stat

import pytest

from remory.errors import Conflict, Damaged, Locked, NewerVault, WrongKey
from remory.vault.vault import Vault
from tests.conftest import PASSPHRASE
from tests.support.desktop import Keyring
from tests.support.engine import InProcess, files_holding
from tests.support.served import Served


def snapshot(home):
    return {path.name: path.read_bytes() for path in home.folder.iterdir()}


@pytest.fixture
def recovery_key(home):
    with InProcess() as engine:
        engine.remember("The heron nests in May")
        return engine.call("recovery_key")["recovery_key"]


def test_files_are_private_and_hold_no_text_or_secret(engine, home):
    engine.remember("The heron nests in May")
    secrets = ("heron", PASSPHRASE, engine.call("recovery_key")["recovery_key"], engine.engine._vault.key.hex())
    assert [files_holding(home.folder, secret) for secret in secrets] == [[]] * 4
    assert {stat.S_IMODE(path.stat().st_mode) for path in home.folder.iterdir()} == {0o600}


def test_a_wrong_passphrase_is_named_and_changes_nothing(recovery_key, home, monkeypatch):
    before = snapshot(home)
    monkeypatch.setenv("REMORY_PASSPHRASE", "not the one")
    with InProcess() as engine:
        assert isinstance(engine.problem, WrongKey)
        assert "Wrong passphrase" in engine.refusal("remember", text="x").message
        assert isinstance(engine.refusal("unlock", secret="nor this"), WrongKey)
        assert isinstance(engine.refusal("create_vault"), Conflict)
        assert snapshot(home) == before
        engine.call("unlock", secret=PASSPHRASE)
        assert engine.listed() == ["The heron nests in May"]


def test_the_recovery_key_works_however_it_is_typed_and_allows_a_new_passphrase(recovery_key, monkeypatch):
    monkeypatch.delenv("REMORY_PASSPHRASE")
    with InProcess() as engine:
        assert engine.call("state")["state"] == "locked"
        engine.call("unlock", secret=f" {recovery_key.lower().replace('-', ' ').replace('o', '0')}\r\n")
        engine.call("set_passphrase", passphrase="cafe\u0301 au lait")
    with InProcess() as engine:
        assert isinstance(engine.refusal("unlock", secret=PASSPHRASE), WrongKey)
        assert engine.call("unlock", secret="café au lait")["state"] == "open"


def test_the_owner_is_reminded_until_the_recovery_key_is_saved(engine):
    def reminded(caller):
        return "recovery_key" in [notice["code"] for notice in caller.call("status")["notices"]]

    engine.call("recovery_key")
    assert (reminded(engine), reminded(engine.agent())) == (True, False)
    engine.call("recovery_key", saved=True)
    assert not reminded(engine)


def test_a_chosen_lock_refuses_writes_and_survives_a_restart(recovery_key):
    with InProcess() as engine:
        engine.call("lock")
        assert isinstance(engine.refusal("remember", text="lost?"), Locked)
    with InProcess() as engine:
        assert engine.call("state")["locked_by_owner"]
        assert "remory unlock" in engine.refusal("recall", query="heron").hint
        engine.call("unlock")
    with InProcess() as engine:
        assert engine.listed() == ["The heron nests in May"]


@pytest.mark.parametrize("backend", ["", "keyring.backends.null.Keyring"])
def test_with_no_usable_keyring_there_is_no_vault_until_a_passphrase_is_chosen(home, monkeypatch, backend):
    monkeypatch.delenv("REMORY_PASSPHRASE")
    if backend:
        monkeypatch.setenv("PYTHON_KEYRING_BACKEND", backend)
    with InProcess() as engine:
        assert "remory init" in engine.refusal("remember", text="x").hint
        assert engine.call("state")["state"] == "new"
        assert not home.vault.exists()
        assert engine.call("create_vault", passphrase="long enough")["state"] == "open"


def test_a_vault_from_a_newer_remory_is_left_alone(home):
    with InProcess() as engine:
        engine.sql("PRAGMA user_version = 999")
    before = snapshot(home)
    with InProcess() as engine:
        assert isinstance(engine.problem, NewerVault)
        assert "Upgrade" in engine.problem.hint
    assert snapshot(home) == before


def newer_key_file(home):
    home.key_file.write_text(json.dumps({"version": 2}))


@pytest.mark.parametrize(
    ("harm", "family", "named"),
    [
        (newer_key_file, NewerVault, "vault.key"),
        (lambda home: home.key_file.write_text("{"), Damaged, "vault.key"),
        (lambda home: home.key_file.unlink(), Damaged, "vault.key"),
        (lambda home: home.vault.write_bytes(b""), Damaged, "vault.db"),
        (lambda home: home.vault.write_bytes(home.vault.read_bytes()[:16] + bytes(8176)), Damaged, "vault.db"),
    ],
)
def test_damage_is_named_and_never_answered_with_a_new_vault(recovery_key, home, harm, family, named):
    harm(home)
    before = snapshot(home)
    with InProcess() as engine:
        assert type(engine.problem) is family
        assert named in engine.problem.message
    assert snapshot(home) == before


def test_a_creation_that_was_cut_off_starts_again_and_keeps_its_key_file(recovery_key, home):
    old_key_file = home.key_file.read_bytes()
    home.vault.rename(home.draft)
    home.journal_head.unlink()
    with InProcess() as engine:
        assert engine.listed() == []
    assert old_key_file in snapshot(home).values()


def test_a_lost_keyring_is_refilled_from_the_recovery_key(home, tmp_path, monkeypatch):
    monkeypatch.delenv("REMORY_PASSPHRASE")
    with Keyring(tmp_path / "first") as keyring:
        with Served(home, keyring.env) as api:
            api.call("remember", text="The heron nests in May")
            recovery_key = api.call("recovery_key")["recovery_key"]
        # The keyring alone is enough, and the key file is then written again.
        home.key_file.unlink()
        with Served(home, keyring.env) as api:
            assert api.call("status")["memories"] == 1
    with Keyring(tmp_path / "empty") as keyring:
        with Served(home, keyring.env) as api:
            status, answer = api.request("POST", "/api/remember", {"text": "x"})
            assert status == 423
            assert "recovery key" in answer["error"]["hint"]
            api.call("unlock", secret=recovery_key)
        with Served(home, keyring.env) as api:
            assert api.call("status")["memories"] == 1
    assert files_holding(tmp_path, recovery_key) == []


def test_a_vault_that_is_being_created_is_never_said_to_be_locked(home, monkeypatch):
    monkeypatch.delenv("REMORY_PASSPHRASE")
    with InProcess() as engine:
        meanwhile, look = [], Vault.refresh_models
        monkeypatch.setattr(
            Vault, "refresh_models", lambda vault: (meanwhile.append(engine.call("state")), look(vault))
        )
        assert engine.call("create_vault", passphrase=PASSPHRASE)["state"] == "open"
        assert home.vault.exists() and meanwhile[0]["state"] == "new"
