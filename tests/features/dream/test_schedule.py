import os
import signal
from datetime import datetime

import pytest

from remory.base.cron import cron_problem
from remory.features.dream import worker
from tests.features.dream.dreaming import TRIPLETS, picture, set_to, untidy
from tests.features.dream.test_chat_model import NOTES, SOUND, insight
from tests.support.chat import ScriptedChat
from tests.support.engine import InProcess
from tests.support.served import Served, wait_for


@pytest.fixture
def engine(home):
    with InProcess(serving=True) as running:
        set_clock(running, "2020-03-03T12:00:00")
        wait_for(lambda: next_time(running) == "2020-03-04T03:00", "the schedule to follow the clock", 60)
        yield running


def set_clock(engine, local_time):
    engine.set_time(datetime.fromisoformat(local_time).astimezone().isoformat())


def next_time(engine):
    engine.engine._vault.announce()  # stands in for the service's own look at the clock
    return engine.call("dreams").get("next", "")[:16]


def nights(engine, moment):
    set_clock(engine, moment)
    engine.settle()
    return [each["started"][:13] for each in reversed(engine.call("dreams")["dreams"]) if each["cause"] == "schedule"]


def test_it_dreams_at_its_time_and_once_after_any_length_of_sleep(engine):
    assert nights(engine, "2020-03-04T02:59:00") == []
    assert nights(engine, "2020-03-04T03:00:01") == ["2020-03-04T03"]
    assert nights(engine, "2020-03-04T23:00:00") == ["2020-03-04T03"]
    assert nights(engine, "2020-03-09T10:00:00") == ["2020-03-04T03", "2020-03-09T10"]
    assert next_time(engine) == "2020-03-10T03:00"


def test_a_night_missed_while_the_vault_was_closed_is_caught_up(engine):
    engine.call("lock")
    set_clock(engine, "2020-03-06T09:00:00")
    engine.call("unlock")
    assert nights(engine, "2020-03-06T09:00:00") == ["2020-03-06T09"]
    engine.call("lock")
    engine.call("unlock")
    assert nights(engine, "2020-03-06T10:00:00") == ["2020-03-06T09"]


def test_a_clock_that_is_set_back_does_not_stop_the_schedule(engine):
    assert len(nights(engine, "2021-01-01T12:00:00")) == 1
    set_clock(engine, "2020-03-05T12:00:00")
    wait_for(lambda: next_time(engine) == "2020-03-06T03:00", "the schedule to follow the clock", 60)
    assert nights(engine, "2020-03-06T03:30:00")[1:] == ["2020-03-06T03"]


def test_the_schedule_follows_its_settings(engine):
    set_to(engine, cron="30 1 * * sun")
    assert next_time(engine) == "2020-03-08T01:30"
    for values in ({"cron": ""}, {"cron": "0 3 * * *", "enabled": False}):
        set_to(engine, **values)
        assert (next_time(engine), nights(engine, "2020-04-01T12:00:00")) == ("", [])
    assert engine.call("dream", wait=True)["state"] == "done"
    assert "cron expression" in engine.refusal("change_settings", patch={"dream.cron": "nightly"}).message
    assert all(map(cron_problem, ["61 * * * *", "* * *", "0 0 31 2 *"]))


def test_a_dream_that_fails_proposes_nothing_says_so_and_waits_for_the_next_night(engine, monkeypatch):
    untidy(engine)
    set_to(engine, auto_approve_changes=True)
    engine.settle()
    before, end = picture(engine), worker.records.end

    def failing(connection, batch, state, *rest):
        if state == "done":
            raise ValueError("at the very last step")
        end(connection, batch, state, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(worker.records, "end", failing)
        assert len(nights(engine, "2020-03-04T04:00:00")) == 1
        assert "failed" in engine.refusal("dream", wait=True).message
    assert picture(engine) == before
    assert "dream_failed" in [notice["code"] for notice in engine.call("status")["notices"]]
    assert engine.call("dream", wait=True)["proposed"] == 3
    assert "dream_failed" not in [notice["code"] for notice in engine.call("status")["notices"]]


def test_a_killed_dream_leaves_nothing_half_done(home, reader):
    with ScriptedChat(lambda prompt: insight(SOUND)) as chat:
        with InProcess() as engine:
            for text in (*NOTES, *TRIPLETS):
                engine.remember(text, kind="note")
            engine.call("change_settings", patch={"dream.auto_approve_changes": True, "extraction.model_backlog": 0})
            chat.use(engine)
            before = picture(engine)
        chat.released.clear()
        with Served(home) as served:
            batch = served.call("dream")["batch"]
            wait_for(lambda: any(NOTES[0] in prompt for prompt in chat.prompts), "the dream's question", 60)
            os.kill(served.process.pid, signal.SIGKILL)
            served.process.wait()
        chat.released.set()
        with InProcess() as engine:
            assert engine.call("diary", batch=batch)["state"] == "interrupted"
            assert [each["text"] for each in picture(engine)[0]] == [each["text"] for each in before[0]]
            assert engine.call("dream", wait=True)["proposed"] == 2
            assert engine.call("verify")["problems"] == []
