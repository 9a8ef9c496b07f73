"""A stand-in for a desktop's service, on a test's own bus."""

import contextlib
import threading

from jeepney import DBusAddress, HeaderFields, MessageType, message_bus, new_error, new_method_return, new_signal
from jeepney.io.threading import ReceiveStopped, open_dbus_connection


class BusService:
    """Owns `name`. A call goes to the method of that name, which returns a signature and values, and is in `calls`."""

    def __init__(self, address, name):
        self.calls = []
        self._connection = open_dbus_connection(address)
        self._connection.send(message_bus.RequestName(name))
        while self._connection.receive(timeout=60).header.message_type is not MessageType.method_return:
            pass
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def emit(self, path, interface, member, signature=None, *values):
        self._connection.send(new_signal(DBusAddress(path, interface=interface), member, signature, values))

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._connection.interrupt()
        self._thread.join()
        self._connection.close()

    def _serve(self):
        with contextlib.suppress(ReceiveStopped):
            while call := self._connection.receive():
                if call.header.message_type is MessageType.method_call:
                    self.calls.append((member := call.header.fields[HeaderFields.member], call.body))
                    if method := getattr(self, member, None):
                        self._connection.send(new_method_return(call, *method(*call.body)))
                    else:
                        self._connection.send(new_error(call, "org.freedesktop.DBus.Error.UnknownMethod"))
