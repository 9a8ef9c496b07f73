"""Recognising steps, fixes, problems and lasting instructions by their English or Chinese phrasing."""

import re

from remory.text.patterns import regex
from remory.text.words import content_terms

_EN_THEN = r"(?:and\s+)?(?:then|after that|afterwards|finally|lastly)\b,?"
_NEXT_STEP = regex(
    rf"\s*(?:[,;.]\s*|\s){_EN_THEN}\s+|\s*(?:→|->|=>)\s+|(?:^|\s)(?:\d{{1,2}}[.)]\s+|\d{{1,2}}、)"
    r"|[，；。,;]?\s*(?:然后再?|接着|随后|最后(?![一的]))|[，；。,;]\s*(?:再(?!次|也|见)|之后)",
    re.IGNORECASE,
)
_NOT_A_SEQUENCE = regex(r"\b(?:if|when|since|until|back|by|now and)\b[^.;]*?\bthen\b|如果", re.IGNORECASE)
_FIX = regex(
    r"\b(?:(?:fixed|solved|resolved|cured|mended|worked around)(?: \w+)? (?:by|with|after)"
    r"|(?:fix|workaround|solution)(?: was| is|:)|(?:fixed|solved|resolved|cleared) it)"
    r"|(?:后|就|才)(?:好了|恢复|正常|解决)|解决(?:办法|方法|了)|修好了",
    re.IGNORECASE,
)
_TROUBLE = regex(
    r"\b(?:fail(?:s|ed|ing)|crash(?:es|ed|ing)|broke|broken|tim(?:ed|es|ing) out|hangs|hung|stuck|flaky|outage"
    r"|went down|(?:ran|runs) out of|out of (?:memory|disk|space)"
    r"|(?:would|did|does)(?:n't| not) (?:start|work|load|build))\b"
    r"|失败|崩溃|报错|超时|卡住|卡死|挂了|宕机|打不开|连不上|故障",
    re.IGNORECASE,
)
_INSTRUCTION = regex(
    r"(?:^|[.,;:!]\s*|\b(?:please|should|must)\s+)(?:always|never|don['’]t|do not|stop \w+ing|remember to|make sure)\b"
    r"|\b(?:use|write|run|answer|reply)\b[^.!?]{1,60}(?:, not|instead of|rather than)\s|\bfrom now on\b|\bI told you\b"
    r"|不要|(?<![特区分类级识告性个])别(?![人的名处])|不许|务必|一律|记住|以后都|每次都|而不是",
    re.IGNORECASE,
)
_FIRST = regex(r"^(?:first(?:ly)?,?\s+|首先，?|先)", re.IGNORECASE)
_RULED_OUT = regex(
    r"(?:\b(?:not|never|no|stop|avoid|instead of|rather than)\b|n['’]t\b|而不是|不要|不许|不用|别)([^,.;!，。；！]*)",
    re.IGNORECASE,
)
_HEADING = regex(r"([^:：\n]{2,60})(?:: |：|:\n)\s*(.+)", re.DOTALL)
_FEWEST_STEPS = 3


def steps_of(text: str) -> list[str]:
    """Returns the steps that a text tells of. Empty unless there are several, in order."""
    if _NOT_A_SEQUENCE.search(text):
        return []
    steps = [step for part in _NEXT_STEP.split(text) if (step := _FIRST.sub("", part.strip(" \n,;.，；。")))]
    return steps if len(steps) >= _FEWEST_STEPS else []


def numbered(text: str) -> str:
    """Rewrites a text's steps as a numbered list. What stands before a colon is the task, and no step."""
    heading, steps = "", steps_of(text)
    if (parts := _HEADING.fullmatch(text)) and (after := steps_of(parts[2])):
        heading, steps = f"{parts[1]}\n", after
    return heading + "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))


def agree(first: str, second: str) -> bool:
    """Whether two instructions that are alike rule out the same: "pnpm, not npm" is very like "npm, not pnpm"."""
    ours, theirs = (content_terms(" ".join(_RULED_OUT.findall(text))) for text in (first, second))
    return bool(ours) == bool(theirs) and (ours <= theirs or theirs <= ours)


def tells_of_fix(text: str) -> bool:
    return bool(_FIX.search(text))


def tells_of_trouble(text: str) -> bool:
    return bool(_TROUBLE.search(text))


def is_instruction(text: str) -> bool:
    """Whether it is an instruction that is meant to last, as against a task for the moment."""
    return bool(_INSTRUCTION.search(text)) and not text.rstrip().endswith(("?", "？"))
