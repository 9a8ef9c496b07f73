"""The key under which spellings of one name meet."""

import re
from typing import get_args

from remory.base.unicode import normalised
from remory.operations.fields import LONGEST_ENTITY_NAME
from remory.operations.fields import EntityKind as EntityKind
from remory.text.patterns import regex
from remory.text.terms import HAN

KINDS: tuple[EntityKind, ...] = get_args(EntityKind)
PROPER_KINDS = ("person", "place", "organisation")
"""Those whose names take capitals, however they were typed."""

OWNER = "me"
"""The owner's name and key."""
LONGEST_NAME = LONGEST_ENTITY_NAME

_OWNERS_NAMES = {"i", "me", "my", "myself", "user", "owner", "我", "本人", "用户"}
_TRIMMINGS = regex(
    r"^(?:the |our )?(?:(?:project|dr\.?|mrs?\.?|ms\.?|prof\.?) )?"
    r"|(?:,? (?:inc|ltd|llc|corp|gmbh|project)\.?|(?<=..)(?:有限)?公司|(?<=.)项目|(?<=..)(?<!城|超)市)$"
)
_PLAIN_WORDS = regex(r"(?:[^\W\d_]|[ '’-])+")
_TEAM_FIRST = regex(r"^team (.+)")
_HAN_TEAM = regex(r"(?<=..)(?:小组|组|團隊)$")
_SPACE_BY_HAN = regex(rf" (?=[{HAN}])|(?<=[{HAN}]) ")
_TEAM_WORD = regex(r"\b(?:team|squad|group|department)\b|(?:团队|團隊|组|部|部门|中心)$", re.IGNORECASE)
_OTHER_WORDS_FOR_KINDS: dict[str, EntityKind] = {
    "org": "organisation",
    "organization": "organisation",
    "company": "organisation",
    "location": "place",
    "technology": "tool",
    "product": "tool",
}


def key_of(name: str) -> str:
    """Return the key that all spellings of a name share: "the Atlas project" and "Atlas" give `atlas`."""
    plain = _SPACE_BY_HAN.sub("", " ".join(normalised("NFKC", name).casefold().replace("’", "'").split()))
    key = _HAN_TEAM.sub("团队", _TEAM_FIRST.sub(r"\1 team", _TRIMMINGS.sub("", plain).strip() or plain))
    return OWNER if key in _OWNERS_NAMES else key


def capitalised(name: str) -> str:
    """Capitalise a name that was typed in lower case. A handle such as "jo42" stays as it is."""
    return name.title() if name.islower() and name != OWNER and _PLAIN_WORDS.fullmatch(name) else name


def is_team(name: str) -> bool:
    return bool(_TEAM_WORD.search(name))


def team_name(name: str) -> str:
    """Add "team" to a team's name that lacks it, so that the platform team is not taken for the platform."""
    if is_team(name):
        return name
    return f"{name} team" if name.isascii() else f"{name}团队"


def kind_of(word: str) -> EntityKind:
    """Return the kind of entity that a word such as "company" names."""
    word = word.strip().lower()
    return next((kind for kind in KINDS if kind == word), _OTHER_WORDS_FOR_KINDS.get(word, "other"))
