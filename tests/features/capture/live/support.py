from pathlib import Path

from remory.features.capture.live.tailer import Tailer
from tests.features.capture.formats.support import said, vault_of
from tests.support.served import wait_for


def append(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        file.write(content)


def follow(engine, source, path):
    """What the watcher does on a change. Nothing is carried over in memory, so each call is also a restart."""
    for _ in Tailer(vault_of(engine), source, path).steps():
        pass


def claude_file(name="s"):
    return Path.home() / ".claude/projects/-work" / f"{name}.jsonl"


def until_said(engine, *texts):
    wait_for(lambda: sorted(said(engine)) == sorted(texts), f"the turns {texts}", 30)


def health(engine, source):
    return next(each for each in engine.call("capture_status")["sources"] if each["name"] == source)
