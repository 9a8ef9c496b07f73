import pytest

from tests.masking.invented import Inventor
from tests.support.engine import files_holding

TOKEN, OTHER_TOKEN = Inventor(1).github_token(), Inventor(2).github_token()
MARKER = "[masked:github-token]"


def assert_nowhere(engine, secret):
    engine.call("recall_log")  # writes the entries that were waiting
    assert secret[-20:].lower() not in engine.everything_stored()
    assert not files_holding(engine.engine.home.folder, secret)


def test_a_pasted_key_pem_block_or_url_password_is_in_no_table_recall_or_log(engine, caplog):
    pem, password = Inventor().pem(), Inventor().chars(20)
    text = f"Deploy with {TOKEN} to postgres://ann:{password}@db/shop using\n{pem}"
    agent = engine.agent()
    assert agent.call("remember", text=text)["masked"] == ["github-token", "password", "private-key"]
    agent.say("chat", text)
    masked = f"Deploy with {MARKER} to postgres://ann:[masked:password]@db/shop using\n[masked:private-key]"
    assert agent.texts(text) == [masked, masked]
    agent.call("context", query=text)
    assert [read["query"] for read in engine.call("recall_log")["reads"]] == [masked, masked]
    for secret in (TOKEN, password, pem.splitlines()[3]):
        assert_nowhere(engine, secret)
        assert secret not in caplog.text


@pytest.mark.parametrize("field", ["title", "topic", "cue", "path", "tags", "keywords"])
def test_every_field_is_masked(engine, field):
    shaped = (lambda value: [value]) if field in ("tags", "keywords") else str
    first = engine.agent().remember("One", **{field: shaped(f"a/{TOKEN}")})
    second = engine.remember("Two")
    assert engine.agent().call("update", id=second, **{field: shaped(f"b/{TOKEN}")})["masked"] == ["github-token"]
    assert engine.call("get", id=first)[field] == shaped(f"a/{MARKER}")
    assert_nowhere(engine, TOKEN)


def test_update_merge_and_link_are_masked(engine):
    first, second = engine.remember("One"), engine.remember("Two")
    assert "masked" not in engine.call("update", id=first, text="Uno")
    engine.agent().call("update", id=first, text=f"One {TOKEN}")
    engine.call("link", from_id=first, to_id=second, note=f"Both use {TOKEN}")
    assert engine.call("graph", id=first)["edges"][0]["note"] == f"Both use {MARKER}"
    assert engine.agent().call("merge", ids=[first, second], text=f"Both {TOKEN}")["masked"] == ["github-token"]
    assert_nowhere(engine, TOKEN)


def test_texts_that_differ_only_in_their_secret_are_duplicates(engine):
    assert engine.agent().remember(f"CI uses {TOKEN}") == engine.agent().remember(f"CI uses {OTHER_TOKEN}")


def test_the_log_loses_private_spans_even_if_the_query_was_cut_inside_one(engine):
    engine.hits("find <private>my diagnosis</private>the clinic")
    engine.hits(f"{'before ' * 5000}<private>{'diagnosis ' * 5000}</private> the clinic")
    assert [read["query"] for read in engine.call("recall_log")["reads"]] == ["the clinic", "find the clinic"]


def test_only_the_owner_stores_a_secret_on_purpose(engine):
    agent, id = engine.agent(), engine.remember("CI")
    assert agent.refusal("remember", text=TOKEN, keep_secrets=True).code == "forbidden"
    assert agent.refusal("update", id=id, text=TOKEN, keep_secrets=True).code == "forbidden"
    agent.call("update", id=id, text=TOKEN)
    assert_nowhere(engine, TOKEN)
    assert "masked" not in engine.call("update", id=id, text=TOKEN, keep_secrets=True)
    assert engine.listed(scope="private") == [TOKEN]


def test_a_kept_secret_survives_edits_and_merges(engine):
    id = engine.remember(f"CI uses {TOKEN}")
    engine.call("update", id=id, text=f"CI has {TOKEN}, not {OTHER_TOKEN}", title="CI")
    id = engine.call("merge", ids=[id, engine.remember("CI is slow", scope="private")])["id"]
    assert engine.listed(scope="private") == [f"CI has {TOKEN}, not {OTHER_TOKEN}\n\nCI is slow"]
    engine.remember("CI needs no token", replaces=id)
    assert engine.listed(scope="private") == ["CI needs no token"]


def test_kept_secrets_that_differ_in_case_are_no_duplicates(engine):
    ids = [engine.remember(f"password={each}", keep_secrets=True) for each in ("aB3$xyz", "Ab3$xyz", "aB3$xyz")]
    assert ids[0] == ids[2] != ids[1]


def test_erasing_a_kept_secret_takes_the_queries_that_quote_it(engine):
    id = engine.remember(f"Zanzibar uses {TOKEN}", keep_secrets=True)
    engine.hits(f"Zanzibar uses {TOKEN}", kind="event")
    engine.call("erase", id=id)
    assert "zanzibar" not in engine.everything_stored()
    assert_nowhere(engine, TOKEN)
