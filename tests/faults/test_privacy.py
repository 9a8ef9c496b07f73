"""What a day's use sends to the network and writes to disk, as the kernel sees it."""

import logging
import os
import re
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from remory.server import logs
from tests.support import models as test_models
from tests.support.engine import files_holding

WORD = "quokkaberry"
_CALLS = "connect,bind,sendto,sendmsg,sendmmsg,openat,write,writev,execve"


class Trace:
    """Of a command and all that it starts."""

    def __init__(self, command, env=None):
        # Through a pipe: in a file, the trace would itself put the text on disk.
        reading, writing = os.pipe()
        options = ["-f", "--seccomp-bpf", "-qq", "-y", "-s100000", f"-etrace={_CALLS}", f"-o/dev/fd/{writing}"]
        with subprocess.Popen(["strace", *options, *command], env=env, pass_fds=[writing]) as process:
            os.close(writing)
            with os.fdopen(reading, errors="replace") as lines:
                self.text = lines.read()
        assert process.returncode == 0

    @property
    def addresses(self):
        return set(re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"', self.text))

    @property
    def ports(self):
        return set(map(int, re.findall(r"\bconnect\(.*?sin6?_port=htons\((\d+)\)", self.text)))

    @property
    def local_sockets(self):
        return set(re.findall(r'sun_path=@?"([^"]+)"', self.text))

    @property
    def files_opened_to_write(self):
        opened = re.findall(r'openat\([^<]*<([^>]*)>, "([^"]*)", O_(?:WRONLY|RDWR)', self.text)
        return {Path(*parts) for parts in opened}

    def files_given(self, text):
        """Those that were deleted afterwards too."""
        return set(map(Path, re.findall(rf"\bwritev?\(\d+<(/[^>]*)>.*{text}", self.text)))


def test_the_trace_sees_what_a_child_process_does(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        leak = (
            f"import os, socket; socket.create_connection(('127.0.0.1', {port})).close();"
            f"os.write(os.open('spool', os.O_WRONLY | os.O_CREAT), b'a {WORD}'); os.remove('spool')"
        )
        trace = Trace(["sh", "-c", '"$0" -S -c "$1"; true', sys.executable, leak])
    assert (trace.addresses, trace.ports) == ({"127.0.0.1"}, {port})
    assert trace.files_given(WORD) == {Path("spool").resolve()} <= trace.files_opened_to_write


def test_a_day_stays_on_loopback_and_leaves_no_text_outside_the_vault(with_models, tmp_path):
    given, temporary = tmp_path / "given", tmp_path / "tmp"
    temporary.mkdir()
    test_models.smollm()
    env = os.environ | {
        "PYTHONPATH": os.pathsep.join(filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")])),
        "PYTHONDONTWRITEBYTECODE": "1",
        "REMORY_TEST_MODELS": str(with_models.models),
        "TMPDIR": str(temporary),
    }
    trace = Trace([sys.executable, "-m", "tests.faults.day", str(given), WORD], env)

    assert len(re.findall(r'execve\(.*"remory\.models\.worker"', trace.text)) >= 3
    assert trace.addresses == {"127.0.0.1"}
    assert trace.ports <= set(map(int, re.findall(r'"url\\": \\"http://127.0.0.1:(\d+)', trace.text)))
    assert all(path.startswith(str(tmp_path)) for path in trace.local_sockets), trace.local_sockets

    with_text = trace.files_given(WORD) | set(files_holding(tmp_path, WORD)) | set(files_holding(tmp_path, "渡口"))
    assert given / "export.jsonl" in with_text
    assert not [path for path in with_text if not path.is_relative_to(given)]
    assert not list(tmp_path.rglob(f"*{WORD}*"))
    places = (tmp_path, with_models.models, "/dev", "/proc")
    assert not [path for path in trace.files_opened_to_write if not any(map(path.is_relative_to, places))]
    assert not [path for path in trace.files_opened_to_write if path.name.startswith("etilqs")], "SQLite's own"


@pytest.fixture
def log_of_an_engine(monkeypatch, capsys):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    monkeypatch.setattr(sys, "unraisablehook", sys.unraisablehook)
    return capsys


def test_the_log_has_the_place_of_a_fault_but_never_its_words(log_of_an_engine):
    def fail():
        try:
            {}[WORD]
        except KeyError as error:
            raise ValueError(WORD) from error

    logging.root.handlers.clear()
    logs.configure_logging()
    try:
        fail()
    except ValueError as error:
        logging.getLogger("remory.vault.embedding").warning("Embedding is held up: %s", error, exc_info=True)
        logging.getLogger("library").error("cannot handle %s", WORD, exc_info=True)
    thread = threading.Thread(target=fail)
    thread.start()
    thread.join()
    log = log_of_an_engine.readouterr().err
    assert WORD not in log
    assert (log.count("in fail\n"), log.count("KeyError"), log.count("library: trouble")) == (4, 2, 1)
