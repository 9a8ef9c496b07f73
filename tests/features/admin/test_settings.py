import pytest

from remory.engine.features import FEATURES
from tests.support.engine import InProcess


@pytest.mark.parametrize("setting", FEATURES.settings.values(), ids=FEATURES.settings)
def test_every_default_passes_its_own_check(setting):
    setting.check(setting.default)
    assert setting.help


def test_values_survive_a_restart_and_null_resets():
    with InProcess() as engine:
        engine.call("change_settings", patch={"context.max_tokens": 500, "context.identity": "Ann"})
    with InProcess() as engine:
        values = engine.call("change_settings", patch={"context.identity": None})["values"]
    assert (values["context.max_tokens"], values["context.identity"]) == (500, "")


@pytest.mark.parametrize(
    ("patch", "named"),
    [
        ({"context.max_token": 100}, "Did you mean `context.max_tokens`"),
        ({"recall.recency.enabled": False}, "Lore's. Set `recall.recency.max_bonus` to 0"),
        ({"context.max_tokens": 5}, "from 50 to 100,000"),
        ({"context.max_tokens": True}, "a whole number"),
        ({"recall.display.min_display_score": float("nan")}, "a number"),
        ({"context.clients": {"codex": 1}}, "maps names to texts"),
        ({"embedding.file": "/nowhere/model.gguf"}, "model.gguf"),
    ],
)
def test_one_bad_value_changes_nothing(engine, patch, named):
    before = engine.call("settings")
    assert named in str(engine.refusal("change_settings", patch={"context.identity": "Ann", **patch}))
    assert engine.call("settings") == before


def test_a_secret_is_write_only(engine):
    answer = engine.call("change_settings", patch={"embedding.api_key": "hunter2"})
    assert [key for key, is_set in answer["secret_configured"].items() if is_set] == ["embedding.api_key"]
    assert "hunter2" not in str([answer, engine.call("settings"), engine.call("changes")])
