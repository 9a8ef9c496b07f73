import threading
from concurrent.futures import ThreadPoolExecutor

from tests.support.engine import InProcess


def test_a_search_that_waits_for_the_model_holds_up_no_other_and_sees_what_changed_meanwhile(with_models, monkeypatch):
    with InProcess(with_models) as engine, ThreadPoolExecutor(1) as pool:
        agent = engine.agent()
        hidden = engine.remember("The kiln is fired on Mondays.")
        engine.settle()
        embedder, is_asked, may_answer = engine.engine._vault.models.embedder, threading.Event(), threading.Event()

        def slowly(text, embed=embedder.embed_query):
            if text == "kiln":
                is_asked.set()
                may_answer.wait(60)
            return embed(text)

        monkeypatch.setattr(embedder, "embed_query", slowly)
        waiting = pool.submit(agent.texts, "kiln")
        assert is_asked.wait(60)
        assert agent.texts("when is it fired") == ["The kiln is fired on Mondays."]
        engine.call("update", id=hidden, scope="private")
        engine.remember("The kiln needs a new lid.")
        may_answer.set()
        assert waiting.result() == ["The kiln needs a new lid."]
