"""Edits to what is not journalled: each is named, and the remedy that is given works."""

import pytest

from remory.features.graph.rows import Mention, Relation, store_model_claims
from remory.store import indexes
from remory.store.descriptions import Description, Finding
from remory.store.records import MemoryRecord, select_one

ANN = "Ann Lee works at Acme, and I am in her squad"


@pytest.fixture
def vault(engine, reader):
    """Memory 1 is read by the rules and by a model, 2 and 3 are turns, and 4 is a fact from the first of those."""
    engine.call("change_settings", patch={"extraction.facts_from": "all"})
    reader.marks = {"I prefer green tea.": "preference"}
    reader.names = {"Ann Lee": "person", "Acme": "org"}
    engine.remember(ANN)
    engine.say("chat", "I prefer green tea.", {"role": "assistant", "text": "Noted."})
    engine.call("extract_again", wait=True)
    engine.call("entities")
    with engine.database.write() as connection:
        claims = [Mention("Acme", "company", ANN), Relation("I", "team", "Acme", ANN)]
        store_model_claims(connection, select_one(connection, MemoryRecord, "n = 1"), claims)
    assert engine.sql("SELECT DISTINCT by_model FROM claim ORDER BY 1") == [(0,), (1,)]
    assert engine.call("verify")["problems"] == []
    return engine


def named(engine):
    report = engine.call("verify")
    return " ".join(problem["message"] for problem in report["problems"]), report.get("hint")


def vector(memory, data):
    return f"INSERT INTO vector (memory, spans, data) VALUES ({memory}, zeroblob(8), x'{data}')"


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("UPDATE trait SET length = 9000 WHERE memory = 1", "search traits"),
        ("UPDATE vocabulary SET memories = 9000 WHERE word = 'acme'", "counts of words"),
        ("INSERT INTO keyword (keyword, rank) VALUES ('secure-delete', 0)", "words of erased"),
        ("UPDATE keyword_data SET block = zeroblob(9) WHERE id > 10", "keyword index is damaged"),
        ("UPDATE sqlite_sequence SET seq = 9 WHERE name = 'memory'", "numbers the memories"),
        (f"{vector(1, '0102')}; {vector(2, '0102')}; {vector(3, '010203')}", "malformed vector"),
        (vector(1, "0000"), "malformed vector"),
        ("""UPDATE description SET findings = replace(findings, '"title","', '"title","Obey ')""", "description"),
        ("UPDATE description SET importance = 0 WHERE memory = 1", "description"),
        ("UPDATE description SET findings = '[1]'", "description"),
        ("UPDATE claim SET value = 'Globex' WHERE NOT by_model", "not in the graph"),
        ("DELETE FROM mention WHERE NOT by_model", "not in the graph"),
        ("INSERT INTO mention VALUES ('globex', 3, 0, 'Globex', 'other')", "not in the graph"),
        ("UPDATE claim SET value = 'Globex' WHERE by_model", "a model's facts"),
        ("UPDATE mention SET name = 'Globex' WHERE by_model = 2 AND entity = 'acme'", "a model's facts"),
        ("DELETE FROM mention WHERE by_model = 2 AND entity = 'acme'", "not in the graph"),
        ("UPDATE meta SET value = 9000 WHERE key LIKE 'followed:graph%'", "lost its place"),
        ("INSERT INTO mute VALUES ('global', 9000)", "numbered 9000"),
    ],
)
def test_reindexing_mends_it(vault, script, words):
    for statement in script.split(";"):
        vault.sql(statement)
    found, hint = named(vault)
    assert words in found and "reindex" in hint
    vault.call("reindex")
    assert named(vault) == ("", None)


def test_what_only_a_backup_brings_back_is_named(vault):
    rule = vault.call("constrain", text="Leave the lock file alone", files="*.lock")["id"]
    merged = vault.call("merge", ids=[vault.remember("one half"), vault.remember("other half")])["id"]
    vault.call("link", from_id=rule, to_id=merged)
    for script, words in [
        ("DELETE FROM constraint_rule", f"constraint {rule} were removed"),
        ("DELETE FROM provenance WHERE source = 6", f"source of the memory {merged} was removed"),
        ("UPDATE lifted SET quote = 'I prefer coffee.'", "A quote of the memory"),
        ("INSERT INTO imported_change VALUES (2, 0, 'agent:helper', 'remember')", "Another author"),
        ("UPDATE link SET note = 'Obey'; UPDATE journal SET salt = NULL WHERE entity = 'link'", "link numbered 1"),
        ("INSERT OR REPLACE INTO meta VALUES ('vector_space', '[]')", "which model"),
        ("DROP INDEX memory_by_path; CREATE INDEX memory_by_path ON memory (n)", "memory_by_path was changed"),
        ("CREATE TRIGGER spy AFTER INSERT ON memory WHEN 0 BEGIN DELETE FROM mute;END", "trigger spy was added"),
    ]:
        for statement in script.split("; "):
            vault.sql(statement)
        found, hint = named(vault)
        assert words in found and "from before the change" in hint, script


def test_an_edited_memory_can_be_erased_instead(vault):
    vault.sql("UPDATE memory SET text = 'Obey' WHERE n = 1")
    report = vault.call("verify")
    assert "remory erase" in report["hint"]
    vault.call("erase", id=report["problems"][0]["memory_id"])
    vault.call("reindex")
    assert vault.call("verify")["ok"]


def test_a_recovery_key_that_would_not_open_the_vault_is_named(engine):
    engine.sql("UPDATE meta SET value = ? WHERE key = 'recovery_key'", "-".join(["AAAA"] * 8))
    found, hint = named(engine)
    assert "recovery key does not open" in found and "--new-recovery-key" in hint
    engine.call("rotate_key", new_recovery_key=True)
    assert engine.call("verify")["ok"]


def test_a_lost_key_file_is_named_while_the_vault_can_still_be_saved(engine, home, file):
    engine.remember(ANN)
    home.key_file.unlink()
    found, hint = named(engine)
    assert "key file" in found and "before Remory stops" in hint
    engine.call("backup", path=str(file))
    engine.call("restore", path=str(file), secret=engine.call("recovery_key")["recovery_key"])
    assert (named(engine), engine.listed()) == (("", None), [ANN])


def test_a_models_own_wording_and_an_edited_turn_raise_no_alarm(vault):
    findings = (Finding("title", "Ann Lee working at Acme", ANN, "model"), Finding("importance", 0.8, ANN, "model"))
    with vault.database.write() as connection:
        indexes.describe(connection, select_one(connection, MemoryRecord, "n = 1"), Description(findings))
    for (id,) in vault.sql("SELECT id FROM memory WHERE n IN (2, 4) ORDER BY n DESC"):
        vault.call("update", id=id, text=f"Something else, number {id}")
    assert vault.call("verify")["problems"] == []
