"""The kept rule set: the rules that MongoDB's Kingfisher ships, for the keys of some hundreds of services.

Only its scanner is used, which never touches the network. Loading it takes time and memory, so that waits until a text
holds something random that Remory's own rules have not explained.
"""

import re
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from remory.base.home import Home
from remory.masking.findings import Finding, is_hash_or_id, is_placeholder, looks_random

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_CANDIDATE = re.compile(rb"(?<![\w-])[\w-]{16,}+")
_BLOB = re.compile(rb"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{400,}+")
# The rules were written for source files, and many expect a space or a quote after a key. Prose has other neighbours.
_PROSE = re.compile(rb"[?\x00,()<>\[\]{}*|!]|\\[nrt]|\.(?![\w-])")
_BEFORE, _STRIDE, _LONGEST_KEY = 200, 4000, 2000

model_folders: list[Path] = []
"""Those of the vaults that this process has open. The compiled rules are cached in the last."""
_loading = threading.Lock()
_scanner: "Scanner | None" = None


def load_rule_set() -> "Scanner":
    """Return the scanner, loading it once. Compiling takes seconds, so the rules (and no text) are cached on disk."""
    global _scanner
    with _loading:
        if _scanner is None:
            from kingfisher_sdk import Rules, Scanner

            *_, models = Home.from_environment().models, *model_folders
            rules = Rules(confidence="medium", cache_dir=models / "secret-rules")
            _scanner = Scanner(rules, base64=False)
        return _scanner


def find_by_rule_set(text: str) -> Iterator[Finding]:
    # One byte to a character, so that the scanner's offsets are the text's.
    plain = _BLOB.sub(_blank, text.encode("ascii", "replace"))
    scanned = 0
    for candidate in _CANDIDATE.finditer(plain):
        if candidate.start() >= scanned and _may_be_key(candidate[0].decode()):
            scanned = candidate.start() + _STRIDE
            yield from _scan(plain, max(candidate.start() - _BEFORE, 0), scanned)


def _may_be_key(word: str) -> bool:
    return looks_random(word) and not is_hash_or_id(word) and not is_placeholder(word)


def _scan(plain: bytes, start: int, end: int) -> Iterator[Finding]:
    """Yield the keys that start in this window. Windows keep the work linear whatever the rules are."""
    window = _PROSE.sub(_blank, plain[start : end + _LONGEST_KEY])
    for found in load_rule_set().scan(window + b"\n"):
        first, last = start + found.location["start_offset"], start + found.location["end_offset"]
        secret = plain[first:last].decode()
        # Remory's own rules stand in for the generic ones, and take a hash for a key only where it is named as one.
        if found.visible and first < end and ".generic-" not in found.rule_id and _may_be_key(secret):
            yield Finding(first, last, _kind(found.rule_id))


def _blank(match: re.Match[bytes]) -> bytes:
    return b" " * len(match[0])


def _kind(rule_id: str) -> str:
    """Name the kind of secret after its rule: `betterleaks.groq-api-key.1` gives `groq-api-key`."""
    name = re.sub(r"^\w+\.(?:secrets/)?|\.\d+$", "", rule_id)
    return re.sub(r"[^a-z0-9]+", "-", name.lower())[:60]
