"""What `capture` gives the engine."""

from remory.features.capture import handlers, settings
from remory.features.capture.live.worker import Capture
from remory.features.capture.tables import TABLES
from remory.vault.feature import Feature

CAPTURE = Feature(handlers=(handlers,), settings=(settings,), workers=(Capture,), tables=TABLES)
