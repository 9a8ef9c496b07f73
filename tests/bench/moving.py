"""Work on a whole vault, from importing to verifying: the memory that each adds, and how the time grows with the vault.

python -m tests.bench.moving [--memories 50000]
"""

import argparse
import json

from tests.bench.harness import home_in, measured, scratch_folder, serve
from tests.bench.importing import Prose


def write_vecrecall_export(path, count):
    prose = Prose()
    records = ({"id": n, "wing": "home", "content": prose(30), "timestamp": 1.7e9 + n} for n in range(count))
    path.write_text(json.dumps(list(records)))


def add_messages(api, count):
    """Unlike statements they are not reviewed, which each measurement would have to wait for."""
    prose = Prose()
    for start in range(0, count, 1000):
        numbers = range(start, min(start + 1000, count))
        turns = [{"id": str(n), "conversation": str(n // 25), "role": "user", "text": prose(30)} for n in numbers]
        api.call("add_messages", messages=turns)


def figures(scratch, count):
    source, export = scratch / f"{count}.json", str(scratch / f"{count}.jsonl")
    backup = str(scratch / f"{count}.backup")
    write_vecrecall_export(source, count)
    with serve(home_in(scratch / f"{count}-moved", models=False)) as api:
        found = {"import from VecRecall": measured(api, "import", path=str(source))}
    with serve(home_in(scratch / f"{count}-first", models=False)) as api:
        add_messages(api, count)
        found["export"] = measured(api, "export", path=export)
    with serve(home_in(scratch / f"{count}-second", models=False)) as api:
        found["import of the export"] = measured(api, "import", path=export)
        found["reindex"] = measured(api, "reindex")
        found["backup"] = measured(api, "backup", path=backup)
        found["restore --preview"] = measured(api, "restore", path=backup, preview=True)
        found["verify"] = measured(api, "verify")
        assert found["verify"][2]["ok"] and api.call("status")["memories"] == count
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=50_000)
    count = parser.parse_args().memories
    with scratch_folder() as scratch:
        tenth, whole = figures(scratch, count // 10), figures(scratch, count)
    for name, (seconds, added, _) in whole.items():
        ratio = f"{seconds:.1f} / {tenth[name][0]:.1f} s = {seconds / tenth[name][0]:.1f}"
        print(f"{name}, {count:,} memories / a tenth: adds {added:.0f} / {tenth[name][1]:.0f} MB; {ratio}")


if __name__ == "__main__":
    main()
