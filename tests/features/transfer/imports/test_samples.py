"""Every sample gives exactly its turns, singly, as a folder and as a ZIP."""

from datetime import datetime

import pytest

from tests.features.transfer.imports.files import (
    EXPECTED,
    SAMPLES,
    expected_turns,
    run_import,
    stored_turns,
    write,
    zipped,
)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_gives_its_turns(name, engine):
    report = run_import(engine, SAMPLES / name)
    assert report["files"] == {EXPECTED[name]["format"]: 1}
    assert stored_turns(engine.call("list")["memories"]) == expected_turns(name)
    assert report["added"] or report["skipped"], "an empty import says why"


@pytest.mark.parametrize("form", ["folder", "zip", "zip in a zip"])
def test_the_command_takes_them_all_at_once_and_again_adds_nothing(form, served, remory, tmp_path):
    packed = zipped({name: (SAMPLES / name).read_bytes() for name in EXPECTED})
    write(tmp_path, {"zip": packed, "zip in a zip": zipped({"inner.zip": packed})})
    report = remory.json("import", SAMPLES if form == "folder" else tmp_path / form)
    memories = served.call("list", kind="message", limit=1000)["memories"]
    assert stored_turns(memories) == expected_turns(*EXPECTED)
    assert (report["state"], report["added"], report["bytes_read"]) == ("done", len(memories), report["bytes_total"])
    assert {memory["origin"] for memory in memories} == {"import"}
    assert all(datetime.fromisoformat(each["time"]).strftime("%Y-%m") in ("2026-11", "2025-12") for each in memories)
    again = served.call("import", path=str(SAMPLES))
    assert (again["added"], again["updated"], again["archived"]) == (0, 0, 0)


def test_a_file_is_known_by_its_content_whatever_its_name(engine, tmp_path):
    write(tmp_path / "in", {f"{number}.txt": (SAMPLES / name).read_bytes() for number, name in enumerate(EXPECTED)})
    run_import(engine, tmp_path / "in")
    assert stored_turns(engine.call("list", limit=1000)["memories"]) == expected_turns(*EXPECTED)
