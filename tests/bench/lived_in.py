"""Vaults as after long use: turns, notes with their sources, remembered facts, files, projects, names and questions.

The small one is really embedded, read and reviewed. A large one repeats it, each copy a week older and with rare words
of its own, since the models would need hours.
"""

import random
import re
import shutil
from collections import Counter

import numpy as np

from remory.base.clock import DAY, system_clock
from remory.features.review import items, proposals
from remory.language.statements.verdict import compare
from remory.store import descriptions, indexes, vectors
from remory.store.database import column, insert_rows
from remory.store.journal import Batch
from remory.store.records import MemoryRecord, new_id, select, with_text
from tests.bench.harness import DATA, empty_queues, home_in, opened, serve
from tests.bench.learning import MONTHS, hold_sessions, load

SMALL = 1000
PROJECT = "practice"
_PROJECT_GROUPS = 3
_FILES = 20
_RAREST = 3
_NOISE = 0.4
_WORD = re.compile(r"[A-Za-z]{5,}")
# For each table that is copied: its columns that hold a memory's number, and those that hold its words.
_COPIED = {
    "lifted": (("fact", "message"), ("quote",)),
    "provenance": (("derived", "source"), ()),
    "mention": (("memory",), ("entity", "name")),
    "claim": (("memory",), ("subject", "value", "object", "quote")),
}


def lived_in(folder, size):
    """Returns the home of a vault of about that size, and builds it unless the folder has it."""
    if not (place := folder / str(size)).exists():
        building = folder / "building"
        shutil.rmtree(building, ignore_errors=True)
        if size == SMALL:
            _live(home_in(building), folder)
        else:
            shutil.copytree(lived_in(folder, SMALL).folder, home_in(building).folder)
            _repeat(home_in(building), size // SMALL)
        building.rename(place)
    return home_in(place)


def project_folder(folder):
    return folder / "clinic" / "code" / PROJECT


def _live(home, folder):
    with serve(home) as api:
        for path in sorted(MONTHS.glob("*.json")):
            hold_sessions(api, load(path), folder / path.stem, at_once=True)
        for memory in load(DATA / "developer_vault.json")["memories"]:
            api.call("remember", text=memory["text"], kind=memory["kind"], scope=f"project:{PROJECT}")
        for statements in load(DATA / "ninety_days.json")["en"]["subjects"].values():
            for _, text, _ in statements[:2]:
                api.call("remember", text=text)
        api.call("import", path=str(_write_files(folder / "files")))
        api.settle(3600)


def _write_files(folder):
    folder.mkdir(exist_ok=True)
    texts = [memory["text"] for vault in load(DATA / "loose_prompts.json")["vaults"] for memory in vault["memories"]]
    for n in range(_FILES):
        text = " ".join(random.Random(n).sample(texts, 4))
        (folder / f"page {n}.md").write_text(f"# Page {n}\n\n{text} See [[page {n // 2}]].\n")
    return folder


class _Copy:
    """Turns the small vault's numbers, scopes and words into those of one copy."""

    def __init__(self, number, offset, rare_words):
        self.number, self.offset, self._rare_words = number, offset, rare_words
        self._ending = "bdfgklmnprtvz"[number % 13] + "aiou"[number // 13 % 4] + "kmnprtxz"[number // 52 % 8]

    def words(self, text):
        return text and _WORD.sub(lambda word: word[0] + self._ending * (word[0].lower() in self._rare_words), text)

    def scope(self, scope):
        group = self.number % _PROJECT_GROUPS
        return f"{scope}-{group}" if group and scope != "global" else scope

    def memory(self, memory):
        times = {name: getattr(memory, name) for name in ("time", "created", "updated", "retired", "expires")}
        return with_text(memory, self.words(memory.text))._replace(
            n=memory.n + self.offset,
            id=new_id(),
            scope=self.scope(memory.scope),
            successor=memory.successor and memory.successor + self.offset,
            conversation=memory.conversation and f"{memory.conversation}-{self.number}",
            path=memory.path and f"copy-{self.number}/{memory.path}",
            **{name: time and time - self.number * 7 * DAY for name, time in times.items()},
        )

    def rows(self, connection, table, last):
        numbers, worded = _COPIED[table]
        cursor = connection.execute(f"SELECT * FROM {table} WHERE {numbers[0]} <= ?", (last,))
        names = [each[0] for each in cursor.description]
        changes = dict.fromkeys(numbers, self.offset.__add__) | dict.fromkeys(worded, self.words)
        changes |= {"scope": self.scope, "n": lambda _: None}
        return names, [
            [changes[name](value) if name in changes else value for name, value in zip(names, row, strict=True)]
            for row in cursor.fetchall()
        ]


def _repeat(home, times):
    with opened(home) as connection:
        seed = select(connection, MemoryRecord, "TRUE ORDER BY n")
        last = seed[-1].n
        counts = Counter(word.lower() for memory in seed for word in _WORD.findall(memory.text))
        rare_words = {word for word, count in counts.items() if count <= _RAREST}
        described = descriptions.load(connection, [memory.n for memory in seed])
        asked = [item.sources for item in items.select_items(connection, "kind = 'conflict' AND stale = 0")]
        stored = connection.execute("SELECT memory, spans, data FROM vector").fetchall()
        for number in range(1, times):
            copy = _Copy(number, number * last, rare_words)
            copies = {memory.n: copy.memory(memory) for memory in seed}
            Batch(connection, "owner", "import", system_clock()).insert_numbered(list(copies.values()))
            for table in _COPIED:
                insert_rows(connection, table, *copy.rows(connection, table, last))
            for n, description in described.items():
                descriptions.save(connection, copies[n].n, description)
            insert_rows(connection, "vector", ("memory", "spans", "data"), _shifted(stored, copy))
            for sources in asked:
                old, new = proposals.oldest_first(copies[n] for n in sources)
                items.propose(connection, proposals.conflict(old, new, compare(old.text, new.text)), system_clock())
        indexes.begin_rebuilding(connection)  # with the descriptions
        while indexes.rebuild_some(connection):
            pass
        scopes = column(connection, "SELECT DISTINCT scope FROM memory WHERE scope GLOB 'project:*'")
        connection.executemany("INSERT OR IGNORE INTO project (scope) VALUES (?)", [(each,) for each in scopes])
        empty_queues(connection)


def _shifted(stored, copy):
    """Returns the copy's vectors: each real one, moved by the difference of two others."""
    chunks = [np.frombuffer(data, np.int8).reshape(len(spans) // vectors.SPAN_BYTES, -1) for _, spans, data in stored]
    firsts = np.array([each[0] for each in chunks], np.float32)
    chance = np.random.default_rng(copy.number)
    shifts = _NOISE * (chance.permutation(firsts) - chance.permutation(firsts))
    return [
        (n + copy.offset, spans, vectors.quantise(own + shift).tobytes())
        for (n, spans, _), own, shift in zip(stored, chunks, shifts, strict=True)
    ]
