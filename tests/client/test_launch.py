import shlex
import sys

from remory.client import launch


def test_an_engine_behind_a_redirector_is_known_as_the_one_started(home, tmp_path, monkeypatch):
    """As a Windows venv's python.exe does, the script runs Python as its child."""
    redirector = tmp_path / "python"
    redirector.write_text(f'#!/bin/sh\n{shlex.quote(sys.executable)} "$@"\nexit $?\n')
    redirector.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(redirector))
    launched = launch.ensure_engine(home, tied=True)
    launched.process.stdin.close()
    assert launched.endpoint.pid != launched.process.pid
    assert launched.process.wait(60) == 0
