"""Markdown and text notes: one memory to a section, linked, and kept in step with their files."""
