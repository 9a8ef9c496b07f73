from pathlib import Path

from remory.features.transfer.systems.pi_loom import UNREAD_EDGE
from tests.features.transfer.systems.test_databases import database
from tests.features.transfer.systems.test_documents import by_text, seconds

LOOM = """
CREATE TABLE memories (id, content, fact_summary, entity_id, valid_at, expire_at, importance, status, tags, created_at);
CREATE TABLE insights (id, content, confidence, entity_id, created_at);
CREATE TABLE memory_edges (one, other);
INSERT INTO memories VALUES
    ('a1', 'Chose SQLite', 'Storage', 'task-7', '2023-11-14 22:13:20', NULL, 0.8, 'active', '["db", "Decision"]',
        '2023-11-14T22:15:00.000Z'),
    ('a2', '周五封版', NULL, NULL, '2023-11-14 22:13:20', '2023-11-20 00:00:00', 0.5, 'active', '[]', NULL),
    ('a3', 'Tried Redis', NULL, '', NULL, NULL, 'high', 'archived', 'x', NULL),
    ('a4', x'', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO insights VALUES ('a1', 'Small tools win here', 0.6, 'task-7', '2023-11-15 08:00:00');
INSERT INTO memory_edges VALUES ('a1', 'a3');
"""


def test_a_projects_database_goes_to_that_project_and_is_not_changed(engine, tmp_path):
    folder = tmp_path / "shop" / ".pi-loom"
    folder.mkdir(parents=True)
    path = Path(database(folder / "loom.db", LOOM))
    before = path.read_bytes()
    report = engine.call("import", path=str(folder))
    assert (report["files"], report["added"]) == ({"pi-loom": 1}, 4)
    assert UNREAD_EDGE in str(report["skipped"])
    found = by_text(engine)
    chosen = found["Chose SQLite"]
    wanted = {"kind": "decision", "scope": "project:shop", "anchor": "task-7", "title": "Storage", "importance": 0.8}
    assert chosen.items() >= wanted.items()
    assert (seconds(chosen["time"]), seconds(chosen["created"])) == (1700000000, 1700000100)
    assert (found["周五封版"]["reason"], found["Tried Redis"]["reason"]) == ("expired", "forgotten")
    (insight,) = engine.call("insights", about="task-7")["insights"]
    assert (insight["memory"]["text"], insight["memory"]["confidence"]) == ("Small tools win here", 0.6)
    again = engine.call("import", path=str(path))
    assert (again["added"], again["known"]) == (0, 4)
    assert (path.read_bytes(), list(folder.iterdir())) == (before, [path])


def test_a_database_elsewhere_with_fewer_columns_is_global(engine, tmp_path):
    script = "CREATE TABLE memories (id, content, entity_id, valid_at, expire_at);"
    script += "INSERT INTO memories VALUES (1, 'Chose SQLite', NULL, NULL, NULL)"
    engine.call("import", path=database(tmp_path / "copy.db", script))
    assert by_text(engine)["Chose SQLite"]["scope"] == "global"
