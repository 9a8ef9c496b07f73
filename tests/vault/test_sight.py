"""What an agent sees after the owner has answered the questions of connecting it."""

import pytest

from remory.features.learning.note_worker import NoteWorker
from remory.operations.agents import Sight
from remory.store.reach import common_scopes
from tests.features.hooks.clients import Conversation, context_of, repository
from tests.features.learning.support import talk
from tests.support.engine import InProcess

SHOP, BLOG, ME, SAID, WHO = "The shop uses pnpm", "The blog uses Hugo", "I use a wheelchair", "I use insulin", "Ada"


@pytest.mark.parametrize(
    ("sight", "seen"),
    [
        (Sight(), {SHOP, BLOG, ME, SAID, WHO}),
        (Sight(personal=False), {SHOP, BLOG}),
        (Sight(("project:shop",)), {SHOP, ME, SAID, WHO}),
        (Sight(("project:blog",), personal=False), {BLOG}),
    ],
)
def test_tools_and_hooks_keep_to_it_and_the_owner_is_shown_the_same_brief(reader, tmp_path, sight, seen):
    shop, reader.marks = repository(tmp_path / "shop"), {SAID: "personal"}
    with InProcess(serving=True) as engine:
        engine.engine._vault.service(NoteWorker)
        engine.call("limit_agent", name="codex", scopes=(scopes := sight.scopes_for("codex")))
        engine.call("change_settings", patch={"context.identity": WHO})
        engine.owner_in(shop).remember(SHOP)
        engine.remember(BLOG, scope="project:blog")
        engine.remember(ME, kind="profile", scope="global")
        talk(engine, "one", SAID, directory=shop)
        agent = engine.agent("codex", shop)
        opening = context_of(Conversation(engine, shop, "codex").send("SessionStart"))
        given = [opening, agent.call("context"), agent.call("dialect_settings"), agent.listed(), agent.texts("use")]
        assert {text for text in (SHOP, BLOG, ME, SAID, WHO) if text in repr(given)} == seen
        assert engine.call("brief", client="codex", scope="project:shop")["text"] == opening
        assert Sight.of(scopes) == sight


def test_every_project_is_no_place_to_write_and_narrows_like_any_limit(engine):
    engine.call("limit_agent", name="codex", scopes=["project:*"])
    agent = engine.agent("codex")
    assert agent.call("remember", text="Said outside any folder")["scope"] == "project:unfiled"
    assert agent.refusal("remember", text="Anywhere", scope="project:*").code == "invalid"
    assert agent.refusal("remember", text="About the owner", scope="global").code == "forbidden"
    assert common_scopes(["project:*"], ["global", "project:shop"]) == ["project:shop"]
