import ast
from pathlib import Path
from string import Formatter

import pytest
from PySide6.QtWidgets import QDialogButtonBox

import remory
from remory.errors import Conflict, InvalidInput, NeedsPassphrase, RemoryError
from remory.store.os_keyring import KeyringUnusable
from remory_desktop.engine_sentences import WORDINGS
from remory_desktop.error_text import cause_and_remedy
from remory_desktop.language import set_language
from tests.desktop.driving import text_in_any_widget, until
from tests.desktop.translations import AREAS, texts_in, translated_in


def placeholders(text):
    return sorted(name for _, name, _, _ in Formatter().parse(text) if name is not None)


@pytest.mark.parametrize("area", AREAS)
def test_every_text_has_its_chinese_and_none_is_left_over(area):
    translated, remedy = translated_in(area), f"run python -m tests.desktop.translations {area}"
    assert {key for key, text in translated.items() if text} == texts_in(area) == translated.keys(), remedy
    for (context, source), text in translated.items():
        assert context.startswith("setting ") or placeholders(text) == placeholders(source), source


def test_the_engine_still_has_each_id_that_the_windows_know():
    modules = [ast.parse(path.read_text(encoding="utf-8")) for path in Path(remory.__file__).parent.rglob("*.py")]
    literals = {node.value for module in modules for node in ast.walk(module) if isinstance(node, ast.Constant)}
    assert WORDINGS.keys() - literals == set()
    assert [key for key, wording in WORDINGS.items() if not set(placeholders(wording)) <= set(placeholders(key))] == []


def test_a_parameter_is_shown_as_it_is(qapp):
    path = "/a/{b}. Run `remory verify`. Wrong passphrase."
    sent = InvalidInput("{path} is not a Remory backup.", path=path).to_json(templates=True)
    set_language("zh")
    cause, _ = cause_and_remedy(RemoryError.from_json(sent))
    assert path in cause and "备份" in cause


def test_an_error_never_sends_the_owner_to_a_terminal(qapp):
    locked = NeedsPassphrase(
        "The vault is locked: {reason}.",
        "Run `remory unlock`; without the keyring it takes the recovery key.",
        reason=KeyringUnusable("the keyring is locked"),
    )
    unknown = Conflict("The {gears} are jammed.", "Oil them. Then run `remory spin --hard`.")
    assert cause_and_remedy(locked) == (locked.message, "Try the keyring again, or type your recovery key.")
    assert cause_and_remedy(unknown) == ("The {gears} are jammed.", "Oil them.")
    set_language("zh")
    assert cause_and_remedy(locked) == ("记忆库已锁定：密钥环已锁定。", "请重试系统密钥环，或输入恢复密钥。")
    assert cause_and_remedy(unknown) == ("现在无法这样做。", "The {gears} are jammed. Oil them.")


def test_the_window_follows_the_system_and_then_the_setting(request, served, monkeypatch):
    served.call("lock")
    monkeypatch.setenv("LANGUAGE", "zh_CN")
    window = request.getfixturevalue("unstarted_window")
    request.getfixturevalue("session").start()
    until(window.unlock_page.isVisible)
    assert window.unlock_page.heading.text() == "Remory 已锁定"
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    assert box.buttons()[0].text() == "取消"

    served.call("unlock", secret="correct horse battery")
    until(lambda: window.workspace).go("forgotten")
    served.call("change_settings", patch={"language": "en"})
    until(lambda: "No memories" in text_in_any_widget() and "记忆" not in text_in_any_widget(window))
    assert window.workspace.forgotten.isVisible() and window.commands.lock.text() == "&Lock"
