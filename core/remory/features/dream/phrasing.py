"""Recognising a text's steps by their English or Chinese phrasing."""

import re

from remory.text.patterns import regex

_EN_THEN = r"(?:and\s+)?(?:then|after that|afterwards|finally|lastly)\b,?"
_NEXT_STEP = regex(
    rf"\s*(?:[,;.]\s*|\s){_EN_THEN}\s+|\s*(?:→|->|=>)\s+|(?:^|\s)(?:\d{{1,2}}[.)]\s+|\d{{1,2}}、)"
    r"|[，；。,;]?\s*(?:然后再?|接着|随后|最后(?![一的]))|[，；。,;]\s*(?:再(?!次|也|见)|之后)",
    re.IGNORECASE,
)
_NOT_A_SEQUENCE = regex(r"\b(?:if|when|since|until|back|by|now and)\b[^.;]*?\bthen\b|如果", re.IGNORECASE)
_FIRST = regex(r"^(?:first(?:ly)?,?\s+|首先，?|先)", re.IGNORECASE)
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
