"""The names and claims that the rules, the reader or a chat model have read from one text."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from remory.language.relations.attributes import ATTRIBUTES
from remory.language.relations.names import LONGEST_NAME, OWNER, EntityKind, key_of, team_name
from remory.store.origins import is_own_output, is_owners_words
from remory.store.records import MemoryRecord

Change = Literal["holds", "begins", "adds", "ends"]
"""`holds` and `begins` end the attribute's other values, and `adds` leaves them."""

ANY_VALUE = "*"
"""The value in "Ann resigned", which ends whichever employer she had."""


Names = Mapping[str, tuple[str, EntityKind]]
"""A spelling and a kind for each key."""

_MOST_FINDINGS = 200
_LONGEST_QUOTE = 400
_LONGEST_VALUE = 120


class Finding(NamedTuple):
    """A claim that a subject's attribute has, takes or loses a value."""

    subject: str
    attribute: str
    value: str
    object: str | None
    """The value's key, if it is an entity."""
    change: Change
    dated: int | None
    """When the text says that it happened."""
    quote: str


class Findings:
    """Collects one text's names and claims, within limits on their number and length."""

    def __init__(self, speaker: str | None = None) -> None:
        self.speaker = speaker or OWNER
        self.names: dict[str, tuple[str, EntityKind]] = {}
        self.claims: list[Finding] = []

    def name(self, name: str, kind: EntityKind = "other") -> str | None:
        """Record that the text names an entity, and return its key. None if it is over a limit."""
        name = " ".join(name.split())
        if (key := key_of(name)) == OWNER:
            key, kind = key_of(self.speaker), "person"
            name = OWNER if key == OWNER else self.speaker
        if not key or len(name) > LONGEST_NAME or (key not in self.names and len(self.names) >= _MOST_FINDINGS):
            return None
        if self.names.get(key, ("", "other"))[1] == "other":
            self.names[key] = name, kind
        return key

    def claim(
        self,
        subject: str,
        attribute: str,
        value: str,
        quote: str,
        change: Change = "holds",
        dated: int | None = None,
        *,
        to_entity: bool = False,
    ) -> None:
        """Record a claim and its names. `to_entity` matters only for an attribute that the graph does not know."""
        value, known = " ".join(value.split()), ATTRIBUTES.get(attribute)
        if not (attribute and value) or len(value) > _LONGEST_VALUE or len(self.claims) >= _MOST_FINDINGS:
            return
        if not (holder := self.name(subject, known.holder if known else "other")):
            return
        kind = None if value == ANY_VALUE else known.target if known else "other" if to_entity else None
        target = self.name(team_name(value) if kind == "team" else value, kind) if kind else None
        if target == holder:
            return
        if change != "ends" and not (known.has_one_value if known else not to_entity):
            change = "adds"
        value = self.names[target][0] if target else value
        finding = Finding(holder, attribute, value, target, change, dated, quote[:_LONGEST_QUOTE])
        if finding not in self.claims:
            self.claims.append(finding)

    def keep_only(self, keys: Iterable[str]) -> None:
        """Drops each claim that has an end outside `keys`, and each name that no claim is left for."""
        allowed = {None, key_of(self.speaker), *keys}
        self.claims = [claim for claim in self.claims if {claim.subject, claim.object} <= allowed]
        ends = {key for claim in self.claims for key in (claim.subject, claim.object)}
        self.names = {key: named for key, named in self.names.items() if key in ends}


def is_evidence(memory: MemoryRecord) -> bool:
    """Whether relations may be read from a memory: only from the owner's words, and not from Remory's output."""
    return not is_own_output(memory) and is_owners_words(memory)
