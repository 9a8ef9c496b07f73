"""The shortcut on macOS, as a hot key. The library cannot tell whether the keys are taken."""

from quickmachotkey import constants, mask, quickHotKey

from remory_desktop.shortcut.binding import Keys, Reports

# On a Mac, Qt's Ctrl is the Command key.
_MODIFIERS = {"Meta": "controlKey", "Ctrl": "cmdKey", "Alt": "optionKey", "Shift": "shiftKey"}


class HotKey:
    def __init__(self, keys: Keys, reports: Reports) -> None:
        key = getattr(constants, f"kVK_ANSI_{keys.key}" if len(keys.key) == 1 else f"kVK_{keys.key}")
        modifiers = mask(*(getattr(constants, _MODIFIERS[name]) for name in keys.modifiers))
        self._handler = quickHotKey(virtualKey=key, modifierMask=modifiers)(lambda: reports.pressed.emit(""))
        reports.bound.emit("")

    def close(self) -> None:
        self._handler.unregister()
