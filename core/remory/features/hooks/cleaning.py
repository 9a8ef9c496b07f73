"""Making what a client sends fit to search with, log or quote."""

import re

from remory.masking import drop_private, mask

_OWN_BLOCK = re.compile(r"<remory-context>\s*From Remory.*?(?:</remory-context>|\Z)", re.DOTALL)
# An entry that was copied out of a block, with the quoted lines of a handoff.
_OWN_ENTRY = re.compile(r"^- \[[0-9a-f]{8} \d{4}-\d\d-\d\d [^\]\n]{1,40}\] .*(?:\n  > .*)*", re.MULTILINE)
_MASKING_MARGIN = 8000  # longer than a private key


def without_own_output(text: str) -> str:
    return _OWN_ENTRY.sub("", _OWN_BLOCK.sub("", text))


def cleaned(text: str, length: int) -> str:
    """At most `length` characters from its two ends. A secret is masked before a cut could disguise it."""
    text = both_ends(without_own_output(drop_private(text)), length + 2 * _MASKING_MARGIN)
    return both_ends(mask(text).strip(), length)


def both_ends(text: str, length: int) -> str:
    half = length // 2
    return text if len(text) <= length else f"{text[: half - 1]}\n{text[-half:]}"


def one_line(text: str, length: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"
