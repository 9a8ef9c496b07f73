"""What the benchmarks share: throwaway vaults behind a real engine, and the data sets."""

import json
import os
import tempfile
import threading
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psutil

from remory.base.home import Home
from remory.store.database import Database
from remory.store.keys import Keys
from tests.support.models import shared_models
from tests.support.served import Served

DATA = Path(__file__).parent / "data"


def load_sets(folder, family):
    sets = [json.loads(path.read_text(encoding="utf-8")) for path in sorted(Path(folder).glob(f"{family}-*.json"))]
    if not sets:
        raise SystemExit(f"{folder} has no {family}-*.json files.")
    return sets


@contextmanager
def scratch_folder(keep=None):
    with tempfile.TemporaryDirectory(prefix="remory-bench-") as folder:
        yield Path(keep or folder)


def home_in(folder, *, models=True):
    folder.mkdir(parents=True, exist_ok=True)
    return Home(folder / "data", shared_models() if models else folder / "no-models")


def environment(home):
    chosen = {"REMORY_HOME": str(home.folder), "REMORY_MODELS": str(home.models), "REMORY_PASSPHRASE": "benchmark"}
    return {**os.environ, **chosen, "REMORY_PORT": "0"}


def serve(home):
    return Served(home, environment(home))


@contextmanager
def opened(home):
    """Yields a write transaction on a vault that no engine holds."""
    with closing(Database(home.vault, Keys(home).key_from_secret("benchmark"))) as database:
        with database.write() as connection:
            yield connection
        database.empty_write_ahead_log()


def empty_queues(connection):
    """Has the background work count as done."""
    for table in ("job", "extraction_job", "review_queue"):
        connection.execute(f"DELETE FROM {table}")
    for table, cursors in (("journal", "followed:*"), ("vector", "followed:review_vectors")):
        connection.execute(f"UPDATE meta SET value = (SELECT max(n) FROM {table}) WHERE key GLOB ?", (cursors,))


def add_all(api, messages, **arguments):
    for start in range(0, len(messages), 1000):
        api.call("add_messages", messages=messages[start : start + 1000], **arguments)


def measured(api, operation, **arguments):
    """Seconds, the megabytes that the engine's resident memory rose by at most, and the result."""
    engine = psutil.Process(api.process.pid)
    api.settle(3600)  # or what earlier work left to the background would count
    sizes, is_done = [engine.memory_info().rss], threading.Event()

    def sample():
        while not is_done.wait(0.01):
            sizes.append(engine.memory_info().rss)

    sampler = threading.Thread(target=sample)
    sampler.start()
    started = time.perf_counter()
    try:
        result = api.call(operation, **arguments)
        seconds = time.perf_counter() - started
    finally:
        is_done.set()
        sampler.join()
    return seconds, (max(sizes) - sizes[0]) / 1e6, result
