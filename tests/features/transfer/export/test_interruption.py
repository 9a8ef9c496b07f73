"""10,001 memories through import, export and reindex, each stopped once in the middle."""

import json

import pytest

from remory.errors import Locked
from remory.features.transfer.imports.service import ImportService
from remory.store import indexes
from remory.vault.vault import Vault
from tests.features.transfer.export.test_round_trip import FIRST_FORMAT
from tests.support.engine import InProcess
from tests.support.served import wait_for

COUNT = 10_001


def write_export(path):
    header, *rows = FIRST_FORMAT.read_text().splitlines()
    time = "2026-01-01T00:00:00+00:00"
    memory = {"type": "memory", "kind": "message", "scope": "global", "origin": "import", "status": "active"}
    memory |= {"importance": 0.5, "confidence": 0.8, "priority": 2, "occurrences": 1, "role": "assistant"}
    memory |= dict.fromkeys(("time", "created", "updated"), time)
    memory |= {"change": {"time": time, "actor": "import", "operation": "import"}}
    rows = [json.dumps(memory | {"id": f"{n:016x}", "text": f"crate{n}"}) for n in range(COUNT)]
    path.write_text("\n".join([header, *rows, '{"type":"end"}']))


def test_counts_match_after_each_interruption(home, file, tmp_path, monkeypatch):
    write_export(file)
    with InProcess() as engine:
        engine.call("import", path=str(file), wait=False)
        wait_for(lambda: engine.call("status")["memories"], "the first memories")
        engine.engine._vault.service(ImportService).close()
        stored = engine.call("status")["memories"]
    assert 0 < stored < COUNT

    with InProcess() as engine:
        report = engine.call("import", path=str(file))
        assert (report["known"], report["added"]) == (stored, COUNT - stored)

        out, earlier = tmp_path / "out" / "export.jsonl", FIRST_FORMAT.read_bytes()
        out.parent.mkdir()
        out.write_bytes(earlier)
        lines = iter(range(COUNT // 10))

        def close_midway(vault):
            if next(lines, None) is None:
                raise Locked("The vault is closing.", "Try again.")

        with monkeypatch.context() as patch, pytest.raises(Locked):
            patch.setattr(Vault, "checkpoint", close_midway)
            engine.call("export", path=str(out))
        assert [path.read_bytes() for path in out.parent.iterdir()] == [earlier]
        assert engine.call("export", path=str(out))["memories"] == COUNT == out.read_text().count('"type":"memory"')

        with engine.database.write() as connection:
            indexes.begin_rebuilding(connection)
            indexes.rebuild_some(connection)
        assert engine.texts("crate10000")[0] == "crate10000"
        engine.sql("INSERT INTO keyword (keyword) VALUES ('delete-all')")

    with InProcess(serving=True) as engine:
        wait_for(lambda: not engine.sql("SELECT 1 FROM sqlite_schema WHERE name = 'next_trait'"), "the new index")
        assert engine.texts("crate10000")[0] == "crate10000"
        verified = engine.call("verify")
        assert (verified["ok"], verified["memories"]) == (True, COUNT)
