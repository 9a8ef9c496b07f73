"""Token counts for budgets. Each agent has its own tokenizer, so this is an estimate that errs on the high side."""

import re
from bisect import bisect_right

_DENSE = re.compile(r"[^\x00-\u052f]")
_SYMBOLS = re.compile(r"[!-@\[-`{-~]")


def estimate_tokens(text: str) -> int:
    """Count a token for each CJK character or emoji, for 2 digits or symbols, and for 4 letters or spaces."""
    dense = 0 if text.isascii() else len(_DENSE.findall(text))
    return dense + (len(text) - dense + len(_SYMBOLS.findall(text)) + 3) // 4


def fitting_length(text: str, tokens: int) -> int:
    """How many characters at the start of a text fit in a number of tokens."""
    lengths = range(1, min(len(text), 4 * tokens) + 1)
    return bisect_right(lengths, tokens, key=lambda length: estimate_tokens(text[:length]))
