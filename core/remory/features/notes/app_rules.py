"""The files that a note app keeps out of sight: Logseq's copies and hidden folders, and Obsidian's excluded files."""

import contextlib
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePath

from remory.features.capture.file_entries import ARCHIVE_MARK, Entry

_OBSIDIAN, _LOGSEQ = ".obsidian/app.json", "logseq/config.edn"
_REASONS = {_OBSIDIAN: "among Obsidian's excluded files", _LOGSEQ: "hidden in Logseq's config.edn"}
_LOGSEQ_COPY = re.compile(r"/logseq/(?:bak|version-files)/")
_LOGSEQ_HIDDEN = re.compile(r"^[^;\n]*?:hidden\s*\[([^\]]*)\]", re.MULTILINE)
_MOST_BYTES = 1 << 20


class AppRules:
    """Reads each folder's settings once, so make one for each pass over the files."""

    def __init__(self) -> None:
        self._zipped: dict[PurePath, bytes] = {}
        self._rules: dict[PurePath, list[tuple[int, re.Pattern[str], str]]] = {}

    def add_archive(self, archive: zipfile.ZipFile, location: str) -> None:
        for member in archive.infolist():
            if member.filename.endswith(tuple(_REASONS)) and member.compress_type in (0, zipfile.ZIP_DEFLATED):
                # A damaged or encrypted member raises one of many kinds, and means no rules.
                with contextlib.suppress(Exception), archive.open(member) as stream:
                    self._zipped[PurePath(location + ARCHIVE_MARK + member.filename)] = stream.read(_MOST_BYTES)

    def reason_to_skip(self, entry: Entry) -> str | None:
        if entry.was_named:
            return None
        path = entry.path
        if _LOGSEQ_COPY.search(path.as_posix().replace(ARCHIVE_MARK, "/")):
            return "Logseq's copy of an earlier version"
        for depth, pattern, reason in self._rules_in(path.parent):
            if pattern.search("/".join(path.parts[depth:])):
                return reason
        return None

    def _rules_in(self, folder: PurePath) -> list[tuple[int, re.Pattern[str], str]]:
        """Returns the rules of a folder and of those above it, each with the depth of the folder that it is from."""
        if folder not in self._rules:
            rules = [] if folder == folder.parent else list(self._rules_in(folder.parent))
            for name, patterns in ((_OBSIDIAN, _obsidian_patterns), (_LOGSEQ, _logseq_patterns)):
                rules += [(len(folder.parts), each, _REASONS[name]) for each in patterns(self._read(folder / name))]
            self._rules[folder] = rules
        return self._rules[folder]

    def _read(self, path: PurePath) -> str:
        raw = self._zipped.get(path, b"")
        with contextlib.suppress(OSError):
            if Path(path).is_file():
                with Path(path).open("rb") as stream:
                    raw = stream.read(_MOST_BYTES)
        return raw.decode("utf-8-sig", "replace")


def _obsidian_patterns(settings: str) -> Iterator[re.Pattern[str]]:
    """As in Obsidian, a filter is a /regular expression/ or the start of a path, and a broken one is passed over."""
    with contextlib.suppress(ValueError, AttributeError, TypeError, RecursionError):
        for text in filter(None, map(str.strip, json.loads(settings).get("userIgnoreFilters") or ())):
            is_expression = len(text) > 2 and text[0] == text[-1] == "/"
            pattern = re.sub(r"\(\?<(?=\w)", "(?P<", text[1:-1]) if is_expression else f"^{re.escape(text)}"
            with contextlib.suppress(re.error):
                yield re.compile(pattern, re.IGNORECASE)


def _logseq_patterns(settings: str) -> Iterator[re.Pattern[str]]:
    if hidden := _LOGSEQ_HIDDEN.search(settings):
        for start in re.findall(r'"/?([^"\n]+)"', re.sub(r";;.*", "", hidden[1])):
            yield re.compile(f"^{re.escape(start)}")
