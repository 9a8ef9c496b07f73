"""A person with a keyboard and a mouse, on a real X server with a tray, a keyring and the models."""

import asyncio
import contextlib
import json
import subprocess
import sys

from Xlib import XK, X
from Xlib.display import Display

from remory_desktop.first_run.guide import done_marker
from tests.desktop import other_program
from tests.desktop.driving import App
from tests.support.desktop import Desktop
from tests.support.documents import line, pdf
from tests.support.mcp_client import connected
from tests.support.served import REMORY, wait_for

KEY, BOX = "ctrl+alt+space", "^Ask or note$"
NOTE = "The gate password is bluefinch42"
NOTICE = "Either party may end this agreement by giving notice in writing, three months ahead."
PAGES = (
    line("The tenant shall keep the premises clean and in good repair.") + line("Smoking is forbidden indoors.", 660),
    line("The agent holds a deposit of 2,300 euros. Quiet hours begin at ten.") + line(NOTICE, 660),
)


class Person:
    def __init__(self, desktop, files):
        self._desktop, self._files = desktop, files

    def do(self, *commands):
        self._desktop.output("xdotool", *map(str, commands))

    def enter(self, text):
        """Types straight after the key, without waiting for the box."""
        self.do("key", KEY, "sleep", 0.1, "type", "--args", 1, text, "key", "Return")

    def other_program(self):
        print(file=self._files.stdin, flush=True)
        return json.loads(self._files.stdout.readline())

    def read_answer(self, question):
        """Asks, and then moves to the first answer and copies it, once there is one."""
        before = self.other_program()["clipboard"]
        self.enter(question)

        def copy():
            self.do("key", "Down", "ctrl+a", "ctrl+c")
            return (text := self.other_program()["clipboard"]) not in (before, question) and text

        return wait_for(copy, "an answer")

    def drag_the_file_to(self, title):
        (source,), (target,) = self._desktop.windows("^Files$"), self._desktop.windows(title)
        self.do("mousemove", "--window", source, 40, 40, "mousedown", 1, "sleep", 0.2)
        for window, x in ((source, 70), *((target, x) for x in range(500, 560, 10))):
            self.do("mousemove", "--window", window, x, 60 if window == source else 400, "sleep", 0.15)
        self.do("mouseup", 1)


async def agents_view(engine, *queries):
    token = engine.call("issue_token", name="claude-code")["token"]
    async with connected(f"{engine.url}/mcp", token) as client:
        calls = [(tool, {"query": query}) for query in queries for tool in ("recall", "context")]
        return "\n".join([(await client.call_tool(*call)).content[0].text for call in calls])


def test_a_password_and_a_pdf_come_back_by_asking_and_an_agent_finds_only_the_pdf(with_models, tmp_path):
    home, lease = with_models, tmp_path / "lease.pdf"
    lease.write_bytes(pdf(*PAGES, title="Tenancy agreement"))
    home.create()
    done_marker(home).touch()
    with contextlib.ExitStack() as running:
        desktop = running.enter_context(Desktop(tmp_path / "desktop"))
        desktop.start_notifications()
        app = running.enter_context(App(home, desktop.env))
        engine = app.engine()
        wait_for(lambda: desktop.tray_icons(app.pid) and desktop.windows("^Remory$"), "the icon and the window")
        wait_for((home.folder / "shortcut").exists, "the shortcut")
        assert not engine.call("state")["has_passphrase"], "the key is in the keyring"
        command, pipe = [sys.executable, other_program.__file__, lease], subprocess.PIPE
        files = running.enter_context(subprocess.Popen(command, env=desktop.env, stdin=pipe, stdout=pipe, text=True))
        person = Person(desktop, files)
        desktop.press("^Files$", "Num_Lock")

        person.enter(f"{NOTE} #home")
        (note,) = wait_for(lambda: engine.call("list")["memories"], "the note")
        assert (note["text"], note["scope"], note["tags"]) == (NOTE, "private", ["home"])
        assert person.other_program()["typed"] == "", "no key went to the window behind"
        wait_for(lambda: not desktop.windows(BOX), "the box to close")

        for digit in "1234":
            person.do("key", KEY, "sleep", 0.1, "type", "--args", 1, digit, "key", "Escape")
        person.enter(" is a draft that outlasted Esc")
        (draft,) = wait_for(lambda: engine.call("list", scope="global")["memories"], "the draft")
        assert draft["text"] == "1234 is a draft that outlasted Esc"
        engine.call("forget", id=draft["id"])
        wait_for(lambda: not desktop.windows(BOX), "the box to close")

        person.drag_the_file_to("^Remory$")
        wait_for(lambda: engine.call("status")["memories"] == 1 + len(PAGES), "the PDF")
        engine.settle()

        assert person.read_answer("how do I get into the yard?") == "The gate password is ••••••"
        person.do("key", "ctrl+r", "ctrl+a", "ctrl+c")
        wait_for(lambda: person.other_program()["clipboard"] == NOTE, "the password")
        person.do("key", "Escape")
        assert person.read_answer("how can the contract be terminated?") == NOTICE
        person.do("key", "Escape")

        seen = asyncio.run(agents_view(engine, "how can the contract be terminated?", "gate password", "bluefinch42"))
        assert NOTICE in seen and "Tenancy agreement, p. 2" in seen and "bluefinch" not in seen and "gate " not in seen

        # Keys that another program holds are reported, and `remory quick` opens the box all the same.
        wait_for(lambda: not desktop.windows(BOX), "the box to close")
        with contextlib.closing(Display(desktop.env["DISPLAY"])) as display:
            code = display.keysym_to_keycode(XK.XK_F9)
            display.screen().root.grab_key(code, X.ControlMask, False, X.GrabModeAsync, X.GrabModeAsync)
            display.sync()
            engine.call("change_settings", patch={"shortcut": "Ctrl+F9"})
            wait_for(desktop.notifications, "the report")
        desktop.output("dunstctl", "close")
        assert "Another program has taken Ctrl+F9." in desktop.past_notifications()[0]["message"]
        subprocess.run([*REMORY, "quick"], env=desktop.env, check=True, timeout=60)
        wait_for(lambda: desktop.windows(BOX), "the box")
        app.quit()
