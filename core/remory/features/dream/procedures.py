"""Finding the failures that recur with the same remedy, in the log of tool events and in what was said of them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from remory.base.clock import DAY
from remory.features.dream.agent_sources import Command
from remory.features.dream.gather import is_evidence
from remory.features.dream.plans import PROCEDURE, Plan, for_owner, propose_memory
from remory.features.dream.senses import FAILURE, REMEDY
from remory.features.dream.talk import LONGEST_STATEMENT, Talk, by_scope, sentences_in
from remory.features.hooks.remedies import Failure, recurring_failures
from remory.features.hooks.worker import EpisodeWorker
from remory.features.review.changes import Create
from remory.features.review.proposals import COMMANDS, approval
from remory.language.prose import strip_lead_in
from remory.store.database import scalar
from remory.store.extracted_facts import is_assistants
from remory.store.origins import is_owners_words
from remory.store.records import LIVE, MemoryRecord, select
from remory.store.withheld import HIDDEN
from remory.text.words import language_of, one_line

_RECURS = 2
_MOST_REPORTS, _LARGEST_FAMILY, _MOST_OCCASIONS, _MOST_STEPS = 200, 8, 4, 3
_QUOTED = 120
_TELLS_OF_FAILURE, _TELLS_A_REMEDY, _HINTS_AT_A_REMEDY, _TELLS_A_CAUSE = 0.6, 0.7, 0.35, 0.3
_SAME_FAILURE, _SAME_EXPLANATION = 0.35, 0.55

_RUN_FIRST = (
    "Before `{task}`, run {steps}. Otherwise it fails with “{error}”.",
    "运行 `{task}` 之前，先运行 {steps}，否则会报错：“{error}”。",
)
_THEN = (", then ", "，再运行 ")
_SAID_FIRST = ("Before {task}: {remedy}. Otherwise: “{error}”", "{task}之前：{remedy}。否则：“{error}”")
_EXPLAINED = ("A failure that keeps coming back. {explanation}", "反复出现的故障。{explanation}")


class _Occasion(NamedTuple):
    """One time that something failed, with the turns around it."""

    time: int
    request: MemoryRecord | None
    report: MemoryRecord | None
    """The assistant's word of it."""
    reply: MemoryRecord | None
    """What the owner said next."""
    logged: Failure | None = None

    @property
    def turns(self) -> list[MemoryRecord]:
        return [each for each in (self.request, self.report, self.reply) if each]


def procedures(talk: Talk) -> Iterator[Plan]:
    """Yields a plan for each such failure. The log knows the very commands, so it comes first."""
    talk.run.vault.service(EpisodeWorker).flush()
    with talk.run.vault.database.read() as connection:
        # One cause may give another error each time, and one command may fail for many causes.
        by_task = recurring_failures(connection, lambda failure: failure.task)
        by_error = recurring_failures(connection, lambda failure: failure.key)
    settled: set[int] = set()
    keys: set[str | None] = set()
    for failures in (*by_task, *by_error):
        talk.run.checkpoint()
        occasions = [_around(talk, each.conversation, each.scope, each.time, each) for each in failures]
        plan = _from_steps(talk, occasions) or (_from_replies(talk, occasions) if failures in by_error else None)
        if plan and plan.proposal.key not in keys:
            keys.add(plan.proposal.key)
            settled |= plan.family
            yield plan
    for occasions in _reported(talk):
        if settled.isdisjoint(turn.n for each in occasions for turn in each.turns):
            yield from filter(None, [_from_replies(talk, occasions) or _from_explanations(talk, occasions)])


def _around(talk: Talk, conversation: str | None, scope: str, time: int, logged: Failure | None = None) -> _Occasion:
    turns = talk.conversations.get((conversation, scope), [])
    later = [each for each in turns if each.time >= time]
    request = next((each for each in reversed(turns) if each.time < time and is_owners_words(each)), None)
    reply = next(filter(is_owners_words, later), None)
    if reply and not (is_evidence(reply) and len(reply.text) <= LONGEST_STATEMENT):
        reply = None
    return _Occasion(time, request, next(takewhile(is_assistants, later), None), reply, logged)


def _reported(talk: Talk) -> Iterator[list[_Occasion]]:
    """Yields the families of failures that an assistant told of in like words. The log may not have them."""
    said = [each for each in talk.turns if is_assistants(each)]
    failing = talk.sensed(FAILURE, said)
    chosen = sorted(place for place in np.argsort(-failing)[:_MOST_REPORTS] if failing[place] >= _TELLS_OF_FAILURE)
    for reports in by_scope(said[place] for place in chosen).values():
        rows = talk.similarity.table(reports, reports)
        nearest = (
            tuple(sorted(at for at in np.argsort(-row)[:_LARGEST_FAMILY] if row[at] >= _SAME_FAILURE)) for row in rows
        )
        for places in dict.fromkeys(nearest):
            talk.run.checkpoint()
            if len(alike := {reports[at].conversation: reports[at] for at in places}) >= _RECURS:
                yield [_around(talk, each.conversation, each.scope, each.time) for each in alike.values()]


def _recur(occasions: Sequence[_Occasion]) -> bool:
    return len(occasions) >= _RECURS and max(each.time for each in occasions) - occasions[0].time >= DAY // 4


def _from_steps(talk: Talk, occasions: list[_Occasion]) -> Plan | None:
    """Plans from the commands that mended it. The owner may have run one themselves, and only said so."""
    mended = [(each, each.logged) for each in occasions if each.logged and each.logged.steps is not None]

    def took(step: str) -> list[_Occasion]:
        named = talk.terms(step.partition(" ")[0])
        return [
            each
            for each, logged in mended
            if step in (logged.steps or ()) or (not logged.steps and each.reply and named & talk.terms(each.reply.text))
        ]

    steps = dict.fromkeys(step for _, logged in reversed(mended) for step in logged.steps or ())
    usual = [step for step in steps if _recur(times := took(step)) and 2 * len(times) > len(mended)][-_MOST_STEPS:]
    if not usual or _is_known(talk, mended[0][1].scope, usual[-1]):
        return None
    command = _in_common([logged.command for _, logged in mended]) or mended[-1][1].task
    zh = _is_chinese(occasions)
    listed = _THEN[zh].join(f"`{step}`" for step in usual)
    text = _RUN_FIRST[zh].format(task=command, steps=listed, error=one_line(mended[-1][1].error, _QUOTED))
    cited, family = ([_bearing(talk, each, usual) for each in some] for some in (took(usual[-1]), occasions))
    return _plan(talk, text, cited, family, step=usual[-1])


def _bearing(talk: Talk, occasion: _Occasion, steps: list[str]) -> _Occasion:
    """Returns it without the owner's turns that are about other work. One turn stays, to stand for the conversation."""
    assert occasion.logged
    named, request, reply = talk.terms(" ".join((occasion.logged.command, *steps))), occasion.request, occasion.reply
    if request and occasion.report and not named & talk.terms(request.text):
        request = None
    if reply and reply.time > occasion.logged.mended > 0 and not named & talk.terms(reply.text):
        reply = None
    bearing = occasion._replace(request=request, reply=reply)
    return bearing if bearing.turns else occasion


def _in_common(commands: list[str]) -> str:
    """Returns the usual command or, if each is another, the words that they all start with."""
    ((usual, times),) = Counter(reversed(commands)).most_common(1)
    places = takewhile(lambda words: len(set(words)) == 1, zip(*map(str.split, commands), strict=False))
    return usual if 2 * times > len(commands) else " ".join(words[0] for words in places)


def _from_replies(talk: Talk, occasions: list[_Occasion]) -> Plan | None:
    """Plans from a remedy that the owner told once, and named again when it next failed."""
    if not talk.embedder:
        return None
    replies = [(each, each.reply, talk.terms(each.reply.text)) for each in occasions if each.reply]
    for first, reply, terms in replies:
        terms -= talk.terms(first.request.text if first.request else "")
        if not _recur([each for each, _, theirs in replies if terms & theirs]):
            continue
        if (remedial := REMEDY.of(talk.embedder, *sentences_in(reply)[:2])) < _TELLS_A_REMEDY:
            terms &= talk.names_in(reply.text) if remedial >= _HINTS_AT_A_REMEDY else frozenset()
        if not _recur(again := [each for each, _, theirs in replies if terms & theirs]):
            continue
        if first.logged:
            task, error = f"`{first.logged.command}`", first.logged.error
        elif first.request and first.report and is_evidence(first.request):
            task, error = f"“{one_line(first.request.text, _QUOTED)}”", "".join(sentences_in(first.report)[:1])
        else:
            continue
        remedy = strip_lead_in(" ".join(reply.text.split())).rstrip(".。!！")
        text = _SAID_FIRST[_is_chinese(again)].format(task=task, remedy=remedy, error=one_line(error, _QUOTED))
        return _plan(talk, text, again, occasions)
    return None


def _from_explanations(talk: Talk, occasions: list[_Occasion]) -> Plan | None:
    """Plans from a cause and its fix that an assistant had to find more than once."""
    told = [(each, each.report) for each in occasions if each.report]
    closeness = talk.similarity.table(*[[report for _, report in told]] * 2)
    for (_, report), row in zip(told, closeness, strict=True):
        again = [each for (each, _), near in zip(told, row, strict=True) if near >= _SAME_EXPLANATION]
        if _recur(again) and talk.reads_as(report, "cause") >= _TELLS_A_CAUSE:
            explanation = one_line(" ".join(sentences_in(report)[:3]), LONGEST_STATEMENT)
            return _plan(
                talk, _EXPLAINED[language_of(explanation) == "zh"].format(explanation=explanation), again, again
            )
    return None


def _commands(failure: Failure) -> Iterator[Command]:
    yield Command(failure.time, "failed", f"{failure.command} → {one_line(failure.error, _QUOTED)}")
    if failure.steps is not None:
        yield from (Command(failure.time, "ran", step) for step in failure.steps[-2 * _MOST_STEPS :])
        yield Command(failure.time, "worked", failure.command)


def _is_chinese(occasions: Sequence[_Occasion]) -> bool:
    return language_of(" ".join(turn.text[:_QUOTED] for each in occasions for turn in each.turns)) == "zh"


def _is_known(talk: Talk, scope: str, step: str) -> bool:
    """Whether a procedure or a pinned memory names the step already."""
    sql = f"SELECT 1 FROM memory WHERE {LIVE} AND scope = ? AND (kind = 'procedure' OR priority < 2) AND instr(text, ?)"
    with talk.run.vault.database.read() as connection:
        return bool(scalar(connection, sql, talk.run.now, scope, step))


def _plan(talk: Talk, text: str, cited: list[_Occasion], family: list[_Occasion], step: str | None = None) -> Plan:
    """Returns the plan, which cites each occasion's turns or, where only hooks saw it, its handoff."""
    sources: list[MemoryRecord] = []
    turns = [turn.n for each in family for turn in each.turns]
    with talk.run.vault.database.read() as connection:
        for occasion in cited[-_MOST_OCCASIONS:]:
            sources += occasion.turns
            if (logged := occasion.logged) and not occasion.turns:
                its = "n IN (SELECT handoff FROM episode WHERE conversation = ? AND scope = ?)"
                where = f"{its} AND {LIVE} AND NOT {HIDDEN}"
                sources += select(connection, MemoryRecord, where, logged.conversation, logged.scope, talk.run.now)
    notes = [n for turn in turns for n in talk.noted.get(turn, ())]
    logged = cited[-1].logged
    if logged and not sources:  # with no memory to cite, it is the owner's own
        proposal = approval(PROCEDURE, logged.scope, [], [Create(text, None, "procedure", logged.scope)])
    else:
        proposal = propose_memory(PROCEDURE, text, list(dict.fromkeys(sources)), occurrences=len(cited))
    # The log forgets, so a failure that comes back much later has other sources.
    key = logged and (f"{logged.scope} {step}" if step else logged.key)
    commands = [command for each in cited[-_MOST_OCCASIONS:] if each.logged for command in _commands(each.logged)]
    proposal = replace(proposal, key=key, parameters=proposal.parameters | {COMMANDS: commands})
    return Plan(for_owner(proposal), family=frozenset([*turns, *notes]))
