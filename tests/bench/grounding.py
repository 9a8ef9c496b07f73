"""How many faithful texts the check on a model's text passes, and how many unfaithful ones it refuses.

python -m tests.bench.grounding [--held-out] [--misses] [NLI.json ...]

An NLI file is a list of `{first, second, label}`, of which up to 300 even rows are used, or odd ones when held out.
"""

import argparse
import random
from collections import Counter
from contextlib import closing
from pathlib import Path

from remory.base.clock import DAY, system_clock
from remory.language.grounding import Cited, refusal
from remory.models.local import open_reader
from tests.bench.harness import DATA
from tests.bench.learning import MONTHS, load, shares
from tests.support.models import shared_models

START = system_clock() - 60 * DAY


def sections(path):
    """Yields each line's section and its fields."""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif " | " in line and not line.startswith("#"):
            yield section, line.split(" | ")


def from_months(is_held_out):
    """Yields a measure's name, the sources, a text, and whether it is faithful. So do the next two."""
    for section, (place, *texts) in sections(DATA / "grounding.txt"):
        name, *turns = place.split()
        sessions, sources = load(MONTHS / f"{name}.json")["sessions"], []
        for session, event in (map(int, turn.split(".")) for turn in turns):
            (said,) = sessions[session]["events"][event].values()
            sources.append(Cited(said, START + session * DAY + event))
        for text in texts if (section == "held-out") == is_held_out else ():
            yield f"months, {'faithful' if text[0] == '+' else 'unfaithful'}", sources, text[2:], text[0] == "+"


def from_pairs(is_held_out):
    for name in ["held-out"] if is_held_out else ["development-1", "development-5"]:
        for section, (older, newer) in sections(DATA / "pairs" / f"{name}.txt"):
            both = [Cited(older, START), Cited(newer, START + DAY)]
            yield f"pairs, {section}", both[:1], newer, section == "duplicate"
            if section == "conflict":
                yield "pairs, outdated value", both, older, False
                yield "pairs, current value", both, newer, True


def from_nli(path, is_held_out):
    for row in random.Random(0).sample(load(path)[is_held_out::2], 300):
        yield f"{path.stem}, {row['label']}", [Cited(row["first"])], row["second"], row["label"] == "entailment"


def measure(reader, cases, *, misses):
    right, total = Counter(), Counter()
    for name, sources, text, is_faithful in cases:
        reason = refusal(text, sources, reader)
        total[name] += 1
        right[name] += is_faithful == (reason is None)
        if misses and is_faithful != (reason is None):
            print(f"  {name}: {text} | {reason} | {[each.text[:60] for each in sources]}")
    print(shares(right, total), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    nli = (from_nli(path, options.held_out) for path in options.files)
    with closing(open_reader(shared_models())) as reader:
        for cases in (from_months(options.held_out), from_pairs(options.held_out), *nli):
            measure(reader, cases, misses=options.misses)


if __name__ == "__main__":
    main()
