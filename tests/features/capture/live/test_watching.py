import contextlib
import errno
import json
import os
import shutil
import sqlite3
from pathlib import Path

from typer.testing import CliRunner
from watchdog.observers import Observer

from remory.cli.app import app
from tests.features.capture.formats.support import (
    SAMPLES,
    WATCHED,
    claude,
    codex,
    codex_header,
    expected_turns,
    lines,
    messages,
    pi,
    said,
    stored_turns,
)
from tests.features.capture.live.support import append, claude_file, health, until_said
from tests.support.engine import InProcess
from tests.support.served import wait_for

FOLDERS = {
    "claude-code": ".claude/projects",
    "codex": ".codex/sessions/2026/11/03",
    "gemini": ".gemini/tmp",
    "openclaw": ".openclaw",
    "pi": ".pi/agent/sessions",
}


def test_every_sample_by_live_appends_into_folders_that_did_not_exist(live):
    live.call("change_capture", on=list(FOLDERS))
    live.settle()
    assert {health(live, source)["state"] for source in FOLDERS} == {"waiting"}
    for half in (slice(700), slice(700, None)):
        for name in WATCHED:
            source, below = name.split("/", 1)
            append(Path.home() / FOLDERS[source] / below, (SAMPLES / name).read_bytes()[half])
        wait_for(lambda: all(health(live, source)["transcripts"] for source in FOLDERS), "the first readings")
    expected = {turns[0][0]: turns for turns in map(expected_turns, WATCHED) if turns}
    until_said(live, *(text for turns in expected.values() for *_, text in turns))
    assert {id: stored_turns(live, conversation=id) for id in expected} == expected
    live.settle()
    assert {health(live, source)["state"] for source in FOLDERS} == {"watching"}


def test_half_a_character_a_restart_the_rest_and_a_move(home):
    content, path = lines(claude("a", "one"), claude("b", "花生")), claude_file()
    cut = content.index("花".encode()) + 1
    append(path, content[:cut])
    with InProcess(serving=True) as engine:
        engine.settle()
        assert said(engine) == []
        engine.call("change_capture", on=["claude-code"])
        until_said(engine, "one")
    append(path, content[cut:])
    with InProcess(serving=True) as engine:
        until_said(engine, "one", "花生")
        path.parent.rename(path.parent.with_name("-moved"))
        append(path.parent.with_name("-moved") / path.name, lines(claude("c", "three")))
        until_said(engine, "one", "花生", "three")
        shutil.rmtree(Path.home() / ".claude")
        append(path, lines(claude("d", "four")))
        until_said(engine, "one", "花生", "three", "four")


def test_what_is_said_in_a_pause_is_never_captured(live):
    append(claude_file(), lines(claude("a", "before")))
    live.call("change_capture", on=["claude-code"])
    live.settle()
    live.call("change_capture", paused=True)
    assert "capture_paused" in [notice["code"] for notice in live.call("status")["notices"]]
    append(claude_file(), lines(claude("b", "during", timestamp="2020-01-01T00:00:00Z")))
    wait_for(lambda: live.sql("SELECT * FROM withheld_message"), "the turn to be seen")
    live.call("change_capture", paused=False)
    append(claude_file().rename(claude_file("moved")), lines(claude("c", "after")))
    until_said(live, "before", "after")


def test_history_can_be_declined_and_a_source_turned_off(live):
    append(claude_file(), lines(claude("a", "old", timestamp="2020-01-01T00:00:00Z")))
    live.call("change_capture", on=["claude-code"], from_now=True)
    append(claude_file(), lines(claude("b", "new", timestamp="2200-01-01T00:00:00Z")))
    until_said(live, "new")
    live.call("change_capture", off=["claude-code"], on=["pi"])
    live.settle()
    append(claude_file(), lines(claude("c", "later")))
    assert (health(live, "claude-code")["state"], said(live)) == ("off", ["new"])
    live.call("change_capture", on=["claude-code"])
    until_said(live, "new", "later")


def test_polling_takes_over_when_the_system_has_no_watches_left(live, monkeypatch):
    def exhausted(observer):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(Observer, "start", exhausted)
    claude_file().parent.mkdir(parents=True)
    live.call("change_capture", on=["claude-code"])
    live.settle()
    assert health(live, "claude-code")["state"] == "polling"
    append(claude_file(), lines(claude("a", "polled")))
    until_said(live, "polled")


def test_a_bad_file_is_reported_and_holds_up_no_other(live):
    append(claude_file(), b"not json\n" + lines(claude("a", "fine")))
    os.mkfifo(claude_file("pipe"))
    claude_file("loop").symlink_to(claude_file("loop"))
    live.call("change_capture", on=["claude-code"])
    live.settle()
    source = health(live, "claude-code")
    assert (source["state"], sum(source["skipped"].values()), said(live)) == ("failing", 1, ["fine"])
    assert "loop.jsonl" in source["problem"]
    claude_file("loop").unlink()
    wait_for(lambda: health(live, "claude-code")["state"] == "watching", "the problem to clear")


def test_rows_written_to_an_open_database_arrive(live):
    path = Path.home() / ".openclaw/agents/main/agent/openclaw-agent.sqlite"
    path.parent.mkdir(parents=True)
    shutil.copyfile(SAMPLES / "openclaw/agents/main/agent" / path.name, path)
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("DELETE FROM transcript_events")
        database.execute("INSERT INTO session_windows VALUES ('g', 'agent:main:group', 'initial', 'group', 0)")
        live.call("change_capture", on=["openclaw"])
        insert = "INSERT OR REPLACE INTO transcript_events VALUES ('g', ?, ?, 0, NULL, 0)"
        for number, entry, standing in [
            (0, pi("a", None, "one"), ["one"]),
            (1, pi("b", "a", "two"), ["one", "two"]),
            (2, pi("c", "a", "branch"), ["one", "branch"]),
            (2, pi("c", "a", "rewritten"), ["one", "rewritten"]),
        ]:
            database.execute(insert, (number, json.dumps(entry)))
            until_said(live, *standing)
    assert {memory["role"] for memory in messages(live)} == {"participant"}


def test_only_the_owner_may_ask_or_change_and_bad_requests_are_refused(engine):
    assert engine.agent().refusal("capture_status").code == "forbidden"
    assert engine.agent().refusal("change_capture", paused=True).code == "forbidden"
    for arguments in (
        {"on": ["vim"]},
        {"on": ["pi"], "off": ["pi"]},
        {"from_now": True},
        {"on": ["pi"], "folder": "relative"},
        {"exclude": ["!keep"]},
        {"include": ["never excluded"]},
    ):
        engine.refusal("change_capture", **arguments)


def test_the_commands_pass_on_the_shells_folder(tmp_path, monkeypatch):
    def remory(*words):
        result = CliRunner().invoke(app, ["capture", *words], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    append(tmp_path / "codex/sessions/rollout.jsonl", lines(codex_header(), codex("elsewhere")))
    with monkeypatch.context() as patch:
        patch.setenv("CODEX_HOME", str(tmp_path / "codex"))
        assert "not running" in remory("on", "codex")
    assert str(Path.home() / "payroll") in remory("exclude", "./payroll")
    assert "Excluded" not in remory("include", "./payroll")
    with InProcess(serving=True) as engine:
        until_said(engine, "elsewhere")
