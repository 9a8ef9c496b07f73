"""Each task of a chat model, with and without it, on the notes that the reader takes from months of work.

python -m tests.bench.chat MODEL.gguf CACHE_FOLDER MONTH.json ... [--sample 12]

The real check decides what the engine uses, which the figures for search show. The other tasks are run whether or not
they passed, on a sample, and what they wrote is printed for a reader to judge. Answers are kept in the folder.
"""

import argparse
import dataclasses
import hashlib
import json
import os
from collections import Counter
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from remory.features.chat import Chat, conclusions, describing, rewriting
from remory.features.chat.writer import Writer
from remory.language.describe import describe
from remory.language.grounding import Cited
from remory.language.note_taking import notes_in
from remory.models.base import BadAnswer, Turn
from remory.models.local import LocalChat
from tests.bench.harness import DATA, environment, home_in, scratch_folder
from tests.bench.learning import has, load, shares
from tests.support.engine import InProcess
from tests.support.served import wait_for

SAID = 1_773_144_000_000_000
ASKED = load(DATA / "chat.json")["months"]


def remembering(model, folder):
    """Has the model keep its answers on disk."""
    answer = model.answer

    def kept(question, check_in):
        file = folder / hashlib.sha256(json.dumps([model.name, dataclasses.asdict(question)]).encode()).hexdigest()
        if not file.exists():
            file.write_text(answer(question, check_in), encoding="utf-8")
        return file.read_text(encoding="utf-8")

    model.answer = kept
    return model


def notes_of(month, reader):
    """Yields each note with its project, and what was said before it."""
    for session in month["sessions"]:
        said = [(role, event[role]) for event in session["events"] for role in ("user", "assistant") if role in event]
        before = ["", *(text if role == "assistant" else "" for role, text in said)]
        turns = [Turn(text, role, before[place] if role == "user" else "") for place, (role, text) in enumerate(said)]
        for place, notes in enumerate(notes_in(reader, turns)):
            for note in notes:
                lead = [text for _, text in said[max(place - 2, 0) : place]] if turns[place].before else []
                yield note, session["project"], [*lead, turns[place].text.partition(note.quote)[0]]


def searches(months):
    """Returns each search's kind, its words, and a pattern for the note that should come first."""
    asked = [("questions", each["question"], each["note"]) for month in months for each in ASKED.get(month["name"], ())]
    probes = [probe for month in months for probe in month["probes"] if probe["wants"]]
    return asked + [("prompts", probe["prompt"], probe["wants"]) for probe in probes]


def report_search(engine, label, months):
    found, total = Counter(), Counter()
    for kind, query, wanted in searches(months):
        hits = [has(wanted, text) for text in engine.texts(query, limit=3)]
        for name, places in ((f"{kind}, first", hits[:1]), (f"{kind}, top 3", hits)):
            found[name] += any(places)
            total[name] += 1
    print(f"Search {label}: {shares(found, total)}", flush=True)


def spread(items, count):
    return items[:: max(len(items) // count, 1)][:count]


def tried(task, *arguments):
    with suppress(BadAnswer):
        return task(*arguments)


def report_sample(engine, writer, months, notes, count):
    texts = [note.text for note, _, _ in notes]
    labelled = [each for month in months for each in ASKED.get(month["name"], ())]
    for each in spread(labelled, count):
        text = next((text for text in texts if has(each["note"], text)), each["note"])
        topics = describe(text).topic, tried(describing.topic_of, writer, text)
        print("topic", *(topic and f"{topic}:{bool(has(each['topic'], topic))}" for topic in topics), sep=" | ")
    for each in spread(labelled, count // 2):
        best = list(map(Cited, engine.texts(each["question"], limit=3)))
        answer = tried(conclusions.answer_to, writer, each["question"], best)
        print("answer", each["question"], best and has(each["note"], best[0].text), answer and answer.text, sep=" | ")
    leaning = [each for each in notes if each[0].accepted_by or rewriting.leans_on_conversation(each[0].text, SAID)]
    for note, _, lead in spread(leaning, count):
        print("rewrite", note.text, tried(rewriting.standing_alone, writer, note.text, SAID, lead), sep=" | ")
    for text in spread(texts, count // 2):
        print("relations", text, tried(lambda text: list(describing.relations_in(writer, text)), text), sep=" | ")
    for project in spread(list(dict.fromkeys(project for _, project, _ in notes)), count // 6):
        own = [Cited(note.text) for note, where, _ in notes if where == project and note.label != "cause"][:8]
        print("summary", project, tried(conclusions.summary_of, writer, f"The project {project}", own), sep=" | ")
        print("insight", project, tried(conclusions.insight_from, writer, own), sep=" | ")
        print("distil", project, tried(conclusions.joined, writer, own), sep=" | ", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("months", nargs="+", type=load)
    parser.add_argument("--sample", type=int, default=12)
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    with scratch_folder() as folder:
        os.environ.update(environment(home := home_in(folder)))
        with InProcess(home, serving=True) as engine:
            vault = engine.engine._vault

            def settle():
                wait_for(lambda: not engine.call("status")["pending_jobs"], "background jobs", 36_000)

            notes = [each for month in options.months for each in notes_of(month, vault.models.reader)]
            for note, project, _ in notes:
                engine.remember(note.text, scope=f"project:{project}")
            settle()
            report_search(engine, "without", options.months)
            model = remembering(LocalChat(options.model.absolute()), options.cache)
            with patch("remory.features.chat.service.open_chat_model", lambda *_: model):
                engine.call("choose_chat_model", file=str(options.model.absolute()))
                settle()
                chat = vault.service(Chat)
                for part in chat.approval.check.parts:
                    print("check", part.name, part.language, f"{part.right}/{part.total}", part.passed, sep=" | ")
                report_search(engine, "with", options.months)
                writer = Writer(vault, lambda task, language, question: chat.ask_model(model, question, None))
                report_sample(engine, writer, options.months, notes, options.sample)


if __name__ == "__main__":
    main()
