"""Turns the transcripts of the last run into small fixtures.

Every turn, id and link stays. The clients' system prompts and tool definitions, and this machine's paths, do not.
"""

import argparse
import json
import re
import shutil
import sys
from pathlib import Path

from tests.clients.cache import INSTALLED, TRANSCRIPTS
from tests.clients.drivers import write

DROPPED_RECORDS = ("api-request", "cost-state", "file-history-")
"""How Claude Code's bulky types start. No other record refers to them."""
DROPPED_KEYS = {
    *("base_instructions", "dynamic_tools", "developer_instructions", "user_instructions", "thread_settings"),
    *("state", "permission_profile", "file_system_sandbox_policy", "collaboration_mode", "rate_limits"),
    *("rendered", "usage", "tools", "toolDefinitions", "systemPrompt"),
}
KEPT_ATTACHMENTS = ("queued_command", "hook_")
LONGEST = 400
"""A longer text that holds no expected turn is the client's own. Only its ends, which identify it, are kept."""


class Scenario:
    def __init__(self, folder):
        self.folder = folder
        self.run = json.loads((folder / "run.json").read_text())
        expected = json.loads((folder / "expected.json").read_text())
        self.words = [max(turn.split("*"), key=len) for turns in expected.values() for turn in turns]
        root = self.run["root"]
        self.paths = {f"{root}/user": "/home/user", root: "/run/user", str(INSTALLED): "/opt/clients"}
        self.paths |= {sys.prefix: "/opt/remory", str(Path.home()): "/home/user"}
        self.paths[re.sub(r"[^a-zA-Z0-9]", "-", f"{root}/user")] = "-home-user"  # as Claude Code names a project

    def save(self, target):
        shutil.rmtree(target, ignore_errors=True)
        offsets = {}
        for path in sorted(path for path in self.folder.rglob("*") if path.is_file()):
            text = self._moved(path.read_text())
            if path.suffix == ".jsonl":
                text = self._records(text, path.stem, offsets)
            write(target / self._moved(str(path.relative_to(self.folder))), text)
        write(target / "run.json", {"version": self.run["version"]})

    def _moved(self, text):
        for old, new in self.paths.items():
            text = re.sub(re.escape(old) + r"(?!\w)", new, text)
        return text

    def _records(self, text, name, offsets):
        """A Codex rollout may give a byte offset in an earlier one, so `offsets` tracks where each record now ends."""
        lines, size = [], 0
        for record in map(json.loads, filter(None, text.split("\n"))):
            if record.get("type", "").startswith(DROPPED_RECORDS):
                continue
            if base := record.get("payload", {}).get("history_base"):
                base["end_byte_offset"] = offsets[base["thread_id"], base["end_ordinal_exclusive"] - 1]
            lines.append(json.dumps(self._trimmed(record), ensure_ascii=False, separators=(",", ":")) + "\n")
            size += len(lines[-1].encode())
            offsets[name[-36:], record.get("ordinal")] = size
        return "".join(lines)

    def _trimmed(self, value):
        match value:
            case {"attachment": {"type": kind} as whole} if len(whole) > 1 and not kind.startswith(KEPT_ATTACHMENTS):
                return self._trimmed(value | {"attachment": {"type": kind}})
            case {"role": "developer", "content": content} if "<remory-context>" not in str(content):
                return value | {"content": []}
            case dict():
                return {key: self._trimmed(each) for key, each in value.items() if key not in DROPPED_KEYS}
            case list():
                return [self._trimmed(each) for each in value]
            case str() if len(value) > LONGEST and not self._is_ours(value):
                return f"{value[:100]}[…]{value[-40:]}"
        return value

    def _is_ours(self, text):
        return "remory-context" in text or any(len(words) > 10 and words in text for words in self.words)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.clients.fixtures", description=__doc__)
    parser.add_argument("target", type=Path, help="the folder to write CLIENT/SCENARIO folders in")
    parser.add_argument("scenarios", nargs="*", metavar="CLIENT/SCENARIO", help="by default, all")
    options = parser.parse_args()
    if options.target.resolve() == TRANSCRIPTS.resolve():
        parser.error("the target is the folder that the transcripts are read from")
    recorded = sorted(str(path.parent.relative_to(TRANSCRIPTS)) for path in TRANSCRIPTS.glob("*/*/expected.json"))
    if missing := [name for name in options.scenarios if name not in recorded] or not recorded:
        parser.error(f"{TRANSCRIPTS} lacks {missing if recorded else 'transcripts'}: run `python -m tests.clients`")
    for name in options.scenarios or recorded:
        Scenario(TRANSCRIPTS / name).save(options.target / name)


if __name__ == "__main__":
    main()
