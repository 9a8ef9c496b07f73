"""The reader's data reads cleanly, and stays apart from what scores it."""

import json
import random
from pathlib import Path

import pytest

from tests.bench.learning import MONTHS
from tests.support.statements import PAIRS, load_pairs
from training.corpus import Corpus, Span, add_own, add_public

DATA = Path(__file__).parents[2] / "training" / "data"


def read(tmp_path, kind, text):
    (tmp_path / kind).mkdir()
    (tmp_path / kind / "some.txt").write_bytes(text.encode())
    add_own(corpus := Corpus(), tmp_path)
    return corpus


def test_no_example_is_in_a_scoring_set():
    corpus = Corpus()
    for folder in DATA.glob("round-*"):
        add_own(corpus, folder)
    assert len(corpus.turns) + len(corpus.pairs) + len(corpus.names) >= 20_000
    months = [json.loads(path.read_bytes()) for path in MONTHS.glob("*.json")]
    said = {event.get("user") for month in months for session in month["sessions"] for event in session["events"]}
    noted = {turn.said.text for turn in corpus.turns if any(span.label != "accept" for span in turn.said.spans)}
    assert len(said) > 200 and not said & noted
    assert not {pair[:2] for pair in load_pairs(PAIRS / "held-out.txt")} & {pair[:2] for pair in corpus.pairs}


def test_a_turn_has_its_spans_and_the_turn_before(tmp_path):
    turns = read(tmp_path, "turns", "\ufeff# maps\r\na: Which?\r\nu: ok\\n«fact! 改成 9 点»\r\n \r\nu: hi\r\n").turns
    assert [(turn.before.text, turn.speaker) for turn in turns] == [("", "assistant"), ("Which?", "user"), ("", "user")]
    assert turns[1].said == ("ok\n改成 9 点", (Span(3, 9, "fact", "!"),))


@pytest.mark.parametrize(
    ("kind", "line", "cause"),
    [
        ("turns", "u: «wish a pony»", "unknown label"),
        ("turns", "u: «rule no end", "unpaired mark"),
        ("turns", "me: hello", "no speaker"),
        ("pairs", "only one side", "no newer statement"),
    ],
)
def test_a_bad_line_is_named(tmp_path, kind, line, cause):
    with pytest.raises(SystemExit, match=f"some.txt: {cause}"):
        read(tmp_path, kind, line)


def test_public_turns_leave_their_odd_rows_for_scoring(tmp_path):
    (file := tmp_path / "turns.json").write_text(json.dumps([{"text": str(n), "label": "passing"} for n in range(4)]))
    add_public(corpus := Corpus(), file, 10, random.Random(0))
    assert sorted(turn.said.text for turn in corpus.turns) == ["0", "2"]
