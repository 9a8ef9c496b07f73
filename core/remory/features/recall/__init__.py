"""Searching for a caller: recall, contexts and evidence."""
