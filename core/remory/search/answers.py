"""Makes results of conversations useful: a question brings its answer, and a repeated order takes one place."""

from collections import Counter

from remory.language.speech_acts import asks_something, is_correction, is_order, states_something
from remory.search.index import Index
from remory.search.selection import Selection
from remory.store import extracted_facts
from remory.store.database import Connection
from remory.store.records import memories_by_number
from remory.text.patterns import regex
from remory.text.words import content_terms

_LONGEST_QUESTION, _LONGEST_ORDER = 40, 20  # in index terms
_SHORTEST_ANSWER = 4
_MOST_TURNS = 40
_QUESTIONS_LOOKED_AT = 5
_RESTATED_SHARE = 0.5
_MOST_CORRECTIONS = 3
# They say that a question looks back, and not what it is about.
_LOOKING_BACK = regex(r"(?i)\b(?:last time|earlier|again|the (?:cause|reason))\b|之前|上次|当时|原因")


def answers_to(
    index: Index, connection: Connection, query: str, slots: list[int], selection: Selection
) -> dict[int, int]:
    """Maps each of the first results that asks what the query asks to the assistant's turn that resolved it."""
    columns = index.columns
    replied_to = [
        slot
        for slot in slots[:_QUESTIONS_LOOKED_AT]
        if columns.by_owner[slot] and columns.by_assistant[columns.next[slot]]
        if columns.length[slot] <= _LONGEST_QUESTION
    ]
    if not (replied_to and asks_something(query)):
        return {}
    wanted, answers = content_terms(_LOOKING_BACK.sub(" ", query)), {}
    for slot, turn in memories_by_number(connection, replied_to).items():
        terms = content_terms(turn.text)
        if len(terms & wanted) >= _RESTATED_SHARE * max(len(wanted), len(terms) / 2, 1):
            answers[slot] = _resolution(index, connection, slot, selection, is_asked=asks_something(turn.text))
    return {question: answer for question, answer in answers.items() if answer}


def _resolution(
    index: Index, connection: Connection, slot: int, selection: Selection, *, is_asked: bool, corrections: int = 0
) -> int:
    """Returns the reply that gave a note of a cause or, to a question, the last that says something, or 0.

    After a correction only a cause counts, since the talk may have turned to something else.
    """
    columns, replies = index.columns, list[int]()
    while columns.by_assistant[slot := int(columns.next[slot])] and len(replies) < _MOST_TURNS:
        replies.append(slot)
    replies = [each for each in replies if selection.returnable[each] and columns.length[each] >= _SHORTEST_ANSWER]
    turns = memories_by_number(connection, [*replies, slot])
    if slot in turns and is_correction(turns[slot].text):
        if corrections == _MOST_CORRECTIONS:
            return 0
        return _resolution(index, connection, slot, selection, is_asked=False, corrections=corrections + 1)
    explained = extracted_facts.facts_of(connection, replies)
    telling = (each for each in reversed(replies) if is_asked and states_something(turns[each].text))
    return max(explained, default=0) or next(telling, 0)


def repeated_orders(index: Index, connection: Connection, slots: list[int]) -> set[int]:
    """Returns the results that only give an earlier result's order again, such as "run the tests"."""
    columns = index.columns
    short = [slot for slot in slots if columns.by_owner[slot] and columns.conversation[slot]]
    lengths = Counter(columns.length[slot] for slot in short)
    alike = [slot for slot in short if columns.length[slot] <= _LONGEST_ORDER and lengths[columns.length[slot]] > 1]
    if not alike:
        return set()
    turns, firsts = memories_by_number(connection, alike), dict[object, int]()
    orders = [turn for turn in map(turns.__getitem__, alike) if turn.kind == "message" and is_order(turn.text)]
    return {turn.n for turn in orders if firsts.setdefault((turn.scope, content_terms(turn.text)), turn.n) != turn.n}
