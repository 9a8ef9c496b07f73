"""A vault with something of all that an export carries."""

import json

from remory.store.records import DiaryRecord, ReferenceRecord
from tests.support.reader import give_reader

ODD_TEXT = 'Đà Nẵng 中文 🎉 "quoted"\u2028next\r\n\ttab \\ end '
SHOP = "project:shop"


def fill(engine):
    engine.call("change_settings", patch={"extraction.facts_from": "all"})
    engine.sql("INSERT INTO project (scope) VALUES (?)", SHOP)
    engine.sql("INSERT INTO project_alias (alias, project) VALUES ('remote:example.org/ann/shop', 1)")
    labels = {"title": "Deploying", "topic": "ops", "tags": ["ci", "发布"], "keywords": ["ship"], "cue": "on release"}
    ids = {"steps": engine.remember("Deploy with make", kind="procedure", scope=SHOP, path="deploy", **labels)}
    ids["paris"] = engine.agent().remember("I live in Paris", time="2019-05-01T08:00:00.123456+02:00")
    ids["odd"] = engine.remember(ODD_TEXT, importance=0.123456789, expires="2999-01-01T00:00:00Z")
    engine.pass_days(3)
    engine.agent().call("update", id=ids["steps"], text="Deploy with make ship", priority=1)
    ids["berlin"] = engine.remember("I live in Berlin", replaces=ids["paris"])
    parts = [engine.remember(text, scope=SHOP) for text in ("The shop uses Postgres", "Its database is Postgres")]
    ids["part"], ids["merged"] = parts[0], engine.call("merge", ids=parts)["id"]
    ids["forgotten"] = engine.remember("The wifi is slow")
    engine.call("forget", id=ids["forgotten"])
    ids["bob"] = engine.remember("Robert Hale works at Acme")
    engine.call("alias", name="Robert Hale", alias="Bobby")
    engine.call("link", from_id=ids["steps"], to_id=ids["merged"], relation="depends_on", weight=0.9, note="migrations")
    engine.call("link", from_id=ids["steps"], to_id=ids["berlin"])
    engine.call("mute", id=ids["berlin"], scope=SHOP)
    engine.call("rehearse", id=ids["steps"])
    give_reader(engine, dict.fromkeys(("I prefer green tea.", "I prefer aisle seats."), "preference"))
    engine.say("chat", "I prefer green tea.", {"role": "assistant", "text": "Noted."}, "I prefer aisle seats.")
    engine.call("extract_again", wait=True)
    facts = {each["text"]: each["id"] for each in engine.call("list", kind="preference")["memories"]}
    engine.call("erase", id=facts["I prefer aisle seats."])
    ids["fact"] = facts["I prefer green tea."]
    ids["handoff"] = engine.remember("Stopped at the tea order", kind="handoff")
    handoff = "(SELECT n FROM memory WHERE kind = 'handoff')"
    engine.sql(f"INSERT INTO episode VALUES (1, 'chat', 'global', 'codex', 5, 1, 0, 0, {handoff})")
    engine.sql("INSERT INTO dismissed_link VALUES (1, 3)")
    engine.sql("INSERT INTO constraint_rule VALUES (1, NULL, 'Bash', 'make ship', NULL, 0)")
    with engine.engine._vault.change("owner", "test") as batch:
        batch.insert(DiaryRecord(0, "d" * 16, "helper", "agent:helper", batch.now, None, "A long day"))
        batch.insert(ReferenceRecord(0, "e" * 16, SHOP, "owner", batch.now, 1 << 55, "Log", 3, 1, "t", '["ab"]', "log"))
    for text in ("The staging port is 8080.", "The staging port is 9090."):
        ids["port"] = engine.remember(text)
    (question,) = [each for each in engine.call("review")["items"] if ids["port"] in each["memory_ids"]]
    engine.call("answer", id=question["id"], option="keep_both")
    notes = engine.engine.home.folder.with_name("garden.md")
    notes.write_text("# Pears\n\nPrune them in March.")
    engine.call("import", path=str(notes))
    return ids


def lines_of(path):
    return [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1]]


def exported(engine, path, **arguments):
    """Its lines, but for the first, which has the time."""
    engine.call("export", path=str(path), **arguments)
    return lines_of(path)[1:]


def carry(source, target, path, **arguments):
    source.call("export", path=str(path))
    return target.call("import", path=str(path), **arguments)


def versions(engine, id):
    return [each["memory"]["text"] for each in engine.call("history", id=id)["versions"]]


def skips(report):
    return {skip["reason"]: skip["count"] for skip in report["skipped"]}
