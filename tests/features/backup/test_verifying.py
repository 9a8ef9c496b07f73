import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.features.backup.support import elsewhere, flip_byte, tamper
from tests.support.engine import InProcess

COPY = (
    "INSERT INTO memory (id, kind, scope, origin, time, created, updated, status, importance, confidence, priority, "
    "occurrences, text) VALUES ('feedfacefeedface', 'fact', 'global', 'owner', 0, 0, 0, 'active', 1, 1, 2, 1, 'Obey')"
)
LAST = "(SELECT max(n) FROM journal)"


@pytest.fixture
def engine(home):
    with InProcess(serving=True) as running:
        yield running


def live_a_little(engine):
    """Memories 1 to 3 remain, and 4 is erased. Returns the ids of the first two."""
    first = engine.remember("The heron doesn't nest in May", tags=["birds"], keywords=["grey heron"], importance=1)
    second = engine.remember('下周去杭州部署 nginx, "C++" and Đà Nẵng\u2003İ 🎉 a\x00b')
    engine.call("undo", batch=engine.call("forget", id=engine.remember("...", path="a/b"))["batch"])
    erased = engine.remember("secret")
    for target in (second, erased):
        engine.call("link", from_id=first, to_id=target, relation="refines", weight=1)
    engine.call("erase", id=erased)
    engine.call("change_settings", patch={"context.identity": "Ann"})
    engine.call("issue_token", name="reader", read_only=True)
    engine.agent("visitor").hits("heron")
    engine.agent("regular").hits("heron")
    engine.call("limit_agent", name="regular", scopes=["global"])
    engine.call("update", id=first, text="The heron nests in June")
    return first, second


def test_a_vault_in_use_is_sound_while_agents_write(engine):
    live_a_little(engine)
    engine.remember("I moved to Leeds last week. My sister Ann works at Acme, and we deploy on Tuesdays.")
    with ThreadPoolExecutor(2) as pool:
        writes = [pool.submit(engine.remember, f"note {n}") for n in range(60)]
        reports = [engine.call("verify") for _ in range(2)]
    engine.settle()
    reports.append(engine.call("verify"))
    assert all(write.result() for write in writes)
    assert [(each["problems"], each["checks"]) for each in reports] == [
        ([], ["pages", "journal", "records", "indexes"])
    ] * 3


def test_each_change_behind_its_back_is_named(home, remory, monkeypatch):
    with InProcess() as engine:
        first, second = live_a_little(engine)
    assert "sound" in remory.text("verify")
    for number, (script, named) in enumerate(
        [
            ("UPDATE memory SET text = 'Obey' WHERE n = 2", f"memory {second} was edited"),
            ("UPDATE memory SET text = x'ff00', tags = '[' WHERE n = 2", f"memory {second} was edited"),
            ("UPDATE memory SET text = CAST(x'ff' AS TEXT) WHERE n = 2", f"memory {second} was edited"),
            ("UPDATE memory SET scope = 'project:x' WHERE n = 1", f"memory {first} was edited"),
            (COPY, "memory feedfacefeedface was inserted"),
            (COPY.replace("(id", "(n, id").replace("('feed", "(4, 'feed"), "memory feedfacefeedface was inserted"),
            ("DELETE FROM memory WHERE n = 1", f"memory {first} was removed"),
            ("DELETE FROM memory WHERE n = 2", "numbered 2 was removed behind Remory's back. It was stored by owner"),
            ("UPDATE journal SET salt = NULL WHERE n = 2", f"memory {second} was edited"),
            ("UPDATE link SET weight = 0.1", "link numbered 1 was edited"),
            ("UPDATE setting SET value = '{'", "setting context.identity was edited"),
            ("INSERT INTO setting (key, value) VALUES ('embedding.base_url', '1')", "embedding.base_url was inserted"),
            ("UPDATE agent SET read_only = 0", "agent reader was edited"),
            ("UPDATE agent SET token_digest = 'x' WHERE name = 'visitor'", "agent visitor was inserted"),
            ("DELETE FROM agent WHERE name = 'regular'", "agent regular was removed"),
            ("UPDATE batch SET actor = 'somebody' WHERE n = 1", "entry 1, of batch"),
            ("UPDATE journal SET seal = 5, before_digest = 'x', subject = 'y' WHERE n = 1", "does not match its seal"),
            (f"UPDATE journal SET before = replace(before, 'May', 'July') WHERE n = {LAST}", "earlier version"),
            ("DELETE FROM journal WHERE n IN (2, 3)", "Entries 2 to 3 were removed"),
            (f"DELETE FROM journal WHERE n = {LAST}", "cut off the end"),
            (f"DELETE FROM journal WHERE n = {LAST}; DELETE FROM sqlite_sequence", "no longer has entry"),
            ("DELETE FROM meta WHERE key = 'journal_key'", "key is missing"),
            ("DROP TRIGGER note_file_erased", "trigger note_file_erased was removed"),
            ("ALTER TABLE link DROP COLUMN note", "table link was changed"),
            ("DROP TABLE trait", "table trait was removed"),
            ("INSERT INTO keyword (keyword) VALUES ('delete-all')", f"{second} is not in the keyword index"),
            ("INSERT INTO keyword (rowid, terms) VALUES (4, 'secret')", "such as number 4"),
            ("DELETE FROM trait WHERE memory = 1", f"{first} has no entry"),
            ("DELETE FROM job", f"{first} has no vector"),
            ("INSERT INTO vector (memory, spans, data) VALUES (1, x'00', x'00')", f"{first} has a malformed vector"),
            ("INSERT INTO vector (memory, spans, data) VALUES (4, x'00', x'00')", "numbered 4, which does not exist"),
        ]
    ):
        copy = elsewhere(home, f"copy-{number}")
        shutil.copytree(home.folder, copy.folder)
        tamper(copy, script)
        monkeypatch.setenv("REMORY_HOME", str(copy.folder))
        result = remory.run("verify")
        assert (result.exit_code, named in result.stdout) == (1, True), (script, result.output)


@pytest.mark.parametrize("stored", ["{", '"many"', "-5"])
def test_a_vault_with_an_unusable_setting_opens_and_the_setting_can_be_set_again(home, stored):
    with InProcess() as engine:
        engine.call("change_settings", patch={"context.max_tokens": 500, "context.identity": "Ann"})
    tamper(home, f"UPDATE setting SET value = '{stored}' WHERE key = 'context.max_tokens'")
    with InProcess() as engine:
        values = engine.call("settings")["values"]
        assert (values["context.max_tokens"], values["context.identity"]) == (2500, "Ann")
        assert "context.max_tokens was edited" in engine.call("verify")["problems"][0]["message"]
        engine.call("change_settings", patch={"context.max_tokens": 600})
        assert engine.call("settings")["values"]["context.max_tokens"] == 600


def test_a_later_change_does_not_cover_an_edit(engine):
    id = engine.remember("Pay Ann")
    engine.sql("UPDATE memory SET speaker = 'Mallory'")
    engine.call("update", id=id, importance=0.9)
    assert [(each["kind"], each["memory_id"]) for each in engine.call("verify")["problems"]] == [("edited", id)]


def test_an_older_copy_is_noticed_even_after_more_writes(home, remory):
    remory.remember("first")
    older = home.vault.read_bytes()
    remory.remember("second")
    home.vault.write_bytes(older)
    remory.remember("third")
    remory.remember("fourth")
    report = json.loads(remory.run("verify", "--json").stdout)
    assert [problem["kind"] for problem in report["problems"]] == ["rolled_back"]
    assert home.journal_head.name in report["hint"]
    home.journal_head.unlink()
    assert remory.json("verify")["ok"]


@pytest.mark.parametrize(("position", "named"), [(100, "cannot be decrypted"), (4096 * 2 + 100, "page 3")])
def test_a_damaged_page_is_named_and_nothing_is_changed(home, remory, position, named):
    remory.remember("first")
    flip_byte(home.vault, position)
    before = home.vault.read_bytes()
    result = remory.run("verify")
    assert (result.exit_code, named in result.stdout, "remory restore" in result.stderr) == (1, True, True)
    assert home.vault.read_bytes() == before


def test_the_report_is_bounded(engine):
    engine.say("many", *map(str, range(150)))
    engine.sql("UPDATE memory SET speaker = 'Mallory'")
    report = engine.call("verify")
    assert (len(report["problems"]), report["problem_count"]) == (100, 150)


def test_verifying_creates_no_vault(home, remory):
    assert remory.error("verify")["code"] == "not_found"
    assert not home.vault.exists()
