"""What Remory learns, through a real engine with default settings. The methods are in docs/benchmarks.md.

python -m tests.bench.learning months [MONTH.json ...] [--at-once] [--misses]
python -m tests.bench.learning turns TURNS.json [--odd]
python -m tests.bench.learning notes FOLDER
python -m tests.bench.learning backlog CONVERSATION.json
"""

import argparse
import json
import re
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.bench.harness import add_all, home_in, scratch_folder, serve
from tests.support.transcripts import claude_code_transcript

MONTHS = Path(__file__).with_name("months")
LONGEST_NOTE = 400


def load(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def has(pattern, text):
    return re.search(pattern, text, re.IGNORECASE) is not None


def listed(api, **filters):
    memories = []
    while page := api.call("list", limit=1000, offset=len(memories), **filters)["memories"]:
        memories += page
    return memories


def notes(api, status):
    return [each["text"] for each in listed(api, status=status) if each["origin"] == "extraction"]


def questions(api):
    asked = (api.call("review", limit=1000, held=held)["items"] for held in (False, True))
    return list({item["id"]: item for items in asked for item in items}.values())


def hold_sessions(api, month, folder, *, at_once):
    """Day by day, or as a history that is imported whole."""
    for number, session in enumerate(month["sessions"]):
        turns = [(role, event[role]) for event in session["events"] for role in ("user", "assistant") if role in event]
        start = datetime.now(UTC) - timedelta(days=31 - session["day"], minutes=-10 * number)
        if project := session["project"] and folder / "code" / session["project"]:
            (project / ".git").mkdir(parents=True, exist_ok=True)
        path = claude_code_transcript(folder / "transcripts", f"{month['name']}-{number}", turns, start, project)
        if not at_once:
            api.call("import", path=str(path))
            api.settle(3600)
    if at_once:
        api.call("import", path=str(folder / "transcripts"))
        api.settle(3600)


def judge_month(api, month):
    """Yields each measure's name, whether an item passes, and the item."""
    current, retired = notes(api, "active"), notes(api, "superseded")
    asked = [item["question"] for item in questions(api) if item["kind"] == "conflict"]

    def is_note(wanted, text):
        return len(text) <= LONGEST_NOTE and all(has(pattern, text) for pattern in wanted["match"])

    def is_change(change, old, new):
        return any(has(change["old"], text) for text in old) and any(has(change["new"], text) for text in new)

    for wanted in month["notes"]:
        yield "learned", any(is_note(wanted, text) for text in current + retired), wanted["match"]
    for text in current:
        is_fine = any(has(pattern, text) for pattern in month["also_fine"])
        yield "worth keeping", is_fine or any(is_note(wanted, text) for wanted in month["notes"]), text
    for trap in month["junk"]:
        yield "traps avoided", not any(has(trap, text) for text in current), trap
    for change in month["changes"]:
        is_asked = any(is_change(change, [question], [question]) for question in asked)
        yield "changes caught", is_asked or is_change(change, retired, current), change
    for memory in listed(api, status="superseded"):
        if memory["reason"] == "replaced":
            heir = api.call("get", id=memory["superseded_by"])["text"]
            is_right = any(is_change(change, [memory["text"]], [heir]) for change in month["changes"])
            yield "replacements that are listed changes", is_right, (memory["text"], heir)
    for question in asked:
        is_right = any(is_change(change, [question], [question]) for change in month["changes"])
        yield "questions about listed changes", is_right, question


def measure_months(options):
    right, total = Counter(), Counter()
    for path in options.files or sorted(MONTHS.glob("*.json")):
        with scratch_folder() as folder, serve(home_in(folder)) as api:
            hold_sessions(api, month := load(path), folder, at_once=options.at_once)
            judged = list(judge_month(api, month))
        passed, items = Counter(name for name, ok, _ in judged if ok), Counter(name for name, _, _ in judged)
        print(f"{month['name']}: {shares(passed, items)}", flush=True)
        right, total = right + passed, total + items
        for name, ok, item in judged:
            if options.misses and not ok:
                print(f"  not {name}: {item}")
    print(f"All: {shares(right, total)}")


def shares(part, whole):
    return "; ".join(f"{name} {part[name]}/{count} ({part[name] / count:.1%})" for name, count in whole.items())


def measure_turns(options):
    """Each turn is a conversation of its own."""
    rows = load(options.file)[1::2] if options.odd else load(options.file)
    messages = [{"id": "0", "conversation": str(n), "role": "user", "text": row["text"]} for n, row in enumerate(rows)]
    with scratch_folder() as folder, serve(home_in(folder)) as api:
        api.call("change_settings", patch={"extraction.facts_from": "all"})
        add_all(api, messages)
        api.settle(3600)
        noted = [each for each in listed(api, kind="message") if api.call("extracted", id=each["id"]).get("facts")]
    labels = Counter(rows[int(each["conversation"])]["label"] for each in noted)
    print(f"Turns that yield a note: {shares(labels, Counter(row['label'] for row in rows))}")


def measure_notes(options):
    with scratch_folder() as folder, serve(home_in(folder)) as api:
        api.call("import", path=str(options.file.absolute()))
        api.settle(7200)
        print(f"{api.call('status')['memories']} sections, {len(questions(api))} questions")


def measure_backlog(options):
    """Embeds the messages with learning off, and then has them read: notes, their vectors and their review."""
    messages = [{"role": "user"} | message for message in load(options.file)["messages"]]
    with scratch_folder() as folder, serve(home_in(folder)) as api:
        started = time.perf_counter()
        add_all(api, messages)
        api.settle(7200)
        embedded = time.perf_counter()
        api.call("change_settings", patch={"extraction.facts_from": "all"})
        api.call("extract_again")
        api.settle(7200)
        embedding, reading = embedded - started, time.perf_counter() - embedded
        taken = len(notes(api, "any"))
    print(f"{len(messages)} turns, {taken} notes: embedded in {embedding:.0f} s, read in {reading / embedding:.2f} x")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    months = commands.add_parser("months")
    months.add_argument("files", nargs="*", type=Path)
    months.add_argument("--at-once", action="store_true", help="import the whole month, which is read newest first")
    months.add_argument("--misses", action="store_true")
    months.set_defaults(run=measure_months)
    for name, run in (("turns", measure_turns), ("notes", measure_notes), ("backlog", measure_backlog)):
        command = commands.add_parser(name)
        command.add_argument("file", type=Path)
        command.set_defaults(run=run)
    commands.choices["turns"].add_argument("--odd", action="store_true", help="only the rows that training leaves out")
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
