import socket
import stat
import subprocess

import psutil
import pytest

from remory.base.endpoint import find_engine
from remory.client.http import HttpClient
from remory.client.launch import ensure_engine
from remory.operations.vault import State, Status
from tests.support.engine import InProcess
from tests.support.served import REMORY, Served


def refused_start(*arguments):
    result = subprocess.run([*REMORY, "serve", *arguments], capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert result.returncode != 0
    assert "Traceback" not in result.stderr
    return " ".join(result.stderr.split())


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield str(listener.getsockname()[1])


def test_one_engine_on_loopback_with_a_new_token_at_each_start(home):
    with Served(home) as first:
        assert stat.S_IMODE(home.endpoint.stat().st_mode) == 0o600
        assert {each.laddr.ip for each in psutil.Process(first.process.pid).net_connections()} == {"127.0.0.1"}
        assert f"already running at {first.url}" in refused_start()
        id = first.call("remember", text="acknowledged")["id"]
        first.process.kill()
    assert find_engine(home) is None
    with Served(home) as second:
        assert second.token != first.token
        assert second.call("get", id=id)["text"] == "acknowledged"
    assert (second.process.returncode, home.endpoint.exists()) == (0, False)


def test_a_busy_port_is_named_and_nothing_is_created(home, busy_port):
    message = refused_start("--port", busy_port)
    assert f"port {busy_port}: another program" in message
    assert "--port" in message
    assert not home.vault.exists()


def test_a_wrong_passphrase_and_a_newer_vault_end_the_start(monkeypatch):
    with InProcess() as engine:
        engine.sql("PRAGMA user_version = 999")
    assert "newer Remory" in refused_start()
    monkeypatch.setenv("REMORY_PASSPHRASE", "not the one")
    assert "Wrong passphrase" in refused_start()


def test_an_unattended_engine_takes_another_port_and_ends_with_its_tie(home, busy_port, monkeypatch):
    monkeypatch.setenv("REMORY_PORT", busy_port)
    launched = ensure_engine(home, tied=True)
    with launched.process:
        client = HttpClient(launched.endpoint)
        assert client.run(State()).state == "open"
        assert any(busy_port in notice.message for notice in client.run(Status()).notices)
    assert (launched.process.returncode, find_engine(home)) == (0, None)
