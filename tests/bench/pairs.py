"""How well review tells conflicts and duplicates from compatible memories, through a real engine.

python -m tests.bench.pairs [FILE ...] [--among 5000] [--no-embedder] [--misses] [--keep FOLDER]

A file is a JSON list, or JSON lines, with `first`, `second` and `label`, or text like that in data/pairs/.
"""

import argparse
import random
import time
import uuid
from collections import Counter
from pathlib import Path

from tests.bench.harness import home_in, scratch_folder, serve
from tests.support.statements import PAIRS, invented_memories, load_pairs

QUESTION_FOR = {"conflict": "conflict", "duplicate": "merge", "compatible": None}


def asked_about(api, ids, scope):
    """The kind of question about both memories that the owner is shown."""
    items = api.call("review", limit=1000, scope=scope)["items"]
    kinds = {item["kind"] for item in items if set(ids) <= set(item["memory_ids"])}
    return next((kind for kind in ("merge", "conflict") if kind in kinds), None)


def remember(api, pair, scope):
    return [api.call("remember", text=text, scope=scope) for text in (pair.older, pair.newer)]


def outcome(api, stored, scope):
    ids = [each["id"] for each in stored]
    # A repeat that differs only in case is folded in as it is written.
    return "merge" if ids[0] == ids[1] else asked_about(api, ids, scope)


def each_alone(api, pairs):
    scopes = [f"project:pair-{uuid.uuid4().hex}" for _ in pairs]
    stored = [remember(api, pair, scope) for pair, scope in zip(pairs, scopes, strict=True)]
    api.settle(1800)
    return [outcome(api, each, scope) for each, scope in zip(stored, scopes, strict=True)]


def among_others(api, pairs, count):
    scope, started = "project:crowd", time.monotonic()
    present = api.call("list", scope=scope, limit=1)["total"]
    for text in invented_memories(count, random.Random(0))[present:]:
        api.call("remember", text=text, scope=scope)
    api.settle(3600)
    own = api.call("review", limit=1, scope=scope, held=True)["total"]
    print(f"{count} others: {time.monotonic() - started:.0f} s, {own} questions of their own")
    outcomes = []
    for pair in pairs:
        stored = remember(api, pair, scope)
        api.settle()
        outcomes.append(outcome(api, stored, scope))
        for memory in {each["id"] for each in stored if each["status"] == "created"}:
            api.call("forget", id=memory)
    return outcomes


def report(title, pairs, outcomes, misses):
    labels = Counter(pair.label for pair in pairs)
    counts = Counter(zip((pair.label for pair in pairs), outcomes, strict=True))
    found, merged = counts["conflict", "conflict"], counts["duplicate", "merge"]
    print(
        f"{title}: conflicts found {found}/{labels['conflict']} ({found / max(labels['conflict'], 1):.1%}), "
        f"precision {found / max(outcomes.count('conflict'), 1):.1%}, "
        f"duplicates offered {merged}/{labels['duplicate']} ({merged / max(labels['duplicate'], 1):.1%}), "
        f"conflicts offered as a merge {counts['conflict', 'merge']}, "
        f"compatible offered as a merge {counts['compatible', 'merge']}/{labels['compatible']}"
    )
    for pair, asked in zip(pairs, outcomes, strict=True):
        if misses and asked != QUESTION_FOR[pair.label]:
            print(f"  {pair.label}, asked {asked}: {pair.older} | {pair.newer}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, default=[PAIRS / "held-out.txt"])
    parser.add_argument("--among", type=int, default=5000, help="how many other memories; 0 leaves that run out")
    parser.add_argument("--no-embedder", action="store_true")
    parser.add_argument("--misses", action="store_true", help="list the pairs that were judged wrongly")
    parser.add_argument("--keep", help="a folder for the vault, so that a later run need not store the others again")
    arguments = parser.parse_args()
    pairs = [pair for file in arguments.files for pair in load_pairs(file)]
    with scratch_folder(arguments.keep) as folder, serve(home_in(folder, models=not arguments.no_embedder)) as api:
        report("A scope for each pair", pairs, each_alone(api, pairs), arguments.misses)
        if arguments.among:
            report("Among the others", pairs, among_others(api, pairs, arguments.among), arguments.misses)


if __name__ == "__main__":
    main()
