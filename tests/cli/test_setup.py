"""Agents, settings and models."""

from tests.support.served import Api, wait_for


def test_a_token_works_until_it_is_limited_and_revoked(served, remory):
    agent = Api(served.url, remory.text("agents", "token", "cursor", "--scope", "project:shop").strip())
    assert agent.call("remember", text="Orders are in cents", scope="project:shop")["status"] == "created"

    assert remory.text("agents", "limit", "cursor", "--read-only") == "cursor: reads project:shop\n"
    assert agent.request("POST", "/api/remember", {"text": "more", "scope": "project:shop"})[0] == 403
    remory.text("agents", "limit", "cursor", "--no-read-only", "--scope", "")
    assert "reads and writes every scope" in remory.text("agents", "list")

    assert remory.text("agents", "revoke", "cursor") == "cursor: revoked\n"
    assert agent.request("POST", "/api/status", {})[0] == 401


def test_each_setting_takes_back_what_get_prints(served, remory):
    before = remory.json("settings", "list")
    assert before == served.call("settings")
    listing = remory.text("settings", "list")
    for key, value in before["values"].items():
        assert key in listing
        assert remory.json("settings", "get", key)["value"] == value
        printed = remory.text("settings", "get", key)
        assert remory.json("settings", "set", key, "-", input=printed)["values"] == before["values"]


def test_settings_are_read_by_type_and_secrets_never_shown(remory):
    settings = remory.json("settings", "list")["settings"]
    number = next(each for each in settings if each["type"] == "integer")
    key = number["key"]
    assert remory.json("settings", "set", key, int(number["maximum"]))["values"][key] == number["maximum"]
    assert "whole number" in remory.error("settings", "set", key, "many")["hint"]
    assert "No value" in remory.error("settings", "set", key)["message"]
    assert key in remory.error("settings", "get", key[:-1])["hint"]

    secret = next(each["key"] for each in settings if each.get("secret"))
    assert remory.text("settings", "set", secret, input="sk-hidden\r\n").startswith(f"{secret} = (set)")
    assert "sk-hidden" not in remory.text("settings", "list") + remory.text("settings", "get", secret, "--json")

    restored = remory.json("settings", "reset", key, secret)
    assert (restored["values"][key], restored["secret_configured"][secret]) == (number["default"], False)


def test_models_need_no_vault(remory, home, models):
    assert [model["source"] for model in remory.json("models", "list")["models"]] == ["catalogue"] * 4
    assert "absent.gguf" in remory.error("models", "install", "--from", "absent.gguf")["message"]
    (source,) = (models / "reranker").glob("*.gguf")
    assert remory.text("models", "install", "--reranker", "--from", source).startswith("Installed the reranker")
    assert remory.text("models", "install", "--reranker").startswith("Already installed")
    assert source.stem in remory.text("models", "list")
    assert not home.vault.exists()


def test_a_running_engine_takes_up_a_new_model(served, remory, models):
    served.call("remember", text="Stored before there was a model")
    (source,) = (models / "embedder").glob("*.gguf")
    name = remory.json("models", "install", "--from", source)["name"]
    assert served.call("status")["embedder"] == name
    wait_for(lambda: served.call("stats")["embedded"] == 1, "the memory to be embedded")


def test_turning_capture_on_says_when_it_will_read(remory):
    assert "starts when Remory runs, earlier conversations included" in remory.run("capture", "on", "codex").stderr


def test_connecting_says_that_the_rest_of_a_file_is_kept(remory):
    assert "The rest of each file stays" in remory.text("connect", "lm-studio")
