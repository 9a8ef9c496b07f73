"""A text's sentences, and which of them assert something. For descriptions, and for checking a chat model."""

import re

from remory.text.patterns import regex
from remory.text.sentences import sentences_of


def any_of(*patterns: str, flags: int = 0) -> re.Pattern[str]:
    """Join patterns into one that ignores case."""
    return regex("|".join(patterns), re.IGNORECASE | flags)


FENCED = regex(r'(```|~~~|""").*?(?:\1|\Z)', re.DOTALL)
_LEAD_IN = regex(
    r"(?:(?:[-*•]|\d{1,2}[.)])\s+|(?:user|human|me|用户)\s*[:：]\s*"
    r"|(?:also|and|but|oh|ok(?:ay)?|so|well|yes|yeah|no(?=,)|nope|hi|hey|thanks|great|right|actually|anyway|btw|fyi|ps"
    r"|by the way|for (?:the record|context|future reference)|just so you know|heads up|one more thing|again"
    r"|(?:please )?(?:remember|note|keep in mind)(?: that| this|(?! to\b)))\b[\s,:.!—–-]+"
    r"|(?:另外|对了|还有|顺便说一?[下句]|好的?|嗯|那么?|其实|补充一下|注意)[，,：:\s]+|请?记住[，,：:\s]*)*",
    re.IGNORECASE,
)
_NOT_ASSERTED = any_of(
    r"[?？]\W*$|[吗呢么]\W*$|[:：]$|\[(?:masked|redacted)\b",
    r"^(?:what|why|how|where|which|who|is|are|does|did|can|could|would|should|shall|will|do (?:I|we|you))\b",
    r"\b(?:if|unless|suppose|supposing|assum(?:e|ing)|imagine|hypothetically|let['’]?s say|maybe|perhaps|might"
    r"|probably|wish|whether|not sure|thinking (?:about|of)|considering|wonder(?:ing)?|would have|kidding|I guess)\b",
    r"^say\b|\b(?:said|says|claims?|told me|wrote|according to)\b",
    r"如果|假如|假设|要是|万一|也许|可能|或许|大概|要不要|是不是|能不能|是否|怎么|为什么|什么|哪[个里些]|在考虑"
    r"|还没(?:想好|决定)|开玩笑|(?:[他她]们?|同事|客户|有人|老板|听|据)说",
)


def sentences(text: str) -> list[str]:
    """Return the sentences of a text, whoever wrote them, without code blocks."""
    prose = "\n".join(line.strip().lstrip("#>") for line in FENCED.sub("\n", text).splitlines())
    return sentences_of(prose, at_semicolons=True)


def strip_lead_in(sentence: str) -> str:
    """Remove a list mark, and opening words such as "Also," and "Remember that"."""
    sentence = sentence.strip()
    lead_in = _LEAD_IN.match(sentence)
    return sentence[lead_in.end() if lead_in else 0 :].rstrip("；")


def is_asserted(sentence: str) -> bool:
    """Whether a sentence states something, and is no question, guess, condition or hearsay."""
    return not _NOT_ASSERTED.search(sentence)
