"""Any split of a file into appends, with a restart after each, gives the same turns."""

import itertools
import re

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from tests.features.capture.formats.support import (
    EXPECTED,
    GEMINI_HEADER,
    LINE_BY_LINE,
    PI_HEADER,
    SAMPLES,
    codex,
    codex_header,
    codex_rollback,
    expected_turns,
    gemini,
    lines,
    pi,
    said,
    stored_turns,
)
from tests.features.capture.live.support import append, follow

CUTS = st.lists(st.floats(0, 1), max_size=8)
ACTIONS = st.lists(st.tuples(st.sampled_from(["say", "say", "reply", "back"]), st.integers(0, 20)), max_size=14)
PROPERTY = settings(max_examples=25, deadline=None, database=None, suppress_health_check=list(HealthCheck))

_sessions = (f"session-{number}" for number in itertools.count())


def in_appends(engine, source, path, content, cuts):
    ends = sorted({0, len(content), *(int(cut * len(content)) for cut in cuts)})
    for start, end in itertools.pairwise(ends):
        append(path, content[start:end])
        follow(engine, source, path)


@pytest.mark.parametrize("name", LINE_BY_LINE)
@seed(2)
@settings(PROPERTY, max_examples=15)
@given(cuts=CUTS, encoding=st.sampled_from(["utf-8", "utf-16"]), newline=st.sampled_from(["\n", "\r\n"]))
def test_a_sample_in_any_appends(engine, tmp_path, name, cuts, encoding, newline):
    session, turns = next(_sessions), expected_turns(name)
    text = (SAMPLES / name).read_bytes().decode().replace(turns[0][0], session).replace("\n", newline)
    # With the ids of an earlier example, it would be a fork of that.
    text = re.sub(r'("(?:uuid|parentUuid|id|parentId|\$rewindTo)": ?")(?!session-)', rf"\g<1>{session}.", text)
    in_appends(engine, EXPECTED[name]["format"], tmp_path / session, text.encode(encoding), cuts)
    assert stored_turns(engine, conversation=session) == [(session, *turn[1:]) for turn in turns]


def codex_history(session, actions):
    records, standing = [codex_header(id=session)], []
    for number, (action, choice) in enumerate(actions):
        if action == "back":
            records.append(codex_rollback(choice % 3))
            prompts = [place for place, text in enumerate(standing) if text.startswith("say")]
            if choice % 3 and prompts:
                del standing[prompts[-(choice % 3) :][0] :]
        else:
            standing.append(f"{action} {number} 好")
            records.append(codex(standing[-1], "user_message" if action == "say" else "agent_message"))
    return records, standing


def pi_history(session, actions):
    records, paths, leaf = [PI_HEADER | {"id": session}], {None: []}, None
    for number, (action, choice) in enumerate(actions):
        parent, leaf = list(paths)[choice % len(paths)] if action == "back" else leaf, f"{session}.{number}"
        paths[leaf] = [*paths[parent], f"{action} {number} 好"]
        records.append(pi(leaf, parent, paths[leaf][-1]))
    return records, paths[leaf]


def gemini_history(session, actions):
    records, standing = [GEMINI_HEADER | {"sessionId": session}], {}
    for number, (action, choice) in enumerate(actions):
        id = list(standing)[choice % len(standing)] if standing and action != "say" else str(number)
        if action == "back":
            records.append({"$rewindTo": id})
            standing = dict(itertools.takewhile(lambda item, id=id: item[0] != id, standing.items()))
        else:
            standing[id] = f"{action} {number} 好"
            records.append(gemini(id, standing[id]))
    return records, list(standing.values())


HISTORIES = {"codex": codex_history, "pi": pi_history, "gemini": gemini_history}


@pytest.mark.parametrize("source", HISTORIES)
@seed(3)
@PROPERTY
@given(actions=ACTIONS, cuts=CUTS)
def test_a_history_of_undoing_in_any_appends(engine, tmp_path, source, actions, cuts):
    session = next(_sessions)
    records, standing = HISTORIES[source](session, actions)
    timed = [record | {"timestamp": f"2026-01-01T10:00:{second:02}Z"} for second, record in enumerate(records)]
    in_appends(engine, source, tmp_path / session, lines(*timed), cuts)
    assert said(engine, conversation=session) == standing
