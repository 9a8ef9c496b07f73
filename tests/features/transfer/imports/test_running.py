"""Progress, cancelling and undoing, and the command with no engine running."""

import json
import signal
import subprocess
import threading

import pytest

from remory.base.endpoint import Endpoint, claim_home
from remory.client.http import HttpClient
from remory.features.transfer.imports.service import ImportService
from remory.operations.vault import Status
from remory.vault.vault import Vault
from tests.cli.terminal import Terminal
from tests.features.transfer.imports.files import SAMPLES, claude_code_line, run_import, write
from tests.support.engine import InProcess
from tests.support.served import REMORY, read_endpoint, wait_for


def transcript(folder, turns):
    lines = "".join(claude_code_line(number, f"turn {number}") for number in range(turns))
    return write(folder, {"long.jsonl": lines}) / "long.jsonl"


@pytest.fixture
def held(monkeypatch):
    """Holds an import still once it has stored something, until it is told to stop."""
    is_holding = threading.Event()

    def hold(vault):
        if vault.revision and not is_holding.is_set() and threading.current_thread().name == "import":
            imports = vault.service(ImportService)
            progress = imports.progress(imports.reports()[-1].id)
            is_holding.set()
            wait_for(lambda: progress.stop_as, "the import to be stopped")

    monkeypatch.setattr(Vault, "yield_to_reads", hold)
    return is_holding


def test_an_import_shows_progress_can_be_cancelled_and_then_finishes_the_rest(engine, held, tmp_path):
    path = transcript(tmp_path, 3000)
    id = run_import(engine, path, wait=False)["id"]
    held.wait()
    (running,) = engine.call("imports", id=id[:6])["imports"]
    assert running["state"] == "running" and 0 < running["bytes_read"] < running["bytes_total"]
    assert engine.call("status")["pending_jobs"]
    assert engine.refusal("undo_import", id=id).code == "conflict"
    queued = run_import(engine, path, wait=False)
    assert engine.call("cancel_import", id=queued["id"])["added"] == 0
    cancelled = engine.call("cancel_import", id=id)
    assert cancelled["state"] == "cancelled" and 0 < cancelled["added"] < 3000
    rest = run_import(engine, path)
    assert (rest["added"], rest["known"]) == (3000 - cancelled["added"], cancelled["added"])


def test_closing_the_vault_interrupts_an_import_and_keeps_its_report(held, tmp_path):
    with InProcess() as engine:
        run_import(engine, transcript(tmp_path, 1000), wait=False)
        held.wait()
    with InProcess() as engine:
        (report,) = engine.call("imports")["imports"]
        assert (report["state"], report["added"]) == ("interrupted", engine.call("status")["memories"])
        assert engine.call("undo_import", id=report["id"])["reverted"] == report["added"]


def test_undoing_takes_back_every_batch_but_no_later_edit_and_no_other_import(engine, tmp_path):
    before = run_import(engine, SAMPLES / "claude-ai")["added"]
    folder = write(tmp_path / "in", {"a.md": "See [[b]].", "b.md": "Bees."})
    transcript(folder, 900)
    report = run_import(engine, folder)
    after = run_import(engine, SAMPLES / "chatgpt")["added"]
    engine.call("update", id=engine.hits("turn 7")[0]["id"], text="corrected")
    assert engine.call("undo_import", id=report["id"]) == {"id": report["id"], "reverted": 901, "kept": 1}
    assert engine.call("status")["memories"] == before + after + 1
    assert engine.refusal("undo_import", id=report["id"]).code == "conflict"
    again = run_import(engine, folder)
    assert (again["added"], again["links"], again["updated"]) == (901, 1, 0)


def test_agents_can_do_none_of_it(engine):
    calls = {"import": {"path": str(SAMPLES)}, "unwatch": {"path": "/x"}, "imports": {}, "importable": {}}
    for operation, arguments in (calls | {name: {"id": "abcd"} for name in ("cancel_import", "undo_import")}).items():
        assert engine.agent().refusal(operation, **arguments).code == "forbidden"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_with_no_engine_the_command_serves_agents_meanwhile_and_stops_on_a_signal(number, home, tmp_path):
    command = [*REMORY, "import", "--json", transcript(tmp_path, 150_000)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as importing:
        agent = HttpClient(Endpoint(**wait_for(lambda: read_endpoint(home), "the engine")), agent="codex")
        wait_for(lambda: agent.run(Status()).memories, "the first turns")
        importing.send_signal(number)
        report = json.loads(importing.stdout.read())
    assert (importing.returncode, report["state"]) == (130, "cancelled")
    assert read_endpoint(home) is None
    claim_home(home).release()


def test_a_wrong_passphrase_gets_its_plain_message(remory, home, monkeypatch):
    assert "no file or folder" in remory.error("import", "absent")["message"]
    assert not home.vault.exists()
    remory.remember("Made the vault")
    monkeypatch.setenv("REMORY_PASSPHRASE", "not the right one")
    assert remory.error("import", SAMPLES) == remory.error("list")
    claim_home(home).release()


def test_the_commands_report_in_words(served, remory, tmp_path):
    folder = write(tmp_path / "in", {"a.md": "Apples.", "b.bin": b"\0\0\0\1\2"})
    shown = remory.text("import", folder)
    assert "Added 1 memory" in shown and "binary file" in shown and "b.bin" in shown
    assert "binary file" in remory.error("import", folder / "b.bin")["message"]
    remory.text("import", folder, "--watch")
    assert f"Watching {folder}" in remory.text("imports", "list")
    remory.text("imports", "unwatch", folder)
    id = remory.json("imports", "list")["imports"][-1]["id"]
    assert "Added 1 memory" in remory.text("imports", "cancel", id)
    assert remory.text("imports", "undo", id[:8]) == "Took back 1 memory.\n"


def test_with_no_path_it_offers_what_this_machine_has(served, remory, tmp_path, monkeypatch):
    write(
        tmp_path / "user",
        {
            ".claude/CLAUDE.md": "Answer briefly.",
            ".claude/projects/-work/session.jsonl": claude_code_line(1, "An old chat."),
            ".claude/projects/-work/memory/MEMORY.md": "Its own note.",
            ".codex/AGENTS.md": "Declined.",
            "orchard/.git/HEAD": "ref: refs/heads/main",
            "orchard/AGENTS.md": "Use pnpm.",
            "orchard/.cursor/rules/style.mdc": "---\ndescription: Styling\nglobs: *.css\n---\nNo floats.",
            "orchard/src/main.py": "",
        },
    )
    monkeypatch.chdir("orchard/src")
    assert len(remory.json("import")["offers"]) == 6
    assert "claude-code history" in remory.text("import") and served.call("status")["memories"] == 0
    with Terminal("import") as terminal:
        for answer in "yyynyy":
            terminal.answer("[y/N]", answer)
        assert terminal.finish() == 0
    assert {each["text"]: (each["source"], each["scope"]) for each in served.call("list")["memories"]} == {
        "An old chat.": ("claude-code", "global"),
        "Its own note.": ("notes", "project:work"),
        "Answer briefly.": ("instructions:claude", "global"),
        "Use pnpm.": ("instructions:agents", "project:orchard"),
        "---\nglobs: *.css\n---\nNo floats.": ("instructions:cursor", "project:orchard"),
    }
