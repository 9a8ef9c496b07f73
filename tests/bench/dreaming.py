"""What Dream finds with no chat model, through a real engine. The method is in docs/benchmarks.md.

python -m tests.bench.dreaming months [NAME ...] [--imported] [--all]
python -m tests.bench.dreaming turns TURNS.json
python -m tests.bench.dreaming notes FOLDER

A file in nights/ has what a good night would find, and conversations to add to the month of the same name.
"""

import argparse
import os
from collections import Counter
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import groupby
from pathlib import Path

from tests.bench.briefing import TURNS_IN_A_CONVERSATION
from tests.bench.harness import home_in, scratch_folder
from tests.bench.learning import MONTHS, has, load, shares
from tests.support.engine import InProcess
from tests.support.served import wait_for
from tests.support.transcripts import claude_code_transcript

NIGHTS = Path(__file__).with_name("nights")
START = datetime.fromisoformat("2031-03-02T09:00").astimezone()
SETTINGS = {"backup.enabled": False, "dream.enabled": False}
NOT_JUDGED = ("merge", "conflict", "unused")
"""The review worker asks the first two, and tests/bench/learning.py judges them. The last takes over a month."""


@contextmanager
def opened(folder):
    with InProcess(home_in(folder), serving=True) as engine:
        engine.call("change_settings", patch=SETTINGS)
        yield engine


def sessions_of(name):
    base = load(path)["sessions"] if (path := MONTHS / f"{name}.json").exists() else []
    return sorted(base + load(NIGHTS / f"{name}.json")["sessions"], key=lambda session: session["day"])


def tool_event(event, project):
    """The fields of the hook event for a use of a tool, or None for a turn."""
    match event:
        case {"failed": command, "error": error}:
            return {"hook_event_name": "PostToolUseFailure", "tool_input": {"command": command}, "error": error}
        case {"ran": command}:
            return {"tool_input": {"command": command}}
        case {"commit": subject}:
            return {"tool_input": {"command": f'git commit -m "{subject}"'}}
        case {"edit": path}:
            return {"tool_name": "Edit", "tool_input": {"file_path": str(project / path)}}
    return None


def records_of(event, project):
    """The role and content of each record that a transcript has for an event."""
    if not (fields := tool_event(event, project)):
        return [(role, event[role]) for role in ("user", "assistant") if role in event]
    call = {"type": "tool_use", "id": "t", "name": fields.get("tool_name", "Bash"), "input": fields["tool_input"]}
    outcome = {"is_error": True, "content": f"Exit code 1\n{fields['error']}"} if "error" in fields else {}
    return [("assistant", [call]), ("user", [{"type": "tool_result", "tool_use_id": "t"} | outcome])]


def hold(engine, folder, session, name, start, *, live):
    """Writes a conversation's transcript and, if it is `live`, sends its hook events and searches, and imports it."""
    (project := folder / "code" / session["project"]).joinpath(".git").mkdir(parents=True, exist_ok=True)
    written = (event for event in session["events"] if not (live and tool_event(event, project)))
    turns = [record for event in written for record in records_of(event, project)]
    path = claude_code_transcript(folder / "transcripts", name, turns, start, project)
    if not live:
        return
    agent, said = engine.agent("claude-code", project), 0
    usual = {"session_id": name, "hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_response": {"stdout": ""}}
    for event in session["events"]:
        said += "user" in event or "assistant" in event
        engine.set_time((start + timedelta(seconds=said - 0.5)).isoformat())
        if fields := tool_event(event, project):
            agent.call("hook", client="claude-code", event=usual | fields)
        elif "recall" in event:
            agent.hits(event["recall"])
    if turns:
        engine.call("import", path=str(path))
    agent.call("hook", client="claude-code", event={"session_id": name, "hook_event_name": "SessionEnd"})


def live_month(engine, folder, sessions, *, live):
    """Yields after each day, or once if the month is imported whole."""
    for day, held in groupby(enumerate(sessions), key=lambda each: each[1]["day"]):
        for number, session in held:
            hold(engine, folder, session, f"s{number}", START + timedelta(days=day, minutes=5 * number), live=live)
        if live:
            engine.settle()
            yield
    engine.set_time((START + timedelta(days=30, hours=12)).isoformat())
    if not live:
        engine.call("import", path=str(folder / "transcripts"))
    engine.settle()
    yield


def night(engine):
    """Dreams, and returns each proposal's kind and words. All are rejected, so that the month stays as it is."""
    asked = []
    for proposal in engine.call("diary", batch=engine.call("dream", wait=True)["batch"])["proposals"]:
        if question := proposal.get("question"):
            texts = [each["text"] for change in proposal["changes"] for each in change["after"] or change["before"]]
            asked.append((proposal["kind"], "\n".join(dict.fromkeys(texts))))
            engine.call("answer", id=question["id"], option=question["options"][-1]["id"])
    return asked


def until_quiet(engine):
    return list(iter(lambda: night(engine), []))


def judge(labels, proposals):
    """Yields each measure's name, whether an item passes, and the item. A second proposal for a finding is needless."""

    def fits(label, kind, text):
        return label["kind"] == kind and all(has(pattern, text) for pattern in label["match"])

    left = labels["findings"] + labels["also_fine"]
    for kind, text in (each for each in proposals if each[0] not in NOT_JUDGED):
        if label := next((each for each in left if fits(each, kind, text)), None):
            left.remove(label)
        yield "worth approving", bool(label), (kind, text)
    for label in labels["findings"]:
        yield "found", label not in left, label


def measure_months(options):
    right, total, most = Counter(), Counter(), 0
    for name in options.names or sorted(path.stem for path in MONTHS.glob("*.json")):
        with scratch_folder() as folder, opened(folder) as engine:
            nights = [night(engine) for _ in live_month(engine, folder, sessions_of(name), live=not options.imported)]
            nights += until_quiet(engine)
        labels = load(NIGHTS / f"{name}.json")
        if options.imported:  # no agent has searched
            labels["findings"] = [each for each in labels["findings"] if each["kind"] != "useful"]
        judged = list(judge(labels, [proposal for each in nights for proposal in each]))
        passed, items = Counter(name for name, ok, _ in judged if ok), Counter(name for name, _, _ in judged)
        print(f"{name}: {shares(passed, items)}", flush=True)
        right, total, most = right + passed, total + items, max(most, *map(len, nights))
        for measure, ok, item in judged:
            if not ok or (options.all and measure != "found"):
                print(f"  {'' if ok else 'not '}{measure}: {item}")
    print(f"All: {shares(right, total)}; at most {most} proposals a night")


def show_all(engine, path):
    engine.call("import", path=str(path.absolute()))
    wait_for(lambda: not engine.call("status")["pending_jobs"], "background jobs", 7200)
    proposals = [proposal for each in until_quiet(engine) for proposal in each]
    print(*proposals, f"{len(proposals)} proposals from {engine.call('status')['memories']} memories", sep="\n")


def measure_turns(options):
    """Imports real prompts as conversations of one project, spread over a month."""
    texts = [row["text"] for row in load(options.file)]
    with scratch_folder() as folder, opened(folder) as engine:
        for first in range(0, len(texts), TURNS_IN_A_CONVERSATION):
            events = [{"user": text} for text in texts[first : first + TURNS_IN_A_CONVERSATION]]
            start = START + timedelta(days=30 * first / len(texts))
            hold(engine, folder, {"project": "replay", "events": events}, f"s{first}", start, live=False)
        engine.set_time((START + timedelta(days=31)).isoformat())
        show_all(engine, folder / "transcripts")


def measure_notes(options):
    with scratch_folder() as folder, opened(folder) as engine:
        show_all(engine, options.file)


def main():
    os.environ["REMORY_PASSPHRASE"] = "benchmark"
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    months = commands.add_parser("months")
    months.add_argument("names", nargs="*")
    months.add_argument("--imported", action="store_true", help="import the whole month, with no hook events")
    months.add_argument("--all", action="store_true", help="print every proposal")
    months.set_defaults(run=measure_months)
    for name, run in (("turns", measure_turns), ("notes", measure_notes)):
        command = commands.add_parser(name)
        command.add_argument("file", type=Path)
        command.set_defaults(run=run)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
