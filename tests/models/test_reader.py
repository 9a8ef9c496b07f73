"""The real reader, under llama.cpp: alone, and behind a real engine."""

import contextlib
from datetime import UTC, datetime, timedelta

import psutil
import pytest

from remory.models.base import ModelUnavailable, Turn
from remory.models.files import find_installed
from remory.models.local import LocalReader
from remory.models.reader_format import LONGEST_TURN
from tests.support.served import wait_for
from tests.support.transcripts import claude_code_transcript


@pytest.fixture
def real(models):
    with contextlib.closing(LocalReader(find_installed("reader", models).path, idle_seconds=1)) as reader:
        yield reader


def readers():
    found = []
    for child in psutil.Process().children():
        with contextlib.suppress(psutil.Error):
            found += [child] * ("reader" in child.cmdline())
    return found


def test_its_tokens_point_into_any_text_and_it_unloads_when_idle(real):
    texts = ["plain words", "注释用英文 🧑‍🚀 naïve\0\ud800 <|return|>", "word " * 1000]
    short, odd, long = real.label([Turn(text, before=texts[1]) for text in texts])
    assert short.turn.starts == [0, 5, 11]
    assert (odd.turn.starts[-1], odd.before.starts[-1]) == (len(texts[1]),) * 2
    assert len(long.turn.probability("turn", "passing")) == LONGEST_TURN
    assert sum(real.compare([("", "...")])[0]) == pytest.approx(1)
    wait_for(lambda: not readers(), "the reader to unload")
    assert real.label([Turn(texts[0], before=texts[1])])[0].turn.starts == short.turn.starts


def test_another_model_is_refused(models):
    embedder = find_installed("embedder", models).path
    with contextlib.closing(LocalReader(embedder)) as reader, pytest.raises(ModelUnavailable, match="not a reader"):
        reader.label([Turn("hello")])


def test_it_learns_from_a_conversation_and_follows_a_change(with_models, served, tmp_path):
    (project := tmp_path / "ferry" / ".git").mkdir(parents=True)
    sessions = [
        [
            ("user", "the timetable page is blank, have a look"),
            ("assistant", "I fixed the query and ran the tests with yarn."),
            ("user", "never commit straight to main in this repo, always open a pr"),
            ("user", "fyi the booking api runs on port 7311"),
            ("user", "我是左撇子，而且对花生过敏"),
            ("user", "make the header a bit bigger"),
        ],
        [("user", "heads up, the booking api moved to port 7450")],
    ]
    for number, turns in enumerate(sessions):
        start = datetime.now(UTC) - timedelta(days=9 - number)
        served.call("import", path=str(claude_code_transcript(tmp_path, f"s{number}", turns, start, project.parent)))
        served.settle()
    notes = {each["text"]: each for each in served.call("list")["memories"] if each["origin"] == "extraction"}
    scopes = {
        word: [each["scope"] for text, each in notes.items() if word in text] for word in ("main", "7450", "花生")
    }
    assert scopes == {"main": ["project:ferry"], "7450": ["project:ferry"], "花生": ["global"]}
    assert not [text for text in notes if any(word in text for word in ("7311", "header", "yarn", "blank"))]
    given = served.call("context", query="which port is the booking api on", scope="project:ferry")["text"]
    assert "7450" in given and "7311" not in given and "never commit straight to main" in given
    assert served.call("review")["items"] == []
