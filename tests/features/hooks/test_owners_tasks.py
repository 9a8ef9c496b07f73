import pytest

from tests.features.hooks.test_tasks import tasks
from tests.support.reader import give_reader


def test_a_remedy_leaves_out_a_task_that_was_noted_meanwhile(engine, talk):
    cause, task = "The registry only answers over the VPN.", "Tomorrow we need to write the invoice export."
    give_reader(engine, {cause: "fact", task: "task"})
    first, failure = talk(), {"tool_name": "Bash", "tool_input": {"command": "make ship"}, "error": "Error: no route"}
    first.send("PostToolUseFailure", **failure)
    first.said(task, "Noted.", cause)
    first.use("Bash", {"command": "make ship"}, {"stdout": ""})
    first.end()
    assert list(tasks(engine)) == [task]
    given = str(talk(id="c2").send("PostToolUseFailure", **failure))
    assert cause in given and task not in given


def leave_list(work, *items):
    work.use("TodoWrite", {"todos": [{"content": text, "status": "pending"} for text in items]})
    work.end()


@pytest.mark.parametrize("change", [{}, {"scope": "private"}, {"scope": "private", "text": "Ring Dr Ito"}])
def test_a_hidden_task_leaves_the_handoff_and_the_event_log(engine, talk, change):
    work, agent = talk(), engine.agent()
    leave_list(work, "Call the clinic about the biopsy", "Document the quota flag")
    task = tasks(engine)["Call the clinic about the biopsy"]["id"]
    (handoff,) = engine.call("list", kind="handoff")["memories"]
    engine.call("update" if change else "forget", id=task, **change)
    assert "biopsy" not in str(agent.call("list", status="any"))
    assert "biopsy" not in talk(id="next").start()
    assert agent.listed(kind="handoff") == ["Open items: Document the quota flag"]
    seen = [agent.call("list", status="any"), agent.call("tool_events"), agent.call("history", id=handoff["id"])]
    assert "biopsy" not in str(seen) and "biopsy" in str(engine.call("tool_events"))
    assert engine.call("get", id=task)["status"] == ("active" if change else "archived")


def test_a_task_that_the_owner_reworded_outlasts_the_next_handoff(engine, talk):
    work = talk()
    leave_list(work, "Benchmark the importer")
    engine.call("update", id=tasks(engine)["Benchmark the importer"]["id"], text="Time loading on Dana's laptop")
    leave_list(work, "Benchmark the importer", "Document the quota flag")
    assert set(tasks(engine)) == {"Time loading on Dana's laptop", "Document the quota flag"}
