"""Every released format, and today's, opens with all that it held."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from sqlcipher3 import dbapi2 as sqlcipher

from remory.engine.features import FEATURES
from remory.features.backup import create, offline
from remory.operations.backup import Verify
from remory.store.database import connect
from remory.store.keys import Keys
from remory.store.schema import migrations
from remory.store.schema.migrations import MIGRATIONS
from tests.formats.making import PASSPHRASE, make, rows_of
from tests.support.engine import InProcess

RELEASED = sorted(path.parent for path in Path(__file__).parent.glob("*/contents.json"))


def assert_holds(engine, tables):
    assert engine.problem is None
    assert {name: rows_of(engine, name, table["columns"]) for name, table in tables.items()} == {
        name: table["rows"] for name, table in tables.items()
    }
    assert engine.call("verify")["problems"] == []
    assert (engine.texts("heron")[0], engine.texts("杭州")) == (
        "The heron nests in April",
        ["下周去杭州部署nginx服务 🎉"],
    )


@pytest.mark.parametrize("fixture", [*RELEASED, None], ids=lambda path: path.name if path else "today")
def test_the_vault_and_its_backup_open_whole(fixture, home, tmp_path, monkeypatch):
    monkeypatch.setenv("REMORY_PASSPHRASE", PASSPHRASE)
    fixture = fixture or make(tmp_path / "today")
    contents = json.loads((fixture / "contents.json").read_text(encoding="utf-8"))
    shutil.copytree(fixture, home.folder)
    with InProcess() as engine:
        assert_holds(engine, contents["tables"])
    shutil.rmtree(home.folder)
    monkeypatch.delenv("REMORY_PASSPHRASE")
    with InProcess() as engine:
        engine.call("restore", path=str(fixture / "vault.backup"), secret=contents["recovery_key"])
        assert_holds(engine, contents["tables"])


@pytest.mark.parametrize("fixture", RELEASED, ids=lambda path: path.name)
def test_the_sql_of_a_released_format_is_unchanged(fixture, home):
    listing = (
        "SELECT name, sql FROM sqlite_schema "
        "WHERE tbl_name NOT GLOB 'keyword*' AND tbl_name NOT IN ('trait', 'vocabulary') ORDER BY name"
    )
    shutil.copytree(fixture, home.folder)
    with closing(sqlcipher.connect(":memory:", isolation_level=None)) as made:
        for migration in MIGRATIONS[: int(fixture.name)]:
            migration(made)
        with closing(connect(home.vault, Keys(home).key_from_secret(PASSPHRASE))) as released:
            assert made.execute(listing).fetchall() == released.execute(listing).fetchall()


@pytest.mark.parametrize("fixture", [*RELEASED, None], ids=lambda path: path.name if path else "new")
def test_only_an_earlier_format_is_backed_up_and_only_once(fixture, home, monkeypatch):
    monkeypatch.setenv("REMORY_PASSPHRASE", PASSPHRASE)
    monkeypatch.setattr(migrations, "MIGRATIONS", [*MIGRATIONS, lambda connection: None])
    made = []
    back_up = create.back_up
    monkeypatch.setattr(create, "back_up", lambda *arguments: made.append(back_up(*arguments)) or made[-1])
    if fixture:
        shutil.copytree(fixture, home.folder)
    for _ in range(2):
        with InProcess() as engine:
            assert engine.sql("PRAGMA user_version") == [(len(MIGRATIONS) + 1,)]
    assert len(made) == (1 if fixture else 0)


@pytest.mark.parametrize("fixture", RELEASED, ids=lambda path: path.name)
def test_it_is_verified_while_closed_and_can_then_be_erased(fixture, home, monkeypatch):
    monkeypatch.setenv("REMORY_PASSPHRASE", PASSPHRASE)
    shutil.copytree(fixture, home.folder)
    key = Keys(home).key_from_secret(PASSPHRASE)
    assert offline.run(Verify(), home, FEATURES.tables, lambda: key, 0).problems == []
    with InProcess() as engine:
        engine.call("erase", id=engine.hits("heron")[0]["id"])
        assert "nests" not in engine.everything_stored()
        assert engine.call("verify")["problems"] == []
