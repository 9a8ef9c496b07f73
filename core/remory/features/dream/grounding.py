"""Whether its sources bear out what a chat model wrote. The model is not trusted, and nor is what it read."""

import re
from collections.abc import Mapping, Sequence

from remory.language.statements.verdict import compare
from remory.masking import drop_private, mask
from remory.store.records import MemoryRecord
from remory.text.patterns import regex
from remory.text.stop_words import STOP_CHARACTERS
from remory.text.terms import UNSPACED
from remory.text.words import content_terms, is_negated

FEWEST_SOURCES = 2
_SHORTEST_QUOTE_TERMS = 2
_FROM_SOURCES = 0.7
_OWN_WORDS = 2

# What it takes to draw a conclusion, which no source need hold.
_CONCLUDING = (
    "user person tend usually often always repeatedly regularly consistently keep prefer like seem likely appear "
    "habit pattern cause lead follow depend make get happen recur come back whenever across every several "
    "rather instead"
)
_CONCLUDING_TERMS = content_terms(_CONCLUDING)
_CONCLUDING_CHARACTERS = STOP_CHARACTERS | set(
    "用户通常经常往往总是倾向于喜欢偏好习惯反复多次每次导致因为所以似乎可能会容易之后以前时而"
)
# Numbers, names, addresses, paths and commands: a wrong one does harm however well the rest is borne out.
_EXACT = regex(
    r"\d+(?:[.:,-]\d+)*|(?<=[a-z,] )[A-Z][A-Za-z]+|[A-Za-z0-9]+(?:[./:@_\\]+[A-Za-z0-9]+)+"
    r"|(?<![\w-])--?[A-Za-z]+|[<>|`$&{}\[\]]"
)
_AVOIDING = regex(r"\b(?:stop|avoid)\b", re.IGNORECASE)
_CHARACTER = regex(f"[{UNSPACED}]")


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _is_against(text: str) -> bool:
    return is_negated(text) or bool(_AVOIDING.search(text))


def _units(text: str) -> set[str]:
    """Stems and single characters: a new sentence pairs its sources' characters differently."""
    stems = {term for term in content_terms(text) if not _CHARACTER.match(term)}
    return (stems - _CONCLUDING_TERMS) | (set(_CHARACTER.findall(text)) - _CONCLUDING_CHARACTERS)


def quotes(source: MemoryRecord, quote: str) -> bool:
    return len(content_terms(quote)) >= _SHORTEST_QUOTE_TERMS and _plain(quote).strip(".。") in _plain(source.text)


def is_supported(text: str, sources: Sequence[MemoryRecord], quoted: Mapping[int, str], *, is_claim: bool) -> bool:
    """A claim must also draw on each source, contradict none, and do more than repeat one."""
    if len(sources) < FEWEST_SOURCES or not all(quotes(source, quoted.get(source.n, "")) for source in sources):
        return False
    if mask(drop_private(text)) != text or not text.replace("\n", " ").isprintable():
        return False
    together = " ".join(source.text for source in sources)
    exact = {each.casefold() for each in _EXACT.findall(text)}
    if not all(re.search(rf"(?<![0-9]){re.escape(each)}(?![0-9])", together.casefold()) for each in exact):
        return False
    ours, theirs = _units(text), [_units(source.text) for source in sources]
    new = ours.difference(*theirs)
    allowed = _OWN_WORDS * (2 if _CHARACTER.search(text) else 1)
    if len(ours) < 2 or len(new) > min(allowed, (1 - _FROM_SOURCES) * len(ours)):
        return False
    negations = [_is_against(source.text) for source in sources]
    if _is_against(text) not in negations:
        return False
    if not is_claim:
        return True
    if not all(ours & each for each in theirs) or any(
        _plain(text).strip(".。") in _plain(each.text) for each in sources
    ):
        return False
    # Sources strung together are no conclusion.
    if any(
        len(each) > 2 and _plain(source.text).strip(".。") in _plain(text)
        for source, each in zip(sources, theirs, strict=True)
    ):
        return False
    return all(compare(source.text, text).relation != "conflict" for source in sources)
