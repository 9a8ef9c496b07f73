import re

import pytest
from PySide6.QtCore import Qt

from remory.engine.features import FEATURES
from remory.models import files
from remory.models.files import BASE_FOLDER
from remory_desktop.settings.endpoint_dialog import EndpointDialog
from remory_desktop.settings.names import EVERYDAY
from remory_desktop.vault.key_dialogs import PassphraseDialog, RotateDialog
from remory_desktop.vault.recovery_dialog import RecoveryDialog
from remory_desktop.vault.restore_dialog import RestoreDialog
from remory_desktop.widgets.theme import Colours, current_theme, load_theme, set_theme
from tests.desktop.driving import (
    choose_path,
    click,
    faults_of,
    listed,
    pick,
    press,
    settle,
    shown_dialog,
    text_in_any_widget,
    type_in,
    until,
)
from tests.support.chat import ScriptedChat


@pytest.fixture
def page(quick_window):
    quick_window.commands.go("settings")
    return quick_window.workspace.settings


def row_of(page, key):
    page.show_subject(key)
    return until(lambda: page.found.rows.get(key) if all(key in each for each in page.found.rows) else None)


def test_a_dozen_choices_are_in_plain_words_and_the_rest_under_advanced_and_all_can_be_searched_for(page, quick_window):
    until(lambda: page.everyday.rows.keys() == EVERYDAY.keys())
    seen = [*page.everyday.rows]
    assert {"shortcut", "lock_with_screen"} <= set(seen) and len(seen) <= 12
    page.show_subject("downloads")
    until(lambda: page.downloads.rows)
    shown = text_in_any_widget(page.everyday) + text_in_any_widget(page.downloads)
    assert not re.search(r"BM25|cron|scope|token|granite|Qwen|GGUF|\w_\w", shown) and faults_of(page) == []
    page.show_subject("advanced")
    for number in range(page.groups.count()):
        page.groups.setCurrentIndex(number)
        until(lambda: not page.advanced.filling.isActive())
        settle(quick_window)
        seen += page.advanced.rows
        assert faults_of(page) == [] and "`remory" not in text_in_any_widget(page)
    assert sorted(seen) == sorted(FEATURES.settings)
    page.search.setText("HOOK gives timeout")
    until(lambda: list(page.found.rows) == ["recall.safety.timeout_ms"])
    page.search.setText("no such thing")
    until(page.nothing.isVisible)


def test_the_theme_is_found_applied_at_once_and_kept(page, qapp, home):
    page.show_subject("export")
    until(page.backups.isVisible)
    page.show_subject("dark")
    until(lambda: page.computer.isVisible() and page.nothing.isHidden() and not page.backups.isVisible())
    pick(page.computer.theme, "dark")
    try:
        until(lambda: Colours.current().base.lightnessF() < 0.5 and Colours.current().base.name() in qapp.styleSheet())
        settle(page)
        set_theme("light")
        load_theme(home)
        assert current_theme() == "dark"
    finally:
        set_theme("system")


def test_each_type_is_applied_at_once_refused_clearly_and_reset(page, engine):
    def stored(key):
        return engine.call("settings")["values"][key]

    row = row_of(page, "context.max_tokens")
    for wrong in ("many", "7", "900.5"):
        type_in(row.editor, wrong)
        assert "whole number from 50" in row.problem.message.text()
    type_in(row.editor, "1200")
    click(row.reset)
    until(lambda: row.editor.text() == "2500" and row.reset.isHidden() and row.problem.isHidden())
    engine.call("change_settings", patch={"context.max_tokens": 70})
    until(lambda: row.editor.text() == "70")

    row = row_of(page, "context.clients")
    type_in(row.editor, "no name here")
    assert "colon" in row.problem.message.text()
    type_in(row.editor, "codex: Be brief: very\n  and kind")
    until(lambda: stored("context.clients") == {"codex": "Be brief: very\nand kind"})

    row = row_of(page, "backup.cron")
    pick(row.hour, "0 22 * * *")
    until(lambda: stored("backup.cron") == "0 22 * * *")
    pick(row.hour, "")
    type_in(row.editor, "whenever")
    until(row.problem.isVisible)
    assert row.editor.text() == "whenever" and stored("backup.cron") == "0 22 * * *"

    row = row_of(page, "shortcut")
    click(row.editor)
    press(Qt.Key.Key_M, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
    until(lambda: stored("shortcut") == row.editor.text() == "Ctrl+Alt+M")

    click(row_of(page, "backup.enabled").editor)
    until(lambda: stored("backup.enabled") is False)

    row = row_of(page, "backup.webdav.password")
    type_in(row.editor, "hunter2")
    until(lambda: "Saved" in row.editor.placeholderText())
    assert "hunter2" not in text_in_any_widget()
    click(row.reset)
    until(lambda: not engine.call("settings")["secret_configured"]["backup.webdav.password"])


def test_the_former_default_embedder_is_offered_its_successor(page, quick_window, engine, models, home, monkeypatch):
    (home.models / "embedder").mkdir(parents=True)
    (home.models / BASE_FOLDER).symlink_to(models / BASE_FOLDER)
    (former := home.models / "embedder/former.gguf").write_bytes(b"GGUF")
    monkeypatch.setattr(files, "FORMER_EMBEDDER", files.fingerprint(former))
    engine.call("retry_jobs")
    page.show_subject("models")
    row = until(lambda: page.models.rows.get("embedder"))
    assert row.install.text().strip() == "Update" and "Newer: granite" in row.facts.text()
    assert page.models.rows["reader"].install.text().strip() == "Install"
    banner = until(lambda: quick_window.workspace.notices.banners.get("newer_embedder"))
    assert banner.message.text().startswith("A newer search model")


def test_a_model_is_installed_from_a_file_and_a_wrong_file_is_explained(page, quick_window, models, home):
    click(quick_window.workspace.notices.banners["no_embedder"].button)
    assert "MB" in until(lambda: page.downloads.rows.get("embedder")).install.text()
    page.show_subject("models")
    row = until(lambda: page.models.rows.get("embedder"))
    (wrong := home.folder.parent / "wrong.gguf").write_text("not a model")
    click(row.file)
    choose_path(quick_window, wrong)
    until(lambda: "not a GGUF file" in row.problem.message.text())
    assert "`" not in row.problem.hint.text()
    click(row.file)
    choose_path(quick_window, next((models / "embedder").glob("*.gguf")))
    until(lambda: row.chip.text() == "In use" and quick_window.workspace.notices.banners["no_embedder"].isHidden())


def test_an_endpoint_is_marked_if_remote_and_checked_and_can_be_insisted_on(reader, page, quick_window):
    page.show_subject("models")
    offer = until(lambda: page.models.rows.get("chat"))
    assert "never been run" in offer.tasks.text()
    click(offer.endpoint)
    dialog = shown_dialog(quick_window, EndpointDialog)
    dialog.address.setText("https://models.example/v1")  # only typed: nothing is sent to it
    assert "leave this computer for models.example" in dialog.remote.message.text()
    with ScriptedChat(lambda prompt: {}) as chat:
        dialog.address.setText(chat.url)
        dialog.model.setText(chat.model)
        assert dialog.remote.isHidden()
        click(dialog.confirm)
        row = until(lambda: page.models.rows.get("chat own"))
        click(row.insist)
        until(lambda: row.chip.text() == "In use")
        assert "Passed in Chinese: no task" in row.tasks.text() and row.remote.isHidden()
        chat.asked.clear()
        click(row.check)
        until(chat.asked.is_set)
        click(row.off)
        until(row.use.isVisible)


def test_a_backup_is_made_verified_and_restored_and_the_keys_are_changed(page, quick_window, engine):
    window, backups = quick_window, page.backups
    engine.remember("Before the backup")
    page.show_subject("backup")
    click(backups.back_up)
    (row,) = until(lambda: backups.rows).values()
    click(backups.verify)
    until(lambda: backups.outcome.message.text() == "The vault is sound.")

    engine.remember("After the backup")
    click(row.line.itemAt(1).widget())
    dialog = shown_dialog(window, RestoreDialog)
    until(lambda: "taken back: 1" in dialog.warning.message.text())
    assert len(engine.listed()) == 2 and dialog.focusWidget() is dialog.cancel
    click(dialog.confirm)
    until(dialog.confirm.isHidden)
    click(dialog.cancel)
    until(lambda: window.workspace).go("memories")
    until(lambda: listed(window.workspace.memories) == ["Before the backup"])

    window.commands.go("settings", "backup")
    click(window.workspace.settings.backups.passphrase)
    dialog = shown_dialog(window, PassphraseDialog)
    type_in(dialog.fields.passphrase, "a newer passphrase")
    type_in(dialog.fields.repeated, "a newer passphrase")
    until(window.workspace.feedback.isVisible)

    old_key = engine.call("recovery_key", saved=True)["recovery_key"]
    click(window.workspace.settings.backups.rotate)
    dialog = shown_dialog(window, RotateDialog)
    dialog.passphrase.setText("a newer passphrase")
    click(dialog.new_recovery_key)
    click(dialog.confirm)
    until(lambda: dialog.show_key.isVisible() and window.workspace)
    click(dialog.show_key)
    shown = until(lambda: shown_dialog(window, RecoveryDialog).key.text().strip())
    assert old_key != shown == engine.call("recovery_key")["recovery_key"]
