"""What `capture` gives the engine."""

from remory.features.capture import handlers, messages, settings
from remory.features.capture.live.worker import Capture
from remory.vault.feature import Feature

CAPTURE = Feature(handlers=(handlers, messages), settings=(settings,), workers=(Capture,))
