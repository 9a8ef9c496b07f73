"""What `review` gives the engine."""

from remory.features.review import handlers, settings
from remory.features.review.tables import TABLES
from remory.features.review.worker import ReviewWorker
from remory.vault.feature import Feature

REVIEW = Feature(handlers=(handlers,), settings=(settings,), workers=(ReviewWorker,), tables=TABLES)
