"""Notes from Obsidian, Logseq, Excalidraw and Claude Code, and what those keep out of sight."""

import json
import re
from datetime import datetime

import pytest

from remory.base.clock import to_micros
from remory.features.notes.parser import Reference, parse_note
from tests.features.transfer.imports.files import claude_code_line, run_import, skips, write, zipped


def texts(text, name="a.md"):
    return [section.text for section in parse_note(text, name).sections]


@pytest.mark.parametrize(
    "name",
    [
        *("2026_03_26", "20260326", "202603261230 Idea", "2026.3.26", "2026 03 26", "2026年3月26日", "2026-Mar-26"),
        *("2026/03/26", "2026-03/26", "2026/03-26", "2026/03-March/26 Thu", "2026/March/26", "2026年/3月/26日"),
        *("Mar 26th, 2026", "Thursday, 26 March 2026", "26-03-2026", "03-26-2026", "26.03.2026"),
    ],
)
def test_a_daily_note_is_dated_by_its_name(name):
    note = parse_note("---\ncreated: 2026-05-01\n---\nGym.", f"/notes/{name}.md")
    assert note.time == to_micros(datetime(2026, 3, 26).astimezone())


def test_other_numbers_are_no_date_and_an_ambiguous_one_is_reported():
    for name in ("2026/08", "chapter/03/08", "order 20261345", "a20260326f", "06-03-2026"):
        assert parse_note("Gym.", f"/notes/{name}.md").time is None
    assert "swapped" in parse_note("Gym.", "06-03-2026.md").problems[0]


def test_front_matter_that_has_no_field_of_its_own_stays_in_the_text():
    note = parse_note("---\ntitle: T\nwith:\n  - '[[Priya]]'\nempty:\ntags: [a]\n---\n# One\nx\n# Two\ny", "a.md")
    assert [each.text for each in note.sections] == ["---\nwith:\n  - '[[Priya]]'\n---\n# One\nx", "# Two\ny"]
    assert note.sections[0].references == [Reference("priya", "", "")]
    assert texts('+++\ntitle = "T"\nphone = "555"\n+++\nx') == ['---\nphone = "555"\n---\nx']


def test_a_logseq_page_has_its_properties_and_not_its_bookkeeping():
    page = "alias:: Bees\ntags:: [[roof garden]], honey\n\n- Two hives\n"
    note = parse_note(f"{page}  id:: {'a' * 36}\n  collapsed:: true\n", "/g/pages/Home___Hives%3F.md")
    assert (note.title, note.aliases, note.sections[0].tags) == ("Home/Hives?", ["Bees"], ["roof garden", "honey"])
    assert note.sections[0].text == page.strip()


def test_comments_are_left_out_but_not_in_code_or_plain_text():
    code = "```mermaid\n%% one\n%% two\n```\n`<!-- kept -->` 100%% and %% open"
    note = parse_note(f"A%%x%% b<!-- y -->\n%%\n# Hidden\n%%\n{code}", "a.md")
    assert [each.text for each in note.sections] == [f"A b\n\n{code}"] and "comments" in note.problems[0]
    assert texts("a %% b %% c", "a.txt") == ["a %% b %% c"]


@pytest.mark.parametrize("data", ["# Excalidraw Data\n## Text Elements", "%%\n# Text Elements"])
def test_of_a_drawing_its_words_stay(data):
    drawing = f"{data}\nPump ^a1b2c3d4\n\n%%\n## Drawing\n```compressed-json\nN4Ig\n```\n%%"
    note = parse_note(f"---\n\nexcalidraw-plugin: parsed\n---\n==⚠ Switch view ⚠== More\nMine\n\n{drawing}", "p.md")
    assert [each.text for each in note.sections] == ["Mine\n\nPump"] and "Excalidraw" in note.problems[0]


def test_a_note_may_start_like_json(engine, tmp_path):
    notes = {"a.md": '{"parentUuid": null}\nis how it starts', "b.txt": '[{"a": 1}] came back', "c.md": '{"a": 1}'}
    run_import(engine, write(tmp_path / "n", notes | {"data.txt": '{"a": 1}\n{"a": 2}\n'}))
    assert sorted(engine.listed()) == sorted(notes.values())


@pytest.mark.parametrize("is_zipped", [False, True])
def test_what_the_app_hides_is_left_out_with_the_reason(engine, tmp_path, is_zipped):
    hidden = ("Old/a.md", "x/b.draft.md", "logseq/bak/c.md", "logseq/version-files/d.md", "drafts/e.md", ".trash/f.md")
    files = {f"v/{name}": name for name in (*hidden, "x/Old/kept.md")} | {
        "v/.obsidian/app.json": json.dumps({"userIgnoreFilters": ["old/", "/(/", r"/\.draft\.md$/"]}),
        "v/logseq/config.edn": '{;; :hidden ["/x"]\n :hidden ["/drafts"]}',
    }
    write(tmp_path, {"in/v.zip": zipped(files)} if is_zipped else {f"in/{name}": files[name] for name in files})
    reasons = skips(run_import(engine, tmp_path / "in"))
    assert engine.listed() == ["x/Old/kept.md"]
    counts = [sum(n for reason, n in reasons.items() if app in reason) for app in ("Obsidian", "Logseq", "trash")]
    assert counts == [2, 3, 1]


def test_claude_codes_memory_goes_to_its_project_unless_that_is_excluded(engine, tmp_path):
    claude = tmp_path / ".claude"
    engine.call("change_settings", patch={"capture.folders": {"claude-code": str(claude)}})
    engine.call("change_settings", patch={"capture.exclude": ["payroll"]})
    for name in ("on_disk.app", "gone-shop", "payroll"):
        folder = tmp_path / "code" / name
        project = claude / "projects" / re.sub(r"\W|_", "-", str(folder))
        write(project, {"memory/MEMORY.md": f"---\nname: MEMORY\nmetadata:\n  node_type: memory\n---\nAbout {name}"})
        if name == "on_disk.app":
            folder.mkdir(parents=True)
        else:
            write(project, {"s.jsonl": json.dumps(json.loads(claude_code_line(1, name, name)) | {"cwd": str(folder)})})
    assert [offer["what"] for offer in engine.call("importable")["offers"]].count("claude-code memory") == 2
    report = run_import(engine, claude)
    assert {(each["text"], each["scope"]) for each in engine.call("list")["memories"]} == {
        ("About on_disk.app", "project:on_disk.app"),
        ("About gone-shop", "project:gone-shop"),
        ("gone-shop", "project:gone-shop"),
    }
    assert [count for reason, count in skips(report).items() if "excluded" in reason] == [2]
