"""`remory.open`, with and without the app."""

import inspect
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import pytest

import remory
from remory.base.endpoint import find_engine
from remory.errors import Conflict, Forbidden, InvalidInput, Locked, NeedsPassphrase, NotFound, WrongKey
from remory.operations import OPERATIONS
from tests.support import api_methods

WHEN = datetime(2026, 3, 31, 9, 30, tzinfo=UTC)


def use(memory):
    """The same calls must do the same through either kind of engine."""
    stored = memory.remember("We ship on Tuesdays \ud83d", kind="decision", tags=("release",), time=WHEN)
    found = memory.get(stored.id)
    assert (found.text, found.tags, found.time) == ("We ship on Tuesdays \ufffd", ["release"], WHEN)
    assert memory.recall("when do we ship", until=WHEN.replace(year=2027)).results[0].id == stored.id
    assert memory.add_messages([{"id": "1", "conversation": "c", "role": "user", "text": "Hi", "time": WHEN}]).added
    Path("note.md").write_text("# Oven\n\nIt runs hot.")
    assert memory.import_("note.md").added == 1
    assert memory.settle(60) and memory.list().total == 3
    with pytest.raises(NotFound):
        memory.get("0000ffff")
    with pytest.raises(InvalidInput, match="`limit`"):
        memory.recall("ship", limit=101)


def test_the_methods_are_up_to_date():
    assert api_methods.MODULE.read_text(encoding="utf-8") == api_methods.source(), (
        "run `python -m tests.support.reference`"
    )


def test_every_operation_is_a_documented_method_with_its_arguments():
    for name, operation in OPERATIONS.items():
        method = getattr(remory.Remory, api_methods.method_name(name))
        assert inspect.signature(method).parameters.keys() - {"self"} == operation.model_fields.keys()
        assert inspect.get_annotations(method, eval_str=True)["return"] is operation.result
        assert operation.description() in " ".join(method.__doc__.split())


def test_importing_the_package_imports_nothing_else():
    script = "import sys; before = set(sys.modules); import remory; print(*set(sys.modules) - before)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "remory\n"


def test_a_script_that_imports_nothing_else_can_call():
    script = "import remory\nwith remory.open() as memory: print(memory.stats().links)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "0\n"


def test_without_the_app(tmp_path, home):
    with remory.open(tmp_path / "我的 vault") as memory:
        use(memory)
        with remory.open(str(tmp_path / "我的 vault"), agent="script", directory=tmp_path) as agent:
            assert agent.get(agent.remember("From an agent").id).origin == "agent:script"
            with pytest.raises(Forbidden):
                agent.settings()
        with ThreadPoolExecutor(4) as threads:
            assert len({each.id for each in threads.map(memory.remember, "abcdefgh")}) == 8
    with pytest.raises(Conflict, match="closed"):
        memory.status()
    with remory.open(tmp_path / "我的 vault") as again:
        assert again.status().memories == 12
    assert not home.vault.exists()


def test_it_joins_a_running_engine_and_goes_on_when_that_stops(home, monkeypatch):
    monkeypatch.delenv("REMORY_PASSPHRASE")
    with remory.open(passphrase="a long secret", share=True):
        assert find_engine(home)
        joined = remory.open(passphrase="a long secret")
        use(joined)
    with joined:
        assert find_engine(home) is None and joined.status().memories == 3


def test_keys_and_the_owners_lock(monkeypatch):
    monkeypatch.delenv("REMORY_PASSPHRASE")
    with pytest.raises(NeedsPassphrase, match="Pass `passphrase`"):
        remory.open()
    remory.open(passphrase="a long secret").close()
    with pytest.raises(WrongKey):
        remory.open(passphrase="another secret")
    with remory.open(passphrase="a long secret") as memory:
        memory.lock()
    with remory.open(passphrase="a long secret") as memory:
        with pytest.raises(Locked):
            memory.status()
        assert memory.unlock("a long secret").state == "open"


@pytest.mark.parametrize("arguments", [{"folder": ""}, {"folder": 7}, {"agent": "Owner"}, {"directory": "a\0"}])
def test_bad_arguments_make_no_vault(arguments, home):
    with pytest.raises(InvalidInput):
        remory.open(**arguments)
    assert not home.folder.exists() and not list(Path.cwd().iterdir())


def test_the_manuals_examples_run(capsys):
    page = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert "We deploy on Tuesdays" in capsys.readouterr().out


def test_a_folder_of_its_own_is_all_that_is_written(tmp_path, monkeypatch):
    for name in ("REMORY_HOME", "REMORY_MODELS"):
        monkeypatch.delenv(name)
    monkeypatch.setattr("remory.masking.rule_set._scanner", None)
    with remory.open(tmp_path / "own") as memory:
        memory.remember("The build is called xK9fQ2mZp7Lw4RtY8vBn3HsJ")
        memory.backup()
    assert (tmp_path / "own/models/secret-rules").is_dir()
    assert [path.name for path in sorted(tmp_path.rglob("*")) if not path.is_relative_to(tmp_path / "own")] == ["user"]
