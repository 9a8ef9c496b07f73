"""Reading text with the reader and with rules. Nothing here runs SQL."""
