"""installer/run in a checkout that is already set up, with a stand-in for the `remory` command."""

import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
REMORY = """
if [ "$*" = "models install" ]; then echo "download chatter"; cat; exit 1; fi
printf '%s|' "$@" "$PWD" "$(cat)"
"""
PYTHON_WITH_FAILING_PIP = f"""
case "$*" in *"-m pip"*" --version") exit 0 ;; *"-m pip"*) exit 1 ;; esac
exec "{sys.executable}" "$@"
"""


def write_script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    root = tmp_path / "my checkout"
    shutil.copytree(ROOT / "installer", root / "installer")
    shutil.copy(ROOT / "pyproject.toml", root)
    write_script(root / ".venv/bin/remory", REMORY)
    write_script(root / ".venv/bin/python", PYTHON_WITH_FAILING_PIP)
    # A user who cannot become root, so that no test changes the system.
    write_script(tmp_path / "bin/id", "echo 1000")
    write_script(tmp_path / "bin/sudo", "exit 1")
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("QT_QPA_PLATFORM", raising=False)
    stamp = 'root=$1; source "$root/installer/setup.sh"; stamp >"$venv/.remory-run"'
    subprocess.run(["bash", "-c", stamp, "bash", root], check=True)
    (tmp_path / "link").symlink_to(root / "installer/run")
    return root


def run(checkout, *arguments):
    return subprocess.run([checkout.parent / "link", *arguments], input="piped", capture_output=True, text=True)


def test_arguments_folder_input_and_output_are_remorys_even_when_the_embedder_fails(checkout):
    done = run(checkout, "remember", "two words")
    assert done.stdout == f"remember|two words|{Path.cwd()}|piped|"
    assert "download chatter" in done.stderr
    assert "220 MB" in done.stderr and "keywords alone" in done.stderr


def test_installed_models_are_not_asked_for_again(checkout, with_models):
    assert "download chatter" not in run(checkout, "status").stderr


def test_an_outdated_reader_is_made_again(checkout, home):
    for name in ("embedder/own.gguf", "reader/reader-00000000.gguf"):
        (home.models / name).parent.mkdir(parents=True)
        (home.models / name).write_bytes(b"GGUF")
    assert "download chatter" in run(checkout, "status").stderr


@pytest.mark.parametrize(
    "display, arguments, expected",
    [("", [], "serve|"), (":0", [], ""), ("", ["--port", "0"], "serve|--port|0|"), ("", ["mcp"], "mcp|")],
)
def test_the_engine_runs_alone_where_there_is_no_screen(checkout, monkeypatch, display, arguments, expected):
    monkeypatch.setenv("DISPLAY", display)
    assert run(checkout, *arguments).stdout == f"{expected}{Path.cwd()}|piped|"


def test_a_start_says_what_stands_in_for_a_command_that_is_not_on_the_path(checkout, monkeypatch):
    monkeypatch.setenv("PATH", f"{checkout.parent / 'bin'}:/usr/bin:/bin")
    assert f"run {checkout}/installer/run" in run(checkout).stderr


def test_changed_pins_start_a_set_up_whose_failure_spares_the_environment(checkout):
    with (checkout / "installer/constraints.txt").open("a") as pins:
        pins.write("# changed\n")
    done = run(checkout, "status")
    assert (done.returncode, done.stdout) == (1, "")
    assert "Compiling llama.cpp" in done.stderr
    assert (checkout / ".venv/bin/remory").exists()


@pytest.mark.parametrize(
    "compiling, installing, cause",
    [
        ("while echo busy; do sleep 0.01; done", "exit 1", "Python packages"),
        ("echo no g++; exit 1", "exit 0", "llama.cpp"),
    ],
)
def test_a_failure_while_compiling_ends_the_set_up_and_is_the_one_that_is_named(checkout, compiling, installing, cause):
    cases = f'*"pip"*" wheel "*) {compiling}; exit ;; *"pip"*" install "*) {installing} ;; *"-m pip"*) exit 0 ;;'
    write_script(checkout / ".venv/bin/python", f'case "$*" in {cases} esac\nexec "{sys.executable}" "$@"')
    (checkout / ".venv/.remory-run").unlink()
    done = run(checkout, "stop")
    assert done.returncode == 1 and done.stderr.count(" failed.") == 1 and f"{cause} failed." in done.stderr


def test_every_dependency_is_pinned():
    lines = (ROOT / "installer/constraints.txt").read_text().splitlines()
    pinned = {line.partition("==")[0] for line in lines}
    assert runpy.run_path(str(ROOT / "installer/pin.py"))["needed_packages"]() <= pinned, "run installer/pin.py"
