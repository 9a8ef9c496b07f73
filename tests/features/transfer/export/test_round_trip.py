import json
import stat
from pathlib import Path

from remory.engine.features import FEATURES
from remory.features.transfer.export import lines
from remory.features.transfer.systems.own_export import LINES_MISSING
from remory.features.transfer.systems.writer import LOOSE_LINK
from remory.store.records import RECORD_TYPES, MemoryRecord
from remory.store.table import Lines
from tests.features.transfer.export.scene import ODD_TEXT, SHOP, carry, exported, fill, lines_of, skips, versions

FIRST_FORMAT = Path(__file__).with_name("format-1.jsonl")


def test_all_comes_back_and_only_once(engine, other, file, tmp_path):
    ids = fill(engine)
    written = exported(engine, file)
    assert {line["type"] for line in written} == {"project", "memory", "version", "link", "end", *FEATURES.lines}
    report = other.call("import", path=str(file))
    assert (report["files"], report["links"], report["skipped"]) == ({"remory": 1}, 2, [])
    for memory in engine.call("list", status="any")["memories"]:
        ours, theirs = (
            [each | {"batch": ""} for each in side.call("history", id=memory["id"])["versions"]]
            for side in (engine, other)
        )
        assert ours == theirs
    assert "Acme" in str(other.call("entity", name="Bobby"))
    other.call("extract_again", wait=True)
    assert exported(other, tmp_path / "again.jsonl") == written
    assert other.call("get", id=ids["odd"])["text"] == ODD_TEXT
    assert other.texts("where do I live")[0] == "I live in Berlin"

    entries = other.sql("SELECT count(*) FROM journal")
    again = other.call("import", path=str(file))
    assert (again["added"], again["known"]) == (0, report["added"])
    assert other.sql("SELECT count(*) FROM journal") == entries
    assert engine.call("import", path=str(file))["known"] == report["added"]
    assert other.call("verify")["ok"]


def test_the_first_format_is_read_whole(engine, file):
    """Never write that file anew: it stands for the exports that people have."""
    assert engine.call("import", path=str(FIRST_FORMAT))["skipped"] == []
    engine.call("entities")
    kept, written = lines_of(FIRST_FORMAT)[1:-1], exported(engine, file)
    assert [line for line in kept if not any(line.items() <= each.items() for each in written)] == []
    assert len(kept) > 30


def test_the_types_of_line_keep_the_order_of_the_first_format():
    first = list(dict.fromkeys(line["type"] for line in lines_of(FIRST_FORMAT)[1:-1]))
    assert [name for name in FEATURES.lines if name in first] == first[first.index("link") + 1 :] != []


def test_every_column_is_exported_or_declared(engine):
    carried = {table.name: table.export for table in FEATURES.tables if isinstance(table.export, Lines)}
    assert set(MemoryRecord._fields) - set(lines.MemoryLine.model_fields) == {"n", "successor", "wording"}
    assert set(RECORD_TYPES["link"]._fields) - set(lines.LinkLine.model_fields) == {"n", "source", "target"}
    left_out = {"note_section": {"file", "body", "version", "unlinked"}}
    left_out |= {"episode": {"ended", "pending"}, "dismissed_link": {"low", "high"}}
    del carried["review_item"]  # only its answers go out
    for table, each in carried.items():
        columns = {name for (name,) in engine.sql("SELECT name FROM pragma_table_info(?)", table)}
        assert columns - {"n", *each.fields} == left_out.get(table, set()), table


def test_one_scope_says_nothing_of_the_others(engine, other, file):
    ids = fill(engine)
    moved = engine.remember("Ann's salary is secret", scope="agent:ann")
    engine.call("update", id=moved, text="Salaries are paid monthly", scope=SHOP)
    engine.call("export", path=str(file), scope=SHOP)
    assert not [word for word in ("Berlin", "secret", "Bobby", "tea", "long day") if word in file.read_text()]
    report = other.call("import", path=str(file))
    assert other.listed(status="any") and {each["scope"] for each in other.call("list")["memories"]} == {SHOP}
    assert skips(report) == {LOOSE_LINK: 1}
    assert carry(engine, other, file, scope="agent:old")["links"] == 1
    assert [other.call("get", id=ids[name])["scope"] for name in ("steps", "berlin")] == [SHOP, "agent:old"]
    assert "no memories" in engine.refusal("export", path=str(file), scope="project:shpo").message


def test_memories_that_superseded_each_other_in_turn(engine, other, file):
    first = engine.remember("Tea at four")
    second = engine.remember("Tea at five", replaces=first)
    engine.call("bring_back", id=first)
    engine.remember("Tea at four", replaces=second)
    carry(engine, other, file)
    assert other.call("get", id=second)["superseded_by"] == first
    assert second in [each["memory"].get("superseded_by") for each in other.call("history", id=first)["versions"]]


def test_an_import_is_undone_and_run_again(engine, other, file):
    ids = fill(engine)
    other.remember("Mine", scope=SHOP, path="elsewhere")
    report = carry(engine, other, file)
    assert other.call("undo_import", id=report["id"]) == {"id": report["id"], "reverted": report["added"], "kept": 0}
    assert other.listed() == ["Mine"]
    assert other.sql("SELECT count(*) FROM link UNION ALL SELECT count(*) FROM diary_entry") == [(0,), (0,)]
    again = other.call("import", path=str(file))
    assert (again["added"], again["links"]) == (report["added"], 2)
    assert sorted(other.listed()) == sorted(["Mine", *engine.listed()])
    assert other.call("get", id=ids["paris"])["superseded_by"] == ids["berlin"]
    assert other.sql("SELECT text FROM diary_entry") == [("A long day",)]
    assert versions(other, ids["steps"])[0] == "Deploy with make ship"
    assert other.call("verify")["ok"]


def test_the_file_is_private_and_has_no_token_or_setting(engine, file):
    token = engine.call("issue_token", name="bot")["token"]
    engine.call("change_settings", patch={"embedding.api_key": "hunter2-of-the-endpoint"})
    engine.remember("The key is AKIAIOSFODNN7EXAMPLQ, password: tr0ub4dor-and-3", keep_secrets=True)
    assert engine.call("export", path=str(file))["kept_secrets"] == 1
    (digest,) = engine.sql("SELECT token_digest FROM agent")[0]
    assert not [secret for secret in (token, digest, "hunter2") if secret in file.read_text()]
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_only_an_export_is_replaced(engine, file, home, tmp_path):
    file.write_text("my thesis")
    assert "did not write it" in engine.refusal("export", path=str(file)).message
    assert file.read_text() == "my thesis"
    assert "data folder" in engine.refusal("export", path=str(home.vault)).message
    for missing in (f"{tmp_path}/no/such.jsonl", f"{tmp_path}/no/"):
        assert "no folder" in engine.refusal("export", path=missing).message
    made = Path(engine.call("export", path=str(tmp_path))["path"])
    assert made.parent == tmp_path and engine.call("import", path=str(made))["files"] == {"remory": 1}


def test_an_unused_vault_does_not_empty_an_earlier_export(engine, other, file):
    for _ in range(2):
        other.call("export", path=str(file))
    id = engine.remember("The only copy")
    engine.call("export", path=str(file))
    assert "this vault is empty" in other.refusal("export", path=str(file)).message
    assert "The only copy" in file.read_text()
    engine.call("erase", id=id)
    assert engine.call("export", path=str(file))["memories"] == 0


def test_a_dash_is_not_taken_for_a_file_name(remory):
    for command in ("export", "backup"):
        assert "standard output" in remory.error(command, "-")["message"]
    assert not Path("-").exists()


def _changed(line, **fields):
    return json.dumps(json.loads(line) | fields)


def test_a_spoilt_export_is_refused_whole(engine, file):
    rows = FIRST_FORMAT.read_text().splitlines()
    for spoilt, cause in [
        (rows[:-1], "cut short"),
        ([*rows[:5], rows[5][:40]], "cut short"),
        ([_changed(rows[0], remory_export=2), *rows[1:]], "newer Remory"),
        ([*rows[:5], rows[5][:40], *rows[6:]], "line 6"),
        ([*rows[:5], _changed(rows[5], importance=7), *rows[6:]], "line 6: `importance`"),
        ([*rows[:5], _changed(rows[5], time="2026-01-01T10:00"), *rows[6:]], "line 6: `time`"),
        ([*rows[:5], _changed(rows[5], type="setting"), *rows[6:]], "`type` is unknown"),
    ]:
        file.write_text("\n".join(spoilt))
        assert cause in engine.refusal("import", path=str(file)).message
    assert engine.listed(status="any") == []


def test_missing_lines_are_reported_and_a_mended_end_is_accepted(engine, file):
    rows = FIRST_FORMAT.read_text().splitlines()
    file.write_text("\r\n".join([*rows[:4], '{"type":"end"}']), encoding="utf-16")
    assert engine.call("import", path=str(file))["added"] == 1
    file.write_text("\n".join([*rows[:-2], rows[-1]]))
    assert skips(engine.call("import", path=str(file))) == {LINES_MISSING: 1}


def test_the_commands(remory, file, tmp_path):
    id = remory.remember("We chose SQLite", "--kind", "decision")
    assert "Exported 1 memory" in remory.text("export", file)
    assert remory.text("export-memory", id[:4]).endswith("---\n\nWe chose SQLite\n")
    assert "decisions.md" in remory.text("export-views", tmp_path / "views", "--scope", "global")
