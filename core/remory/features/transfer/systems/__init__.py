"""Importing whole memories, with their versions and links, from an export of Remory or of another memory system."""
