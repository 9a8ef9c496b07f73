import pytest

from remory.text.outline import outline
from remory.text.tokens import estimate_tokens

FILLER = "This part goes on about details that matter little. " * 6


def test_a_short_reply_is_its_own_outline():
    assert outline("Fixed.\n```\nx = 1\n```") == "Fixed.\n```\nx = 1\n```"


def test_an_outline_has_the_opening_the_start_of_each_part_and_the_end_but_no_code():
    parts = "".join(f"\n- **{name}** {FILLER}" for name in ("Caching", "Retries", "Logging", "Alerts"))
    short = outline(f"The cause was a race. {FILLER}{parts}\n```\nsecret_code()\n```\n{FILLER}All tests pass.")
    assert all(each in short for each in ("The cause was a race", "Retries", "Alerts", "All tests pass."))
    assert "secret_code" not in short


@pytest.mark.parametrize(
    "text",
    ["word " * 50_000, "这一段讲的是细节。" * 5000, "x" * 9000, "-\n" * 9000, "```\n" + "y = 1\n" * 900],
    ids=len,
)
def test_any_long_text_has_a_short_outline(text):
    assert 0 < estimate_tokens(outline(text)) <= 270
