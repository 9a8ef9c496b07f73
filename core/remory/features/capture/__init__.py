"""Storing the turns of conversations: reading agents' transcript formats, and following their files as they grow."""
