"""Writing, reading, filing and erasing memories."""
