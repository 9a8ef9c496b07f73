"""Taking notes from conversations, and describing memories."""
