"""`ask`: which sentence it gives, from which source, and when it has nothing."""

from tests.features.transfer.imports.files import run_import, write
from tests.support.chat import by_task
from tests.support.documents import line, pdf

SERVICE = "The appliance must be serviced once every twelve months by a qualified engineer."
MANUAL = (
    "Normal operating pressure is between 1.0 and 1.5 bar when cold.",
    SERVICE,
    "Hold the reset button for five seconds to restart the burner.",
)
HANDBOOK = (
    "试用期为三个月，期间工资按百分之八十发放。员工每年享有十五天带薪年假。办公室工作时间为上午九点半至下午六点半。"
)


def answers(engine, question):
    return [quote["text"] for quote in engine.call("ask", question=question)["quotes"]]


def test_a_question_in_other_words_gets_one_sentence_and_its_source_or_nothing(with_models, engine, tmp_path):
    page = "".join(line(text, 700 - 14 * number) for number, text in enumerate(MANUAL))
    run_import(engine, write(tmp_path / "in", {"a.pdf": pdf(line("Contents and safety"), page, title="Boiler manual")}))
    for text in (HANDBOOK, "The gate password is bluefinch42", "Tomas is allergic to walnuts"):
        engine.remember(text)
    engine.settle()
    (quote,) = engine.call("ask", question="how often does the heater need maintenance?")["quotes"]
    assert (quote["text"], quote["title"], quote["page"]) == (SERVICE, "Boiler manual", "2")
    assert answers(engine, "一年能休几天假？") == ["员工每年享有十五天带薪年假。"]
    assert answers(engine, "how do I get through the gate?") == ["The gate password is bluefinch42"]
    assert answers(engine, "what is the password for the entrance?") == ["The gate password is bluefinch42"]
    for question in ("when is my flight to Tokyo?", "红烧肉怎么做？", "wifi password?", "邮箱密码"):
        assert answers(engine, question) == []
    assert engine.call("ask", question="what is the garage password?")["unsure"]


def test_it_is_the_owners_alone_and_leaves_no_trace_of_the_question(engine):
    engine.remember("The safe is behind the mirror", scope="private")
    reply = engine.call("ask", question="where is the safe, zebra?")
    assert "keywords alone" in reply["notice"] and answers(engine, "safe mirror") == ["The safe is behind the mirror"]
    assert engine.agent().refusal("ask", question="safe mirror").code == "forbidden"
    assert not engine.call("recall_log")["reads"]


def test_it_gives_neither_what_was_replaced_nor_a_question_that_was_once_asked(engine):
    old = engine.remember("The staging port is 6432")
    engine.remember("The staging port is 7000", replaces=old)
    engine.say("chat", "what is the staging port?")
    assert answers(engine, "staging port") == ["The staging port is 7000"]


def test_an_old_order_is_at_best_an_unsure_answer(with_models, engine):
    engine.say("chat", "deploy to staging")
    engine.remember("Request: deploy to staging\nEdited ship.sh", kind="handoff")
    engine.settle()
    reply = engine.call("ask", question="how do I deploy to staging")
    assert reply["unsure"] and "Request" not in reply["quotes"][0]["text"]
    engine.remember("Staging deploys need the VPN")
    engine.settle()
    assert answers(engine, "how do I deploy") == ["Staging deploys need the VPN"]


def test_an_old_order_is_no_sure_answer_by_keywords_either(engine):
    engine.say("chat", "deploy to staging")
    assert engine.call("ask", question="how do I deploy to staging")["unsure"]
    engine.remember("To deploy to staging, connect the VPN first")
    assert answers(engine, "how do I deploy to staging") == ["To deploy to staging, connect the VPN first"]


def test_a_tag_narrows_a_question_and_alone_lists_its_notes(engine):
    engine.remember("The spare charger is in the drawer", tags=["home"])
    engine.remember("The spare charger is in the locker", tags=["work"])
    engine.remember("Outages are announced in #incidents")
    assert answers(engine, "spare charger #work") == ["The spare charger is in the locker"]
    assert answers(engine, "#home") == ["The spare charger is in the drawer"]
    assert answers(engine, "outages announced in #incidents") == ["Outages are announced in #incidents"]


def test_a_wrapped_sentence_comes_whole_and_a_value_with_its_lead_in(engine):
    wrapped = "The heron nests on the far side of the old mill pond, and is\nbest watched from the footbridge at dawn."
    filler = "Nothing else of note happened during that rather long and rainy week. " * 3
    engine.remember(f"# Birds\n\n{filler}\n\n{wrapped}\n\nBinoculars shelf:\n- top left\n\n{filler}")
    assert answers(engine, "heron nests") == [wrapped.replace("\n", " ")]
    assert answers(engine, "binoculars shelf") == ["Binoculars shelf: top left"]


def test_a_row_of_a_table_comes_with_the_names_of_its_columns(engine):
    engine.remember("| Plan | Monthly |\n|---|---|\n| Basic | £12 |\n| Full | £21 |", title="Prices")
    assert answers(engine, "full plan monthly") == ["Plan: Full, Monthly: £21"]


def test_the_chat_model_writes_the_answer_with_citations_but_never_from_what_is_private(reader, engine):
    key = engine.remember("The shed opens with the blue key.")
    engine.remember("The locker code is 7731.")
    with by_task(answer={"notes": [1], "text": "It opens with the blue key."}) as server:
        server.use(engine)
        assert engine.call("ask", question="shed key", write=False)["can_write"]
        reply = engine.call("ask", question="shed key")
        assert reply["written"] == "It opens with the blue key. [1]" and reply["quotes"][0]["id"] == key
        assert "written" not in engine.call("ask", question="locker code") and "7731" not in str(server.requests)
        server.refuse = lambda request: (500, b"")
        reply = engine.call("ask", question="shed key")
        assert reply["quotes"][0]["id"] == key and "did not answer" in reply["notice"]
