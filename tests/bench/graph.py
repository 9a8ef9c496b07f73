"""How well the graph reads relations, and what the graph costs: `python -m tests.bench.graph [--memories N]`."""

import argparse
import random
import time
from contextlib import closing

from remory.language.relations.attributes import BELONGING, IN_CHARGE, MEMBER_OF, OWNS
from remory.language.relations.rules import read_memory, read_text
from remory.models.local import open_reader
from tests.bench.harness import DATA, add_all, home_in, scratch_folder, serve
from tests.bench.names import remembered, with_reader
from tests.support.models import shared_models

SYLLABLES = ["ka", "lo", "mi", "ren", "su", "ta", "vo", "zi", "ne", "bar"]
FORMS = ["{} joined the {} team", "{} works at {}", "{} moved to {}", "{} reports to {}", "Had lunch with {} and {}"]
CHAT = "Could you look at why the build fails on the second run? I think the cache is stale, but it works for me."


def quality(read):
    lines = (DATA / "graph_sentences.txt").read_text(encoding="utf-8").splitlines()[1:]
    for language in ("English", "Chinese"):
        right = claimed = wanted = sentences = 0
        for text, _, labels in (line.partition(" =>") for line in lines):
            if any("一" <= character <= "鿿" for character in text) != (language == "Chinese"):
                continue
            gold = {tuple(label.strip().split("|")) for label in labels.split(";") if label.strip()}
            found = {
                (claim.subject, "-" * (claim.change == "ends") + claim.attribute, claim.value) for claim in read(text)
            }
            found = {_as_labelled(claim, gold) for claim in found}
            right, claimed, wanted = right + len(found & gold), claimed + len(found), wanted + len(gold)
            sentences += 1
            if found != gold:
                print(f"  {text}  missed {sorted(gold - found)}  wrong {sorted(found - gold)}")
        print(f"{language}, {sentences} sentences: precision {right}/{claimed}, recall {right}/{wanted}")


def _both(own, ruled):
    """As in the graph, the rules' wording of a relation stands for the reader's."""
    pairs = {(claim.subject, claim.object) for claim in ruled.claims}
    return ruled.claims + [claim for claim in own.claims if (claim.subject, claim.object) not in pairs]


def _as_labelled(claim, gold):
    """ "Left X" ends whichever way of belonging it was, and the reader's `owns` is any way of being in charge."""
    subject, attribute, value = claim
    readings = {(subject, f"-{each}", value) for each in BELONGING} if attribute == f"-{MEMBER_OF}" else set()
    if attribute.removeprefix("-") == OWNS:
        readings = {(subject, attribute.replace(OWNS, each), value) for each in IN_CHARGE}
    return next(iter(readings & gold), claim)


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def speed(count):
    chance = random.Random(1)

    def name():
        return "".join(chance.choices(SYLLABLES, k=3)).title()

    texts = [chance.choice(FORMS).format(name(), name()) if n % 10 == 0 else f"{CHAT} ({n})" for n in range(count)]
    messages = [{"id": str(n), "conversation": str(n // 50), "role": "user", "text": t} for n, t in enumerate(texts)]
    read_text("Ann works at Acme", 0)
    reading = seconds(lambda: [read_text(text, 0, is_chat=True) for text in texts])
    with scratch_folder() as folder, serve(home_in(folder, models=False)) as api:
        storing = seconds(lambda: add_all(api, messages))
        while api.call("entities", limit=1).get("unread"):
            time.sleep(0.5)
        print(f"{count:,} messages, a tenth about people: the rules read {count / reading:,.0f} a second,")
        print(f"which takes {reading / storing:.2f} of the time that storing them does")
        person = api.call("entities", kind="person", limit=1)["entities"][0]["name"]
        calls = {
            "recall": {"query": f"Where does the manager of {person} live?"},
            "entities": {},
            "entity": {"name": person},
            "timeline": {"name": person},
            "neighbours": {"name": person, "depth": 2},
            "graph_search": {"query": f"Where does the manager of {person} live?"},
        }
        times = {
            operation: min(seconds(lambda: api.call(operation, **arguments)) for _ in range(5))  # noqa: B023
            for operation, arguments in calls.items()
        }
        for operation, taken in times.items():
            print(f"{operation}: {taken * 1000:.0f} ms, {taken / times['recall']:.1f} times a recall by keywords")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=100_000, help="0 leaves out the timings")
    options = parser.parse_args()
    print("With no reader")
    quality(lambda text: read_memory(remembered(text)).claims)
    print("With the reader")
    with closing(open_reader(shared_models())) as reader:
        quality(lambda text: _both(*with_reader(reader, [remembered(text)])[0]))
    if options.memories:
        speed(options.memories)
