"""An interactive program in a tmux server of its own, typed at and read as a person would."""

import subprocess
import time

from tests.support.served import wait_for


class Terminal:
    def __init__(self, command, folder, environment, socket):
        self._tmux = ["tmux", "-u", "-f", "/dev/null", "-S", str(socket)]
        session = [*self._tmux, "new-session", "-d", "-x", "160", "-y", "100", *command]
        subprocess.run(session, cwd=folder, env=environment, check=True)

    def _run(self, *arguments):
        return subprocess.run([*self._tmux, *arguments], capture_output=True, text=True)

    @property
    def screen(self):
        return self._run("capture-pane", "-p", "-J").stdout

    def expect(self, text):
        try:
            wait_for(lambda: time.sleep(0.2) or text in self.screen, f"{text!r} on the screen", 60)
        except AssertionError as error:
            error.add_note(self.screen.strip())
            raise
        time.sleep(1)  # a dialog ignores keys for a moment after it appears

    def wait_until_still(self):
        def is_still():
            before = self.screen
            time.sleep(3)
            return self.screen == before

        wait_for(is_still, "the screen to stop changing")

    def press(self, *keys):
        for key in keys:
            self._run("send-keys", key)
            time.sleep(0.4)  # faster keys would be taken for a paste

    def type(self, text):
        self._run("send-keys", "-l", "--", text)
        time.sleep(0.6)

    def paste(self, text):
        self._run("set-buffer", "--", text)
        self._run("paste-buffer", "-p")
        time.sleep(0.6)

    def enter(self, text):
        self.type(text)
        self.press("Enter")

    def wait_for_exit(self):
        wait_for(lambda: time.sleep(0.2) or self._run("has-session").returncode, "the client to exit", 60)
