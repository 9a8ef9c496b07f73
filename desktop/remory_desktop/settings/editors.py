"""One setting's row, with the editor that suits its type."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QPlainTextEdit

from remory.base.unicode import well_formed
from remory.errors import InvalidInput, RemoryError
from remory.operations.settings import SettingInfo, SettingValues
from remory_desktop.error_text import without_commands
from remory_desktop.settings.names import EVERYDAY, english_choice, english_help, english_name, translated
from remory_desktop.shortcut.editor import ShortcutEditor
from remory_desktop.shortcut.global_shortcut import GlobalShortcut
from remory_desktop.widgets.banner import Banner
from remory_desktop.widgets.cards import Row
from remory_desktop.widgets.controls import Button, ComboBox, SecretField, Switch, set_tip
from remory_desktop.widgets.paths import ask_for_path

_PROSE = ("context.identity", "context.guidance")


class SettingRow(Row):
    edited = Signal(object)
    """The new value, or None for the default."""

    def __init__(self, setting: SettingInfo) -> None:
        self.setting = setting
        self.name = translated(english_name(setting.key))
        super().__init__(self.name, without_commands(translated(english_help(setting))).replace("`", ""))
        set_tip(self.title, "" if setting.key in EVERYDAY else setting.key)
        self.problem = Banner()
        self.reset = Button(role="flat", icon="reset")
        self.reset.setAccessibleName(self.tr("Reset {setting}").format(setting=self.name))
        set_tip(self.reset, self.tr("Remove it") if setting.secret else self.tr("Back to the default"))
        policy = self.reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.reset.setSizePolicy(policy)
        self.reset.clicked.connect(self._reset)
        self.line.addWidget(self.reset)
        self._build()
        self.column.addWidget(self.problem)

    def show_values(self, settings: SettingValues) -> None:
        key = self.setting.key
        value = settings.secret_configured[key] if self.setting.secret else settings.values[key]
        is_plain = key in EVERYDAY and (self.setting.type == "boolean" or bool(self.setting.choices))
        self.reset.setVisible(value if self.setting.secret else value != self.setting.default and not is_plain)
        if self.problem.isHidden():  # what was refused stays, to be mended
            self._show(value)

    def refuse(self, error: RemoryError) -> None:
        self.problem.report(error)

    def _reset(self) -> None:
        self.problem.clear()
        self.edited.emit(None)

    def _build(self) -> None:
        raise NotImplementedError

    def _show(self, value: Any) -> None:
        raise NotImplementedError


class _SwitchRow(SettingRow):
    def _build(self) -> None:
        self.editor = Switch(self.name)
        self.editor.clicked.connect(lambda on: self.edited.emit(on))
        self.line.addWidget(self.editor)

    def _show(self, value: bool) -> None:
        self.editor.setChecked(value)

    def refuse(self, error: RemoryError) -> None:
        super().refuse(error)
        self.editor.toggle()


class _ChoiceRow(SettingRow):
    def _build(self) -> None:
        self.editor = ComboBox(self.name, {translated(english_choice(each)): each for each in self.setting.choices})
        self.editor.activated.connect(lambda: self.edited.emit(self.editor.currentData()))
        self.line.addWidget(self.editor)

    def _show(self, value: str) -> None:
        if not self.editor.view().isVisible():
            self.editor.choose(value)


class _TextRow(SettingRow):
    def _build(self) -> None:
        self._make_editor(QLineEdit())
        field = QHBoxLayout()
        field.addWidget(self.editor)
        if self.setting.key.endswith(("file", "folder")):
            browse = Button(self.tr("Choose…"))
            browse.setAccessibleDescription(self.name)
            is_file = self.setting.key.endswith("file")
            browse.clicked.connect(lambda: ask_for_path(self, self.name, "file" if is_file else "folder", self._choose))
            field.addWidget(browse)
        self.column.addLayout(field)

    def _make_editor(self, editor: QLineEdit) -> None:
        self.editor = editor
        editor.setAccessibleName(self.name)
        editor.editingFinished.connect(self._commit)

    def _show(self, value: Any) -> None:
        if not self.editor.isModified() and self.editor.text() != str(value):
            self.editor.setText(str(value))

    def _choose(self, text: str) -> None:
        self.editor.setText(text)
        self.edited.emit(text)

    def _commit(self) -> None:
        if self.editor.isModified():
            self.editor.setModified(False)
            self._send(well_formed(self.editor.text()).strip())

    def _send(self, text: str) -> None:
        self.edited.emit(text)


class _NumberRow(_TextRow):
    def _build(self) -> None:
        self._make_editor(QLineEdit(alignment=Qt.AlignmentFlag.AlignRight))
        self.editor.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 12)
        self.line.addWidget(self.editor)

    def _show(self, value: float) -> None:
        super()._show(_number(value))

    def _send(self, text: str) -> None:
        is_whole, least, most = self.setting.type == "integer", self.setting.minimum or 0, self.setting.maximum or 0
        number, is_number = QLocale().toDouble(text)
        if is_number and least <= number <= most and (number.is_integer() or not is_whole):
            self.edited.emit(int(number) if is_whole else number)
            return
        rule = (
            self.tr("Use a whole number from {least} to {most}.")
            if is_whole
            else self.tr("Use a number from {least} to {most}.")
        )
        self.refuse(InvalidInput(rule.format(least=_number(least), most=_number(most))))


class _ScheduleRow(_TextRow):
    """Edits a schedule as an hour of the day, so that most people need never see a cron expression."""

    def _build(self) -> None:
        daily = self.tr("Every day at {hour:02}:00")
        hours: dict[str, object] = {daily.format(hour=hour): f"0 {hour} * * *" for hour in range(24)}
        self.hour = ComboBox(self.name, hours | {self.tr("A cron expression"): ""})
        self.hour.activated.connect(self._pick)
        self.line.addWidget(self.hour)
        self._make_editor(QLineEdit())
        self.column.addWidget(self.editor)
        self._stored: str | None = None

    def _show(self, value: str) -> None:
        super()._show(value)
        if value != self._stored:
            self._stored = value
            self.hour.choose(value if self.hour.findData(value) >= 0 else "")
            self.editor.setVisible(not self.hour.currentData())

    def _pick(self) -> None:
        self.editor.setVisible(not self.hour.currentData())
        if self.hour.currentData():
            self._choose(self.hour.currentData())
        else:
            self.editor.setFocus()


class ShortcutRow(SettingRow):
    def _build(self) -> None:
        self.editor, self.trouble = ShortcutEditor(self.name), Banner()
        self.editor.chosen.connect(lambda keys: self.edited.emit(keys))
        self.line.addWidget(self.editor)
        self.column.addWidget(self.trouble)

    def _show(self, value: str) -> None:
        self.editor.show_keys(value)

    def follow(self, shortcut: GlobalShortcut) -> None:
        """Says so whenever the desktop refuses the keys."""
        self._shortcut = shortcut
        self.editor.chosen.connect(shortcut.retry)
        shortcut.changed.connect(self._show_trouble)
        self._show_trouble()

    def _show_trouble(self) -> None:
        if problem := self._shortcut.problem:
            self.trouble.say(problem.message, problem.hint, tone="warning")
        elif self._shortcut.is_desktops_choice:
            self.trouble.say(self.tr("Your desktop has set it to: {keys}").format(keys=self._shortcut.name))
        else:
            self.trouble.clear()


class _SecretRow(_TextRow):
    def _build(self) -> None:
        self._make_editor(SecretField(self.name))
        self.column.addWidget(self.editor)

    def _show(self, value: bool) -> None:
        self.editor.setPlaceholderText(
            self.tr("Saved, and never shown. Type to replace it") if value else self.tr("Not set")
        )

    def _send(self, text: str) -> None:
        self.editor.setText("")
        if text:
            self.edited.emit(text)


class _Lines(QPlainTextEdit):
    left = Signal()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.left.emit()


class _LinesRow(SettingRow):
    def _build(self) -> None:
        self.editor = _Lines(tabChangesFocus=True)
        self.editor.setAccessibleName(self.name)
        self.editor.setFixedHeight(self.fontMetrics().height() * 4 + 20)
        advice = {"list": self.tr("One on each line"), "texts": self.tr("One on each line, as name: text")}
        self.editor.setPlaceholderText(advice.get(self.setting.type, ""))
        self.editor.left.connect(self._commit)
        self.column.addWidget(self.editor)

    def _show(self, value: str | list[str] | dict[str, str]) -> None:
        if isinstance(value, dict):  # a text's further lines are indented
            value = [f"{name}: {text}".replace("\n", "\n  ") for name, text in value.items()]
        text = value if isinstance(value, str) else "\n".join(value)
        if not self.editor.document().isModified() and text != self.editor.toPlainText():
            self.editor.setPlainText(text)

    def _commit(self) -> None:
        if not self.editor.document().isModified():
            return
        self.editor.document().setModified(False)
        text = well_formed(self.editor.toPlainText())
        if self.setting.type == "text":
            self.edited.emit(text)
        elif self.setting.type == "list":
            self.edited.emit([line.strip() for line in text.split("\n") if line.strip()])
        else:
            entries = [line.partition(":") for line in text.replace("\n  ", "\r").split("\n") if line.strip()]
            if all(name.strip() and colon for name, colon, _ in entries):
                self.edited.emit({name.strip(): value.strip().replace("\r", "\n") for name, _, value in entries})
            else:
                self.refuse(InvalidInput(self.tr("Start each line with a name and a colon.")))


def row_for(setting: SettingInfo) -> SettingRow:
    make: Callable[[SettingInfo], SettingRow] = _TextRow
    if setting.secret:
        make = _SecretRow
    elif setting.key == "shortcut":
        make = ShortcutRow
    elif setting.key.endswith("cron"):
        make = _ScheduleRow
    elif setting.choices:
        make = _ChoiceRow
    elif setting.type == "boolean":
        make = _SwitchRow
    elif setting.type in ("integer", "number"):
        make = _NumberRow
    elif setting.type != "text" or setting.key in _PROSE:
        make = _LinesRow
    return make(setting)


def _number(value: float) -> str:
    return QLocale().toString(float(value), "f", QLocale.FloatingPointPrecisionOption.FloatingPointShortest.value)
