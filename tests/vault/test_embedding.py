import base64
import random

import psutil
import pytest

from tests.support.engine import InProcess
from tests.support.models import EmbeddingServer
from tests.support.served import wait_for


def use(engine, server):
    engine.call("change_settings", patch={"embedding.base_url": server.url, "embedding.model": server.model})


def notices(engine):
    return [notice["code"] for notice in engine.call("status")["notices"]]


def test_meaning_is_found_across_languages_with_no_word_in_common(with_models, engine):
    for text in ("My daughter is allergic to peanuts", "Invoices go out monthly", "服务器每天凌晨自动备份"):
        engine.remember(text)
    engine.settle()
    assert engine.texts("kid's food intolerance")[0] == "My daughter is allergic to peanuts"
    assert engine.texts("nightly backups")[0] == "服务器每天凌晨自动备份"


@pytest.mark.parametrize(
    "filler",
    ["会议讨论了预算安排和招聘计划" * 430, base64.b64encode(random.Random(0).randbytes(37_500)).decode()],
    ids=["chinese", "base64"],
)
def test_the_end_of_a_long_text_is_found_by_meaning(with_models, engine, filler):
    ending = "The spare key is hidden under the flowerpot by the door."
    id = engine.remember(f"{filler}\n{ending}")
    engine.remember("Invoices go out monthly")
    engine.settle()
    hit = engine.hits("备用钥匙藏哪儿")[0]
    assert (hit["id"], engine.call("status")["failed_jobs"]) == (id, 0)
    assert ending in hit["text"]
    assert engine.hits(filler)[0]["id"] == id


def test_a_model_installed_later_embeds_what_was_waiting(engine, home, models):
    engine.remember("My daughter is allergic to peanuts")
    assert "no_embedder" in notices(engine)
    home.models.symlink_to(models)
    engine.settle()
    assert engine.texts("kid's food intolerance") == ["My daughter is allergic to peanuts"]


def test_a_killed_worker_costs_nothing(with_models, engine):
    engine.say("a", *[f"A sentence about item {number} of the inventory." for number in range(60)])
    for worker in wait_for(psutil.Process().children, "the worker"):
        worker.kill()
    wait_for(lambda: engine.call("stats")["embedded"] == 60, "every vector")


@pytest.mark.parametrize("dimension", [64, 96])
def test_spaces_never_mix_though_re_embedding_is_interrupted(dimension):
    with EmbeddingServer(64, "first") as first, EmbeddingServer(dimension, "second") as second:
        with InProcess() as engine:
            use(engine, first)
            engine.say("a", *[f"heron number{number}" for number in range(60)])
            engine.settle()
            old_vectors = set(engine.sql("SELECT data FROM vector"))
            # The newest are embedded first; the model then fails on the oldest.
            second.refused_word = "number0"
            use(engine, second)
            wait_for(lambda: engine.call("stats")["embedded"], "some new vectors")
            second.failure = 503
            assert not old_vectors & set(engine.sql("SELECT data FROM vector"))
            answer = engine.call("recall", query="number0")
            assert answer["results"][0]["text"] == "heron number0"
            assert "keywords alone" in answer["notice"]
        second.failure, second.refused_word = 0, ""
        with InProcess() as engine:
            engine.call("retry_jobs")
            engine.settle()
            assert engine.sql("SELECT count(*), min(length(data)) FROM vector") == [(60, dimension)]
            assert not old_vectors & set(engine.sql("SELECT data FROM vector"))
            assert engine.hits("number0", explain=True)[0]["explain"]["vector"] > 1


@pytest.mark.parametrize("dimension", [64, 96])
def test_another_model_behind_the_same_name_is_noticed_at_the_next_start(dimension):
    with EmbeddingServer() as server:
        with InProcess() as engine:
            use(engine, server)
            engine.remember("heron")
            engine.settle()
            old = engine.sql("SELECT n, data FROM vector")
        with InProcess() as engine:
            engine.remember("walrus")
            engine.settle()
            assert engine.sql("SELECT n, data FROM vector")[:1] == old
        server.dimension = dimension
        server.vector = lambda text: EmbeddingServer.vector(server, text)[::-1]
        with InProcess() as engine:
            wait_for(lambda: engine.sql("SELECT count(*) FROM vector WHERE n > 2") == [(2,)], "new vectors")
            assert engine.hits("heron", explain=True)[0]["explain"]["vector"] > 5


def test_a_mistyped_model_is_refused_and_the_vectors_stay(engine):
    with EmbeddingServer() as server:
        use(engine, server)
        engine.remember("heron")
        engine.settle()
        assert "No setting" in engine.refusal("change_settings", patch={"embedding.model": "mock-embeder"}).message
        assert engine.call("stats")["embedded"] == 1


def test_one_text_that_keeps_failing_is_set_aside_and_shown(engine):
    with EmbeddingServer() as server:
        use(engine, server)
        server.refused_word = "poison"
        engine.say("a", "one", "poison", "three")
        engine.settle()
        assert (engine.call("status")["failed_jobs"], engine.call("stats")["embedded"]) == (1, 2)
        assert "failed_jobs" in notices(engine)
        server.refused_word = ""
        assert engine.call("retry_jobs")["retried"] == 1
        engine.settle()
        assert engine.call("stats")["embedded"] == 3


def test_no_write_waits_for_the_model_and_stale_work_is_dropped(engine):
    with EmbeddingServer() as server:
        use(engine, server)
        engine.remember("first")
        engine.settle()
        server.released.clear()
        engine.say("a", "doomed", "heron")
        wait_for(lambda: "heron" in server.texts, "the job to start")
        edited, doomed, _ = (memory["id"] for memory in engine.call("list")["memories"])
        engine.call("update", id=edited, text="walrus")
        engine.call("erase", id=doomed)
        server.released.set()
        engine.settle()
        assert engine.sql("SELECT count(*) FROM vector") == [(2,)]
        likeness = [engine.hits(word, explain=True)[0]["explain"].get("vector", 0) for word in ("walrus", "heron")]
        assert likeness[0] > 5 > likeness[1]


def test_an_embedder_that_finds_everything_alike_does_not_flood_the_context(engine):
    class Alike(EmbeddingServer):
        def vector(self, text):
            own = super().vector(text)
            length = sum(value * value for value in own) ** 0.5
            return [*own, 2 * length]

    with Alike(256) as server:
        use(engine, server)
        id = engine.remember("herons nest in reeds")
        engine.settle()
        assert engine.call("context", query="refactor my parser")["related"] == []
        assert engine.call("context", query="where do herons nest")["related"] == [id]


def test_deep_reranks_english_and_leaves_chinese_alone(with_models, engine):
    for text in ("Berlin has many museums", "About 3.7 million people live in Berlin", "柏林有很多博物馆"):
        engine.remember(text)
    engine.settle()
    best = engine.hits("What is the population of Berlin?", deep=True, explain=True)[0]
    assert best["text"].startswith("About") and best["explain"]["reranker"] > 1
    assert not any("reranker" in hit["explain"] for hit in engine.hits("柏林的人口", deep=True, explain=True))


def test_an_assistants_reply_is_embedded_last_and_in_outline_but_found_by_every_word(engine):
    reply = "The heron stands still. " * 200 + "A walrus dives. " + "The heron stands still. " * 200
    engine.say("a", "tell me of herons", {"role": "assistant", "text": reply})
    with EmbeddingServer() as server:
        use(engine, server)
        engine.settle()
        after = " ".join(server.texts[server.texts.index("tell me of herons") + 1 :])
        assert after.startswith("The heron") and len(after) < 1100
        assert "A walrus dives." in engine.texts("walrus")[0]
