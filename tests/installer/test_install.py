"""Installing for a user, upgrading and uninstalling, with this environment's `remory` standing in for the bundle's."""

import configparser
import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.served import wait_for

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def bundle(tmp_path, monkeypatch):
    user = tmp_path / "Zoë 100% $home"
    user.mkdir()
    monkeypatch.setenv("HOME", str(user))
    folder = tmp_path / "bundle"
    shutil.copytree(ROOT / "resources", folder / "_internal/remory_desktop/resources")
    for name in ("bundle/install", "user.sh"):
        shutil.copy(ROOT / "installer" / name, folder)
    (folder / "remory").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m remory "$@"\n')
    (folder / "remory").chmod(0o755)
    return folder


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)


def test_install_upgrade_and_uninstall_keep_the_vault_and_leave_nothing_else(bundle, home):
    local = Path.home() / ".local"
    (bundle / "outdated").touch()
    assert run(bundle / "install").returncode == 0
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(local / "share/applications/app.remory.Remory.desktop", encoding="utf-8")
    assert entry["Desktop Entry"]["Exec"].endswith('/Zoë 100%% \\\\$home/.local/lib/remory/bundle/remory" window')
    assert (local / "share/icons/hicolor/scalable/apps/remory.svg").exists()
    assert run(local / "bin/remory", "connect", "lm-studio", "--yes").returncode == 0

    (bundle / "outdated").unlink()
    assert run(bundle / "install").returncode == 0
    assert not list(local.rglob("outdated"))

    said = run(local / "lib/remory/bundle/install", "--uninstall").stderr.splitlines()
    assert len(said) == 2 and "lm-studio" in said[0] and str(home.folder) in said[1]
    assert [path for path in local.rglob("*") if not path.is_dir()] == []
    assert home.vault.exists()
    assert not any(
        each["connected"] for each in json.loads(run(bundle / "remory", "connect", "--json").stdout)["clients"]
    )


@pytest.mark.parametrize("app", ["true", "false"])
def test_an_upgrade_starts_the_app_again_only_if_it_was_running_and_uninstalling_quits_it(bundle, monkeypatch, app):
    monkeypatch.setenv("DISPLAY", ":stand-in")
    calls = bundle.parent / "calls"
    (bundle / "remory").write_text(f"""#!/bin/sh
        echo "${{1:-start}}" >> {shlex.quote(str(calls))}
        [ "$1" != connect ] || echo '{{"client": "codex", "connected": true}}'
        [ "$1" != quit ] || echo '{{"app": {app}}}'
    """)
    (login := Path.home() / ".config/autostart").mkdir(parents=True)
    (login / "remory.desktop").touch()
    said = run(bundle / "install").stderr
    assert "remory connect codex" in said and "Another copy starts at login" in said
    said = run(bundle / "install").stderr
    assert ("started it again" in said) == (app == "true") and "codex" not in said
    wait_for(lambda: ("start" in calls.read_text()) == (app == "true"), "the app to start")
    run(bundle / "install", "--uninstall")
    assert calls.read_text().split()[-2:] == ["disconnect", "quit"]


def test_another_installers_command_is_left_alone(bundle):
    theirs = Path.home() / ".local/bin/remory"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("from pipx")
    refused = run(bundle / "install")
    assert refused.returncode == 1 and "not this installer's" in refused.stderr
    run(bundle / "install", "--uninstall")
    assert theirs.read_text() == "from pipx"
