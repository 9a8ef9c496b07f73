"""The shortcut on Wayland, through the desktop portal. The desktop asks the person once, and may choose other keys."""

import contextlib
from typing import Any

from jeepney import DBusErrorResponse

from remory.base.dbus import Bus, BusListener
from remory_desktop.assets import APP_ID
from remory_desktop.shortcut.binding import Keys, Refusal, Reports

_NAME, _PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
_SHORTCUTS = (_NAME, _PATH, "org.freedesktop.portal.GlobalShortcuts")
_REGISTRY = (_NAME, _PATH, "org.freedesktop.host.portal.Registry")
_MODIFIERS = {"Meta": "LOGO", "Ctrl": "CTRL", "Alt": "ALT", "Shift": "SHIFT"}


class PortalShortcut(BusListener):
    """One session of the portal, which ends with the connection."""

    def __init__(self, keys: Keys, description: str, reports: Reports) -> None:
        self._trigger = "+".join([*map(_MODIFIERS.__getitem__, keys.modifiers), keys.keysym_name])
        self._description, self._reports = description, reports
        super().__init__("SESSION", self._listen, lambda: reports.refused.emit(Refusal.UNSUPPORTED))

    def _listen(self, bus: Bus) -> None:
        with contextlib.suppress(DBusErrorResponse):  # older portals have no registry, and need none
            bus.call(_REGISTRY, "Register", "sa{sv}", APP_ID, {})
        bus.subscribe(sender=_NAME)
        created = _request(bus, "CreateSession", "a{sv}", session_handle_token="quick")
        if "session_handle" not in created:
            self._reports.refused.emit(Refusal.UNSUPPORTED)
            return
        session = created["session_handle"][1]
        # A desktop heeds the preferred keys only for an id that it has not seen.
        name = f"quick-{self._trigger.lower().replace('+', '-')}"
        wanted = {"description": ("s", self._description), "preferred_trigger": ("s", self._trigger)}
        bound = _request(bus, "BindShortcuts", "oa(sa{sv})sa{sv}", session, [(name, wanted)], "")
        self._report(bound.get("shortcuts", ("", []))[1])
        while True:
            match bus.next_signal()[1:]:
                case "Activated", (about, _, _, options) if about == session:
                    self._reports.pressed.emit(options.get("activation_token", ("s", ""))[1])
                case "ShortcutsChanged", (about, shortcuts) if about == session:
                    self._report(shortcuts)
                case "Closed", _:
                    self._report([])

    def _report(self, shortcuts: list[tuple[str, dict[str, Any]]]) -> None:
        if shortcuts:
            self._reports.bound.emit(shortcuts[-1][1].get("trigger_description", ("s", ""))[1])
        else:
            self._reports.refused.emit(Refusal.DECLINED)


def _request(bus: Bus, method: str, signature: str, *arguments: object, **options: str) -> dict[str, Any]:
    """Calls a method, waits for as long as the person takes to answer, and returns the results."""
    variants = {name: ("s", value) for name, value in {**options, "handle_token": method}.items()}
    (handle,) = bus.call(_SHORTCUTS, method, signature, *arguments, variants)
    while (signal := bus.next_signal()).path != handle:
        pass
    return dict(signal.values[1])
