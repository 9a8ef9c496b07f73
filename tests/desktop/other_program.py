"""Another program on the test's desktop. Its window is a file to drag. It prints what is typed into it, and the
clipboard for each line of its input.

    python -m tests.desktop.other_program FILE
"""

import json
import sys

from PySide6.QtCore import QMimeData, QSocketNotifier, Qt, QUrl
from PySide6.QtGui import QDrag
from PySide6.QtWidgets import QApplication, QWidget


class Files(QWidget):
    typed = ""

    def mouseMoveEvent(self, event):
        drag, content = QDrag(self), QMimeData()
        content.setUrls([QUrl.fromLocalFile(sys.argv[1])])
        drag.setMimeData(content)
        drag.exec(Qt.DropAction.CopyAction)

    def keyPressEvent(self, event):
        self.typed += event.text()

    def report(self):
        if sys.stdin.readline():
            print(json.dumps({"clipboard": QApplication.clipboard().text(), "typed": self.typed}), flush=True)
        else:
            QApplication.exit()


if __name__ == "__main__":
    qt, window = QApplication(["files"]), Files(windowTitle="Files")
    window.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint)
    window.setGeometry(0, 30, 100, 100)
    window.show()
    notifier = QSocketNotifier(sys.stdin.fileno(), QSocketNotifier.Type.Read)
    notifier.activated.connect(window.report)
    qt.exec()
