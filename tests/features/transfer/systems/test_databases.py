"""Memory Engine's database, and VecRecall's."""

import json
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from tests.features.transfer.export.scene import versions
from tests.features.transfer.systems.test_documents import by_text, relations, seconds

TURN = json.dumps(
    {"session_id": "s1", "role": "user", "content": "Is it tea time?", "timestamp": "2026-01-02T16:00:00Z"}
)
MEMORY_ENGINE = f"""
CREATE TABLE atoms (id TEXT PRIMARY KEY, type, domain, title, body, confidence, weight, status, created_at, updated_at,
    accessed_at, access_count, ttl, tags, meta);
CREATE TABLE bonds (from_id, to_id, relation, strength, evidence, created_at);
CREATE TABLE atom_versions (atom_id, version, title, body, changed_at, changed_by, change_reason);
INSERT INTO atoms VALUES
    ('tea_time', 'fact', 'home', 'Tea time', 'We stop for tea', 0.5, 1, 'merged', 1700000000, 1700000900,
        0, 0, NULL, '[]', NULL),
    ('tea_at_four', 'preference', 'home', 'Tea at four', 'Sencha', 0.9, 1.5, 'active', 1700000000, 1700000600,
        1700000700, 4, NULL, '["habit"]', '{{}}'),
    ('shed', 'project', 'general', 'Build a shed', '', 0.5, 1, 'archived', 1700000000, 1700000100,
        0, 0, NULL, 'diy', 'x'),
    ('m1', 'session_msg', 'session/s1', 'user', '{TURN}', 0.6, 1, 'active', 1700000000, 1700000000,
        0, 0, 4000000000, NULL, NULL);
INSERT INTO atom_versions VALUES
    ('tea_at_four', 1, 'Tea at four', 'Assam', 1700000000, 'ai', 'created'),
    ('tea_at_four', 2, 'Tea at four', 'Assam', 1700000300, 'ai', NULL),
    ('tea_at_four', 3, 'Tea at four', 'Oolong', 1700000600, 'ai', NULL);
INSERT INTO bonds VALUES
    ('tea_at_four', 'tea_time', 'derived_from', 1, 'merged', 0), ('m1', 'tea_at_four', 'refines', 0.7, 'said so', 0);
"""
HOLDER = """
import sqlite3, sys
connection = sqlite3.connect(sys.argv[1])
connection.executescript("PRAGMA journal_mode = WAL;" + sys.argv[2])
print(flush=True)
sys.stdin.read()
connection.close()
"""


def database(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    return str(path)


def test_memory_engine(engine, tmp_path):
    path = database(tmp_path / "memory.db", MEMORY_ENGINE)
    report = engine.call("import", path=path)
    assert (report["files"], report["added"], report["links"], report["skipped"]) == ({"memory-engine": 1}, 4, 2, [])
    found = by_text(engine)
    tea, turn, shed = found["Sencha"], found["Is it tea time?"], found["Build a shed"]
    wanted = {"kind": "preference", "title": "Tea at four", "topic": "home", "tags": ["habit"], "importance": 0.75}
    assert tea.items() >= wanted.items()
    history = [
        (each["memory"]["text"], seconds(each["time"])) for each in engine.call("history", id=tea["id"])["versions"]
    ]
    assert history == [("Sencha", 1700000600), ("Oolong", 1700000300), ("Assam", 1700000000)]
    assert found["We stop for tea"]["superseded_by"] == tea["id"]
    assert (shed["status"], shed["tags"]) == ("archived", ["diy", "project"])
    assert (turn["conversation"], turn["role"], seconds(turn["expires"])) == ("s1", "user", 4e9)
    assert relations(engine, turn) == ["refines"]
    assert engine.sql("SELECT count FROM use") == [(4,)]
    assert engine.call("import", path=path)["known"] == 4

    edit = "INSERT INTO atom_versions VALUES ('tea_at_four', 4, 'Tea at four', 'Sencha', 1700001000, 'ai', NULL);"
    database(path, edit + "UPDATE atoms SET body = 'Mint', updated_at = 1700001000 WHERE id = 'tea_at_four'")
    assert engine.call("import", path=path)["updated"] == 1
    assert versions(engine, tea["id"]) == ["Mint", "Sencha", "Oolong", "Assam"]
    engine.call("erase", id=tea["id"])
    assert engine.call("import", path=path)["added"] == 0
    assert engine.call("verify")["ok"]


@pytest.mark.parametrize("state", ["in use", "crashed", "copied without its index", "closed"])
def test_a_write_ahead_log_is_read_and_no_file_changes(engine, tmp_path, state):
    folder = tmp_path / "its data?#%"
    folder.mkdir()
    command = [sys.executable, "-S", "-c", HOLDER, str(folder / "memory.db"), MEMORY_ENGINE]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        if state == "copied without its index":
            folder = shutil.copytree(folder, tmp_path / "copy", ignore=shutil.ignore_patterns("*-shm"))
        elif state != "in use":
            holder.kill() if state == "crashed" else holder.stdin.close()
            holder.wait()

        def files():
            return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}

        before = files()
        assert (b"Sencha" in before["memory.db"][0]) == (state == "closed")
        assert engine.call("import", path=str(folder))["added"] == 4
        assert files() == before


def test_vecrecalls_database_has_its_links(engine, tmp_path):
    script = """
    CREATE TABLE memories (id, wing, topic, content, timestamp, session_id, importance, ui_summary, metadata);
    CREATE TABLE cross_links (id, source_id, target_id, link_type, weight);
    INSERT INTO memories VALUES ('a', 'home', 'x', 'Pears', 1.7e9, '', 0.5, '', '{}'),
        ('b', 'home', 'x', 'Plums', 1.7e9, '', 0.5, '', '{}');
    INSERT INTO cross_links VALUES (1, 'a', 'b', 'related', 1.0);
    """
    report = engine.call("import", path=database(tmp_path / "knowledge.db", script))
    assert (report["files"], report["added"], report["links"]) == ({"vecrecall": 1}, 2, 1)


def test_other_damaged_and_zipped_databases_are_refused(engine, tmp_path):
    assert (
        "binary" in engine.refusal("import", path=database(tmp_path / "other.db", "CREATE TABLE atoms (mass)")).message
    )
    path = tmp_path / "memory.db"
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.write(database(path, MEMORY_ENGINE), path.name)
    assert "unpack it first" in engine.refusal("import", path=str(tmp_path / "all.zip")).message
    path.write_bytes(path.read_bytes()[:6000])
    assert "SQLite cannot read it" in engine.refusal("import", path=str(path)).message


def test_a_later_memory_engines_superseded_atoms_and_error_log(engine, tmp_path):
    later = """
    INSERT INTO atoms (id, type, title, body, status, created_at, updated_at, meta) VALUES
        ('old', 'fact', 'Office', 'In Lyon', 'superseded', 1700000000, 1700000900, '{"superseded_by": "new"}'),
        ('new', 'fact', 'Office', 'In Porto', 'active', 1700000900, 1700000900, '{}');
    CREATE TABLE error_memory (id); INSERT INTO error_memory VALUES (1);
    """
    (skipped,) = engine.call("import", path=database(tmp_path / "memory.db", MEMORY_ENGINE + later))["skipped"]
    found = by_text(engine)
    assert (found["In Lyon"]["reason"], found["In Lyon"]["superseded_by"]) == ("replaced", found["In Porto"]["id"])
    assert "error log" in skipped["reason"]
