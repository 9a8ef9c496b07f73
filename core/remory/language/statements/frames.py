"""A clause as a frame: who or what it is about, what it says of them, and whether it affirms, denies or changes it."""

from dataclasses import dataclass, field

from remory.language.statements.lexicon.entries import PEOPLE, SURNAMES
from remory.language.statements.words import Word


@dataclass(slots=True)
class Frame:
    """One parsed clause. `signs` are its marks of grammar, such as `~not`, and `keys` are its words' keys."""

    words: list[Word]
    signs: set[str]
    negated: bool = False
    past: bool = False
    """It tells of something that happened, not of how things are."""
    former: list[Word] = field(default_factory=list)
    """What a change left behind: the Jest of "switched from Jest to Vitest"."""
    about_self: bool = False
    keys: set[str] = field(default_factory=set)
    is_definite: bool = False

    def having(self, role: str) -> list[Word]:
        """Return the words that have a role: subject, verb or value."""
        return [word for word in self.words if word.role == role]

    @property
    def verbs(self) -> set[str]:
        return {word.key for word in self.words if word.role == "verb"}

    @property
    def changed(self) -> bool:
        return "~change" in self.signs

    @property
    def ended(self) -> bool:
        return "~end" in self.signs

    @property
    def is_personal(self) -> bool:
        subject = self.having("subject")
        if not subject:
            return self.about_self and "~i" in self.signs
        return subject[-1].key in PEOPLE or (not self.is_definite and is_a_name(subject))


def is_a_name(words: list[Word]) -> bool:
    if words[0].is_chinese:
        return len(words) <= 3 and words[0].text[0] in SURNAMES and all(len(word.text) == 1 for word in words)
    return all(word.is_name and not word.kind and not word.is_acronym for word in words)
