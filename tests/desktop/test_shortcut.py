"""The shortcut through a stand-in for the desktop portal. `test_one_key.py` has it on a real X server."""

import pytest

from tests.desktop.driving import until
from tests.support.bus import BusService
from tests.support.desktop import Keyring

PATH, SESSION = "/org/freedesktop/portal/desktop", "/org/freedesktop/portal/desktop/session/1_1/quick"


class Portal(BusService):
    grants = True

    def CreateSession(self, options):
        return self._respond(0, {"session_handle": ("s", SESSION)})

    def BindShortcuts(self, session, shortcuts, parent, options):
        ((self.name, wanted),) = shortcuts
        self.trigger = wanted["preferred_trigger"][1]
        bound = [(self.name, {"trigger_description": ("s", "Super+R")})]
        return self._respond(0, {"shortcuts": ("a(sa{sv})", bound)}) if self.grants else self._respond(1, {})

    def press(self, session=SESSION, token="token"):
        values = (session, self.name, 0, {"activation_token": ("s", token)})
        self.emit(PATH, "org.freedesktop.portal.GlobalShortcuts", "Activated", "osta{sv}", *values)

    def _respond(self, outcome, results):
        request = f"{PATH}/request/1_1/t{len(self.calls)}"
        self.emit(request, "org.freedesktop.portal.Request", "Response", "ua{sv}", outcome, results)
        return "o", (request,)


@pytest.fixture
def bus(tmp_path, monkeypatch):
    with Keyring(tmp_path / "keyring") as keyring:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", keyring.env["DBUS_SESSION_BUS_ADDRESS"])
        monkeypatch.setenv("WAYLAND_DISPLAY", "no-display")
        yield keyring.env["DBUS_SESSION_BUS_ADDRESS"]


def test_on_wayland_the_portal_gives_the_keys_or_the_reason_is_told(quick_window, engine, session, bus, request):
    shortcut, tokens = quick_window.commands.shortcut, []
    request.addfinalizer(shortcut.close)
    shortcut.pressed.connect(tokens.append)
    shortcut.start()
    session.changed.emit(session.snapshot)
    assert "remory quick" in until(lambda: shortcut.problem).hint

    with Portal(bus, "org.freedesktop.portal.Desktop") as portal:
        shortcut.retry("Ctrl+Alt+Space")
        until(lambda: quick_window.commands.quick.text().endswith("\tSuper+R"))
        assert portal.calls[0] == ("Register", ("app.remory.Remory", {})) and portal.trigger == "CTRL+ALT+space"
        portal.press(session=f"{SESSION}_of_another", token="other")
        portal.press()
        assert until(lambda: tokens) == ["token"]

        portal.grants = False
        engine.call("change_settings", patch={"shortcut": "Meta+Shift+K"})
        assert until(lambda: shortcut.problem).message == "The desktop has not given Meta+Shift+K to Remory."
        assert portal.trigger == "LOGO+SHIFT+k"


@pytest.mark.parametrize("keys", ["K", "Shift+K", "Space", "Ctrl+", "Ctrl+Alt", "Ctrl+K, Ctrl+L"])
def test_keys_that_would_get_in_the_way_of_typing_are_refused(engine, keys):
    assert "`shortcut` must be" in engine.refusal("change_settings", patch={"shortcut": keys}).message
