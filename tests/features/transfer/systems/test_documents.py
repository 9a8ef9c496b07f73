"""VecRecall's export, Lore's backup and the MCP memory server's file."""

import json
import os
import re
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

from remory.features.transfer.systems import lore, vecrecall
from remory.features.transfer.systems.values import UNEXPECTED, UNREADABLE_TIME
from remory.features.transfer.systems.writer import LOOSE_LINK
from remory.masking.private_spans import CLOSED, REASONS
from tests.features.transfer.export.scene import skips, versions

SAMPLES = Path(__file__).with_name("samples")


def by_text(engine):
    return {memory["text"]: memory for memory in engine.call("list", status="any")["memories"]}


def relations(engine, memory):
    return sorted(
        edge["relation"]
        for edge in engine.call("graph", id=memory["id"], depth=1)["edges"]
        if not edge.get("automatic")
    )


def seconds(time):
    return datetime.fromisoformat(time).timestamp()


def test_vecrecall(engine):
    report = engine.call("import", path=str(SAMPLES / "vecrecall.json"))
    assert (report["files"], report["added"], report["links"]) == ({"vecrecall": 1}, 4, 1)
    found = by_text(engine)
    pear = found["Prune the pear in March, café rules"]
    wanted = {"scope": "project:home", "topic": "garden", "title": "Pear", "importance": 0.6, "occurrences": 3}
    assert pear.items() >= wanted.items() and seconds(pear["time"]) == 1780000000.5
    assert found["Prune the pear in February"]["superseded_by"] == pear["id"]
    assert engine.texts("杭州", scope="agent:coder") == ["下周去杭州部署nginx服务"]
    assert found["Fruit trees are pruned in spring"]["scope"] == "global"


def test_lore(engine):
    report = engine.call("import", path=str(SAMPLES / "lore.json"))
    assert (report["added"], skips(report)) == (3, {lore.DELETED: 1})
    found = by_text(engine)
    ship, holidays = found["Ship on Tuesdays"], found["Never on a café holiday, 节假日不发布"]
    wanted = {"path": "project/release_day", "cue": "planning a release", "keywords": ["release"], "priority": 1}
    assert ship.items() >= wanted.items()
    history = [(each["memory"]["text"], each["time"][:7]) for each in engine.call("history", id=ship["id"])["versions"]]
    assert history == [("Ship on Tuesdays", "2026-03"), ("Ship on Mondays", "2026-01")]
    assert (holidays["priority"], relations(engine, holidays)) == (9, ["part_of"])
    assert found["Be brief"]["path"] == "boot/soul"
    assert "swordfish" not in engine.everything_stored()


def test_the_mcp_memory_server(engine, tmp_path):
    file = tmp_path / "memory.json"
    file.write_bytes((SAMPLES / "memory.jsonl").read_bytes())
    os.utime(file, (1e9, 1e9))
    assert skips(engine.call("import", path=str(file))) == {LOOSE_LINK: 1}
    found = by_text(engine)
    assert relations(engine, found["Zoë Hart (person)"]) == ["about", "about", "works_at"]
    assert engine.texts("Leeds") == ["Acme based in Leeds"]
    bees = found["Zoë Hart: Keeps bees"]
    assert (bees["tags"], seconds(bees["time"])) == (["person"], 1e9)

    engine.call("erase", id=bees["id"])
    file.write_text(file.read_text().replace('"Speaks', '"Rows","Speaks') + "\n{broken\n")
    report = engine.call("import", path=str(file))
    assert (report["added"], report["updated"], report["known"], len(report["skipped"])) == (1, 0, 6, 2)
    assert "bees" not in engine.everything_stored()


@pytest.mark.parametrize("name", ["vecrecall.json", "lore.json", "memory.jsonl"])
def test_again_in_any_wrapping_adds_nothing_and_undo_takes_it_back(engine, tmp_path, name):
    first = engine.call("import", path=str(SAMPLES / name))
    text, encodings = (SAMPLES / name).read_text(), ("utf-8-sig", "utf-16", "gb18030")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for encoding in encodings:
            archive.writestr(f"{encoding}.txt", text.replace("\n", "\r\n").encode(encoding))
    again = engine.call("import", path=str(tmp_path / "all.zip"))
    assert (again["added"], again["updated"], again["links"], again["known"]) == (0, 0, 0, 3 * first["added"])
    engine.call("undo_import", id=first["id"])
    assert engine.listed() == []
    assert engine.call("import", path=str(SAMPLES / name))["added"] == first["added"]
    assert engine.call("verify")["ok"]


def test_a_document_that_is_cut_short_or_newer_is_refused_whole(engine, tmp_path):
    for name in ("vecrecall.json", "lore.json"):
        (tmp_path / name).write_bytes((SAMPLES / name).read_bytes()[:-4])
        assert "cut short" in engine.refusal("import", path=str(tmp_path / name)).message
    assert engine.listed() == []
    (tmp_path / "lore.json").write_text('{"format": "lore-backup-v2", "tables": {}}')
    assert "newer format" in engine.refusal("import", path=str(tmp_path / "lore.json")).message


def test_a_later_export_updates_what_was_not_corrected_here(engine, tmp_path):
    file = tmp_path / "home.json"
    file.write_bytes((SAMPLES / "vecrecall.json").read_bytes())
    engine.call("import", path=str(file), scope="global")
    found = by_text(engine)
    pear, trees = found["Prune the pear in March, café rules"], found["Fruit trees are pruned in spring"]
    assert (pear["scope"], pear["tags"]) == ("global", ["home"])
    engine.call("update", id=trees["id"], text="Not plums")
    file.write_text(file.read_text().replace("March", "April").replace("spring", "winter"))
    engine.call("import", path=str(file), scope="global")
    assert [text[18:23] for text in versions(engine, pear["id"])] == ["April", "March"]
    assert versions(engine, trees["id"])[:2] == ["Not plums", "Fruit trees are pruned in winter"]


def test_odd_records_cost_only_themselves_and_secrets_are_masked(engine, tmp_path):
    records = [
        {"id": 1, "wing": " \n", "content": "password: tr0ub4dor-and-3 <private>my diary</private>", "importance": "x"},
        {"id": 2, "wing": "a", "content": "Undated", "timestamp": "01/02/2026", "metadata": '{"tags": "one"}'},
        {"id": 3, "wing": "a", "content": "gAAAAABm9xQ3"},
        {"id": 4, "wing": "a", "content": None},
        "text",
    ]
    (tmp_path / "odd.json").write_text(json.dumps(records))
    report = engine.call("import", path=str(tmp_path / "odd.json"))
    assert (report["added"], skips(report)) == (
        2,
        {REASONS[CLOSED]: 1, UNEXPECTED: 2, vecrecall.ENCRYPTED: 1, UNREADABLE_TIME: 1},
    )
    assert by_text(engine)["Undated"]["tags"] == ["one"]
    assert not [word for word in ("tr0ub4dor", "my diary") if word in engine.everything_stored()]


def imported(engine, path, document):
    path.write_text(json.dumps(document))
    return engine.call("import", path=str(path))


def test_vecrecalls_own_scores_and_sessions_are_not_copied(engine, tmp_path):
    made_up, shared = (f"{digit * 8}-1111-4111-8111-111111111111" for digit in "ab")
    rows = [("The pond is deep", 0.008, made_up), ("We deploy at six", 0.108, shared), ("Trivia", 0.1, shared)]
    export = [{"wing": "default", "content": text, "importance": score, "session_id": id} for text, score, id in rows]
    imported(engine, tmp_path / "wing.json", export)
    found = [by_text(engine)[text] for text, _, _ in rows]
    assert [each["importance"] for each in found] == [0.5, 0.55, 0.1]
    assert [each.get("tags", []) for each in found] == [[], [f"session:{shared}"], [f"session:{shared}"]]


def test_importing_again_mends_what_an_earlier_version_copied_from_vecrecall(engine, tmp_path, monkeypatch):
    made_up = "aaaaaaaa-1111-4111-8111-111111111111"
    export = [{"wing": "default", "content": "The pond is deep", "importance": 0.008, "session_id": made_up}]
    with monkeypatch.context() as earlier:
        earlier.setattr("remory.features.transfer.systems.vecrecall._importance", lambda score, _: score)
        earlier.setattr("remory.features.transfer.systems.vecrecall._RANDOM_ID", re.compile("none"))
        imported(engine, tmp_path / "wing.json", export)
    assert imported(engine, tmp_path / "wing.json", export)["updated"] == 1
    assert [(each["importance"], each.get("tags", [])) for each in by_text(engine).values()] == [(0.5, [])]


def test_memory_engines_export(engine, tmp_path):
    atom = {"type": "fact", "domain": "home", "status": "active", "created_at": 1780000000, "updated_at": 1780000009}
    export = {
        "format": "memory-engine-backup",
        "version": "1.0",
        "atoms": [
            atom | {"id": "tea", "title": "Tea", "body": "Jasmine", "tags": ["habit"], "weight": 2},
            atom | {"id": "cup", "title": "Cup", "body": "Green", "status": "merged", "meta": {"merged_into": "tea"}},
            atom | {"id": "pot", "title": "Pot", "body": "茶壶"},
        ],
        "bonds": [{"from_id": "tea", "to_id": "pot", "relation": "depends_on", "strength": 1}],
        "atom_versions": [{"atom_id": "tea", "version": 2, "title": "Tea", "body": "Oolong", "changed_at": 1780000009}],
    }
    assert [imported(engine, tmp_path / name, export)["added"] for name in ("a.json", "b.json")] == [3, 0]
    tea = by_text(engine)["Jasmine"]
    assert (tea["path"], tea["tags"], tea["importance"], relations(engine, tea)) == (
        "tea",
        ["habit"],
        1,
        ["depends_on"],
    )
    assert by_text(engine)["Green"]["superseded_by"] == tea["id"]
    assert engine.call("history", id=tea["id"])["versions"][-1]["memory"]["text"] == "Oolong"


@pytest.mark.parametrize("is_list", [True, False])
def test_what_claude_ai_remembers(engine, tmp_path, is_list):
    account = {
        "conversations_memory": "**Work context**\n\nAnn is a nurse.\n\n**Personal context**\n\n她养了一只猫。",
        "project_memories": {"p1": "The rota app uses Flask."},
        "memory_files": [{"path": "/tea.md", "content": "Likes oolong.", "updated_at": "2026-01-02T00:00:00Z"}],
    }
    document = [account] if is_list else account
    assert [imported(engine, tmp_path / name, document)["added"] for name in ("memories.json", "b.json")] == [4, 0]
    assert {text: each.get("title") for text, each in by_text(engine).items()} == {
        "Ann is a nurse.": "Work context",
        "她养了一只猫。": "Personal context",
        "The rota app uses Flask.": None,
        "Likes oolong.": None,
    }
