"""Answering the owner's question with a sentence and its source."""
