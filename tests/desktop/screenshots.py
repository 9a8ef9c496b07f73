"""Pictures of the window on a real engine and a throwaway home, in both themes and both languages.

    python -m tests.desktop.screenshots FOLDER [PAGE[:SUBJECT] ...] [--empty]

Each page gives PAGE-THEME-LANGUAGE.png, and PAGE.png with all four side by side. To show something that takes
more arranging, use `stage` and `Stage.shoot` from a script of your own.
"""

import contextlib
import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import Qt, qInstallMessageHandler
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from remory.base.home import Home
from remory_desktop.engine.session import Session
from remory_desktop.language import current_language
from remory_desktop.widgets.theme import Theme
from remory_desktop.window.main_window import MainWindow
from tests.conftest import PASSPHRASE, SETTINGS_OF_THIS_MACHINE
from tests.desktop.driving import settle, until
from tests.support.served import Api, Served


class Stage:
    def __init__(self, folder, engine, session, window, theme):
        self.folder, self.engine, self.session, self.window, self._theme = folder, engine, session, window, theme

    def agent(self, name):
        return Api(self.engine.url, self.engine.call("issue_token", name=name)["token"])

    def fill(self):
        """Everyday memories, some of them written and read by agents."""
        self.engine.call("recovery_key", saved=True)
        texts = Path(__file__).with_name("everyday_memories.txt").read_text(encoding="utf-8").splitlines()
        for agent, some in ((self.agent("claude-code"), texts[:12]), (self.agent("notebook"), texts[-12:])):
            for number, text in enumerate(some):
                agent.call("remember", text=text, scope="global" if number % 2 else "project:harbour")
            for text in some[:3]:
                agent.call("recall", query=text[:30])

    def shoot(self, name, arrange):
        """`arrange(window)` runs once for each language, since the pages are built anew. It may return a dialog to
        take the picture of."""
        pictures = []
        for language in ("zh", "en"):
            self.engine.call("change_settings", patch={"language": language})
            until(lambda language=language: current_language() == language)
            shown = arrange(self.window) or self.window
            for theme in ("light", "dark"):
                self._theme.follow(theme)
                settle(self.window)
                pictures.append(shown.grab().toImage())
                pictures[-1].save(str(self.folder / f"{name}-{theme}-{language}.png"))
        _side_by_side(pictures[2:] + pictures[:2]).save(str(self.folder / f"{name}.png"))


@contextlib.contextmanager
def stage(folder, models=None):
    folder = Path(folder).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="remory-") as user:
        for name in [name for name in os.environ if name.startswith(SETTINGS_OF_THIS_MACHINE)]:
            del os.environ[name]
        qt = QApplication.instance() or QApplication(["remory"])
        qInstallMessageHandler(_print_unless_offscreen_noise)
        os.environ.update(
            HOME=user,
            REMORY_HOME=f"{user}/data",
            REMORY_MODELS=str(models or f"{user}/models"),
            REMORY_PASSPHRASE=PASSPHRASE,
            DBUS_SESSION_BUS_ADDRESS=f"unix:path={user}/no-bus",
        )
        home, theme = Home.from_environment(), Theme(qt)
        with Served(home) as engine:
            session = Session(home)
            window = MainWindow(session, home)
            window.reveal()
            session.start()
            try:
                until(lambda: window.workspace)
                yield Stage(folder, engine, session, window, theme)
            finally:
                window.hide()
                session.stop()


def _print_unless_offscreen_noise(level, context, message):
    if not message.startswith("This plugin does not support"):
        print(message, file=sys.stderr)


def _side_by_side(pictures):
    width, height = max(each.width() for each in pictures) + 8, max(each.height() for each in pictures) + 8
    sheet = QImage(2 * width, 2 * height, QImage.Format.Format_RGB32)
    sheet.fill(Qt.GlobalColor.gray)
    with QPainter(sheet) as painter:
        for number, picture in enumerate(pictures):
            picture.setDevicePixelRatio(1)
            painter.drawImage(number % 2 * width + 4, number // 2 * height + 4, picture)
    return sheet


def main(folder, *arguments):
    with stage(folder) as staged:
        if "--empty" not in arguments:
            staged.fill()
        for place in [each for each in arguments if each != "--empty"] or list(staged.window.workspace.pages):
            staged.shoot(place.replace(":", "-"), lambda window, place=place: window.commands.go(*place.split(":", 1)))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
