"""How often `ask` gives the right sentence first, and how often it keeps silent when it should.

python -m tests.bench.asking FOLDER
"""

import argparse
import json
from collections import Counter, defaultdict

from remory.text.words import language_of
from tests.bench.harness import DATA, add_all, home_in, load_sets, scratch_folder, serve

SMALL_VAULTS = 4


def read_questions(column):
    """Returns the notes, and for each question the sentence that answers it, or None."""
    notes, questions = [], {}
    for line in (DATA / "questions.txt").read_text(encoding="utf-8").splitlines():
        first, *asked = line.split(" | ")
        sentence = first.removeprefix("+ ")
        if first != sentence:
            notes[-1] += f" {sentence}"
        elif first[0] not in "#-":
            notes.append(sentence)
        if asked and first[0] != "#":
            questions[asked[column]] = None if first == "-" else sentence
    return notes, questions


def measure(api, name, notes, questions, counts):
    for note in notes:
        api.call("remember", text=note, kind="note")
    api.settle(3600)
    for question, sentence in questions.items():
        reply = api.call("ask", question=question)
        texts = [quote["text"] for quote in reply["quotes"]]
        has_answer = bool(sentence) and any(sentence in note for note in notes)
        outcome = "nothing" if not texts else "right" if texts[0] == sentence else "wrong"
        row = counts[name, "answerable" if has_answer else "unanswerable", language_of(question)]
        row.update(["all", outcome + " but unsure" * reply.get("unsure", False), *["further rows"] * len(texts[1:])])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="holds locomo-*.json and memdaily-*.json, whose turns fill the large vault")
    parser.add_argument("--tuning", action="store_true", help="ask the questions that were used for tuning")
    options = parser.parse_args()
    (notes, questions), counts = read_questions(0 if options.tuning else 1), defaultdict(Counter)
    with scratch_folder() as scratch:
        for number in range(SMALL_VAULTS):
            with serve(home_in(scratch / str(number))) as api:
                measure(api, "small", notes[number::SMALL_VAULTS], questions, counts)
        with serve(home_in(scratch / "large")) as api:
            for family in ("locomo", "memdaily"):
                add_all(api, load_sets(options.folder, family)[0]["messages"])
            developer = json.loads((DATA / "developer_vault.json").read_text(encoding="utf-8"))["memories"]
            measure(api, "large", [*(each["text"] for each in developer), *notes], questions, counts)
    for row, counted in sorted(counts.items()):
        print(*row, dict(sorted(counted.items())))


if __name__ == "__main__":
    main()
