"""Writing, reading, undoing and erasing memories."""
