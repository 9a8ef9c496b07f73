import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import pytest

from remory.errors import Conflict, Damaged, InvalidInput, NotFound, StorageError
from remory.features.backup import archive, catalogue, create
from remory.store.schema import migrations
from tests.conftest import PASSPHRASE
from tests.features.backup.support import codes, elsewhere, flip_byte, paths
from tests.support.engine import InProcess, files_holding
from tests.support.served import wait_for


def test_a_backup_is_one_private_file_with_no_text_or_secret(engine, home, file, tmp_path):
    engine.remember("The heron nests in May")
    engine.call("change_settings", patch={"backup.webdav.password": "hunter2-hunter2"})
    made = engine.call("backup", path=str(file))
    assert (made["memories"], made["size"], stat.S_IMODE(file.stat().st_mode)) == (1, file.stat().st_size, 0o600)
    recovery_key, key = engine.call("recovery_key")["recovery_key"], engine.engine._vault.key.hex()
    assert not any(files_holding(tmp_path, each) for each in ("heron", "hunter2", PASSPHRASE, recovery_key, key))
    assert [path for path in home.folder.iterdir() if path.is_dir()] == []


def test_a_backup_is_one_moment_while_agents_write_and_erase(engine, home, file, monkeypatch):
    engine.say("long", *(f"turn {n} " + "padding " * 400 for n in range(400)))
    doomed, copy_pages, erasures = engine.remember("soon erased"), create.copy_pages, []

    def copy_amid_writes(connection, path, key, vault_id, checkpoint):
        erasures.append(pool.submit(engine.call, "erase", id=doomed))
        wait_for(lambda: engine.call("status")["memories"] == 400, "the erasure")
        copy_pages(connection, path, key, vault_id, lambda: engine.agent().remember("meanwhile", dedup=False))

    monkeypatch.setattr(create, "copy_pages", copy_amid_writes)
    with ThreadPoolExecutor(1) as pool:
        engine.call("backup", path=str(file))
    assert erasures[0].result()["batch"]
    assert engine.call("status")["memories"] > 401
    with InProcess(elsewhere(home)) as other:
        assert other.call("restore", path=str(file))["memories"] == 401
        assert other.call("verify")["ok"]


@pytest.mark.parametrize("included", [False, True])
def test_recalls_are_left_out_unless_asked_for(engine, file, included):
    engine.call("change_settings", patch={"backup.include_recall_events": included})
    engine.remember("The heron nests in May")
    engine.hits("heron zyzzyva")
    engine.call("backup", path=str(file))
    engine.call("restore", path=str(file))
    assert ("zyzzyva" in engine.everything_stored()) == included


def test_a_target_is_never_another_file(engine, home, tmp_path):
    (letter := tmp_path / "letter.txt").write_text("Dear Ann")
    (tmp_path / "shortcut").symlink_to(home.vault)
    refusals = {
        letter: Conflict,
        home.vault: InvalidInput,
        f"{home.vault}-wal": InvalidInput,
        tmp_path / "shortcut": InvalidInput,
        tmp_path / "unplugged" / "x.backup": NotFound,
        f"{tmp_path}/unplugged/": NotFound,
        tmp_path / ("x" * 300): InvalidInput,
        "relative": InvalidInput,
    }
    assert {path: type(engine.refusal("backup", path=str(path))) for path in refusals} == refusals
    assert letter.read_text() == "Dear Ann"
    in_folder = engine.call("backup", path=str(tmp_path))["path"]
    assert Path(in_folder).parent == tmp_path
    assert engine.call("backup", path=in_folder)["path"] == in_folder


def test_only_the_vaults_own_backup_is_replaced(engine, home, file):
    engine.remember("The only copy")
    engine.call("backup", path=str(file))
    before = file.read_bytes()
    with InProcess(elsewhere(home)) as new:
        assert "another vault" in new.refusal("backup", path=str(file)).message
    assert file.read_bytes() == before
    engine.call("rotate_key")
    engine.call("backup", path=str(file))
    assert file.read_bytes() != before


def test_the_oldest_go_but_no_strangers_and_never_the_newest(engine, home):
    engine.call("change_settings", patch={"backup.retention_count": 2})
    home.backups.mkdir()
    strangers = [home.backups / "mine.backup", home.backups / catalogue.file_name("remory-00000000", 0)]
    for path in strangers:
        path.write_text("not to be touched")
    made = [engine.call("backup")["path"] for _ in range(3)]
    engine.pass_days(-400)
    made.append(engine.call("backup")["path"])
    assert set(home.backups.iterdir()) == {*strangers, Path(made[2]), Path(made[3])}
    assert sum("problem" in backup for backup in engine.call("backups")["backups"]) == 2


def test_a_backup_that_fails_its_check_drops_nothing(engine, home, monkeypatch):
    engine.call("change_settings", patch={"backup.retention_count": 1})
    good, read_back = engine.call("backup")["path"], archive._pages

    def from_a_bad_disk(path, key):
        flip_byte(path, 9000)
        return read_back(path, key)

    with monkeypatch.context() as patch:
        patch.setattr(archive, "_pages", from_a_bad_disk)
        assert isinstance(engine.refusal("backup"), Damaged)
    engine.database.empty_write_ahead_log()
    flip_byte(home.vault, home.vault.stat().st_size - 100)
    assert isinstance(engine.refusal("backup"), Damaged)
    assert list(home.backups.iterdir()) == [Path(good)]


def test_the_schedule_catches_up_once_and_can_be_turned_off():
    with InProcess(serving=True) as engine:
        engine.set_time(datetime(2031, 3, 1, 5).astimezone().isoformat())
        engine.settle()
        engine.pass_days(0.5)
        engine.settle()
        assert len(paths(engine)) == 1
        assert engine.call("backups")["next"].startswith("2031-03-02T04:00")
        engine.pass_days(9)
        engine.settle()
        assert [backup["reason"] for backup in engine.call("backups")["backups"]] == ["scheduled"] * 2
        engine.call("change_settings", patch={"backup.enabled": False})
        engine.pass_days(9)
        engine.settle()
        assert len(paths(engine)) == 2


def test_a_restore_pushes_out_no_older_backup():
    with InProcess(serving=True) as engine:
        engine.call("change_settings", patch={"backup.retention_count": 2})
        for _ in range(2):
            engine.settle()
            engine.pass_days(1)
        engine.settle()
        newest, oldest = paths(engine)
        engine.call("restore", path=newest)
        engine.settle()
        assert {newest, oldest} < set(paths(engine))


def test_a_drive_that_is_away_is_reported(tmp_path):
    with InProcess(serving=True) as engine:
        engine.call("change_settings", patch={"backup.local.folder": str(tmp_path / "drive" / "remory")})
        engine.pass_days(2)
        engine.settle()
        assert "backup_failing" in codes(engine.call("status"))
        (tmp_path / "drive").mkdir()
        assert Path(engine.call("backup")["path"]).parent == tmp_path / "drive" / "remory"


@pytest.mark.parametrize(
    "patch",
    [
        {"backup.cron": "daily"},
        {"backup.retention_count": 0},
        {"backup.local.folder": "backups"},
        {"backup.webdav.url": "dav.example.com"},
        {"backup.webdav.url": "https://dav.example.com:port/"},
        {"backup.webdav.url": "https://ann:secret@dav.example.com/"},
    ],
)
def test_bad_settings_are_refused(engine, patch):
    assert next(iter(patch)) in engine.refusal("change_settings", patch=patch).message


def test_no_migration_runs_without_a_backup_and_that_backup_is_restorable(home, monkeypatch):
    def fail(connection):
        raise StorageError("Interrupted.", "Try again.")

    with InProcess() as engine:
        engine.remember("from before")
    released = migrations.MIGRATIONS
    monkeypatch.setattr(migrations, "MIGRATIONS", [*released, fail])
    home.backups.write_text("in the folder's way")
    with InProcess() as engine:
        assert "could not be backed up first" in engine.problem.message
    home.backups.unlink()
    with InProcess() as engine:
        assert engine.problem.message == "Interrupted."
    monkeypatch.setattr(migrations, "MIGRATIONS", [*released, lambda it: it.execute("CREATE TABLE later (x)")])
    with InProcess() as engine:
        (backup,) = engine.call("backups")["backups"]
        assert backup["reason"] == "migration"
        engine.call("restore", path=backup["path"])
        assert (engine.listed(), engine.sql("SELECT * FROM later")) == (["from before"], [])
        newer = engine.call("backup")["path"]
    monkeypatch.setattr(migrations, "MIGRATIONS", released)
    with InProcess() as engine:
        assert engine.refusal("restore", path=newer).code == "newer_vault"
        engine.call("restore", path=backup["path"])
        assert engine.listed() == ["from before"]


def test_locking_ends_a_backup_and_leaves_nothing_behind(engine, home, file, monkeypatch):
    copy_pages, closing = create.copy_pages, engine.engine._vault.closing
    locking = threading.Thread(target=engine.call, args=("lock",))

    def copy_while_locking(*arguments):
        locking.start()
        closing.wait()
        copy_pages(*arguments)

    monkeypatch.setattr(create, "copy_pages", copy_while_locking)
    assert engine.refusal("backup", path=str(file)).code == "locked"
    locking.join()
    assert not file.exists()
    assert [path for path in home.folder.iterdir() if path.is_dir()] == []
