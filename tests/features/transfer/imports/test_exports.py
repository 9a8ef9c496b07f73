import io
import json
import random
from collections import Counter

import pytest

from remory.features.transfer.imports import chat_exports
from tests.features.transfer.imports.files import (
    SAMPLES,
    chatgpt_conversation,
    expected_turns,
    run_import,
    skips,
    stored_turns,
    write,
    zipped,
)

EXPORTS = ["chatgpt/conversations-000.json", "chatgpt/conversations-001.json", "claude-ai/conversations.json"]


def import_text(engine, tmp_path, content):
    return run_import(engine, write(tmp_path, {"conversations.json": content}) / "conversations.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "gbk"])
def test_encodings_and_line_ends_change_nothing(encoding, engine, tmp_path):
    for name in EXPORTS:
        text = json.dumps(json.loads((SAMPLES / name).read_bytes()), indent=2, ensure_ascii=False)
        saved = ("\n" + text).replace("\n", "\r\n\r\n").encode(encoding, "backslashreplace")
        import_text(engine, tmp_path, saved)
    assert stored_turns(engine.call("list")["memories"]) == expected_turns(*EXPORTS)


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        ('"two" oops', "not valid JSON"),
        ('"two', "broken"),
        ('{"two"', "broken"),
        ('"two"}}', "not valid JSON"),
        ("[" * 5000 + "]" * 5000, "nested"),
        ('{"a":' * 5000 + "1" + "}" * 5000, "nested"),
        ('"' + "x" * (33 << 20) + '"', "over 32 MB"),
    ],
    ids=range(7),
)
def test_a_broken_conversation_costs_only_itself(damage, reason, engine, tmp_path):
    text = json.dumps(
        [chatgpt_conversation(name, word) for name, word in zip("abc", ["one", "two", "three"], strict=True)]
    )
    report = import_text(engine, tmp_path, text.replace('"two"', damage))
    assert sorted(engine.listed()) == ["one", "three"]
    assert [(reason in each, count) for each, count in skips(report).items()] == [(True, 1)]


def test_a_download_that_was_cut_short_keeps_what_came_before(engine, tmp_path):
    text = json.dumps([chatgpt_conversation("a", "one"), chatgpt_conversation("b", "two")])
    assert skips(import_text(engine, tmp_path, text[:-60])) == {chat_exports.CUT_SHORT: 1}
    assert engine.listed() == ["one"]


def test_any_block_size_gives_the_same_conversations(monkeypatch):
    chance = random.Random(4)
    texts = ["".join(chance.choices('{}[]"\\ ,:杭é🎉\n', k=chance.randrange(40))) for _ in range(60)]
    conversations = [chatgpt_conversation(str(number), text) for number, text in enumerate(texts)]
    for _ in range(20):
        monkeypatch.setattr(chat_exports, "_BLOCK", chance.randrange(4, 300))
        raw = json.dumps(conversations, ensure_ascii=False).encode(chance.choice(["utf-8", "utf-16"]))
        skipped = Counter()
        assert (
            list(chat_exports.Conversations(io.BytesIO(raw), lambda: None).having("mapping", skipped)) == conversations
        )
        assert not skipped


def test_odd_trees_are_read_as_far_as_they_go(engine, tmp_path):
    looped, headless, odd = (
        chatgpt_conversation(name, f"{name}?", f"{name}!") for name in ("looped", "headless", "odd")
    )
    looped["mapping"]["looped-0"]["parent"] = "looped-1"
    del headless["current_node"]
    odd["mapping"]["odd-0"] |= {"message": ["no", "object"], "parent": {}}
    import_text(engine, tmp_path, json.dumps([looped, headless, None, odd]))
    assert sorted(engine.listed()) == ["headless!", "headless?", "looped!", "looped?", "odd!"]


def test_a_later_export_takes_back_a_replaced_answer(engine, tmp_path):
    chat = chatgpt_conversation("a", "Which city?", "Lyon")
    import_text(engine, tmp_path, json.dumps([chat]))
    named = 'It is \ue200entity\ue202["city", "Porto", 0]\ue201.\ue200cite\ue202turn0\ue201'
    chat["mapping"]["retry"] = chatgpt_conversation("a", "", named)["mapping"]["a-1"]
    report = import_text(engine, tmp_path, json.dumps([chat | {"current_node": "retry"}]))
    assert (report["added"], report["archived"], engine.listed()) == (1, 1, ["It is Porto.", "Which city?"])


def test_an_export_with_shards_gives_none_of_its_other_files(engine, tmp_path):
    files = {name.partition("/")[2]: (SAMPLES / name).read_bytes() for name in EXPORTS[:2]}
    files |= {"user.json": '{"email": "NOISE"}', "chat.html": "<html>NOISE", "file-1.png": b"\x89PNG\0\0\0\rIHDR\0"}
    report = run_import(engine, write(tmp_path, {"export.zip": zipped(files)}) / "export.zip")
    assert (report["files"], report["added"], sum(skips(report).values())) == ({"chatgpt": 2}, 4, 3)


def test_the_manifest_of_links_says_what_to_fetch(engine, tmp_path):
    manifest = {"files": [{"filename": "conversations-000.zip", "export_url": "https://example.invalid/private"}]}
    write(tmp_path, {"manifest.json": json.dumps(manifest)})
    message = engine.refusal("import", path=str(tmp_path / "manifest.json")).message
    assert "download conversations-000.zip" in message and "example.invalid" not in message


def test_a_text_attachment_is_no_note(engine, tmp_path):
    export = json.dumps([chatgpt_conversation("a", "hello")])
    files = {"export/a-log.txt": "NOISE", "export/conversations.json": export, "notes/bees.md": "Two hives"}
    report = run_import(engine, write(tmp_path, {"all.zip": zipped(files)}) / "all.zip")
    assert sorted(engine.listed()) == ["Two hives", "hello"]
    assert skips(report) == {"attachment in an export of conversations": 1}
