"""Making what a client sends fit to search with, log or quote."""

from remory.language.own_words import without_own_output
from remory.masking import drop_private, mask

_MASKING_MARGIN = 8000  # longer than a private key


def cleaned(text: str, length: int) -> str:
    """At most `length` characters from its two ends. A secret is masked before a cut could disguise it."""
    text = both_ends(without_own_output(drop_private(text)), length + 2 * _MASKING_MARGIN)
    return both_ends(mask(text).strip(), length)


def both_ends(text: str, length: int) -> str:
    half = length // 2
    return text if len(text) <= length else f"{text[: half - 1]}\n{text[-half:]}"
