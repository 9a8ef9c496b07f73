"""Replacing each secret in a text by a marker that names its kind."""

import re
import string
from collections.abc import Callable, Iterable

from remory.masking import assignments, commands, logins, passwords
from remory.masking.findings import Finding, marker
from remory.masking.known_keys import find_known_keys, find_private_keys
from remory.masking.rule_set import find_by_rule_set

Decide = Callable[[str, str], bool]
"""Given a secret and its kind, whether to mask it."""

_KEY_CHARACTERS = (string.ascii_letters + string.digits + "_-+/.=").encode()
_AS_RUNS = bytes(ord("k") if byte in _KEY_CHARACTERS else ord(" ") for byte in range(256))
_SHORTEST_KEY = b"k" * 20
_LONG_RUN = re.compile(_SHORTEST_KEY + b"k*")
_MOST_ROUNDS = 4
_LITERALS = (*passwords.LITERALS, *assignments.LITERALS, *commands.LITERALS, "bearer")
# Most texts hold none of these, and so need no finder.
_SHORTEST_LITERALS = [each for each in _LITERALS if not any(other != each and other in each for other in _LITERALS)]
_FOREIGN_LITERALS = (*passwords.FOREIGN_LITERALS, *assignments.CHINESE_LITERALS)


def mask(text: str) -> str:
    """Replace each secret with `[masked:KIND]`. Masking the result again changes nothing."""
    return mask_chosen(text, lambda secret, kind: True)


def mask_chosen(text: str, decide: Decide) -> str:
    """Mask the secrets for which `decide` is true."""
    # A marker changes what its neighbours look like, so a text that changed is read again.
    for _ in range(_MOST_ROUNDS):
        plain = text.encode("ascii", "replace")
        runs = plain.translate(_AS_RUNS)
        long_runs = [run.span() for run in _LONG_RUN.finditer(runs)] if runs.find(_SHORTEST_KEY) >= 0 else []
        found = _find_by_own_rules(text, plain.decode().lower(), long_runs)
        masked = _replaced(text, found, decide) if found else text
        if masked is text and long_runs:
            masked = _replaced(text, find_by_rule_set(text), decide)
        if masked is text:
            break
        text = masked
    return text


def _find_by_own_rules(text: str, lowered: str, long_runs: list[tuple[int, int]]) -> list[Finding]:
    """Run each finder whose literals are in the text. Of two that find the same secret, the earlier names it.

    `lowered` has the text's offsets, which `text.lower()` would not.
    """
    found: list[Finding] = []
    for start, end in long_runs:
        found += find_known_keys(text, start, end)
    if not (_holds_any(lowered, _SHORTEST_LITERALS) or (not text.isascii() and _holds_any(text, _FOREIGN_LITERALS))):
        return found
    if "PRIVATE KEY" in text:
        found[:0] = find_private_keys(text)
    if "@" in text and "://" in text:
        found += logins.find_url_passwords(text)
    if _holds_any(lowered, commands.LITERALS):
        found += commands.find_command_passwords(text, lowered)
    if "authorization" in lowered or "bearer" in lowered:
        found += logins.find_authorizations(text, lowered)
    if "(" in text and _holds_any(lowered, commands.CALLS):
        found += commands.find_login_calls(text, lowered)
    found += passwords.find_passwords(text, lowered)
    found += assignments.find_assignments(text, lowered)
    if not text.isascii():
        found += assignments.find_chinese_assignments(text)
    return found


def _holds_any(text: str, literals: Iterable[str]) -> bool:
    for literal in literals:  # noqa: SIM110 (twice as fast as `any`)
        if literal in text:
            return True
    return False


def _replaced(text: str, findings: Iterable[Finding], decide: Decide) -> str:
    """Replace findings with markers, joining those that overlap. Returns the very same object if none is masked."""
    joined: list[Finding] = []
    for found in sorted(findings, key=lambda each: each.start):
        if joined and found.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(found.end, joined[-1].end))
        else:
            joined.append(found)
    parts: list[str] = []
    done = 0
    for start, end, kind in joined:
        if decide(text[start:end], kind):
            parts += (text[done:start], marker(kind))
            done = end
    return "".join((*parts, text[done:])) if parts else text
