"""What `conversations` gives the engine."""

from remory.features.conversations import handlers, settings
from remory.features.conversations.expiry import Expiry
from remory.vault.feature import Feature

CONVERSATIONS = Feature(handlers=(handlers,), settings=(settings,), workers=(Expiry,))
