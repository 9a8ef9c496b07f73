"""The language of the windows. Translations are Qt Linguist files, read as they are: resources/translations/."""

import sys
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from remory.base.locale import Language, chosen_language
from remory_desktop.assets import resource

Catalogue = dict[tuple[str, str], str]
"""By context and English text."""

CHINESE_FOLDER = resource("translations/zh_CN")

_current: Language = "en"


def current_language() -> Language:
    return _current


def set_language(setting: str) -> bool:
    """Switches to a value of the `language` setting. Returns whether the language changed."""
    global _current
    if setting == "auto" and sys.platform in ("darwin", "win32"):  # their apps get no LANG
        setting = next(iter(QLocale.system().uiLanguages()), "en")
    if (language := chosen_language(setting)) == _current:
        return False
    _current = language
    for translator in _chinese():
        (QCoreApplication.installTranslator if language == "zh" else QCoreApplication.removeTranslator)(translator)
    system = QLocale.system()
    suits = (system.language() == QLocale.Language.Chinese) == (language == "zh")
    QLocale.setDefault(system if suits else QLocale("zh_CN" if language == "zh" else "en_GB"))
    return True


def read_catalogue(path: Path) -> Catalogue:
    return {
        (context.findtext("name", ""), message.findtext("source", "")): message.findtext("translation", "")
        for context in ElementTree.parse(path).iter("context")
        for message in context.iter("message")
    }


class _Translator(QTranslator):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._texts = {key: text for path in folder.glob("*.ts") for key, text in read_catalogue(path).items() if text}

    def isEmpty(self) -> bool:
        return False

    def translate(self, context: str, source: str, disambiguation: str | None = None, n: int = -1) -> str | None:
        return self._texts.get((context, source))


@cache
def _chinese() -> tuple[QTranslator, QTranslator]:
    of_qt = QTranslator()
    of_qt.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    return of_qt, _Translator(CHINESE_FOLDER)
