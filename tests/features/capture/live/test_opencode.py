"""OpenCode's database, in the shape that version 1.19 writes."""

import json
import sqlite3
import time
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from remory.features.capture.formats import opencode
from tests.features.capture.formats.support import said, stored_turns, titles
from tests.features.capture.live.support import follow, until_said

SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE session (
    id text PRIMARY KEY, parent_id text, directory text, revert text, permission text, time_created integer, title text
);
CREATE TABLE message (id text PRIMARY KEY, session_id text, time_created integer, data text);
CREATE TABLE part (id text PRIMARY KEY, message_id text, data text);
"""
REFUSED = "The user rejected permission to use this specific tool call with the following feedback: "


class Store:
    def __init__(self, connection, path):
        self.run, self.path = connection.execute, path
        self.now = int(time.time() * 1000) - 60_000
        self.session("s")

    def session(self, id, parent=None, permission=None):
        sql = "INSERT INTO session VALUES (?, ?, '/work/shop', NULL, ?, ?, 'New session - 2026-11-03T09:00:00.000Z')"
        self.run(sql, (id, parent, permission, self.now))

    def add(self, id, role, *parts, session="s", at=None, is_complete=True, **fields):
        self.now += 10
        times = {"created": at or self.now} | ({"completed": self.now} if role == "assistant" and is_complete else {})
        data = json.dumps({"role": role, "time": times, **fields})
        self.run("INSERT OR REPLACE INTO message VALUES (?, ?, ?, ?)", (id, session, times["created"], data))
        for number, part in enumerate(parts):
            data = json.dumps(text(part) if isinstance(part, str) else part)
            self.run("INSERT OR REPLACE INTO part VALUES (?, ?, ?)", (f"{id}-{number}", id, data))

    def undo(self, id):
        self.run("UPDATE session SET revert = ?", (id and json.dumps({"messageID": id}),))


def text(words, **fields):
    return {"type": "text", "text": words, **fields}


@pytest.fixture
def store(home):
    path = Path.home() / ".local/share/opencode/opencode.db"
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.executescript(SCHEMA)
        yield Store(connection, path)


@pytest.mark.parametrize("way", ["capture", "import", "zip", "zip while open"])
def test_only_typed_words_are_the_persons(engine, store, tmp_path, way):
    first = store.now + 10
    store.add("m1", "user", "Fix the importer", text("NOISE: a file", synthetic=True), summary={"diffs": []})
    refused = {"type": "tool", "tool": "bash", "state": {"error": f"{REFUSED}Use pnpm"}}
    output = {"type": "tool", "tool": "bash", "state": {"output": f"{REFUSED}NOISE"}}
    store.add("m2", "assistant", {"type": "reasoning", "text": "NOISE"}, "Installing.", refused, output)
    store.add("m3", "user", {"type": "compaction"})
    store.add("m4", "assistant", "NOISE: a summary", summary=True)
    store.add("m5", "user", text("Audit every line of a.py", metadata={"remory": {"typed": "/audit a.py"}}))
    store.session("child", parent="s")
    store.add("c1", "user", "NOISE: a task", session="child")
    store.session("fork", permission='[{"permission":"plan_exit","action":"deny"}]')
    store.add("f1", "user", "Fix the importer", session="fork", at=first)
    store.add("f2", "user", '"Say \\"hi\\""', session="fork")
    if way == "capture":
        follow(engine, "opencode", store.path)
    elif way == "import":
        (offer,) = engine.call("importable")["offers"]
        engine.call("import", path=str(offer["path"]))
    else:
        if way == "zip":
            store.run("PRAGMA wal_checkpoint")
        with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
            archive.write(store.path, "opencode.db")
            if way == "zip while open":
                store.run("PRAGMA cache_size = 1")
                store.run("BEGIN")
                store.add("m6", "user", "NOISE: never committed " * 20_000)
                store.now -= 10
                archive.write(f"{store.path}-wal", "opencode.db-wal")
        engine.call("import", path=str(tmp_path / "all.zip"))
    assert stored_turns(engine) == [
        ("s", "user", "Fix the importer"),
        ("s", "assistant", "Installing."),
        ("s", "user", "Use pnpm"),
        ("s", "user", "/audit a.py"),
        ("s", "template", "Audit every line of a.py"),
        ("fork", "user", 'Say "hi"'),
    ]
    assert opencode.latest_start(store.path) == (store.now - 20) * 1000


@pytest.mark.parametrize("sees_the_undo", [True, False])
def test_a_growing_reply_and_an_undo_are_followed(engine, store, sees_the_undo):
    def now_said():
        follow(engine, "opencode", store.path)
        return said(engine)

    store.add("m1", "user", "Choose a queue")
    store.add("m2", "assistant", "", is_complete=False)
    assert now_said() == ["Choose a queue"]
    store.add("m2", "assistant", "Which?")
    store.add("m3", "user", "Kafka")
    store.add("m4", "assistant", "Kafka it is.")
    assert now_said() == ["Choose a queue", "Which?", "Kafka", "Kafka it is."]
    if sees_the_undo:
        store.undo("m3")
        assert now_said() == ["Choose a queue", "Which?"]
        store.undo(None)
        assert len(now_said()) == 4
    store.run("DELETE FROM message WHERE id >= 'm3'")
    store.add("m5", "user", "Redis")
    store.add("m6", "assistant", "Redis it is.")
    assert now_said() == ["Choose a queue", "Which?", "Redis", "Redis it is."]
    store.run("DELETE FROM message WHERE id >= 'm5'")  # as an older copy of the database is
    assert len(now_said()) == 4


def test_it_is_watched(live, store):
    live.call("change_capture", on=["opencode"])
    store.add("m1", "user", "Choose a queue")
    until_said(live, "Choose a queue")


def test_a_session_is_listed_under_its_title_once_it_has_one(engine, store):
    store.add("m1", "user", "Fix the importer")
    follow(engine, "opencode", store.path)
    assert titles(engine) == ["Fix the importer"]
    store.run("UPDATE session SET title = 'Importer drops rows'")
    store.add("m2", "assistant", "Done.")
    follow(engine, "opencode", store.path)
    assert titles(engine) == ["Importer drops rows"]
