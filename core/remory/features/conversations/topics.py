"""Finding a conversation's topics: its most frequent and distinctive words, without a model."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from remory.features.conversations.queries import MessageQuery, in_order
from remory.masking.findings import MARKER, looks_random
from remory.store import keywords
from remory.store.database import Connection, scalar
from remory.store.records import as_json
from remory.text.stop_words import STOP_CHARACTERS, STOP_WORDS
from remory.text.terms import UNSPACED, Piece, pieces, stem

_TOPICS = 10
_MOST_TURNS, _MOST_CHARACTERS, _SHORTEST_SAMPLE = 1000, 200_000, 200
_LONGEST_RUN = 12
_OTHERS_WEIGHT = 0.5  # of a turn that is not the user's


# In a young vault, frequencies cannot yet tell these from a subject.
_SMALL_TALK = """
actually add already always amazing another anything awesome back bad best better bit come cool definitely done else
even ever every everything feel find first get give glad go going good got great happy hello help hey hi hope it'd
it'll keep kind know last let like little look lot love made make many maybe mean much need never new next nice ok
okay one pretty put really right said say see seem since something sorry sound start still stuff sure take talk tell
thank thanks thing think time today try two use want way well without work wow yeah yep yes yet
"""
_FILLERS = frozenset(map(stem, _SMALL_TALK.split()))
_CHINESE_SMALL_TALK = (
    "可以|可能|需要|应该|已经|现在|然后|因为|所以|但是|如果|没有|一下|一些|一样|知道|觉得|谢谢|时候|问题|今天|非常|真的|好的"
    "|自己|不错|不过|比较|听说|最近|特别|其实|确实|东西|事情"
)
_BREAK = re.compile(f"{_CHINESE_SMALL_TALK}|[{''.join(STOP_CHARACTERS)}很挺太\u3041-\u3096]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_NOT_PROSE = re.compile(rf"{MARKER.pattern}|https?://\S+|(?s:```.*?(?:```|\Z))")


class _Term(NamedTuple):
    shown: str
    indexed: tuple[str, ...]
    """Its terms in the keyword index."""


def topics(connection: Connection, messages: MessageQuery, speakers: Iterable[str], *, by_rarity: bool) -> list[str]:
    """Returns the top topics.

    `by_rarity` weighs words by the whole vault, so it is for a caller that sees all of it.
    """
    names = {part for speaker in speakers for piece in pieces(speaker) for part in ("".join(piece.parts), *piece.words)}
    weights: dict[tuple[str, ...], float] = defaultdict(float)
    turns: Counter[tuple[str, ...]] = Counter()
    spellings: Counter[_Term] = Counter()
    sample = [(role, pieces(_NOT_PROSE.sub(" ", text))) for role, text in _sample(connection, messages)]
    pairs = Counter(pair for _, turn in sample for pair in {pair for piece in turn for pair in piece.joined})
    for role, turn in sample:
        terms = [term for piece in turn for term in (_phrases(piece, pairs) if piece.unspaced else _word(piece))]
        spellings.update(terms)
        for indexed in dict.fromkeys(term.indexed for term in terms if term.shown not in names):
            weights[indexed] += 1 if role == "user" else _OTHERS_WEIGHT
            turns[indexed] += 1
    shown = {term.indexed: term.shown for term, _ in reversed(spellings.most_common())}

    holders = keywords.frequencies(connection, {part for indexed in weights for part in indexed if by_rarity})
    memories = scalar(connection, "SELECT max(n) FROM memory") if by_rarity else 1

    def rank(indexed: tuple[str, ...]) -> tuple[bool, float, int]:
        rarity = math.log(1 + memories / min(holders.get(part, 1) for part in indexed))
        return turns[indexed] > 1, math.log(1 + weights[indexed]) * weights[indexed] ** 0.5 * rarity, len(indexed)

    ranked = sorted(weights, key=rank, reverse=True)
    repeated = [indexed for indexed in ranked if turns[indexed] > 1]
    return _distinct(shown[indexed] for indexed in (repeated if len(repeated) >= 3 else ranked))


def _sample(connection: Connection, messages: MessageQuery) -> list[tuple[str, str]]:
    """Returns the starts of turns from all through the conversation, so that a long one costs no more than a short
    one."""
    numbers = in_order(connection, messages)
    # An odd step, or of two who take turns only one would be heard.
    numbers = numbers[:: math.ceil(len(numbers) / _MOST_TURNS) | 1]
    sql = "SELECT role, substr(text, 1, ?) FROM json_each(?) CROSS JOIN memory ON n = value"
    return list(connection.execute(sql, (max(_MOST_CHARACTERS // len(numbers), _SHORTEST_SAMPLE), as_json(numbers))))


def _phrases(piece: Piece, turns_with: Counter[str]) -> Iterator[_Term]:
    """Yields the likely words of unspaced text: what recurs in other turns, or stands between two function words."""
    for run in _BREAK.split("".join(piece.parts)):
        pairs = tuple(run[start : start + 2] for start in range(len(run) - 1))
        if 1 < len(run) <= _LONGEST_RUN:
            yield _Term(run, pairs)
        for start in range(len(pairs)):
            for end in range(start + 1, min(start + _LONGEST_RUN, len(run))):
                if turns_with[pairs[end - 1]] < 2:
                    break
                yield _Term(run[start : end + 1], pairs[start:end])


def _word(piece: Piece) -> Iterator[_Term]:
    word, indexed = (piece.words[0], piece.parts[0]) if not piece.joined else (piece.joined[-1],) * 2
    if piece.joined and word.isalnum():
        word = "".join(piece.words)  # the index has PostgreSQL and WebSockets as stems
    is_word = 2 < len(word) <= 30 and word[0].isalpha() and not looks_random(word)
    if is_word and word not in STOP_WORDS and indexed not in _FILLERS:
        yield _Term(word, (indexed,))


def _distinct(ranked: Iterable[str]) -> list[str]:
    """Returns the best terms, without runs of characters that overlap a better one, unless they hold all of it."""
    chosen: list[str] = []
    for term in ranked:
        pairs = [term[start : start + 2] for start in range(len(term) - 1)] if _UNSPACED.match(term) else []
        overlapped = [earlier for earlier in chosen if any(pair in earlier for pair in pairs)]
        if not overlapped:
            chosen.append(term)
        elif len(overlapped) == 1 and overlapped[0] in term:
            chosen[chosen.index(overlapped[0])] = term
        if len(chosen) == _TOPICS:
            break
    return chosen
