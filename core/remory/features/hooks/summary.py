"""The summary of one episode. It only quotes turns and logged events, and skips what repeats other handoffs."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from remory.features.capture.cleaning import both_ends
from remory.features.capture.tool_signals import Signal
from remory.features.hooks.summary_rules import HEADINGS, Topic, is_substantial, sentences, statements, without_orders
from remory.language.own_words import asks_to_relay, speakers_words, without_own_output
from remory.store.origins import REQUEST, is_owners_words
from remory.store.records import MemoryRecord
from remory.text.words import content_terms, one_line

_ITEMS_IN_A_SECTION, _ITEMS_IN_AN_OUTLINE = 5, 10
_FILES_NAMED = 8
_LONGEST_ITEM = 200
_READ_CHARACTERS = 6000
_SHORTEST_REQUEST_BYTES = 20
_SETTLING_SHARE = 0.6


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


class Item(NamedTuple):
    topic: Topic
    text: str
    time: int
    is_firm: bool = True
    """The person said it or a tool reported it, which outranks an assistant's word."""
    source: int | None = None


class Summary(NamedTuple):
    text: str
    sources: set[int]


def summarise(
    turns: Sequence[MemoryRecord], events: Sequence[tuple[int, Signal]], other_handoffs: str
) -> Summary | None:
    """Returns the summary, or None if nothing was decided, changed or left to do that `other_handoffs` lacks."""
    turns = list(_without_recaps(turns))
    found = _all_items(turns, events, other_handoffs)
    items = _current_items(found)
    # Talk about an error is just a question and its answer; a command that failed is work.
    if all(item.topic == "error" and item.source for item in items):
        return None
    lines, sources = [], set()
    if request := _request(turns):
        lines.append(REQUEST + request[0])
        sources.add(request[1])
    for topic, heading in HEADINGS.items():
        if chosen := _ranked(items, topic)[:_ITEMS_IN_A_SECTION]:
            lines.append(f"{heading}: {' | '.join(item.text for item in chosen)}")
            quoted = {item.text.casefold() for item in chosen}
            sources |= {item.source for item in found if item.source and item.text.casefold() in quoted}
    return Summary("\n".join(lines), sources)


def outline(turns: Sequence[MemoryRecord], events: Sequence[tuple[int, Signal]]) -> dict[Topic, list[str]]:
    """What a handoff would quote, at greater length, and under each topic in the order of time."""
    items = _current_items(_all_items(list(_without_recaps(turns)), events, ""))
    chosen = {topic: _ranked(items, topic)[:_ITEMS_IN_AN_OUTLINE] for topic in HEADINGS}
    return {topic: [item.text for item in sorted(each, key=lambda item: item.time)] for topic, each in chosen.items()}


def _all_items(turns: Sequence[MemoryRecord], events: Sequence[tuple[int, Signal]], other_handoffs: str) -> list[Item]:
    return sorted(
        [*_items_from_turns(turns, _OtherHandoffs(other_handoffs)), *_items_from_events(events)],
        key=lambda item: item.time,
    )


def _current_items(found: Sequence[Item]) -> list[Item]:
    """Drops repeats, and the open items that have since been done."""
    distinct = list({item.text.casefold(): item for item in sorted(found, key=lambda item: item.is_firm)}.values())
    return [item for item in distinct if not _is_settled(item, distinct)]


def _ranked(items: Sequence[Item], topic: Topic) -> list[Item]:
    """Returns a topic's items, firmest and latest first, as a context cuts a line at its end."""
    return sorted((item for item in items if item.topic == topic), key=lambda item: (-item.is_firm, -item.time))


def _words(turn: MemoryRecord) -> str:
    """Returns the speaker's own words. What they pasted or passed on is nobody's decision or open item."""
    return both_ends(speakers_words(turn), _READ_CHARACTERS)


def _request(turns: Sequence[MemoryRecord]) -> tuple[str, int] | None:
    for turn in turns:
        if is_owners_words(turn):
            text = " ".join(sentence for sentence, _ in sentences(_words(turn)))
            if len(text.encode()) >= _SHORTEST_REQUEST_BYTES:
                return one_line(text, _LONGEST_ITEM), turn.n
    return None


def _items_from_turns(turns: Sequence[MemoryRecord], other_handoffs: "_OtherHandoffs") -> Iterator[Item]:
    replies = [turn.n for turn in turns if turn.role == "assistant" and is_substantial(turn.text)]
    is_relaying, pasted = False, set[str]()
    for turn in turns:
        by_user, words = is_owners_words(turn), _words(turn)
        if by_user:
            is_relaying = asks_to_relay(turn.text)
            pasted |= _terms(both_ends(without_own_output(turn.text), _READ_CHARACTERS)) - _terms(words)
        for topic, sentence in statements(words, by_user=by_user):
            if not by_user and topic in ("open", "decision") and (is_relaying or _repeats(sentence, pasted)):
                continue
            text = one_line(sentence, _LONGEST_ITEM)
            # What an assistant meant to do next, it mostly went on to do.
            is_outdated = topic == "open" and not by_user and turn.n not in replies[-2:]
            is_echo = not by_user and other_handoffs.has(topic, text)
            if not (is_outdated or is_echo):
                yield Item(topic, text, turn.time, by_user, turn.n)


def _terms(text: str) -> set[str]:
    return set(content_terms(text, len(text)))


def _repeats(sentence: str, known: set[str]) -> bool:
    """Whether nearly all of the sentence's words are among the known ones."""
    terms = content_terms(_FRAMING.sub(" ", sentence))
    return bool(terms) and len(terms & known) >= _ECHO_SHARE * len(terms)


def _items_from_events(events: Sequence[tuple[int, Signal]]) -> Iterator[Item]:
    recovered = {signal.subject: time for time, signal in events if signal.kind == "recovery"}
    for time, (kind, subject, detail) in events:
        if kind == "commit":
            yield Item("change", f"Commit {detail}: {subject}" if detail else f"Commit: {subject}", time)
        elif kind == "task":
            yield Item("change", f"Done: {subject}", time, is_firm=False)
        elif kind == "todo":
            yield Item("open", subject, time)
        elif kind == "failure":
            is_over = recovered.get(subject, 0) >= time
            outcome = "failed, then worked" if is_over else "failed"
            cause = one_line(without_orders(detail or ""), 120)
            text = f"`{one_line(subject, 80)}` {outcome}" + (f": {cause}" if cause else "")
            yield Item("error", text, time, is_firm=not is_over)
    if edits := [(time, signal.subject) for time, signal in reversed(events) if signal.kind == "edit"]:
        more = f" and {len(edits) - _FILES_NAMED} more" if len(edits) > _FILES_NAMED else ""
        yield Item("change", f"Edited {', '.join(path for _, path in edits[:_FILES_NAMED])}{more}", edits[0][0])


def _is_settled(item: Item, items: Sequence[Item]) -> bool:
    """Whether this is an open item from a turn, and a later change has most of its words."""
    if item.topic != "open" or item.source is None:
        return False
    wanted = content_terms(item.text)
    later = (other for other in items if other.topic == "change" and other.time > item.time)
    return any(len(wanted & content_terms(other.text)) >= max(2, _SETTLING_SHARE * len(wanted)) for other in later)


def _without_recaps(turns: Sequence[MemoryRecord]) -> Iterator[MemoryRecord]:
    """Drops each "Where were we?" and its answer, which comes from memory."""
    is_recap = False
    for turn in turns:
        if is_owners_words(turn):
            asked = without_own_output(turn.text).strip()
            is_recap = len(asked) <= _LONGEST_QUESTION and bool(_ASKS_FOR_RECAP.fullmatch(asked))
        if not is_recap:
            yield turn


class _OtherHandoffs:
    """Tells whether other handoffs say a sentence already, within its topic: doing an open item repeats its words."""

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
        return _repeats(sentence, self._terms[topic])
