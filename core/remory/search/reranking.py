"""`deep`: the reranker reads the query beside each leading result."""

import re
import statistics
from collections.abc import Sequence

from remory.models.base import Reranker
from remory.text.stop_words import STOP_WORDS

DEPTH = 30


def reads_as_english(text: str) -> bool:
    """The reranker knows no other language. A few keywords in ASCII pass; a sentence needs an English stop word."""
    letters = [letter for letter in text if letter.isalpha()]
    words = re.findall(r"[a-z']+", text.lower())
    mostly_ascii = sum(map(str.isascii, letters)) >= 0.9 * len(letters)
    return mostly_ascii and (len(words) < 8 or not STOP_WORDS.isdisjoint(words))


def gains(reranker: Reranker, query: str, passages: Sequence[str]) -> list[float]:
    """Each passage's logit above the lowest. One that the reranker cannot read gets the median."""
    readable = [passage for passage in passages if reads_as_english(passage)]
    if not readable:
        return [0.0] * len(passages)
    logits = dict(zip(readable, reranker.score(query, readable), strict=True))
    lowest, middle = min(logits.values()), statistics.median(logits.values())
    return [logits.get(passage, middle) - lowest for passage in passages]
