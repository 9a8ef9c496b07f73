"""Transcripts and hook events that the real clients wrote, trimmed by `python -m tests.clients.fixtures`."""

import json
import re
from pathlib import Path

import pytest

from tests.features.capture.formats.support import messages, read
from tests.features.capture.live.support import append, follow

RECORDED = Path(__file__).parent.parent / "recorded"
SCENARIOS = sorted(path.parent.relative_to(RECORDED).as_posix() for path in RECORDED.glob("*/*/expected.json"))


def transcripts_of(scenario):
    files = [path for path in (RECORDED / scenario).glob("*.jsonl") if path.name != "hooks.jsonl"]
    return sorted(files, key=lambda path: re.findall(r'"timestamp":"([^"]+)"', path.read_text("utf-8"))[-1:])


def captured(engine):
    def texts(role, status="active"):
        return [each["text"] for each in messages(engine, status=status) if each["role"] == role]

    archived = texts("user", "archived") + texts("assistant", "archived")
    return {"user": texts("user"), "assistant": texts("assistant"), "archived": archived}


def assert_expected(engine, scenario, *names):
    expected, found = json.loads((RECORDED / scenario / "expected.json").read_text("utf-8")), captured(engine)
    for name in names:
        assert len(found[name]) == len(expected[name]), found[name]
        for text, pattern in zip(found[name], expected[name], strict=True):
            assert re.fullmatch("(?:(?!NOISE)[^<])*".join(map(re.escape, pattern.split("*"))), text)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_followed_line_by_line_the_persons_words_are_kept_all_only_and_once(engine, tmp_path, scenario):
    for path in transcripts_of(scenario):
        for line in path.read_bytes().splitlines(keepends=True):
            append(tmp_path / path.name, line)
            follow(engine, scenario.partition("/")[0], tmp_path / path.name)
    assert_expected(engine, scenario, "user", "assistant", "archived")
    for path in transcripts_of(scenario):
        again = read(engine, path.read_bytes(), path.name)
        assert (again.added, again.updated, again.rolled_back) == (0, 0, 0)


@pytest.mark.parametrize("scenario", [each for each in SCENARIOS if len(transcripts_of(each)) > 1])
def test_history_read_newest_first_gives_the_same_turns(engine, scenario):
    for path in reversed(transcripts_of(scenario)):
        read(engine, path.read_bytes(), path.name)
    assert_expected(engine, scenario, "user", "assistant")
    assert not any(each["source_id"].startswith("copy-") for each in messages(engine))


@pytest.mark.parametrize("scenario", ["claude-code/slash-commands", "codex/templates", "gemini/templates"])
def test_a_template_can_be_searched_for(engine, scenario):
    for path in transcripts_of(scenario):
        read(engine, path.read_bytes(), path.name)
    found = engine.call("recall", query="contributor guide label bug")["results"]
    assert "template" in {each["role"] for each in found}


def replay_hooks(engine, scenario):
    for line in (RECORDED / scenario / "hooks.jsonl").read_text("utf-8").splitlines():
        engine.call("hook", client=scenario.partition("/")[0], event=json.loads(line))


@pytest.mark.parametrize("scenario", ["gemini/one-shot", "codex/sub-agent", "claude-code/notices"])
def test_hooks_search_for_the_persons_words_alone(engine, scenario):
    replay_hooks(engine, scenario)
    queries = [each["query"] for each in reversed(engine.call("recall_log")["reads"]) if "query" in each]
    assert queries == json.loads((RECORDED / scenario / "expected.json").read_text("utf-8"))["user"]


def test_a_failures_line_is_the_commands_own(engine):
    replay_hooks(engine, "gemini/plain-failures")
    assert engine.call("tool_events", kind="failure")["events"][-1]["detail"] == "row 7 has no price"
