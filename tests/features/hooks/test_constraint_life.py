"""A constraint's rule through all that can happen to its memory."""

from tests.support.engine import InProcess


def warnings(engine):
    return [each["constraint"]["text"] for each in engine.call("check_constraints", file="uv.lock")["violations"]]


def test_every_undo_puts_the_rule_back_as_it_was(engine):
    made = engine.call("constrain", text="Locked", files="*.lock")
    undone = engine.call("undo", batch=made["batch"])
    assert warnings(engine) == []
    engine.call("undo", batch=undone["batch"])
    for operation, arguments, then in (
        ("forget", {"id": made["id"]}, []),
        ("update", {"id": made["id"], "text": "Generated"}, ["Generated"]),
        ("remember", {"replaces": made["id"], "text": "Edit freely"}, []),
        ("merge", {"ids": [made["id"], engine.remember("Pinned")], "text": "Both"}, ["Both"]),
        ("prune", {"below_importance": 1, "apply": True}, []),
    ):
        batch = engine.call(operation, **arguments)["batch"]
        assert warnings(engine) == then, operation
        engine.call("undo", batch=batch)
        assert warnings(engine) == ["Locked"], operation


def test_a_merged_constraint_still_warns_in_the_vault_that_imports_it(engine, tmp_path, monkeypatch):
    made = engine.call("constrain", text="Locked", files="*.lock")
    engine.call("merge", ids=[made["id"], engine.remember("Pinned")], text="Both")
    exported = engine.call("export", path=str(tmp_path / "all.jsonl"))
    monkeypatch.setenv("REMORY_HOME", str(tmp_path / "second"))
    with InProcess() as second:
        second.call("import", path=exported["path"])
        assert warnings(second) == ["Both"]


def test_a_constraint_that_warns_does_not_fade(engine):
    engine.call("constrain", text="Locked", files="*.lock")
    engine.call("constrain", text="Idle", files="*.sum")
    engine.pass_days(40)
    assert warnings(engine) == ["Locked"]
    engine.pass_days(40)
    assert [each["text"] for each in engine.call("fading")["memories"]] == ["Idle"]


def test_replacing_a_constraint_says_that_its_rule_is_gone(engine):
    rule, plain = (
        engine.call("constrain", text="Never edit the lock file", files="*.lock"),
        engine.remember("Tea at four"),
    )
    (warning,) = engine.call("remember", text="Edit the lock file with care", replaces=rule["id"])["warnings"]
    assert f"{rule['id']} was a constraint" in warning
    assert not engine.call("remember", text="Tea at five", replaces=plain).get("warnings")
