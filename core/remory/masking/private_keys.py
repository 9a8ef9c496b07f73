"""PEM, OpenSSH and PGP private keys: whole, cut off at either end, or quoted in JSON, code or mail."""

import re
from collections.abc import Iterator

from remory.masking.findings import Finding

_KIND = "private-key"
_BOUNDARY = re.compile(r"(?:-{1,5} ?)?(BEGIN|END) (?:[A-Z0-9]{1,12} ){0,3}PRIVATE KEY(?: BLOCK)?(?: ?-{1,5})?")
_MATERIAL = re.compile(r"[A-Za-z0-9+/]{16,}")
_ONLY_BASE64 = re.compile(r"(?:[A-Za-z0-9+/=.…\r\n]|\\+[rn])++")

_GAP = r"""(?:\\+[rn]|[\s"'`>\#,])"""
_LINE = r"(?:[A-Za-z0-9+/]|\\/){20,}+={0,2}"
_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]{0,200}+"
# A short last line counts only if nothing else is on it, or it would be the first word of what the person says next.
_STUB = r"""(?:\r?\n|\\+n)(?![A-Z]?[a-z]+\b)[A-Za-z0-9+/]++={0,2}(?=[\r\n"\\…]|\.\.\.|$)"""
_AFTER_BEGIN = re.compile(rf"(?:{_GAP}*+{_HEADER})*+(?:{_GAP}*+{_LINE})++(?:{_STUB})?")
_BEFORE_END_REVERSED = re.compile(
    r"(?:(?:\s|[rn]\\+)++[A-Za-z0-9+/=]{1,19}?(?=\s|[rn]\\))?(?:(?:\s|[rn]\\+)++(?:(?![rn]\\)[A-Za-z0-9+/=]){20,}+)++"
)


def find_private_keys(text: str) -> Iterator[Finding]:
    """Each stretch between two boundaries is read a fixed number of times."""
    opening, done = None, 0
    for boundary in _BOUNDARY.finditer(text):
        between = text[done : boundary.start()]
        closes = boundary[1] == "END"
        if opening and closes and _is_key_material(between):
            yield Finding(opening.start(), boundary.end(), _KIND)
        else:
            if opening:
                yield from _cut_off(text, opening, boundary.start())
            if closes and (tail := _BEFORE_END_REVERSED.match(between[::-1])):
                yield Finding(boundary.start() - tail.end(), boundary.end(), _KIND)
        opening, done = None if closes else boundary, boundary.end()
    if opening:
        yield from _cut_off(text, opening, len(text))


def _is_key_material(body: str) -> bool:
    """False for code and prose that only mention the two boundaries."""
    if len(body) >= 16 and _ONLY_BASE64.fullmatch(body.strip()):
        return True
    return 2 * sum(map(len, _MATERIAL.findall(body))) > len("".join(body.split())) > 0


def _cut_off(text: str, opening: re.Match[str], limit: int) -> Iterator[Finding]:
    if body := _AFTER_BEGIN.match(text, opening.end(), limit):
        yield Finding(opening.start(), body.end(), _KIND)
