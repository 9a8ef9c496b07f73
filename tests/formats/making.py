"""Before a release with a new format, run `python -m tests.formats.making` and commit the folder that it names.

It holds a small vault, its backup, and all that they contain. It is never made again or edited.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from remory.base.home import Home
from remory.store.schema.migrations import MIGRATIONS
from tests.support.engine import InProcess

PASSPHRASE = "a fixture's passphrase"
# What a later Remory may build again, or let expire, on opening.
_PASSING = ("sqlite_", "keyword", "vocabulary", "trait", "job", "meta", "read")


def rows_of(engine, table, columns):
    rows = engine.sql(f"SELECT {', '.join(f'[{name}]' for name in columns)} FROM {table}")
    return sorted(([value.hex() if isinstance(value, bytes) else value for value in row] for row in rows), key=repr)


def _contents(engine):
    tables = {}
    for (table,) in engine.sql("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name"):
        if not table.startswith(_PASSING):
            columns = [name for (name,) in engine.sql("SELECT name FROM pragma_table_info(?)", table)]
            tables[table] = {"columns": columns, "rows": rows_of(engine, table, columns)}
    return {"recovery_key": engine.call("recovery_key")["recovery_key"], "tables": tables}


def _fill(engine):
    heron = engine.remember("The heron nests in May", title="Herons", tags=["birds"], path="nature/heron", priority=1)
    engine.call("update", id=heron, text="The heron nests in April")
    nginx = engine.remember("下周去杭州部署nginx服务 🎉", kind="event", scope="project:orchard")
    engine.call("link", from_id=nginx, to_id=heron, note="seen on the way")
    engine.remember("I live in Berlin", replaces=engine.remember("I live in Paris"))
    for city in ("Leeds", "York"):
        engine.agent("helper").remember(f"Ann lives in {city}")
    engine.say("chat", "My sister Mira works at Acme.", {"role": "assistant", "text": "Noted."}, "To be erased")
    engine.call("erase", id=engine.hits("erased")[0]["id"])
    engine.call("forget", id=engine.remember("Forgotten"))
    engine.call("undo", batch=engine.call("remember", text="Undone")["batch"])
    engine.call("change_settings", patch={"context.identity": "Sam"})
    engine.call("issue_token", name="reader", read_only=True, scopes=["global"])
    engine.remember("The door code is 4711")
    engine.remember("Prune the apple trees", kind="task", scope="project:orchard")
    engine.call("mute", id=heron, scope="project:orchard")
    engine.call("alias", name="Ann", alias="Annie")
    engine.call("constrain", text="Leave the lock file alone", files="*.lock")
    engine.agent("helper").call("write_diary", text="The build is flaky on Mondays")
    engine.agent("helper").call("offload", text="line\n" * 50, task="build", expires="2126-01-01T00:00:00+00:00")
    for text in ("The repo uses pnpm", "We use pnpm in the repo"):
        engine.remember(text)
    engine.settle()
    engine.call("dream", wait=True)
    (merge,) = (item for item in engine.call("review")["items"] if item["kind"] == "merge")
    engine.call("answer", id=merge["id"], option="merge")
    engine.settle()


def make(folder):
    """REMORY_PASSPHRASE must be `PASSPHRASE`."""
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        home = Home(Path(scratch, "data"), Path(scratch, "models"))
        with InProcess(home, serving=True) as engine:
            _fill(engine)
        with InProcess(home) as engine:
            engine.call("backup", path=str(folder / "vault.backup"))
            contents = json.dumps(_contents(engine), ensure_ascii=False)
        (folder / "contents.json").write_text(contents + "\n", encoding="utf-8")
        for path in (home.vault, home.key_file, home.journal_head):
            shutil.copyfile(path, folder / path.name)
    return folder


if __name__ == "__main__":
    if (target := Path(__file__).absolute().parent / str(len(MIGRATIONS))).exists():
        sys.exit(f"{target} exists. The fixture of a released format is never made again.")
    with tempfile.TemporaryDirectory() as user:  # so that nothing of this computer's agents can be captured
        os.environ |= {"REMORY_PASSPHRASE": PASSPHRASE, "HOME": user}
        print(make(target))
