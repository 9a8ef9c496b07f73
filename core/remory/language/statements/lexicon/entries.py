"""The tables, made ready for look-up."""

import re
from collections.abc import Iterator

from remory.language.statements.lexicon import concepts, grammar, kinds
from remory.text.patterns import regex
from remory.text.terms import HAN, stem

ATOM = regex(rf"[{HAN}]|'s\b|[^\W{HAN}]+(?:\.[^\W{HAN}]+)*(?:\+\+|#)?|[,;:&=、()]")
Phrase = tuple[str, ...]


def root(word: str) -> str:
    return stem(word) if word.isascii() else word


def _lines(table: str) -> Iterator[tuple[list[str], list[str]]]:
    for line in re.split(r"\n(?! )", table.strip()):
        meaning, _, listed = line.partition(": ")
        forms = (" ".join(form.split()) for form in listed.split(","))
        yield (
            meaning.split(),
            [each for form in forms for each in ([form] if form.isascii() or "/" in form else form.split())],
        )


def _atoms(form: str) -> Phrase:
    return tuple(ATOM.findall(form))


def _roots(form: str) -> Phrase:
    return tuple(map(root, _atoms(form.lower())))


SPELT: dict[Phrase, Phrase] = {}
"""Meanings by exact spelling."""
STEMMED: dict[Phrase, Phrase] = {}
FORMS: dict[str, list[str]] = {}
"""The ways to write each concept."""
KIND_OF: dict[str, str] = {}
IMPLIED: dict[str, frozenset[str]] = {}
"""By kind, the concepts that go without saying: PostgreSQL is a database."""


def _add(table: dict[Phrase, Phrase], phrase: Phrase, form: str, meaning: list[str]) -> None:
    table.setdefault(phrase, tuple(meaning))
    for concept in meaning:
        FORMS.setdefault(concept, []).append(form)


def concept_of(word: str) -> str:
    """Return the concept that a word stands for, or its stem if the lexicon lacks it."""
    if word in FORMS:
        return word
    return STEMMED.get(_roots(word), (root(word),))[-1]


def _concepts(words: str) -> frozenset[str]:
    return frozenset(map(concept_of, words.split()))


def _add_kinds(table: str) -> frozenset[str]:
    names = []
    for (kind, *implied), values in _lines(table):
        names.append(kind)
        IMPLIED[kind] = _concepts(" ".join((kind, *implied))) - {value.split("/")[0] for value in values}
        for spellings in (value.split("/") for value in values):
            concept = spellings[0]
            KIND_OF[concept] = kind
            for form in spellings:
                # A stem would take "completely" for "complete", and "reaction" for "react".
                is_exact = not form.islower() or form.endswith(("ed", "ing", "ly", "en", "eer", "oper", "gner"))
                _add(*((SPELT, _atoms(form)) if is_exact else (STEMMED, _roots(form))), form, [concept])
    return frozenset(names)


def _load_words() -> None:
    for meaning, forms in _lines(grammar.FORMS):
        for form in forms:
            _add(SPELT, _atoms(form), form, meaning)
    for meaning, forms in _lines(concepts.VERBS + concepts.NOUNS.lstrip()):
        for form in forms:
            _add(STEMMED, _roots(form), form, meaning)
    for word in (concepts.CHINESE_WORDS + concepts.ONE_VALUE_ATTRIBUTES + concepts.LABELS + concepts.PEOPLE).split():
        if not word.isascii():
            _add(STEMMED, _roots(word), word, [word])


_load_words()
STATES = _add_kinds(kinds.STATES)
CHOICES = _add_kinds(kinds.CHOICES)
GROUPS = _add_kinds(kinds.GROUPS)
EXCLUDED = {concept_of(state): _concepts(" ".join(words)) | set(words) for (state,), words in _lines(kinds.EXCLUSIONS)}

LONGEST: dict[str, int] = {}
"""By its first atom, the length of the longest phrase."""
for _phrase in (*SPELT, *STEMMED):
    LONGEST[_phrase[0]] = max(LONGEST.get(_phrase[0], 0), len(_phrase))

VERBS = (
    _concepts(concepts.OTHER_VERBS)
    | {"dating"}
    | {key for keys, _ in _lines(concepts.VERBS) for key in keys if key[0] != "~"}
)
CHINESE_NOUNS = frozenset(form for _, forms in _lines(concepts.NOUNS) for form in forms if not form.isascii())
LIGHT_VERBS = _concepts(concepts.LIGHT_VERBS)
LIGHT_WORDS = _concepts(concepts.LIGHT_WORDS)
SETTLED = frozenset(kinds.SETTLED.split())
ONE_VALUE_VERBS = _concepts(concepts.ONE_VALUE_VERBS)
DIRECT_VALUE_VERBS = _concepts(concepts.DIRECT_VALUE_VERBS)
MANY_VALUE_VERBS = _concepts(concepts.MANY_VALUE_VERBS)
ONCE_VERBS = _concepts(concepts.ONCE_VERBS)
ATTITUDES = _concepts(concepts.ATTITUDES)
LABELS = _concepts(concepts.LABELS)
ONE_VALUE_ATTRIBUTES = _concepts(concepts.ONE_VALUE_ATTRIBUTES) | LABELS
PEOPLE = _concepts(concepts.PEOPLE)
SURNAMES = frozenset(concepts.SURNAMES)
PAST_FORMS = frozenset(grammar.PAST_FORMS.split())
