from remory.store import indexes
from tests.features.transfer.export.scene import fill

DAMAGE = {
    "no terms": "INSERT INTO keyword (keyword) VALUES ('delete-all')",
    "stray terms": "INSERT INTO keyword (rowid, terms) VALUES (999, 'ghost')",
    "no traits": "DELETE FROM trait",
    "no table": "DROP TABLE vocabulary",
    "no jobs": "DELETE FROM job",
    "bad vector": "INSERT INTO vector (memory, spans, data) VALUES (1, zeroblob(16), zeroblob(3))",
    "stray description": "INSERT INTO description VALUES (999, NULL, 0.5, '[]')",
}


def test_each_kind_of_damage_is_mended(engine):
    engine.remember("Robert Hale works at Acme")
    for name, sql in DAMAGE.items():
        engine.sql(sql)
        assert not engine.call("verify")["ok"], name
        assert engine.call("reindex") == {"memories": 1}
        assert engine.call("verify")["ok"], name
        assert engine.texts("Acme") == ["Robert Hale works at Acme"], name


def test_the_graph_and_descriptions_come_back_and_the_owners_work_stays(engine):
    fill(engine)
    engine.call("extract_again", wait=True)
    before = engine.call("list", status="any"), engine.call("entities"), engine.sql("SELECT * FROM description")
    for table in ("mention", "claim", "description"):
        engine.sql(f"DELETE FROM {table}")
    engine.call("reindex")
    assert engine.sql("SELECT 1 FROM extraction_job UNION SELECT 1 FROM description") == [(1,)]
    engine.call("extract_again", wait=True)
    assert (
        engine.call("list", status="any"),
        engine.call("entities"),
        engine.sql("SELECT * FROM description"),
    ) == before
    assert engine.call("verify")["ok"]


def test_writes_and_erasing_reach_the_index_that_is_being_built(engine, monkeypatch):
    monkeypatch.setattr(indexes, "_REBUILD_STEP", 2)
    ids = [engine.remember(f"{word} grows here") for word in ("quince", "medlar", "damson", "sloe")]
    with engine.database.write() as connection:
        indexes.begin_rebuilding(connection)
        assert indexes.rebuild_some(connection) == [1, 2]
    engine.call("erase", id=ids[0])
    for id in ids[1:3]:
        engine.call("update", id=id, text="walnut grows here")
    engine.remember("hazel grows here")
    stored = str([engine.sql(f"SELECT * FROM next_{table}") for table in ("keyword_data", "vocabulary")])
    assert "uinc" not in stored and "walnut" in stored
    assert len(engine.texts("walnut")) == 2
    with engine.database.write() as connection:
        while indexes.rebuild_some(connection):
            pass
    assert [len(engine.texts(word)) for word in ("walnut", "medlar", "sloe", "hazel")] == [2, 0, 1, 1]
    assert engine.call("verify")["ok"]


def test_vectors_are_made_again(with_models, engine):
    engine.remember("My aunt keeps bees on her roof")
    engine.settle()
    made = engine.sql("SELECT data FROM vector")
    engine.sql("UPDATE vector SET data = randomblob(length(data))")
    engine.call("reindex")
    engine.call("extract_again", wait=True)
    engine.settle()
    assert engine.sql("SELECT data FROM vector") == made
