import stat

import yaml
from markdown_it import MarkdownIt

from remory.features.transfer.export.markdown import VIEWS
from tests.features.transfer.export.scene import SHOP, carry, fill


def views(engine, folder, **arguments):
    engine.call("export_views", path=str(folder), **arguments)
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_one_memory_has_its_fields_text_and_links(engine):
    ids = fill(engine)
    _, front, body = engine.agent().call("export_memory", id=ids["steps"])["text"].split("---\n")
    fields = yaml.safe_load(front)
    assert (fields["generator"], fields["id"], fields["tags"]) == ("remory", ids["steps"], ["ci", "发布"])
    assert body.startswith("\n# Deploying\n\nDeploy with make ship\n\n## Links\n")
    assert f"→ I live in Berlin (`{ids['berlin']}`)" in body


def test_the_same_memories_give_the_same_views_in_any_vault(engine, other, file, tmp_path):
    ids = fill(engine)
    first = views(engine, tmp_path / "a")
    carry(engine, other, file)
    engine.pass_days(9)
    assert views(engine, tmp_path / "a") == views(other, tmp_path / "b") == first
    assert "> Deploy with make ship" in first["procedures.md"] and "tea order" in first["handoffs.md"]
    assert ids["merged"] in first["links.md"] and "Nothing yet" in first["insights.md"]
    assert "Berlin" in first["index.md"] and "Paris" not in first["index.md"] and "wifi" not in first["index.md"]
    assert "Berlin" not in "".join(views(engine, tmp_path / "a", scope=SHOP).values())


def test_stored_text_chooses_no_path_and_no_markup(engine, tmp_path):
    text = "```\n# not a heading\r<img src=x> ![a](b) \\![c](d) !\\[e](f) \\<img src=y>"
    engine.remember(text, kind="decision", title="../../[x](y)\n# z", path="../../evil", scope="project:../../|up")
    engine.remember(text.removeprefix("```\n#"), kind="decision")
    engine.remember("The password: tr0ub4dor-and-3", kind="decision", keep_secrets=True)
    folder = tmp_path / "out" / "views"
    written = views(engine, folder)
    assert {path.name for path in (tmp_path / "out").rglob("*.*")} == {f"{view}.md" for view in VIEWS}
    assert {stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()} == {0o600}
    page = MarkdownIt().render(written["decisions.md"].split("---\n", 2)[2])
    assert (page.count("<h1>"), page.count("<h2>"), page.count("<img")) == (1, 2, 0)
    assert "tr0ub4dor" not in "".join(written.values())


def test_a_file_of_the_owners_is_never_replaced(engine, tmp_path):
    (tmp_path / "links.md").write_text("# My links")
    assert "did not write it" in engine.refusal("export_views", path=str(tmp_path)).message
    assert [path.read_text() for path in tmp_path.glob("*.md")] == ["# My links"]


def test_views_in_a_watched_folder_add_nothing(engine, tmp_path):
    id = engine.remember("We chose SQLite", kind="decision")
    notes = tmp_path / "notes"
    views(engine, notes)
    (notes / "one.md").write_text(engine.call("export_memory", id=id)["text"])
    engine.call("export", path=str(notes))
    (notes / "mine.md").write_text("Buy pears")
    assert engine.call("import", path=str(notes), watch=True)["added"] == 1
    assert engine.call("import", path=str(notes))["added"] == 0
    assert engine.listed() == ["Buy pears", "We chose SQLite"]
