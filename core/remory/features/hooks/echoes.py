"""Telling when an assistant only repeats what it was handed, in whatever words."""

import re
from collections.abc import Iterator, Sequence

from remory.features.hooks.summary_rules import HEADINGS, Topic
from remory.language.own_words import without_own_output
from remory.store.records import MemoryRecord
from remory.text.words import content_terms

_ECHO_SHARE = 0.75
_LONGEST_QUESTION = 120
_ASKS_FOR_RECAP = re.compile(
    r"(?:(?:hi|hello|hey|ok(?:ay)?|so|please|remind me|tell me|good morning)\W+)*"
    r"(?:where (?:were we|we were|(?:did )?we (?:leave off|left off|stop|get to))|catch me up|(?:give me a )?recap"
    r"|what (?:were we|was I|we were) (?:doing|working on)|what did we (?:do|decide)(?= last time| yesterday))"
    r"(?:\W+(?:again|please|last time|yesterday))*\W*"
    r"|(?:我们|咱们|上次|之前|昨天)+(?:(?:做|说|聊|进行)到哪[里儿]?了?|做了什么)\W*",
    re.IGNORECASE,
)
# They say that something is a decision, an open item or a memory, not which.
_FRAMING = re.compile(
    r"\b(?:last (?:time|session)|previous(?:ly| session)|earlier|yesterday|decided|agreed|chose|settled|use|using|went"
    r"|still|needs?|next steps?|remain\w*|left|pending)\b|上次|之前|昨天|我们|决定|还需要|下一步",
    re.IGNORECASE,
)


def _without_recaps(turns: Sequence[MemoryRecord]) -> Iterator[MemoryRecord]:
    """Whatever answers "Where were we?" comes from memory. The question goes too: it is no request."""
    is_recap = False
    for turn in turns:
        if turn.role == "user":
            asked = without_own_output(turn.text).strip()
            is_recap = len(asked) <= _LONGEST_QUESTION and bool(_ASKS_FOR_RECAP.fullmatch(asked))
        if not is_recap:
            yield turn


class _OtherHandoffs:
    """Other handoffs. A sentence is compared within its topic, since doing an open item repeats its words."""

    def __init__(self, text: str) -> None:
        self._text = text.casefold()
        self._terms: dict[Topic, set[str]] = {topic: set() for topic in HEADINGS}
        for line in text.splitlines():
            named = [topic for topic, heading in HEADINGS.items() if line.startswith(f"{heading}:")]
            terms = content_terms(line, len(line))
            for topic in named or (each for each in HEADINGS if each != "change"):
                self._terms[topic] |= terms

    def has(self, topic: Topic, sentence: str) -> bool:
        if sentence.casefold().rstrip(".。…") in self._text:
            return True
        terms = content_terms(_FRAMING.sub(" ", sentence))
        return bool(terms) and len(terms & self._terms[topic]) >= _ECHO_SHARE * len(terms)
