import os
import plistlib
import subprocess
from pathlib import Path

import pytest

from remory.base.home import Home
from remory.errors import StorageError
from remory_desktop.agents.dialogs import AccessDialog
from remory_desktop.autostart import Xdg, autostart
from remory_desktop.first_run.guide import opens_by_itself
from remory_desktop.vault.restore_dialog import RestoreDialog
from tests.desktop.driving import (
    choose_path,
    click,
    faults_of,
    listed,
    pick,
    shown_dialog,
    text_in_any_widget,
    type_in,
    until,
)
from tests.support.engine import InProcess
from tests.support.served import wait_for


def test_the_guide_is_only_on_offer_with_a_passphrase_set_and_sets_everything_up(
    quick_window, engine, session, home, monkeypatch
):
    window = quick_window
    (Path.home() / ".codex/sessions").mkdir(parents=True)
    assert window.guide is None and window.workspace.isVisible()
    monkeypatch.delenv("REMORY_PASSPHRASE")
    assert opens_by_itself(session.snapshot, home)
    click(window.workspace.get_started)
    guide = window.guide

    def go_on():
        assert faults_of(guide) == []
        click(guide.next)

    go_on()
    assert until(lambda: guide.key.key.text().strip()) == engine.call("recovery_key")["recovery_key"]
    click(guide.key.saved)
    until(lambda: engine.call("recovery_key")["saved"])
    go_on()
    assert list(until(lambda: guide.models.rows)) == ["embedder", "chat"]
    go_on()
    row = until(lambda: guide.connections.client_rows.get("codex"))
    click(row.start)
    click(shown_dialog(window, AccessDialog).confirm)
    until(lambda: "/hooks" in row.note.text())
    go_on()
    click(until(lambda: guide.sources.rows.get("codex")).switch)
    pick(guide.sources.keep, 30)
    until(lambda: session.setting("sessions.ttl_days") == 30 and session.setting("capture.sources") == ["codex"])
    go_on()
    click(guide.login.switch)
    until(autostart(home).is_enabled)
    go_on()
    assert window.workspace.isVisible() and window.workspace.get_started.isHidden()
    assert not opens_by_itself(session.snapshot, home)


def test_locking_takes_the_recovery_key_out_of_the_guide(quick_window):
    quick_window.commands.first_run.trigger()
    click(quick_window.guide.next)
    key = until(lambda: quick_window.guide.key.key.text().strip())
    quick_window.commands.lock.trigger()
    until(lambda: quick_window.unlock_page.isVisible() and key not in text_in_any_widget())


def test_a_new_computer_starts_from_a_backup(request, tmp_path, monkeypatch):
    with InProcess(Home(tmp_path / "old", tmp_path / "models")) as old:
        old.remember("From the old computer")
        backup = old.call("backup")["path"]
    passphrase = os.environ["REMORY_PASSPHRASE"]
    monkeypatch.delenv("REMORY_PASSPHRASE")
    window = request.getfixturevalue("quick_window")
    click(window.guide.welcome.restore)
    choose_path(window, backup)
    dialog = shown_dialog(window, RestoreDialog)
    until(dialog.secret.isVisible)
    type_in(dialog.secret, "not the passphrase")
    until(lambda: "Wrong passphrase" in dialog.problem.message.text())
    type_in(dialog.secret, passphrase)
    until(lambda: "1 memory" in dialog.summary.text())
    click(dialog.confirm)
    until(lambda: dialog.confirm.isHidden() and window.workspace)
    click(dialog.cancel)
    click(window.guide.skip)
    assert window.workspace.current == "home"
    window.commands.go("memories")
    until(lambda: listed(window.workspace.memories) == ["From the old computer"])


def test_the_desktop_runs_the_login_entry_whatever_its_paths_hold(qapp, tmp_path):
    awkward, heard = '/my "data" $HOME 100% \\ `记忆`', tmp_path / "heard"
    entry = Xdg("remory", ["/bin/sh", "-c", f'printf %s "$REMORY_HOME" > {heard}'], {"REMORY_HOME": awkward})
    entry.set_enabled(True)
    subprocess.run(["gio", "launch", entry.path], check=True, timeout=60)
    assert wait_for(lambda: heard.exists() and heard.read_text(), "the entry to run") == awkward
    assert entry.is_enabled()
    entry.path.write_text(entry.path.read_text() + "Hidden=true\n")
    assert not entry.is_enabled()


@pytest.mark.parametrize("system", ["linux", "darwin"])
def test_a_login_entry_names_its_vault_but_no_passphrase_and_can_be_removed(qapp, home, system):
    entry = autostart(home, system)
    entry.set_enabled(True)
    content = entry.path.read_text()
    assert str(home.folder) in content and os.environ["REMORY_PASSPHRASE"] not in content
    assert system == "linux" or plistlib.loads(content.encode())["RunAtLoad"]
    assert not autostart(Home(home.folder / "other", home.models), system).is_enabled()
    for _ in range(2):
        entry.set_enabled(False)
    assert not entry.is_enabled()
    entry.path.parent.rmdir()
    entry.path.parent.touch()
    with pytest.raises(StorageError):
        entry.set_enabled(True)
