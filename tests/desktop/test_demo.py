import os
import signal
import subprocess
import tempfile
from pathlib import Path

import psutil
import pytest

from remory.base.home import Home
from remory.operations.agents import Agents
from remory.operations.dream import Diary, Insights
from remory.operations.history import History
from remory.operations.links import Graph
from remory.operations.memories import ListMemories
from remory.operations.muting import Mutes
from remory.operations.recall import RecallLog
from remory.operations.review import Review
from remory.operations.vault import Lock
from remory_desktop.demo.sandbox import PASSPHRASE, sandbox
from remory_desktop.demo.window import DemoWindow
from remory_desktop.engine.session import Session
from remory_desktop.settings.login import StartAtLogin
from tests.desktop.driving import click, faults_of, is_gone, until
from tests.support.served import REMORY, Api, read_endpoint, wait_for


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    return folder


def test_every_page_is_filled_in_the_owners_language_with_no_model(qtbot, theme, temporary, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "zh_CN")
    with sandbox() as home:
        session = Session(home)
        window = DemoWindow(session)
        qtbot.addWidget(window)
        window.show()
        session.start()
        try:
            assert until(lambda: window.failure or window.main, 240) is window.main
            workspace, run = window.main.workspace, session.run
            assert window.windowTitle() == "Remory 演示" and session.snapshot.status.embedder is None
            memories = run(ListMemories(limit=1000)).memories
            assert len(memories) > 40 and not any(memory.text.isascii() for memory in memories)
            latest = run(ListMemories(kind="decision")).memories[0]
            assert run(History(id=latest.id)).total > 1 and run(Graph(id=latest.id)).edges
            assert any(question.dream is None for question in run(Review(kind="conflict")).items)
            assert {"conflict", "insight", "keywords"} <= {each.kind for each in run(Diary()).proposals}
            assert run(Insights()).total == 1 and run(ListMemories(status="archived")).total and run(Mutes()).mutes
            assert (
                len(run(Agents()).agents) == len({each.actor for each in run(RecallLog(only_agents=True)).reads}) == 3
            )
            click(window.conversation.send)
            assert workspace.current == "home" and "模型" in window.note.text()
            workspace.go("graph")
            until(lambda: len(workspace.graph.picture.nodes) > 10)
            assert not any(login.switch.isEnabled() for login in workspace.findChildren(StartAtLogin))
            workspace.go("agents")
            clients = until(lambda: workspace.agents.connections.client_rows).values()
            assert not any(row.start.isVisible() or row.end.isEnabled() for row in clients)
            workspace.go("agents", "capture")
            until(workspace.agents.sources.keep.count)
            assert workspace.agents.sources.rows == {} and not workspace.get_started.isVisible()
            assert faults_of(window) == []

            run(Lock())
            until(lambda: PASSPHRASE in window.note.text())
            with qtbot.waitSignal(window.ended):
                click(window.end)
        finally:
            session.stop()


def test_the_sandbox_hides_the_persons_own_places_and_lends_only_models(home, temporary, monkeypatch):
    real = home.models / "embedder/model.gguf"
    real.parent.mkdir(parents=True)
    real.write_text("weights")
    for name in ("CODEX_HOME", "XDG_CONFIG_HOME", "APPDATA", "REMORY_PORT"):
        monkeypatch.setenv(name, "the person's own")
    before = dict(os.environ)
    with pytest.raises(KeyError), sandbox() as demo:
        assert demo == Home.from_environment() and Path.home().is_relative_to(temporary)
        assert "the person's own" not in os.environ.values()
        assert (demo.models / "embedder/model.gguf").read_text() == "weights"
        raise KeyError
    assert dict(os.environ) == before and list(temporary.iterdir()) == [] and real.read_text() == "weights"


def test_what_a_killed_demo_left_is_cleared_away_but_not_one_that_runs(temporary):
    killed, unrelated = temporary / "remory-demo-killed", temporary / "remory-demo-notes"
    for folder in (killed, unrelated):
        (folder / "data").mkdir(parents=True)
    (killed / "demo.lock").touch()
    with sandbox() as first, sandbox():
        assert first.folder.exists() and unrelated.exists() and not killed.exists()


def test_the_command_runs_beside_a_real_remory_and_leaves_nothing(with_models, served, temporary, monkeypatch):
    served.call("remember", text="My own memory")
    monkeypatch.setenv("REMORY_PORT", served.url.rpartition(":")[2])
    monkeypatch.setenv("CODEX_HOME", str(Path.home() / "codex"))
    process = subprocess.Popen([*REMORY, "demo"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    try:

        def published():
            assert process.poll() is None, process.stdout.read()
            return next(filter(None, (read_endpoint(Home(each, each)) for each in temporary.glob("*/data"))), None)

        endpoint = wait_for(published, "the demo's engine")
        demo = Api(endpoint["url"], endpoint["token"])
        wait_for(lambda: demo.call("mutes")["mutes"], "the end of the story", 120)
        wait_for(lambda: any("heard_in" in each for each in demo.call("learned")["lessons"]), "a note from a turn")
        assert demo.call("status")["embedder"] and demo.call("insights")["total"] == 1
        assert {each["kind"] for each in demo.call("diary")["proposals"]} == {
            "merge",
            "conflict",
            "keywords",
            "insight",
        }
        descendants = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGTERM)
        output, _ = process.communicate(timeout=90)
    finally:
        process.kill()
        process.communicate()
    assert process.returncode == 0 and "Traceback" not in output, output
    wait_for(lambda: all(map(is_gone, descendants)), "the demo's processes to end")
    assert list(temporary.glob("remory-demo-*")) == [] and list(Path.home().glob("[!.]*")) == []
    assert not any((Path.home() / name).exists() for name in (".claude", ".claude.json", ".codex", ".cursor"))
    assert served.call("status")["memories"] == 1 and served.call("agents")["agents"] == []
