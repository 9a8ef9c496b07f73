"""Many agents at once, over REST and MCP, on a vault that stays about the same size."""

import json
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.support.served import Api

_WORDS = "heron ferry harbour deploy staging ticket invoice 杭州 部署 orchard kettle ladder".split()  # noqa: SIM905
_MCP = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": "2025-06-18"}


def through_mcp(api, tool, /, **arguments):
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    status, reply = api.request("POST", "/mcp", body, _MCP)
    assert status == 200 and not reply["result"].get("isError"), reply
    return json.loads(reply["result"]["content"][0]["text"])


def keep_busy(api, number, stop):
    """A third of the calls are writes, each of which is read back."""
    call = api.call if number % 2 else lambda tool, **arguments: through_mcp(api, tool, **arguments)
    chance, tally = random.Random(number), Counter()
    while not stop.is_set():
        text = f"Agent {number} notes {' '.join(chance.sample(_WORDS, 4))} {tally['calls']}"
        try:
            id = call("remember", text=text, kind="note", path=f"agents/{number}/{chance.randrange(10)}")["id"]
            assert call("get", id=id)["text"] == text
            call(chance.choice(["recall", "context"]), query=" ".join(chance.sample(_WORDS, 2)))
        except Exception as error:
            tally[f"error: {error!r:.200}"] += 1
        tally["calls"] += 3
    return tally


def sample(process):
    """The engine's MB, its workers', the part of theirs that no file backs, its open files and its threads."""
    workers = [each.memory_info() for each in process.children()]
    resident, from_files = sum(each.rss for each in workers), sum(each.shared for each in workers)
    sizes = (process.memory_info().rss, resident, resident - from_files)
    return (*(size >> 20 for size in sizes), process.num_fds(), process.num_threads())


def crowd(api, process, clients, seconds):
    """Returns the tally, and ten samples."""
    agents = [Api(api.url, api.call("issue_token", name=f"agent-{n}")["token"]) for n in range(clients)]
    stop, samples = threading.Event(), []
    with ThreadPoolExecutor(clients) as pool:
        jobs = [pool.submit(keep_busy, agent, number, stop) for number, agent in enumerate(agents)]
        try:
            for _ in range(10):
                time.sleep(seconds / 10)
                samples.append(sample(process))
        finally:
            stop.set()
    return sum((job.result() for job in jobs), Counter()), samples
