"""The export of everything as Markdown."""

import stat
from pathlib import Path

from tests.features.transfer.imports.files import run_import, write


def exported(engine, parent, **arguments):
    folder = Path(engine.call("export_markdown", path=str(parent), **arguments)["path"])
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*.md")}


def test_it_has_whole_texts_but_nothing_forgotten_and_private_ones_only_when_asked(engine, tmp_path):
    long = "Deploy with make ship. " * 20 + "![x](https://example.org/x.png) `Vec<u8>`\n```\n<b>never closed"
    engine.remember(long, scope="project:shop", tags=["ci"])
    engine.remember("The gate opens with 4711", scope="private")
    engine.call("forget", id=engine.remember("An old address"))
    engine.say(
        "c", {"text": "../周末去哪里？", "time": "2026-03-01T12:00:00Z"}, {"text": "去杭州。", "role": "assistant"}
    )
    notes = {"a/Bees.md": "# Hives\nTwo.\n# Jars\nEight.", "b/bees.md": "Other bees."}
    run_import(engine, write(tmp_path / "notes", notes))

    files = exported(engine, tmp_path / "out")
    conversation = "Everywhere/Conversations/2026-03-01 .. 周末去哪里？.md"
    documents = {"Everywhere/Documents/Bees.md", "Everywhere/Documents/bees (2).md"}
    assert files.keys() == {"Index.md", "shop/Facts.md", conversation, *documents}
    assert long.replace("![", "!\\[") + "\n```\n" in files["shop/Facts.md"]
    assert files["Everywhere/Documents/Bees.md"].endswith("# Hives\nTwo.\n\n# Jars\nEight.\n\n")
    assert files[conversation].index("**User**") < files[conversation].index("去杭州。")
    assert "4711" not in str(files) and "old address" not in str(files)
    assert "4711" in exported(engine, tmp_path / "out", private=True)["Only me/Facts.md"]
    assert len(list((tmp_path / "out").iterdir())) == 2
    assert "written by Remory" in engine.refusal("import", path=str(tmp_path / "out")).message
