"""Locking the vault when the screen locks, which a Linux desktop announces on D-Bus."""

import contextlib
import sys
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from remory.errors import RemoryError
from remory.features.admin.settings import LOCK_WITH_SCREEN
from remory.operations.vault import Notice
from remory.vault.vault import Vault
from remory.vault.workers import Service

if TYPE_CHECKING:
    from remory.base.dbus import Bus, BusListener

_SCREEN_SAVERS = ("freedesktop", "gnome", "cinnamon", "mate", "xfce")
_LOGIND = "org.freedesktop.login1"


class ScreenLock(Service):
    """Locks as the owner would, so neither the screen's unlocking nor a restart opens the vault again."""

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        self._listeners: list[BusListener] = []
        self._failed: set[str] = set()

    def start_thread(self) -> None:
        self.settings_changed()

    def settings_changed(self) -> None:
        if not self.vault.settings[LOCK_WITH_SCREEN]:
            self.close()
        elif sys.platform == "linux" and not self._listeners:
            from remory.base.dbus import BusListener

            self._failed = set()
            self._listeners = [
                BusListener("SESSION", self._follow_screen_saver, partial(self._fail, "SESSION")),
                BusListener("SYSTEM", self._follow_logind, partial(self._fail, "SYSTEM")),
            ]

    def notices(self) -> Iterator[Notice]:
        if self.vault.settings[LOCK_WITH_SCREEN] and len(self._failed) == len(self._listeners):
            yield Notice(
                code="screen_lock",
                message="Remory cannot tell when this screen locks, so it does not lock with it.",
                hint="Lock it yourself when you leave.",
            )

    def close(self) -> None:
        while self._listeners:
            self._listeners.pop().close()

    def _follow_screen_saver(self, bus: "Bus") -> None:
        for desktop in _SCREEN_SAVERS:
            bus.subscribe(interface=f"org.{desktop}.ScreenSaver", member="ActiveChanged")
        while bus.next_signal()[1:] != ("ActiveChanged", (True,)):
            pass
        self._lock()

    def _follow_logind(self, bus: "Bus") -> None:
        # "auto" is this process's session or, for a service of the user, their graphical one.
        (session,) = bus.call((_LOGIND, "/org/freedesktop/login1", f"{_LOGIND}.Manager"), "GetSession", "s", "auto")
        bus.subscribe(sender=_LOGIND, path=session)
        while True:
            match bus.next_signal()[1:]:
                case ("Lock", _) | ("PropertiesChanged", (_, {"LockedHint": (_, True)}, _)):
                    return self._lock()

    def _lock(self) -> None:
        with contextlib.suppress(RemoryError):  # a full disk refuses the marker, and the vault closes all the same
            self.vault.lock()

    def _fail(self, bus: str) -> None:
        self._failed.add(bus)
        self.vault.announce()
