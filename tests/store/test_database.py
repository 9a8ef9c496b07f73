import hashlib
import hmac
import resource
from concurrent.futures import ThreadPoolExecutor

import pytest

from remory.errors import Locked, StorageError
from remory.store.records import MemoryRecord, select, state_of
from remory.store.schema import migrations
from tests.support.engine import InProcess
from tests.support.served import Served


def broken_seals(engine):
    """Follows the format in docs/architecture.md, not the code that writes it."""
    ((key,),) = engine.sql("SELECT value FROM meta WHERE key = 'journal_key'")
    rows = engine.sql(
        "SELECT journal.n, seal, before_digest, after_digest, id, time, actor, operation, entity, subject "
        "FROM journal JOIN batch ON batch.n = journal.batch ORDER BY journal.n"
    )
    assert rows
    broken, previous = [], b""
    for n, seal, before, after, *described in rows:
        sealed = previous + "".join(f"{part} " for part in described).encode() + (before or b"-") + (after or b"-")
        broken += [n] * (hmac.digest(key, sealed, "sha256") != seal)
        previous = seal
    return broken


def test_the_chain_survives_erasing_and_shows_tampering(engine):
    kept, secret = engine.remember("kept"), engine.remember("secret")
    engine.call("update", id=kept, text="kept, edited")
    engine.call("erase", id=secret)
    assert broken_seals(engine) == []
    assert engine.sql("SELECT DISTINCT salt, before FROM journal WHERE subject = 2") == [(None, None)]
    engine.sql("DELETE FROM journal WHERE n = 2")
    assert broken_seals(engine) == [3]


def test_the_last_entry_holds_the_digest_of_the_row(engine):
    engine.call("update", id=engine.remember("first", importance=1), text="second")
    ((salt, digest),) = engine.sql("SELECT salt, after_digest FROM journal ORDER BY n DESC LIMIT 1")
    with engine.database.read() as connection:
        (row,) = select(connection, MemoryRecord, "1")
    assert hashlib.sha256(salt + state_of(row).encode()).digest() == digest


def test_a_full_vault_gives_an_error_and_never_an_id(engine):
    engine.remember("earlier")
    engine.sql("PRAGMA max_page_count = 1")
    refusal = engine.refusal("remember", text="much text " * 20_000)
    assert isinstance(refusal, StorageError)
    assert "full" in refusal.message
    assert engine.texts("much earlier") == ["earlier"]
    engine.sql("PRAGMA max_page_count = 1000000")
    engine.remember("after")
    assert broken_seals(engine) == []


def test_writes_that_the_disk_refuses_are_reported_and_the_rest_are_kept(home):
    with Served(home) as api:
        resource.prlimit(api.process.pid, resource.RLIMIT_FSIZE, (600_000, resource.RLIM_INFINITY))
        answers = [api.request("POST", "/api/remember", {"text": f"{n} " + "text " * 9000}) for n in range(20)]
        api.process.kill()
    acknowledged = {answer["id"] for status, answer in answers if status == 200}
    assert {(status, "disk" in answer["error"]["hint"]) for status, answer in answers if status != 200} == {(507, True)}
    with InProcess() as engine:
        assert {memory["id"] for memory in engine.call("list")["memories"]} == acknowledged != set()


def test_a_migration_is_all_or_nothing(monkeypatch):
    def add_table(connection):
        connection.execute("CREATE TABLE later (x)")

    def add_table_and_fail(connection):
        add_table(connection)
        raise StorageError("Interrupted.")

    with InProcess() as engine:
        engine.remember("old")
    released = migrations.MIGRATIONS
    monkeypatch.setattr(migrations, "MIGRATIONS", [*released, add_table_and_fail])
    with InProcess() as engine:
        assert engine.problem.message == "Interrupted."
    monkeypatch.setattr(migrations, "MIGRATIONS", [*released, add_table])
    with InProcess() as engine:
        assert engine.sql("PRAGMA user_version") == [(len(released) + 1,)]
        assert engine.listed() == ["old"]


def test_new_rules_for_terms_rebuild_the_index():
    with InProcess() as engine:
        engine.remember("The heron nests in May", tags=["birds"])
        engine.sql("UPDATE meta SET value = 'older' WHERE key = 'index_fingerprint'")
        engine.sql("INSERT INTO keyword (keyword) VALUES ('delete-all')")
        assert engine.texts("heron") == []
    with InProcess() as engine:
        assert engine.texts("heron", tag="birds") == ["The heron nests in May"]


@pytest.mark.parametrize("locking", [False, True])
def test_concurrent_writes_are_each_stored_or_refused(engine, locking):
    def work(number):
        if locking and number == 60:
            engine.call("lock")
        try:
            id = engine.remember(f"memory word{number}x")
        except Locked:
            return None
        if not locking:
            assert engine.hits(f"word{number}x")[0]["id"] == id
        return id

    with ThreadPoolExecutor(8) as pool:
        acknowledged = set(pool.map(work, range(120))) - {None}
    engine.call("unlock")
    assert {memory["id"] for memory in engine.call("list", limit=1000)["memories"]} == acknowledged
    assert (len(acknowledged) == 120) != locking
    assert broken_seals(engine) == []
