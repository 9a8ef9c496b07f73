import json
import tracemalloc

import pytest
import zstandard
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from remory.base.limits import MAX_TEXT_BYTES
from remory.features.capture import transcripts
from remory.features.capture.formats import lines as records
from remory.features.capture.ingest import Tally
from tests.features.capture.formats.support import (
    PI_HEADER,
    claude,
    codex,
    codex_header,
    codex_rollback,
    lines,
    pi,
    read,
    said,
    vault_of,
)

BEFORE, AFTER = lines(claude("a", "before")), lines(claude("z", "after"))


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b'{"type": "user", "mess', records.BROKEN),
        (b"[1, 2]", records.BROKEN),
        (b'{"a":' + b"[" * 100_000, records.TOO_DEEP),
        (b'{"a":[' + b"[]," * 400_000 + b"0]}", records.TOO_MANY_VALUES),
        (b'{"a":"' + b"x" * records.MAX_RECORD_BYTES + b'"}', records.TOO_LONG),
        (b'{"a":"\x01\x02\xff\x03\xfe"}', records.UNKNOWN_ENCODING),
    ],
    ids=range(6),
)
def test_a_bad_record_costs_only_itself_and_is_counted(engine, line, reason):
    assert read(engine, BEFORE + line + b"\n" + AFTER).skipped == {reason: 1}
    assert said(engine) == ["before", "after"]


def test_the_record_that_follows_half_a_record_on_its_line_is_kept(engine):
    half = lines(claude("b", [{"type": "text", "text": "中文"}]))[:-8]
    assert read(engine, BEFORE + half + AFTER).skipped == {records.BROKEN: 1}
    assert said(engine) == ["before", "after"]


def test_a_broken_entry_does_not_cut_a_tree(engine):
    read(engine, lines(PI_HEADER, pi("a", None, "one")) + b'{"type":"mess\n' + lines(pi("c", "b", "three")))
    assert said(engine) == ["one", "three"]


def test_a_line_separator_in_a_crlf_file_stays_in_its_record(engine):
    assert not read(engine, lines(claude("a", "one\u2028two\u0085three")).replace(b"\n", b"\r\n")).skipped
    assert said(engine) == ["one\u2028two\u0085three"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Zoë’s café, São João — 5 €", "cp1252"),
        ("Größe", "cp1252"),
        ("Привет, это проверка", "cp1251"),
        ("部署nginx服务", "gbk"),
        ("已经发布 🎉", "gb18030"),
        ("Zoë’s café\u2028in São João", "gb18030"),
        ("\u0a15\u0100", "utf-16"),
    ],
)
def test_other_encodings(engine, text, encoding):
    read(engine, lines(claude("a", text)).decode().encode(encoding))
    assert said(engine) == [text]


def test_damaged_characters_are_replaced(engine):
    surrogate = json.dumps(claude("a", "cut \ud83d")).encode() + b"\n"
    read(engine, surrogate + lines(claude("b", "中文很好@")).replace(b"@", b"\xff"))
    assert said(engine) == ["cut \ufffd", "中文很好\ufffd"]


def test_damaged_or_exploding_compression_is_named(engine):
    packed = zstandard.compress(lines(codex_header(), codex("kept")))
    assert "damaged Zstandard data" in read(engine, packed + b"\x28\xb5\x2f\xfd" + b"\xff" * 99).skipped
    assert "times its size" in str(read(engine, packed + zstandard.compress(b"x" * 2**20) * 200).skipped)
    assert said(engine) == ["kept"]


def test_a_turn_over_a_megabyte_is_split_and_rolled_back_whole(engine):
    text = "a long paste, " * 90_000 + "ending in zebra"
    content = lines(codex_header(), codex(text))
    read(engine, content)
    assert "".join(parts := said(engine)) == text
    assert max(map(len, parts)) <= MAX_TEXT_BYTES
    assert engine.hits("zebra")
    read(engine, content + lines(codex_rollback(1)))
    assert said(engine) == []


def test_memory_does_not_grow_with_the_file(engine, tmp_path):
    def tool_output(size):
        return lines(claude("t", [{"type": "tool_result", "content": "some, output " * (size // 13)}]))

    path = tmp_path / "long.jsonl"
    with path.open("wb") as file:
        file.writelines([BEFORE, tool_output(10_000_000), *[tool_output(100_000)] * 1500, AFTER, b'{"type'])
    tracemalloc.start()
    with path.open("rb") as file:
        transcripts.read_stream(vault_of(engine), "import", "claude-code", file, path.name, tally := Tally())
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    path.unlink()
    assert peak < 50_000_000
    assert (said(engine), tally.skipped) == (["before", "after"], {records.UNFINISHED: 1})


KNOWN_WORDS = """
    type payload item message content text role user assistant gemini id uuid parentId event_msg item_completed
    UserMessage user_message thread_rolled_back num_turns session session_meta $set messages $rewindTo timestamp
    attachment origin kind cwd sessionId source git
"""
WORDS = st.sampled_from(KNOWN_WORDS.split())
VALUES = st.recursive(
    WORDS | st.none() | st.integers() | st.floats() | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=5),
    max_leaves=12,
)


@seed(1)
@settings(max_examples=100, deadline=None, database=None)
@given(st.lists(st.dictionaries(WORDS, VALUES, max_size=6), max_size=4))
def test_no_shape_of_record_breaks_a_reader(nonsense):
    for kind in transcripts.READERS.values():
        reader = kind({"conversation": "c"})
        for record in nonsense:
            reader.prescan(record)
        reader.end_prescan()
        for record in nonsense:
            list(reader.read(record))
        json.dumps(reader.state)
