import json
import resource
import subprocess
from pathlib import Path

import pytest

from remory.errors import Damaged, InvalidInput, NewerVault, NotFound, WrongKey
from tests.conftest import PASSPHRASE
from tests.features.backup.support import codes, elsewhere, flip_byte, tamper
from tests.support.desktop import Keyring
from tests.support.engine import InProcess
from tests.support.served import REMORY, Served

HERON = "The heron nests in May"


@pytest.fixture
def recovery_key(home, file):
    """Leaves a backup with one memory, and a closed vault with a second."""
    with InProcess() as engine:
        engine.remember(HERON)
        engine.call("backup", path=str(file))
        engine.remember("later")
        return engine.call("recovery_key")["recovery_key"]


def texts(remory):
    return sorted(memory["text"] for memory in remory.json("list")["memories"])


@pytest.mark.parametrize("by", ["passphrase", "recovery key", "piped recovery key"])
def test_a_new_computer_needs_only_the_file_and_one_secret(recovery_key, home, file, remory, monkeypatch, by):
    monkeypatch.setenv("REMORY_HOME", str(elsewhere(home).folder))
    monkeypatch.setenv("REMORY_PASSPHRASE", "not the one")
    assert remory.error("restore", file)["code"] == "wrong_key"
    assert not elsewhere(home).vault.exists()
    monkeypatch.setenv(
        "REMORY_PASSPHRASE", {"passphrase": PASSPHRASE, "recovery key": recovery_key}.get(by, "a new one")
    )
    result = remory.json("restore", file, input=f" {recovery_key.lower()}\r\n" if "piped" in by else None)
    assert "kept" not in result
    assert texts(remory) == [HERON]
    assert remory.json("recovery-key")["recovery_key"] == recovery_key
    assert remory.json("verify")["ok"]


def lock(home):
    with InProcess() as engine:
        engine.call("lock")


@pytest.mark.parametrize(
    "harm",
    [
        lock,
        lambda home: flip_byte(home.vault, 3),
        lambda home: flip_byte(home.vault, 100),
        lambda home: flip_byte(home.vault, 4096 * 2 + 100),
        lambda home: tamper(home, "DROP TABLE agent"),
        lambda home: home.vault.write_bytes(b""),
        lambda home: home.key_file.write_text("{"),
        lambda home: home.key_file.unlink(),
    ],
)
def test_a_locked_or_damaged_vault_is_replaced_and_kept(recovery_key, home, file, remory, harm):
    harm(home)
    before = home.vault.read_bytes()
    assert remory.json("backups")["backups"] == []
    kept = Path(remory.json("restore", file)["kept"])
    assert (kept / "vault.db").read_bytes()[:16_384] == before[:16_384]
    assert texts(remory) == [HERON]
    assert remory.json("verify")["ok"]


def test_a_bad_file_is_named_and_changes_nothing(engine, home, file, tmp_path):
    engine.call("backup", path=str(file))
    engine.remember("later")
    good = file.read_bytes()

    def flipped(position):
        return good[:position] + bytes([good[position] ^ 1]) + good[position:][1:]

    for content, family, words in [
        (b"", InvalidInput, "not a Remory backup"),
        (b'{"format": "lore-backup-v1"}', InvalidInput, "not a Remory backup"),
        (good.replace(b"backup 1", b"backup 2", 1), NewerVault, "newer"),
        (good.replace(b"\n", b"\r\n"), Damaged, "copied as text"),
        (good[:200], Damaged, "heading"),
        (good[:-1], Damaged, "cut short"),
        (good + b"\n", Damaged, "bytes instead of"),
        (flipped(good.index(b"sealed_key") + 20), Damaged, "heading"),
        (flipped(len(good) // 2), Damaged, "seal"),
        (flipped(-1), Damaged, "seal"),
    ]:
        file.write_bytes(content)
        refusal = engine.refusal("restore", path=str(file))
        assert (type(refusal), words in refusal.message) == (family, True), refusal
    others = {
        tmp_path / "absent": NotFound,
        tmp_path: InvalidInput,
        home.vault: InvalidInput,
        home.folder: InvalidInput,
    }
    assert {path: type(engine.refusal("restore", path=str(path))) for path in others} == others
    assert engine.listed() == ["later"]
    assert [path for path in home.folder.iterdir() if path.is_dir()] == []


def test_the_owner_is_told_what_is_lost_and_can_take_the_restore_back(engine, file):
    engine.remember(HERON)
    engine.call("backup", path=str(file))
    engine.remember("later")
    preview = engine.call("restore", path=str(file), preview=True)
    assert (preview["changes_lost"], codes(preview), len(engine.listed())) == (1, ["changes_lost"], 2)
    result = engine.call("restore", path=str(file))
    kept = result.pop("kept")
    assert (result, engine.listed()) == (preview, [HERON])
    assert [(each["path"], each["reason"]) for each in engine.call("backups")["backups"]] == [(kept, "replaced")]
    engine.remember("on the fork")
    assert "folder" in engine.refusal("restore", path=f"{kept}/vault.db").hint
    assert engine.call("restore", path=kept)["changes_lost"] == 1
    assert engine.listed() == ["later", HERON]
    assert engine.call("verify")["ok"]


def test_the_owner_is_told_which_settings_go_back(engine, file):
    engine.call("change_settings", patch={"context.identity": "Ann", "backup.retention_count": 3})
    engine.call("backup", path=str(file))
    engine.call("change_settings", patch={"backup.retention_count": 90, "backup.webdav.password": "swordfish"})
    preview = engine.call("restore", path=str(file), preview=True)
    assert preview["settings_changed"] == ["backup.retention_count", "backup.webdav.password"]
    assert "settings_changed" in codes(preview) and "swordfish" not in str(preview)


def test_the_owner_is_told_that_a_backup_is_of_another_vault(recovery_key, home, file):
    with InProcess(elsewhere(home)) as other:
        assert codes(other.call("restore", path=str(file), preview=True)) == ["not_compared", "other_keys"]
        other.remember("mine")
        assert codes(other.call("restore", path=str(file), preview=True))[0] == "other_vault"


def test_older_backups_open_after_every_key_has_changed(recovery_key, home, file, monkeypatch):
    with InProcess() as engine:
        old_key = engine.engine._vault.key
        engine.call("set_passphrase", passphrase="the second one")
        assert engine.refusal("rotate_key").code == "needs_passphrase"
        assert isinstance(engine.refusal("rotate_key", passphrase=PASSPHRASE), WrongKey)
        assert engine.call("rotate_key", passphrase="the second one") == {}
        renewed = engine.call("rotate_key", passphrase="the second one", new_recovery_key=True)["recovery_key"]
        assert engine.engine._vault.key != old_key
        assert sorted(engine.listed()) == [HERON, "later"]
        assert [path for path in home.folder.iterdir() if path.is_dir()] == []
    monkeypatch.setenv("REMORY_PASSPHRASE", "the second one")
    for _ in range(2):
        with InProcess() as engine:
            engine.call("restore", path=str(file))
            assert (engine.listed(), engine.call("recovery_key")["recovery_key"]) == ([HERON], renewed)
            assert [engine.refusal("unlock", secret=old).code for old in (PASSPHRASE, recovery_key)] == [
                "wrong_key"
            ] * 2
    with InProcess(elsewhere(home)) as other:
        assert isinstance(other.refusal("restore", path=str(file), secret=renewed), WrongKey)
        other.call("restore", path=str(file), secret=recovery_key)
        assert other.listed() == [HERON]


def test_a_rotation_that_fails_leaves_the_vault_open(engine, home):
    engine.say("long", *(f"turn {n} " + "padding " * 400 for n in range(9)))
    engine.database.empty_write_ahead_log()
    key, ((page,),) = engine.engine._vault.key, engine.sql("SELECT rootpage FROM sqlite_schema WHERE name = 'link'")
    flip_byte(home.vault, page * 4096 - 500)
    assert isinstance(engine.refusal("rotate_key"), Damaged)
    assert (engine.engine._vault.key, engine.call("status")["memories"]) == (key, 9)


def test_a_disk_with_no_room_for_a_copy_loses_nothing(recovery_key, home, file, remory):
    good, limits = file.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(good) // 2, limits[1]))
    try:
        errors = [remory.error(*command) for command in (["backup", file], ["restore", file], ["rotate-key"])]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [error["code"] for error in errors] == ["storage"] * 3
    assert (file.read_bytes(), texts(remory)) == (good, [HERON, "later"])
    assert [path for path in home.folder.iterdir() if path.is_dir()] == []


def test_a_locked_vault_is_backed_up_and_verified_and_stays_locked(recovery_key, home, file, remory):
    lock(home)
    assert remory.json("backup", file)["memories"] == 2
    assert remory.json("verify")["ok"]
    assert remory.error("list")["code"] == "locked"


def test_a_running_app_with_a_keyring_is_rotated_and_restored_on_another_computer(home, file, tmp_path):
    def run(env, *words, input=""):
        done = subprocess.run([*REMORY, *words, "--json"], env=env, input=input, capture_output=True, text=True)
        return json.loads(done.stdout)

    with Keyring(tmp_path / "first") as keyring, Served(home, keyring.env) as api:
        api.call("remember", text=HERON)
        assert codes(api.call("backup", path=str(file))) == ["recovery_key"]
        api.call("remember", text="later")
        api.call("rotate_key")
        assert run(keyring.env, "restore", str(file))["changes_lost"] == 1
        api.call("lock")
        api.call("unlock")
        assert api.call("status")["memories"] == 1
        recovery_key = api.call("recovery_key")["recovery_key"]
    with Keyring(tmp_path / "second") as keyring:
        env = keyring.env | {"REMORY_HOME": str(elsewhere(home).folder)}
        assert run(env, "restore", str(file), input=recovery_key)["memories"] == 1
        assert run(env, "verify")["ok"]
