import numpy as np
import pytest

from remory.base.clock import DAY
from remory.features.dream.gather import draw
from remory.features.dream.phrasing import numbered, steps_of
from tests.features.dream.dreaming import dream, happened, kinds, written


def test_a_sample_is_seven_tenths_by_importance_and_the_rest_by_freshness():
    importance, age = np.full(20_000, 0.1), np.full(20_000, 400 * DAY)
    importance[:2000], age[-1000:] = 0.9, DAY
    places = draw(importance, age, np.ones(20_000), 1000, np.random.default_rng(1))
    assert len(set(places.tolist())) == 1000
    assert 280 < np.count_nonzero(places < 2000) < 380  # a tenth of the vault, with half of its importance
    assert 300 <= np.count_nonzero(places >= 19_000) < 340


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("First stop the app, then copy the file, and finally start it", ["stop the app", "copy the file", "start it"]),
        ("1. lint 2. test 3. tag", ["lint", "test", "tag"]),
        ("build -> sign -> upload", ["build", "sign", "upload"]),
        ("先备份数据库，再执行迁移，最后重启服务", ["备份数据库", "执行迁移", "重启服务"]),
        ("If it rains then we stay in, and then we read", []),
        ("We had lunch, then went home", []),
        ("这是最后一个版本，再也不改了", []),
        ("Version 1.2. is out", []),
    ],
)
def test_steps_are_told_from_other_text(text, steps):
    assert steps_of(text) == steps


def test_the_task_is_not_numbered_as_a_step():
    assert numbered("Release: tag, then build, then upload") == "Release\n1. tag\n2. build\n3. upload"


def test_what_recurs_in_other_words_is_found_in_both_languages(with_models, engine):
    runs = ["Went for a run by the river", "Morning run along the river", "Went running by the river with Sam"]
    happened(engine, [*runs, "Went for a river run"], every=7)
    happened(engine, ["去游泳馆游泳", "和小李去游泳馆游泳", "晚上去游泳馆游泳了", "又去游泳馆游泳"], every=7)
    fixes = [
        "Printer went offline; fixed by restarting cups",
        "The printer was offline again, restarting cups fixed it",
    ]
    happened(engine, [*fixes, "Printer offline, fixed by restarting cups"])
    releases = [f"发布 1.{minor}：先更新版本号，然后运行 make dist，最后上传到内网仓库" for minor in range(3)]
    happened(engine, releases, kind="log")
    happened(engine, ["Had lunch with the team"] * 6, every=3)
    diary = dream(engine)
    assert sorted(written(diary)) == [
        "The fix for a failure that came 3 times, last on 2026-03-05: Printer offline, fixed by restarting cups",
        "Usually on Tuesdays (4 times from 2026-03-03 to 2026-03-24): “Went for a river run”",
        "这样做过 3 次，最近一次是 2026-03-05：\n发布 1.2\n1. 更新版本号\n2. 运行 make dist\n3. 上传到内网仓库",
        "通常在周二（2026-03-03 至 2026-03-24 共 4 次）：“又去游泳馆游泳”",
    ]
    engine.call("answer_dream", option="approve")
    assert len(engine.listed(kind="procedure")) == 2
    engine.remember("Something new")
    assert kinds(dream(engine)) == []


def test_what_only_seems_to_recur_is_left_alone(engine):
    happened(engine, ["The sync job crashed"] * 2)
    for minute in range(3):
        engine.remember("The mail relay timed out", kind="event", time=f"2026-03-03T12:0{minute}:00")
    for number in range(3):
        engine.remember(
            "The docs build failed", kind="event", time=f"2026-03-0{number + 1}", scope=f"project:p{number}"
        )
    secret = "The deploy failed with postgres://app:hunter2hunter2@db.internal/app"
    happened(engine, [secret] * 3, keep_secrets=True)
    assert [kind for kind in kinds(dream(engine)) if kind != "merge"] == []


def test_steps_that_are_stored_again_and_again_become_a_procedure(engine):
    for _ in range(3):
        id = engine.remember("To rotate keys: drain the node, then swap the key, then restart")
        engine.pass_days(1)
    assert kinds(dream(engine)) == ["procedure"]
    engine.call("answer_dream", option="approve")
    assert engine.call("get", id=id)["kind"] == "procedure"
    assert engine.call("status")["memories"] == 1


def test_a_topics_fragments_are_summed_up_once_as_they_fade(engine):
    texts = [
        "Twelve pear trees.",
        "The gate key hangs in the shed.",
        "Prune in February.",
        "The north row floods.",
        "Bees live by the hedge.",
    ]
    ids = [engine.remember(text, topic="Orchard", scope="project:farm") for text in texts]
    engine.remember("The wall needs mending.", topic="Orchard", scope="project:other")
    assert kinds(dream(engine)) == []
    engine.pass_days(45)
    engine.remember("Something new")
    (proposal,) = dream(engine)["proposals"]
    assert [source["id"] for source in proposal["sources"]] == ids
    (made,) = engine.call("answer", id=proposal["question"]["id"], option="approve")["created"]
    summary = engine.call("get", id=made)
    assert (summary["scope"], summary["text"]) == ("project:farm", "\n".join(f"- {text}" for text in texts))
    engine.call("forget", id=ids[0])
    engine.pass_days(100)
    assert kinds(dream(engine)) == []
    summary = engine.call("get", id=made)
    assert (summary["status"], summary["text"]) == ("active", "\n".join(f"- {text}" for text in texts[1:]))
