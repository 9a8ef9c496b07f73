"""What the reader is given and what its heads mean. Training and the worker share it."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

Speaker = Literal["user", "assistant"]

NOTE_LABELS = ("rule", "decision", "fact", "preference", "personal", "event", "cause")
TURN_LABELS = ("passing", *NOTE_LABELS, "task", "done", "accept", "chosen", "pasted")
NAME_LABELS = ("none", "person", "org", "place", "project", "tool")
CHARGE_LABELS = ("none", "owner", "former", "owned")
FLAG_LABELS = ("no", "yes")
RELATIONS = ("stands", "outdates", "same")

TOKEN_HEADS = {
    "turn": TURN_LABELS,
    "change": FLAG_LABELS,
    "span_start": FLAG_LABELS,
    "name": NAME_LABELS,
    "name_start": FLAG_LABELS,
    "charge": CHARGE_LABELS,
}

# In tokens. The turn before is read at length only to find the proposal that a turn accepts.
LONGEST_TURN, LONGEST_STATEMENT = 320, 96
SHORT_CONTEXT, LONG_CONTEXT = 20, 176


class Input(NamedTuple):
    """The tokens that the reader is given, and where its two texts lie among them."""

    tokens: list[int]
    first: slice
    second: slice


class Framing:
    """Joins two texts' tokens into one input."""

    def __init__(self, tokenize: Callable[[str], list[int]], opening: int, closing: int) -> None:
        self._tokenize, self._opening, self._closing = tokenize, opening, closing
        self._marks = {mark: tokenize(f"{mark}\n") for mark in ("user", "assistant", "then", "now")}

    def turn(self, before: list[int], speaker: Speaker, turn: list[int], context: int) -> Input:
        """Frame a turn after the last `context` tokens of the turn before."""
        return self._joined([], before[max(len(before) - context, 0) :], self._marks[speaker], turn[:LONGEST_TURN])

    def pair(self, older: str, newer: str) -> Input:
        """Frame two statements, in lower case and after a space, so that a word has the same tokens in both."""
        first, second = (
            self._tokenize(f" {text.lower().rstrip('.。')}")[:LONGEST_STATEMENT] for text in (older, newer)
        )
        return self._joined(self._marks["then"], first, self._marks["now"], second)

    def _joined(self, first_mark: list[int], first: list[int], second_mark: list[int], second: list[int]) -> Input:
        lead = [self._opening, *first_mark]
        head = [*lead, *first, *[self._closing] * bool(first), *second_mark]
        spans = slice(len(lead), len(lead) + len(first)), slice(len(head), len(head) + len(second))
        return Input([*head, *second, self._closing], *spans)


def pair_features(states: Any, framed: Input) -> list[Any]:
    """What the pair head reads, from an array or a tensor of token states: each side, and where the two differ."""
    tokens = framed.tokens
    wholes, shared, differing = [], [], []
    for own, other in ((framed.first, framed.second), (framed.second, framed.first)):
        places, theirs = range(own.start, own.stop), set(tokens[other])
        unmatched = [place for place in places if tokens[place] not in theirs]
        wholes.append(states[own].mean(0))
        shared.append(states[[place for place in places if tokens[place] in theirs]].sum(0) / len(places))
        differing.append(states[unmatched].sum(0) / max(len(unmatched), 1))
    return [*differing, shared[0] + shared[1], abs(wholes[0] - wholes[1]), differing[0] * differing[1]]
