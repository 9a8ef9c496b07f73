"""What hooks give an agent, through a real engine with default settings. The methods are in docs/benchmarks.md.

python -m tests.bench.briefing months [MONTH.json ...] [--misses] [--keep FOLDER]
python -m tests.bench.briefing replay TURNS.json [--keep FOLDER]
"""

import argparse
import uuid
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import quote

from tests.bench.harness import home_in, scratch_folder, serve
from tests.bench.learning import MONTHS, has, hold_sessions, load, shares
from tests.support.transcripts import claude_code_transcript

TURNS_IN_A_CONVERSATION = 8


class Conversation:
    """A new conversation in Claude Code, as its hooks see it."""

    def __init__(self, api, folder):
        self._api, self._id = api, str(uuid.uuid4())
        self._headers = {"X-Remory-Agent": "claude-code", "X-Remory-Directory": quote(str(folder))}
        self.opening = self._hook("SessionStart", source="startup")

    def prompt(self, text):
        return self._hook("UserPromptSubmit", prompt=text)

    def _hook(self, name, **fields):
        body = {"client": "claude-code", "event": {"hook_event_name": name, "session_id": self._id, **fields}}
        headers = {"Authorization": f"Bearer {self._api.token}", **self._headers}
        status, answer = self._api.request("POST", "/api/hook", body, headers)
        assert status == 200, answer
        return answer.get("output", {}).get("hookSpecificOutput", {}).get("additionalContext", "")


def judge_month(api, month, folder):
    """Yields each measure's name, whether an item passes, and the item."""

    def talk(project):
        return Conversation(api, folder / "code" / project if project else Path.home())

    for brief in month["briefs"]:
        opening = talk(brief["project"]).opening
        for pattern in brief["wants"]:
            yield "brief holds", has(pattern, opening), (brief["project"], pattern)
        for pattern in brief["never"]:
            lines = [line for line in opening.splitlines() if has(pattern, line)]
            yield "brief is clean", not lines, (brief["project"], lines)
    for probe in month["probes"]:
        conversation = talk(probe["project"])
        added = conversation.prompt(probe["prompt"])
        if not (wanted := probe["wants"]):
            yield "silent", not added, (probe["prompt"], added.splitlines()[3:-1])
            continue
        given = f"{conversation.opening}\n{added}"
        stale = [each for each in given.splitlines() if has(probe["stale"] or "(?!)", each) and not has(wanted, each)]
        yield "prompts served", has(wanted, given) and not stale, (probe["prompt"], wanted, stale)


def measure_months(options):
    right, total = Counter(), Counter()
    with scratch_folder(options.keep) as scratch:
        for path in options.files or sorted(MONTHS.glob("*.json")):
            month, folder = load(path), scratch / path.stem
            with serve(home_in(folder)) as api:
                if not api.call("status")["memories"]:
                    hold_sessions(api, month, folder, at_once=False)
                judged = list(judge_month(api, month, folder))
            passed, items = Counter(name for name, ok, _ in judged if ok), Counter(name for name, _, _ in judged)
            print(f"{month['name']}: {shares(passed, items)}", flush=True)
            right, total = right + passed, total + items
            for name, ok, item in judged:
                if options.misses and not ok:
                    print(f"  not {name}: {item}")
    print(f"All: {shares(right, total)}")


def measure_replay(options):
    """Imports the first half of the turns as conversations, and sends the rest as prompts. Prints all that is added."""
    texts = [row["text"] for row in load(options.file)]
    past, prompts = texts[: len(texts) // 2], texts[len(texts) // 2 :]
    with scratch_folder(options.keep) as scratch, serve(home_in(scratch / "replay")) as api:
        (project := scratch / "code" / "replay").joinpath(".git").mkdir(parents=True, exist_ok=True)
        if not api.call("status")["memories"]:
            for first in range(0, len(past), TURNS_IN_A_CONVERSATION):
                turns = [("user", text) for text in past[first : first + TURNS_IN_A_CONVERSATION]]
                start = datetime.now(UTC) - timedelta(days=30, hours=-first)
                claude_code_transcript(scratch / "transcripts", f"s{first}", turns, start, project)
            api.call("import", path=str(scratch / "transcripts"))
            api.settle(3600)
        print(Conversation(api, project).opening)
        added = [(prompt, Conversation(api, project).prompt(prompt)) for prompt in prompts]
    for prompt, text in added:
        if text:
            print(f"> {prompt[:300]!r}", *text.splitlines()[3:-1], sep="\n  ")
    print(f"The hook spoke on {sum(bool(text) for _, text in added)} of {len(added)} prompts.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    months, replay = commands.add_parser("months"), commands.add_parser("replay")
    months.add_argument("files", nargs="*", type=Path)
    months.add_argument("--misses", action="store_true")
    replay.add_argument("file", type=Path)
    for command, run in ((months, measure_months), (replay, measure_replay)):
        command.add_argument("--keep", type=Path, help="keep the vaults in this folder, and use them again")
        command.set_defaults(run=run)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
