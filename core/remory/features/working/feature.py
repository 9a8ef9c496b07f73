"""What `working` gives the engine."""

from remory.features.working import boot, diary, references, settings
from remory.features.working.references import ReferenceExpiry
from remory.features.working.tables import TABLES
from remory.vault.feature import Feature

WORKING = Feature(handlers=(boot, diary, references), settings=(settings,), workers=(ReferenceExpiry,), tables=TABLES)
