"""Editing in place: adding and then removing gives back the same text, however it was laid out."""

import json
import tomllib
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from remory.errors import InvalidInput
from remory.features.connect.json_document import JsonDocument
from remory.features.connect.toml_document import TomlDocument

PATH = Path("settings")
ENTRY = {"command": 'C:\\a "b"\\remory é', "args": ["mcp"], "env": {"REMORY_HOME": "/x"}}

gaps = st.lists(st.sampled_from([" ", "\t", "\n", "\r\n", "\n    ", '// a, "}\n', "/* ] */"]), max_size=3).map("".join)
scalars = st.sampled_from([None, True, 1.5, "", "// no comment", "}", "中\u2028"])
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("ab"), inner)
)
roots = st.fixed_dictionaries(
    {},
    optional={
        "servers": st.dictionaries(st.sampled_from("xy"), values),
        "hooks": st.fixed_dictionaries({}, optional={"Start": st.lists(values, max_size=2)}),
        "other": values,
    },
)


def laid_out(value, draw):
    if isinstance(value, dict):
        items = [f'"{key}"{draw(gaps)}:{draw(gaps)}{laid_out(member, draw)}' for key, member in value.items()]
    elif isinstance(value, list):
        items = [laid_out(member, draw) for member in value]
    else:
        return json.dumps(value, ensure_ascii=False)
    inside = ",".join(draw(gaps) + item + draw(gaps) for item in items)
    inside += ("," if items and draw(st.booleans()) else "") + draw(gaps)
    return f"{{{inside}}}" if isinstance(value, dict) else f"[{inside}]"


@settings(max_examples=200, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(roots, st.data())
def test_json_in_any_layout_comes_back_the_same(root, data):
    text = data.draw(gaps) + laid_out(root, data.draw) + data.draw(gaps)
    document = JsonDocument(PATH, text, {})
    assert document.data == root
    hooks = root.get("hooks", {}).get("Start", [])
    document.set(("servers", "remory"), ENTRY)
    document.set(("hooks", "Start", len(hooks)), ENTRY)

    later = JsonDocument(PATH, document.text, document.origins)
    added = {"servers": root.get("servers", {}) | {"remory": ENTRY}, "hooks": {"Start": [*hooks, ENTRY]}}
    assert later.data == root | added
    later.remove(("servers", "remory"))
    later.remove(("hooks", "Start", len(hooks)))
    assert later.text == text


@settings(max_examples=80, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.permutations(["a", "remory", "b"]), st.data())
def test_removing_from_anywhere_keeps_every_comment(names, data):
    text = laid_out(dict.fromkeys(names, 1), data.draw).replace('"remory"', '"remory":1,"c"', 1)
    document = JsonDocument(PATH, text, {})
    document.remove(("remory",))
    assert document.data == dict.fromkeys("abc", 1)
    assert [document.text.count(mark) for mark in ("//", "/*")] == [text.count(mark) for mark in ("//", "/*")]


def test_an_entry_takes_the_indentation_and_line_ends_around_it():
    document = JsonDocument(PATH, '{\r\n\t"servers": {\r\n\t\t"a": 1 // mine\r\n\t}\r\n}', {})
    document.set(("servers", "remory"), {"b": 2})
    added = '\t\t"a": 1, // mine\r\n\t\t"remory": {\r\n\t\t\t"b": 2\r\n\t\t}'
    assert document.text == f'{{\r\n\t"servers": {{\r\n{added}\r\n\t}}\r\n}}'


def test_json5_is_read_only_where_the_client_reads_it():
    text = "{mcp: {'it\\'s': 'a\\x41\\\nb', $n: [+1, .5, 0xFF, 2., -Infinity, true,],},}"
    wanted = {"mcp": {"it's": "aAb", "$n": [1, 0.5, 255, 2.0, float("-inf"), True]}}
    assert JsonDocument(PATH, text, {}, json5=True).data == wanted
    with pytest.raises(InvalidInput, match="line 1, column 2"):
        JsonDocument(PATH, text, {})


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# only a comment",
        'model = "o"\n\n\n',
        'x = nan\r\n[mcp_servers.a]  # mine\r\ncommand = "a"\r\n',
        '[mcp_servers]\na.command = "a"\n[other]\nwhen = 2026-01-01',
        'notes = """\n[mcp_servers.remory]\nnot = "a table"\n"""\n',
        'mcp_servers = { a = { command = "a" } }\n',
        'mcp_servers.a.command = "a"\n',
    ],
)
def test_toml_comes_back_the_same(text):
    document = TomlDocument(PATH, text, {})
    document.set(("mcp_servers", "remory"), ENTRY)
    assert tomllib.loads(document.text)["mcp_servers"]["remory"] == ENTRY
    document.remove(("mcp_servers", "remory"))
    if "{" in text or '"""' in text:  # these go through tomlkit, which has its own way with space
        assert "".join(document.text.split()) == "".join(text.split())
    else:
        assert document.text == text


def test_toml_keeps_the_comments_that_follow_the_entry():
    ours = '[mcp_servers.remory]\ncommand = "x"\n\n[mcp_servers.remory.env]\nA = "1"\n'
    theirs = "\n# About b\n[mcp_servers.b]\n"
    document = TomlDocument(PATH, f"a = 1\n\n{ours}{theirs}", {})
    document.merge(("mcp_servers", "remory"), {"command": "y", "env": {"B": "2"}, "args": ["mcp"]})
    assert document.data["mcp_servers"]["remory"] == {"command": "y", "env": {"B": "2"}, "args": ["mcp"]}
    document.remove(("mcp_servers", "remory"))
    assert document.text == f"a = 1\n{theirs}"
