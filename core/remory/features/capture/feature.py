"""What `capture` gives the engine."""

from remory.features.capture import handlers, settings
from remory.features.capture.live.worker import Capture
from remory.vault.feature import Feature

CAPTURE = Feature(handlers=(handlers, handlers), settings=(settings,), workers=(Capture,))
