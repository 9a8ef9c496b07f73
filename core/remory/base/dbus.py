"""Listening to D-Bus signals on a thread, on Linux."""

import contextlib
import socket
import threading
from collections import deque
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from jeepney import DBusAddress, DBusErrorResponse, HeaderFields, MatchRule, Message, message_bus, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

FAILURES = (KeyError, ValueError, RuntimeError, OSError, DBusErrorResponse)
"""With no bus, jeepney raises KeyError for a missing address, and the next two for one that it cannot use."""

_PATIENCE_SECONDS = 30


class Signal(NamedTuple):
    path: str
    name: str
    values: tuple[Any, ...]


class Bus:
    """A connection whose methods block. Signals wait in one queue."""

    def __init__(self, connection: DBusConnection) -> None:
        self._connection = connection
        self._signals: deque[Message] = deque()
        connection.filter(MatchRule(type="signal"), queue=self._signals)

    def call(self, target: tuple[str, str, str], method: str, signature: str, *arguments: object) -> Any:
        """Calls a method of a service, path and interface. Returns the values of the reply."""
        service, path, interface = target
        return self._send(new_method_call(DBusAddress(path, service, interface), method, signature, arguments))

    def subscribe(self, **rule: str) -> None:
        self._send(message_bus.AddMatch(MatchRule(type="signal", **rule)))

    def next_signal(self) -> Signal:
        message = self._connection.recv_until_filtered(self._signals)
        return Signal(
            message.header.fields[HeaderFields.path], message.header.fields[HeaderFields.member], message.body
        )

    def _send(self, message: Message) -> Any:
        return unwrap_msg(self._connection.send_and_get_reply(message, timeout=_PATIENCE_SECONDS))


class BusListener:
    """Runs `listen` on a connection and a thread of its own, until it is closed."""

    def __init__(
        self, bus: Literal["SESSION", "SYSTEM"], listen: Callable[[Bus], None], on_failure: Callable[[], None]
    ) -> None:
        self._is_closed = False
        self._socket: socket.socket | None = None
        threading.Thread(target=self._run, args=[bus, listen, on_failure], name="d-bus", daemon=True).start()

    def close(self) -> None:
        self._is_closed = True
        if self._socket:
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def _run(self, bus: str, listen: Callable[[Bus], None], on_failure: Callable[[], None]) -> None:
        try:
            with open_dbus_connection(bus, auth_timeout=_PATIENCE_SECONDS) as connection:
                self._socket = connection.sock
                if not self._is_closed:
                    listen(Bus(connection))
        except FAILURES:
            if not self._is_closed:
                on_failure()
