"""The bridge starts the engine, outlives it, and leaves nothing behind."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

from remory.base.endpoint import find_engine
from tests.agents.pipes import INITIALIZE, Bridge, content, processes_of, request, tool_call
from tests.support.served import REMORY, Served, wait_for


def test_thirty_bridges_race_to_start_one_engine_and_leave_no_process(home):
    with contextlib.ExitStack() as stack:
        bridges = [stack.enter_context(Bridge()) for _ in range(30)]
        for bridge in bridges:
            assert "error" in bridge.ask(b"are you up?\n")
        for number, bridge in enumerate(bridges):
            bridge.send(tool_call(1, "remember", text=f"From bridge {number}"))
        assert [content(bridge.receive())["status"] for bridge in bridges] == ["created"] * 30

        for bridge in bridges[:10]:
            bridge.process.stdin.close()
        for bridge in bridges[10:20]:
            bridge.process.stdout.close()
        for bridge in bridges[20:]:
            bridge.process.kill()
        assert [bridge.process.wait(60) for bridge in bridges] == [0] * 20 + [-signal.SIGKILL] * 10

    assert [process.pid for process in processes_of(home)] == [find_engine(home).pid]
    subprocess.run([*REMORY, "stop"], check=True, capture_output=True)
    wait_for(lambda: not processes_of(home), "the engine's process to end")


def test_it_follows_a_restart_and_replaces_a_killed_engine(home):
    with Bridge() as bridge:
        with Served(home) as first:
            bridge.ask(request(0, "initialize", **INITIALIZE))
            identifier = bridge.call("remember", text="Before the restart")["id"]
        with Served(home) as second:
            assert second.token != first.token
            assert bridge.call("get", id=identifier)["text"] == "Before the restart"
            second.process.kill()
        assert bridge.call("remember", text="After the kill")["status"] == "created"


def unread_requests(url, larger_than):
    """Counts the connections to the engine on which a request has arrived that it has not read."""
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    queues = [int(row[4].partition(":")[2], 16) for row in rows if row[1].endswith(f":{urlsplit(url).port:04X}")]
    return sum(queue > larger_than for queue in queues)


def test_when_the_engine_dies_mid_request_a_read_is_repeated_and_a_write_is_not(served):
    served.call("remember", text="The kettle is blue")
    with Bridge() as bridge:
        served.process.send_signal(signal.SIGSTOP)
        try:
            bridge.send(tool_call("write", "remember", text="once " * 300))
            bridge.send(tool_call("read", "recall", query="kettle " * 200))
            wait_for(lambda: unread_requests(served.url, 1400) == 2, "both requests to be in flight")
        finally:
            served.process.kill()
        replies = {reply["id"]: reply for reply in (bridge.receive(), bridge.receive())}
        assert "may or may not have been made" in replies["write"]["error"]["message"]
        assert content(replies["read"])["results"][0]["text"] == "The kettle is blue"
        assert bridge.call("recall", query="once")["results"] == []


def test_an_engine_that_cannot_start_is_an_error_until_it_can(home):
    home.folder.write_text("a file where the folder should be")
    with Bridge() as bridge:
        refused = bridge.ask(request(1, "initialize", **INITIALIZE))
        assert refused["id"] == 1 and "REMORY_HOME" in refused["error"]["message"]
        home.folder.unlink()
        assert "result" in bridge.ask(request(2, "initialize", **INITIALIZE))

    os.kill(find_engine(home).pid, signal.SIGKILL)
    wait_for(lambda: not processes_of(home), "the engine to end")
    with Bridge(env={**os.environ, "REMORY_PASSPHRASE": "not the passphrase"}) as bridge:
        assert "REMORY_PASSPHRASE" in str(bridge.ask(tool_call(3, "recall", query="tea")))
