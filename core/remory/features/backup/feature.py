"""What `backup` gives the engine."""

from remory.features.backup import handlers, settings
from remory.features.backup.workers import BackupSchedule, BackupUploads
from remory.vault.feature import Feature

BACKUP = Feature(handlers=(handlers,), settings=(settings,), workers=(BackupSchedule, BackupUploads))
