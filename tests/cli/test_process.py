"""The real command: its encodings, its pipes and its terminal."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.terminal import Terminal
from tests.conftest import PASSPHRASE
from tests.support.served import REMORY, Api, read_endpoint

TEXT = "Đà Nẵng 中文 🎉"


def run(*arguments, encoding="utf-8", input=b""):
    env = {**os.environ, "PYTHONIOENCODING": encoding}
    done = subprocess.run([*REMORY, *arguments], input=input, env=env, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode(encoding)


def test_text_round_trips_on_legacy_encodings(served, monkeypatch):
    for encoding, native in [("cp1252", "café"), ("gbk", "杭州")]:
        stored = json.loads(run("remember", "--json", encoding=encoding, input=f"{TEXT} {native}\n".encode()))
        assert json.loads(run("get", stored["id"], "--json", encoding=encoding))["text"] == f"{TEXT} {native}"
        assert f"\\U0001f389 {native}" in run("list", encoding=encoding)
    assert "Examples" in run("--help", encoding="cp1252")

    stored = json.loads(run("remember", b"cut \xf0 emoji", "--json"))
    assert served.call("get", id=stored["id"])["text"] == "cut \ufffd emoji"

    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.setenv("PYTHONUTF8", "0")
    stored = json.loads(run("remember", TEXT.encode(), "--json", encoding="ascii"))
    assert served.call("get", id=stored["id"])["text"] == TEXT


def test_endless_input_is_refused(home):
    with subprocess.Popen(["yes"], stdout=subprocess.PIPE) as endless:
        done = subprocess.run([*REMORY, "remember"], stdin=endless.stdout, capture_output=True, text=True)
    assert done.returncode == 1 and "limit of 1 MB" in done.stderr
    assert not home.vault.exists()


@pytest.mark.parametrize("arguments", [["stats"], ["remember", " ", "--json"], ["--help"]])
def test_a_closed_pipe_is_quiet(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*REMORY, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


def test_a_missing_output_is_no_obstacle_and_a_full_one_is_named():
    assert subprocess.run(["sh", "-c", '"$@" >&- 2>&-', "sh", *REMORY, "models", "list", "--json"]).returncode == 0
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*REMORY, "models", "list", "--json"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode != 0 and "No space left" in done.stderr and "Traceback" not in done.stderr


def test_start_up_and_the_bridge_import_nothing_heavy():
    code = "import sys, remory.cli.app, remory.agents.bridge; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    heavy = {"mcp", "starlette", "uvicorn", "numpy", "rich", "sqlcipher3", "keyring", "PySide6", "remory_desktop"}
    assert "remory.agents.bridge" in imported and not heavy & set(imported)


def test_a_terminal_asks_for_what_the_vault_needs_and_goes_on(remory, monkeypatch):
    monkeypatch.delenv("REMORY_PASSPHRASE")
    with Terminal("remember", piped=b"[red]Piped \x1b[2J in") as terminal:
        terminal.answer("New passphrase: ", "short")
        terminal.answer("New passphrase: ", PASSPHRASE)
        terminal.answer("again: ", "something else")
        terminal.answer("New passphrase: ", PASSPHRASE)
        terminal.answer("again: ", PASSPHRASE)
        terminal.expect("Remembered")
        assert terminal.finish() == 0 and PASSPHRASE not in terminal.shown

    with Terminal("list") as terminal:
        terminal.answer("Passphrase or recovery key: ", "a wrong one")
        terminal.answer("Passphrase or recovery key: ", PASSPHRASE)
        terminal.expect("[red]Piped \\x1b[2J in")
        assert terminal.finish() == 0

    with Terminal("list") as terminal:
        terminal.expect("recovery key: ")
        terminal.interrupt()
        assert terminal.finish() == 130 and terminal.echoes

    remory.text("lock")
    with Terminal("list") as terminal:
        assert terminal.finish() == 1 and "remory unlock" in terminal.shown


def test_a_terminal_confirms_the_recovery_key_and_an_erasure(remory):
    with Terminal("init") as terminal:
        terminal.answer("Have you saved it? [y/N]", "y")
        assert terminal.finish() == 0
    key = remory.json("recovery-key")
    assert key["saved"] and key["recovery_key"] in terminal.shown

    identifier = remory.remember("The door code is 4711")
    for answer, status, remaining in [("", 1, 1), ("yes", 0, 0)]:
        with Terminal("erase", identifier) as terminal:
            terminal.expect("The door code is 4711")
            terminal.answer("Erase for good? [y/N]", answer)
            assert terminal.finish() == status
        assert remory.json("list")["total"] == remaining


def test_serve_asks_while_it_listens_and_leaves_the_terminal_usable(home, monkeypatch):
    monkeypatch.delenv("REMORY_PASSPHRASE")
    with Terminal("serve") as terminal:
        terminal.answer("New passphrase: ", PASSPHRASE)
        terminal.answer("again: ", PASSPHRASE)
        terminal.expect("remory recovery-key")
        endpoint = read_endpoint(home)
        assert Api(endpoint["url"], endpoint["token"]).call("state")["state"] == "open"
        terminal.interrupt()
        assert terminal.finish() == 0

    with Terminal("serve") as terminal:
        terminal.expect("Passphrase or recovery key: ")
        terminal.interrupt()
        assert terminal.finish() == 0 and terminal.echoes
