"""The vault's file or its write-ahead log is missing or damaged."""

import shutil

import pytest

from remory.cli.doctor.real_vault import Observed, check_vault
from remory.errors import Damaged
from tests.cli.conftest import Remory
from tests.features.backup.support import codes, elsewhere, flip_byte
from tests.support.engine import InProcess

HERON = "The heron nests in May"


@pytest.mark.parametrize(
    "gone", [[], ["backups", "journal-head"], ["vault.key", "journal-head"], ["emptied"], ["lock"]]
)
def test_a_missing_vault_is_an_error_and_no_new_one_appears(home, file_of_backup, gone):
    with InProcess() as engine:
        engine.remember(HERON)
        shutil.copy(engine.call("backup")["path"], file_of_backup)
        if "lock" in gone:
            engine.call("lock")
    for path in (home.vault, *(home.folder / name for name in gone)):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    if "emptied" in gone:
        home.vault.touch()
    remory = Remory()
    for command in (["recall", "heron"], ["remember", "new"], ["init"], ["unlock"], ["backup"]):
        assert "remory restore" in remory.error(*command)["hint"], command
    with InProcess() as engine:
        state = engine.call("state")
        assert (state["state"], state["code"], state["locked_by_owner"]) == ("locked", "damaged", False)
        engine.refusal("create_vault")
    with pytest.raises(Damaged, match="remory restore"):
        list(check_vault(home, Observed()))
    assert not home.vault.exists() or not home.vault.stat().st_size
    assert remory.json("restore", file_of_backup)["memories"] == 1


@pytest.fixture
def file_of_backup(tmp_path):
    return tmp_path / "copy.backup"


def test_nothing_is_acknowledged_once_the_open_file_is_deleted(engine, home):
    home.vault.unlink()
    assert "remory restore" in engine.refusal("remember", text=HERON).hint
    assert not home.vault.exists()


@pytest.mark.parametrize("harm", [None, lambda log: flip_byte(log, 5000), lambda log: log.unlink()])
def test_writes_that_a_crash_left_in_a_damaged_log_are_reported(engine, home, harm):
    engine.remember("in the main file")
    engine.database.empty_write_ahead_log()
    engine.remember(HERON)
    crashed = elsewhere(home)
    with engine.database.writes_paused():
        shutil.copytree(home.folder, crashed.folder, ignore=shutil.ignore_patterns("*-shm"), dirs_exist_ok=True)
    if harm:
        harm(crashed.folder / "vault.db-wal")
    assert any("are missing" in each.message for each in check_vault(crashed, Observed())) == bool(harm)
    for _ in range(2):
        with InProcess(crashed) as after:
            after.remember("later")
            reports = ("lost_changes" in codes(after.call("status")), not after.call("verify")["ok"])
            assert (HERON not in after.listed(), *reports) == (bool(harm),) * 3
    with InProcess(crashed) as after:
        crashed.journal_head.unlink()
        after.remember("without them")
        assert "lost_changes" not in codes(after.call("status"))
