"""The window's longest stall during an import and a dream, while it is scrolled and searched. The method is in
docs/maintainers/development.md. The exit status is 1 if the event loop ever stalls for 100 ms.

python -m tests.bench.desktop [--size 100000] [--imported 10000] [--keywords-only]
"""

import argparse
import itertools
import json
import os
import random
import sys
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from remory.client.http import HttpClient
from remory.operations.dream import Dream, ListDreams
from remory.operations.imports import Imports
from remory.operations.memories import Remember
from remory_desktop.engine.session import Session
from remory_desktop.engine.tasks import Tasks
from remory_desktop.widgets.cards import ScrollArea
from remory_desktop.widgets.theme import Theme
from remory_desktop.window.main_window import MainWindow
from tests.bench.harness import environment, home_in, scratch_folder, serve
from tests.bench.speed import TURNS_IN_A_CONVERSATION, Corpus, store_synthetic_vectors
from tests.desktop.driving import pick, until

LIMIT_MS = 100
_BEAT_MS = 5
_GESTURE_MS = 30


class EverydayCorpus(Corpus):
    """Needs no data set: what the window costs does not depend on the words."""

    def __init__(self):
        lines = Path(__file__).parents[1] / "desktop" / "everyday_memories.txt"
        self.sentences = lines.read_text(encoding="utf-8").splitlines()
        self.speakers = ["Mira", "Noor"]


def write_export(path, corpus, count):
    """As Claude.ai exports conversations."""
    moment = "2026-01-01T10:00:00Z"
    turns = [
        {"uuid": f"turn-{n}", "sender": ("human", "assistant")[n % 2], "created_at": moment, "text": text}
        for n, text in enumerate(corpus.texts(-1, count))
    ]
    conversations = [
        {"uuid": f"chat-{n}", "name": "", "created_at": moment, "chat_messages": turns[n : n + TURNS_IN_A_CONVERSATION]}
        for n in range(0, count, TURNS_IN_A_CONVERSATION)
    ]
    path.write_text(json.dumps(conversations), encoding="utf-8")


def gestures(page, corpus):
    """One step of a restless person at each `next`."""
    chance, view = random.Random(0), page.browser.list
    bar, reading = view.verticalScrollBar(), page.browser.detail.reader.verticalScrollBar()
    for tab in itertools.cycle((1, 0, 1, 3, 1, 2)):
        page.search.clear()
        page.tabs.setCurrentIndex(tab)
        for _ in range(3):
            bar.setValue(chance.randint(0, bar.maximum()))
            for step in range(40):
                bar.setValue(bar.value() + 60)
                reading.setValue(reading.value() + 60)
                if step % 10 == 9:
                    view.setCurrentIndex(view.indexAt(view.rect().center()))
                yield
        for character in chance.choice(corpus.sentences)[:12]:
            page.search.insert(character)
            yield from range(chance.choice((3, 8)))
        yield from range(20)


def home_gestures(page, session, corpus):
    """Scrolls Home and changes its project, while an agent remembers one thing after another."""
    agent, writes = HttpClient(session.snapshot.client.endpoint, agent="codex"), Tasks(page)
    bar = page.findChild(ScrollArea).verticalScrollBar()
    for number, text in enumerate(itertools.cycle(corpus.sentences)):
        if not writes.busy:
            request = Remember(text=text, scope=f"project:{number % 2}")
            writes.submit(lambda request=request: agent.run(request), lambda _: None, page.feedback.report)
        bar.setValue(number * 60 % (bar.maximum() + 1))
        if number % 50 == 49 and page.brief.project.count():
            pick(page.brief.project, f"project:{number // 50 % 2}")
        yield


def measure(name, step, is_over):
    """Gives the longest time between two beats of a timer. The processor time that all the window's threads
    took in a gap tells its own work from a busy machine's."""
    beats, loop = [], QEventLoop()
    heart = QTimer(interval=_BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(lambda: beats.append((time.perf_counter(), time.process_time())))
    hand = QTimer(interval=_GESTURE_MS)
    hand.timeout.connect(lambda: loop.quit() if is_over() else step())
    heart.start()
    hand.start()
    loop.exec()
    heart.stop()
    hand.stop()
    gaps, worked = 1000 * np.diff(beats, axis=0).T
    print(
        f"{name:18} {gaps.sum() / 1000:4.0f} s: longest gap {gaps.max():4.0f} ms, "
        f"p99 {np.percentile(gaps, 99):3.0f} ms, {(gaps >= LIMIT_MS).sum()} over the limit; "
        f"most processor time in one {worked.max():3.0f} ms",
        flush=True,
    )
    return gaps.max()


def after(seconds):
    end = time.monotonic() + seconds
    return lambda: time.monotonic() > end


class Work:
    """An import, with one dream after another for as long as it runs."""

    def __init__(self, session, page, export):
        self.imported, self.is_over, self._session = None, False, session
        self._tasks = Tasks(page)
        page.importer.start(str(export))
        self._tasks.submit(self._follow, self._finish, self._fail)

    def _follow(self):
        while True:
            self._session.run(Dream(wait=True))
            if (imports := self._session.run(Imports()).imports) and imports[0].is_over:
                return imports[0], self._session.run(ListDreams()).dreams
            time.sleep(1)

    def _finish(self, outcome):
        (self.imported, self.dreams), self.is_over = outcome, True

    def _fail(self, error):
        print(error, file=sys.stderr)
        self.is_over = True


def drive(home, corpus, export, options):
    qt = QApplication(["remory"])
    qInstallMessageHandler(lambda *_: None)  # the offscreen platform reports each change of size
    qt.theme = Theme(qt)
    session = Session(home)
    window = MainWindow(session, home)
    window.reveal()
    session.start()
    try:
        until(lambda: window.workspace).go("memories")
        page = window.workspace.memories
        page.tabs.setCurrentIndex(1)
        rows = options.size // TURNS_IN_A_CONVERSATION
        until(lambda: page.browser.model.total >= rows and page.browser.detail.memory, 600)
        loads = []
        page.browser.model.loaded.connect(lambda _: loads.append(page.browser.model.offset))
        step = gestures(page, corpus).__next__
        measure("untouched", lambda: None, after(5))
        longest = measure("used", step, after(15))
        work, has_lasted = Work(session, page, export), after(15)
        longest = max(longest, measure("import and dream", step, lambda: work.is_over and has_lasted()))
        window.workspace.go("home")
        at_home = home_gestures(window.workspace.home, session, corpus).__next__
        longest = max(longest, measure("home", at_home, after(15)))
        assert work.imported and work.imported.added == options.imported, work.imported
        assert {dream.state for dream in work.dreams} == {"done"}, work.dreams
        assert max(loads) > rows / 10 and not page.feedback.isVisible(), page.feedback.message.text()
        print(f"{work.imported.added:,} imported, {len(work.dreams)} dreams, {len(loads)} loads of the list")
        return longest
    finally:
        window.hide()
        session.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--imported", type=int, default=10_000)
    parser.add_argument("--keywords-only", action="store_true", help="run without the embedder")
    parser.add_argument("--keep", help="build the vault in this new folder, and leave it there")
    options, corpus = parser.parse_args(), EverydayCorpus()
    with scratch_folder(options.keep) as scratch:
        with serve(home_in(scratch, models=False)) as api:
            api.call("recovery_key", saved=True)
            for batch in corpus.batches(0, options.size):
                api.call("add_messages", messages=batch)
        home = home_in(scratch, models=not options.keywords_only)
        if not options.keywords_only:
            store_synthetic_vectors(home)
        write_export(export := scratch / "conversations.json", corpus, options.imported)
        os.environ.update(environment(home), HOME=str(scratch))
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        with serve(home):
            return int(drive(home, corpus, export, options) >= LIMIT_MS)


if __name__ == "__main__":
    sys.exit(main())
