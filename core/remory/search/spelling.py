"""Finding the stored word that a query's unknown word was meant to be."""

import string

from rapidfuzz import process
from rapidfuzz.distance import OSA

from remory.search.corpus import Corpus
from remory.store import keywords
from remory.text.terms import stem

_SHORTEST_TYPO = 5
_SHORTEST_WITH_TWO_TYPOS = 10
_SHORTEST_START = 4
_LONGEST = 30


def correct(corpus: Corpus, word: str, *, complete: bool) -> str | None:
    """The term of the closest and then commonest word. With `complete`, the word may also be unfinished."""
    if not word.isalpha() or len(word) > _LONGEST:
        return None
    found = _near(corpus, word) if len(word) >= _SHORTEST_TYPO else []
    if not found and complete and len(word) >= _SHORTEST_START:
        longer = corpus.among_own(keywords.words_starting(corpus.connection, word, len(word) + 1, _LONGEST))
        found = sorted(filter(str.isalpha, longer), key=lambda each: -longer[each])
    # The vocabulary holds both stems and spellings, and does not say which is which.
    known = corpus.frequencies(map(stem, found[:1]))
    return next(iter(known), None) or next(iter(found), None)


def _near(corpus: Corpus, word: str) -> list[str]:
    edits = 2 if len(word) >= _SHORTEST_WITH_TWO_TYPOS else 1
    candidates = keywords.words_starting(corpus.connection, word[0], len(word) - edits, len(word) + edits)
    # A slip in the first letter is only believed of a long word: short ones rhyme with too many others.
    other_starts = [word[1] + word[0] + word[2:]]
    if len(word) > _SHORTEST_TYPO + 1:
        other_starts += [word[1:], *(letter + rest for letter in string.ascii_lowercase for rest in (word, word[1:]))]
    candidates |= keywords.frequencies(corpus.connection, other_starts)
    close = process.extract(word, list(candidates), scorer=OSA.distance, score_cutoff=edits, limit=None)
    distances = {each: distance for each, distance, _ in close}
    own = corpus.among_own({each: candidates[each] for each in distances})
    return sorted(own, key=lambda each: (distances[each], -own[each]))
