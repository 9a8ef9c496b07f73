import codecs

import pytest
import zstandard

from remory.features.capture import transcripts
from remory.features.capture.ingest import Tally
from tests.features.capture.formats.support import (
    EXPECTED,
    LINE_BY_LINE,
    SAMPLES,
    WATCHED,
    expected_turns,
    read,
    stored_turns,
    vault_of,
)


def read_sample(engine, name):
    if EXPECTED[name]["format"] != transcripts.OPENCLAW_DATABASE:
        return read(engine, (SAMPLES / name).read_bytes(), name)
    transcripts.read_database(vault_of(engine), "import", "openclaw", SAMPLES / name, tally := Tally())
    return tally


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_is_recognised_by_its_content_alone(name):
    found = transcripts.recognise((SAMPLES / name).read_bytes(), "renamed")
    assert found == (EXPECTED[name]["format"] if name in WATCHED else None)


@pytest.mark.parametrize(
    "content", [b"", b"{}", b'{"type": "session"}', b'# Notes\n{"parentUuid": null}', b"\x28\xb5\x2f\xfd"]
)
def test_other_files_are_not_taken_for_transcripts(content):
    assert transcripts.recognise(content, "notes.md") is None


@pytest.mark.parametrize("name", WATCHED)
def test_a_sample_gives_exactly_its_turns_and_only_once(engine, name):
    assert read_sample(engine, name).added == len(expected_turns(name))
    assert stored_turns(engine) == expected_turns(name)
    assert engine.listed()[::-1] == [text for *_, text in expected_turns(name)]
    engine.sql("DELETE FROM meta WHERE key GLOB 'title *'")  # it labels the conversation in the app, and is no memory
    assert "noise" not in engine.everything_stored()
    again = read_sample(engine, name)
    assert (again.added, again.updated, again.rolled_back) == (0, 0, 0)


SAVED_AS = {
    "BOM": lambda text: codecs.BOM_UTF8 + text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n\n")).encode(),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "GBK": lambda text: text.replace("\u2028", "\\u2028").encode("gbk"),
    "Zstandard": lambda text: zstandard.compress(text.encode()),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_how_a_file_was_saved_makes_no_difference(engine, form):
    for name in [*LINE_BY_LINE, *(name for name in WATCHED if name.endswith(".json"))]:
        read(engine, SAVED_AS[form]((SAMPLES / name).read_bytes().decode()), name)
        turns = expected_turns(name)
        assert stored_turns(engine, conversation=turns[0][0]) == turns
