"""Finds sentences that say outright what they are: work left for later, a standing rule, a choice or a cause.

The reader misses some of these, so their words count too. The cues are narrow, as nothing else checks them.
"""

import re
from collections.abc import Iterator

from remory.language.speech_acts import is_question
from remory.text.patterns import regex
from remory.text.sentences import sentence_spans
from remory.text.terms import HAN

_LEAD = r"^(?:(?:ok(?:ay)?|and|also|oh|so|btw|please|pls|thanks)\W+)*"
_NEXT_TIME = r"(?:tomorrow|next (?:time|session)|when we (?:pick (?:this|it) (?:back )?up|(?:come|get) back|resume))"
# A task starts where its cue ends, so a cue that only looks ahead stays in its text.
_TASK = regex(
    rf"{_LEAD}(?:(?:(?:to-?do |note )?(?:for later|(?:for )?{_NEXT_TIME})|(?:still|left) to do"
    r"|to-?do) ?: *(?:we (?:need|have) to )?|remind me to "
    rf"|(?={_NEXT_TIME},? (?:we(?:'ll| will)? |let'?s |first )?"
    r"(?:fix|add|write|finish|do|start|wire|implement|port|migrate|update|remove|test)\b))"
    r"|(?:^|[， ])(?:(?:待办|(?:回头|之后|下次)还[要得][^，。：]{0,6})：|(?=(?:明天|下次|下周|回头)"
    r"(?:[先再]|接着|继续|还?[要得]把)(?![说聊见看这]|\W|$)))",
    re.IGNORECASE,
)
_WORDS = {
    "rule": regex(
        rf"{_LEAD}(?:from now on|going forward|stop (?:putting|adding|using|writing) (?!it\b|th(?:at|is|em)\b))"
        r"|(?:^|，)(?:以后|今后)(?![^，。]*要不要)[^，。]{0,12}(?:都|不要|别)|一律|^禁止",
        re.IGNORECASE,
    ),
    "decision": regex(
        rf"{_LEAD}(?:(?:let'?s|we'?ll) go with \S+ (?:for|as) |we(?:'ve| have)? decided (?:to|on) "
        r"|we(?:'re| are) (?:switching|moving|migrating) (?:to|from) )|^[^，。]{2,10}就用 ?[a-z][\w.-]+ ?[吧了]",
        re.IGNORECASE,
    ),
}
FOR_GOOD = (
    r"\b(?:as a (?:general (?:rule|thing)|rule(?=,| I | we ))|from here on"
    r"|(?:is|are) (?:off the table|out of the question|non-negotiable)|(?<=, )no exceptions)\b"
)
"""Words that make a rule of the clause that they are in."""
_FOR_GOOD = regex(FOR_GOOD, re.IGNORECASE)
_UP_TO_A_CLAUSE = regex(r"(?:.*[,;] (?:and |but )?(?=(?:[^\s,;]+ ){3}))?", re.DOTALL)
_CAUSE = regex(r"^the (?:real|root|actual) cause (?:is|was)\b|^(?:真正的?|根本)原因是", re.IGNORECASE)
_NEXT_STEP = regex(
    rf",? (?:and )?(?=(?:then|after that) )|, and |[ ，](?=再|然后)|，还有|(?<=[{HAN}]{{7}})(?:和|以及)(?=[{HAN}]{{5}})"
)
_CHANGES_A_VALUE = regex(
    r"\b(?:make|change|set|raise|lower|bump|instead|actually)\b|改[成为到]|换成|调[成到]", re.IGNORECASE
)
_ERRAND = regex(r"\bmy (?!branch|pr\b|commit|change|test|patch|fork)|我的(?!分支|代码|提交)|我家", re.IGNORECASE)
_NUMBER = regex(r"(?<![\w.])\d+(?:\.\d+)*", re.ASCII)


def announced(text: str, *, by_user: bool) -> Iterator[tuple[str, int, int]]:
    """Yields the label, start and end of each such sentence. A cause comes with the next one, which tells its fix."""
    sentences = list(sentence_spans(text))
    for place, (start, end) in enumerate(sentences):
        if is_question(sentence := text[start:end]) and not sentence.lower().startswith("remind me to "):
            continue
        if not by_user:
            if _CAUSE.match(sentence):
                yield "cause", start, sentences[place : place + 2][-1][1]
        elif cue := _TASK.search(sentence):
            yield "task", start + cue.end(), end
        elif cue := _FOR_GOOD.search(sentence):
            before = _UP_TO_A_CLAUSE.match(sentence, 0, cue.end())  # which is often an order
            yield "rule", start + (min(before.end(), cue.start()) if before else 0), end
        else:
            yield from ((label, start, end) for label, cues in _WORDS.items() if cues.search(sentence))


def steps_of(work: str) -> list[str]:
    """Splits a list of things to do, since each is done by itself."""
    return [step.strip(" ,，") for step in _NEXT_STEP.split(work)]


def numbers_in(text: str) -> set[str]:
    return set(_NUMBER.findall(text))


def amends(reply: str, statement: str) -> bool:
    """Whether the reply names one of the statement's numbers and asks for another: "30 is too few, make it 50"."""
    old, named = numbers_in(statement), numbers_in(reply)
    return bool(named & old and named - old and _CHANGES_A_VALUE.search(reply)) and not is_question(reply)


def is_work(task: str) -> bool:
    """Whether it is work on the project, and not a question or the person's own errand."""
    return not (_ERRAND.search(task) or task.endswith(("?", "？")))
