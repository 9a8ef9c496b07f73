"""What is skipped in folders and ZIPs, and the limits."""

import os
import tracemalloc
import zipfile

import pytest

from tests.features.transfer.imports.files import claude_code_line, run_import, skips, tool_result, write, zipped
from tests.support.engine import files_holding


def test_junk_is_skipped_and_counted(engine, home, tmp_path):
    write(
        tmp_path,
        {
            "notes/kept.md": "The one note.",
            "notes/.git/description.txt": "NOISE",
            "notes/node_modules/left-pad/README.md": "NOISE",
            "notes/.obsidian/help.md": "NOISE",
            "notes/kept.md~": "NOISE",
            "notes/photo.md": b"\xff\xd8\xff\xe0\0\x10JFIF\0\1\1\0\0\1\0\1\0\0",
            "notes/script.py": "NOISE = 1",
            "notes/api-keys.txt": "NOISE",
            "notes/saved.txt": '{"access_token": "NOISE"}',
            "notes/.claude/settings.json": '// mine\n{"env": {"KEY": "NOISE"}}',
            "notes/.claude/.credentials.json": '{"token": "NOISE"}',
            "notes/.claude/plugins/any/SKILL.md": "NOISE",
            "notes/.codex/auth.json": '{"OPENAI_API_KEY": "NOISE"}',
            "notes/.codex/config.toml": 'key = "NOISE"',
            "notes/" + "deep/" * 70 + "note.md": "NOISE",
        },
    )
    (tmp_path / "notes/loop").symlink_to(tmp_path / "notes")
    os.mkfifo(tmp_path / "notes/pipe.md")
    report = run_import(engine, tmp_path)
    assert engine.listed() == ["The one note."]
    assert sum(skips(report).values()) == 17
    assert {"Remory's own data folder", "symbolic link", "binary file", "may hold credentials"} <= set(skips(report))
    assert "own data folder" in engine.refusal("import", path=str(home.folder)).message


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("session.json", '[{"role": "user", "content": "Hi"}]', "remory add-messages"),
        ("auth.json", '{"token": "abc"}', "neither a transcript"),
        (".env", "TOKEN=abc", "credentials"),
        ("config.toml", "key = 1", "settings"),
        ("empty.md", "\n", "empty"),
        ("conversations.json", "[]", "empty"),
        ("tool.jar", zipped({"a.txt": "text"}), "binary"),
        ("notes.tar.gz", b"\x1f\x8b\x08\0", "unpack it"),
        ("cut.zip", zipped({"a.md": "text"})[:-30], "incomplete ZIP"),
        ("bz.zip", zipped({"a.md": "text"}, zipfile.ZIP_BZIP2), "Deflate"),
        ("nested.zip", zipped({"2.zip": zipped({"3.zip": zipped({"4.zip": zipped({"a.md": "x"})})})}), "nested"),
        ("long.md", "word " * 900_000, "over 4 MB"),
        ("tall.md", "a\n\n" * 900_000, "lines"),
        ("session.jsonl", '{"parentUuid": null, "type": "user", \n', "not valid JSON"),
        ("cut.png", b"\x89PNG\0\0\0", "binary"),
        ("old.backup", b'Remory backup 1\n{"created": 1}\n', "remory restore"),
    ],
    ids=range(16),
)
def test_an_import_of_nothing_names_the_cause(name, content, cause, engine, tmp_path):
    write(tmp_path, {name: content})
    assert cause in engine.refusal("import", path=str(tmp_path / name)).message
    assert engine.listed() == []


def test_paths_are_checked(engine, tmp_path):
    assert engine.refusal("import", path=str(tmp_path / "absent")).code == "not_found"
    assert "full path" in engine.refusal("import", path="notes").message
    assert "it is empty" in engine.refusal("import", path="~").message
    os.mkfifo(tmp_path / "pipe")
    assert "pipe" in engine.refusal("import", path=str(tmp_path / "pipe")).message


def test_a_file_that_cannot_be_opened_costs_only_itself(engine, tmp_path, monkeypatch):
    folder = write(tmp_path / "in", {"a.md": "Closed.", "b.md": "Open."})
    real_open = type(folder).open

    # Permissions do not stop root, whom tests may run as.
    def guarded_open(path, *arguments, **named):
        if path.name == "a.md":
            raise PermissionError(13, "Permission denied")
        return real_open(path, *arguments, **named)

    monkeypatch.setattr(type(folder), "open", guarded_open)
    assert skips(run_import(engine, folder)) == {"cannot be read (Permission denied)": 1}
    assert engine.listed() == ["Open."]


def test_a_zip_is_read_in_place_within_its_limits(engine, tmp_path):
    files = {"../../escape.md": "Quince stays inside.", "bomb.jsonl": b"\n" * (65 << 20), "bad.md": "Lost to damage."}
    packed = zipped(files)
    flipped = packed.index(b"bad.md") + 8
    write(tmp_path / "a/b", {"in.zip": packed[:flipped] + b"\xff" + packed[flipped + 1 :]})
    report = run_import(engine, tmp_path / "a/b/in.zip")
    assert engine.listed() == ["Quince stays inside."]
    assert [reason[:10] for reason in skips(report)] == ["unpacks to", "damaged or"]
    assert files_holding(tmp_path, "Quince stays") == []


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_names_in_a_zip_that_does_not_state_their_encoding(encoding, engine, tmp_path):
    name = "笔记/杭州旅行.md".encode(encoding)
    stand_in = "x" * (len(name) - 3) + ".md"
    write(tmp_path, {"in.zip": zipped({stand_in: "去西湖。"}).replace(stand_in.encode(), name)})
    run_import(engine, tmp_path / "in.zip")
    assert engine.call("list")["memories"][0]["title"] == "杭州旅行"


def test_a_file_name_in_no_encoding_is_still_read(engine, tmp_path):
    write(tmp_path / "in", {os.fsdecode(b"caf\xe9.md"): "Espresso."})
    assert run_import(engine, tmp_path / "in")["added"] == 1


def test_a_huge_transcript_with_a_huge_line_takes_bounded_memory(engine, tmp_path):
    with (tmp_path / "long.jsonl").open("w") as file:
        file.write(claude_code_line(0, "The first turn."))
        file.write(claude_code_line(1, tool_result(10 << 20)))
        file.write("{ broken\n")
        file.writelines([claude_code_line(2, tool_result(100_000))] * 1570)
        file.write(claude_code_line(3, "The last turn."))
    assert (tmp_path / "long.jsonl").stat().st_size > 160e6
    run_import(engine, write(tmp_path, {"first.jsonl": claude_code_line(0, "The first turn.")}) / "first.jsonl")
    tracemalloc.start()
    try:
        report = run_import(engine, tmp_path / "long.jsonl")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        (tmp_path / "long.jsonl").unlink()
    assert peak < 60e6
    assert engine.listed() == ["The last turn.", "The first turn."]
    assert skips(report) == {"record that is not valid JSON": 1}
