"""Keeping secrets and `<private>` spans out of the vault."""

from remory.masking.private_spans import drop_private
from remory.masking.secrets import mask

__all__ = ["drop_private", "mask"]
