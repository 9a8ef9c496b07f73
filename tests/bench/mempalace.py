"""Remory beside MemPalace, through each one's stdio MCP server and command, on one conversation.

python -m tests.bench.mempalace locomo-41.json [--size 100] [--turns 4] [--commands 9] [--peer FOLDER]

The first run installs MemPalace and its embedder into a folder of their own. The two take turns, so that a change in
the machine's load hits both, and Remory's background work is finished before each of MemPalace's turns.
"""

import argparse
import asyncio
import json
import os
import shutil
import statistics
import subprocess
import sys
import sysconfig
import time
from collections import defaultdict
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path

import platformdirs
from mcp import Client, StdioServerParameters, stdio_client

from tests.bench.harness import environment, home_in, scratch_folder, serve

_REQUIREMENTS = ("mempalace==3.11.*", "tokenizers<1")
_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
_EMBEDDER_FILES = (
    "config.json",
    "onnx/model.onnx",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "vocab.txt",
)
_SEARCHES_A_TURN = 10
_POLL_SECONDS = 0.05
WRITE, STORED, SEARCH = "Write over MCP, p50", "All written and searchable by meaning", "Search over MCP, p50"
WARM, COLD = "`remory recall`, with the engine running", "`remory recall`, with none running"
REVIEWED = "Remory then looked for names and contradictions, which MemPalace does not, for"
_LIMITS = {WRITE: 0.05, STORED: 0.18, SEARCH: 0.20, WARM: 0.10, COLD: 0.60}


def install_peer(folder):
    """Makes MemPalace's environment, with its embedder where Chroma looks for it if the folder is the home."""
    programs, model = folder / "venv" / "bin", folder / ".cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx"
    if not (programs / "mempalace").exists():
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        subprocess.run([programs / "pip", "install", "--quiet", *_REQUIREMENTS], check=True)
    if not (model / "model.onnx").exists():
        subprocess.run([programs / "hf", "download", _EMBEDDER, *_EMBEDDER_FILES, "--local-dir", model], check=True)
        (model / "onnx" / "model.onnx").rename(model / "model.onnx")
    return programs


class Product:
    """A product's MCP session and command, and the seconds that each kind of call took."""

    def __init__(self, variables, folder):
        self._variables, self._folder = variables, folder
        self.seconds = defaultdict(list)

    @contextmanager
    def timing(self, row):
        started = time.perf_counter()
        yield
        self.seconds[row].append(time.perf_counter() - started)

    async def connect(self, stack, program, *arguments):
        server = StdioServerParameters(command=str(program), args=arguments, env=self._variables, cwd=self._folder)
        log = stack.enter_context((self._folder / f"{Path(program).name}.log").open("w"))
        self._client = await stack.enter_async_context(Client(stdio_client(server, log)))
        await self._client.list_tools()

    async def call(self, row, tool, **arguments):
        with self.timing(row):
            result = await self._client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return json.loads(result.content[0].text)

    def command(self, row, *words):
        with self.timing(row):
            done = subprocess.run(words, env=self._variables, cwd=self._folder, capture_output=True, check=True)
        assert done.stdout.count(b"\n") > 10, done


class Remory(Product):
    program = shutil.which("remory", path=sysconfig.get_path("scripts"))

    async def write(self, row, text):
        await self.call(row, "remember", text=text)

    async def search(self, row, query):
        found = await self.call(row, "recall", query=query, limit=10)
        assert found["results"] and "notice" not in found, found

    def search_by_command(self, row, query):
        self.command(row, self.program, "recall", query, "--limit", "10")


class MemPalace(Product):
    def __init__(self, peer, folder):
        self.programs = install_peer(peer)
        own = {"HOME": str(peer), "MEMPALACE_CONFIG_DIR": str(folder), "MEMPALACE_PALACE_PATH": str(folder / "palace")}
        super().__init__({"PATH": os.environ["PATH"], "ANONYMIZED_TELEMETRY": "False", **own}, folder)

    async def write(self, row, text):
        filed = await self.call(row, "mempalace_add_drawer", wing="chat", room="general", content=text)
        assert filed["success"], filed

    async def search(self, row, query):
        assert (await self.call(row, "mempalace_search", query=query, limit=10))["results"]

    def search_by_command(self, row, query):
        self.command(row, self.programs / "mempalace", "search", query, "--results", "10")


async def over_mcp(ours, theirs, api, texts, questions, turns):
    async with AsyncExitStack() as stack:
        await ours.connect(stack, ours.program, "mcp")
        await theirs.connect(stack, theirs.programs / "mempalace-mcp")
        for product in (ours, theirs):  # each loads its model
            await product.write("Warming up", "This is the first memory.")
            await product.search("Warming up", "Which memory is the first?")
        api.settle()
        share = -(-len(texts) // turns)
        for start in range(0, len(texts), share):
            for product in (ours, theirs):
                with product.timing(STORED):
                    for text in texts[start : start + share]:
                        await product.write(WRITE, text)
                    while product is ours and not _is_embedded(api.call("stats")):
                        await asyncio.sleep(_POLL_SECONDS)
                if product is ours:
                    with ours.timing(REVIEWED):
                        api.settle(3600)
        for start in range(0, len(questions), _SEARCHES_A_TURN):
            for product in (ours, theirs):
                for question in questions[start : start + _SEARCHES_A_TURN]:
                    await product.search(SEARCH, question)


def _is_embedded(stats):
    return stats["embedded"] == stats["by_status"]["active"]


def by_command(row, ours, theirs, questions):
    for question in questions:
        for product in (ours, theirs):
            product.search_by_command(row, question)


def report(ours, theirs):
    print("| Whole call | Remory | MemPalace | Ratio | Limit |\n|---|---|---|---|---|")
    for row, limit in _LIMITS.items():
        own, other = ((sum if row == STORED else statistics.median)(each.seconds[row]) for each in (ours, theirs))
        times = " | ".join(f"{time:.1f} s" if time >= 10 else f"{time * 1000:,.1f} ms" for time in (own, other))
        print(f"| {row} | {times} | {own / other:.3f} | {limit:.2f}{', missed' * (own / other > limit)} |")
    print(f"\n{REVIEWED} {sum(ours.seconds[REVIEWED]):.0f} s.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("conversation", type=Path)
    parser.add_argument("--size", type=int, help="only so many messages, and as many questions at most")
    parser.add_argument("--turns", type=int, default=4, help="how many turns each takes to write them")
    parser.add_argument("--commands", type=int, default=9, help="how often each command runs")
    parser.add_argument("--peer", type=Path, default=platformdirs.user_cache_path("remory") / "mempalace")
    options = parser.parse_args()
    data = json.loads(options.conversation.read_text(encoding="utf-8"))
    texts = [f"{message['speaker']}: {message['text']}" for message in data["messages"][: options.size]]
    questions = [question["text"] for question in data["questions"][: options.size]]
    with scratch_folder() as scratch:
        home = home_in(scratch)
        # Each runs from compiled files, as an installed program does.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        ours, theirs = Remory(environment(home), scratch), MemPalace(options.peer.absolute(), scratch)
        with serve(home) as api:
            asyncio.run(over_mcp(ours, theirs, api, texts, questions, options.turns))
            by_command(WARM, ours, theirs, questions[: options.commands])
        by_command(COLD, ours, theirs, questions[: options.commands])
    print(f"{len(texts)} messages, {len(questions)} questions")
    report(ours, theirs)


if __name__ == "__main__":
    main()
