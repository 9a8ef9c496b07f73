"""Prints the speed and memory figures of docs/maintainers/figures.md: `.venv/bin/python -m tests.models.measure`."""

import threading
import time
from contextlib import closing

import numpy as np
import psutil

from remory.models.local import open_embedder, open_reranker
from tests.support.models import shared_models

QUERY = "When did we agree to move the staging database?"
TURN = (
    "I went through the migration plan again last night, and I think we should move the staging "
    "database on Thursday, once the backups have been checked and everyone has been told."
)


def seconds(call, *arguments):
    start = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - start


def worker_memory():
    (worker,) = psutil.Process().children()
    return f"{worker.memory_info().rss / 1e6:.0f} MB"


def query_times(embedder, pause):
    times = []
    for _ in range(60):
        times.append(1000 * seconds(embedder.embed_query, QUERY))
        time.sleep(pause)
    return "p50 {:.0f} ms, p95 {:.0f} ms".format(*np.percentile(times, [50, 95]))


def query_times_while_embedding(embedder, pause):
    finished = threading.Event()

    def embed():
        while not finished.is_set():
            embedder.embed_texts([TURN] * 16)

    background = threading.Thread(target=embed)
    background.start()
    try:
        return query_times(embedder, pause)
    finally:
        finished.set()
        background.join()


def main():
    print(f"load from other programs: {psutil.cpu_percent(1):.0f}%")
    with closing(open_embedder(shared_models())) as embedder:
        print(f"embedder start: {seconds(embedder.embed_query, QUERY):.2f} s, {worker_memory()}")
        for pause in (0.005, 0.1):
            idle, busy = query_times(embedder, pause), query_times_while_embedding(embedder, pause)
            print(f"queries {pause} s apart: idle {idle}; while embedding {busy}")
        print(f"background: {100 / seconds(embedder.embed_texts, [TURN] * 100):.0f} texts a second")
    with closing(open_reranker(shared_models())) as reranker:
        print(f"reranker start: {seconds(reranker.score, QUERY, [TURN]):.2f} s")
        print(f"30 passages: {seconds(reranker.score, QUERY, [TURN] * 30):.2f} s, {worker_memory()}")


if __name__ == "__main__":
    main()
