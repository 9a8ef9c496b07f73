"""What the whole `remory hook` process costs over a bare Python plus the `context` call. The limit is 80 ms.

python -m tests.bench.hook [--runs 40]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import sysconfig

import numpy as np

from remory.base.home import Home
from tests.bench.harness import DATA, scratch_folder
from tests.bench.speed import timed
from tests.features.hooks.clients import repository
from tests.support.models import shared_models
from tests.support.served import Served

LIMIT_MS = 80


def run(command, event=None):
    return subprocess.run(command, input=json.dumps(event).encode(), capture_output=True, check=True).stdout


def events(number, prompt, directory):
    common = {"session_id": str(number), "cwd": str(directory)}
    edit = {"tool_name": "Edit", "tool_input": {"file_path": f"file{number}.py"}}
    return {
        "start": {**common, "hook_event_name": "SessionStart", "source": "startup"},
        "prompt": {**common, "hook_event_name": "UserPromptSubmit", "prompt": prompt},
        "tool use": {**common, "hook_event_name": "PostToolUse", **edit},
    }


def measure(api, texts, directory, runs):
    hook = [shutil.which("remory", path=sysconfig.get_path("scripts")), "hook", "claude-code"]
    assert run(hook, events(-1, texts[0], directory)["prompt"]), "the hook must recall something"
    times = {}
    for number in range(runs):
        prompt = texts[number % len(texts)]
        for name, event in events(number, prompt, directory).items():
            bare = timed(run, [sys.executable, "-c", "pass"])
            call = 0 if name == "tool use" else timed(api.call, "context", query=event.get("prompt"))
            times.setdefault(name, []).append((timed(run, hook, event), bare, call))
    for name, rows in times.items():
        whole, bare, call = np.median(rows, axis=0) * 1000
        print(
            f"{name:9} hook {whole:6.1f} ms, python {bare:5.1f} ms, context {call:5.1f} ms: "
            f"{whole - bare - call:5.1f} ms more, against {LIMIT_MS}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=40)
    options = parser.parse_args()
    vault = json.loads((DATA / "developer_vault.json").read_text(encoding="utf-8"))
    texts = [memory["text"] for memory in vault["memories"]]
    with scratch_folder() as scratch:
        # Without REMORY_HOME, as for most people, the hook also has to work out where the data folder is.
        os.environ.pop("REMORY_HOME", None)
        os.environ |= {"REMORY_MODELS": str(shared_models()), "REMORY_PASSPHRASE": "benchmark"}
        os.environ |= {"HOME": str(scratch / "user"), "XDG_DATA_HOME": str(scratch / "data")}
        home = Home.from_environment()
        assert home.folder.is_relative_to(scratch), "this system's data folder does not follow HOME"
        home.create()
        with Served(home) as api:
            for text in texts:
                api.call("remember", text=text)
            api.settle()
            measure(api, texts, repository(scratch / "project"), options.runs)


if __name__ == "__main__":
    main()
