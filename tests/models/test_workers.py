import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import psutil
import pytest

from remory.errors import ModelError
from remory.models.base import ModelUnavailable
from remory.models.install import install
from remory.models.local import LocalEmbedder, LocalReranker, open_embedder
from remory.models.supervisor import Timeouts

ENDLESS = ["A private sentence that takes its time. " * 25_000] * 4


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def wait_until_working(worker):
    start = worker.cpu_times().user
    wait_until(lambda: worker.cpu_times().user > start + 0.1)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def tiny_file(make_checkpoint, home):
    return install("embedder", home.models, source=make_checkpoint()).path


@pytest.fixture
def tiny(tiny_file):
    with closing(LocalEmbedder(tiny_file)) as embedder:
        yield embedder


def test_opening_starts_and_imports_nothing(models):
    script = f"""
import sys, psutil, pathlib, remory.models.install, remory.models.local as loading
assert loading.open_embedder(pathlib.Path({str(models)!r})).fingerprint
print(psutil.Process().children(), {{"gguf", "llama_cpp", "httpx2", "safetensors"}} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[] set()\n"


def test_warming_up_starts_one_worker_and_closing_ends_it(tiny, new_workers):
    tiny.warm_up()
    tiny.warm_up()
    assert len(new_workers()) == 1
    tiny.close()
    tiny.warm_up()
    assert new_workers() == []
    with pytest.raises(ModelUnavailable, match="closed"):
        tiny.embed_query("a")


def test_a_long_text_leaves_the_worker_small(models, new_workers):
    """Before 0.3.38, llama.cpp kept 720 kB of unused logits for each token."""
    with closing(open_embedder(models)) as embedder:
        embedder.embed_texts([ENDLESS[0][:20_000]])
        memory = new_workers()[0].memory_info()
    assert memory.rss - memory.shared < 180e6


def test_a_query_overtakes_background_work_and_closing_ends_that(models, new_workers):
    with ThreadPoolExecutor(1) as pool, closing(open_embedder(models)) as embedder:
        expected = embedder.embed_query("a question")
        background = pool.submit(embedder.embed_texts, ENDLESS)
        wait_until_working(*new_workers())
        assert np.array_equal(embedder.embed_query("a question"), expected)
        assert not background.done()
    assert isinstance(background.exception(), ModelUnavailable)
    assert new_workers() == []


def test_a_crash_fails_the_running_call_and_the_next_one_works(tiny, new_workers):
    expected = tiny.embed_query("a")
    with ThreadPoolExecutor(1) as pool:
        background = pool.submit(tiny.embed_texts, ENDLESS)
        (worker,) = new_workers()
        wait_until_working(worker)
        worker.kill()
        error = background.exception()
    assert type(error) is ModelError
    assert "private" not in str(error)
    assert np.array_equal(tiny.embed_query("a"), expected)


def test_a_worker_that_died_while_idle_is_replaced_unnoticed(tiny, new_workers):
    expected = tiny.embed_query("a")
    (worker,) = new_workers()
    worker.kill()
    wait_until(lambda: not worker.is_running())
    assert np.array_equal(tiny.embed_query("a"), expected)


@pytest.mark.parametrize("method, argument", [("embed_query", "a"), ("embed_texts", ENDLESS)], ids=["query", "texts"])
def test_a_hung_worker_is_replaced(tiny_file, new_workers, method, argument):
    with closing(LocalEmbedder(tiny_file, Timeouts(query=1.5, other=1.5))) as embedder:
        expected = embedder.embed_query("a")
        (worker,) = new_workers()
        worker.suspend()
        with pytest.raises(ModelError, match="stopped answering"):
            getattr(embedder, method)(argument)
        assert is_gone(worker)
        assert np.array_equal(embedder.embed_query("a"), expected)


def test_a_model_that_cannot_load_is_not_tried_in_a_loop(tiny_file, monkeypatch):
    tiny_file.write_bytes(tiny_file.read_bytes()[:-5000])
    starts, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *args, **options: starts.append(1) or start(*args, **options))
    with closing(LocalEmbedder(tiny_file)) as embedder:
        for _ in range(30):
            with pytest.raises(ModelUnavailable, match=r"Cannot load .*tiny\.gguf.*corrupted.*remory models install"):
                embedder.embed_query("a")
    assert len(starts) <= 3


def test_a_worker_never_serves_a_replaced_file_under_the_old_fingerprint(tiny, make_checkpoint, home):
    install("embedder", home.models, source=make_checkpoint("other/tiny", seed=1))
    with pytest.raises(ModelUnavailable, match="another model"):
        tiny.embed_query("a")


def test_a_worker_has_no_passphrase_dumps_no_core_and_ignores_ctrl_c(tiny, new_workers):
    tiny.embed_query("a")
    (worker,) = new_workers()
    assert "REMORY_PASSPHRASE" in os.environ
    assert "REMORY_PASSPHRASE" not in worker.environ()
    assert worker.rlimit(psutil.RLIMIT_CORE) == (0, 0)
    assert os.getpgid(worker.pid) != os.getpgrp()
    worker.send_signal(signal.SIGINT)
    tiny.embed_query("a")
    assert new_workers() == [worker]


def test_what_a_worker_prints_goes_nowhere(tiny, tmp_path, monkeypatch, capfd):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "os.write(1, b'noise at the start, with no end of line')\n"
        "sys.addaudithook(lambda event, _: event.startswith('ctypes.') and (os.write(1, b'x'), os.write(2, b'y')))\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert tiny.embed_query("a").shape == tiny.embed_query("b").shape == (32,)
    assert capfd.readouterr() == ("", "")


def test_a_worker_imports_nothing_from_the_working_folder(tiny, tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    assert tiny.embed_query("a").shape == (32,)


def test_a_worker_dies_with_a_parent_killed_in_mid_job(models):
    script = f"""
import pathlib, threading, remory.models.local as loading
embedder = loading.open_embedder(pathlib.Path({str(models)!r}))
starter = threading.Thread(target=embedder.embed_query, args=["the worker outlives the thread that starts it"])
starter.start(), starter.join(), print(flush=True)
embedder.embed_texts(["Some words. " * 80_000])"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        try:
            parent.stdout.readline()
            (worker,) = psutil.Process(parent.pid).children()
            wait_until_working(worker)
            assert not is_gone(worker)
        finally:
            parent.kill()
    wait_until(lambda: is_gone(worker))


def test_an_idle_reranker_unloads_and_comes_back(make_checkpoint, home, new_workers):
    file = install("reranker", home.models, source=make_checkpoint(reranker=True)).path
    with closing(LocalReranker(file, idle_seconds=0.05)) as reranker:
        expected = reranker.score("a", ["b"])
        for _ in range(3):
            wait_until(lambda: not new_workers())
            assert reranker.score("a", ["b"]) == expected
