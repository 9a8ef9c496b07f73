"""Locking with the screen. One private bus stands for both the session's and the system's."""

import time

import pytest

from tests.support.bus import BusService
from tests.support.desktop import Keyring
from tests.support.engine import InProcess
from tests.support.served import wait_for

OURS, THEIRS = "/org/freedesktop/login1/session/_32", "/org/freedesktop/login1/session/_37"
SESSION, PROPERTIES = "org.freedesktop.login1.Session", "org.freedesktop.DBus.Properties"


class Logind(BusService):
    def GetSession(self, name):
        return "o", (OURS,)


def screen_saver(desktop, is_active):
    return "/ScreenSaver", f"org.{desktop}.ScreenSaver", "ActiveChanged", "b", is_active


def locked_hint(is_locked):
    return OURS, PROPERTIES, "PropertiesChanged", "sa{sv}as", SESSION, {"LockedHint": ("b", is_locked)}, []


@pytest.fixture
def logind(tmp_path, monkeypatch):
    with Keyring(tmp_path / "keyring") as keyring:
        address = keyring.env["DBUS_SESSION_BUS_ADDRESS"]
        for name in ("DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"):
            monkeypatch.setenv(name, address)
        monkeypatch.delenv("REMORY_PASSPHRASE")
        with Logind(address, "org.freedesktop.login1") as service:
            yield service


def test_a_keyring_vault_locks_with_the_screen_and_waits_for_its_owner(logind):
    def phase_after(*signals):
        for signal in signals:
            logind.emit(*signal)
        time.sleep(0.2)
        return engine.engine.phase

    with InProcess(serving=True) as engine:
        assert phase_after(screen_saver("gnome", True)) == "open" and not logind.calls, "it is off by default"
        engine.call("change_settings", patch={"lock_with_screen": True})
        for signal in (screen_saver("freedesktop", True), (OURS, SESSION, "Lock"), locked_hint(True)):
            engine.call("unlock")
            wait_for(lambda: logind.calls and logind.calls.pop(), "it to listen")
            assert phase_after((THEIRS, SESSION, "Lock"), screen_saver("gnome", False), locked_hint(False)) == "open"
            wait_for(lambda signal=signal: phase_after(signal) == "locked", "the lock")
        assert phase_after((OURS, SESSION, "Unlock"), screen_saver("freedesktop", False)) == "locked"
    with InProcess() as engine:
        assert engine.agent().refusal("recall", query="anything").code == "locked"


def test_it_says_so_when_it_cannot_follow_the_screen(monkeypatch, tmp_path):
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={tmp_path}/no-bus")
    with InProcess(serving=True) as engine:
        engine.call("change_settings", patch={"lock_with_screen": True})
        wait_for(lambda: "screen_lock" in [notice["code"] for notice in engine.call("status")["notices"]], "the notice")
