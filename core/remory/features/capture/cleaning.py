"""Making what a client sends fit to search with, log or quote."""

from remory.language.own_words import without_own_output
from remory.masking import drop_private, mask

_MASKING_MARGIN = 8000  # longer than a private key


def cleaned(text: str, length: int) -> str:
    """Masks the text and cuts it to `length` characters from its two ends.

    Masking is first: a cut could hide a secret.
    """
    text = both_ends(without_own_output(drop_private(text)), length + 2 * _MASKING_MARGIN)
    return both_ends(mask(text).strip(), length)


def both_ends(text: str, length: int) -> str:
    half = length // 2
    return text if len(text) <= length else f"{text[: half - 1]}\n{text[-half:]}"
