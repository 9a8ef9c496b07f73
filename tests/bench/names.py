"""How well the graph finds names: `python -m tests.bench.names [--sample N] [--notes FOLDER] [FILE ...]`.

Each FILE is a JSON list of `{text, entities}`, an entity being a name and its label. A FOLDER of notes is imported,
and a sample of its entities is printed, to be judged.
"""

import argparse
import json
import random
import time
from contextlib import closing
from pathlib import Path

from remory.language.relations.names import OWNER, key_of
from remory.language.relations.recognition import recognise
from remory.language.relations.rules import read_memory
from remory.models.local import open_reader
from remory.store.records import MemoryRecord
from tests.bench.harness import home_in, scratch_folder, serve
from tests.support.models import shared_models

# The sets' labels for what the graph calls an entity. They also label classes, variables, songs and so on.
WANTED = {"person", "location", "group", "corporation", "product"}
WANTED |= {"Application", "Library", "Language", "Operating_System", "Device", "Website", "Organization", "User_Name"}


def remembered(text):
    now = time.time_ns() // 1000
    return MemoryRecord(0, "", "fact", "global", "owner", now, now, now, text)


def with_reader(reader, memories):
    """The reader's findings and the rules', for each."""
    found = recognise(reader, memories)
    return [(own, read_memory(memory, own.names)) for memory, own in zip(memories, found, strict=True)]


def score(title, rows, names, errors):
    """A name is right if it is the whole of a labelled one."""
    right = labelled = claimed = wanted = 0
    for row, keys in zip(rows, names, strict=True):
        found, gold = set(keys) - {OWNER}, {key_of(name) for name, label in row["entities"] if label in WANTED}
        right, claimed, wanted = right + len(found & gold), claimed + len(found), wanted + len(gold)
        labelled += len(found & {key_of(name) for name, _ in row["entities"]})
        if errors and found != gold:
            print(f"    {row['text'][:120]}  wrong {sorted(found - gold)}  missed {sorted(gold - found)}")
    print(
        f"  {title}: precision {right}/{claimed} = {right / max(claimed, 1):.2f}"
        f" ({labelled / max(claimed, 1):.2f} with any label), recall {right}/{wanted} = {right / max(wanted, 1):.2f}"
    )


def labelled_sets(files, sample, errors):
    with closing(open_reader(shared_models())) as reader:
        for file in files:
            rows = json.loads(file.read_bytes())
            rows = random.Random(1).sample(rows, min(sample, len(rows)))
            memories = [remembered(row["text"]) for row in rows]
            print(f"{file.name}, {len(rows)} texts")
            score("no reader", rows, [read_memory(memory).names for memory in memories], errors=False)
            score("reader", rows, [own.names | ruled.names for own, ruled in with_reader(reader, memories)], errors)


def notes(path, sample):
    with scratch_folder() as folder, serve(home_in(folder)) as api:
        start = time.perf_counter()
        api.call("import", path=str(path.absolute()))
        embedded = None
        while (status := api.call("status"))["pending_jobs"]:
            if embedded is None and api.call("stats")["embedded"] >= status["memories"]:
                embedded = time.perf_counter() - start
            time.sleep(1)
        taken = time.perf_counter() - start
        print(f"{status['memories']} sections: embedded in {embedded or taken:.0f} s, and all read in {taken:.0f} s")
        total = api.call("entities", limit=1)["total"]
        print(f"{total} entities. The most named:", ", ".join(e["name"] for e in api.call("entities")["entities"]))
        for offset in random.Random(1).sample(range(total), min(sample, total)):
            (entity,) = api.call("entities", limit=1, offset=offset)["entities"]
            print(f"  {entity['name']} ({entity['kind']}, {entity['memories']})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--sample", type=int, default=600, help="texts of each file")
    parser.add_argument("--errors", action="store_true", help="print the reader's")
    parser.add_argument("--notes", type=Path)
    options = parser.parse_args()
    if options.files:
        labelled_sets(options.files, options.sample, options.errors)
    if options.notes:
        notes(options.notes, 60)
