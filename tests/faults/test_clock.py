"""A clock that is wrong by years for a while, in either direction, and is then put right."""

from pathlib import Path

import pytest

from remory.features.conversations.expiry import expired
from remory.features.hooks.worker import EpisodeWorker
from tests.features.backup.support import paths
from tests.support.engine import InProcess


@pytest.mark.parametrize("days", [3650, -3650])
def test_no_memory_is_lost_and_history_keeps_its_order(days):
    with InProcess(serving=True) as engine:
        id = engine.remember("The heron nests in May")
        engine.remember("The permit is in the drawer", expires="2999-01-01T00:00:00+00:00")
        engine.say("walk", "We saw a heron by the weir")
        engine.settle()
        before = engine.listed()
        for jump, month in ((days, "June"), (-days, "July")):
            engine.jump_days(jump)
            batch = engine.call("update", id=id, text=f"The heron nests in {month}")["batch"]
            engine.call("dream", wait=True)
            engine.settle()
            assert engine.texts("heron nests")[0] == f"The heron nests in {month}"
            assert all(0 <= hit["score"] <= 1 for hit in engine.hits("heron yesterday"))
            assert 0 <= engine.call("strength", id=id)["strength"] <= 1
            assert month in engine.call("context", query="When does the heron nest?")["text"]
        versions = engine.call("history", id=id)["versions"]
        assert [version["memory"]["text"].split()[-1] for version in versions] == ["July", "June", "May"]
        engine.call("undo", batch=batch)
        assert len(engine.listed()) == len(before)
        assert engine.call("verify")["ok"]
        assert not [each for each in engine.call("status")["notices"] if each["code"].endswith(("failing", "failed"))]


def test_what_expired_only_by_a_wrong_clock_is_back_once_it_is_right(engine):
    engine.set_time("2026-03-01T09:00:00+00:00")
    engine.remember("The permit is in the drawer", expires="2027-01-01T00:00:00+00:00")
    engine.jump_days(3650)
    engine.call("dream", wait=True)
    assert engine.texts("permit") == []
    engine.jump_days(-3650)
    assert engine.texts("permit") == ["The permit is in the drawer"]


def test_backups_from_the_future_do_not_push_out_those_made_since(engine):
    engine.call("change_settings", patch={"backup.retention_count": 3})
    made = []
    for jump in (3650, 1, 1, -3650, 1, 1):
        engine.jump_days(jump)
        made.append(engine.call("backup")["path"])
    assert sorted(paths(engine)) == made[3:]
    assert all(Path(path).exists() for path in made[3:])


def use(engine):
    """Does what deletes by age, and returns what is left of the offloaded text, the logs and the messages."""
    engine.call("offload", text="another")
    engine.engine._vault.service(EpisodeWorker).flush()
    engine.engine._vault.write_reads()
    stored = engine.everything_stored()
    return [word in stored for word in ("quokka", "numbat", "wombat")] + [not expired(engine.engine._vault)]


@pytest.fixture
def ageing(engine):
    engine.call("change_settings", patch={"sessions.ttl_days": 30})
    engine.call("offload", text="quokka")
    engine.hits("numbat")
    engine.sql(
        "INSERT INTO tool_event (time, client, conversation, scope, kind, subject) "
        "SELECT max(time), 'codex', 'c', 'global', 'edit', 'wombat' FROM batch"
    )
    engine.say("walk", "We saw a heron")
    engine.sql("UPDATE memory SET origin = 'capture'")
    assert use(engine) == [True] * 4
    return engine


@pytest.mark.parametrize("days", [40, 3650])
def test_a_clock_that_is_ahead_for_days_destroys_nothing(ageing, days):
    for jump in (days, 1, 1, -days):
        ageing.jump_days(jump)
        assert use(ageing) == [True] * 4
    assert "quokka" in [each["title"] for each in ageing.call("references")["references"]]


def test_a_leap_that_lasts_is_believed(ageing):
    for jump in (3650, *[1] * 31):
        ageing.jump_days(jump)
        left = use(ageing)
    assert left == [False] * 4
