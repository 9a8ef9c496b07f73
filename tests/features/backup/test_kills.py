import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from remory.store.keys import vault_id
from tests.features.backup.support import elsewhere, paths
from tests.support.engine import InProcess

LAST = "acknowledged just before"


def killed_at_each_step(home, operation, **arguments):
    command = [sys.executable, "-m", "tests.features.backup.killing", operation, json.dumps(arguments)]
    subprocess.run(command, cwd=Path(__file__).parents[3], env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}, check=True)
    for step in range(1, len(list(home.folder.parent.glob("killed-*"))) + 1):
        yield (killed := elsewhere(home, f"killed-{step}"))
        assert not [*killed.folder.glob("unfinished-*"), *killed.folder.glob("incoming")]
        shutil.rmtree(killed.folder)


def test_a_restore_of_10001_memories_leaves_the_old_vault_or_the_new_with_the_old_kept(home, file):
    with InProcess(elsewhere(home)) as source:
        for start in range(0, 10_001, 1000):
            source.say(f"from {start}", *(f"item {n}" for n in range(start, min(start + 1000, 10_001))))
        source.call("backup", path=str(file))
    with InProcess() as engine:
        engine.remember("old")
    counts = []
    for killed in killed_at_each_step(home, "restore", path=str(file)):
        with InProcess(killed) as engine:
            counts.append(engine.call("status")["memories"])
            holders = paths(engine) if counts[-1] == 10_001 else [killed.folder]
        (holder,) = holders
        with InProcess(elsewhere(killed, holder)) as old:
            assert sorted(old.listed()) == [LAST, "old"]
    assert counts == sorted(counts)
    assert set(counts) == {2, 10_001}


def test_a_rotation_leaves_one_key_or_the_other_and_older_backups_open(home, file):
    with InProcess() as engine:
        engine.remember("old")
        engine.call("backup", path=str(file))
    has_new_key = []
    for killed in killed_at_each_step(home, "rotate_key", new_recovery_key=True):
        with InProcess(killed) as engine:
            assert sorted(engine.listed()) == [LAST, "old"]
            engine.call("unlock", secret=engine.call("recovery_key")["recovery_key"])
            assert engine.call("restore", path=str(file), preview=True)["changes_lost"] == 1
        has_new_key.append(vault_id(killed) != vault_id(home))
    assert has_new_key == sorted(has_new_key)
    assert set(has_new_key) == {False, True}


def test_a_change_of_passphrase_leaves_one_or_the_other(home):
    with InProcess() as engine:
        engine.remember("old")
    has_changed = []
    for killed in killed_at_each_step(home, "set_passphrase", passphrase="the second one"):
        with InProcess(killed) as engine:
            has_changed.append(engine.problem is not None)
            if engine.problem:
                engine.call("unlock", secret="the second one")
            assert sorted(engine.listed()) == [LAST, "old"]
    assert set(has_changed) == {False, True}


def test_a_killed_backup_always_leaves_a_good_one(home):
    with InProcess() as engine:
        engine.call("change_settings", patch={"backup.retention_count": 1})
        engine.call("backup")
    newest = set()
    for killed in killed_at_each_step(home, "backup"):
        with InProcess(killed) as engine:
            newest.add(engine.call("restore", path=paths(engine)[0], preview=True)["memories"])
    assert newest == {0, 1}
