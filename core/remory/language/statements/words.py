"""Cutting a sentence into concepts, values and the signs of its grammar."""

import re
from dataclasses import dataclass

from remory.language.statements import quantities
from remory.language.statements.lexicon.entries import (
    ATOM,
    CHINESE_NOUNS,
    KIND_OF,
    LONGEST,
    PAST_FORMS,
    SPELT,
    STEMMED,
    VERBS,
    Phrase,
    root,
)
from remory.text.patterns import regex
from remory.text.words import has_han

_CONTRACTIONS = [
    (regex(pattern, re.I), full)
    for pattern, full in (
        (r"\bcan't", "cannot"),
        (r"\bwon't", "will not"),
        (r"n't\b", " not"),
        (r"'m\b", " am"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
        (r"\b(it|he|she|that|there)'s\b", r"\1 is"),
        (r"s'(?= )", "s's"),
    )
]
_NOUN_ENDINGS = ("tion", "sion", "ment", "ship", "ing", "ity", "try", "ness", "ance", "age", "ure")
_TITLE = regex("《([^《》]+)》")
_AGE = regex(r"(?<=\d)[ -]years?[ -]old\b|(?<=\d) years of age")


@dataclass(slots=True, eq=False)
class Word:
    """A word or a fixed phrase, with its meaning and its role in the clause."""

    key: str
    """A concept, a stem, a Chinese character of an unknown word, a `~sign`, an `@marker`, or `kind=value`."""
    text: str
    kind: str = ""
    is_name: bool = False
    is_acronym: bool = False
    role: str = "value"
    """Or subject, or verb."""
    marker: str = ""
    """The preposition that governs it."""
    phrase: int = 0

    @property
    def is_quantity(self) -> bool:
        return "=" in self.key

    @property
    def is_content(self) -> bool:
        return self.key[0] not in "~@,;:()"

    @property
    def can_be_verb(self) -> bool:
        """Whether this spelling can be a verb: one banks in English, but 银行 is only a bank."""
        return self.key in VERBS and self.text not in CHINESE_NOUNS

    @property
    def is_chinese(self) -> bool:
        return has_han(self.text[0])


def words_of(sentence: str) -> list[Word]:
    if "'" in sentence:
        for contraction, full in _CONTRACTIONS:
            sentence = contraction.sub(full, sentence)
    words: list[Word] = []
    for position, stretch in enumerate(_TITLE.split(sentence)):
        if position % 2:
            words.append(Word(f"《{stretch}》", stretch, is_name=True))
            continue
        for part in quantities.scan(_AGE.sub("", quantities.in_digits(stretch))):
            if isinstance(part, str):
                _look_up(ATOM.findall(part), words)
            else:
                words.append(Word(f"{part.kind}={part.value}", part.value, part.kind))
    return words


def _look_up(atoms: list[str], words: list[Word]) -> None:
    written = tuple(atoms)
    lowered = tuple(atom.lower() for atom in atoms)
    roots = tuple(map(root, lowered))
    start = 0
    while start < len(atoms):
        end, meaning = _longest(written, lowered, roots, start, is_first=not (words or start))
        if end - start == 2 and has_han(atoms[start]) and _is_better_cut_later(lowered, start):
            end, meaning = start + 1, SPELT[lowered[start : start + 1]]
        if meaning and meaning[0][0] == "~" and end - start == 1 and _is_name_in_disguise(atoms, start, bool(words)):
            meaning = ()
        text = ("" if has_han(atoms[start]) else " ").join(lowered[start:end])
        first = atoms[start]
        is_name = (
            not first.islower() and first.lower() != first and (bool(words) or not (meaning or _is_common_noun(atoms)))
        )
        for key in meaning or roots[start:end]:
            if key != "~skip":
                kind = KIND_OF.get(key) or key.rpartition("=")[0]
                words.append(Word(key, text, kind, is_name or (not meaning and _is_code(first)), first.isupper()))
        start = end


def _longest(written: Phrase, lowered: Phrase, roots: Phrase, start: int, is_first: bool) -> tuple[int, Phrase]:
    """Return the end and the meaning of the longest phrase of the lexicon that begins at `start`."""
    longest = max(LONGEST.get(each[start], 0) for each in (written, lowered, roots))
    for end in range(min(start + longest, len(roots)), start, -1):
        capitalised = None if is_first else SPELT.get(written[start:end])
        if meaning := capitalised or SPELT.get(lowered[start:end]) or STEMMED.get(roots[start:end]):
            return end, meaning
    return start + 1, ()


def _is_name_in_disguise(atoms: list[str], position: int, has_begun: bool) -> bool:
    """Whether a word of grammar is a name here: Will, Rose, or the A of "block A"."""
    atom = atoms[position]
    if not atom.istitle() or atom == "I":
        return False
    if not has_begun:
        return atom in ("Will", "Rose") and atoms[position + 1 : position + 2] not in (["be"], ["not"], ["use"])
    is_heading = sum(each.istitle() for each in atoms) > 3 and all(not each.islower() for each in atoms)
    return not is_heading and atom != "The" and (not position or atoms[position - 1] not in ":(")


def _is_better_cut_later(atoms: Phrase, start: int) -> bool:
    """Whether the second character starts a word: 不过敏 is 不 and 过敏, not 不过 and 敏."""
    later = atoms[start + 1 : start + 3]
    is_word = len(later) == 2 and (later in STEMMED or later in SPELT)
    return is_word and atoms[start : start + 1] in SPELT and later[1:] not in SPELT and later[1:] not in STEMMED


def _is_common_noun(atoms: list[str]) -> bool:
    """Whether a sentence's first word, whose capital says nothing, is an ordinary word."""
    first = atoms[0]
    if not first.istitle():
        return False
    is_plural = first.endswith("s") and atoms[1:2] != ["'s"] and not (atoms[1:] and atoms[1].endswith(("s", "ed")))
    return is_plural or root(first.lower()) in VERBS or (len(first) > 6 and first.endswith(_NOUN_ENDINGS))


def _is_code(atom: str) -> bool:
    return atom.isascii() and len(atom) > 1 and not atom.isalpha()


def is_past(word: Word) -> bool:
    head = word.text.partition(" ")[0]
    return head in PAST_FORMS or (head.endswith("ed") and not head.endswith("eed"))
