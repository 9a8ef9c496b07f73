"""The pictures in the README, taken of the demo.

    python -m tests.desktop.pictures [FOLDER]

The folder is docs/images unless another is given. The demo runs on the tests' embedder.
"""

import contextlib
import os
import sys
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSize, qInstallMessageHandler
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from remory_desktop.demo.sandbox import sandbox
from remory_desktop.demo.window import DemoWindow
from remory_desktop.engine.session import Session
from remory_desktop.widgets.theme import Theme
from tests.desktop.driving import settle, until
from tests.desktop.screenshots import _print_unless_offscreen_noise
from tests.support.models import shared_models

PICTURES = {
    "home": ("home", "light"),
    "window": ("memories", "light"),
    "dreams": ("dreams", "light"),
    "graph": ("graph", "dark"),
}
"""By file name: the page and its theme."""
_SIZE = QSize(1040, 700)
_LATE_REFRESH_MS = 500


@contextlib.contextmanager
def demo(language="en"):
    """Gives the filled window and its theme."""
    os.environ.update(LANGUAGE=language, REMORY_MODELS=str(shared_models()), QT_QPA_PLATFORM="offscreen")
    qt = QApplication.instance() or QApplication(["remory"])
    qInstallMessageHandler(_print_unless_offscreen_noise)
    theme = Theme(qt)
    with sandbox() as home:
        session = Session(home)
        window = DemoWindow(session)
        window.show()
        session.start()
        try:
            until(lambda: window.failure or (window.main and not session.snapshot.status.pending_jobs), 240)
            assert not window.failure, window.failure
            yield window, theme
        finally:
            window.hide()
            session.stop()


def take(window):
    settle(window)
    QTest.qWait(_LATE_REFRESH_MS)
    settle(window)
    return window.grab().toImage()


def with_a_palette(picture):
    """256 colours make the file less than half the size. Each is the one that would otherwise be missed most."""
    picture = picture.convertToFormat(QImage.Format.Format_RGB32)
    colours, counts = np.unique(np.frombuffer(picture.constBits(), np.uint32), return_counts=True)
    channels = colours.view(np.uint8).reshape(-1, 4).astype(float)
    palette, errors = [], np.full(len(colours), 1e9)
    for _ in range(256):
        missed = np.argmax(errors * counts)
        palette.append(int(colours[missed]))
        errors = np.minimum(errors, ((channels - channels[missed]) ** 2).sum(axis=1))
    return picture.convertToFormat(QImage.Format.Format_Indexed8, palette)


def main(folder=Path(__file__).parents[2] / "docs/images"):
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with demo() as (window, theme):
        # The window has fitted itself to Qt's stand-in for a screen, which is small.
        window.resize(window.size() - window.main.size() + _SIZE)
        for name, (page, scheme) in PICTURES.items():
            theme.follow(scheme)
            window.main.commands.go(page)
            if page == "memories":  # where a conversation says more than one line would
                window.main.workspace.memories.tabs.setCurrentIndex(1)
            picture = with_a_palette(take(window.main))
            assert picture.save(str(folder / f"{name}.png"), quality=0), f"cannot write in {folder}"


if __name__ == "__main__":
    main(*sys.argv[1:])
