"""Commands that the running engine parses and runs for their process."""

import json
import signal
import subprocess
import sys

from remory.cli import handover
from tests.cli.terminal import Terminal
from tests.support.served import REMORY, Api

_TELLS_ITS_IMPORTS = """
import atexit, sys
atexit.register(lambda: print("typer" in sys.modules, "pydantic" in sys.modules, file=sys.stderr))
from remory.__main__ import main
main()
"""


def run(*arguments, **options):
    """Returns the finished process, and whether the engine ran the command for it."""
    done = subprocess.run([sys.executable, "-c", _TELLS_ITS_IMPORTS, *arguments], capture_output=True, **options)
    return done, done.stderr.endswith(b"False False\n")


def test_the_engine_runs_them_with_the_same_output_and_leaves_the_rest_to_their_process(served, remory, monkeypatch):
    identifier = served.call("remember", text="The kettle 水壶 is \x1b[2J blue", title="Kitchen")["id"]
    for arguments in (["recall", "kettle", "--peek"], ["list"], ["get", identifier, "--json"], ["brief"], ["context"]):
        done, is_handed_over = run(*arguments)
        assert (done.returncode, done.stdout.decode(), is_handed_over) == (0, remory.text(*arguments), True)

    with Terminal("recall", "kettle") as terminal:
        terminal.expect("\\x1b[2J blue")
        assert terminal.finish() == 0
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        done = subprocess.run([*REMORY, "list"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode != 0 and "No space left" in done.stderr and "Traceback" not in done.stderr

    done, is_handed_over = run("recall", "-", input=b"kettle")
    assert b"blue" in done.stdout and not is_handed_over
    done, _ = run("recall", "kettle", "--limti", "3", "--json")
    assert done.returncode == 2 and "--limti" in json.loads(done.stdout)["error"]["message"]

    def ask(api, *arguments):
        return api.request("POST", "/command", {"arguments": arguments, "conditions": handover.conditions()})

    assert ask(served, "erase", identifier, "--yes") == ask(served, "list", "-h") == (200, {})
    assert ask(Api(served.url, served.call("issue_token", name="codex")["token"]), "list")[0] == 403
    monkeypatch.setenv("TZ", "Asia/Kathmandu")
    assert ask(served, "list") == (200, {})


def test_a_narrow_terminal_still_shows_the_text(served):
    served.call("remember", text="The staging database is reset on Mondays", scope="project:shop-backend")
    with Terminal("list", columns=50) as terminal:
        terminal.expect("\n  The staging database is reset on Mondays")


def test_a_frozen_engine_is_named_as_the_cause(served):
    served.process.send_signal(signal.SIGSTOP)
    try:
        with Terminal("recall", "kettle") as waiting, Terminal("stop") as stopping:
            waiting.expect("Still waiting for Remory")
            stopping.expect(f"End process {served.process.pid}.")
            assert stopping.finish() == 1
    finally:
        served.process.send_signal(signal.SIGCONT)


def test_a_write_is_made_once_and_in_the_commands_folder(served, remory, tmp_path):
    subprocess.run(["git", "init", "--quiet", folder := tmp_path / "orchard"], check=True)
    done, is_handed_over = run("remember", "Prune in winter", "--scope", "project", "--json", cwd=folder)
    identifier = json.loads(done.stdout)["id"]
    assert is_handed_over
    assert run("update", identifier, "Prune in February")[1]
    done, is_handed_over = run("update", identifier, input=b"Prune in March")
    assert (done.returncode, is_handed_over) == (0, False)
    memory = served.call("get", id=identifier)
    assert (memory["text"], memory["scope"], memory["occurrences"]) == ("Prune in March", "project:orchard", 1)
    assert [each["operation"] for each in served.call("changes")["batches"]] == ["update", "update", "remember"]
    done, _ = run("forget", "0000")
    assert done.returncode == 1 and done.stderr.count(b"Error") == 1


def test_each_reading_command_prints_what_its_own_process_would(served, remory):
    identifier = served.call("remember", text="Ann Lee leads the platform team.", path="team/lead", anchor="T-1")["id"]
    reference = served.call("offload", text="line one\nline two", task="build")["id"]
    served.settle()
    given = {"anchor-timeline": "T-1", "fetch": reference, "task-diagram": "build", "read-diary": "--agent=codex"}
    given |= dict.fromkeys(("extracted", "graph", "history", "strength"), identifier)
    given |= dict.fromkeys(("ask", "entity", "evidence", "graph-search", "neighbours", "timeline"), "Ann Lee")
    for name in sorted(set(handover._READING.split()) - {"recall", "get"}):
        arguments = [name, *([given[name]] if name in given else [])]
        done, is_handed_over = run(*arguments)
        assert (done.returncode, done.stdout.decode(), is_handed_over) == (0, remory.text(*arguments), True), name
