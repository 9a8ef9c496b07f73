import os
import shutil
import subprocess

import pytest
import zstandard

from remory.features.capture.live import tailer
from remory.features.capture.live.tailer import Tailer
from tests.features.capture.formats.support import (
    GEMINI_HEADER,
    PI_HEADER,
    claude,
    codex,
    codex_header,
    gemini,
    lines,
    messages,
    pi,
    read,
    said,
    vault_of,
)
from tests.features.capture.live.support import append, claude_file, follow


@pytest.fixture
def path(tmp_path):
    return tmp_path / "transcript.jsonl"


@pytest.fixture
def add(engine, path):
    def add_records(source, *records):
        append(path, lines(*records))
        follow(engine, source, path)

    return add_records


def test_an_abandoned_branch_is_archived_with_what_came_of_it_and_can_return(engine, add):
    add("pi", PI_HEADER, pi("a", None, "root"), pi("b", "a", "kept"), pi("c", "b", "forgotten"), pi("d", "c", "erased"))
    _, kept, forgotten, erased = (memory["id"] for memory in messages(engine))
    fact = engine.remember("a derived fact")
    engine.sql("INSERT INTO provenance SELECT a.n, b.n FROM memory a, memory b WHERE a.id = ? AND b.id = ?", fact, kept)
    engine.call("forget", id=forgotten)
    engine.call("erase", id=erased)
    add("pi", pi("e", "a", "other"))
    assert engine.listed() == ["other", "root"]
    assert {engine.call("get", id=id)["reason"] for id in (kept, fact)} == {"rolled_back"}
    add("pi", pi("f", "d", "again"))
    assert sorted(engine.listed()) == ["a derived fact", "again", "kept", "root"]


def test_reading_again_respects_what_the_owner_brought_back_or_undid(engine, add):
    add("pi", PI_HEADER, pi("a", None, "root"), pi("b", "a", "wanted"))
    add("pi", pi("c", "a", "other"))
    engine.call("bring_back", id=messages(engine, status="archived")[0]["id"])
    add("pi", pi("d", "c", "unwanted"))
    engine.call("undo", batch=engine.call("changes")["batches"][0]["batch"])
    add("pi", pi("e", "d", "detour"), pi("f", "d", "last"))
    assert said(engine) == ["root", "wanted", "other", "last"]


def test_erasing_leaves_no_word_in_the_bookmark(engine, add, path):
    add("codex", codex_header(), codex("my zebra"))
    append(path, b'{"half": "zebra')
    follow(engine, "codex", path)
    engine.call("erase", id=messages(engine)[0]["id"])
    follow(engine, "codex", shutil.move(path, path.with_name("moved.jsonl")))
    assert "zebra" not in engine.everything_stored()


def test_a_checkpoint_is_committed_with_its_turns_or_not_at_all(engine, add, path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(tailer, "save_checkpoint", lambda *_: 1 / 0)
        add("claude-code", claude("a", "one"))
    assert said(engine) == []
    follow(engine, "claude-code", path)
    assert said(engine) == ["one"]


@pytest.mark.parametrize("source", ["claude-code", "codex"])
def test_an_interrupted_reading_goes_on(engine, path, source):
    texts = [f"turn {number}" for number in range(900)]
    append(path, lines(codex_header(), *(codex(text) if source == "codex" else claude(text, text) for text in texts)))
    steps = Tailer(vault_of(engine), source, path).steps()
    while not engine.call("status")["memories"]:
        next(steps)
    steps.close()
    assert len(said(engine)) < 900
    follow(engine, source, path)
    assert said(engine) == texts


def test_a_file_that_is_truncated_rewritten_compressed_and_deleted(engine, add, path):
    def turn(text, minute):
        return codex(text, timestamp=f"2026-01-01T10:0{minute}:00Z")

    add("codex", codex_header(), turn("one", 1), turn("two", 2))
    os.truncate(path, 0)
    add("codex", codex_header(), turn("three", 3))
    path.write_bytes(lines(codex_header(), turn("four", 4), turn("five, which is longer", 5)))
    follow(engine, "codex", path)
    packed = path.with_suffix(".jsonl.zst")
    packed.write_bytes(zstandard.compress(path.read_bytes() + lines(turn("six", 6))))
    path.unlink()
    for each in (path, packed):
        follow(engine, "codex", each)
    assert said(engine) == ["one", "two", "three", "four", "five, which is longer", "six"]
    assert len(engine.sql("SELECT * FROM capture_trail")) == 1


def test_import_and_capture_never_duplicate_each_other(engine, add, path):
    add("codex", codex_header(), codex("yes"), codex("yes"))
    assert read(engine, path.read_bytes() + lines(codex("no"))).added == 1
    add("codex", codex("no"))
    assert [memory["origin"] for memory in messages(engine)] == ["capture", "capture", "import"]


def git(folder, *arguments):
    folder.mkdir(parents=True, exist_ok=True)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *map(str, arguments)], cwd=folder, check=True, capture_output=True)


def test_projects_come_from_repositories_even_when_the_folder_is_gone(engine, add, tmp_path):
    first, second, worktree = tmp_path / "a/api", tmp_path / "b/api", tmp_path / "feature"
    for folder in (first, second):
        git(folder, "init")
    git(first, "commit", "--allow-empty", "-m", "Start")
    git(first, "worktree", "add", worktree)
    git(first, "remote", "add", "origin", "git@example.com:mira/api.git")
    for number, folder in enumerate([first, second, worktree, first / "never/made", tmp_path / "user"]):
        add("claude-code", claude(str(number), "hello", cwd=str(folder)))
    shutil.rmtree(worktree)
    add("claude-code", claude("later", "hello", cwd=str(worktree / "src")))
    remote = {"repository_url": "https://ann:zebra@example.com/mira/api"}
    append(other := tmp_path / "other", lines(codex_header(cwd=str(tmp_path / "gone"), git=remote), codex("hello")))
    follow(engine, "codex", other)
    api = "project:api"
    assert [memory["scope"] for memory in messages(engine)] == [api, f"{api}-2", api, api, "global", api, api]
    assert "zebra" not in engine.everything_stored()


def test_gemini_notes_its_project_beside_the_chats(engine, tmp_path):
    append(chat := tmp_path / "tmp/shop/chats/session-1.jsonl", lines(GEMINI_HEADER, gemini("a", "hello")))
    (tmp_path / "tmp/shop/.project_root").write_text(str(tmp_path / "shop"))
    follow(engine, "gemini", chat)
    assert messages(engine)[0]["scope"] == "project:shop"


@pytest.mark.parametrize("exclusion", ["~/work/[pay]roll", "*roll", "work/*", "**/work/**", "-secret"])
def test_what_is_excluded_stays_out_for_good(engine, tmp_path, exclusion):
    excluded, allowed = tmp_path / "-secret/a.jsonl", tmp_path / "b.jsonl"
    append(excluded, lines(claude("a", "hidden", cwd=str(tmp_path / "user/work/[pay]roll/src"))))
    append(allowed, lines(claude("b", "shown", cwd=str(tmp_path / "user/workshop")) | {"sessionId": "other"}))
    engine.call("change_capture", exclude=[exclusion])
    for each in (excluded, allowed):
        follow(engine, "claude-code", each)
    engine.call("change_capture", include=[exclusion])
    follow(engine, "claude-code", shutil.move(excluded, tmp_path / "moved.jsonl"))
    assert said(engine) == ["shown"]


def test_a_pattern_does_not_match_the_clients_own_folders(engine):
    engine.call("change_capture", exclude=["projects"])
    append(claude_file(), lines(claude("a", "shown")))
    follow(engine, "claude-code", claude_file())
    assert said(engine) == ["shown"]


def test_a_pause_counts_by_time_when_nothing_was_watching(engine, add):
    engine.set_time("2030-01-01T10:00:00Z")
    paused = engine.call("change_settings", patch={"capture.paused": True})
    engine.set_time("2030-01-01T12:00:00Z")
    engine.call("undo", batch=paused["batch"])
    add("claude-code", *(claude(hour, hour, timestamp=f"2030-01-01T{hour}:00:00Z") for hour in ("09", "11", "13")))
    assert said(engine) == ["09", "13"]


def test_a_conversation_that_leaves_an_excluded_folder_stays_out_until_that_is_lifted(engine, tmp_path):
    engine.call("change_capture", exclude=["payroll"])
    inside, outside = str(tmp_path / "payroll"), str(tmp_path)
    for records in ([claude("a", "one", cwd=inside), claude("b", "two", cwd=outside)], [claude("c", "3", cwd=outside)]):
        append(claude_file(), lines(*records))
        follow(engine, "claude-code", claude_file())
    engine.call("change_capture", include=["payroll"])
    append(claude_file(), lines(claude("d", "shown", cwd=outside)))
    follow(engine, "claude-code", claude_file())
    assert said(engine) == ["shown"]


def test_a_conversation_stays_out_once_a_folder_that_it_has_left_is_excluded(engine, tmp_path):
    inside, outside = str(tmp_path / "payroll"), str(tmp_path)
    append(claude_file(), lines(claude("a", "one", cwd=inside), claude("b", "two", cwd=outside)))
    follow(engine, "claude-code", claude_file())
    engine.call("change_capture", exclude=["payroll"])
    append(claude_file(), lines(claude("c", "hidden", cwd=outside)))
    follow(engine, "claude-code", claude_file())
    assert said(engine) == ["one", "two"]


@pytest.mark.parametrize(("id", "kept"), [("6dbf9ac2-da09-4e1d-bdeb-f5a51873ec6d", []), ("1", ["condor"])])
def test_an_erased_turn_stays_out_of_a_fork_if_its_id_is_unique(engine, tmp_path, id, kept):
    append(claude_file(), lines(claude(id, "condor")))
    follow(engine, "claude-code", claude_file())
    engine.call("erase", id=engine.call("list")["memories"][0]["id"])
    append(claude_file("fork"), lines(claude(id, "condor") | {"sessionId": "fork"}))
    follow(engine, "claude-code", claude_file("fork"))
    engine.call("import", path=str(shutil.copy(claude_file("fork"), tmp_path)))
    assert said(engine) == kept


def test_erasing_a_turn_erases_its_copies_in_earlier_forks(engine):
    turn = claude("6dbf9ac2-da09-4e1d-bdeb-f5a51873ec6d", "condor")
    for session in ("first", "fork"):
        message = {"id": turn["uuid"], "conversation": session, "role": "user", "text": "condor"}
        engine.call("add_messages", source="claude-code", messages=[message])
    assert len(engine.call("erase", id=engine.call("list")["memories"][0]["id"])["memories"]) == 2
    assert "condor" not in engine.everything_stored()


def test_a_fork_of_a_private_conversation_is_private(engine):
    first = claude("6dbf9ac2-da09-4e1d-bdeb-f5a51873ec6d", "condor")
    append(claude_file(), lines(first))
    follow(engine, "claude-code", claude_file())
    engine.call("change_whole", id=engine.call("list")["memories"][0]["id"], action="move", scope="private")
    for turn in (first, claude("b", "heron", parentUuid=first["uuid"]), claude("c", "egret", parentUuid="b")):
        append(claude_file("fork"), lines(turn | {"sessionId": "fork"}))
        follow(engine, "claude-code", claude_file("fork"))
    assert sorted(engine.listed(scope="private", kind="message")) == ["condor", "egret", "heron"]
    assert engine.agent().listed() == []
