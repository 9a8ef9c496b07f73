"""The chat model: choosing it, checking it and asking it."""

from remory.features.chat.service import Chat

__all__ = ["Chat"]
