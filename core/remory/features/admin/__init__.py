"""Status, settings, models and reindexing."""
