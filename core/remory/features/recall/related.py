"""Chooses what to add to a prompt: notes, and a past exchange only where it answers the prompt."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from remory.features.recall.searching import searcher
from remory.features.recall.settings import MAX_DISPLAY_ITEMS, MIN_DISPLAY_SCORE
from remory.language.announcements import amends, numbers_in
from remory.language.own_words import speakers_words
from remory.language.speech_acts import asks_something, governing_terms, is_order, is_question, states_something
from remory.search.query import without_pasted_lines
from remory.search.searcher import Found, Outcome, Searcher
from remory.search.selection import Filter, select_memories
from remory.store import extracted_facts, keywords
from remory.store.database import Connection, column
from remory.store.disputes import disputes
from remory.store.extracted_facts import is_unsure
from remory.store.origins import DISTILLATION, DREAM, OWNERS_WORDS, is_owners_words, is_relayed
from remory.store.records import MemoryRecord, as_json, memories_by_number
from remory.text.sentences import sentences_of
from remory.text.words import content_stems, content_terms, is_chatter
from remory.vault.call import Call

_FROM_TRANSCRIPTS = ("capture", "import")
_SPARE_RESULTS = 10
_MOST_PARTS, _SHORTEST_PART = 4, 2
_PART_DOUBT = 0.6
"""A prompt of several parts has more chances of a false match, so a part's odds count for less."""
_NEXT_PART = re.compile(r"[;；]|,? (?:and )?(?:then|also|after that) |, and |，(?:然后|另外|顺便|再|还有)")
_MOST_RULES = 2
_AMENDING_TURNS, _LONGEST_AMENDMENT = 3, 200
_LONGEST_TURN = 20_000


def find_related(call: Call, prompt: str, wanted: Filter, *, deep: bool) -> Outcome:
    """Returns the results that score enough to be given unasked, best first."""
    search, settings = replace(searcher(call, deep), unasked=not deep), call.vault.settings
    limit, least = settings[MAX_DISPLAY_ITEMS], settings[MIN_DISPLAY_SCORE]
    notes = replace(wanted, without_messages=True, without_unsure_notes=True)
    for text in (without_pasted_lines(prompt), *(parts := _parts(prompt))):
        search.start_embedding(text)
    outcome = search.search(prompt, notes, limit, deep=deep)
    found = list(outcome.found)
    if "message" in search.index.codes["kind"] and asks_something(prompt):
        found += _exchanges(call, search, prompt, wanted, limit, deep)
    found.sort(key=lambda each: -each.score)
    for part in parts:
        for best in search.search(part, notes, 1).found:
            found.insert(1, _doubted(best, _PART_DOUBT))
    found += (Found(rule, least, {}) for rule in _governing_rules(call, prompt, notes))
    distinct: dict[int, Found] = {}
    for each in found:
        if each.score >= least and is_current(each):
            distinct.setdefault(each.memory.n, each)
    repeated = _said_twice(call, list(distinct), wanted.without_memories)
    outcome.found = [each for n, each in distinct.items() if n not in repeated]
    return outcome


def _said_twice(call: Call, found: Collection[int], given: Collection[int]) -> set[int]:
    """Returns the notes that sum up a memory that was given, and the parts of the others that were found or given."""
    sql = (
        "SELECT derived, provenance.source FROM json_each(?) CROSS JOIN memory ON n = value "
        "CROSS JOIN provenance ON derived = n WHERE kind = 'note' AND origin IN (?, ?)"
    )
    with call.read() as connection:
        pairs = connection.execute(sql, (as_json([*found, *given]), DREAM, DISTILLATION)).fetchall()
    needless = {whole for whole, part in pairs if part in given and whole not in given}
    return needless | {part for whole, part in pairs if whole not in needless}


def is_current(found: Found) -> bool:
    """Whether it still holds, and somebody in the conversation said it."""
    return not found.stale and found.memory.status == "active" and not is_relayed(found.memory)


def without_pastes(prompt: str, results: Sequence[Found]) -> list[Found]:
    """Cuts each turn to its speaker's own words, and leaves out one that matched only by what was pasted into it."""
    asked, kept = content_terms(prompt), []
    for found in results:
        turn = found.memory
        if turn.kind != "message" or (own := speakers_words(turn, _LONGEST_TURN)) == turn.text.strip():
            kept.append(found)
        elif own and (found.question or not asked.isdisjoint(content_terms(own))):
            kept.append(replace(found, memory=turn._replace(text=own), closest_span=None))
    return kept


def without_contradicted(call: Call, memories: Sequence[MemoryRecord]) -> list[MemoryRecord]:
    """Leaves out Remory's own notes that were disputed or amended since. What was stored on purpose stays, marked."""
    own = list(filter(extracted_facts.is_unpinned_note, memories))
    with call.read() as connection:
        newer = disputes(connection, [each.n for each in own], call.now, call.caller.may_see)
        amended = {each.n for each in own if _is_amended(connection, each)}
    return [memory for memory in memories if not newer.get(memory.n) and memory.n not in amended]


def _is_amended(connection: Connection, note: MemoryRecord) -> bool:
    """Whether one of the person's next turns changed a number in it. Such a turn is often too bare to be a note."""
    if note.kind == "task" or not numbers_in(note.text) or not extracted_facts.is_untouched(connection, note):
        return False
    sql = "SELECT conversation, time FROM lifted CROSS JOIN memory ON n = message WHERE fact = ? ORDER BY time DESC"
    if not (said := connection.execute(f"{sql} LIMIT 1", (note.n,)).fetchall()):
        return False
    sql = (
        f"SELECT substr(text, 1, ?) FROM memory WHERE conversation = ? AND time > ? AND +status = 'active' "
        f"AND {OWNERS_WORDS} ORDER BY time LIMIT {_AMENDING_TURNS}"
    )
    return any(amends(turn, note.text) for turn in column(connection, sql, _LONGEST_AMENDMENT, *said[0]))


def _doubted(found: Found, factor: float) -> Found:
    """Multiplies the odds of its score."""
    odds = factor * found.score
    return replace(found, score=round(odds / (odds + 1 - found.score), 3))


def _exchanges(call: Call, search: Searcher, prompt: str, wanted: Filter, limit: int, deep: bool) -> Iterator[Found]:
    """Yields the turns that answer a question.

    With the reader, a transcript's lasting statements are notes, so it gives only the answer to a like question.
    """
    results = search.search(prompt, replace(wanted, kind="message"), limit + _SPARE_RESULTS, deep=deep).found
    results = without_pastes(prompt, [found for found in results if found.question or not _is_read(call, found.memory)])
    with call.read() as connection:
        noted = extracted_facts.facts_of(connection, (found.memory.n for found in results))
        notes = memories_by_number(connection, (n for numbers in noted.values() for n in numbers))
    seen = set()
    for found in results:
        turn = found.memory
        if turn.text in seen or is_chatter(turn.text) or not (found.question or states_something(turn.text)):
            continue
        seen.add(turn.text)
        # An unsure note cannot stand for its turn.
        if found.stale or all(is_unsure(notes[n]) and n not in wanted.without_memories for n in noted.get(turn.n, ())):
            yield found
        else:
            own = (notes[n] for n in noted[turn.n] if notes[n].scope == turn.scope and n not in wanted.without_memories)
            yield from (
                Found(note, found.score, found.parts) for note in own if note.is_live(call.now) and not is_unsure(note)
            )


def _is_read(call: Call, turn: MemoryRecord) -> bool:
    """Whether whatever lasts of this turn is a note by now."""
    return turn.origin in _FROM_TRANSCRIPTS and (call.vault.models.reader is not None or not is_owners_words(turn))


def _parts(prompt: str) -> list[str]:
    """Returns the requests in a prompt that has several, or much else. Of many, the first and the last."""
    parts = [part for each in sentences_of(without_pasted_lines(prompt)) for part in _NEXT_PART.split(each)]
    parts = [part for part in parts if len(content_stems(part)) >= _SHORTEST_PART]
    requests, half = [part for part in parts if is_order(part) or is_question(part)], _MOST_PARTS // 2
    is_mixed = len(requests) > 1 or len(parts) > 2
    return list(dict.fromkeys((*requests[:half], *requests[-half:]))) if is_mixed else []


def _governing_rules(call: Call, prompt: str, wanted: Filter) -> list[MemoryRecord]:
    """Returns the rules for the kind of task that a prompt sets, such as "pnpm only" for "add zod"."""
    if not (terms := governing_terms(prompt)):
        return []
    index = call.vault.index
    with index.current() as connection:
        holders = np.unique(np.concatenate([keywords.postings(connection, term)[0] for term in terms]))
        is_rule = index.among("kind", ["preference"]) & index.columns.by_owner
        slots = holders[(is_rule & select_memories(index, connection, wanted, call.now).returnable)[holders]]
        chosen = slots[np.lexsort((-slots, -index.columns.occurrences[slots]))][:_MOST_RULES].tolist()
        rules = memories_by_number(connection, chosen)
    return [rules[slot] for slot in chosen]
