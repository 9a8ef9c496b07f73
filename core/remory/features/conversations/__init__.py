"""Stored conversations: listing them, finding their topics, and letting captured ones expire."""
