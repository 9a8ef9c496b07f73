"""Finding the corrections that keep coming back, to pin each as a rule.

A repeat is often too terse for a note of its own. It is known by its tone, by the assistant's apology after it, and by
what it names. One in a calm tone counts if it answers what the assistant has just done.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from remory.features.dream.plans import RULE, Plan, as_preference, for_owner
from remory.features.dream.senses import APOLOGY, FAILURE, REBUKE, Sense
from remory.features.dream.talk import Exchange, Talk, by_scope, sentences_in
from remory.features.review.proposals import approval, oldest_first
from remory.language.statements.verdict import compare
from remory.store import editing
from remory.store.disputes import disputes
from remory.store.origins import EXTRACTION
from remory.store.records import MemoryRecord
from remory.text.patterns import regex
from remory.vault.call import GLOBAL

PINNED = 1
_MOST_READ, _MOST_SENTENCES, _MOST_CITED = 150, 4, 8
_NEAREST = 3
_LONGEST_ANSWERED = 2000
# Sums of two senses: the turn's rebuke and the reply's apology. The closer a turn is to the rule, the less is needed.
_WORTH_READING, _MAY_CORRECT, _CORRECTS = 0.35, 0.7, 1.1
_LOOSE, _NEAR, _CLOSE, _SAME_WORDS = 0.4, 0.48, 0.6, 0.7
_AFTER_A_FAILURE = 0.8
# The reader's probabilities.
_WAS_TAKEN_FOR_ONE, _MAY_BE_A_RULE, _IS_A_RULE, _CHANGES, _REPEATS, _REVERSES = 0.02, 0.05, 0.35, 0.5, 0.8, 0.9
_SAID_UNPROVOKED = 3
_AGAIN = regex(r"(?i)\bagain\b|又|说过")
_BINDING = ("rule", "preference", "decision")


class _Said(NamedTuple):
    turn: MemoryRecord
    correcting: float


def rules(talk: Talk) -> Iterator[Plan]:
    """Yields a plan for each rule that was broken again after it was given, or was given in three conversations."""
    if not (talk.embedder and talk.reader):
        return
    said = _worth_reading(talk)
    notes = [each for each in talk.statements if each.kind != "task"]
    noted = talk.noted
    quoted: dict[int, list[MemoryRecord]] = {}
    for exchange in talk.exchanges:
        for n in noted.get(exchange.turn.n, ()):
            quoted.setdefault(n, []).append(exchange.turn)
    unnoted = [each.turn for each in said if each.turn.n not in noted]
    repeats: dict[MemoryRecord, list[_Said]] = {}
    for each in said:
        rule = _repeated(talk, each, notes, quoted) or _repeated(talk, each, unnoted, quoted)
        # A repeat of a repeat belongs with the first.
        first = next((known for known, later in repeats.items() if any(one.turn == rule for one in later)), rule)
        if first:
            repeats.setdefault(first, []).append(each)
    known = {each.turn for later in repeats.values() for each in later}
    live = {note.n: note for note in notes}
    for pair in _calm_repeats(talk):
        own = [n for turn in pair for n in noted.get(turn.n, ())]
        # A rule whose notes are all gone was replaced or forgotten.
        wordings = [live[n] for n in own if n in live] if own else list(pair)
        if wordings and pair[1] not in known:
            rule = max(wordings, key=lambda each: (each in repeats, talk.reads_as(each, "rule", "preference")))
            repeats.setdefault(rule, []).extend(_Said(turn, _MAY_CORRECT) for turn in pair)
    for rule in dict.fromkeys([*repeats, *(note for note in notes if note.occurrences >= _SAID_UNPROVOKED)]):
        later = repeats.get(rule, [])
        turns = oldest_first({*quoted.get(rule.n, [rule] if rule.conversation else []), *(each.turn for each in later)})
        # A fork repeats its turns under another conversation's name.
        times = min(len({each.conversation for each in turns}), len({each.time for each in turns}))
        times += not (rule.n in quoted or rule.conversation)
        is_corrected = times > 1 and any(each.correcting >= _MAY_CORRECT for each in later)
        is_due = (is_corrected or times >= _SAID_UNPROVOKED) and _is_a_rule(talk, rule)
        if is_due and _may_be_pinned(talk, rule) and not _was_reversed(talk, rule, turns[-1] if turns else rule):
            yield _plan(rule, turns, times, [n for turn in turns for n in noted.get(turn.n, ())])


def _worth_reading(talk: Talk) -> list[_Said]:
    """Returns the turns that correct the assistant or are said again and again, oldest first."""
    if not (exchanges := talk.exchanges):
        return []
    turns = [each.turn for each in exchanges]

    def beside(side: list[MemoryRecord | None], sense: Sense) -> NDArray[np.float32]:
        scores = np.zeros(len(side), np.float32)
        scores[[bool(each) for each in side]] = talk.sensed(sense, list(filter(None, side)))
        return scores

    rough = talk.sensed(REBUKE, turns) + beside([each.after for each in exchanges], APOLOGY)
    rough[beside([each.before for each in exchanges], FAILURE) >= _AFTER_A_FAILURE] = 0  # that may be a procedure
    chosen = (exchanges[place] for place in np.argsort(-rough)[:_MOST_READ] if rough[place] >= _WORTH_READING)
    scores = {each.turn: score for each in chosen if (score := _correcting(talk, each)) >= _MAY_CORRECT}
    restated = []
    for own in by_scope(turns).values():
        twins = (talk.similarity.table(own, own) >= _SAME_WORDS).sum(1)
        restated += [turn for turn, count in zip(own, twins, strict=True) if count >= _SAID_UNPROVOKED]
    binding = [turn for turn in restated[-_MOST_READ:] if talk.reads_as(turn, "rule", "preference") >= _IS_A_RULE]
    return [_Said(turn, scores.get(turn, 0)) for turn in oldest_first({*scores, *binding})]


def _calm_repeats(talk: Talk) -> Iterator[tuple[MemoryRecord, MemoryRecord]]:
    """Yields a turn that gave a rule, and one in a later conversation that repeats it in answer to the assistant."""
    turns = by_scope(each.turn for each in talk.exchanges)
    answers = [
        each.turn
        for each in talk.exchanges
        if each.before and talk.terms(each.turn.text) & talk.terms(each.before.text[:_LONGEST_ANSWERED])
    ]
    pairs = []
    for scope, own in by_scope(answers).items():
        talk.run.checkpoint()
        for turn, row in zip(own, talk.similarity.table(own, turns[scope]), strict=True):
            near = ((turns[scope][at], row[at]) for at in np.argsort(-row)[: 2 * _NEAREST] if row[at] >= _NEAR)
            pairs += [
                (first, turn)
                for first, closeness in near
                if first.time < turn.time and first.conversation != turn.conversation
                if closeness >= _CLOSE or len(talk.terms(first.text) & talk.terms(turn.text)) > 1
            ][:1]
    for first, turn in sorted(pairs, key=lambda pair: pair[1].time)[-_MOST_READ:]:
        least, most = sorted(talk.reads_as(each, "rule", "preference") for each in (first, turn))
        is_repeat = most >= _IS_A_RULE and (
            least >= _MAY_BE_A_RULE or talk.relation(first.text, turn.text).same >= _REPEATS
        )
        if is_repeat and not _reverses(talk, first, turn):
            yield first, turn


def _reverses(talk: Talk, rule: MemoryRecord, turn: MemoryRecord) -> bool:
    """Whether the turn puts something else in the rule's place. One that only tells of a breach contradicts it too."""
    if talk.reads_as(turn, *_BINDING) < _IS_A_RULE and talk.announces_change(turn) < _CHANGES:
        return False
    return (
        compare(rule.text, turn.text).relation == "conflict"
        or talk.relation(rule.text, turn.text).outdates >= _REVERSES
    )


def _was_reversed(talk: Talk, rule: MemoryRecord, last: MemoryRecord) -> bool:
    """Whether the owner has changed their mind since they last gave it, in a turn that may have left no note."""
    later = [
        each.turn for each in talk.exchanges if each.turn.time > last.time and rule.scope in (each.turn.scope, GLOBAL)
    ]
    row = talk.similarity.table([rule], later)[0]
    return any(_reverses(talk, rule, later[at]) for at in np.argsort(-row)[:_NEAREST] if row[at] >= _NEAR)


def _correcting(talk: Talk, exchange: Exchange) -> float:
    """Returns how much the turn corrects the assistant, by its sentences and the first of the reply."""
    assert talk.embedder
    talk.run.checkpoint()
    rebuke = REBUKE.of(talk.embedder, exchange.turn.text, *sentences_in(exchange.turn)[:_MOST_SENTENCES])
    return rebuke + APOLOGY.of(talk.embedder, *(sentences_in(exchange.after)[:1] if exchange.after else ()))


def _repeated(
    talk: Talk, said: _Said, rules: Sequence[MemoryRecord], quoted: dict[int, list[MemoryRecord]]
) -> MemoryRecord | None:
    """Returns the rule, from an earlier conversation, that the turn says again."""
    turn, terms, own_notes = said.turn, talk.terms(said.turn.text), talk.noted.get(said.turn.n, ())
    earlier = [
        rule
        for rule in rules
        if rule.scope in (turn.scope, GLOBAL)
        and rule.time < turn.time
        and quoted.get(rule.n, [rule])[0].conversation != turn.conversation
    ]
    talk.run.checkpoint()
    # A note leaves out the courtesies, which draw a wordy turn away from its subject.
    wordings = [turn, *(each for each in rules if each.n in own_notes)]
    row = talk.similarity.table(wordings, earlier).max(0).tolist()
    names = talk.names_in(turn.text) if said.correcting >= _CORRECTS else frozenset()

    def fits(rule: MemoryRecord, closeness: float) -> bool:
        if not said.correcting:
            return closeness >= _SAME_WORDS
        if not (shared := terms & talk.terms(rule.text)):
            return said.correcting >= _CORRECTS and closeness >= _SAME_WORDS
        needed = float(np.interp(said.correcting, (_MAY_CORRECT, _CORRECTS), (_CLOSE, _LOOSE)))
        is_new = own_notes and rule.n not in own_notes and not _AGAIN.search(turn.text)
        if is_new and talk.reads_as(turn, *_BINDING) >= _MAY_BE_A_RULE:
            needed = _CLOSE  # it may be a new rule on the same subject
        return bool(closeness >= needed or shared & names)

    fitting = sorted((each for each in zip(earlier, row, strict=True) if fits(*each)), key=lambda each: -each[1])
    for rule in oldest_first(rule for rule, _ in fitting[:_NEAREST]):
        if _is_a_rule(talk, rule) and not _reverses(talk, rule, turn):
            return rule
    return None


def _is_a_rule(talk: Talk, memory: MemoryRecord) -> bool:
    if memory.kind == "preference" and memory.origin != EXTRACTION:
        return True
    bar = _WAS_TAKEN_FOR_ONE if memory.kind == "preference" else _MAY_BE_A_RULE
    return talk.reads_as(memory, "rule", "preference") >= bar


def _may_be_pinned(talk: Talk, rule: MemoryRecord) -> bool:
    """Whether it is undisputed, no pinned memory says it already, and there is room for another."""
    with talk.run.vault.database.read() as connection:
        if any(disputes(connection, [rule.n], talk.run.now, editing.sees_all).values()):
            return False
        pinned = editing.pinned(connection, rule.scope, PINNED, talk.run.now)
        others = [*pinned, *editing.pinned(connection, rule.scope, 0, talk.run.now)]
    return len(pinned) < editing.PIN_LIMITS[PINNED] and not (talk.similarity.table([rule], others) >= _SAME_WORDS).any()


def _plan(rule: MemoryRecord, turns: list[MemoryRecord], times: int, notes: list[int]) -> Plan:
    sources = [rule, *(each for each in turns[-_MOST_CITED:] if (each.time, each.text) != (rule.time, rule.text))]
    change = as_preference(rule, sources, priority=PINNED)
    proposal = approval(RULE, rule.scope, sources, [change], rank=times / (times + 1), times=times)
    return Plan(for_owner(proposal), family=frozenset([*(each.n for each in turns), *notes]))
