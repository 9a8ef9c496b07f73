"""The notification daemon of a Linux desktop, over D-Bus. Everything here blocks."""

import contextlib
import html
import threading
from collections.abc import Callable
from queue import Queue
from typing import Any, NamedTuple

from jeepney import DBusAddress, HeaderFields, MatchRule, Message, message_bus, new_method_call
from jeepney.io.common import RouterClosed
from jeepney.io.threading import DBusRouter, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from remory.base.dbus import FAILURES
from remory_desktop.assets import APP_ID
from remory_desktop.notifications.messages import GONE, Notification

_NAME, _PATH = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"
_PATIENCE_SECONDS = 10
_FAILURES = (*FAILURES, RouterClosed)


class _Posted(NamedTuple):
    daemon: str
    """Its unique name on the bus. One that has been restarted gives out the same numbers again."""
    number: int


class Daemon:
    def __init__(self, on_action: Callable[[str, str], None], icon: tuple[int, bytes]) -> None:
        """`on_action` gets a note's key and the action, on another thread. `icon` is a square's width, and RGBA."""
        self._on_action = on_action
        self._image = ("(iiibiiay)", (icon[0], icon[0], 4 * icon[0], True, 8, 4, icon[1]))
        self._connection = contextlib.ExitStack()
        self._router: DBusRouter | None = None
        self._posted: dict[str, _Posted] = {}
        # A signal can overtake the reply that says which note it is about.
        self._posting = threading.Lock()

    def show(self, note: Notification) -> bool:
        """Shows a notification. Returns False if there is no daemon, or it does not answer."""
        try:
            with self._posting:
                self._post(note)
        except _FAILURES:
            return False
        return True

    def withdraw(self, key: str, *, blank: bool = False) -> None:
        """Closes a notification. `blank` empties it first, since some daemons keep closed ones in a history."""
        if not ((posted := self._posted.pop(key, None)) and (router := self._router)):
            return
        with contextlib.suppress(*_FAILURES):
            if blank:
                empty: tuple[object, ...] = ("Remory", posted.number, "", "Remory", "", [], {}, 1)
                router.send(_call(posted.daemon, "Notify", "susssasa{sv}i", empty))
            router.send(_call(posted.daemon, "CloseNotification", "u", (posted.number,)))

    def close(self) -> None:
        """Withdraws the notifications, whose buttons nobody would hear, and disconnects without waiting for the
        daemon."""
        for key in list(self._posted):
            self.withdraw(key, blank=True)
        self._router = None
        with contextlib.suppress(*_FAILURES):
            self._connection.close()

    def _post(self, note: Notification) -> None:
        reply = self._ask(_call(_NAME, "GetCapabilities"))
        daemon, can = reply.header.fields[HeaderFields.sender], set(reply.body[0])
        quotes = bool(note.quotation) and "body" in can
        body, actions = (note.quotation, note.answers | note.actions) if quotes else (note.body, note.actions)
        if "actions" not in can:
            body, actions = f"{body}\n{note.directions}".strip(), {}
        hints: dict[str, tuple[str, object]] = {"desktop-entry": ("s", APP_ID), "image-data": self._image}
        if quotes:  # asks the daemon to keep it out of its history, which may be a file
            hints["transient"] = ("b", True)
        earlier = self._posted.get(note.key)
        arguments = (
            "Remory",
            earlier.number if earlier and earlier.daemon == daemon else 0,
            "",
            note.title,
            html.escape(body, quote=False) if "body-markup" in can else body,
            [part for action in actions.items() for part in action],
            hints,
            note.seconds * 1000,
        )
        (number,) = self._ask(_call(daemon, "Notify", "susssasa{sv}i", arguments)).body
        self._posted[note.key] = _Posted(daemon, number)

    def _ask(self, message: Message) -> Message:
        reply = (self._router or self._connect()).send_and_get_reply(message, timeout=_PATIENCE_SECONDS)
        unwrap_msg(reply)
        return reply

    def _connect(self) -> DBusRouter:
        rule = MatchRule(type="signal", interface=_NAME, path=_PATH)
        with contextlib.ExitStack() as opening:
            connection = opening.enter_context(open_dbus_connection(auth_timeout=_PATIENCE_SECONDS))
            router = opening.enter_context(DBusRouter(connection))
            signals = opening.enter_context(router.filter(rule, queue=Queue()))
            unwrap_msg(router.send_and_get_reply(message_bus.AddMatch(rule), timeout=_PATIENCE_SECONDS))
            threading.Thread(target=self._listen, args=[signals], name="notifications", daemon=True).start()
            opening.callback(signals.put, None)
            self._connection, self._router = opening.pop_all(), router
        return router

    def _listen(self, signals: "Queue[Message | None]") -> None:
        while message := signals.get():
            fields = message.header.fields
            with self._posting:
                about = (fields[HeaderFields.sender], *message.body[:1])
                key = next((key for key, posted in list(self._posted.items()) if posted == about), None)
                if key and fields[HeaderFields.member] == "NotificationClosed":
                    self._posted.pop(key, None)
                    self._on_action(key, GONE)
                elif key and fields[HeaderFields.member] == "ActionInvoked":
                    self._on_action(key, message.body[1])


def _call(daemon: str, method: str, signature: str | None = None, arguments: tuple[Any, ...] = ()) -> Message:
    return new_method_call(DBusAddress(_PATH, daemon, _NAME), method, signature, arguments)
