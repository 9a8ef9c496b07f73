"""Speed and memory at scale, as ratios within one run. The method is in docs/benchmarks.md.

python -m tests.bench.speed FOLDER [--size 1000000]
"""

import argparse
import itertools
import os
import random
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
from sqlcipher3 import dbapi2 as sqlcipher

from remory.models.local import open_embedder
from remory.store import vectors
from tests.bench.harness import empty_queues, environment, home_in, load_sets, opened, scratch_folder, serve
from tests.support.desktop import Desktop
from tests.support.served import REMORY, Api, read_endpoint, wait_for

TURNS_IN_A_CONVERSATION = 25
AGENTS = 8


class Corpus:
    """Three random sentences to a text."""

    def __init__(self, folder):
        sets = load_sets(folder, "locomo")
        turns = [message for each in sets for message in each["messages"]]
        self.sentences = [sentence for turn in turns for sentence in re.split(r"(?<=[.!?])\s+", turn["text"])]
        self.speakers = sorted({turn["speaker"] for turn in turns})
        self.questions = [question["text"] for each in sets for question in each["questions"]]
        random.Random(0).shuffle(self.questions)

    def texts(self, start, count):
        chance = random.Random(start)
        return [" ".join(chance.choices(self.sentences, k=3)) for _ in range(count)]

    def batches(self, start, end):
        for first in range(start, end, 1000):
            yield [self._message(n, text) for n, text in enumerate(self.texts(first, 1000), first)]

    def _message(self, n, text):
        said = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(1_640_000_000 + 100 * n))
        who = {"role": "user", "speaker": self.speakers[n % len(self.speakers)]}
        return {"id": str(n), "conversation": str(n // TURNS_IN_A_CONVERSATION), "time": said, "text": text, **who}


def timed(action, *arguments, **named):
    started = time.perf_counter()
    action(*arguments, **named)
    return time.perf_counter() - started


def report(name, ours, reference, unit="ms"):
    scale = 1000 if unit == "ms" else 1
    print(
        f"{name:46} {ours * scale:10.1f} against {reference * scale:10.1f} {unit:4} {ours / reference:.3f}", flush=True
    )


class Baseline:
    """SQLCipher's FTS5 with its default tokenizer, every word of the query ORed."""

    def __init__(self, path):
        path.unlink(missing_ok=True)
        self.connection = sqlcipher.connect(str(path))
        for pragma in (f"key = \"x'{os.urandom(32).hex()}'\"", "journal_mode = WAL", "synchronous = FULL"):
            self.connection.execute(f"PRAGMA {pragma}")
        self.connection.execute("CREATE VIRTUAL TABLE texts USING fts5(text)")

    def fill(self, corpus, size):
        rows = [(message["text"],) for batch in corpus.batches(0, size) for message in batch]
        return timed(self.connection.executemany, "INSERT INTO texts VALUES (?)", rows) + timed(self.connection.commit)

    def search(self, query):
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
        rows = self.connection.execute("SELECT text FROM texts(?) ORDER BY rank LIMIT 10", (words,)).fetchall()
        # glibc tidies the sorter's freed rows at the next large allocation, which would be in Remory's turn.
        bytearray(8192)
        return rows


def fill(home, small_home, corpus, size, baseline_seconds):
    with serve(home) as api, serve(small_home) as small:
        small.call("add_messages", messages=next(corpus.batches(0, 1000)))
        seconds = 0
        for batch in corpus.batches(0, size):
            seconds += timed(api.call, "add_messages", messages=batch)
        seconds += timed(api.call, "recall", query=batch[-1]["text"])
        report("add_messages rate / bulk insert rate", size / seconds, size / baseline_seconds, "/s")
        times = [[timed(each.call, "remember", text=text) for each in (api, small)] for text in corpus.texts(-1, 200)]
        report("remember, full / at 1,000", *np.median(times, axis=0))


def store_synthetic_vectors(home):
    """Embedding a million texts would take hours. The scan is exact, so its cost does not depend on the values."""
    chance, span = np.random.default_rng(0), np.array([0, 1], "<i4").tobytes()
    with opened(home) as connection:
        vectors.enter_space(connection, open_embedder(home.models).fingerprint)
        numbers = [n for (n,) in connection.execute("SELECT n FROM memory ORDER BY n")]
        rows = ((n, span, vectors.quantise(chance.standard_normal(384, np.float32)).tobytes()) for n in numbers)
        connection.executemany("INSERT INTO vector (memory, spans, data) VALUES (?, ?, ?)", rows)
        empty_queues(connection)


def start_time(home, query):
    started = time.perf_counter()
    with serve(home) as api:
        answer = api.call("recall", query=query, explain=True)
        seconds = time.perf_counter() - started
    assert "notice" not in answer and all("vector" in hit["explain"] for hit in answer["results"][:1])
    return seconds


def recall_times(api, questions, pause=0.0):
    return [(time.sleep(pause), timed(api.call, "recall", query=question))[1] for question in questions]


def agent_of(api, name):
    return Api(api.url, api.call("issue_token", name=name)["token"])


def measure_recall(api, corpus, baseline, count):
    """The owner, an agent and the baseline take turns. In turns of one, each finds the processor's caches emptied."""
    callers = {"owner": api, "agent": agent_of(api, "agent")}
    api.settle(3600)
    recall_times(api, corpus.questions[-5:])
    for turn, questions in ((25, corpus.questions[:count]), (1, corpus.questions[count : 2 * count])):
        ours, theirs = {name: [] for name in callers}, []
        for start in range(0, count, turn):
            for name, caller in callers.items():
                ours[name] += recall_times(caller, questions[start : start + turn])
                theirs += [timed(baseline.search, question) for question in questions[start : start + turn]]
        for name, percent in itertools.product(callers, (50, 95)):
            times = (np.percentile(each, percent) for each in (ours[name], theirs))
            report(f"{name}'s recall p{percent} / baseline, turns of {turn}", *times)


def measure_agents(api, corpus, count):
    """Agents that each ask again as soon as they are answered, against one that asks the same questions alone."""
    agents, questions = [agent_of(api, f"agent{n}") for n in range(AGENTS)], corpus.questions[:count]
    rates, slowest = [], []
    for callers in (agents, agents[:1]):
        shares, started = [questions[n :: len(callers)] for n in range(len(callers))], time.perf_counter()
        with ThreadPoolExecutor(len(callers)) as pool:
            times = np.concatenate(list(pool.map(recall_times, callers, shares)))
        rates.append(count / (time.perf_counter() - started))
        slowest.append(np.percentile(times, 95))
    report(f"recalls, {AGENTS} agents / one", *rates, "/s")
    report(f"recall p95, {AGENTS} agents / one", *slowest)


def measure_during_import(api, corpus, size):
    questions = corpus.questions[:100]
    idle = {pause: recall_times(api, questions, pause) for pause in (0, 0.3)}
    for batch in corpus.batches(size, size + 5000):
        api.call("add_messages", messages=batch)
    for pause, times in idle.items():
        busy = recall_times(api, questions, pause)
        report(f"recall p95 embedding / idle, {pause} s apart", np.percentile(busy, 95), np.percentile(times, 95))
    assert api.call("status")["pending_jobs"], "the import must outlast the measurement"
    api.settle(3600)


def report_memory(moment, processes):
    """PSS divides a shared page among the processes that have it, where RSS counts it for each."""
    used = [process.memory_full_info() for process in processes]
    for kind in ("pss", "rss"):
        sizes = [round(getattr(each, kind) / 1e6) for each in used]
        print(f"{kind.upper()} in MB of tray app, engine, embedder, reader, {moment}: {sizes}, {sum(sizes)} in all")


def measure_footprint(app, api, corpus):
    for n, text in enumerate(corpus.texts(-2, 20)):
        api.call("remember", text=" ".join([text] * (1 + n)), kind="fact")
    api.settle(3600)
    processes = [app, *app.children(recursive=True)]
    report_memory("just after work", processes)
    time.sleep(5)
    before = sum(sum(process.cpu_times()[:2]) for process in processes)
    time.sleep(20)
    print(f"idle CPU {(sum(sum(process.cpu_times()[:2]) for process in processes) - before) / 20:.2%}")
    report_memory("idle", processes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="holds locomo-*.json")
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--queries", type=int, default=200)
    parser.add_argument("--recall-only", action="store_true", help="leave out starting, embedding and memory")
    parser.add_argument("--keep", help="build the vault in this new folder, and leave it there")
    options = parser.parse_args()
    corpus = Corpus(options.folder)
    with scratch_folder(options.keep) as scratch:
        home, empty = home_in(scratch / "full"), home_in(scratch / "empty")
        baseline = Baseline(scratch / "baseline.db")
        without_models = [home_in(scratch / name, models=False) for name in ("full", "small")]
        fill(*without_models, corpus, options.size, baseline.fill(corpus, options.size))
        store_synthetic_vectors(home)
        if options.recall_only:
            with serve(home) as api:
                measure_recall(api, corpus, baseline, options.queries)
                measure_agents(api, corpus, options.queries)
            return
        starts = [[start_time(each, corpus.questions[0]) for each in (home, empty)] for _ in range(4)]
        report("start to first answer, full / empty", *np.median(starts[1:], axis=0))
        with Desktop(scratch / "desktop", tray=True) as desktop:
            chosen = {name: value for name, value in environment(home).items() if name.startswith("REMORY_")}
            with subprocess.Popen(REMORY, env={**desktop.env, **chosen}) as app:
                try:
                    endpoint = wait_for(lambda: read_endpoint(home), "the engine")
                    api = Api(endpoint["url"], endpoint["token"])
                    measure_recall(api, corpus, baseline, options.queries)
                    measure_agents(api, corpus, options.queries)
                    measure_during_import(api, corpus, options.size)
                    measure_footprint(psutil.Process(app.pid), api, corpus)
                finally:
                    app.terminate()


if __name__ == "__main__":
    main()
