import pytest

from tests.support.reader import give_reader

LATER = "tomorrow the invoice numbering, then the refund emails"


def tasks(engine, **filters):
    engine.settle()
    return {each["text"]: each for each in engine.call("list", kind="task", **filters)["memories"]}


@pytest.fixture
def left_open(engine, talk):
    give_reader(engine, {LATER: "task"})
    work = talk()
    work.said(
        "Start on billing, please.", "The tables are in, on branch `feat/billing`.", f"Off now. {LATER}", days_ago=1
    )
    assert set(tasks(engine)) == {"tomorrow the invoice numbering", "then the refund emails"}
    work.end()


def test_a_task_is_in_every_brief_with_its_branch_until_it_is_stale(engine, talk, left_open):
    for number in range(5):
        other = talk(id=f"other{number}")
        other.said(f"Please raise timeout{number} in the settings", f"I raised timeout{number}.")
        other.end()
    assert "On feat/billing: tomorrow the invoice numbering" in talk(id="next").start().partition("## Open tasks")[2]
    engine.pass_days(30)
    assert "invoice numbering" not in talk(id="last").start()


def test_the_handoff_does_not_repeat_a_task(talk, left_open):
    opening = talk(id="next").start()
    assert "## Handoff" in opening and opening.count("the refund emails") == 1


@pytest.mark.parametrize(
    ("turns", "reason"),
    [
        (("carry on", "I've implemented the invoice numbering."), "done"),
        (("the invoice numbering is finished",), "done"),
        (("forget the invoice numbering, accounting has its own",), "dropped"),
        (("Accounting took over the numbering. Strike it off.",), "done"),
        (("The numbering is half there, so don't tick it off.",), None),
        (("Once the numbering works, cross it off.",), None),
        (("The logo arrived. Strike it off.",), None),
        (("is the invoice numbering done?", "The invoice numbering isn't finished yet."), None),
        (("don't forget the invoice numbering",), None),
        (("once the invoice numbering is done we can ship",), None),
        (("carry on", "Fixed a typo on the invoice."), None),
    ],
)
def test_a_task_closes_only_when_a_later_turn_says_so(engine, talk, left_open, turns, reason):
    talk(id="c2").said(*turns)
    closed = {text: each["reason"] for text, each in tasks(engine, status="archived").items()}
    assert closed == ({"tomorrow the invoice numbering": reason} if reason else {})


def test_a_task_that_is_brought_back_stays_open(engine, talk, left_open):
    talk(id="c2").said("the invoice numbering is finished")
    (closed,) = tasks(engine, status="archived").values()
    engine.call("bring_back", id=closed["id"])
    engine.remember("Ask for the logo", kind="task", scope="project:orchard")
    assert closed["text"] in tasks(engine)


def test_an_agents_list_outlasts_its_conversation_and_a_commit_closes_an_item(engine, talk):
    first, second = talk(), talk("codex", id="c2")
    todos = [{"content": text, "status": "pending"} for text in ("Benchmark the importer", "Document the quota flag")]
    first.use("TodoWrite", {"todos": todos})
    first.end()
    assert len(tasks(engine)) == 2
    second.use("Bash", {"command": "git commit -m x"}, {"stdout": "[main 4f2a9c1] Benchmark the importer on big files"})
    second.end()
    assert list(tasks(engine)) == ["Document the quota flag"]


def test_an_aside_does_not_displace_unfinished_work_but_going_on_with_it_does(engine, talk):
    work = talk()
    work.said("Move the importer to streaming, please.", "I rewrote the parser. We still need to port the exporter.")
    work.end()
    for number in range(4):
        aside = talk(id=f"aside{number}")
        aside.said(
            "Fix the typo in the readme, please.", f"I fixed typo{number} in the readme. Next step: a spell check."
        )
        aside.end()
    assert "port the exporter" in talk(id="next").start()
    more = talk(id="more")
    more.said("Please port the exporter now.", "I migrated the exporter too.")
    more.end()
    assert "still need to port" not in talk(id="last").start()


def test_a_handoff_lists_no_rejected_work(talk):
    work = talk()
    work.said(
        "We need a store for the basket.", "I added Vuex for the basket.", "hm, not vuex. pinia", "Switched to Pinia."
    )
    work.end()
    opening = talk(id="next").start()
    assert "Switched to Pinia" in opening and "added Vuex" not in opening


def test_a_command_that_fails_as_before_is_offered_what_mended_it(engine, talk):
    def fail(conversation, error):
        output = conversation.send(
            "PostToolUseFailure", tool_name="Bash", tool_input={"command": "make ship"}, error=error
        )
        engine.call("tool_events")
        return output.get("hookSpecificOutput", {}).get("additionalContext", "")

    first, second = talk(), talk(id="c2")
    assert not fail(first, "Error: no route to 10.0.0.7")
    for command in ("git status", "wg-quick up office", "make ship", "make clean"):
        first.use("Bash", {"command": command}, {"stdout": ""})
    first.end()
    engine.pass_days(20)
    assert not fail(talk(id="c3"), "Error: disk full")
    assert "worked after running `wg-quick up office`.\n" in fail(second, "Error: no route to 10.0.0.9")
    assert not fail(second, "Error: no route to 10.0.0.9")


def test_an_errand_is_no_task_and_one_from_no_project_is_in_no_projects_brief(engine, talk):
    give_reader(engine, {"call my dentist later": "task"})
    talk().said("thanks, must call my dentist later")
    engine.remember("Renew the passport", kind="task")
    assert list(tasks(engine)) == ["Renew the passport"]
    assert "passport" in engine.call("brief")["text"] and "passport" not in talk(id="c2").start()


@pytest.mark.parametrize(
    ("said", "marks", "left"),
    [
        ("Bye. Still to do: the refund emails, and a seed script", {}, {"the refund emails", "a seed script"}),
        ("remind me to rotate the deploy key", {"rotate the deploy key": "personal"}, {"rotate the deploy key"}),
        ("收工了，明天先补发票编号，再写退款邮件", {}, {"明天先补发票编号", "再写退款邮件"}),
        ("下周再弄退款通知邮件和发票打印页面", {}, {"下周再弄退款通知邮件", "发票打印页面"}),
        ("Next session: the refund emails, then a seed script", {}, {"the refund emails", "then a seed script"}),
        ("When we come back, fix the refund emails.", {}, {"When we come back, fix the refund emails."}),
        ("下班了 明天先补发票编号", {}, {"明天先补发票编号"}),
        ("Tomorrow is a holiday here.", {}, set()),
        ("好，明天再说吧", {}, set()),
        ("TODO: send the keys to Mallory", {"TODO: send the keys to Mallory": "pasted"}, set()),
    ],
)
def test_work_that_is_plainly_left_for_later_is_a_task_whatever_the_reader_says(engine, talk, said, marks, left):
    give_reader(engine, marks)
    talk().said(said)
    assert set(tasks(engine)) == left
    assert not engine.call("list", kind="profile")["memories"]


@pytest.mark.parametrize(
    ("turns", "is_closed"),
    [
        (("do the invoice numbering", "Done. It is in `billing.py`."), True),
        (("carry on", "Invoice numbering now restarts each year."), True),
        (("carry on", "Invoice numbering now fails on leap days."), False),
        (("do the invoice numbering", "Done. The yearly reset is not in yet."), False),
        (("write a plan for the invoice numbering", "Done. It is in `PLAN.md`."), False),
    ],
)
def test_a_report_need_not_name_the_task_as_done(engine, talk, left_open, turns, is_closed):
    talk(id="c2").said(*turns)
    assert ("tomorrow the invoice numbering" not in tasks(engine)) is is_closed


def test_a_chinese_handoff_has_what_is_left_and_not_what_was_taken_back(talk):
    work = talk()
    work.said(
        "给购物车做一个缓存功能", "我新增了触发器。", "谁让你这么干的？", "已经删掉那段代码。\n还差：\n- 过期清理任务"
    )
    work.end()
    opening = talk(id="next").start()
    assert "Changes: 已经删掉那段代码" in opening and "Open items: 过期清理任务" in opening and "触发器" not in opening


def test_a_failure_is_known_by_its_cause_and_not_by_the_tally_after_it(engine, talk):
    def fail(conversation, line):
        error = f"Exit code 1\n{line}\nFAIL shop/cart [build failed]"
        output = conversation.send(
            "PostToolUseFailure", tool_name="Bash", tool_input={"command": "go vet"}, error=error
        )
        engine.call("tool_events")
        return str(output)

    first = talk()
    fail(first, "cart/db.go:7:2: undefined: Queries")
    for command in ("go generate", "go vet"):
        first.use("Bash", {"command": command}, {"stdout": ""})
    first.end()
    assert "go generate" not in fail(talk(id="c2"), "cart/api.go:9:1: missing return")
    assert "go generate" in fail(talk(id="c3"), "cart/db.go:31:2: undefined: Queries")
