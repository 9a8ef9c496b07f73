"""One flipped bit in a page of a closed vault: what Remory then answers, and the way back."""

import shutil

from tests.faults.asking import outcome
from tests.features.backup.support import elsewhere, flip_byte
from tests.support.engine import InProcess

PAGE = 4096


def fill(home):
    """Returns each memory's text by id, a backup, and the first page of each table and index by name."""
    with InProcess(home) as engine:
        texts = [f"Ann Number{n} keeps a heron. " + "It wades. " * 40 for n in range(30)]
        stored = {engine.remember(text, tags=["birds"]): text for text in texts}
        engine.settle()
        backup = engine.call("backup", path=str(home.folder.parent / "before.backup"))["path"]
        return stored, backup, dict(engine.sql("SELECT name, rootpage FROM sqlite_schema WHERE rootpage"))


def survive_damage(home, page, stored, backup):
    """Returns how many calls were refused. Any other answer must be right, and any other exception is a fault."""
    damaged, refused = elsewhere(home, f"damaged-{page}"), 0
    shutil.copytree(home.folder, damaged.folder)
    flip_byte(damaged.vault, (page - 1) * PAGE + 1000)
    with InProcess(damaged) as engine:

        def ask(operation, **arguments):
            nonlocal refused
            if error := (answer := outcome(engine, operation, arguments)).get("error"):
                assert "remory restore" in error["hint"] or "remory verify" in error["hint"], (operation, error)
                refused += 1
            return None if error else answer

        if listed := ask("list"):
            assert {memory["id"]: memory["text"] for memory in listed["memories"]} == stored
        if found := ask("recall", query="heron", limit=100):
            assert {hit["id"] for hit in found["results"]} == stored.keys()
        for id, text in list(stored.items())[::10]:
            assert (ask("get", id=id) or {"text": text})["text"] == text
        for operation in ("status", "stats", "context", "review", "entities", "changes"):
            ask(operation)
        if written := ask("remember", text="Written afterwards"):
            assert ask("get", id=written["id"]) is None or engine.call("get", id=written["id"])["text"]
        assert not (ask("verify") or {"ok": False})["ok"]
        assert not ask("backup"), "a damaged vault must not push out a good backup"
        engine.call("restore", path=backup)
        assert {memory["id"]: memory["text"] for memory in engine.call("list")["memories"]} == stored
        assert engine.call("verify")["ok"]
    shutil.rmtree(damaged.folder)
    return refused
