import os

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from remory_desktop.engine.snapshot import Phase
from remory_desktop.memories.add_dialog import AddDialog
from remory_desktop.tray import Tray
from remory_desktop.vault.recovery_dialog import RecoveryDialog
from remory_desktop.vault.restore_dialog import RestoreDialog
from tests.desktop.driving import click, listed, press, text_in_any_widget, until
from tests.support.desktop import Keyring
from tests.support.engine import InProcess
from tests.support.served import Served

SECRET = "The safe is behind the heron painting"


def menu_entries(tray):
    return [action.iconText() for action in tray.menu.actions() if action.isVisible() and not action.isSeparator()]


def test_with_no_keyring_a_new_vault_asks_for_a_passphrase_twice(unstarted_window, session, home, monkeypatch):
    monkeypatch.delenv("REMORY_PASSPHRASE")
    session.start()
    click(until(lambda: unstarted_window.guide).welcome.language)
    assert unstarted_window.guide.next.text() == "继续(&T)"
    click(unstarted_window.guide.next)
    page = unstarted_window.guide.create_page
    until(page.isVisible)
    for first, second, complaint in [("short", "short", "太短"), ("long enough", "long enuogh", "不一致")]:
        page.fields.passphrase.setText(first)
        page.fields.repeated.setText(second)
        click(page.submit)
        assert complaint in page.problem.message.text()
    click(page.use_keyring)
    until(page.problem.isVisible)
    assert not home.vault.exists()
    page.fields.repeated.setText("long enough")
    click(page.submit)
    assert page.isVisible() and page.submit.text() == "正在创建记忆库…"
    until(unstarted_window.guide.key.isVisible)
    assert session.snapshot.engine.has_passphrase
    assert "long enough" not in text_in_any_widget()
    until(lambda: session.setting("language") == "zh")


def test_locking_clears_every_memory_from_the_screen_until_the_passphrase_is_typed(window, served, session):
    tray = Tray(session, window.commands)
    served.call("remember", text=SECRET)
    window.workspace.memories.search.setText("heron")
    until(lambda: window.workspace.memories.browser.detail.memory and menu_entries(tray)[0] == "Up to date")
    assert menu_entries(tray) == [
        "Up to date",
        "Ask or note",
        "Search memories",
        "Review",
        "Dream now",
        "Pause capture",
        "Snooze notifications",
        "Save your recovery key",
        "Lock",
        "Settings",
        "Quit Remory",
    ]
    window.commands.save_recovery_key.trigger()
    recovery_key = until(lambda: window.findChild(RecoveryDialog).key.text().strip())
    window.commands.add.trigger()
    window.findChild(AddDialog).text.setPlainText("A draft about the heron")

    window.commands.lock.trigger()
    page = window.unlock_page
    until(lambda: page.isVisible() and "heron" not in text_in_any_widget())
    assert recovery_key not in text_in_any_widget()
    assert tray.state == "locked"
    assert menu_entries(tray) == ["Locked", "Open Remory", "Unlock", "Quit Remory"]
    assert not window.commands.add.isEnabled()

    window.hide()
    tray.icon.activated.emit(QSystemTrayIcon.ActivationReason.Trigger)
    until(page.secret.hasFocus)
    QTest.keyClicks(page.secret, "not the passphrase")
    press(Qt.Key.Key_Return)
    until(page.problem.isVisible)
    assert page.problem.message.text() and page.problem.hint.text()
    QTest.keyClicks(page.secret, os.environ["REMORY_PASSPHRASE"])
    press(Qt.Key.Key_Return)
    until(lambda: window.workspace and listed(window.workspace.memories) == [SECRET])
    assert page.secret.text() == ""


def test_notices_offer_their_remedies_and_the_recovery_key_is_urged_until_saved(window, served):
    banners = window.workspace.notices.banners
    assert banners["no_embedder"].button.text() == "See models" and "`remory" not in text_in_any_widget()

    click(banners["recovery_key"].button)
    dialog = window.findChild(RecoveryDialog)
    click(dialog.copy)
    assert QApplication.clipboard().text() == served.call("recovery_key")["recovery_key"]
    QApplication.clipboard().clear()
    assert banners["recovery_key"].isVisible()
    click(dialog.confirm)
    until(banners["recovery_key"].isHidden)
    assert not window.commands.save_recovery_key.isVisible()
    assert served.call("recovery_key")["saved"]


def test_the_keyring_unlocks_with_one_click_and_the_recovery_key_once_it_is_lost(
    unstarted_window, session, home, tmp_path, monkeypatch
):
    window, page = unstarted_window, unstarted_window.unlock_page
    with Keyring(tmp_path / "keyring") as keyring, Served(home, keyring.env) as served:
        recovery_key = served.call("recovery_key")["recovery_key"]
        served.call("lock")
        session.start()
        until(page.isVisible)
        assert page.secret.isHidden()
        window.commands.unlock.trigger()
        until(lambda: window.workspace)
    until(lambda: session.snapshot.phase is Phase.STOPPED)

    monkeypatch.delenv("REMORY_PASSPHRASE")
    with Keyring(tmp_path / "empty-keyring") as keyring:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", keyring.env["DBUS_SESSION_BUS_ADDRESS"])
        click(window.engine_page.retry)
        until(page.secret.isVisible)
        assert session.snapshot.engine.problem in page.explanation.text()
        page.secret.setText(recovery_key)
        click(page.submit)
        until(lambda: window.workspace)


def test_a_missing_vault_offers_a_restore_that_keeps_erasures(unstarted_window, session, home):
    with InProcess() as engine:
        id = engine.remember(SECRET)
        backup = engine.call("backup")["path"]
        engine.call("erase", id=id)
    aside = home.vault.rename(home.folder / "aside")
    session.start()
    page = unstarted_window.unlock_page
    until(lambda: "is missing" in page.explanation.text())
    assert (page.restore.isHidden(), page.secret.isHidden()) == (False, True)
    aside.rename(home.vault)
    dialog = RestoreDialog(session, backup, unstarted_window)
    dialog.open()
    until(lambda: "stay erased: 1" in dialog.warning.message.text())
