"""Model workers that are killed under a working engine. tests/models has what each does by itself."""

from tests.faults.nursery import workers
from tests.support.chat import use_smollm
from tests.support.engine import InProcess
from tests.support.served import wait_for


def test_calls_are_answered_and_both_are_replaced(with_models):
    with InProcess(serving=True) as engine:
        use_smollm(engine)
        engine.say("c", "I keep two beehives.")
        heron = engine.remember("The heron nests in May", kind="note")
        for kind in ("SmolLM2", "granite-embedding"):
            (worker,) = wait_for(lambda kind=kind: workers(kind), "a worker that has loaded its model", 240)
            worker.kill()
            assert engine.hits("heron")[0]["id"] == heron
            assert engine.call("remember", text=f"{kind} was killed", kind="log")["status"] == "created"
        wait_for(lambda: workers("SmolLM2"), "another chat worker", 240)
        engine.call("choose_chat_model", off=True)  # it would take many seconds over each text
        engine.settle()
        wait_for(lambda: engine.call("stats")["embedded"] == engine.call("status")["memories"], "every vector")
        assert engine.hits("苍鹭什么时候筑巢")[0]["id"] == heron
        assert not engine.call("status").get("failed_jobs")
        assert engine.call("verify")["ok"]
