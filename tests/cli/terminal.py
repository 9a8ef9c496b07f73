"""The real `remory` command on a pseudo-terminal, typed at as a person would."""

import contextlib
import os
import pty
import select
import subprocess
import sys
import termios

from tests.support.served import wait_for

# Opening the terminal by name makes it the controlling one of a process that has none.
_ON_TERMINAL = "import os; os.close(os.open(os.ttyname(2), os.O_RDWR)); from remory.__main__ import main; main()"


class Terminal:
    def __init__(self, *arguments, piped=None, columns=100):
        self._keyboard, self._screen = pty.openpty()
        self.shown = ""
        self._position = 0
        self.process = subprocess.Popen(
            [sys.executable, "-c", _ON_TERMINAL, *arguments],
            stdin=self._screen if piped is None else subprocess.PIPE,
            stdout=self._screen,
            stderr=self._screen,
            env={**os.environ, "TERM": "xterm", "COLUMNS": str(columns)},
            start_new_session=True,
        )
        if piped is not None:
            with self.process.stdin:
                self.process.stdin.write(piped)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        os.close(self._keyboard)
        os.close(self._screen)

    @property
    def echoes(self):
        return bool(termios.tcgetattr(self._keyboard)[3] & termios.ECHO)

    def expect(self, text):
        def appeared():
            has_ended = self.process.poll() is not None
            self._read()
            assert text in self.shown[self._position :] or not has_ended, self.shown
            return text in self.shown[self._position :]

        wait_for(appeared, repr(text))
        self._position = self.shown.index(text, self._position) + len(text)

    def answer(self, question, typed):
        self.expect(question)
        os.write(self._keyboard, f"{typed}\n".encode())

    def interrupt(self):
        os.write(self._keyboard, b"\x03")

    def finish(self):
        wait_for(lambda: self._read() or self.process.poll() is not None, "the command to end")
        self._read()
        assert "Traceback" not in self.shown and "Fatal" not in self.shown, self.shown
        return self.process.returncode

    def _read(self):
        with contextlib.suppress(OSError):
            while select.select([self._keyboard], [], [], 0)[0] and (more := os.read(self._keyboard, 65536)):
                self.shown += more.decode(errors="replace")
