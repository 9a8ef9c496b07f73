"""Keeps resources/translations/zh_CN/AREA.ts in step with the source. An area is a sub-package of the desktop app,
`app` for the modules beside them, `engine` for the engine's sentences or `setting_texts` for the table of settings.

    python -m tests.desktop.translations AREA            prints what is untranslated, as JSON
    python -m tests.desktop.translations AREA FILE.json  takes translations from that JSON, filled in

The files can also be edited by hand, or in Qt Linguist.
"""

import ast
import itertools
import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import remory_desktop
from remory.engine.features import FEATURES
from remory.operations.settings import SettingInfo
from remory_desktop.engine_sentences import WORDINGS
from remory_desktop.language import CHINESE_FOLDER, read_catalogue
from remory_desktop.settings.names import english_texts

PACKAGE = Path(remory_desktop.__file__).parent
AREAS = sorted({"app", "setting_texts", *(path.parent.name for path in PACKAGE.glob("*/__init__.py"))})


def texts_in_module(path):
    def walk(node, owner):
        if isinstance(node, ast.Call):
            name = ast.unparse(node.func).rpartition(".")[2]
            texts = [argument.value if isinstance(argument, ast.Constant) else None for argument in node.args]
            if name == "tr":
                assert ast.unparse(node.func) == "self.tr" and texts[0], f"{path}:{node.lineno}: use self.tr('literal')"
                yield owner, texts[0]
            elif name in ("translate", "QT_TRANSLATE_NOOP") and len(texts) == 2 and all(texts):
                yield tuple(texts)
        for child in ast.iter_child_nodes(node):
            yield from walk(child, node.name if isinstance(node, ast.ClassDef) else owner)

    return walk(ast.parse(path.read_text(encoding="utf-8")), None)


def texts_in(area):
    """As pairs of context and English text."""
    modules = PACKAGE.glob("*.py") if area == "app" else (PACKAGE / area).rglob("*.py")
    texts = {text for path in modules for text in texts_in_module(path)}
    if area == "setting_texts":
        settings = [SettingInfo.model_validate(each, from_attributes=True) for each in FEATURES.settings.values()]
        texts |= {("setting texts", text) for setting in settings for text in english_texts(setting)}
    if area == "engine":
        texts |= {("engine", text) for text in WORDINGS.values()}
    return texts


def translated_in(area):
    path = CHINESE_FOLDER / f"{area}.ts"
    return read_catalogue(path) if path.exists() else {}


def update(area, given):
    """Returns the English texts that still lack a translation. One that another area has is taken from there."""
    elsewhere = {source: text for other in AREAS for (_, source), text in translated_in(other).items() if text}
    own, missing = translated_in(area), []
    root = ElementTree.Element("TS", version="2.1", language="zh_CN")
    for name, texts in itertools.groupby(sorted(texts_in(area)), key=lambda text: text[0]):
        context = ElementTree.SubElement(root, "context")
        ElementTree.SubElement(context, "name").text = name
        for _, source in texts:
            text = given.get(source) or own.get((name, source)) or elsewhere.get(source)
            message = ElementTree.SubElement(context, "message")
            ElementTree.SubElement(message, "source").text = source
            ElementTree.SubElement(message, "translation", {} if text else {"type": "unfinished"}).text = text
            missing += [] if text else [source]
    ElementTree.indent(root)
    content = f'<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n{ElementTree.tostring(root, "unicode")}\n'
    draft = CHINESE_FOLDER / f"{area}.draft"
    draft.write_text(content, encoding="utf-8")
    draft.replace(draft.with_suffix(".ts"))
    return missing


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3) or sys.argv[1] not in AREAS:
        sys.exit(f"{__doc__}\nThe areas are {', '.join(AREAS)}.")
    filled = json.loads(Path(sys.argv[2]).read_text(encoding="utf-8")) if sys.argv[2:] else {}
    print(json.dumps(dict.fromkeys(update(sys.argv[1], filled), ""), ensure_ascii=False, indent=0))
