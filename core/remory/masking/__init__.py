"""Keeping secrets and `<private>` spans out of the vault."""

from remory.masking.private_spans import drop_private, part_private
from remory.masking.secrets import mask

__all__ = ["drop_private", "mask", "part_private", "screened"]


def screened(text: str) -> str:
    """Return the text as it may be stored: without private spans, and with its secrets masked."""
    return mask(drop_private(text))
