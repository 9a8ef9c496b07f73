"""What `chat` gives the engine."""

from remory.features.chat import settings
from remory.features.chat.check import ChatCheck
from remory.vault.feature import Feature

CHAT = Feature(settings=(settings,), workers=(ChatCheck,))
