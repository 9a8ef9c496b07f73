"""What the person says in one client reaches the models of the others."""

import re

import pytest

from tests.clients.cache import PROGRAMS
from tests.clients.drivers import ClaudeCode, Codex, OpenCode
from tests.clients.model import text_of
from tests.support.served import wait_for

CORRECTION = "No, don't use npm in this project. Always use pnpm."
CHANGE = "We switched from pnpm to bun. From now on always use bun in this project."


def opening_in(request):
    """Remory's context in a request, without what was added for its prompt."""
    blocks = re.findall(r"<remory-context>.*?</remory-context>", text_of(request), re.DOTALL)
    return blocks[0] if blocks else ""


@pytest.mark.timeout(900)
@pytest.mark.parametrize("kind", [ClaudeCode], ids=["claude"])
def test_a_correction_follows_the_person(client, model, captured, tmp_path):
    def learn(word):
        def has_note():
            return any(each["origin"] == "extraction" and word in each["text"] for each in api.call("list")["memories"])

        wait_for(has_note, f"a note about {word}", 180)
        api.settle()

    api = captured.api
    # A handoff would quote the turn, note or no note.
    api.call("change_settings", patch={"handoff.retention_days": 0, "recall.safety.timeout_ms": 30_000})
    _, opencode = others = [each(tmp_path, PROGRAMS, model) for each in (Codex, OpenCode)]
    for other in others:
        other.connect()

    client.ask(CORRECTION, "Understood.")
    learn("pnpm")
    for other in others:
        opening = opening_in(other.ask(f"Hello {other.program}", "Hello."))
        assert "pnpm" in opening, (other.name, opening, api.call("list")["memories"])

    opencode.ask(CHANGE, "Understood.")
    learn("bun")
    lines = opening_in(client.ask("Good morning", "Good morning.")).splitlines()
    assert any("bun" in line for line in lines), lines
    assert not [line for line in lines if "pnpm" in line and "bun" not in line], lines
