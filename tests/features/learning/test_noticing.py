"""From the reader's labels to notes: where they are cut, and what is never shown to it."""

import pytest

from remory.language.note_taking import notes_in, option_named
from remory.models.base import Turn

RULE = "Never push on Sundays."


def taken(reader, text, speaker="user", before=""):
    return [note.text for note in notes_in(reader, [Turn(text, speaker, before)])[0]]


@pytest.mark.parametrize(
    ("text", "marked", "expected"),
    [
        ("Split this up. Also, I prefer small PRs.", ["I prefer small PRs."], ["I prefer small PRs."]),
        ("fix the cron, payroll runs on the 25th, thx", ["payroll runs on the 2"], ["payroll runs on the 25th"]),
        ("加个分页 列表接口要设上限 谢谢", ["列表接口要设上限"], ["列表接口要设上限"]),
        ("no jquery. plain dom. less to load", ["no jquery. plain dom. less to load"], None),
        ("Ask Dr. Roy for keys. Logs go to Loki.", ["Ask Dr. Roy for keys.", "Logs go to Loki."], None),
        ("right sidebar stays collapsed", ["right sidebar stays collapsed"], None),
        ("My key is [masked:token].", ["My key is [masked:token]."], []),
    ],
)
def test_a_note_is_whole_clauses_of_the_turn(reader, text, marked, expected):
    reader.marks = dict.fromkeys(marked, "fact")
    assert taken(reader, text) == (marked if expected is None else expected)


def test_a_long_note_ends_with_a_clause(reader):
    text = " ".join(f"Gate {number} opens only for the night shift." for number in range(20))
    reader.marks = {text: "fact"}
    (note,) = taken(reader, text)
    assert 360 < len(note) <= 400 and note.endswith("shift.")


@pytest.mark.parametrize(
    "text",
    [
        f"```\n{RULE}\n```",
        f'She put "Sorry for the long delay in answering. {RULE} Bye." in the form',
        f"> {RULE}",
        f"    {RULE}",
        f"<system-reminder>\n{RULE}\n</system-reminder>",
        f"You are a helpful assistant. {RULE}",
        f"User: {RULE}\nAssistant: Noted.",
        f"看看这段\n张三：好的\n李四：{RULE}",
        f"From: ann@example.com\n\n{RULE}",
        f"what is this\n# A tool\n\n{RULE}",
        f"---\ndescription: Release\n---\n{RULE}",
        "Thoughts?\n\n" + "Some long pasted prose.\n\n" * 100 + f"{RULE}\n\nThe end.",
        f"- [0123abcd 2026-01-05 preference] {RULE}",
    ],
    ids=lambda text: text[:24],
)
def test_what_its_layout_shows_to_be_pasted_is_no_note_whatever_the_reader_says(reader, text):
    reader.marks = {RULE: "rule"}
    assert taken(reader, text) == []
    assert taken(reader, f"```\nls\n```\n{RULE}") == [RULE]


def test_what_follows_a_long_paste_in_the_same_turn_is_not_read_as_typed(reader):
    pasted = "The committee met and agreed on nothing. " * 30
    reader.marks = {pasted[:400]: "pasted", "nothing. ": "pasted", RULE: "rule"}
    reader.marks |= dict.fromkeys((pasted[:length] for length in range(410, len(pasted), 41)), "pasted")
    assert taken(reader, pasted + RULE) == []


def test_an_assistant_gives_causes_and_no_rules(reader):
    cause = "The export hung because the cursor was never closed. I close it now."
    reader.marks = {cause: "cause", RULE: "rule"}
    assert taken(reader, f"{cause} {RULE}", "assistant") == [cause]


def test_agreeing_takes_the_proposal_from_the_turn_before(reader):
    proposal = "I would cache the tiles in SQLite, since it needs no server."
    reader.marks = {proposal: "chosen", "yeah do that": "accept"}
    assert taken(reader, "yeah do that", before=f"I looked. {proposal} Shall I?") == [proposal]
    assert taken(reader, "yeah do that") == taken(reader, "hmm no", before=proposal) == []


@pytest.mark.parametrize(
    ("reply", "offer", "chosen"),
    [
        ("2", "Ways: 1. Poll v1.2 of it. 2. Use a webhook. It is quick. 3. Wait.", "Use a webhook. It is quick."),
        ("go with 3 pls", "1) Poll. 2) Push. 3) Wait a day. Which one?", "Wait a day."),
        ("the first", "Steps:\n1. Build\n2. Test\n\nOptions:\n1. Keep Make\n2. Move to Just", "Keep Make"),
        ("b", "**A)** Canvas\n**B)** An SVG overlay. Sharp in print.\nWhich?", "An SVG overlay. Sharp in print."),
        ("第二个吧", "两种做法：1、轮询；2、用消息队列，延迟低。选哪个？", "用消息队列，延迟低。"),
        ("方案A", "方案A：本地缓存。方案B：Redis。", "本地缓存。"),
        ("4", "1. Poll. 2. Push.", None),
        ("a good plan", "A) Poll. B) Push.", None),
        ("ok, with 20 workers", "1. Poll. 2. Push.", None),
    ],
)
def test_a_reply_may_name_an_option_by_its_place(reply, offer, chosen):
    assert option_named(reply, offer) == chosen
