"""What the finders share: their result, the marker that replaces a secret, and ways to judge a value."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Finding(NamedTuple):
    """Where a secret lies in a text, and its kind."""

    start: int
    end: int
    kind: str


MARKER = re.compile(r"\[masked:[a-z0-9-]{1,60}\]")

_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_LONG_HEX = re.compile(r"[0-9a-f-]{30}")
_HASH_OR_ID = re.compile(r"(?:0x)?[0-9a-f-]+", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"""
      \$\{ | \$\( | \{\{ | \#\{ | %\( | \[masked: | \.\.\. | … | \*\*\* | xxxx
    | ^(?: \$(?-i:[A-Z_][A-Z0-9_]*|[A-Za-z_.:]+\d?|\d) | %\w+% | %s
         | <.*> | <[a-z]+ | \{.*\} | \[.*\] | __\w+__ | [*•.x_-]+ )$
    | (?:^|[^a-z]) (?: your | example | placeholder | redacted | change[_-]?(?:me|this) | replace[_-]?(?:me|with) )
    | [_-]here$ | (?-i:EXAMPLE)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_STAND_INS = frozenset(("password", "passwd", "pass", "pwd", "pw", "secret", "token", "api_key", "apikey", "x", "p"))


def marker(kind: str) -> str:
    return f"[masked:{kind}]"


def looks_random(value: str) -> bool:
    """Whether a value looks generated: it changes between digits and the two cases far more often than words do."""
    pieces = _PIECE.findall(value[:200])
    return len(pieces) >= 4 and (sum(map(len, pieces)) < 3.4 * len(pieces) or bool(_LONG_HEX.search(value, 0, 200)))


def is_hash_or_id(value: str) -> bool:
    return bool(_HASH_OR_ID.fullmatch(value))


def is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.search(value))


def is_stand_in(value: str) -> bool:
    """Whether what stands in a password's place only shows where one goes."""
    return value.lower() in _STAND_INS or is_placeholder(value)


def positions_of(literals: Iterable[str], text: str) -> list[int]:
    """Return where any of the literals starts, in order. This is many times faster than a pattern of alternatives."""
    found = []
    for literal in literals:
        if literal in text:
            position = -1
            while (position := text.find(literal, position + 1)) >= 0:
                found.append(position)
    return sorted(found)
