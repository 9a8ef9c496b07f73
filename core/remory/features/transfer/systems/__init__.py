"""Moving in: whole memories, with their past and their links, from an export of Remory or of another system."""
