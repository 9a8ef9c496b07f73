"""Turning SIGTERM and SIGINT into a request to quit."""

import signal
import socket

_SIGNALS = (signal.SIGTERM, signal.SIGINT)


class QuitSignals:
    """Catches the signals and makes `fileno()` readable, since Python's handlers do not run while Qt waits for
    events."""

    def __init__(self) -> None:
        self._received = False
        self._reader, self._writer = socket.socketpair()
        self._writer.setblocking(False)
        signal.set_wakeup_fd(self._writer.fileno(), warn_on_full_buffer=False)
        for number in _SIGNALS:
            signal.signal(number, self._note)

    def received(self) -> bool:
        return self._received

    def fileno(self) -> int:
        return self._reader.fileno()

    def close(self) -> None:
        """Ignores further signals: the process is on its way out, and a late one must not change its exit status."""
        for number in _SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        signal.set_wakeup_fd(-1)
        self._reader.close()
        self._writer.close()

    def _note(self, number: int, frame: object) -> None:
        self._received = True
