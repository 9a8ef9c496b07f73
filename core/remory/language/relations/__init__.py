"""Finding the names in a text, and the relations that it states."""
