"""Every request gets its reply, and nothing else reaches the wire."""

import json
import os
import sys

import psutil
import pytest

from remory.base.home import Home
from remory.base.limits import MAX_REQUEST_BYTES
from tests.agents.pipes import INITIALIZE, Bridge, content, request, tool_call
from tests.conftest import PASSPHRASE
from tests.support.served import Served

TEXT = "Đà Nẵng 中文 🎉 \u2028 end"
MODERN = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}

NOISY_LIBRARY = """
import os, sys
from remory.__main__ import main

def chatter(event, arguments):
    if event == "import" and arguments[0] == "pydantic":
        print("noise from an import", flush=True)
    if event == "http.client.connect":
        print("noise from print")
        os.write(1, b"noise from C")

sys.addaudithook(chatter)
main()
"""


@pytest.fixture(scope="module")
def shared_engine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wire")
    home = Home(folder / "data", folder / "models")
    variables = {"REMORY_HOME": str(home.folder), "REMORY_MODELS": str(home.models), "REMORY_PASSPHRASE": PASSPHRASE}
    with Served(home, env=os.environ | variables) as running:
        yield home, running


@pytest.fixture
def served(shared_engine, home, monkeypatch):
    """One engine serves all of these tests, since none of them harms it."""
    shared_home, running = shared_engine
    monkeypatch.setenv("REMORY_HOME", str(shared_home.folder))
    return running


def test_a_library_that_prints_cannot_reach_the_wire(served):
    with Bridge(command=[sys.executable, "-c", NOISY_LIBRARY]) as bridge:
        bridge.send(request(1, "initialize", **INITIALIZE), request(2, "ping"))
        replies, errors = bridge.finish()
    assert [(reply["id"], "result" in reply) for reply in replies] == [(1, True), (2, True)]
    assert all(f"noise from {source}" in errors for source in ("print", "C", "an import"))


def test_text_round_trips_whatever_the_locale(served):
    for encoding in ("cp1252", "gbk"):
        with Bridge(env={**os.environ, "PYTHONIOENCODING": encoding, "LC_ALL": "C", "PYTHONUTF8": "0"}) as bridge:
            line = json.dumps(tool_call(1, "remember", text=TEXT), ensure_ascii=False).encode()
            stored = content(bridge.ask(b"\xef\xbb\xbf" + line + b"\r\n"))
            assert bridge.call("get", id=stored["id"])["text"] == TEXT

            cut = bridge.ask(tool_call("id \ud83c", "remember", text="cut \ud83c"))
            assert cut["id"] == "id \ud83c"
            assert bridge.call("get", id=content(cut)["id"])["text"] == "cut \ufffd"


def test_pipelined_requests_are_all_answered_before_it_exits(served):
    with Bridge() as bridge:
        bridge.send(request(0, "initialize", **INITIALIZE), {"jsonrpc": "2.0", "method": "notifications/initialized"})
        bridge.send(*(tool_call(number, "remember", text=f"Fact {number}", topic="piped") for number in range(1, 41)))
        bridge.send(json.dumps(request(41, "ping")).encode())  # the input ends with no newline
        replies, errors = bridge.finish()
    assert (sorted(reply["id"] for reply in replies if "result" in reply), errors) == (list(range(42)), "")
    assert len(replies) == 42 and served.call("list", topic="piped")["total"] == 40


def test_each_bad_request_is_refused_by_its_id_and_the_next_is_served(served):
    cases = [
        (b"hello\n", None, -32700),
        (b'{"jsonrpc": "2.0", "id": 2, "method": "tools/li\n', 2, -32700),
        (b'{"jsonrpc": "2.0", "id": "three", "method": "ping", "params": {"a": "caf\xe9"}}\n', "three", -32700),
        (b"[" * 100_000 + b"\n", None, -32700),
        (b"[]\n", None, -32600),
        (b"7\n", None, -32600),
        (b"{}\n", None, -32600),
        (request(None, "ping"), None, -32600),
        (request(4, ["ping"]), 4, -32600),
        ({"id": 5, "method": "ping"}, 5, None),
        ({"jsonrpc": "2.0", "id": 6, "method": "tools/call", "params": "remember"}, 6, None),
        (request(7, "no/such"), 7, -32601),
        (request(8, "中文\r\nX: y", _meta=MODERN), 8, None),
        (request(9, "tools/list", _meta=MODERN | {"io.modelcontextprotocol/protocolVersion": "2099-01-01"}), 9, -32022),
        (request(10, "subscriptions/listen", _meta=MODERN), 10, -32601),
    ]
    with Bridge() as bridge:
        for message, identifier, code in cases:
            reply = bridge.ask(message)
            assert (reply["id"], reply["error"]["code"]) == (identifier, code or reply["error"]["code"])

        unknown = bridge.ask(request(11, "tools/call", name="记住", arguments={}, _meta=MODERN))
        assert "记住" in json.dumps(unknown, ensure_ascii=False)

        bridge.send(b"\r\n", {"jsonrpc": "2.0", "id": 12, "result": {}}, {"jsonrpc": "2.0", "method": "unheard/of"})
        batch = bridge.ask([request(13, "ping"), {"jsonrpc": "2.0", "method": "unheard/of"}, request(14, "ping")])
        assert [(reply["id"], reply["result"]) for reply in batch] == [(13, {}), (14, {})]
        assert bridge.finish() == ([], "")


def test_a_line_over_the_limit_is_refused_without_being_held(served):
    start = b'{"jsonrpc":"2.0","method":"ping","params":{"padding":"'
    end = b'"},"id":7}'
    with Bridge() as bridge:
        bridge.send(start, *[b"x" * (1 << 20)] * 300)
        held = psutil.Process(bridge.process.pid).memory_info().rss
        refused = bridge.ask(end + b"\n")
        assert refused["id"] == 7 and "16 MB" in refused["error"]["message"]
        assert held < 200 << 20

        largest = start + b"x" * (MAX_REQUEST_BYTES - len(start) - len(end)) + end
        assert bridge.ask(largest + b"\r\n") == {"jsonrpc": "2.0", "id": 7, "result": {}}
        assert "16 MB" in bridge.ask(b" " + largest + b"\n")["error"]["message"]
        assert bridge.ask(request(8, "ping"))["id"] == 8


def test_it_exits_when_nobody_reads_its_output():
    with Bridge() as bridge:
        bridge.process.stdout.close()
        assert bridge.process.wait(60) == 0
        assert bridge.process.stderr.read() == b""
